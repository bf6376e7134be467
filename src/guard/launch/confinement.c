#include "guard/launch/confinement.h"

#include "platform/file_name.h"
#include "platform/path.h"

#define RACY_CONNECTIONS "so a thread that races its own connection can get past a rule"

bool confinement_plan(Arena *arena, const RunOptions *options, Policy *policy,
                      ConfinementPlan *plan, Error *error)
{
    Confinement asked = policy_confinement(policy, options->declines_confinement);
    *plan = (ConfinementPlan){.was_tried = asked || options->requires_confinement};
    if (!plan->was_tried)
        return true;
    if (options->declines_confinement)
        LIST_PUSH(arena, &plan->warnings,
                  STR("--no-confine does not override the project's policy, which has 'confine'"));

    ConfineSupport support = confine_probe(arena);
    Str why = support.shortfall;
    plan->level = support.level;
    if (support.level != CONFINE_NONE)
        plan->judges_reads = policy_prepare_for_kernel(policy);
    else if (options->requires_confinement || asked == CONFINEMENT_REQUIRED)
        return fail(arena, error, "%s requires confinement, which cannot be had: %.*s",
                    options->requires_confinement ? "--confine" : "the policy", STR_ARG(why));

    if (support.level == CONFINE_NONE)
        LIST_PUSH(
            arena, &plan->warnings,
            str_concat(arena, STR("the policy asks for confinement, which cannot be had: "), why));
    if (support.level == CONFINE_FILES)
        LIST_PUSH(arena, &plan->warnings,
                  str_format(arena, "%.*s, " RACY_CONNECTIONS, STR_ARG(why)));
    return true;
}

static void add_real(Arena *arena, StrList *paths, Str path)
{
    if (path_is_absolute(path))
        LIST_PUSH(arena, paths, file_name_resolve(arena, STR_EMPTY, path, false));
}

void confinement_open_own_files(Arena *arena, const RunEntry *entry, const HookFiles *hooks,
                                GateConfig *config)
{
    add_real(arena, &config->plumbing, config->channel_folder);
    hook_files_add_compiled_folders(arena, hooks, &config->plumbing);
    add_real(arena, &config->own_files, entry->bootstrap);
    add_real(arena, &config->own_files, hooks->root);
    add_real(arena, &config->own_files, path_parent(hooks->reserve_python_folder));
    add_real(arena, &config->own_files, host_executable(arena));
}

Str confinement_name(ConfineLevel level)
{
    static const char *const names[] = {"none", "files", "full"};
    return str_from(names[level]);
}
