#include "net/relay.h"

enum { SWITCHING_PROTOCOLS = 101, FIRST_FINAL_STATUS = 200, PROXY_AUTHENTICATION_REQUIRED = 407 };

void relay_start(Relay *relay, Connection *client, const HttpHead *request, const Dial *dial)
{
    Buffer fields = {.arena = dial->arena};
    http_write_forwarded_fields(&fields, request);
    *relay = (Relay){
        .client = client,
        .request = request,
        .exchange = {*dial, request->method, buffer_text(&fields),
                     .has_more = request->framing != HTTP_NO_BODY},
        .upload = {http_body_start(request), .writes_chunks = request->framing == HTTP_CHUNKED},
    };
}

static void send_response_head(const Relay *relay, const HttpHead *head, const char *connection)
{
    Buffer out = {.arena = relay->exchange.dial.arena};
    buffer_format(&out, "HTTP/1.1 %d %.*s\r\n", head->status, STR_ARG(head->reason));
    http_write_forwarded_fields(&out, head);
    if (connection)
        http_write_field(&out, STR("Connection"), str_from(connection));
    buffer_add_c(&out, "\r\n");
    Str text = buffer_text(&out);
    connection_write(relay->client,
                     relay->swaps.count ? swaps_apply(out.arena, relay->swaps, text) : text);
}

static void begin_response(Relay *relay)
{
    const HttpHead *request = relay->request;
    HttpHead head = relay->response;
    head.upgrade = STR_EMPTY;
    if (head.framing == HTTP_CHUNKED && request->is_version_1_0)
        head.framing = HTTP_UNTIL_CLOSE;
    relay->download = (Flow){http_body_start(&relay->response), head.framing == HTTP_CHUNKED};
    if (relay->swaps.count)
        relay->download.swapping = swap_stream_create(relay->exchange.dial.arena, relay->swaps);
    /* A client that is answered early may or may not send the rest of its body. */
    relay->keeps_client = request->keeps_alive && head.framing != HTTP_UNTIL_CLOSE &&
                          relay->upload.body.state == BODY_AT_END;
    const char *keep_alive = request->is_version_1_0 ? "keep-alive" : NULL;
    send_response_head(relay, &head, relay->keeps_client ? keep_alive : "close");
}

static Progress refuse_response(Relay *relay, Str failure)
{
    relay->failure = failure;
    return PROGRESS_FAILED;
}

static bool is_encoded(const HttpHead *response)
{
    FOR_EACH (const HttpField, field, response->fields) {
        if (http_field_is(field, "content-encoding") && field->value.length > 0 &&
            !str_is_one_of_any_case(field->value, "identity"))
            return response->framing != HTTP_NO_BODY;
    }
    return false;
}

/* Done once the final head has been written to the client. */
static Progress await_response(Relay *relay)
{
    const HttpHead *response = &relay->response;
    for (;;) {
        if (connection_is_congested(relay->client))
            return PROGRESS_PENDING;
        Progress progress = exchange_advance(&relay->exchange, &relay->response);
        relay->failure = relay->exchange.failure;
        if (progress != PROGRESS_DONE)
            return progress;
        if (relay->response_fields)
            http_keep_fields(relay->exchange.dial.arena, &relay->response, relay->response_fields);
        if (response->status >= FIRST_FINAL_STATUS || response->status == SWITCHING_PROTOCOLS)
            break;
        if (!relay->request->is_version_1_0)
            send_response_head(relay, response, NULL);
        connection_flush(relay->client);
    }
    if (response->status == PROXY_AUTHENTICATION_REQUIRED &&
        route_is_forwarded(&relay->exchange.dial.route))
        return refuse_response(relay,
                               STR("the parent proxy answered 407: it wants other credentials"));
    if (relay->needs_plain_body && is_encoded(response))
        return refuse_response(relay, STR("the server compressed its answer unasked, so it cannot "
                                          "be searched for the secret that it was sent"));
    if (response->status != SWITCHING_PROTOCOLS) {
        begin_response(relay);
    } else if (relay->request->upgrade.length > 0 && relay->upload.body.state == BODY_AT_END) {
        send_response_head(relay, response, NULL);
        relay->tunnel = tunnel_start(relay->client, relay->exchange.server);
    } else {
        return refuse_response(relay, STR("the server switched protocols unasked"));
    }
    return PROGRESS_DONE;
}

