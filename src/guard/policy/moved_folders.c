#include "guard/policy/moved_folders.h"

#include "catalog/agents.h"
#include "catalog/caches.h"
#include "platform/file_name.h"
#include "platform/path.h"

static void add_moved(Arena *arena, const Host *host, const char *variable, Str below,
                      StrList *folders)
{
    Str value = environment_get(&host->environment, variable);
    /* Of a list such as GOPATH, the first is written to. */
    value = str_slice(value, 0, str_find_char(value, host_path_separator(host)));
    Str top = path_from_native(arena, value);
    if (!path_is_absolute(top))
        return;
    Str written = path_absolute(arena, top, below);
    /* A run may replace the folder itself with a link, which must not widen the next run. */
    Str resolved = file_name_resolve(arena, STR_EMPTY, written, true);
    Str home = file_name_resolve(arena, host->home, STR_EMPTY, false);
    if (path_is_within(written, host->home) || path_is_within(resolved, home))
        return;
    str_list_add_once(arena, folders, written);
    str_list_add_once(arena, folders, resolved);
}

StrList moved_cache_folders(Arena *arena, const Host *host)
{
    StrList folders = {0};
    for (const MovedCache *cache = moved_caches; cache->variables; cache++) {
        StrList stores = str_words(arena, str_from(cache->below ? cache->below : "."));
        for (Str rest = str_from(cache->variables), name; str_next_word(&rest, &name);) {
            FOR_EACH (const Str, store, stores)
                add_moved(arena, host, str_to_c(arena, name), *store, &folders);
        }
    }
    return folders;
}

StrList moved_agent_folders(Arena *arena, const Host *host)
{
    StrList folders = {0};
    FOR_EACH_GUARDED_AGENT (agent) {
        Str below = str_from(agent->variable_moves_home ? agent->settings_folder : ".");
        if (agent->home_variable)
            add_moved(arena, host, agent->home_variable, below, &folders);
    }
    return folders;
}
