#include "guard/launch/confinement.h"

#include "base/map.h"
#include "guard/policy/rules.h"
#include "platform/file.h"
#include "platform/file_name.h"
#include "platform/path.h"

#define RACY_CONNECTIONS "so a thread that races its own connection can get past a rule"

static ConfineSupport support_of_outer(OuterSupervisor supervisor, bool judges_reads)
{
    if (supervisor.is_taken)
        return (ConfineSupport){
            CONFINE_NONE,
            STR("the kernel can hold only the policies of the two runs around this one")};
    if (judges_reads && !supervisor.sees_reads)
        return (ConfineSupport){CONFINE_NONE,
                                STR("the confined run around this one does not stop reads, as no "
                                    "rule of its own could deny one")};
    return (ConfineSupport){supervisor.level,
                            STR("the run around this one cannot make connections for a program")};
}

static Str name_realm(Arena *arena, const RunOptions *options, const Policy *policy)
{
    uint64_t hash = hash_text(file_real_path(arena, STR("."))) + options->observes;
    RuleSetList sets = policy_rule_sets(policy);
    FOR_EACH (const RuleSet, set, sets)
        hash = hash * 31 + hash_text(set->file);
    return str_format(arena, REALM_MARK "%016llx", (unsigned long long)hash);
}

bool confinement_plan(Arena *arena, const RunOptions *options, Policy *policy, Outer *outer,
                      ConfinementPlan *plan, Error *error)
{
    Confinement asked = policy_confinement(policy, options->declines_confinement);
    OuterSupervisor supervisor = outer_find_supervisor(arena, outer);
    *plan = (ConfinementPlan){.was_tried = asked || options->requires_confinement,
                              .is_enclosed = supervisor.level != CONFINE_NONE};
    if (!plan->was_tried)
        return true;
    if (options->declines_confinement)
        LIST_PUSH(
            arena, &plan->warnings,
            STR("--no-confine does not override the project's policy or the floor, which has 'confine'"));

    /* We cannot know whether the rules of a server, or of an unconfined outer run, deny a read.
     * What is kept for `undo` may not be read under any. */
    plan->judges_reads = policy_prepare_for_kernel(policy) || options->server_address.length ||
                         (!plan->is_enclosed && (outer || !options->declines_undo));
    ConfineSupport support =
        plan->is_enclosed ? support_of_outer(supervisor, plan->judges_reads) : confine_probe(arena);
    Str why = support.shortfall;
    plan->level = support.level;
    if (support.level == CONFINE_NONE &&
        (options->requires_confinement || asked == CONFINEMENT_REQUIRED))
        return fail(arena, error, "%s requires confinement, which cannot be had: %.*s",
                    options->requires_confinement ? "--confine" : "the policy", STR_ARG(why));

    if (support.level == CONFINE_NONE)
        LIST_PUSH(
            arena, &plan->warnings,
            str_concat(arena, STR("the policy asks for confinement, which cannot be had: "), why));
    if (support.level != CONFINE_NONE)
        plan->realm = name_realm(arena, options, policy);
    if (policy_project_holds_home(policy))
        LIST_PUSH(arena, &plan->warnings,
                  STR("started here, the run has your whole home folder for its project"));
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
    config->runs_folder = path_parent(entry->folder);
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
