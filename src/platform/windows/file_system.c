#include "platform/shared_home.h"
#include "platform/windows/win32.h"

enum { LONGEST_PATH = 32768 };

bool file_system_is_shared(Arena *arena, Str path)
{
    wchar_t *volume = ARENA_ARRAY(arena, wchar_t, LONGEST_PATH);
    return GetVolumePathNameW(win32_path(arena, path), volume, LONGEST_PATH) &&
           GetDriveTypeW(volume) == DRIVE_REMOTE;
}
