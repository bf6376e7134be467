/* One end of a TLS session, as a transformation of bytes: it does no I/O. */
#pragma once

#include "base/error.h"

typedef struct TlsSession TlsSession;
typedef struct ssl_ctx_st TlsContext;
typedef struct ssl_st TlsState;

typedef enum TlsRead { TLS_READ_DATA, TLS_READ_WANTED, TLS_READ_CLOSED, TLS_READ_FAILED } TlsRead;

/* A context for clients that trust the PEM `roots` and the hashed `roots_folder`, if any. */
TlsContext *tls_client_context(Arena *arena, Str roots, Str roots_folder, Error *error);

/* Has its clients show a certificate, with its chain, when asked. Both are PEM; the key is not
 * encrypted. */
bool tls_context_identify(Arena *arena, TlsContext *context, Str chain, Str key, Error *error);

void tls_context_free(TlsContext *context);

/* A client that accepts only a trusted certificate for `host`. NULL when memory runs out. */
TlsSession *tls_connect(TlsContext *context, const char *host);

/* A server, which takes over `state`. NULL when that is NULL or memory runs out. */
TlsSession *tls_accept(TlsState *state);

void tls_free(TlsSession *session);

bool tls_is_established(const TlsSession *session);

/* Hands over bytes from the peer. */
bool tls_receive(TlsSession *session, Str encrypted);

/* Advances the handshake, and decrypts. Call it until it gives something other than data. */
TlsRead tls_read(TlsSession *session, char *bytes, size_t capacity, size_t *count);

/* Only once established. */
bool tls_write(TlsSession *session, Str plain);
void tls_finish(TlsSession *session);

/* The bytes to send to the peer, which any of the calls above may add to. */
Str tls_output(TlsSession *session);
void tls_drop_output(TlsSession *session);

/* Why the last call failed, as static text. */
const char *tls_failure(const TlsSession *session);
