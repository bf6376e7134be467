/* A review, and the list of runs, for a person. */
#pragma once

#include "guard/review/review.h"

typedef enum Markup { MARKUP_TEXT, MARKUP_MARKDOWN } Markup;

enum { SCREEN_LINES = 40 };

/* `most_lines` may be ALL_LINES. */
Str screen_of_review(Arena *arena, const Review *review, Markup markup, size_t most_lines);

/* The latest come last. */
Str screen_of_runs(Arena *arena, PastRunList runs, Markup markup, size_t most_lines);