static void upload(Relay *relay)
{
    Connection *server = relay->exchange.server;
    if (!server)
        return;
    flow_advance(&relay->upload, relay->client, server);
    /* The client may have left or only half closed. The server sees what it would have seen. */
    if (relay->upload.state == FLOW_COMPLETE && connection_has_ended(relay->client) &&
        connection_input(relay->client).length == 0)
        connection_finish(server);
}

static RelayOutcome download(Relay *relay)
{
    Connection *server = relay->exchange.server;
    flow_advance(&relay->download, server, relay->client);
    connection_flush(relay->client);
    if (relay->download.state == FLOW_OPEN)
        return RELAY_PENDING;
    if (relay->download.state != FLOW_COMPLETE) {
        bool shows_in_framing =
            relay->download.writes_chunks || relay->response.framing == HTTP_SIZED;
        return shows_in_framing ? RELAY_CLOSE_CLIENT : RELAY_RESET_CLIENT;
    }
    if (relay->upload.state == FLOW_OPEN && !connection_has_ended(server))
        return RELAY_PENDING;
    return relay->keeps_client ? RELAY_KEEP_CLIENT : RELAY_CLOSE_CLIENT;
}

static RelayOutcome carry_new_protocol(Relay *relay)
{
    Progress progress = tunnel_advance(&relay->tunnel);
    if (progress == PROGRESS_PENDING)
        return RELAY_PENDING;
    (progress == PROGRESS_DONE ? connection_release : connection_reset)(relay->exchange.server);
    relay->exchange.server = NULL;
    return progress == PROGRESS_DONE ? RELAY_CLOSE_CLIENT : RELAY_RESET_CLIENT;
}

static RelayOutcome step(Relay *relay)
{
    if (!relay->has_response) {
        Progress progress = await_response(relay);
        if (progress == PROGRESS_FAILED)
            return RELAY_BAD_GATEWAY;
        relay->has_response = progress == PROGRESS_DONE;
    }
    if (relay->tunnel.ends[0])
        return carry_new_protocol(relay);

    upload(relay);
    if (relay->upload.state == FLOW_MALFORMED && !relay->has_response) {
        relay->failure = STR("malformed chunked body");
        return RELAY_BAD_REQUEST;
    }
    RelayOutcome outcome = relay->has_response ? download(relay) : RELAY_PENDING;
    bool is_abandoned = relay->upload.state == FLOW_MALFORMED ||
                        relay->upload.state == FLOW_CUT_SHORT ||
                        !connection_is_writable(relay->client);
    if (outcome != RELAY_PENDING || !is_abandoned)
        return outcome;
    return relay->download.state == FLOW_COMPLETE ? RELAY_CLOSE_CLIENT : RELAY_RESET_CLIENT;
}

RelayOutcome relay_advance(Relay *relay)
{
    RelayOutcome outcome = step(relay);
    if (outcome == RELAY_PENDING)
        return outcome;
    bool is_whole = relay->upload.state == FLOW_COMPLETE && relay->download.state == FLOW_COMPLETE;
    if (is_whole && connection_is_congested(relay->exchange.server)) {
        connection_release(relay->exchange.server);
        relay->exchange.server = NULL;
    }
    exchange_end(&relay->exchange, is_whole && relay->response.keeps_alive);
    return outcome;
}

void relay_cancel(Relay *relay)
{
    if (relay->tunnel.ends[0] && relay->exchange.server) {
        connection_reset(relay->exchange.server);
        relay->exchange.server = NULL;
    }
    exchange_end(&relay->exchange, false);
}
