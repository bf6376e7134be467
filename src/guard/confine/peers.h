/* What a connection to an IP address means to a policy, whose rules speak of names. */
#pragma once

#include "guard/gate/judge.h"
#include "platform/confine.h"

/* Whether it goes to the gate of a run inside this one. */
bool peers_is_inner_gate(Gate *gate, const Attempt *attempt);

/* The requests to judge, made from `request`, which has all but the host. With none, the attempt
 * goes ahead, perhaps by a detour. On any thread but the gate's loop. */
ActionRequestList peers_describe(Gate *gate, Arena *arena, Attempt *attempt, ActionRequest request);
