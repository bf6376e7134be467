#include "guard/gate/detour.h"

#include "catalog/deadline.h"
#include "guard/gate/proxy.h"
#include "platform/descriptors.h"

/* A fatal access_denied (RFC 8446, 6). */
#define TLS_DENIAL "\x15\x03\x03\x00\x02\x02\x31"

enum {
    /* How long a silent client is waited for, in case the server is to speak first. */
    BRIEF_SILENCE_MS = 250,
    LONG_SILENCE_MS = 3000,
    LINGER_MS = 2000,
};

bool detour_is_web_port(int port)
{
    return port == url_default_port(STR("http")) || port == url_default_port(STR("https"));
}

Str detour_key(Arena *arena, Str ip, int port)
{
    return str_format(arena, "detour %.*s %d", STR_ARG(ip), port);
}

Naming detour_naming(Peers *peers, Arena *arena, const DirectConnection *connection)
{
    return (Naming){&peers->judge->names, arena, .connection = connection->request,
                    .wants_name =
                        advisor_hears_kernel(&peers->config->advisor) || peers->config->observes};
}

static uint64_t now_ms(const Peer *peer)
{
    return uv_now(peer->peers->dialer->connections.loop);
}

bool detour_lingers(Peer *peer)
{
    Detour *detour = &peer->current.detour;
    if (peer->current.tunnel.flows[0].state != FLOW_OPEN)
        return false;
    if (!detour->linger_until_ms)
        detour->linger_until_ms = now_ms(peer) + LINGER_MS;
    if (now_ms(peer) >= detour->linger_until_ms)
        return false;
    connection_set_alarm(peer->connection, BRIEF_SILENCE_MS);
    return true;
}

static bool open_tunnel(Peer *peer)
{
    Dial *dial = &peer->current.dial;
    if (!dial->step) {
        Str ip = address_text(&peer->arena, dial->route.addresses.items);
        dial->connection =
            dialer_reuse(dial->dialer, detour_key(&peer->arena, ip, dial->route.url.port),
                         DECISION_MS, peer->waker);
    }
    Progress progress = dial->step || !dial->connection ? dial_advance(dial) : PROGRESS_DONE;
    if (progress == PROGRESS_PENDING)
        return !connection_is_writable(peer->connection) && peer_end(peer, connection_close);
    if (progress == PROGRESS_FAILED)
        return peer_end(peer, connection_reset);
    peer->current.tunnel = tunnel_start(peer->connection, dial->connection);
    return peer_go_to(peer, proxy_run_tunnel);
}

static bool go_ahead(Peer *peer)
{
    const Greeting *greeting = &peer->current.detour.greeting;
    Url place = peer->current.dial.route.url;
    place.scheme = greeting->scheme;
    if (greeting->host.length)
        place.host = greeting->host;
    if (descriptors_headroom() <= RESERVED_DESCRIPTORS)
        return peer_end(peer, connection_reset);
    if (place.scheme.length && vault_serves(peer->peers->config->vault, &place))
        return proxy_inspect(peer, place);
    return peer_go_to(peer, open_tunnel);
}

static bool act_on_decision(Peer *peer)
{
    CurrentRequest *current = &peer->current;
    Str scheme = current->detour.greeting.scheme;
    if (current->query.answer.ruling == RULING_ALLOW)
        return go_ahead(peer);
    if (str_is(scheme, "http"))
        return proxy_deny(peer, &current->query.answer);
    if (!scheme.length)
        return peer_end(peer, connection_reset);
    connection_write(peer->connection, STR(TLS_DENIAL));
    return peer_end(peer, connection_release);
}

static void add_address(Peer *peer, Str ip)
{
    Address address;
    if (address_parse(ip, &address))
        LIST_PUSH(&peer->arena, &peer->current.dial.route.addresses, address);
}

static bool decide(Peer *peer, Guess guess)
{
    CurrentRequest *current = &peer->current;
    if (!current->dial.route.addresses.count)
        add_address(peer, guess.request.ip);
    return peer_judge(peer, guess.request, act_on_decision);
}

static Guess guess_by_greeting(const Peer *peer, Str ip)
{
    const Detour *detour = &peer->current.detour;
    return naming_guess(&detour->naming, detour->greeting.host, ip);
}

/* The address that the program asked for comes first. Since its connect succeeded, it will try no
 * other, so we do that for it. */
