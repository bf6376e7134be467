/* What policy.c, which loads a policy, shares with the two files that apply it. */
#pragma once

#include "guard/policy/aliases.h"
#include "guard/policy/protection.h"
#include "guard/policy/rules.h"
#include "guard/policy/variables.h"

/* A rule that has asked, and the command or host that it asked about. */
typedef struct Question {
    const Rule *rule;
    Str subject;
} Question;

typedef LIST(Question) QuestionList;

struct Policy {
    Arena memory; /* for what grows after loading, perhaps on another thread than the loader's */
    const Host *host;
    RuleSetList sets;
    StrList project_files; /* the places for them */
    RunContext run_context;
    LinkedFolder *projects; /* what `project_dir` is to each set */
    Protection protection;
    Protection secret_files;
    Arena question_memory;
    QuestionList questions;
    bool is_cacheable;
    bool has_aliases; /* they are looked for at the first exact request */
    Aliases aliases;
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
    bool was_asked;       /* so the rule allows it */
} Outcome;

/* The strictest, over every set and every spelling of the action's path or command. */
Outcome outcome_find(const Policy *policy, Arena *arena, const Action *action, int64_t now_us);

/* A decision's `reason`. */
Str outcome_explain(Arena *arena, Outcome outcome, const Action *action);
