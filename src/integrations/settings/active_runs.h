/* The runs that are sharing a settings file. Each keeps a folder of its own locked inside the state
 * folder. The system ends a lock with its process, so process ids and restarts play no part.
 * Another host's run counts as living until that host says otherwise.
 *
 * The caller holds the lock on the settings' folder. */
#pragma once

#include "integrations/settings/entries.h"
#include "platform/store.h"

typedef struct ActiveRuns {
    size_t count;      /* of the living */
    unsigned features; /* that any of them wants */
    StrList ended;     /* the folders of the others */
} ActiveRuns;

/* Writes nothing. A state folder that is missing has none. */
bool active_runs_count(Arena *arena, const SettingsLocation *location, ActiveRuns *active_runs,
                       Error *error);

/* Counts this process among them until `lock` is released. */
bool active_runs_enter(Arena *arena, const SettingsLocation *location, unsigned features,
                       FolderLock *lock, Error *error);
