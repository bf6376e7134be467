/* How the findings about a runtime and about its tools bear on each other. */
#pragma once

#include "check/finding.h"
#include "check/machine/installers.h"

/* Gives a tool that is missing with its runtime that cause. Where the runtime is to come from a
 * version manager, the programs that it holds come with it, in place of the system's packages. */
void causes_link(Arena *arena, FindingList findings);

/* Whether the fixes use several version managers where one would do. Those that the user has are
 * no reason to install another, and a runtime's own installer does not count. */
bool causes_need_one_manager(const Installers *installers, FindingList findings);
