#include "guard/gate/routes.h"

#include "catalog/deadline.h"
#include "formats/json.h"
#include "formats/json_writer.h"
#include "formats/url.h"
#include "guard/gate/client.h"
#include "guard/gate/evaluate.h"
#include "guard/gate/inner_records.h"
#include "guard/gate/key.h"
#include "guard/gate/link.h"
#include "platform/clock.h"
#include "platform/thread.h"

static const Value *parse_body(Peer *peer)
{
    return json_parse(&peer->arena, buffer_text(&peer->current.body_text), JSON_STRICT, NULL);
}

/* Only the outermost run has a supervisor, so any other passes the request on. */
static bool pass_on(Peer *peer)
{
    const Confiner *confiner = &peer->peers->config->confiner;
    GateRequest request = {confiner->address, confiner->key, buffer_text(&peer->current.body_text)};
    Error error = {0};
    const Value *answer = gate_post(&peer->arena, request, STR(GATE_INNER_RUNS_PATH), &error);
    if (!answer)
        return peer_reply_error(peer, 403, "not_admitted", error.cause);
    Buffer out = {.arena = &peer->arena};
    json_value(&(JsonWriter){.out = &out}, NULL, answer);
    return peer_reply(peer, (Reply){200, buffer_text(&out)});
}

/* Without a port, it only says what there is to be had. */
static bool admit(Peer *peer)
{
    const GateConfig *config = peer->peers->config;
    InnerRuns *inner_runs = &peer->peers->inner_runs;
    if (config->confiner.address.length)
        return pass_on(peer);
    const Value *body = parse_body(peer);
    uint64_t port = 0;
    uint64_t mark = 0;
    Error error = {0};
    if (str_to_number(value_text(value_get(body, "port")), &port) &&
        !inner_runs_admit(inner_runs, &peer->arena, port <= URL_HIGHEST_PORT ? (int)port : 0,
                          value_text(value_get(body, "key")), &mark, &error))
        return peer_reply_error(peer, 403, "not_admitted", error.cause);
    Buffer out = {.arena = &peer->arena};
    JsonWriter json = {.out = &out};
    json_begin_object(&json, NULL);
    json_boolean(&json, "supervises_reads", config->supervises_reads);
    json_boolean(&json, "performs_connections", config->performs_connections);
    json_integer(&json, "ceiling", (int64_t)inner_runs->ceiling);
    json_integer(&json, "mark", (int64_t)mark);
    json_end_object(&json);
    return peer_reply(peer, (Reply){200, buffer_text(&out)});
}

static bool confirm_records(Peer *peer)
{
    if (peer->current.query.entry.state == ENTRY_LOST)
        return peer_reply_error(peer, 502, "gateway_error", STR("it cannot write its log"));
    return peer_reply(peer, (Reply){200, STR("{}\n")});
}

static bool take_records(Peer *peer)
{
    GateQuery *query = &peer->current.query;
    RecordBatch records = inner_records_read(&peer->arena, peer->peers->config, parse_body(peer));
    query->entry = (RecorderEntry){records.items, records.count, clock_monotonic_ms() + DECISION_MS,
                                   .is_denial = true};
    query->item.waker = peer_suspend(peer, confirm_records);
    recorder_submit(&peer->peers->judge->recorder, &query->entry, &query->item);
    return false;
}

static bool send_ruling(Peer *peer)
{
    return peer_reply(peer, (Reply){200, peer->current.ruling});
}

static void rule_on_attempt(void *owner)
{
    Peer *peer = owner;
    const Confiner *confiner = &peer->peers->config->confiner;
    peer->current.ruling = confiner->answer(confiner->context, &peer->arena, parse_body(peer));
    mailbox_post(peer->peers->judge->mailbox, &peer->current.query.item);
}

/* The overseer blocks, and needs the loop meanwhile. */
static bool take_attempt(Peer *peer)
{
    uv_thread_t thread;
    peer->current.query.item.waker = peer_suspend(peer, send_ruling);
    if (thread_start(&thread, rule_on_attempt, peer))
        thread_detach(thread);
    else
        mailbox_post(peer->peers->judge->mailbox, &peer->current.query.item);
    return false;
}

static bool take_body(Peer *peer)
{
    const CurrentRequest *current = &peer->current;
    if (str_is(current->head.target, GATE_ATTEMPT_PATH))
        return take_attempt(peer);
    return str_is(current->head.target, GATE_INNER_RUNS_PATH) ? admit(peer) : take_records(peer);
}

static bool read_body(Peer *peer)
{
    return routes_read_body(peer, take_body);
}

bool inner_routes_serve(const Peer *peer)
{
    const GateConfig *config = peer->peers->config;
    const HttpHead *head = &peer->current.head;
    if (!str_is(head->method, "POST"))
        return false;
    if (str_is(head->target, GATE_ATTEMPT_PATH))
        return config->confiner.answer != NULL;
    return (config->has_supervisor || config->confiner.address.length) &&
           str_is_one_of(head->target, GATE_INNER_RUNS_PATH " " GATE_INNER_RECORDS_PATH);
}

bool inner_routes_begin(Peer *peer)
{
    const GateConfig *config = peer->peers->config;
    const HttpHead *head = &peer->current.head;
    Str key = str_is(head->target, GATE_ATTEMPT_PATH) ? config->confiner.own_key : config->key;
    if (!key_authorizes(&peer->arena, key, http_field(head, "authorization")))
        return peer_reply_error(peer, 401, "unauthorized", STR("the key is not the right one"));
    connection_set_deadline(peer->connection, 0);
    return peer_go_to(peer, read_body);
}
