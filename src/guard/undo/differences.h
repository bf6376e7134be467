/* Comparing what a run found with what it left, once an inventory has its outcomes. */
#pragma once

#include "guard/undo/changes.h"
#include "guard/undo/inventory.h"

typedef enum Difference { DIFFERENCE_NONE, DIFFERENCE_IN_TIME, DIFFERENCE_REAL } Difference;

/* Sets `moved_to` and `moved_from`, which the rest need. */
void differences_pair_moves(Arena *scratch, Inventory *inventory);

Difference difference_at(const Name *name);

/* Why what was at that name cannot be put back; empty if it can. */
Str difference_loss(const Name *name);

/* Those that end at that name, without `earlier_contents` and `has_changed_since`. */
void differences_add_changes(Arena *arena, const Name *name, ChangeList *changes);

/* As far as can be told without reading either. */
bool entries_are_alike(const Entry *left, const Entry *right);

/* Whether `now` is what the run left there. */
bool name_is_as_left(const Name *name, const Entry *now);
