/* One client's connection to the gate's port, and its requests one after another.
 *
 * A peer is a state machine: each wake runs its current step, and then the next, until one has
 * to wait. routes.c and proxy.c supply the steps that follow a request's head, and detour.c those
 * that follow a ticket.
 */
#pragma once

#include "guard/gate/inner_runs.h"
#include "guard/gate/judge.h"
#include "guard/gate/tickets.h"
#include "net/authority.h"
#include "net/greeting.h"
#include "net/relay.h"

/* The proxy leaves this many descriptors to decisions and the log, and to clients that are to be
 * told so. */
enum { RESERVED_DESCRIPTORS = 32 };

typedef struct Peer Peer;

/* What the peers of one gate share. */
typedef struct Peers {
    const GateConfig *config;
    Judge *judge;
    Dialer *dialer;
    Authority *authority; /* NULL unless TLS is inspected */

    Tickets tickets;
    InnerRuns inner_runs;
    Ring all;
    Waker on_last_gone; /* set while stopping */
} Peers;

/* True to run the peer's step again at once; false to wait for a wake. */
typedef bool Step(Peer *peer);

typedef struct Detour {
    Naming naming;
    Greeting greeting;
    uint64_t greeting_until_ms;
    uint64_t linger_until_ms;
} Detour;

/* Zeroed for each request. */
typedef struct CurrentRequest {
    HttpHead head;
    HttpBody body;
    Buffer body_text;
    GateQuery query;
    bool is_deciding;
    atomic_bool has_left; /* while it is */
    bool is_unauthorized;
    Str ruling; /* for the supervisor of an outer run */

    ActionRequest action;
    Precheck precheck_by_name;
    bool is_connect_confirmed;
    HostLookup lookup;
    Dial dial;
    Relay relay;
    Str gateway_failure; /* what to tell the client in place of the relay's own failure */
    Tunnel tunnel;
    Detour detour;
} CurrentRequest;

struct Peer {
    Arena lasting_arena; /* holds the peer itself */
    Arena arena;         /* reset for each request */
    Peers *peers;
    Ring link;
    Waker waker;
    Connection *connection; /* NULL once the peer is over */
    Step *step;
    Url inspected; /* has a host when the requests come from inside a CONNECT to there */
    CurrentRequest current;
};

typedef struct Reply {
    int status;
    Str json;
    Str phrase; /* for the status line, in place of the usual one */
} Reply;

void peers_accept(Peers *peers, uv_stream_t *listener);

/* Ends every peer, at once unless it awaits a decision or lingers. Wakes when none is left, perhaps
 * before it returns. */
void peers_stop(Peers *peers, Waker on_last_gone);

/* The rest are for steps to end with: `return peer_reply(...)`. */

bool peer_go_to(Peer *peer, Step *step);

/* Leaves the peer alone until the result is woken, on the loop; `step` runs then. */
Waker peer_suspend(Peer *peer, Step *step);

/* Puts `current.query` to the judge; `step` runs once it is answered. */
bool peer_decide(Peer *peer, Step *step);

/* The same for one action of the proxy's, which may wait for a person. */
bool peer_judge(Peer *peer, ActionRequest request, Step *step);

/* Only has the questions about it answered. If that is an allow, it must then be judged. */
bool peer_ask(Peer *peer, ActionRequest request, Step *step);

/* The step that follows relay_start on `current.relay`. */
bool peer_run_relay(Peer *peer);

bool peer_next_request(Peer *peer);

/* Answers, and goes on to the next request unless this one has a body that is still unread. */
bool peer_reply(Peer *peer, Reply reply);
bool peer_reply_error(Peer *peer, int status, const char *code, Str message);

/* `let_go` is one of connection.h's three ways. */
bool peer_end(Peer *peer, void (*let_go)(Connection *));
