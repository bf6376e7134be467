/* What to change in a policy to allow what the log shows as denied. */
#pragma once

#include "guard/audit/proposal.h"
#include "guard/policy/file/read.h"

typedef struct PolicySuggestions {
    Str file; /* as in RuleSet */
    PolicyUse use;
    RuleSet set; /* as it is now; without rules when it does not load */
    Proposal proposal;
    StrList lines; /* of its own short form that deny, which are to be changed and not added to */
    StrList rules; /* YAML list items, for what the short form cannot say */
} PolicySuggestions;

/* Set the first two, and zero the rest. */
typedef struct Suggestions {
    Arena *arena;
    const Host *host;

    LIST(PolicySuggestions *) policies;
    size_t count;
} Suggestions;

/* Adds one for a denied record, up to a screenful. There is none when the denial did not come from
 * a rule of the user's or project's policy, since no rule there could lift it. */
void suggestions_add(Suggestions *suggestions, Arena *scratch, const AuditRecord *record);

/* As YAML for each policy, under a comment that names it. Nothing when there are none. */
void suggestions_write(const Suggestions *suggestions, Buffer *out);
