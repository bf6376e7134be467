#include "guard/audit/suggestions.h"

#include "base/utf8.h"

enum {
    MOST_SUGGESTIONS = 10,
    DEEPEST_INDENTATION = 16, /* beyond it, the file is in JSON's style */
};

static PolicySuggestions *for_policy(Suggestions *suggestions, Str file)
{
    Arena *arena = suggestions->arena;
    FOR_EACH (PolicySuggestions *const, known, suggestions->policies) {
        if (str_equal((*known)->file, file))
            return *known;
    }
    PolicySuggestions *policy = ARENA_NEW(arena, PolicySuggestions);
    policy->file = str_copy(arena, file);
    policy->use = policy_use_of_file(arena, suggestions->host, policy->file);
    policy->proposal = (Proposal){arena, {suggestions->host, policy->use.project.written}};
    if (!rules_read(arena, &policy->use, policy->file, &policy->set, NULL))
        policy->set = (RuleSet){0};
    LIST_PUSH(arena, &suggestions->policies, policy);
    return policy;
}

static bool add_once(Suggestions *suggestions, StrList *list, Str text)
{
    bool is_new = text.length && !str_list_contains(*list, text);
    if (is_new)
        LIST_PUSH(suggestions->arena, list, str_copy(suggestions->arena, text));
    return is_new;
}

/* A first allowed host would close the network. */
static bool add_entry(PolicySuggestions *policy, Arena *scratch, const AuditRecord *record,
                      const Rule *denying)
{
    Action example = record_example(scratch, record);
    bool is_host = example.type.length && !example.path.length && !example.words.count;
    if (!example.type.length ||
        (is_host && !rules_find_objecting(&policy->set, STR(UNLISTED_HOSTS_RULE))))
        return false;
    bool is_lifted = denying
                         ? entry_would_lift(scratch, &policy->use, &policy->set, denying, example)
                         : policy->set.denies_by_default;
    return is_lifted && proposal_add(&policy->proposal, scratch, &example, denying, false);
}

void suggestions_add(Suggestions *suggestions, Arena *scratch, const AuditRecord *record)
{
    if (record->is_final || suggestions->count >= MOST_SUGGESTIONS)
        return;
    PolicySuggestions *policy = for_policy(suggestions, record->policy_file);
    const Rule *denying = rules_find_objecting(&policy->set, record->rule);
    /* Our own checks and the team's server name no file either. */
    if ((!denying && !policy->file.length) || policy->use.role == ROLE_FLOOR)
        return;
    if (denying && !denying->written && !str_is(denying->name, UNLISTED_HOSTS_RULE)) {
        Str line;
        str_cut(record->reason, ": ", NULL, &line);
        str_cut(line, " (", &line, NULL);
        suggestions->count += add_once(suggestions, &policy->lines, line);
        return;
    }
    size_t before = policy->proposal.settled.count;
    if (add_entry(policy, scratch, record, denying)) {
        suggestions->count += policy->proposal.settled.count > before;
        return;
    }
    Str omissions[] = {STR(REDACTED), STR(CUT_PREFIX), STR(NOT_STORED_SUFFIX)};
    Denial denial = {record->action_type,
                     record->action_name,
                     record->access,
                     record->target,
                     denying ? rule_priority_to_outrank(denying) : 0,
                     {omissions, COUNT_OF(omissions)}};
    suggestions->count += add_once(suggestions, &policy->rules, allowing_rule(scratch, &denial));
}

/* The rule that stands first in the file itself, or NULL. */
static const Rule *first_own_rule(const RuleSet *set)
{
    const Rule *first = NULL;
    FOR_EACH (const Rule, rule, set->rules) {
        if (rule->written && str_equal(rule->file, set->file) &&
            (!first || rule->line < first->line))
            first = rule;
    }
    return first;
}

static void write_rules(Buffer *out, const PolicySuggestions *policy, const char *place)
{
    bool is_file = policy->file.length && !rules_is_preset(policy->file);
    const Rule *first = is_file ? first_own_rule(&policy->set) : NULL;
    int indentation = first ? first->column - 1 - (int)strlen("- ") : (int)strlen("      ");
    if (indentation < 0 || indentation > DEEPEST_INDENTATION)
        indentation = 0;
    buffer_format(out,
                  first ? "\n# above the first rule in %s\n"
                        : "\n# in %s\npolicies:\n  - name: mine\n    rules:\n",
                  place);
    Str rest = str_join(out->arena, policy->rules, "");
    for (Str line; str_next_line(&rest, &line);)
        buffer_format(out, "%*s%.*s\n", indentation, "", STR_ARG(line));
}

static void write_for_policy(Buffer *out, const PolicySuggestions *policy)
{
    Arena *arena = out->arena;
    Str place = policy->file.length ? utf8_printable(arena, policy->file)
                                    : STR("your policy ('sentinel-env policy init' creates it)");
    if (rules_is_preset(policy->file))
        place = str_format(
            arena,
            "your policy ('sentinel-env policy init %s' creates it; then leave out --policy)",
            place.data);
    Buffer entries = {.arena = arena};
    proposal_write(&entries, &policy->proposal, false);
    if (entries.length)
        buffer_format(out, "\n# in %s\n%s", place.data, buffer_text(&entries).data);
    if (policy->rules.count)
        write_rules(out, policy, place.data);
    FOR_EACH (const Str, line, policy->lines)
        buffer_format(out, "%s# change this entry: %s\n", line == policy->lines.items ? "\n" : "",
                      utf8_printable(arena, *line).data);
}

void suggestions_write(const Suggestions *suggestions, Buffer *out)
{
    Buffer text = {.arena = out->arena};
    FOR_EACH (PolicySuggestions *const, policy, suggestions->policies)
        write_for_policy(&text, *policy);
    if (text.length)
        buffer_format(out, "\nFor the denials that you do want to lift, add:\n%s",
                      buffer_text(&text).data);
}
