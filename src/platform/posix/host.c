#include "platform/host.h"

#include "platform/path.h"
#include "platform/posix/supervision.h"

#include <errno.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#include <uv.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS does not declare it */

static void identify_system(Arena *arena, Host *host)
{
    struct utsname system = {0};
    uname(&system);
    Str machine = str_from(system.machine);
    host->os = str_is(str_from(system.sysname), "Darwin") ? OS_MACOS : OS_LINUX;
    host->architecture = str_is(machine, "arm64") ? STR("aarch64") : str_copy(arena, machine);
    host->is_wsl = host->os == OS_LINUX &&
                   (str_contains(str_lower(arena, str_from(system.release)), "microsoft") ||
                    environment_get(&host->environment, "WSL_DISTRO_NAME").length);
}

bool host_detect(Arena *arena, Host *host, Error *error)
{
    *host = (Host){.is_administrator = geteuid() == 0,
                   .user_id = geteuid(),
                   .group_id = getegid(),
                   .process_id = getpid(),
                   .now = time(NULL)};
    for (char **entry = environ; entry && *entry; entry++)
        LIST_PUSH(arena, &host->environment.entries, str_copy(arena, str_from(*entry)));
    identify_system(arena, host);

    Str home = environment_get(&host->environment, "HOME");
    if (path_is_absolute(home))
        host->home = path_normalize(arena, home);

    char *directory = getcwd(NULL, 0);
    if (!directory)
        return fail(arena, error, "cannot find the current folder: %s; cd to another",
                    strerror(errno));
    host->working_directory = str_copy(arena, str_from(directory));
    free(directory);
    return true;
}

Str host_executable(Arena *arena)
{
    size_t length = PATH_MAX;
    char *path = ARENA_ARRAY(arena, char, length);
    return uv_exepath(path, &length) == 0 ? (Str){path, length} : STR_EMPTY;
}

static Str account_name(Arena *arena, uid_t id)
{
    char room[16384];
    struct passwd account;
    struct passwd *found = NULL;
    getpwuid_r(id, &account, room, sizeof(room), &found);
    return found ? str_copy(arena, str_from(found->pw_name))
                 : str_format(arena, "%lu", (unsigned long)id);
}

Str host_user_name(Arena *arena)
{
    return account_name(arena, geteuid());
}

Str host_file_owner(Arena *arena, Str path)
{
    struct stat status;
    return stat(system_path(arena, path), &status) == 0 ? account_name(arena, status.st_uid)
                                                        : STR_EMPTY;
}

void host_conceal(const Environment *shown)
{
    for (char **entry = environ; entry && *entry; entry++) {
        char *value = strchr(*entry, '=');
        if (value && !str_list_contains(shown->entries, str_from(*entry)))
            memset(value + 1, 0, strlen(value + 1));
    }
    supervision_close_memory();
}
