/* How the findings about a runtime and about its tools bear on each other. */
#pragma once

#include "check/finding.h"

/* Gives a tool that is missing with its runtime that cause. Where the runtime is to come from a
 * version manager, the programs that it holds come with it, in place of the system's packages. */
void causes_link(Arena *arena, FindingList findings);

/* How many version managers the fixes use, leaving out a runtime's own installer. */
size_t causes_count_managers(FindingList findings);
