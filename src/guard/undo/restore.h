/* Carrying out an `undo`, in such a way that it can be killed at any point and run again. */
#pragma once

#include "guard/undo/keeping.h"
#include "guard/undo/plan.h"

/* Surveys the tree again and takes the steps, each after `keeping` has kept what it replaces. One
 * that fails gets an obstacle. The plan's store must be open. It fails only when nothing more can
 * be noted there. */
bool undo_restore(UndoPlan *plan, Keeping *keeping, Error *error);
