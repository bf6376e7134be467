/* The run that this process is itself inside. Hooks know only one gate, so an inner gate puts each
 * action to the outer one too: an inner run can tighten the policy, and never loosen it. */
#pragma once

#include "guard/gate/gate.h"
#include "platform/confine.h"

typedef struct Outer Outer;

/* The run that the environment speaks of, or NULL. */
Outer *outer_detect(Arena *arena, const Host *host);

/* What the supervisor of a confined run around this one could do for it. */
typedef struct OuterSupervisor {
    ConfineLevel level; /* CONFINE_NONE when there is none */
    bool sees_reads;
    bool is_taken; /* this process is marked as another inner run's, and can have one mark only */
} OuterSupervisor;

/* Asks its gate. `outer` may be NULL. */
OuterSupervisor outer_find_supervisor(Arena *arena, Outer *outer);

/* Has that supervisor let our programs reach our gate, and ask it about those that carry `*mark`.
 */
bool outer_join(Arena *arena, const GateConfig *config, int port, uint64_t *mark, Error *error);

/* Asks whether the command may be run. A denial is an error, and so is a gate that has gone when
 * its fail mode is closed. `*is_alive` says whether it answered. */
bool outer_admit(Arena *arena, const Outer *outer, StrList command, bool *is_alive, Error *error);

/* Has the gate consult the outer one, and then any advisor that it already has. It inherits a
 * closed fail mode, and leaves its log to a run that is confined. Call this last before gate_start.
 */
void outer_attach(Outer *outer, GateConfig *config);

/* The host without the proxy variables that lead to the outer gate, for when that has gone. */
const Host *outer_forget_proxy(Arena *arena, const Outer *outer, const Host *host);
