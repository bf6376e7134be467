#include "guard/audit/suggestions.h"

#include "guard/policy/rules.h"

enum { MOST_SUGGESTIONS = 10 };

static PolicySuggestions *for_policy(Arena *arena, Suggestions *suggestions, Str file)
{
    FOR_EACH (PolicySuggestions, policy, suggestions->policies)
        if (str_equal(policy->file, file))
            return policy;
    PolicySuggestions policy = {str_copy(arena, file)};
    Error error;
    if (!rules_read(arena, policy.file, &policy.set, &error))
        policy.set = (RuleSet){0};
    LIST_PUSH(arena, &suggestions->policies, policy);
    return &suggestions->policies.items[suggestions->policies.count - 1];
}

static const Rule *find_denying_rule(const RuleSet *set, Str name)
{
    FOR_EACH (const Rule, rule, set->rules)
        if (rule->ruling != RULING_ALLOW && str_equal(rule->name, name))
            return rule;
    return NULL;
}

void suggestions_add(Arena *arena, Arena *scratch, Suggestions *suggestions,
                     const AuditRecord *record)
{
    if (record->is_final || suggestions->count == MOST_SUGGESTIONS)
        return;
    PolicySuggestions *policy = for_policy(arena, suggestions, record->policy_file);
    const Rule *denying = find_denying_rule(&policy->set, record->rule);
    /* Our own checks and the team's server name no file either. */
    if (!denying && !policy->file.length)
        return;
    Str omissions[] = {STR(REDACTED), STR(CUT_PREFIX), STR(NOT_STORED_SUFFIX)};
    Denial denial = {record->action_type,
                     record->action_name,
                     record->access,
                     record->target,
                     denying ? denying->priority : 0,
                     {omissions, COUNT_OF(omissions)}};
    Str rule = allowing_rule(scratch, &denial);
    if (rule.length && !str_list_contains(policy->rules, rule)) {
        LIST_PUSH(arena, &policy->rules, str_copy(arena, rule));
        suggestions->count++;
    }
}
