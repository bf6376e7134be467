/* Asking a gate over HTTP. Both ways ask for interim answers, and wait for as long as those come.
 *
 * `address` is "http://127.0.0.1:PORT", and `body` a JSON object with at least one member.
 */
#pragma once

#include "guard/policy/policy.h"

typedef struct Dialer Dialer;

typedef struct GateRequest {
    Str address;
    Str key;
    Str body;
    int silence_ms;   /* after so long without a word, the gate counts as stuck */
    int time_left_ms; /* of a decision that is under way; 0 for a new one */
} GateRequest;

typedef struct GateReply {
    /* False when the gate has gone or is stuck, which is the one case for the caller's fail mode.
     */
    bool is_answered;
    Ruling ruling; /* RULING_DENY unless the gate plainly said otherwise */
    Str rule_name;
    Str reason; /* also says why there was no answer */
} GateReply;

/* Blocks, with no event loop or thread. A gate that is still deciding after `limit_ms` has denied.
 */
GateReply gate_ask(Arena *arena, GateRequest request, int limit_ms);

/* Posts the body as it is, and blocks. NULL unless the answer is a 200 with JSON. */
const Value *gate_post(Arena *arena, GateRequest request, Str path, Error *error);

/* The lines that say what the kernel has denied since the gate was last asked for them. Empty when
 * there are none, or the gate does not say. It blocks likewise. */
Str gate_take_denials(Arena *arena, Str address, Str key);

typedef void GateCallback(const GateReply *reply, void *context);

/* Calls back exactly once, on the dialer's loop, perhaps before it returns. The arena must last
 * until then. */
void gate_ask_start(Dialer *dialer, Arena *arena, GateRequest request, GateCallback *on_reply,
                    void *context);
