#include "guard/gate/client.h"

#include "catalog/deadline.h"
#include "formats/json.h"
#include "formats/url.h"
#include "guard/gate/evaluate.h"
#include "guard/gate/link.h"
#include "net/exchange.h"
#include "net/flow.h"
#include "platform/clock.h"
#include "platform/loopback.h"

enum { STATUS_OK = 200 };

/* A request as it is sent. */
typedef struct Message {
    Url url;
    Str fields;
    Str body;
} Message;

static GateReply refusal(Str reason)
{
    return (GateReply){.is_answered = true, .ruling = RULING_DENY, .reason = reason};
}

static GateReply outage(Arena *arena, Str cause)
{
    return (GateReply){.ruling = RULING_DENY,
                       .reason = str_concat(arena, STR("the gate did not answer: "), cause)};
}

/* Silence is never an allow, so the fail mode has no say once a person has been asked. */
static GateReply loss(Arena *arena, bool was_asking, Str cause)
{
    return was_asking ? refusal(STR("the gate was lost while it waited for an approval"))
                      : outage(arena, cause);
}

/* Gives a message that has its body the rest. */
static bool address_message(Arena *arena, const GateRequest *request, Str path, Message *message,
                            Error *error)
{
    Url *url = &message->url;
    if (!url_parse(arena, request->address, url, NULL) || !str_is(url->scheme, "http") ||
        !str_is_one_of(url->host, "127.0.0.1 localhost"))
        return fail(arena, error, "the gate's address is not http://127.0.0.1:PORT");
    if (!http_is_target(request->key))
        return fail(arena, error, "the gate's key is missing or malformed");
    url->path = path;
    message->fields = str_format(arena,
                                 "Authorization: Bearer %.*s\r\n"
                                 "Content-Type: application/json\r\nContent-Length: %zu\r\n",
                                 STR_ARG(request->key), message->body.length);
    return true;
}

static bool write_message(Arena *arena, const GateRequest *request, Message *message, Error *error)
{
    Str waits = str_format(arena, "{\"" EVALUATE_SILENCE "\":%d,\"" EVALUATE_TIME_LEFT "\":%d,",
                           request->silence_ms, request->time_left_ms);
    message->body = str_concat(arena, waits, str_skip(request->body, 1));
    if (!address_message(arena, request, STR(EVALUATE_PATH), message, error))
        return false;
    /* Said here, since the gate may hang up on such a body, which would look like an outage. */
    return message->body.length <= EVALUATE_SIZE_LIMIT ||
           fail(arena, error, "the request is larger than %d bytes", EVALUATE_SIZE_LIMIT);
}

static GateReply read_answer(Arena *arena, int status, Str text)
{
    const Value *body = json_parse(arena, text, JSON_UNIQUE_KEYS, NULL);
    Str decision = value_text(value_get(body, "decision"));
    if (decision.length == 0)
        return refusal(STR("the gate's answer cannot be understood"));

    GateReply reply = refusal(value_text(value_get(body, "reason")));
    reply.rule_name = value_text(value_get(body, "rule_name"));
    for (Ruling ruling = RULING_ALLOW; ruling < RULING_DENY; ruling++) {
        if (status == STATUS_OK && str_equal(decision, ruling_name(ruling)))
            reply.ruling = ruling;
    }
    return reply;
}

static GateReply read_response(Arena *arena, Str text)
{
    HttpHead head;
    if (http_parse_response(arena, text, STR("POST"), &head, NULL) != HTTP_COMPLETE)
        return read_answer(arena, 0, STR_EMPTY);
    return read_answer(arena, head.status, str_skip(text, head.size));
}

/* What came back, even if the exchange then failed. */
static Str post(Arena *arena, const Message *message, LoopbackWait wait, Error *error)
{
    Str head = str_format(arena, "POST %.*s HTTP/1.0\r\nHost: 127.0.0.1:%d\r\n%.*s\r\n",
                          STR_ARG(message->url.path), message->url.port, STR_ARG(message->fields));
    Str text;
    loopback_exchange(arena, message->url.port, str_concat(arena, head, message->body),
                      EVALUATE_SIZE_LIMIT, wait, &text, error);
    return text;
}

