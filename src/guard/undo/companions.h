/* Files that are sound only together: a git repository's, and a SQLite database with its journals.
 * Taking some of them back after a person has used the rest would corrupt the whole. */
#pragma once

#include "guard/undo/plan.h"

/* Whether this is git's index, which even `git status` writes. It counts as changed since the run
 * only if its repository does. */
bool companions_is_git_index(const Step *step);

/* Holds back each such group that cannot be undone whole, and says whether that took any step. When
 * forced, it makes the steps safe instead. */
bool companions_hold_together(UndoPlan *plan);
