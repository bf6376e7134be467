/* What becomes of each rule in a confined run. */
#pragma once

#include "guard/policy/kernel.h"

typedef struct Enforcement {
    const Rule *rule;
    unsigned kinds;     /* of the kernel's actions that it could decide */
    bool cannot_ask;    /* it would ask a person, so the kernel denies */
    bool reads_history; /* so it denies there only what it would whatever the history */
    Str failure;        /* the error with which it would deny even the most ordinary read */
} Enforcement;

typedef LIST(Enforcement) EnforcementList;

/* One for each rule, in the order in which they are tried. */
EnforcementList enforcement_of_rules(Arena *arena, const RunContext *run_context,
                                     const RuleSet *set);
