#include "guard/gate/proxy.h"

#include "formats/glob.h"
#include "formats/idna.h"
#include "formats/json_writer.h"
#include "guard/gate/key.h"
#include "guard/secrets/injection.h"
#include "platform/descriptors.h"

enum { HTTP_PORT = 80, TLS_HANDSHAKE_RECORD = 0x16, LONGEST_RULE_IN_STATUS = 100 };

static bool is_connect(const Peer *peer)
{
    return str_is(peer->current.head.method, "CONNECT");
}

static bool report_gateway_error(Peer *peer, Str message)
{
    return peer_reply_error(peer, 502, "gateway_error", message);
}

bool proxy_run_tunnel(Peer *peer)
{
    Progress progress = tunnel_advance(&peer->current.tunnel);
    return progress != PROGRESS_PENDING &&
           peer_end(peer, progress == PROGRESS_DONE ? connection_release : connection_reset);
}

static void confirm_connect(Peer *peer)
{
    connection_write(peer->connection, STR("HTTP/1.1 200 Connection established\r\n\r\n"));
    connection_flush(peer->connection);
    peer->current.is_connect_confirmed = true;
}

static bool open_tunnel(Peer *peer)
{
    Dial *dial = &peer->current.dial;
    bool is_confirmed = peer->current.is_connect_confirmed;
    Progress progress = dial_advance(dial);
    if (progress == PROGRESS_FAILED)
        return is_confirmed ? peer_end(peer, connection_reset)
                            : report_gateway_error(peer, dial->failure);
    if (progress == PROGRESS_PENDING)
        return !connection_is_writable(peer->connection) && peer_end(peer, connection_close);
    if (!is_confirmed)
        confirm_connect(peer);
    peer->current.tunnel = tunnel_start(peer->connection, dial->connection);
    return peer_go_to(peer, proxy_run_tunnel);
}

bool proxy_inspect(Peer *peer, Url place)
{
    bool is_tls = str_is(place.scheme, "https");
    peer->inspected = (Url){
        .scheme = is_tls ? STR("https") : STR("http"),
        .host = str_copy(&peer->lasting_arena, place.host),
        .port = place.port,
    };
    if (is_tls)
        connection_start_tls(peer->connection,
                             authority_accept(peer->peers->authority, place.host));
    return peer_next_request(peer);
}

static bool is_inspected(const GateConfig *config, Arena *arena, const Url *place)
{
    if (vault_serves(config->vault, place))
        return true;
    FOR_EACH (const Str, pattern, config->uninspected_hosts) {
        Str ascii;
        if (idna_to_ascii(arena, *pattern, &ascii, NULL) &&
            glob_match(ascii, place->host) == GLOB_MATCHES)
            return false;
    }
    return config->inspects_tls;
}

/* Some clients use CONNECT for plain HTTP too, so the first byte tells which is coming. */
static bool await_first_byte(Peer *peer)
{
    Connection *connection = peer->connection;
    Str input = connection_input(connection);
    if (input.length == 0)
        return connection_has_ended(connection) && peer_end(peer, connection_close);
    Url place = peer->current.dial.route.url;
    place.scheme = input.data[0] == TLS_HANDSHAKE_RECORD ? STR("https") : STR("http");
    if (is_inspected(peer->peers->config, &peer->arena, &place))
        return proxy_inspect(peer, place);
    const Route *route = &peer->current.dial.route;
    bool is_found = route->parent || route->addresses.count > 0;
    return is_found ? peer_go_to(peer, open_tunnel) : peer_end(peer, connection_reset);
}

/* Clients show the status line of a refused CONNECT and drop the body, so both name the rule. */
bool proxy_deny(Peer *peer, const Decision *decision)
{
    Buffer body = {.arena = &peer->arena};
    JsonWriter json = {.out = &body};
    json_begin_object(&json, NULL);
    json_string(&json, "error", STR("policy_denied"));
    json_string(&json, "rule", decision->rule_name);
    json_string(&json, "reason", decision->reason);
    json_end_object(&json);
    buffer_add_char(&body, '\n');

    Buffer phrase = {.arena = &peer->arena};
    buffer_add_c(&phrase, "Forbidden by sentinel-env rule ");
    Str rule = str_slice(decision->rule_name, 0, LONGEST_RULE_IN_STATUS);
    for (size_t index = 0; index < rule.length; index++) {
        char byte = rule.data[index];
        buffer_add_char(&phrase, byte >= ' ' && byte <= '~' ? byte : '?');
    }
    return peer_reply(peer, (Reply){403, buffer_text(&body), buffer_text(&phrase)});
}

