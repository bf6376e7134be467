#include "guard/review/discretion.h"

#include "guard/secrets/search.h"
#include "platform/path.h"

#define SECRET_FOLDERS "secrets .secrets .ssh .gnupg"

static bool is_hidden_by_policy(const Discretion *discretion, Arena *scratch, Str path)
{
    ActionRequest request = {STR(SOURCE_KERNEL),    .type = STR(ACTION_FILE_ACCESS),
                             .name = STR("open"),   .path = path,
                             .access = ACCESS_READ, .is_exact = true,
                             .resolved_path = path};
    FOR_EACH (Policy *const, policy, discretion->policies) {
        Decision decision = policy_preview(*policy, scratch, &request, 0);
        if (decision.ruling != RULING_ALLOW && !str_is(decision.rule_id, "default"))
            return true;
    }
    return false;
}

static bool is_secret(const Discretion *discretion, Arena *scratch, Str path)
{
    Str name = path_name(path);
    return secret_file_has_name(name) ||
           (secret_file_is_data(name) &&
            str_is_one_of(path_name(path_parent(path)), SECRET_FOLDERS)) ||
           is_hidden_by_policy(discretion, scratch, path);
}

bool discretion_covers(const Discretion *discretion, Arena *scratch, Str path)
{
    Bearings bearings = discretion->bearings;
    bool is_projects =
        bearings_in_project(bearings, path) && !path_is_within(bearings.project, bearings.home);
    return (!is_projects && str_starts_with(path_below(bearings.home, path), ".")) ||
           str_ends_with(path, "/.git/config") || is_secret(discretion, scratch, path);
}

static void learn_file(Discretion *discretion, Arena *scratch, Str path)
{
    Str contents;
    if (path.length && file_read_start(scratch, path, ENV_FILE_SIZE_LIMIT, &contents, NULL))
        telltales_learn_file(&discretion->telltales, scratch, contents);
}

/* A package's test keys and `token.json` are nobody's secrets. */
static void learn_secrets(Discretion *discretion, const RunContext *context, ChangeList changes)
{
    Arena scratch = {0};
    StrList files = secret_files_named(discretion->telltales.arena, context);
    FOR_EACH (const Str, file, files) {
        learn_file(discretion, &scratch, *file);
        arena_reset(&scratch);
    }
    FOR_EACH (const Change, change, changes) {
        bool is_tools =
            !change->is_agents_own && bearings_routine_place(discretion->bearings, change).length;
        if (!is_tools &&
            (is_secret(discretion, &scratch, change->path) ||
             (change->kind == CHANGE_MOVED && is_secret(discretion, &scratch, change->old_path)))) {
            learn_file(discretion, &scratch, change->earlier_contents);
            learn_file(discretion, &scratch, change->path);
        }
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

static bool add_policy(Discretion *discretion, const Host *host, Str file, Error *error)
{
    Arena *arena = discretion->telltales.arena;
    Policy *policy =
        policy_load(arena, host, &(PolicyOptions){file, discretion->bearings.project}, error);
    if (policy)
        LIST_PUSH(arena, &discretion->policies, policy);
    return policy;
}

bool discretion_begin(Discretion *discretion, Arena *arena, const Host *host, Bearings bearings,
                      Str policy_file, ChangeList changes, Error *error)
{
    *discretion = (Discretion){bearings, .telltales = {arena}};
    bool is_there = !path_is_absolute(policy_file) || file_is_regular(arena, policy_file);
    if (!add_policy(discretion, host, STR_EMPTY, error) ||
        (policy_file.length && is_there && !add_policy(discretion, host, policy_file, error)))
        return false;
    telltales_learn_environment(&discretion->telltales, &host->environment);
    learn_secrets(discretion, policy_run_context(discretion->policies.items[0]), changes);
    return true;
}

void discretion_end(Discretion *discretion)
{
    FOR_EACH (Policy *const, policy, discretion->policies)
        policy_free(*policy);
}
