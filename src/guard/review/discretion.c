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

static void learn_file(Telltales *telltales, Arena *scratch, Str path)
{
    Str contents;
    if (path.length && file_read_start(scratch, path, ENV_FILE_SIZE_LIMIT, &contents, NULL))
        telltales_learn_file(telltales, scratch, contents);
    arena_reset(scratch);
}

Telltales discretion_telltales(Arena *arena, const Host *host, Str folder)
{
    Telltales telltales = {arena};
    Arena search = {0};
    Arena scratch = {0};
    RunContext context =
        run_context_detect(&search, host, folder.length ? folder : host->working_directory);
    StrList files = secret_files_named(&search, &context);
    telltales_learn_environment(&telltales, &host->environment);
    FOR_EACH (const Str, file, files)
        learn_file(&telltales, &scratch, *file);
    arena_free(&scratch);
    arena_free(&search);
    return telltales;
}

/* A package's test keys and `token.json` are nobody's secrets. */
static void learn_changed_files(Discretion *discretion, ChangeList changes)
{
    Arena scratch = {0};
    FOR_EACH (const Change, change, changes) {
        bool is_tools =
            !change->is_agents_own && bearings_routine_place(discretion->bearings, change).length;
        if (!is_tools &&
            (is_secret(discretion, &scratch, change->path) ||
             (change->kind == CHANGE_MOVED && is_secret(discretion, &scratch, change->old_path)))) {
            learn_file(&discretion->telltales, &scratch, change->earlier_contents);
            learn_file(&discretion->telltales, &scratch, change->path);
        }
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

static void add_policy(Discretion *discretion, const Host *host, Str file)
{
    Arena *arena = discretion->telltales.arena;
    Error error = {0};
    Policy *policy =
        policy_load(arena, host, &(PolicyOptions){file, discretion->bearings.project}, &error);
    if (policy)
        LIST_PUSH(arena, &discretion->policies, policy);
    else
        LIST_PUSH(arena, &discretion->failures, error);
}

Discretion discretion_begin(Arena *arena, const Host *host, const Review *review)
{
    const AuditRun *run = &review->past.run;
    Discretion discretion = {review->bearings,
                             .telltales = discretion_telltales(arena, host, run->folder)};
    add_policy(&discretion, host, STR_EMPTY);
    if (run->policy.length &&
        (!path_is_absolute(run->policy) || file_is_regular(arena, run->policy)))
        add_policy(&discretion, host, run->policy);
    learn_changed_files(&discretion, review->changes);
    return discretion;
}

void discretion_end(Discretion *discretion)
{
    FOR_EACH (Policy *const, policy, discretion->policies)
        policy_free(*policy);
}
