#include "net/tls.h"

#include "formats/address.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <stdlib.h>

struct TlsSession {
    SSL *state;
    BIO *incoming;
    BIO *outgoing;
    bool is_established; /* stays true while OpenSSL handles a later handshake message */
    const char *failure;
};

/* Certificates that OpenSSL cannot read are skipped, so that one does not cost the rest. */
static void add_roots(X509_STORE *store, Str roots)
{
    BIO *source = roots.length > 0 ? BIO_new_mem_buf(roots.data, (int)roots.length) : NULL;
    while (source && BIO_pending(source) > 0) {
        X509 *root = PEM_read_bio_X509_AUX(source, NULL, NULL, NULL);
        if (root)
            X509_STORE_add_cert(store, root);
        X509_free(root);
    }
    BIO_free(source);
}

TlsContext *tls_client_context(Arena *arena, Str roots, Str roots_folder, Error *error)
{
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    if (!context) {
        fail(arena, error, "cannot set up TLS");
        return NULL;
    }
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    /* An intermediate that the user names is trusted as it stands, as curl does. */
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
    add_roots(SSL_CTX_get_cert_store(context), roots);
    if (roots_folder.length > 0)
        SSL_CTX_load_verify_dir(context, str_to_c(arena, roots_folder));
    ERR_clear_error();
    return context;
}

/* Given none, OpenSSL would ask at the terminal. */
static char no_passphrase[] = "";

static bool use_chain(SSL_CTX *context, Str chain)
{
    BIO *source = BIO_new_mem_buf(chain.data, (int)chain.length);
    X509 *certificate = source ? PEM_read_bio_X509(source, NULL, NULL, no_passphrase) : NULL;
    bool is_used = certificate && SSL_CTX_use_certificate(context, certificate);
    X509_free(certificate);
    while (is_used && (certificate = PEM_read_bio_X509(source, NULL, NULL, no_passphrase))) {
        is_used = SSL_CTX_add1_chain_cert(context, certificate);
        X509_free(certificate);
    }
    BIO_free(source);
    return is_used;
}

bool tls_context_identify(Arena *arena, TlsContext *context, Str chain, Str key, Error *error)
{
    BIO *source = BIO_new_mem_buf(key.data, (int)key.length);
    EVP_PKEY *secret = source ? PEM_read_bio_PrivateKey(source, NULL, NULL, no_passphrase) : NULL;
    const char *problem = NULL;
    if (!use_chain(context, chain))
        problem = "the certificate is not a usable one in PEM";
    else if (!secret)
        problem = "the key is not in PEM, or is encrypted";
    else if (!SSL_CTX_use_PrivateKey(context, secret) || !SSL_CTX_check_private_key(context))
        problem = "the key is not the certificate's";
    EVP_PKEY_free(secret);
    BIO_free(source);
    ERR_clear_error();
    return !problem || fail(arena, error, "%s", problem);
}

void tls_context_free(TlsContext *context)
{
    if (context)
        SSL_CTX_free(context);
}

static TlsSession *wrap(SSL *state)
{
    TlsSession *session = malloc(sizeof(TlsSession));
    BIO *incoming = BIO_new(BIO_s_mem());
    BIO *outgoing = BIO_new(BIO_s_mem());
    if (!state || !session || !incoming || !outgoing) {
        SSL_free(state);
        free(session);
        BIO_free(incoming);
        BIO_free(outgoing);
        return NULL;
    }
    SSL_set_options(state, SSL_OP_NO_RENEGOTIATION);
    SSL_set_bio(state, incoming, outgoing);
    *session = (TlsSession){state, incoming, outgoing};
    return session;
}

TlsSession *tls_connect(TlsContext *context, const char *host)
{
    TlsSession *session = wrap(SSL_new(context));
    if (!session)
        return NULL;
    SSL *state = session->state;
    SSL_set_connect_state(state);
    SSL_set_hostflags(state, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    Address address;
    bool is_named =
        address_parse(str_from(host), &address)
            ? X509_VERIFY_PARAM_set1_ip(SSL_get0_param(state), address.bytes, address.size)
            : SSL_set1_host(state, host) && SSL_set_tlsext_host_name(state, host);
    if (is_named)
        return session;
    tls_free(session);
    return NULL;
}

TlsSession *tls_accept(TlsState *state)
{
    TlsSession *session = wrap(state);
    if (session)
        SSL_set_accept_state(state);
    return session;
}

void tls_free(TlsSession *session)
{
    SSL_free(session->state);
    free(session);
}

bool tls_is_established(const TlsSession *session)
{
    return session->is_established;
}

static bool note_failure(TlsSession *session)
{
    long verdict = SSL_get_verify_result(session->state);
    session->failure = verdict != X509_V_OK ? X509_verify_cert_error_string(verdict)
                                            : ERR_reason_error_string(ERR_peek_last_error());
    ERR_clear_error();
    return false;
}

bool tls_receive(TlsSession *session, Str encrypted)
{
    size_t count = 0;
    return encrypted.length == 0 ||
           BIO_write_ex(session->incoming, encrypted.data, encrypted.length, &count) ||
           note_failure(session);
}

TlsRead tls_read(TlsSession *session, char *bytes, size_t capacity, size_t *count)
{
    ERR_clear_error();
    int result = SSL_read_ex(session->state, bytes, capacity, count);
    session->is_established |= SSL_is_init_finished(session->state) != 0;
    switch (SSL_get_error(session->state, result)) {
    case SSL_ERROR_NONE:
        return TLS_READ_DATA;
    case SSL_ERROR_WANT_READ:
        return TLS_READ_WANTED;
    case SSL_ERROR_ZERO_RETURN:
        return TLS_READ_CLOSED;
    default:
        note_failure(session);
        return TLS_READ_FAILED;
    }
}

bool tls_write(TlsSession *session, Str plain)
{
    size_t count = 0;
    return plain.length == 0 || SSL_write_ex(session->state, plain.data, plain.length, &count) ||
           note_failure(session);
}

void tls_finish(TlsSession *session)
{
    if (session->is_established && SSL_shutdown(session->state) < 0)
        ERR_clear_error();
}

Str tls_output(TlsSession *session)
{
    char *bytes = NULL;
    long count = BIO_get_mem_data(session->outgoing, &bytes);
    return count > 0 ? (Str){bytes, (size_t)count} : STR_EMPTY;
}

void tls_drop_output(TlsSession *session)
{
    (void)BIO_reset(session->outgoing);
}

const char *tls_failure(const TlsSession *session)
{
    return session->failure ? session->failure : "TLS failed";
}
