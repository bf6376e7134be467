#include "guard/launch/cleanup.h"

#include "guard/adapters/adapter.h"
#include "guard/launch/team.h"
#include "guard/launch/user_settings.h"
#include "platform/file.h"
#include "platform/path.h"

/* A damaged record must not be able to name any other folder. */
static bool remove_bootstrap(Arena *arena, const RunEntry *entry, Error *error)
{
    Str name = str_concat(arena, STR(BOOTSTRAP_PREFIX), entry->agent_id);
    return !path_is_absolute(entry->bootstrap) || !str_equal(path_name(entry->bootstrap), name) ||
           folder_remove_tree(arena, entry->bootstrap, error);
}

/* For a run whose notes were removed under it: what it left is where this environment says. */
static bool undo_without_notes(Arena *arena, const Host *host, Error *error)
{
    CleanupResult cleanup = {0};
    cleanup_settings(arena, host, false, &cleanup);
    bool is_undone = !cleanup.failures.count || fail_with(error, cleanup.failures.items[0]);
    FOR_EACH_GUARDED_AGENT (agent) {
        const Adapter *adapter = adapter_for(agent);
        is_undone &=
            !adapter->remove_abandoned || adapter->remove_abandoned(arena, host, agent, error);
    }
    return is_undone;
}

bool cleanup_run(Arena *arena, const Host *host, RunEntry *entry, Error *error)
{
    /* A folder made for a settings file may hold an adapter's files, or the other way round. */
    bool is_undone = adapters_undo(arena, entry->agent_id, entry->folder, error);
    is_undone &= user_settings_undo(arena, entry->folder, error);
    is_undone &= adapters_undo(arena, entry->agent_id, entry->folder, error);
    is_undone &= file_is_folder(arena, entry->folder) || undo_without_notes(arena, host, error);
    is_undone &= team_undo(arena, host, entry, error);
    is_undone &= remove_bootstrap(arena, entry, error);
    if (is_undone)
        return registry_leave(arena, entry, error);
    registry_release(entry);
    return false;
}

CleanupResult cleanup_dead_runs(Arena *arena, const Host *host)
{
    CleanupResult cleanup = {0};
    RunEntryList dead = registry_claim_dead(arena, host);
    FOR_EACH (RunEntry, entry, dead) {
        Error error = {0};
        if (cleanup_run(arena, host, entry, &error))
            LIST_PUSH(arena, &cleanup.cleaned, *entry);
        else
            LIST_PUSH(arena, &cleanup.failures, error);
    }
    return cleanup;
}

static bool has_failed_on(const CleanupResult *cleanup, const Error *error)
{
    FOR_EACH (const Error, failure, cleanup->failures)
        if (failure->line == error->line && str_equal(failure->cause, error->cause))
            return true;
    return false;
}

void cleanup_settings(Arena *arena, const Host *host, bool is_thorough, CleanupResult *cleanup)
{
    AgentList agents = location_agents(arena);
    for (size_t i = 0; i < agents.count; i++) {
        const Agent *agent = agents.items[i];
        Str name = agent_user_settings(arena, host, agent);
        if (!share_is_abandoned(arena, agent, name) &&
            !(is_thorough && share_has_entries(arena, agent, name)))
            continue;
        const Adapter *adapter = adapter_for(agent);
        SettingsLocation location = location_at(arena, agent, name);
        bool has_changed = false;
        Error error = {0};
        bool is_cleared =
            !adapter->remove_abandoned || adapter->remove_abandoned(arena, host, agent, &error);
        if (!share_restore(arena, &location, 0, &has_changed, &error) || !is_cleared) {
            if (!has_failed_on(cleanup, &error))
                LIST_PUSH(arena, &cleanup->failures, error);
        } else if (has_changed) {
            LIST_PUSH(arena, &cleanup->restored, name);
        }
    }
}
