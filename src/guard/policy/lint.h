/* Mistakes in a policy that loads: rules that can never apply. */
#pragma once

#include "guard/policy/enforcement.h"
#include "guard/policy/path_index.h"

typedef struct LintResult {
    WarningList warnings; /* each has the file, line and column, and a cause that names the rule */
    EnforcementList enforcement;
} LintResult;

LintResult policy_lint(Arena *arena, const Host *host, const RuleSet *set);

/* preemption.c: finding a rule about files that an earlier, broader rule overrules. */

typedef struct Preemption {
    const Rule *earlier; /* NULL when the rule gets its way with some file, or none matched it */
    Str path;            /* one of the files that `earlier` decides */
} Preemption;

/* `earlier` has the rules before `rule` that apply to every tool, and `strings` are the string
 * literals of its condition. */
Preemption preemption_find(Arena *arena, const RunContext *run_context, const PathIndex *earlier,
                           const Rule *rule, StrList strings);
