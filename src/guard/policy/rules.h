/* A policy file, with all that it extends, as one list of compiled rules. file/ reads them. */
#pragma once

#include "cel/cel.h"
#include "formats/json_writer.h"
#include "formats/url.h"
#include "guard/policy/policy.h"

/* What a preset or the short form calls the rules that deny all that no other has allowed. */
#define UNLISTED_HOSTS_RULE "unlisted-hosts"
#define CATCH_ALL_RULES \
    "default outside-workspace read-only-project read-only-files " UNLISTED_HOSTS_RULE

typedef struct Rule {
    Str name;
    Str id;
    Str description;
    Ruling ruling;
    int64_t priority;
    Str tool_match; /* empty for every tool */
    Str condition;
    const CelProgram *program;

    Str file; /* where it stands, which may be a file or preset that the policy extends */
    int line;
    int column;
    const Value *written; /* its mapping; NULL for one that is made from the short form */

    /* It holds only when the action's path, host, address or program has each of these in it. */
    StrList clues;
    unsigned exact_kinds; /* of kernel.h: the kernel's actions for which it could hold */
} Rule;

typedef enum PolicyRole { ROLE_USER, ROLE_PROJECT, ROLE_FLOOR } PolicyRole;

typedef LIST(Url) UrlList;

/* An entry of `secrets`. Each place has a scheme, a host or "*.domain", and a port or 0 for any. */
typedef struct SecretEntry {
    Str name;
    UrlList places;
} SecretEntry;

typedef LIST(SecretEntry) SecretEntryList;

/* Each as "SCHEME://HOST", with its port if it has one. */
StrList secret_places_text(Arena *arena, const SecretEntry *secret);

typedef struct RuleSet {
    Str file; /* absolute, a preset's name, or empty for the built-in policy */
    PolicyRole role;
    StrList bases;    /* the files and presets that it extends, at any depth */
    LIST(Rule) rules; /* in the order in which they are tried */
    struct RuleTrie *index;
    bool denies_by_default;
    Str default_file;
    int default_line;
    Confinement confinement;
    StrList hidden_variables; /* globs */
    SecretEntryList secrets;
    QuestionList approved; /* which its rules no longer ask */
    WarningList warnings;  /* of what was ignored, or will not do what it seems meant to */
} RuleSet;

typedef LIST(RuleSet) RuleSetList;

bool rules_is_preset(Str file);

/* The path, "the workspace preset" or "the built-in policy". */
Str rules_describe(Arena *arena, Str file);

/* The same, with a path from "." or "~" where it can be. */
Str rules_describe_briefly(Arena *arena, const Host *host, Str file);

/* Whether it leaves everything as it is. */
bool rules_are_idle(const RuleSet *set);

/* The first rule of that name that does not allow, or NULL. */
const Rule *rules_find_objecting(const RuleSet *set, Str name);

/* Its name, id, place and action, as `policy lint` and `policy show` give them. */
void rule_add_json_members(JsonWriter *json, const Rule *rule);

/* True, false or an error. */
CelValue rule_test(const Rule *rule, CelRun *run, Str tool);

/* The policies of a run: the user's, the project's, and last the floor. */
RuleSetList policy_rule_sets(const Policy *policy);

/* allowing_rule.c: the rule that would have allowed a denied action. */

/* As much of a denial as the log keeps. */
typedef struct Denial {
    Str type;
    Str name;
    Str access;
    Str target;
    int64_t priority;  /* that the rule must have */
    StrList omissions; /* texts that stand in the target for something that was left out */
} Denial;

/* The priority with which a rule at the top of the policy's own `rules:` comes before this one. */
int64_t rule_priority_to_outrank(const Rule *rule);

/* One YAML list item, for the top of `rules:`, that allows this action and little else. Empty when
 * there is none, as for a path that is not known whole. */
Str allowing_rule(Arena *arena, const Denial *denial);
