#include "guard/gate/routes.h"

#include "formats/json.h"
#include "formats/json_writer.h"
#include "guard/gate/detour.h"
#include "guard/gate/evaluate.h"
#include "guard/gate/key.h"
#include "guard/gate/link.h"

static bool serve_health(Peer *peer)
{
    Str json =
        STR("{\"status\":\"healthy\",\"checks\":{},\"version\":\"" SENTINEL_ENV_VERSION "\"}\n");
    return peer_reply(peer, (Reply){200, json});
}

static bool has_key(Peer *peer)
{
    return key_authorizes(&peer->arena, peer->peers->config->key,
                          http_field(&peer->current.head, "authorization"));
}

static bool refuse_stranger(Peer *peer)
{
    return peer_reply_error(peer, 401, "unauthorized",
                            STR("the request does not carry this run's key"));
}

bool routes_read_body(Peer *peer, bool (*then)(Peer *peer))
{
    CurrentRequest *current = &peer->current;
    current->body_text.arena = &peer->arena;
    HttpPiece last = flow_collect(&current->body, peer->connection, &current->body_text);
    if (last == HTTP_PIECE_INVALID || current->body_text.length > EVALUATE_SIZE_LIMIT)
        return peer_reply_error(peer, 400, "bad_request",
                                STR("the body is malformed or too large"));
    if (last != HTTP_PIECE_END)
        return connection_has_ended(peer->connection) && peer_end(peer, connection_close);
    return then(peer);
}

static bool take_prompt_report(Peer *peer)
{
    PromptReport report = prompt_report_read(
        json_parse(&peer->arena, buffer_text(&peer->current.body_text), JSON_STRICT, NULL));
    prompts_take_report(&peer->peers->judge->prompts, &report);
    return peer_reply(peer, (Reply){200, STR("{}\n")});
}

static bool read_prompt_report(Peer *peer)
{
    return routes_read_body(peer, take_prompt_report);
}

static bool serve_prompts(Peer *peer)
{
    return has_key(peer) ? peer_go_to(peer, read_prompt_report) : refuse_stranger(peer);
}

static bool serve_denials(Peer *peer)
{
    if (!has_key(peer))
        return refuse_stranger(peer);
    Buffer json = {.arena = &peer->arena};
    buffer_add_c(&json, "{\"denials\":");
    json_quote(&json, denials_take_news(&peer->peers->judge->denials, &peer->arena));
    buffer_add_c(&json, "}\n");
    return peer_reply(peer, (Reply){200, buffer_text(&json)});
}

static bool send_answer(Peer *peer)
{
    Buffer json = {.arena = &peer->arena};
    evaluate_write_answer(&json, &peer->current.query);
    buffer_add_char(&json, '\n');
    return peer_reply(peer, (Reply){peer->current.is_unauthorized ? 401 : 200, buffer_text(&json)});
}

static void send_interim(void *owner)
{
    Peer *peer = owner;
    connection_write(peer->connection, peer->current.query.has_asked ? STR(EVALUATE_ASKING_HEAD)
                                                                     : STR(EVALUATE_INTERIM_HEAD));
    connection_flush(peer->connection);
}

static bool decide(Peer *peer, GateQuery query)
{
    query.send_interim = (Waker){send_interim, peer};
    peer->current.query = query;
    return peer_decide(peer, send_answer);
}

static bool await_name(Peer *peer)
{
    CurrentRequest *current = &peer->current;
    Naming *naming = &current->detour.naming;
    if (!naming_advance(naming))
        return false;
    *current->query.requests.items = naming->best.request;
    *naming = (Naming){0};
    return decide(peer, current->query);
}

/* A run inside this one may know only a connection's address, where our rules know its name. */
static bool name_and_decide(Peer *peer, GateQuery query)
{
    const ActionRequest *request = query.requests.items;
    if (!request->is_exact || !request->ip.length || !str_equal(request->host, request->ip))
        return decide(peer, query);
    peer->current.query = query;
    peer->current.detour.naming =
        detour_naming(peer->peers, &peer->arena, &(DirectConnection){*request});
    peer->current.detour.naming.waker = peer->waker;
    return peer_go_to(peer, await_name);
}

static bool read_query(Peer *peer)
{
    CurrentRequest *current = &peer->current;
    Arena *arena = &peer->arena;
    HttpPiece last = flow_collect(&current->body, peer->connection, &current->body_text);
    if (last == HTTP_PIECE_END || current->body_text.length > EVALUATE_SIZE_LIMIT)
        return name_and_decide(peer, evaluate_read(arena, buffer_text(&current->body_text)));
    if (last == HTTP_PIECE_INVALID)
        return decide(peer, evaluate_refuse(arena, STR("malformed request: bad chunks")));
    return connection_has_ended(peer->connection) && peer_end(peer, connection_close);
}

static bool serve_evaluate(Peer *peer)
{
    CurrentRequest *current = &peer->current;
    Arena *arena = &peer->arena;
    current->is_unauthorized = !has_key(peer);
    if (current->is_unauthorized)
        return decide(peer, evaluate_refuse_key(arena));
    connection_set_deadline(peer->connection, 0);
    if (current->head.length > EVALUATE_SIZE_LIMIT)
        return decide(peer, evaluate_refuse_size(arena));
    if (str_equal_ignoring_case(http_field(&current->head, "expect"), STR("100-continue"))) {
        connection_write(peer->connection, STR("HTTP/1.1 100 Continue\r\n\r\n"));
        connection_flush(peer->connection);
    }
    current->body_text.arena = arena;
    return peer_go_to(peer, read_query);
}

static const struct {
    const char *methods;
    const char *path;
    Step *serve;
} routes[] = {
    {"GET HEAD", "/health", serve_health},
    {"POST", GATE_DENIALS_PATH, serve_denials},
    {"POST", GATE_PROMPTS_PATH, serve_prompts},
    {"POST", EVALUATE_PATH, serve_evaluate},
};

bool routes_begin(Peer *peer)
{
    const HttpHead *head = &peer->current.head;
    Str path;
    str_cut(head->target, "?", &path, NULL);
    if (peer->peers->config->relays_mcp && str_is(path, GATE_MCP_PATH))
        return mcp_begin(peer);
    if (inner_routes_serve(peer))
        return inner_routes_begin(peer);
    for (size_t index = 0; index < COUNT_OF(routes); index++) {
        if (str_is(path, routes[index].path) && str_is_one_of(head->method, routes[index].methods))
            return routes[index].serve(peer);
    }
    return peer_reply_error(peer, 404, "not_found",
                            STR("this gate serves only GET /health, POST " GATE_DENIALS_PATH
                                ", POST " GATE_PROMPTS_PATH " and POST " EVALUATE_PATH));
}