static bool go_by_name(Peer *peer, bool includes_asked)
{
    Str asked = peer->current.detour.naming.connection.ip;
    Guess chosen = guess_by_greeting(peer, asked);
    AddressList *route = &peer->current.dial.route.addresses;
    if (includes_asked)
        add_address(peer, asked);
    FOR_EACH (const Address, address, peer->current.lookup.addresses) {
        Guess guess = guess_by_greeting(peer, address_text(&peer->arena, address));
        if (!route->count)
            chosen = guess;
        if (guess.is_allowed && !str_equal(guess.request.ip, asked))
            add_address(peer, guess.request.ip);
    }
    return decide(peer, chosen);
}

/* A name that does not lead to the address is a lie, or `curl --resolve`, or has other addresses
 * than we were told. Only where the address needs no name is it dialled all the same. */
static bool await_naming(Peer *peer)
{
    Detour *detour = &peer->current.detour;
    Naming *naming = &detour->naming;
    if (!naming_advance(naming))
        return false;
    if (detour->greeting.host.length && naming->best.is_allowed && !naming->wants_name)
        return decide(peer, guess_by_greeting(peer, naming->connection.ip));
    return peer->current.lookup.addresses.count ? go_by_name(peer, false)
                                                : decide(peer, naming->best);
}

static bool await_addresses(Peer *peer)
{
    CurrentRequest *current = &peer->current;
    if (current->lookup.progress == PROGRESS_PENDING)
        return false;
    Str asked = current->detour.naming.connection.ip;
    FOR_EACH (const Address, address, current->lookup.addresses) {
        if (str_equal(address_text(&peer->arena, address), asked))
            return go_by_name(peer, true);
    }
    return peer_go_to(peer, await_naming);
}

static bool look_up(Peer *peer)
{
    CurrentRequest *current = &peer->current;
    current->lookup = (HostLookup){&peer->peers->dialer->resolver, &peer->arena, peer->waker,
                                   current->detour.greeting.host, .timeout_ms = LONG_SILENCE_MS};
    lookup_start(&current->lookup);
    return peer_go_to(peer, await_addresses);
}

/* What was approved is the name, and not the address that the program chose. */
static bool look_up_if_approved(Peer *peer)
{
    bool is_approved = peer->current.query.answer.ruling == RULING_ALLOW;
    return is_approved ? look_up(peer) : act_on_decision(peer);
}

static bool await_greeting(Peer *peer)
{
    CurrentRequest *current = &peer->current;
    Detour *detour = &current->detour;
    Str input = connection_input(peer->connection);
    Arena scratch = {0};
    bool is_incomplete = greeting_read(&scratch, input).is_incomplete;
    arena_free(&scratch);
    if (is_incomplete && !connection_has_ended(peer->connection) &&
        now_ms(peer) < detour->greeting_until_ms)
        return false;
    detour->greeting = greeting_read(&peer->arena, input);
    detour->naming.web_scheme = detour->greeting.scheme;
    if (!detour->greeting.host.length)
        return peer_go_to(peer, await_naming);
    /* A denied name is not even looked up, as in the proxy. Observing changes no destination. */
    Guess guess = guess_by_greeting(peer, detour->naming.connection.ip);
    if (peer->peers->judge->enforces_nothing || (!guess.is_allowed && !guess.asks))
        return decide(peer, guess);
    return guess.asks ? peer_ask(peer, guess.request, look_up_if_approved) : look_up(peer);
}

bool detour_begin(Peer *peer)
{
    CurrentRequest *current = &peer->current;
    Detour *detour = &current->detour;
    Str ticket = str_slice(connection_input(peer->connection), 0, TICKET_SIZE);
    if (ticket.length < TICKET_SIZE && !connection_has_ended(peer->connection))
        return false;
    DirectConnection direct;
    if (!tickets_redeem(&peer->peers->tickets, &peer->arena, ticket, &direct))
        return peer_reply_error(peer, 400, "bad_request", STR("line 1: this is not HTTP"));
    connection_consume(peer->connection, TICKET_SIZE);
    detour->naming = detour_naming(peer->peers, &peer->arena, &direct);
    detour->naming.waker = peer->waker;
    Url url = {.host = direct.request.ip, .port = direct.request.port};
    current->dial =
        (Dial){peer->peers->dialer, &peer->arena, peer->waker, {url, .is_tunnel = true}};

    /* Waiting costs nothing where silence would be denied. */
    bool is_brief = !detour_is_web_port(url.port) && guess_by_greeting(peer, url.host).is_allowed;
    int patience_ms = is_brief ? BRIEF_SILENCE_MS : LONG_SILENCE_MS;
    detour->greeting_until_ms = now_ms(peer) + (uint64_t)patience_ms;
    connection_set_alarm(peer->connection, patience_ms);
    return peer_go_to(peer, await_greeting);
}
