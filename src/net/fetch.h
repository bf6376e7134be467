/* An HTTP and HTTPS client for small messages: one request, the whole response, one deadline.
 * It follows no redirect. It uses the user's parent proxy, except for loopback hosts. */
#pragma once

#include "formats/url.h"
#include "net/head.h"
#include "net/tls.h"
#include "platform/host.h"

enum { FETCH_BODY_LIMIT = 16 * 1024 * 1024 };

typedef struct Dialer Dialer;

typedef struct FetchRequest {
    Str method;
    Url url;
    HttpFieldList fields; /* without Host and Content-Length */
    Str body;
    int timeout_ms;  /* for everything, from looking up the host to the last byte */
    TlsContext *tls; /* for fetch_and_wait, in place of its roots; may be NULL */
} FetchRequest;

typedef struct FetchResult {
    Str failure; /* empty when a whole response came, whatever its status */
    ErrorCode failure_code;
    bool was_answered; /* at least the start of a response came, however broken */
    HttpHead head;
    Str body;
} FetchResult;

typedef void FetchCallback(const FetchResult *result, void *context);

/* Calls back exactly once, later, from the dialer's loop. The arena, which takes the result, and
 * all that the request points to must last until then; the callback may free them. */
void fetch_start(Dialer *dialer, Arena *arena, const FetchRequest *request, FetchCallback *on_done,
                 void *context);

/* The same for a caller without a loop. `roots` is as for dialer_init. */
FetchResult fetch_and_wait(Arena *arena, const Host *host, Str roots, const FetchRequest *request);
