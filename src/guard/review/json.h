/* A review, and the list of runs, for a program. Nothing is folded or left out. */
#pragma once

#include "guard/review/review.h"

/* `diff` may be NULL. */
Str json_of_review(Arena *arena, const Review *review, const Str *diff);

Str json_of_runs(Arena *arena, PastRunList runs);