GateReply gate_ask(Arena *arena, GateRequest request, int limit_ms)
{
    Message message = {0};
    Error error = {.cause = STR("the connection was closed")};
    if (!write_message(arena, &request, &message, &error))
        return refusal(error.cause);
    LoopbackWait wait = {request.silence_ms, clock_monotonic_ms() + limit_ms};
    Str text = post(arena, &message, wait, &error);
    bool was_deciding = false;
    bool was_asking = false;
    while (str_starts_with(text, "HTTP/1.1 102 ")) {
        was_deciding = true;
        was_asking |= str_starts_with(text, EVALUATE_ASKING_HEAD);
        str_cut(text, "\r\n\r\n", NULL, &text);
    }
    if (text.length > 0)
        return read_response(arena, text);
    if (was_deciding && clock_monotonic_ms() >= wait.deadline_ms)
        return refusal(STR("the gate is still deciding, and this call cannot wait any longer"));
    return loss(arena, was_asking, error.cause);
}

const Value *gate_post(Arena *arena, GateRequest request, Str path, Error *error)
{
    Message message = {.body = request.body};
    if (!address_message(arena, &request, path, &message, error))
        return NULL;
    LoopbackWait wait = {GATE_SILENCE_MS, clock_monotonic_ms() + GATE_SILENCE_MS};
    Str text = post(arena, &message, wait, NULL);
    HttpHead head;
    if (http_parse_response(arena, text, STR("POST"), &head, NULL) != HTTP_COMPLETE) {
        fail(arena, error, "its gate does not answer");
        return NULL;
    }
    const Value *body = json_parse(arena, str_skip(text, head.size), JSON_UNIQUE_KEYS, error);
    if (head.status == STATUS_OK)
        return body;
    Str cause = value_text(value_get(body, "message"));
    fail(arena, error, "%.*s", STR_ARG(cause));
    return NULL;
}

Str gate_take_denials(Arena *arena, Str address, Str key)
{
    const Value *body = gate_post(arena, (GateRequest){address, key}, STR(GATE_DENIALS_PATH), NULL);
    return value_text(value_get(body, "denials"));
}

/* A request on an event loop. */
typedef struct Asking {
    Exchange exchange;
    int silence_ms;
    HttpHead head;
    HttpBody body;
    Buffer received;
    GateCallback *on_reply;
    void *context;
    bool was_asking;
} Asking;

static void finish(Asking *asking, GateReply reply)
{
    exchange_end(&asking->exchange, reply.is_answered && asking->head.keeps_alive &&
                                        !connection_is_congested(asking->exchange.server));
    asking->on_reply(&reply, asking->context);
}

static void read_body(Asking *asking)
{
    Arena *arena = asking->received.arena;
    Connection *server = asking->exchange.server;
    if (flow_collect(&asking->body, server, &asking->received) == HTTP_PIECE_END)
        finish(asking, read_answer(arena, asking->head.status, buffer_text(&asking->received)));
    else if (connection_has_ended(server) || asking->received.length > EVALUATE_SIZE_LIMIT)
        finish(asking, loss(arena, asking->was_asking, STR("the response was cut short")));
}

static void advance(void *owner)
{
    Asking *asking = owner;
    Exchange *exchange = &asking->exchange;
    while (asking->head.status < STATUS_OK) {
        bool was_sent = exchange->server != NULL;
        HttpHead head;
        Progress progress = exchange_advance(exchange, &head);
        if (progress == PROGRESS_FAILED) {
            finish(asking, loss(asking->received.arena, asking->was_asking, exchange->failure));
            return;
        }
        if (exchange->server && (!was_sent || progress == PROGRESS_DONE))
            connection_set_deadline(exchange->server, asking->silence_ms);
        if (progress == PROGRESS_PENDING)
            return;
        asking->head = head;
        asking->was_asking |= str_is(head.reason, EVALUATE_ASKING_PHRASE);
        asking->body = http_body_start(&head);
    }
    read_body(asking);
}

void gate_ask_start(Dialer *dialer, Arena *arena, GateRequest request, GateCallback *on_reply,
                    void *context)
{
    Message message = {0};
    Error error = {0};
    Asking *asking = ARENA_NEW(arena, Asking);
    if (!write_message(arena, &request, &message, &error)) {
        GateReply reply = refusal(error.cause);
        on_reply(&reply, context);
        return;
    }
    Dial dial = {dialer, arena, {advance, asking}, {message.url}};
    *asking = (Asking){{dial, STR("POST"), message.fields, message.body},
                       request.silence_ms,
                       .received = {.arena = arena},
                       .on_reply = on_reply,
                       .context = context};
    advance(asking);
}
