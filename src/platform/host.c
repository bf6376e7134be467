#include "platform/host.h"

#include "platform/path.h"

#include <uv.h>

Str host_name(Arena *arena)
{
    size_t length = UV_MAXHOSTNAMESIZE;
    char *name = ARENA_ARRAY(arena, char, length);
    return uv_os_gethostname(name, &length) == 0 ? (Str){name, length} : STR_EMPTY;
}

Shell host_shell(const Host *host)
{
    return host->os == OS_WINDOWS ? SHELL_POWERSHELL : SHELL_POSIX;
}

char host_path_separator(const Host *host)
{
    return host->os == OS_WINDOWS ? ';' : ':';
}

/* The XDG specification says to ignore a relative path. */
static Str absolute_variable(Arena *arena, const Host *host, const char *name)
{
    Str folder = path_from_native(arena, environment_get(&host->environment, name));
    return path_is_absolute(folder) ? path_normalize(arena, folder) : STR_EMPTY;
}

static Str own_folder(Arena *arena, const Host *host, const char *xdg_variable,
                      const char *windows_variable, Str below_home)
{
    Str base = absolute_variable(arena, host, xdg_variable);
    if (!base.length && host->os == OS_WINDOWS)
        base = absolute_variable(arena, host, windows_variable);
    if (!base.length && host->home.length)
        base = path_join(arena, host->home, below_home);
    return base.length ? path_join(arena, base, STR("sentinel-env")) : base;
}

Str host_config_folder(Arena *arena, const Host *host)
{
    return own_folder(arena, host, "XDG_CONFIG_HOME", "APPDATA", STR(".config"));
}

Str host_state_folder(Arena *arena, const Host *host)
{
    return own_folder(arena, host, "XDG_STATE_HOME", "LOCALAPPDATA", STR(".local/state"));
}

Str host_cache_folder(Arena *arena, const Host *host)
{
    return own_folder(arena, host, "XDG_CACHE_HOME", "LOCALAPPDATA", STR(".cache"));
}

Str host_temporary_folder(Arena *arena, const Host *host)
{
    Str folder = absolute_variable(arena, host, host->os == OS_WINDOWS ? "TEMP" : "TMPDIR");
    if (folder.length)
        return folder;
    return host->os == OS_WINDOWS ? STR("C:/Windows/Temp") : STR("/tmp");
}
