/* One run, in four phases:
 *
 *     plan     decides everything and writes nothing; a dry run ends here
 *     prepare  makes the run's folders and the hooks, and starts the gate
 *     start    runs the program to its end
 *     finish   stops the gate and undoes what was prepared
 *
 * A confined run is split in two before it is prepared, and only its keeper goes on. Call
 * session_finish whichever of the others failed. A Session must not move once planned.
 *
 * Only the session's own files change it. Adapters, team.c and user_settings.c are told what they
 * need, and return plans as data.
 */
#pragma once

#include "guard/adapters/plan.h"
#include "guard/confine/inner.h"
#include "guard/launch/concealment.h"
#include "guard/launch/confinement.h"
#include "guard/launch/options.h"
#include "guard/launch/program.h"
#include "guard/launch/registry.h"
#include "guard/launch/variables.h"
#include "integrations/settings/share.h"
#include "integrations/team/api.h"
#include "platform/foreground.h"

/* Of a run that failed for a reason of our own. */
enum { STATUS_REFUSED = 2 };

typedef struct Session {
    Arena *arena;
    const Host *host;
    RunOptions options;
    int status; /* to exit with */

    /* From the plan. */
    Program program;      /* as the user gave it */
    AgentCommand command; /* as it will be started */
    Str coverage;         /* what is guarded, as a phrase */
    Str hook_program;     /* this program, where an agent's hook may need it */
    Concealment concealment;
    Secrets secrets;
    RunEntry entry;
    TeamServer team_server; /* zeroed without one */
    ShareList shares;       /* of the agents' own settings files */
    GateConfig gate_config;
    Outer *outer; /* the run around this one, or NULL */
    ConfinementPlan confinement;
    uint64_t undo_limit;
    bool may_ask;  /* a rule may want approval: ours, a server's or an outer run's */
    GateLink link; /* its address is known once the gate has started */
    ChildVariableList extra_variables; /* applied after the usual ones */

    /* From preparing. */
    Foreground *foreground;
    Keeper *keeper; /* of a confined run, as is its oversight */
    bool is_front;  /* the run is over, and another process has seen to it */
    bool is_entered;
    Gate *gate;
    Oversight *oversight;
    Keeping *keeping; /* unless another run's supervisor does the work, or undo is off */
    Deputy *deputy;   /* of a confined run inside another, as is the mark for its programs */
    uint64_t mark;
    FolderLockList locks; /* from the plans */

    KeepingTally tally; /* from finishing */
} Session;

bool session_plan(Session *session, Arena *arena, const Host *host, const RunOptions *options,
                  Error *error);
bool session_prepare(Session *session, Error *error);
bool session_start(Session *session, Error *error);
GateCounts session_finish(Session *session);

/* Between start and finish: whether the command has left confined processes behind. If so, the
 * caller says its last words and calls the next, which returns when those have gone. */
bool session_has_survivors(const Session *session);
void session_outlast(Session *session);

/* All that the child's environment gains or loses. */
ChildVariableList session_variables(const Session *session);
