/* What Linux shows of another process. Elsewhere, and for one that has gone, nothing is known. */
#pragma once

#include "base/str.h"

/* The start of its arguments, each ended by a NUL. */
Str lineage_arguments(Arena *arena, int process_id);

/* Whether it is alive, and `ancestor` started it or one of its own ancestors. */
bool lineage_descends_from(Arena *arena, int process_id, int ancestor);
