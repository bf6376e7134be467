/* What a finding or a group of them is called, in plain words. All is raw text. */
#pragma once

#include "check/project/project.h"
#include "check/report/grouping.h"

typedef struct Headline {
    Str text;
    Str aside; /* follows in brackets; may be empty */
} Headline;

/* "Ruby is not installed, nor are Bundler and gem", "43 env vars are missing: A, B and 41 more".
 * A list is cut so that text and aside take about `width` characters. */
Headline headline_of(Arena *arena, const Project *project, const Group *group, size_t width);

/* The names of the members of each entry's groups, each once. */
StrList headline_names(Arena *arena, EntryList entries);
