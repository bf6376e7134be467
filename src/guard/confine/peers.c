#include "guard/confine/peers.h"

#include "guard/gate/peer.h"
#include "platform/file.h"

#define LOOPBACK "127.0.0.1"

enum { DNS_PORT = 53, RESOLVER_FILE_LIMIT = 64 * 1024 };

static bool may_be_gate(const Attempt *attempt)
{
    return str_is(attempt->scheme, "tcp") && str_is(attempt->ip, LOOPBACK);
}

bool peers_is_inner_gate(Gate *gate, const Attempt *attempt)
{
    return may_be_gate(attempt) &&
           inner_runs_have_port(&gate_peers(gate)->inner_runs, attempt->port);
}

/* Read each time, since it changes with the network. Without one, resolv.conf(5) says loopback. */
static bool is_resolver(Arena *arena, Str ip)
{
    Str text = STR_EMPTY;
    file_read_start(arena, STR("/etc/resolv.conf"), RESOLVER_FILE_LIMIT, &text, NULL);
    bool names_any = false;
    for (Str line, word; str_next_line(&text, &line);) {
        Address address;
        if (!str_take_prefix(&line, "nameserver") || !str_next_word(&line, &word) ||
            !address_parse(word, &address))
            continue;
        if (str_equal(address_text(arena, &address), ip))
            return true;
        names_any = true;
    }
    return !names_any && str_is(ip, LOOPBACK);
}

/* glibc's getaddrinfo sorts a name's addresses by connecting a UDP socket to each, at port 0 unless
 * it was given one. Nothing can listen there. */
static bool is_part_of_lookup(Arena *arena, const Attempt *attempt)
{
    if (attempt->port == 0)
        return str_is(attempt->scheme, "udp") && str_is(attempt->call, "connect");
    return attempt->port == DNS_PORT && is_resolver(arena, attempt->ip);
}

ActionRequestList peers_describe(Gate *gate, Arena *arena, Attempt *attempt, ActionRequest request)
{
    ActionRequestList requests = {0};
    if ((may_be_gate(attempt) && attempt->port == gate_port(gate)) ||
        peers_is_inner_gate(gate, attempt) || is_part_of_lookup(arena, attempt))
        return requests;
    request.host = request.ip;
    DirectConnection connection = {request, attempt->can_detour};
    direct_plan(gate_peers(gate), arena, &connection);
    if (connection.preamble.length) {
        attempt->detour_port = gate_port(gate);
        attempt->detour_preamble = connection.preamble;
    } else {
        LIST_PUSH(arena, &requests, connection.request);
    }
    return requests;
}
