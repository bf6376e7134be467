/* Reading a policy file, and what it extends, into one list of rules. */
#pragma once

#include "catalog/agents.h"
#include "guard/policy/rules.h"
#include "guard/policy/variables.h"

/* Whose policy it is, and for which run. */
typedef struct PolicyUse {
    const Host *host;
    const RunContext *run_context;
    LinkedFolder project; /* what `project_dir` is to it */
    PolicyRole role;
    const Agent *agent; /* that the run starts; may be NULL */
} PolicyUse;

/* `file` is as in RuleSet. Errors give file, line and column. A top-level key that is neither ours
 * nor SentinelGate's is a warning, unless rules would be lost; any other unknown key is an error.
 */
bool rules_read(Arena *arena, const PolicyUse *use, Str file, RuleSet *set, Error *error);

/* The same with the file's text at hand. */
bool rules_parse(Arena *arena, const PolicyUse *use, Str file, Str text, RuleSet *set,
                 Error *error);

/* For a file by itself, outside any run. Its role goes by its name and place. */
PolicyUse policy_use_of_file(Arena *arena, const Host *host, Str file);

/* Whether an entry for the example, an action without a request, would lift one of the set's rules.
 * It would stand in the set's file, or in one that extends its preset. */
bool entry_would_lift(Arena *scratch, const PolicyUse *use, const RuleSet *set, const Rule *rule,
                      Action example);
