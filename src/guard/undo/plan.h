/* What an `undo` has to do, from a sealed store and the tree as it is now. */
#pragma once

#include "guard/undo/changes.h"
#include "guard/undo/store.h"

typedef struct UndoRequest {
    StrList paths; /* real ones, each with all below it; none for all but an agent's own */
    bool forces;   /* replace what has changed since the run, too */
} UndoRequest;

/* One for each name of the inventory. */
typedef struct Step {
    Name *name;
    struct Step *above; /* of the nearest folder that has one */
    Entry now;
    bool is_chosen;
    bool leads_to_chosen;

    bool is_due;       /* chosen, and not yet as it was */
    Str obstacle;      /* why it must be left alone all the same */
    bool is_held_back; /* only by another's obstacle */
    Str group;         /* the repository or database that is held back as a whole */

    /* Where the very file that belongs here is now, if it must be moved back. */
    Str whereabouts;
    StrList strays; /* that must go first when it is forced, as from a folder; the deepest first */
} Step;

typedef struct UndoPlan {
    Arena *arena;
    Store *store;
    UndoRequest request;
    LIST(Step) steps; /* by path */
    Step **by_number;
    bool is_surveyed;
} UndoPlan;

/* Chooses the steps: those of the request, and those without which they cannot be taken. */
UndoPlan undo_plan_choose(Arena *arena, Store *store, UndoRequest request);

/* Looks at each path, and sets the rest of its step. A second survey can only take steps away.
 * `on_folder` may be NULL; it is called before anything in that folder is looked at. */
void undo_plan_survey(UndoPlan *plan, void (*on_folder)(void *context, Step *step), void *context);

/* What the steps that can be taken will do to the tree. */
ChangeList undo_plan_changes(const UndoPlan *plan);

static inline bool step_can_be_taken(const Step *step)
{
    return step->is_due && !step->obstacle.length;
}

/* It can be taken, and would put back more than times. */
bool step_has_work(const Step *step);

static inline Step *undo_plan_step(const UndoPlan *plan, const Name *name)
{
    return name ? plan->by_number[name->number] : NULL;
}

/* The name that a moved file has in `folder` while it is on its way back. */
Str step_waiting_place(Arena *arena, const Step *step, Str folder);
