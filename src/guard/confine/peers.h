/* What a connection to an IP address means to a policy, whose rules speak of names. */
#pragma once

#include "guard/gate/judge.h"
#include "platform/confine.h"

typedef struct PeerNames PeerNames;

PeerNames *peer_names_create(Arena *arena, Judge *judge, int gate_port);

/* The requests to judge, made from `request`, which has all but the host. With none, the attempt
 * goes ahead, perhaps by a detour. On any thread. */
ActionRequestList peer_names_describe(PeerNames *names, Arena *arena, Attempt *attempt,
                                      ActionRequest request);