/* Only now, when the request has been judged and logged, does it get any secret. */
static bool begin_relay(Peer *peer)
{
    CurrentRequest *current = &peer->current;
    Injection injection = inject_secrets(peer->peers->config->vault, &peer->arena, &current->head,
                                         &current->dial.route.url);
    relay_start(&current->relay, peer->connection, &current->head, &current->dial);
    current->relay.swaps = injection.echoes;
    current->relay.needs_plain_body = injection.has_secret;
    return peer_go_to(peer, peer_run_relay);
}

static bool act_on_decision(Peer *peer)
{
    CurrentRequest *current = &peer->current;
    const Route *route = &current->dial.route;
    if (current->query.answer.ruling != RULING_ALLOW)
        return proxy_deny(peer, &current->query.answer);
    if (descriptors_headroom() <= RESERVED_DESCRIPTORS) {
        current->head.keeps_alive = false;
        return report_gateway_error(
            peer, STR("the gate has run out of file descriptors; raise 'ulimit -Hn'"));
    }
    Url place = {.host = route->url.host, .port = route->url.port};
    if (is_connect(peer) && is_inspected(peer->peers->config, &peer->arena, &place)) {
        confirm_connect(peer);
        return peer_go_to(peer, await_first_byte);
    }
    /* The name was denied a moment ago, by a rule about the time or the history. */
    if (!route->parent && !current->lookup.resolver)
        return report_gateway_error(peer, STR("the policy's answer has just changed; try again"));
    /* Left to itself, the dial would look again and might reach an address that was not judged. */
    if (!route->parent && route->addresses.count == 0)
        return report_gateway_error(peer,
                                    str_format(&peer->arena, "cannot find %.*s: %s",
                                               STR_ARG(route->url.host), current->lookup.failure));
    return is_connect(peer) ? peer_go_to(peer, open_tunnel) : begin_relay(peer);
}

/* In a confined run the proxy must be no way round a rule about connections. */
static ActionRequest strictest_form(Peer *peer, ActionRequest request)
{
    const GateConfig *config = peer->peers->config;
    if (!config->has_supervisor && !config->confiner.answer)
        return request;
    Judge *judge = peer->peers->judge;
    const Url *url = &peer->current.dial.route.url;
    ActionRequest connection = {request.source,         .type = STR(ACTION_NETWORK_CONNECT),
                                .name = STR("connect"), .scheme = STR("tcp"),
                                .host = url->host,      .port = url->port,
                                .ip = request.ip};
    Decision as_connection = judge_preview(judge, &peer->arena, &connection);
    if (as_connection.ruling == RULING_ALLOW)
        return request;
    Decision as_request = judge_preview(judge, &peer->arena, &request);
    bool objects = as_request.ruling < as_connection.ruling &&
                   naming_objects(judge, &peer->arena, &as_connection, &as_request);
    return objects ? connection : request;
}

static Precheck precheck(Peer *peer, ActionRequest request)
{
    return judge_precheck(peer->peers->judge, &peer->arena, strictest_form(peer, request));
}

static bool decide(Peer *peer)
{
    return peer_judge(peer, strictest_form(peer, peer->current.action), act_on_decision);
}

/* There is one decision and one record, about whichever of the name and its addresses fares worst.
 */
static Str worst_address(Peer *peer, AddressList addresses)
{
    CurrentRequest *current = &peer->current;
    Precheck worst = current->precheck_by_name;
    Str chosen = worst <= PRECHECK_ASKS ? address_text(&peer->arena, addresses.items) : STR_EMPTY;
    if (worst == PRECHECK_CLEAR && addresses.count == 1)
        return chosen;
    FOR_EACH (const Address, address, addresses) {
        ActionRequest action = current->action;
        action.ip = address_text(&peer->arena, address);
        Precheck outcome = precheck(peer, action);
        if (outcome > worst) {
            worst = outcome;
            chosen = action.ip;
        }
    }
    return chosen;
}

static bool await_addresses(Peer *peer)
{
    CurrentRequest *current = &peer->current;
    if (current->lookup.progress == PROGRESS_PENDING)
        return false;
    AddressList *addresses = &current->dial.route.addresses;
    *addresses = current->lookup.addresses;
    if (addresses->count > 0)
        current->action.ip = worst_address(peer, *addresses);
    return decide(peer);
}

