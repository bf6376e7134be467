/* What the rules say of one action, under each name that its file or command goes by. */
#include "base/buffer.h"
#include "guard/policy/kernel.h"
#include "guard/policy/policy_parts.h"
#include "guard/policy/rule_index.h"
#include "platform/file_name.h"
#include "platform/path.h"

/* Such as `arguments.path.contains("x")`, which was written for files and fails on `refund`. */
static bool is_for_other_actions(const Rule *rule, CelValue failure)
{
    return cel_is_missing_key(failure) && !rule->tool_match.length &&
           !variables_find_used(rule->program, VARIABLE_NAME);
}

/* The hooks have counted a call by the time that the kernel sees its effects, so a limit would stop
 * the last call that it allows. Such a rule is left to them, unless it holds whatever the history.
 */
static bool waits_on_history(const Rule *rule, const CelRun *run)
{
    Facts facts = *(const Facts *)run->context;
    const ActionRequest *request = facts.action->request;
    if (rule->ruling == RULING_ALLOW || !str_is(request->source, SOURCE_KERNEL) ||
        !variables_find_used(rule->program, VARIABLE_HISTORY))
        return false;
    facts.hides_history = true;
    CelRun blind = variables_bind(run->arena, &facts);
    return rule_test(rule, &blind, request->name).kind != CEL_BOOL;
}

static Outcome judge_by_set(const RuleSet *set, CelRun *run, const Action *action)
{
    const ActionRequest *request = action->request;
    unsigned kind = request->is_exact ? action_kind(action) : 0;
    RuleGroup rules =
        rule_index_find(run->arena, set->index, action, ((const Facts *)run->context)->path);
    FOR_EACH (const Rule *const, each, rules) {
        const Rule *rule = *each;
        if (kind && !(rule->exact_kinds & kind))
            continue;
        CelValue result = rule_test(rule, run, request->name);
        if (result.kind == CEL_BOOL && result.boolean && !waits_on_history(rule, run))
            return (Outcome){rule->ruling, set, rule};
        if (result.kind == CEL_ERROR && rule->ruling != RULING_ALLOW &&
            !(request->is_framework_call && is_for_other_actions(rule, result)))
            return (Outcome){RULING_DENY, set, rule, result.text};
    }
    bool is_denied = set->denies_by_default && !request->is_framework_call &&
                     !(str_is(request->source, SOURCE_KERNEL) && kernel_is_baseline(action));
    return (Outcome){is_denied ? RULING_DENY : RULING_ALLOW, set};
}

static void note_asker(Askers *askers, Outcome outcome)
{
    FOR_EACH (const Outcome, known, askers->outcomes) {
        if (known->rule == outcome.rule)
            return;
    }
    LIST_PUSH(askers->arena, &askers->outcomes, outcome);
}

static bool prevails(Outcome outcome, Outcome over)
{
    if (!over.set || outcome.ruling != over.ruling)
        return !over.set || outcome.ruling > over.ruling;
    return (outcome.rule && !over.rule) ||
           (outcome.set->role == ROLE_FLOOR && outcome.ruling != RULING_ALLOW);
}

static Outcome judge_spelling(const Policy *policy, Arena *arena, Facts facts)
{
    Outcome strictest = {0};
    FOR_EACH (const RuleSet, set, policy->sets) {
        facts.project = &policy->projects[set - policy->sets.items];
        CelRun run = variables_bind(arena, &facts);
        Outcome outcome = judge_by_set(set, &run, facts.action);
        if (outcome.ruling == RULING_APPROVAL_REQUIRED && policy->askers)
            note_asker(policy->askers, outcome);
        if (prevails(outcome, strictest))
            strictest = outcome;
    }
    strictest.path = facts.path;
    return strictest;
}

/* A link may start a program under another name. Only a rule that knows the real name may object to
 * it: a list of allowed commands has "sh" and "python3", and never "dash" or "python3.11". */
static Outcome judge_real_command(const Policy *policy, Arena *arena, Facts facts, Outcome outcome)
{
    Action renamed = *facts.action;
    renamed.command = path_name(renamed.request->resolved_path);
    if (str_equal(renamed.command, facts.action->command))
        return outcome;
    facts.action = &renamed;
    Outcome real = judge_spelling(policy, arena, facts);
    if (real.ruling <= outcome.ruling)
        return outcome;
    renamed.command = STR("/");
    return judge_spelling(policy, arena, facts).rule == real.rule ? outcome : real;
}

