#include "guard/policy/policy.h"

#include "base/buffer.h"
#include "guard/policy/action.h"
#include "guard/policy/aliases.h"
#include "guard/policy/kernel.h"
#include "guard/policy/locations.h"
#include "guard/policy/protection.h"
#include "guard/policy/rules.h"
#include "guard/policy/variables.h"
#include "platform/file.h"
#include "platform/file_name.h"
#include "platform/path.h"

struct Policy {
    Arena memory; /* for what grows after loading, perhaps on another thread than the loader's */
    const Host *host;
    RuleSetList sets;
    StrList project_files; /* the places for them */
    RunContext run_context;
    LinkedFolder *projects; /* what `project_dir` is to each set */
    Protection protection;
    bool is_cacheable;
    bool has_aliases; /* they are looked for at the first exact request */
    Aliases aliases;
};

/* A dangling link or an unreadable file counts, so that reading it fails aloud. */
static bool is_present(Arena *arena, Str file)
{
    return file_link_status(arena, file).kind != FILE_MISSING;
}

static bool load_user_policy(Arena *arena, Policy *policy, Str file, Error *error)
{
    protection_add(&policy->protection, file);
    if (rules_is_preset(file))
        policy->protection.displacing = path_join(arena, policy->host->working_directory, file);
    StrList places = policy_user_files(arena, policy->host);
    FOR_EACH (const Str, place, places) {
        protection_add(&policy->protection, *place);
        if (!file.length && is_present(arena, *place))
            file = *place;
    }
    RuleSet set;
    if (!rules_read(arena, file, &set, error))
        return false;
    LIST_PUSH(arena, &policy->sets, set);
    return true;
}

static bool load_project_policies(Arena *arena, Policy *policy, StrList places, Error *error)
{
    FOR_EACH (const Str, place, places) {
        protection_add(&policy->protection, *place);
        if (!is_present(arena, *place) || str_equal(*place, policy->sets.items[0].file))
            continue;
        RuleSet set;
        if (!rules_read(arena, *place, &set, error))
            return false;
        LIST_PUSH(arena, &policy->sets, set);
    }
    return true;
}

/* A project's policy speaks of its own folder, wherever below that the run starts. */
static LinkedFolder *projects_of_sets(Arena *arena, const Policy *policy, StrList places)
{
    LinkedFolder *projects = ARENA_ARRAY(arena, LinkedFolder, policy->sets.count);
    for (size_t i = 0; i < policy->sets.count; i++) {
        Str file = policy->sets.items[i].file;
        projects[i] = str_list_contains(places, file)
                          ? place_as_entered(arena, policy->host, path_parent(file))
                          : policy->run_context.project;
    }
    return projects;
}

static bool has_changing_rule(RuleSetList sets)
{
    FOR_EACH (const RuleSet, set, sets) {
        FOR_EACH (const Rule, rule, set->rules) {
            if (variables_find_used(rule->program, VARIABLE_CHANGING))
                return true;
        }
    }
    return false;
}

Policy *policy_load(Arena *arena, const Host *host, const PolicyOptions *options, Error *error)
{
    Policy *policy = ARENA_NEW(arena, Policy);
    Str folder = path_absolute(arena, host->working_directory, options->project_folder);
    StrList places = policy_project_files(arena, folder);
    policy->host = host;
    policy->project_files = places;
    policy->protection = (Protection){&policy->memory, host->os};
    if (!load_user_policy(arena, policy, options->file, error) ||
        !load_project_policies(arena, policy, places, error)) {
        policy_free(policy);
        return NULL;
    }
    policy_protect(policy, host_state_folder(arena, host));
    policy_protect(policy, host_cache_folder(arena, host));
    FOR_EACH (const Str, path, options->protected_paths)
        policy_protect(policy, *path);
    policy->run_context = run_context_detect(&policy->memory, host, folder);
    policy->projects = projects_of_sets(arena, policy, places);
    policy->is_cacheable = !has_changing_rule(policy->sets);
    return policy;
}

void policy_free(Policy *policy)
{
    if (policy)
        arena_free(&policy->memory);
}

void policy_protect(Policy *policy, Str path)
{
    protection_add(&policy->protection, path);
}

RuleSetList policy_rule_sets(const Policy *policy)
{
    return policy->sets;
}

bool policy_is_cacheable(const Policy *policy)
{
    return policy->is_cacheable;
}

Confinement policy_confinement(const Policy *policy, bool ignores_user)
{
    Confinement strictest = CONFINEMENT_OFF;
    for (size_t i = 0; i < policy->sets.count; i++) {
        const RuleSet *set = &policy->sets.items[i];
        bool is_users = !str_list_contains(policy->project_files, set->file);
        if (set->confinement > strictest && !(is_users && ignores_user))
            strictest = set->confinement;
    }
    return strictest;
}

bool policy_project_holds_home(const Policy *policy)
{
    const RunContext *context = &policy->run_context;
    bool is_spoken_of = false;
    FOR_EACH (const Rule, rule, policy->sets.items[0].rules)
        is_spoken_of |= str_contains(rule->condition, "path_within(dest_path, project_dir)");
    return is_spoken_of && context->home.resolved.length &&
           path_is_within(context->project.resolved, context->home.resolved);
}

