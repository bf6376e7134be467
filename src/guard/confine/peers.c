#include "guard/confine/peers.h"

struct PeerNames {
    int gate_port;
};

PeerNames *peer_names_create(Arena *arena, Judge *judge, int gate_port)
{
    (void)judge;
    PeerNames *names = ARENA_NEW(arena, PeerNames);
    names->gate_port = gate_port;
    return names;
}

ActionRequestList peer_names_describe(PeerNames *names, Arena *arena, Attempt *attempt,
                                      ActionRequest request)
{
    ActionRequestList requests = {0};
    request.host = attempt->ip;
    if (attempt->port != names->gate_port || !str_is(attempt->ip, "127.0.0.1"))
        LIST_PUSH(arena, &requests, request);
    return requests;
}
