/* One policy file, read and compiled. */
#pragma once

#include "cel/cel.h"
#include "guard/policy/policy.h"

typedef struct Rule {
    Str name;
    Str id;
    Str description;
    Ruling ruling;
    int64_t priority;
    Str tool_match; /* empty for every tool */
    Str condition;
    const CelProgram *program;
    const Value *written; /* the rule's mapping, for its place in the file */
    size_t position;      /* among the file's rules */
    unsigned exact_kinds; /* of kernel.h: the kernel's actions for which it could hold */
} Rule;

typedef struct RuleSet {
    Str file;         /* as rules_read was given it */
    LIST(Rule) rules; /* in the order in which they are tried */
    bool denies_by_default;
    int default_line;
    Confinement confinement;
    Error slip; /* a key that is ignored, though it seems meant for `confine`; else no cause */
} RuleSet;

typedef LIST(RuleSet) RuleSetList;

/* Errors give line and column. Top-level sections that are not ours are ignored, unless they look
 * like a mistake for one that is; any other unknown key is an error. */
bool rules_parse(Arena *arena, Str text, RuleSet *set, Error *error);

/* `file` is an absolute path, a preset's name, or empty for the built-in policy. */
bool rules_read(Arena *arena, Str file, RuleSet *set, Error *error);
bool rules_is_preset(Str file);

/* The path, "the workspace preset" or "the built-in policy". */
Str rules_describe(Arena *arena, Str file);

/* True, false or an error. */
CelValue rule_test(const Rule *rule, CelRun *run, Str tool);

/* The policies of a run, the user's first. */
RuleSetList policy_rule_sets(const Policy *policy);

/* allowing_rule.c: the rule that would have allowed a denied action. */

/* As much of a denial as the log keeps. */
typedef struct Denial {
    Str type;
    Str name;
    Str access;
    Str target;
    int64_t priority;  /* of the rule that denied */
    StrList omissions; /* texts that stand in the target for something that was left out */
} Denial;

/* One YAML list item, for the top of `rules:`, that allows this action and little else. Empty when
 * there is none, as for a path that is not known whole. */
Str allowing_rule(Arena *arena, const Denial *denial);
