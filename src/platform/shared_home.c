#include "platform/shared_home.h"

#include "base/ascii.h"
#include "base/map.h"
#include "platform/file.h"
#include "platform/host.h"
#include "platform/path.h"
#include "platform/store.h"

#define HOSTS "hosts"
#define MARK_SHARED "shared@"
#define MARK_LOCAL "local@"

enum { NAME_LIMIT = 64, MACHINE_ID_LIMIT = 64 };

bool path_may_be_shared(Arena *arena, Str path)
{
    while (!file_is_folder(arena, path) && path_parent(path).length < path.length)
        path = path_parent(path);
    return file_system_is_shared(arena, path);
}

/* The name is not enough, since many machines are called "localhost". Nor is the id, which clones
 * share, and which machine-id(5) asks us not to show. */
static Str host_tag(Arena *arena)
{
    Str name = host_name(arena);
    Str id = STR_EMPTY;
    file_read_start(arena, STR("/etc/machine-id"), MACHINE_ID_LIMIT, &id, NULL);
    uint64_t hash = hash_text(str_concat(arena, id, name));
    char plain[NAME_LIMIT + 1] = {0};
    for (size_t i = 0; i < name.length && i < NAME_LIMIT; i++)
        plain[i] = (char)(ascii_is_identifier(name.data[i]) ? name.data[i] : '-');
    return str_format(arena, "%s-%08x", plain, (unsigned)(hash ^ hash >> 32));
}

Str shared_home_own_state(Arena *arena, const Host *host)
{
    Str state = host_state_folder(arena, host);
    if (!state.length || !path_may_be_shared(arena, state))
        return state;
    return path_join(arena, path_join(arena, state, STR(HOSTS)), host_tag(arena));
}

StrList shared_home_all_states(Arena *arena, const Host *host)
{
    StrList folders = {0};
    Str state = host_state_folder(arena, host);
    if (!state.length)
        return folders;
    LIST_PUSH(arena, &folders, shared_home_own_state(arena, host));
    str_list_add_once(arena, &folders, state);
    Str hosts = path_join(arena, state, STR(HOSTS));
    FolderEntryList entries = {0};
    folder_list(arena, hosts, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries) {
        if (entry->kind == FILE_FOLDER)
            str_list_add_once(arena, &folders, path_join(arena, hosts, entry->name));
    }
    return folders;
}

/* The host that serves a file system takes it for local, so either side's view must do. */
Str shared_home_mark(Arena *arena, Str parent)
{
    return str_format(arena, "%s%s@", path_may_be_shared(arena, parent) ? MARK_SHARED : MARK_LOCAL,
                      host_tag(arena).data);
}

/* A machine that shares nothing may change its name, and 0.1.0 marks no folder. */
static bool is_of_another_host(Arena *arena, Str folder)
{
    Str name = path_name(folder);
    Str tag;
    if (!str_cut(name, MARK_SHARED, NULL, &tag) &&
        !(str_cut(name, MARK_LOCAL, NULL, &tag) && path_may_be_shared(arena, folder)))
        return false;
    str_cut(tag, "@", &tag, NULL);
    return !str_equal(tag, host_tag(arena));
}

bool shared_home_is_held(Arena *arena, Str folder)
{
    FolderLock lock;
    if (is_of_another_host(arena, folder) || !folder_lock(arena, folder, 0, &lock, NULL))
        return true;
    folder_unlock(&lock);
    return false;
}
