#include "guard/policy/locations.h"

#include "platform/file.h"
#include "platform/path.h"
#include "platform/repository.h"

static void add_gate_files(Arena *arena, StrList *files, Str folder)
{
    LIST_PUSH(arena, files, path_join(arena, folder, STR("sentinel-gate.yaml")));
    LIST_PUSH(arena, files, path_join(arena, folder, STR("sentinel-gate.yml")));
}

Str policy_config_file(Arena *arena, const Host *host)
{
    Str folder = host_config_folder(arena, host);
    return folder.length ? path_join(arena, folder, STR("policy.yaml")) : STR_EMPTY;
}

StrList policy_user_files(Arena *arena, const Host *host)
{
    StrList files = {0};
    Str own = policy_config_file(arena, host);
    if (own.length)
        LIST_PUSH(arena, &files, own);
    if (host->home.length)
        add_gate_files(arena, &files, path_join(arena, host->home, STR(".sentinel-gate")));
    if (host->os != OS_WINDOWS)
        add_gate_files(arena, &files, STR("/etc/sentinel-gate"));
    return files;
}

Str policy_floor_file(const Host *host)
{
    return host->os == OS_WINDOWS ? STR_EMPTY : STR("/etc/sentinel-env/policy.yaml");
}

StrList policy_project_files(Arena *arena, Str folder)
{
    StrList files = {0};
    StrList folders = repository_folders(arena, folder);
    FOR_EACH (const Str, above, folders)
        add_gate_files(arena, &files, *above);
    return files;
}