bool policy_prepare_for_kernel(Policy *policy)
{
    Arena scratch = {0};
    bool can_deny_read = false;
    FOR_EACH (RuleSet, set, policy->sets) {
        can_deny_read |= set->denies_by_default;
        FOR_EACH (Rule, rule, set->rules) {
            rule->exact_kinds = rule_possible_kinds(&scratch, &policy->run_context, rule,
                                                    STR(SOURCE_KERNEL), STR_EMPTY);
            can_deny_read |= rule->ruling != RULING_ALLOW && (rule->exact_kinds & KIND_READ);
            arena_reset(&scratch);
        }
    }
    arena_free(&scratch);
    return can_deny_read;
}

Str policy_describe(Arena *arena, const Policy *policy)
{
    const Host *host = policy->host;
    Buffer out = {.arena = arena};
    FOR_EACH (const RuleSet, set, policy->sets) {
        buffer_add_c(&out, out.length ? " and " : "");
        if (!path_is_absolute(set->file))
            buffer_add(&out, rules_describe(arena, set->file));
        else if (str_equal(path_parent(set->file), host->working_directory))
            buffer_format(&out, "./%.*s", STR_ARG(path_name(set->file)));
        else if (path_is_within(host->home, set->file))
            buffer_format(&out, "~/%.*s", STR_ARG(path_below(host->home, set->file)));
        else
            buffer_add(&out, set->file);
        if (!set->rules.count && !set->denies_by_default)
            buffer_add_c(&out, " (no rules)");
        if (set->slip.cause.length)
            buffer_format(&out, " (%.*s)", STR_ARG(set->slip.cause));
    }
    return buffer_text(&out);
}

/* How one rule set rules on one spelling of one action. */
typedef struct Outcome {
    Ruling ruling;
    const RuleSet *set;
    const Rule *rule; /* NULL for the default */
    Str failure;      /* what the rule's condition raised */
    Str path;
    const char *relation; /* of the action's path to that one, unless it resolves to it */
} Outcome;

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
    FOR_EACH (const Rule, rule, set->rules) {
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

static Outcome judge_spelling(const Policy *policy, Arena *arena, Facts facts)
{
    Outcome strictest = {0};
    FOR_EACH (const RuleSet, set, policy->sets) {
        facts.project = &policy->projects[set - policy->sets.items];
        CelRun run = variables_bind(arena, &facts);
        Outcome outcome = judge_by_set(set, &run, facts.action);
        if (!strictest.set || outcome.ruling > strictest.ruling ||
            (outcome.ruling == strictest.ruling && !strictest.rule && outcome.rule))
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

static Outcome judge_action(const Policy *policy, Arena *arena, const Action *action,
                            int64_t now_us)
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

static Str explain(Arena *arena, Outcome outcome, const Action *action)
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

static Decision decision_of(Arena *arena, Outcome outcome, const Action *action)
{
    Decision decision = {outcome.ruling, .reason = explain(arena, outcome, action),
                         .action = *action};
    if (outcome.rule) {
        decision.rule_name = outcome.rule->name;
        decision.rule_id = outcome.rule->id;
        decision.rule_line = outcome.rule->written->line;
        decision.rule_priority = outcome.rule->priority;
    } else if (outcome.ruling == RULING_DENY) {
        decision.rule_name = decision.rule_id = STR("default");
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
    if (judge_action(policy, scratch, entry, search->now_us).ruling > search->strictest.ruling) {
        Action *kept = &search->deciding;
        *kept = *entry;
        kept->target = kept->path = str_copy(search->arena, entry->path);
        kept->resolved_path = str_copy(search->arena, entry->resolved_path);
        kept->contents = STR_EMPTY;
        search->strictest = judge_action(policy, search->arena, kept, search->now_us);
    }
    return search->strictest.ruling != RULING_DENY;
}

Decision policy_preview(Policy *policy, Arena *arena, const ActionRequest *request, int64_t now_us)
{
    ActionList actions;
    Error error;
    if (!action_normalize(arena, policy->host, request, &actions, &error))
        return deny_unreadable(arena, request, error.cause);
    if (request->is_exact && !policy->has_aliases) {
        policy->aliases = aliases_find(&policy->memory, &policy->run_context, policy->sets);
        policy->has_aliases = true;
    }

    FOR_EACH (const Action, action, actions) {
        Str path = protection_find(&policy->protection, arena, action);
        if (path.length)
            return final_denial(arena, STR("protected-files"),
                                str_format(arena, "%.*s belongs to sentinel-env", STR_ARG(path)),
                                *action);
    }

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
    Outcome strictest = judge_action(policy, arena, deciding, now_us);
    for (size_t i = 1; i < actions.count && strictest.ruling != RULING_DENY; i++) {
        Outcome outcome = judge_action(policy, arena, &actions.items[i], now_us);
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
    if (gap.length && decision.ruling != RULING_DENY && request->is_exact) {
        decision = final_denial(arena, STR(UNREADABLE_RULE), gap, *deciding);
        decision.is_final = false;
    } else if (gap.length && decision.ruling != RULING_DENY) {
        decision.reason = str_format(arena, "%.*s (%.*s)", STR_ARG(decision.reason), STR_ARG(gap));
    }
    decision.actions = actions;
    return decision;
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