static Outcome judge_aliases(const Policy *policy, Arena *arena, Facts facts, Outcome outcome)
{
    Str real = facts.action->resolved_path;
    FOR_EACH (const Alias, alias, policy->aliases.links) {
        if (!path_is_within(alias->real, real))
            continue;
        facts.path = str_concat(arena, alias->link, str_skip(real, alias->real.length));
        Outcome linked = judge_spelling(policy, arena, facts);
        facts.path = alias->stranger;
        if (linked.ruling > outcome.ruling && linked.rule &&
            judge_spelling(policy, arena, facts).rule != linked.rule) {
            outcome = linked;
            outcome.relation = "is also";
        }
    }
    return outcome;
}

/* A link called .git decides what .git/hooks is, now or once its target has been filled. */
static Outcome judge_as_folder(const Policy *policy, Arena *arena, Facts facts, Outcome outcome)
{
    StrList paths = aliases_spelt_below(arena, &policy->aliases, facts.action->resolved_path);
    FOR_EACH (const Str, path, paths) {
        facts.path = *path;
        Outcome below = judge_spelling(policy, arena, facts);
        if (below.ruling > outcome.ruling) {
            outcome = below;
            outcome.relation = "could be a link that holds";
        }
    }
    return outcome;
}

static bool may_become_link(const Action *action)
{
    const ActionRequest *request = action->request;
    bool is_whole = str_equal(action->path, request->new_path);
    return action->access == ACCESS_WRITE && !(is_whole && request->is_folder) &&
           (action->replaces_tree || is_whole);
}

Outcome outcome_find(const Policy *policy, Arena *arena, const Action *action, int64_t now_us)
{
    Facts facts = {&policy->run_context, action, action->path, now_us};
    Outcome outcome = judge_spelling(policy, arena, facts);
    if (action->words.count && action->request->is_exact)
        return judge_real_command(policy, arena, facts, outcome);
    if (outcome.ruling != RULING_DENY && !str_equal(action->resolved_path, action->path)) {
        facts.path = action->resolved_path;
        Outcome resolved = judge_spelling(policy, arena, facts);
        outcome = resolved.ruling > outcome.ruling ? resolved : outcome;
    }
    if (action->request->is_exact && action->access != ACCESS_NONE)
        outcome = judge_aliases(policy, arena, facts, outcome);
    if (action->request->is_exact && may_become_link(action))
        outcome = judge_as_folder(policy, arena, facts, outcome);
    if (outcome.ruling == RULING_DENY || action->access != ACCESS_WRITE ||
        !file_names_ignore_case(policy->host->os))
        return outcome;

    /* Here a new ".ZSHRC" is ".zshrc". Only a rule about paths may object to that spelling: a
     * catch-all would refuse the very name that an earlier rule allows. */
    facts.path = file_name_on_disk(arena, action->resolved_path, true);
    Outcome folded = judge_spelling(policy, arena, facts);
    bool objects = folded.ruling > outcome.ruling && folded.rule &&
                   variables_find_used(folded.rule->program, VARIABLE_PATH);
    return objects ? folded : outcome;
}

Str outcome_explain(Arena *arena, Outcome outcome, const Action *action)
{
    const Rule *rule = outcome.rule;
    if (!rule && outcome.ruling == RULING_ALLOW)
        return action->request->is_framework_call
                   ? STR("no matching rule (only a rule denies a framework's tool call)")
                   : STR("no matching rule (default allow)");
    Buffer out = {.arena = arena};
    if (!rule) {
        buffer_add_c(&out, "no matching rule (default deny)");
    } else if (outcome.failure.length) {
        buffer_format(&out, "rule %.*s raised an error: %.*s", STR_ARG(rule->name),
                      STR_ARG(outcome.failure));
    } else {
        buffer_add_c(&out, outcome.ruling == RULING_APPROVAL_REQUIRED ? "approval required by rule "
                                                                      : "matched rule ");
        buffer_add(&out, rule->name);
        if (rule->description.length)
            buffer_format(&out, ": %.*s", STR_ARG(rule->description));
    }
    if (outcome.ruling != RULING_ALLOW && action->line.length && action->access != ACCESS_NONE)
        buffer_format(&out, " (the command would %.*s %.*s)", STR_ARG(access_name(action->access)),
                      STR_ARG(action->path));
    if (!str_equal(outcome.path, action->path))
        buffer_format(&out, " (the path %s %.*s)",
                      outcome.relation ? outcome.relation : "resolves to", STR_ARG(outcome.path));
    return buffer_text(&out);
}
