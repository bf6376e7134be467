#include "integrations/settings/active_runs.h"

#include "platform/file.h"
#include "platform/path.h"
#include "platform/shared_home.h"

/* A run's folder is named for the features that it wants, and its host: "holder-3-MARKXb81kq". */
#define RUN_PREFIX "holder-"

static bool read_name(Str name, uint64_t *features)
{
    return str_take_prefix(&name, RUN_PREFIX) && str_cut(name, "-", &name, NULL) &&
           str_to_number(name, features);
}

bool active_runs_count(Arena *arena, const SettingsLocation *location, ActiveRuns *active_runs,
                       Error *error)
{
    *active_runs = (ActiveRuns){0};
    FolderEntryList entries;
    Error failure;
    if (!folder_list(arena, location->state, &entries, &failure))
        return failure.code == ERROR_CODE_MISSING || fail_with(error, failure);

    FOR_EACH (const FolderEntry, entry, entries) {
        uint64_t features = 0;
        if (entry->kind != FILE_FOLDER || !read_name(entry->name, &features))
            continue;
        Str folder = path_join(arena, location->state, entry->name);
        if (!shared_home_is_held(arena, folder)) {
            LIST_PUSH(arena, &active_runs->ended, folder);
        } else {
            active_runs->count++;
            active_runs->features |= (unsigned)features;
        }
    }
    return true;
}

bool active_runs_enter(Arena *arena, const SettingsLocation *location, unsigned features,
                       FolderLock *lock, Error *error)
{
    Str mark = shared_home_mark(arena, location->state);
    Str prefix = path_join(arena, location->state,
                           str_format(arena, RUN_PREFIX "%u-%s", features, mark.data));
    Str folder;
    return folder_create_unique(arena, prefix, &folder, error) &&
           folder_lock(arena, folder, 0, lock, error);
}
