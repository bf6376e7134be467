/* How a report ends: what the check covered, what it did not, and what to run next. Raw text. */
#pragma once

#include "check/report/report.h"

#define CLOSING_CAVEAT "Nothing of the project was built or run."

/* "Node.js, PHP (runtimes, tools, ports, this machine)" */
Str closing_checked(Arena *arena, const CheckResult *result);

/* Such as "docker, port 3000 (only for --way docker)". */
StrList closing_unchecked(Arena *arena, const Report *report);

/* The `plan` command for the same project, or empty where it would have nothing to run. */
Str closing_plan_command(Arena *arena, const Report *report);
