#include "guard/undo/scope.h"

#include "catalog/agents.h"
#include "catalog/caches.h"
#include "guard/policy/variables.h"
#include "platform/path.h"

#define SYSTEM_TEMPORARY "/tmp /var/tmp /dev /proc /sys /run/user /run/lock"

void scope_add(Arena *arena, Scope *scope, Str path, Role role)
{
    if (!path_is_absolute(path))
        return;
    Role *slot = *map_slot(arena, &scope->roles, path) = ARENA_NEW(arena, Role);
    *slot = role;
    if (role <= ROLE_AGENTS_OWN)
        LIST_PUSH(arena, &scope->kept_folders, path);
}

/* Links are not followed: one that a run made must not take anything out of the next run's
 * keeping. */
static void add_in_home(Arena *arena, Scope *scope, Str home, Str places, char separator, Role role)
{
    for (Str place; home.length && str_next_field(&places, separator, &place);)
        scope_add(arena, scope, path_join(arena, home, place), role);
}

Scope scope_detect(Arena *arena, const Host *host, Str folder)
{
    Scope scope = {0};
    RunContext run = run_context_detect(arena, host, folder);
    Str home = run.home.resolved;
    for (Str rest = STR(SYSTEM_TEMPORARY), place; str_next_word(&rest, &place);)
        scope_add(arena, &scope, place, ROLE_TEMPORARY);
    if (!path_is_within(run.project.resolved, run.temporary.resolved))
        scope_add(arena, &scope, run.temporary.resolved, ROLE_TEMPORARY);
    scope_add(arena, &scope, home, ROLE_KEPT);

    for (const UsualCaches *caches = usual_caches; caches->mark; caches++)
        add_in_home(arena, &scope, home, str_from(caches->places), ':', ROLE_CACHE);
    FOR_EACH (const Str, moved, run.cache_folders) {
        if (!path_is_within(run.project.resolved, *moved))
            scope_add(arena, &scope, *moved, ROLE_CACHE);
    }

    FOR_EACH_GUARDED_AGENT (agent) {
        add_in_home(arena, &scope, home, str_from(agent->settings_folder), ' ', ROLE_AGENTS_OWN);
        add_in_home(arena, &scope, home, str_from(agent->state_folders), ' ', ROLE_AGENTS_OWN);
        add_in_home(arena, &scope, path_join(arena, home, str_from(agent->settings_folder)),
                    str_from(agent->authored_files), ' ', ROLE_KEPT);
        if (agent->state_file && home.length)
            LIST_PUSH(arena, &scope.agents_files,
                      path_join(arena, home, str_from(agent->state_file)));
    }
    FOR_EACH (const Str, moved, run.agent_folders)
        scope_add(arena, &scope, *moved, ROLE_AGENTS_OWN);

    scope_add(arena, &scope, run.project.resolved, ROLE_KEPT);
    scope_add(arena, &scope, run.git.resolved, ROLE_KEPT);
    return scope;
}

Role scope_role(const Scope *scope, Str path)
{
    FOR_EACH (const Str, start, scope->agents_files) {
        if (str_has_prefix(path, *start))
            return ROLE_AGENTS_OWN;
    }
    for (; path.length > path_root_length(path); path = path_parent(path)) {
        const Role *role = map_get(&scope->roles, path);
        if (role)
            return *role;
    }
    return ROLE_KEPT;
}

bool scope_keeps_within(const Scope *scope, Str path)
{
    FOR_EACH (const Str, folder, scope->kept_folders) {
        if (path_is_within(path, *folder))
            return true;
    }
    return scope_keeps(scope, path);
}
