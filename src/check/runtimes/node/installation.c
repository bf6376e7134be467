#include "check/machine/work_tree.h"
#include "check/runtimes/node/browsers.h"
#include "check/runtimes/node/fit.h"
#include "check/runtimes/node/install_command.h"
#include "check/runtimes/node/node.h"
#include "check/runtimes/node/node_set.h"
#include "platform/path.h"

enum { TRACKING_SEARCH_LIMIT = 100 };

/* An install under sudo may have left only its own packages, or a tool's cache, to root. */
static void find_unwritable(const CheckContext *check, Str modules, StrList direct,
                            Installation *installation)
{
    Arena *arena = check->arena;
    StrList folders = {0};
    LIST_PUSH(arena, &folders, modules);
    for (Str rest = STR(".bin .cache .pnpm .vite"), name; str_next_word(&rest, &name);)
        LIST_PUSH(arena, &folders, path_join(arena, modules, name));
    FOR_EACH (const Str, folder, direct)
        LIST_PUSH(arena, &folders, *folder);
    /* What a link leads to, as in Nix's store, is not the project's to change. */
    FOR_EACH (const Str, folder, folders) {
        if (file_denies_writing(arena, *folder) &&
            file_link_status(arena, *folder).kind == FILE_FOLDER) {
            installation->unwritable = path_below(check->project->root, *folder);
            installation->is_anothers = file_status(arena, *folder).permissions & 0200;
            return;
        }
    }
}

/* The index may well hold another node_modules, among the tests' fixtures. */
static bool is_tracked(const CheckContext *check, Str modules, StrList packages)
{
    Arena *arena = check->arena;
    Str top = check->project->git_root;
    if (!work_tree_may_track(arena, top, str_concat(arena, modules, STR("/"))))
        return false;
    for (size_t i = 0; i < packages.count && i < TRACKING_SEARCH_LIMIT; i++)
        if (work_tree_may_track(arena, top, str_concat(arena, packages.items[i], STR("/"))))
            return true;
    return false;
}

static void gather_packages(const CheckContext *check, Str modules, Installation *installation)
{
    Arena *arena = check->arena;
    const PackageSet *set = installation->set;
    bool omits_development = node_omits_development(check, set);
    StrList packages = node_modules_list(arena, modules);
    installation->is_tracked = check->writer->is_script && is_tracked(check, modules, packages);
    StrList direct = {0};
    FOR_EACH (const Dependency, dependency, set->dependencies) {
        if (omits_development && dependency->is_for_development)
            continue;
        NodePackage package = node_set_find(check, set, dependency->folder, dependency->name);
        LIST_PUSH(arena, &installation->packages,
                  (Installed){dependency, package.is_present, package.version});
        if (package.is_present)
            LIST_PUSH(arena, path_is_within(modules, package.folder) ? &direct : &packages,
                      package.folder);
    }
    find_unwritable(check, modules, direct, installation);
    node_find_misfit(check, packages, installation);
    node_find_stale(check, packages, installation);
}

bool node_gather_installation(const CheckContext *check, const PackageSet *set,
                              Installation *installation)
{
    Arena *arena = check->arena;
    Str folder = path_absolute(arena, check->project->root, set->folder);
    bool omits_development = node_omits_development(check, set);
    bool has_dependency = false;
    FOR_EACH (const Dependency, dependency, set->dependencies)
        has_dependency |= !omits_development || !dependency->is_for_development;
    /* Plug'n'Play keeps packages in archives, behind a map that is a program. */
    if (!has_dependency || file_is_regular(arena, path_join(arena, folder, STR(".pnp.cjs"))) ||
        file_is_regular(arena, path_join(arena, folder, STR(".pnp.js"))))
        return false;

    Str modules = path_join(arena, folder, STR("node_modules"));
    *installation = (Installation){
        .set = set,
        .place = path_join(arena, set->folder, STR("node_modules")),
        .exists = file_is_folder(arena, modules),
    };
    node_set(set)->has_modules = installation->exists;
    installation->install = node_install_commands(check, set);
    if (installation->exists)
        gather_packages(check, modules, installation);
    node_find_absent_browsers(check, installation);
    return true;
}
