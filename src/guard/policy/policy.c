#include "guard/policy/policy.h"

#include "base/buffer.h"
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
