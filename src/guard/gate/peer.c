#include "guard/gate/peer.h"

#include "formats/json_writer.h"
#include "guard/gate/detour.h"
#include "guard/gate/proxy.h"
#include "guard/gate/routes.h"

enum {
    /* Any local user can connect, so a connection lasts only this long without showing the key. */
    ANONYMOUS_MS = 30000,
    LARGE_BODY = 64 * 1024,
};

static const struct {
    int status;
    const char *reason;
    const char *fields;
} statuses[] = {
    {200, "OK", ""},
    {400, "Bad Request", ""},
    {401, "Unauthorized", "WWW-Authenticate: Bearer\r\n"},
    {403, "Forbidden", ""},
    {404, "Not Found", ""},
    {407, "Proxy Authentication Required", "Proxy-Authenticate: Basic realm=\"sentinel-env\"\r\n"},
    {421, "Misdirected Request", ""},
    {502, "Bad Gateway", ""},
};

static void destroy(Peer *peer)
{
    Peers *peers = peer->peers;
    ring_remove(&peer->link);
    arena_free(&peer->arena);
    Arena lasting_arena = peer->lasting_arena;
    arena_free(&lasting_arena);
    if (peers->on_last_gone.wake && ring_is_empty(&peers->all))
        peers->on_last_gone.wake(peers->on_last_gone.owner);
}

static void advance(void *owner)
{
    Peer *peer = owner;
    if (peer->current.is_deciding) {
        peer->current.has_left = connection_has_ended(peer->connection);
        return;
    }
    bool is_streaming = peer->current.tunnel.ends[0] || peer->current.relay.has_response;
    bool is_stopping = peer->peers->on_last_gone.wake != NULL;
    if (is_stopping && !peer->current.detour.naming.names)
        peer_end(peer, is_streaming ? connection_reset : connection_close);
    while (peer->connection && peer->step(peer)) {
    }
    if (is_stopping && peer->connection && !peer->current.is_deciding && !detour_lingers(peer))
        peer_end(peer, connection_close);
    if (!peer->connection)
        destroy(peer);
}

static bool read_head(Peer *peer)
{
    Connection *connection = peer->connection;
    HttpHead *head = &peer->current.head;
    /* A client that sends requests and reads no answers is not given more to ignore. */
    if (connection_is_congested(connection))
        return false;
    if (!connection_is_writable(connection))
        return peer_end(peer, connection_close);
    Str input = connection_input(connection);
    if (input.length > 0 && input.data[0] == TICKET_FIRST_BYTE && !peer->inspected.host.length)
        return peer_go_to(peer, detour_begin);
    Error error;
    HttpParse result = http_parse_request(&peer->arena, input, head, &error);
    if (result == HTTP_INCOMPLETE)
        return connection_has_ended(connection) && peer_end(peer, connection_release);
    if (result == HTTP_INVALID) {
        *head = (HttpHead){0};
        Str cause = error.line > 0 ? str_format(&peer->arena, "line %d: %.*s", error.line,
                                                STR_ARG(error.cause))
                                   : error.cause;
        return peer_reply_error(peer, 400, "bad_request", cause);
    }
    connection_consume(connection, head->size);
    peer->current.body = http_body_start(head);
    bool is_for_gate = peer->inspected.host.length == 0 && str_starts_with(head->target, "/");
    return peer_go_to(peer, is_for_gate ? routes_begin : proxy_begin);
}

void peers_accept(Peers *peers, uv_stream_t *listener)
{
    Arena arena = {0};
    Peer *peer = ARENA_NEW(&arena, Peer);
    peer->lasting_arena = arena;
    peer->peers = peers;
    peer->waker = (Waker){advance, peer};
    peer->connection = connection_accept(&peers->dialer->connections, listener, peer->waker);
    peer->step = read_head;
    ring_add(&peers->all, &peer->link, peer);
    connection_set_deadline(peer->connection, ANONYMOUS_MS);
    advance(peer);
}

void peers_stop(Peers *peers, Waker on_last_gone)
{
    peers->on_last_gone = on_last_gone;
    if (ring_is_empty(&peers->all))
        on_last_gone.wake(on_last_gone.owner);
    for (Ring *link = peers->all.next; link != &peers->all;) {
        Peer *peer = link->owner;
        link = link->next;
        advance(peer);
    }
}

bool peer_go_to(Peer *peer, Step *step)
{
    peer->step = step;
    return true;
}

static void on_decided(void *owner)
{
    Peer *peer = owner;
    peer->current.is_deciding = false;
    advance(peer);
}

