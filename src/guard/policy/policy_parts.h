/* What policy.c, which loads a policy, shares with the two files that apply it. */
#pragma once

#include "guard/policy/aliases.h"
#include "guard/policy/protection.h"
#include "guard/policy/rules.h"
#include "guard/policy/variables.h"

struct Policy {
    Arena memory; /* for what grows after loading, perhaps on another thread than the loader's */
    const Host *host;
    RuleSetList sets;
    StrList project_files; /* the places for them */
    RunContext run_context;
    LinkedFolder *projects; /* what `project_dir` is to each set */
    Protection protection;
    Protection secret_files;
    bool is_cacheable;
    bool has_aliases; /* they are looked for at the first exact request */
    Aliases aliases;
    struct Askers *askers; /* only in a copy, with which a request is judged again to find them */
};

/* outcome.c */

/* How one rule set rules on one spelling of one action. */
typedef struct Outcome {
    Ruling ruling;
    const RuleSet *set;
    const Rule *rule; /* NULL for the default */
    Str failure;      /* what the rule's condition raised */
    Str path;
    const char *relation; /* of the action's path to that one, unless it resolves to it */
} Outcome;

/* Every rule that asks, and not just the first. */
typedef struct Askers {
    Arena *arena;
    LIST(Outcome) outcomes;
} Askers;

/* The strictest, over every set and every spelling of the action's path or command. */
Outcome outcome_find(const Policy *policy, Arena *arena, const Action *action, int64_t now_us);

/* A decision's `reason`. */
Str outcome_explain(Arena *arena, Outcome outcome, const Action *action);
