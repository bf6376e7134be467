/* Rules that would allow what the log shows as denied. */
#pragma once

#include "guard/audit/record.h"
#include "guard/policy/rules.h"

typedef struct PolicySuggestions {
    Str file;      /* as in RuleSet */
    RuleSet set;   /* as it is now; without rules when it does not load */
    StrList rules; /* YAML list items */
} PolicySuggestions;

/* Starts zeroed. */
typedef struct Suggestions {
    LIST(PolicySuggestions) policies;
    size_t count;
} Suggestions;

/* Adds one for a denied record, up to a screenful. There is none when the denial did not come from
 * a rule of the user's or project's policy, since no rule there could lift it. */
void suggestions_add(Arena *arena, Arena *scratch, Suggestions *suggestions,
                     const AuditRecord *record);