static bool look_up(Peer *peer)
{
    CurrentRequest *current = &peer->current;
    const Route *route = &current->dial.route;
    current->lookup = (HostLookup){&peer->peers->dialer->resolver, &peer->arena, peer->waker,
                                   route->url.host, .is_optional = route->parent != NULL};
    lookup_start(&current->lookup);
    return peer_go_to(peer, await_addresses);
}

static bool look_up_if_approved(Peer *peer)
{
    const Decision *answer = &peer->current.query.answer;
    return answer->ruling == RULING_ALLOW ? look_up(peer) : proxy_deny(peer, answer);
}

static bool judge_by_name(Peer *peer, Url url)
{
    CurrentRequest *current = &peer->current;
    Peers *peers = peer->peers;
    Arena *arena = &peer->arena;
    Route route = {url, parents_choose(arena, &peers->dialer->parents, &url),
                   .is_tunnel = is_connect(peer)};
    current->dial = (Dial){peers->dialer, arena, peer->waker, route};
    current->action = proxy_action(arena, &current->head, &url);
    current->precheck_by_name = precheck(peer, current->action);
    /* A denied name is not even looked up: the query would carry it out of the machine. */
    if (current->precheck_by_name == PRECHECK_FORBIDDEN ||
        (current->precheck_by_name == PRECHECK_DENIED && !peers->judge->enforces_nothing))
        return decide(peer);
    if (current->precheck_by_name == PRECHECK_ASKS && !peers->judge->enforces_nothing)
        return peer_ask(peer, strictest_form(peer, current->action), look_up_if_approved);
    return look_up(peer);
}

static bool read_connect_target(Arena *arena, const HttpHead *head, Url *url, Error *error)
{
    if (!url_parse_authority(arena, head->target, 0, url, error))
        return false;
    url->scheme = url->port == HTTP_PORT ? STR("http") : STR("https");
    url->path = STR("/");
    return head->framing == HTTP_NO_BODY || fail(arena, error, "a CONNECT cannot have a body");
}

static bool read_target(Peer *peer, Url *url, Error *error)
{
    Arena *arena = &peer->arena;
    const HttpHead *head = &peer->current.head;
    const Url *inspected = &peer->inspected;
    Str text = head->target;
    if (inspected->host.length > 0 && str_starts_with(text, "/"))
        text = str_format(arena, "%.*s://%s%.*s", STR_ARG(inspected->scheme),
                          str_to_c(arena, url_authority(arena, inspected)), STR_ARG(text));
    if (is_connect(peer) && inspected->host.length > 0)
        return fail(arena, error, "a CONNECT cannot be inside another");
    if (!(is_connect(peer) ? read_connect_target(arena, head, url, error)
                           : url_parse(arena, text, url, error)))
        return false;
    if (!str_is_one_of(url->scheme, "http https ws wss"))
        return fail(arena, error, "only HTTP, HTTPS and WebSocket URLs are proxied");
    url->scheme = str_is_one_of(url->scheme, "http ws") ? STR("http") : STR("https");
    return url->port > 0 || fail(arena, error, "the target has no port");
}

/* The server may host others behind the same certificate, and would believe the Host field. */
static bool stays_in_tunnel(Peer *peer, const Url *url)
{
    const Url *inspected = &peer->inspected;
    Str host_field = http_field(&peer->current.head, "host");
    Url named = *inspected;
    if (host_field.length > 0 && !url_parse_authority(&peer->arena, host_field, 0, &named, NULL))
        return false;
    return str_equal(named.host, inspected->host) && str_equal(url->host, inspected->host) &&
           str_equal(url->scheme, inspected->scheme) && url->port == inspected->port;
}

bool proxy_begin(Peer *peer)
{
    bool is_in_tunnel = peer->inspected.host.length > 0;
    Str authorization = http_field(&peer->current.head, "proxy-authorization");
    if (!is_in_tunnel && !key_authorizes(&peer->arena, peer->peers->config->key, authorization))
        return peer_reply_error(peer, 407, "proxy_auth_required",
                                STR("send this run's key as the proxy password"));
    connection_set_deadline(peer->connection, 0);
    Url url;
    Error error;
    if (!read_target(peer, &url, &error))
        return peer_reply_error(peer, 400, "bad_request", error.cause);
    if (is_in_tunnel && !stays_in_tunnel(peer, &url))
        return peer_reply_error(peer, 421, "misdirected_request",
                                STR("the request names another host than its CONNECT did"));
    return judge_by_name(peer, url);
}
