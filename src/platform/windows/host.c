#include "platform/host.h"

#include "platform/file.h"
#include "platform/path.h"
#include "platform/windows/user.h"

#include <lmcons.h>
#include <time.h>

static Environment read_environment(Arena *arena)
{
    Environment environment = {.ignores_case = true};
    wchar_t *block = GetEnvironmentStringsW();
    for (const wchar_t *entry = block; entry && *entry; entry += wcslen(entry) + 1)
        if (*entry != L'=') /* cmd.exe keeps each drive's current folder under such a name */
            LIST_PUSH(arena, &environment.entries, win32_narrow(arena, entry, wcslen(entry)));
    FreeEnvironmentStringsW(block);
    return environment;
}

static Str read_architecture(void)
{
    SYSTEM_INFO system;
    GetNativeSystemInfo(&system);
    if (system.wProcessorArchitecture == PROCESSOR_ARCHITECTURE_ARM64)
        return STR("aarch64");
    if (system.wProcessorArchitecture == PROCESSOR_ARCHITECTURE_AMD64)
        return STR("x86_64");
    return STR("i686");
}

static bool is_elevated(void)
{
    HANDLE token = NULL;
    TOKEN_ELEVATION elevation = {0};
    DWORD size = sizeof(elevation);
    if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        GetTokenInformation(token, TokenElevation, &elevation, size, &size);
    win32_close(&token);
    return elevation.TokenIsElevated;
}

bool host_detect(Arena *arena, Host *host, Error *error)
{
    *host = (Host){
        .os = OS_WINDOWS,
        .architecture = read_architecture(),
        .is_administrator = is_elevated(),
        .process_id = (int)GetCurrentProcessId(),
        .environment = read_environment(arena),
        .now = time(NULL),
    };
    Str home = path_from_native(arena, environment_get(&host->environment, "USERPROFILE"));
    if (path_is_absolute(home))
        host->home = path_normalize(arena, home);

    DWORD size = GetCurrentDirectoryW(0, NULL);
    wchar_t *directory = ARENA_ARRAY(arena, wchar_t, size + 1);
    DWORD length = GetCurrentDirectoryW(size, directory);
    if (!length) {
        Str cause = win32_describe(arena, GetLastError());
        return fail(arena, error, "cannot find the current folder: %.*s", STR_ARG(cause));
    }
    host->working_directory = win32_narrow_path(arena, directory, length);
    return true;
}

Str host_executable(Arena *arena)
{
    for (DWORD size = MAX_PATH;; size *= 4) {
        wchar_t *path = ARENA_ARRAY(arena, wchar_t, size);
        DWORD length = GetModuleFileNameW(NULL, path, size);
        if (length < size)
            return win32_narrow_path(arena, path, length);
    }
}

Str host_user_name(Arena *arena)
{
    wchar_t name[UNLEN + 1];
    DWORD size = COUNT_OF(name);
    return GetUserNameW(name, &size) ? win32_narrow(arena, name, size - 1) : user_identifier(arena);
}

Str host_file_owner(Arena *arena, Str path)
{
    return file_is_regular(arena, path) ? host_user_name(arena) : STR_EMPTY;
}

void host_conceal(const Environment *shown)
{
    (void)shown;
}
