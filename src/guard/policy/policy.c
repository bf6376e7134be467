#include "guard/policy/policy.h"

#include "base/buffer.h"
#include "guard/policy/file/read.h"
#include "guard/policy/kernel.h"
#include "guard/policy/locations.h"
#include "guard/policy/policy_parts.h"
#include "platform/file.h"
#include "platform/path.h"

/* A dangling link or an unreadable file counts, so that reading it fails aloud. */
static bool is_present(Arena *arena, Str file)
{
    return file_link_status(arena, file).kind != FILE_MISSING;
}

/* A project's policy speaks of its own folder, wherever below that the run starts. */
static bool load_set(Arena *arena, Policy *policy, PolicyUse use, Str file, Error *error)
{
    if (str_list_contains(policy->project_files, file))
        use.project = place_as_entered(arena, policy->host, path_parent(file));
    RuleSet set;
    if (!rules_read(arena, &use, file, &set, error))
        return false;
    FOR_EACH (const Str, base, set.bases)
        policy_protect(policy, *base);
    policy->projects[policy->sets.count] = use.project;
    LIST_PUSH(arena, &policy->sets, set);
    return true;
}

static Str choose_user_file(Arena *arena, Policy *policy, Str file)
{
    policy_protect(policy, file);
    if (rules_is_preset(file))
        policy->protection.displacing = path_join(arena, policy->host->working_directory, file);
    StrList places = policy_user_files(arena, policy->host);
    FOR_EACH (const Str, place, places) {
        policy_protect(policy, *place);
        if (!file.length && is_present(arena, *place))
            file = *place;
    }
    return file;
}

static bool load_sets(Arena *arena, Policy *policy, const PolicyOptions *options, Error *error)
{
    PolicyUse use = {policy->host, &policy->run_context, policy->run_context.project, ROLE_USER,
                     options->agent};
    Str own = choose_user_file(arena, policy, options->file);
    policy->projects = ARENA_ARRAY(arena, LinkedFolder, policy->project_files.count + 2);
    if (!load_set(arena, policy, use, own, error))
        return false;
    if (options->is_alone)
        return true;
    use.role = ROLE_PROJECT;
    FOR_EACH (const Str, place, policy->project_files) {
        policy_protect(policy, *place);
        if (is_present(arena, *place) && !str_equal(*place, own) &&
            !load_set(arena, policy, use, *place, error))
            return false;
    }
    use.role = ROLE_FLOOR;
    Str floor = policy_floor_file(policy->host);
    policy_protect(policy, floor);
    return !floor.length || !is_present(arena, floor) || load_set(arena, policy, use, floor, error);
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
    policy->host = host;
    policy->project_files = policy_project_files(arena, folder);
    policy->protection = policy->secret_files = (Protection){&policy->memory, host->os};
    policy->run_context = run_context_detect(&policy->memory, host, folder);
    if (!load_sets(arena, policy, options, error)) {
        policy_free(policy);
        return NULL;
    }
    policy_protect(policy, host_state_folder(arena, host));
    policy_protect(policy, host_cache_folder(arena, host));
    FOR_EACH (const Str, path, options->protected_paths)
        policy_protect(policy, *path);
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

void policy_protect_secret_file(Policy *policy, Str path)
{
    protection_add(&policy->secret_files, path);
}

WarningList policy_warnings(Arena *arena, const Policy *policy)
{
    WarningList warnings = {0};
    FOR_EACH (const RuleSet, set, policy->sets) {
        FOR_EACH (const Error, warning, set->warnings)
            LIST_PUSH(arena, &warnings, *warning);
    }
    return warnings;
}

bool policy_has_floor(const Policy *policy)
{
    return policy->sets.items[policy->sets.count - 1].role == ROLE_FLOOR;
}

const RunContext *policy_run_context(const Policy *policy)
{
    return &policy->run_context;
}

RuleSetList policy_rule_sets(const Policy *policy)
{
    return policy->sets;
}

bool policy_conceals(const Policy *policy)
{
    FOR_EACH (const RuleSet, set, policy->sets) {
        if (set->secrets.count || set->hidden_variables.count)
            return true;
    }
    return false;
}

bool policy_asks(const Policy *policy)
{
    FOR_EACH (const RuleSet, set, policy->sets) {
        FOR_EACH (const Rule, rule, set->rules) {
            if (rule->ruling == RULING_APPROVAL_REQUIRED)
                return true;
        }
    }
    return false;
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
        bool is_users =
            set->role == ROLE_USER && !str_list_contains(policy->project_files, set->file);
        if (set->confinement > strictest && !(is_users && ignores_user))
            strictest = set->confinement;
    }
    return strictest;
}

bool policy_project_holds_home(Policy *policy)
{
    Str home = policy->run_context.home.resolved;
    if (!home.length || !path_is_within(policy->run_context.project.resolved, home))
        return false;
    Arena scratch = {0};
    Str path = path_join(&scratch, home, STR("any file"));
    ActionRequest request = {
        STR(SOURCE_KERNEL), .type = STR(ACTION_FILE_ACCESS), .name = STR("open"),
        .path = path,       .access = ACCESS_WRITE,          .also_reads = true,
    };
    Str elsewhere = path_join(&scratch, home, STR("some project"));
    LinkedFolder project = policy->projects[0];
    policy->projects[0] = (LinkedFolder){elsewhere, elsewhere};
    Ruling outside = policy_preview(policy, &scratch, &request, 0).ruling;
    policy->projects[0] = project;
    Ruling inside = policy_preview(policy, &scratch, &request, 0).ruling;
    arena_free(&scratch);
    return inside != outside;
}

bool policy_prepare_for_kernel(Policy *policy)
{
    Arena scratch = {0};
    bool can_deny_read = false;
    FOR_EACH (RuleSet, set, policy->sets) {
        can_deny_read |= set->denies_by_default || set->secrets.count;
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

static bool has_written_rule(const RuleSet *set)
{
    FOR_EACH (const Rule, rule, set->rules) {
        if (rule->written)
            return true;
    }
    return false;
}

Str policy_describe(Arena *arena, const Policy *policy)
{
    Buffer out = {.arena = arena};
    FOR_EACH (const RuleSet, set, policy->sets) {
        buffer_add_c(&out, out.length ? " and " : "");
        buffer_add(&out, rules_describe_briefly(arena, policy->host, set->file));
        if (rules_are_idle(set))
            buffer_add_c(&out, " (no rules)");
        else if (set->role == ROLE_USER && !set->bases.count && !has_written_rule(set) &&
                 !set->denies_by_default)
            buffer_add_c(&out, " (extends no preset)");
    }
    return buffer_text(&out);
}
