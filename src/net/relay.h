/* Passing one request from a client on to a server, and the response back, as both stream.
 * After a 101 it carries the new protocol until that ends. */
#pragma once

#include "net/exchange.h"
#include "net/flow.h"

typedef enum RelayOutcome {
    RELAY_PENDING,
    RELAY_KEEP_CLIENT,  /* ready for its next request */
    RELAY_CLOSE_CLIENT, /* after what has been written */
    RELAY_RESET_CLIENT, /* or it would take a broken response for a whole one */
    RELAY_BAD_REQUEST,  /* with these two, the client has had no response: `failure` says why */
    RELAY_BAD_GATEWAY,
} RelayOutcome;

typedef struct Relay {
    Connection *client;
    const HttpHead *request;
    const char *response_fields; /* as for http_keep_fields; NULL, as at the start, for all */
    SwapList swaps;              /* for all of the response; none at the start */
    bool needs_plain_body; /* one that is compressed could hide a swap's text, and is refused */
    Exchange exchange;
    Flow upload;
    Flow download;
    Tunnel tunnel;
    HttpHead response;
    bool has_response;
    bool keeps_client;
    Str failure;
} Relay;

/* `request` has been consumed from the client's input, and its body has not. `dial` is filled in
 * as dial.h asks. The relay must not move afterwards. */
void relay_start(Relay *relay, Connection *client, const HttpHead *request, const Dial *dial);

/* Call it at first and at each wake, until it is no longer pending. */
RelayOutcome relay_advance(Relay *relay);

/* Lets go of the server. Harmless on a zeroed relay, or one that has its outcome. */
void relay_cancel(Relay *relay);
