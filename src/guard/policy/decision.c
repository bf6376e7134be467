/* From a request to its decision: our own checks, then the strictest outcome of its actions. */
#include "guard/policy/policy_parts.h"

static Decision decision_of(Arena *arena, Outcome outcome, const Action *action)
{
    Decision decision = {outcome.ruling, .reason = outcome_explain(arena, outcome, action),
                         .action = *action};
    if (outcome.rule) {
        decision.rule_name = outcome.rule->name;
        decision.rule_id = outcome.rule->id;
        decision.rule_file = outcome.rule->file;
        decision.rule_line = outcome.rule->line;
        decision.outranking_priority = rule_priority_to_outrank(outcome.rule);
    } else if (outcome.ruling == RULING_DENY) {
        decision.rule_name = decision.rule_id = STR("default");
        decision.rule_file = outcome.set->default_file;
        decision.rule_line = outcome.set->default_line;
    }
    if (decision.rule_name.length)
        decision.policy_file = outcome.set->file;
    return decision;
}

static Decision final_denial(Arena *arena, Str rule, Str cause, Action action)
{
    Str reason = str_format(arena, "matched rule %.*s: %.*s", STR_ARG(rule), STR_ARG(cause));
    return (Decision){RULING_DENY,     rule, rule, .reason = reason, .is_final = true,
                      .action = action};
}

static Decision deny_unreadable(Arena *arena, const ActionRequest *request, Str cause)
{
    Action action = {request, request->type, .access = request->access, .argv = request->argv};
    action.line = request->argv.count ? quote_command(arena, SHELL_POSIX, request->argv)
                                      : request->command_line;
    Str targets[] = {action.line, request->url, request->host, request->path,
                     value_text(value_get(request->arguments, "command"))};
    for (size_t i = 0; i < COUNT_OF(targets) && !action.target.length; i++)
        action.target = targets[i];
    return final_denial(arena, STR(UNREADABLE_RULE), cause, action);
}

static bool allows_everything(const Policy *policy)
{
    FOR_EACH (const RuleSet, set, policy->sets) {
        if (set->denies_by_default)
            return false;
        FOR_EACH (const Rule, rule, set->rules) {
            if (rule->ruling != RULING_ALLOW)
                return false;
        }
    }
    return true;
}

/* The search through folders' contents for a stricter outcome than the actions' own. */
typedef struct Search {
    const Policy *policy;
    Arena *arena;
    int64_t now_us;
    Outcome strictest;
    Action deciding;
} Search;

static bool judge_entry(const Action *entry, Arena *scratch, void *context)
{
    Search *search = context;
    const Policy *policy = search->policy;
    if (outcome_find(policy, scratch, entry, search->now_us).ruling > search->strictest.ruling) {
        Action *kept = &search->deciding;
        *kept = *entry;
        kept->target = kept->path = str_copy(search->arena, entry->path);
        kept->resolved_path = str_copy(search->arena, entry->resolved_path);
        kept->contents = STR_EMPTY;
        search->strictest = outcome_find(policy, search->arena, kept, search->now_us);
    }
    return search->strictest.ruling != RULING_DENY;
}

static bool hear_entry(const Action *entry, Arena *scratch, void *context)
{
    const Search *search = context;
    outcome_find(search->policy, scratch, entry, search->now_us);
    return true;
}

/* What is in a folder is asked about as that folder. */
static Askers find_askers(const Policy *policy, Arena *arena, Action *action, int64_t now_us)
{
    Askers askers = {arena};
    Policy hearing = *policy;
    hearing.askers = &askers;
    outcome_find(&hearing, arena, action, now_us);
    contents_visit(arena, (ActionList){action, 1}, hear_entry, &(Search){&hearing, arena, now_us});
    return askers;
}

/* Gives a decision that asks its questions, less those that their policy lists as approved. */
static Decision with_questions(const Policy *policy, Arena *arena, Decision decision,
                               ActionList actions, int64_t now_us)
{
    QuestionList open = {0};
    bool is_any_listed = false;
    Decision first = decision;
    FOR_EACH (Action, action, actions) {
        Askers askers = find_askers(policy, arena, action, now_us);
        FOR_EACH (Outcome, asker, askers.outcomes) {
            RuleQuestion question = question_about(arena, action);
            question.rule = asker->rule->name;
            question.rule_id = asker->rule->id;
            question.policy_file = asker->set->file;
            question.is_users = asker->set->role == ROLE_USER;
            if (question_is_listed(asker->set->approved, &question)) {
                is_any_listed = true;
                continue;
            }
            asker->path = action->path;
            if (!open.count)
                first = decision_of(arena, *asker, action);
            LIST_PUSH(arena, &open, question);
        }
    }
    if (is_any_listed && !open.count) {
        decision.ruling = RULING_ALLOW;
        decision.reason = str_format(arena, "rule %.*s" LISTED_REASON, STR_ARG(decision.rule_name));
    } else if (is_any_listed) {
        decision = first;
    }
    decision.questions = open;
    return decision;
}