Waker peer_suspend(Peer *peer, Step *step)
{
    peer->step = step;
    peer->current.is_deciding = true;
    return (Waker){on_decided, peer};
}

bool peer_decide(Peer *peer, Step *step)
{
    /* Others may well arrive while an advisor is being asked. */
    peer->current.query.is_alone =
        peer->link.next == peer->link.previous && !peer->peers->config->advisor.consult;
    peer->current.has_left = connection_has_ended(peer->connection);
    peer->current.query.has_left = &peer->current.has_left;
    judge_decide(peer->peers->judge, &peer->current.query, peer_suspend(peer, step));
    return false;
}

static bool decide_action(Peer *peer, ActionRequest request, bool only_asks, Step *step)
{
    GateQuery *query = &peer->current.query;
    *query = (GateQuery){&peer->arena, .can_wait = true, .client = peer->connection,
                         .only_asks = only_asks};
    ActionRequest *kept = ARENA_NEW(&peer->arena, ActionRequest);
    *kept = request;
    query->requests = (ActionRequestList){kept, 1};
    return peer_decide(peer, step);
}

bool peer_judge(Peer *peer, ActionRequest request, Step *step)
{
    return decide_action(peer, request, false, step);
}

bool peer_ask(Peer *peer, ActionRequest request, Step *step)
{
    return decide_action(peer, request, true, step);
}

bool peer_run_relay(Peer *peer)
{
    Relay *relay = &peer->current.relay;
    Str cause = peer->current.gateway_failure;
    RelayOutcome outcome = relay_advance(relay);
    peer->current.body = relay->upload.body;
    switch (outcome) {
    case RELAY_PENDING:
        return false;
    case RELAY_KEEP_CLIENT:
        return peer_next_request(peer);
    case RELAY_CLOSE_CLIENT:
        return peer_end(peer, connection_release);
    case RELAY_BAD_REQUEST:
        return peer_reply_error(peer, 400, "bad_request", relay->failure);
    case RELAY_BAD_GATEWAY:
        return peer_reply_error(peer, 502, "gateway_error",
                                cause.length > 0 ? cause : relay->failure);
    case RELAY_RESET_CLIENT:
        break;
    }
    return peer_end(peer, connection_reset);
}

bool peer_next_request(Peer *peer)
{
    if (peer->current.body_text.capacity > LARGE_BODY)
        arena_free(&peer->arena);
    arena_reset(&peer->arena);
    peer->current = (CurrentRequest){0};
    return peer_go_to(peer, read_head);
}

bool peer_reply(Peer *peer, Reply reply)
{
    const HttpHead *head = &peer->current.head;
    bool keeps_alive =
        head->keeps_alive && !head->is_version_1_0 && peer->current.body.state == BODY_AT_END;
    size_t row = 0;
    while (row + 1 < COUNT_OF(statuses) && statuses[row].status != reply.status)
        row++;
    Str phrase = reply.phrase.length > 0 ? reply.phrase : str_from(statuses[row].reason);
    Buffer out = {.arena = &peer->arena};
    buffer_format(
        &out,
        "HTTP/1.1 %d %.*s\r\n%s%sContent-Type: application/json\r\nContent-Length: %zu\r\n\r\n",
        reply.status, STR_ARG(phrase), statuses[row].fields,
        keeps_alive ? "" : "Connection: close\r\n", reply.json.length);
    if (!str_is(head->method, "HEAD"))
        buffer_add(&out, reply.json);
    connection_write(peer->connection, buffer_text(&out));
    connection_flush(peer->connection);
    return keeps_alive ? peer_next_request(peer) : peer_end(peer, connection_release);
}

bool peer_reply_error(Peer *peer, int status, const char *code, Str message)
{
    Buffer out = {.arena = &peer->arena};
    JsonWriter json = {.out = &out};
    json_begin_object(&json, NULL);
    json_string(&json, "error", str_from(code));
    json_string(&json, "message", message);
    json_end_object(&json);
    buffer_add_char(&out, '\n');
    return peer_reply(peer, (Reply){status, buffer_text(&out)});
}

bool peer_end(Peer *peer, void (*let_go)(Connection *))
{
    CurrentRequest *current = &peer->current;
    lookup_cancel(&current->lookup);
    naming_cancel(&current->detour.naming);
    dial_cancel(&current->dial);
    relay_cancel(&current->relay);
    if (current->tunnel.ends[1])
        let_go(current->tunnel.ends[1]);
    let_go(peer->connection);
    peer->connection = NULL;
    return false;
}