static Decision judge_actions(const Policy *policy, Arena *arena, const ActionRequest *request,
                              ActionList actions, int64_t now_us)
{
    /* What a rough reading misses matters only to a policy that could object to it. */
    FOR_EACH (const Action, action, actions) {
        if (!action->doubt.length || allows_everything(policy))
            continue;
        Decision decision = deny_unreadable(arena, request, action->doubt);
        decision.is_final = false;
        decision.actions = actions;
        return decision;
    }

    const Action *deciding = actions.items;
    Outcome strictest = outcome_find(policy, arena, deciding, now_us);
    for (size_t i = 1; i < actions.count && strictest.ruling != RULING_DENY; i++) {
        Outcome outcome = outcome_find(policy, arena, &actions.items[i], now_us);
        if (outcome.ruling > strictest.ruling) {
            strictest = outcome;
            deciding = &actions.items[i];
        }
    }
    Search search = {policy, arena, now_us, strictest, *deciding};
    Str gap = strictest.ruling == RULING_DENY || allows_everything(policy)
                  ? STR_EMPTY
                  : contents_visit(arena, actions, judge_entry, &search);
    Decision decision = decision_of(arena, search.strictest, &search.deciding);
    if (decision.ruling == RULING_APPROVAL_REQUIRED)
        decision = with_questions(policy, arena, decision, actions, now_us);
    if (gap.length && decision.ruling != RULING_DENY && request->is_exact) {
        decision = final_denial(arena, STR(UNREADABLE_RULE), gap, *deciding);
        decision.is_final = false;
    } else if (gap.length && decision.ruling != RULING_DENY) {
        decision.reason = str_format(arena, "%.*s (%.*s)", STR_ARG(decision.reason), STR_ARG(gap));
    }
    decision.actions = actions;
    return decision;
}

static bool changes_questions(const Action *action)
{
    Str path = action->resolved_path;
    return (action->access == ACCESS_WRITE || action->access == ACCESS_DELETE) &&
           (str_ends_with(path, "/" QUESTIONS_FOLDER) ||
            str_contains(path, "/" QUESTIONS_FOLDER "/"));
}

/* `judging` has the sets to go by. */
static Decision preview(Policy *policy, const Policy *judging, Arena *arena,
                        const ActionRequest *request, int64_t now_us)
{
    ActionList actions;
    Error error;
    if (!action_normalize(arena, policy->host, request, &actions, &error))
        return deny_unreadable(arena, request, error.cause);
    FOR_EACH (const Action, action, actions) {
        Str path = changes_questions(action) ? action->resolved_path
                                             : protection_find(&policy->protection, arena, action);
        if (path.length)
            return final_denial(arena, STR("protected-files"),
                                str_format(arena, "%.*s belongs to sentinel-env", STR_ARG(path)),
                                *action);
        path = protection_find(&policy->secret_files, arena, action);
        if (path.length)
            return final_denial(arena, STR(SECRET_FILES_RULE),
                                str_concat(arena, path, STR(" " SECRET_FILES_CAUSE)), *action);
    }
    return judge_actions(judging, arena, request, actions, now_us);
}

static void find_aliases(Policy *policy, const ActionRequest *request)
{
    if (request->is_exact && !policy->has_aliases) {
        policy->aliases = aliases_find(&policy->memory, &policy->run_context, policy->sets);
        policy->has_aliases = true;
    }
}

Decision policy_preview(Policy *policy, Arena *arena, const ActionRequest *request, int64_t now_us)
{
    find_aliases(policy, request);
    return preview(policy, policy, arena, request, now_us);
}

Decision policy_preview_floor(Policy *policy, Arena *arena, const ActionRequest *request,
                              int64_t now_us)
{
    find_aliases(policy, request);
    size_t last = policy->sets.count - 1;
    Policy floor = *policy;
    floor.sets = (RuleSetList){&policy->sets.items[last], 1};
    floor.projects = &policy->projects[last];
    return preview(policy, &floor, arena, request, now_us);
}

static void add_to_history(Policy *policy, Arena *scratch, const Decision *decision, int64_t now_us)
{
    /* One build makes thousands of the kernel's actions, which no rule that counts has in mind. */
    if (policy->is_cacheable || str_is(decision->action.request->source, SOURCE_KERNEL))
        return;
    Access strongest = decision->action.access;
    FOR_EACH (const Action, action, decision->actions)
        strongest = action->access > strongest ? action->access : strongest;
    history_add(&policy->run_context.history, scratch, decision->action.request, strongest, now_us);
}

Decision policy_decide(Policy *policy, Arena *arena, const ActionRequest *request, int64_t now_us)
{
    Decision decision = policy_preview(policy, arena, request, now_us);
    if (decision.ruling == RULING_ALLOW)
        add_to_history(policy, arena, &decision, now_us);
    return decision;
}

void policy_remember(Policy *policy, const Decision *decision, int64_t now_us)
{
    Arena scratch = {0};
    add_to_history(policy, &scratch, decision, now_us);
    arena_free(&scratch);
}
