#include "platform/path.h"
#include "platform/shared_home.h"

#include <sys/mount.h>

/* A FUSE mount may call itself local whatever is behind it. */
bool file_system_is_shared(Arena *arena, Str path)
{
    struct statfs status;
    return statfs(system_path(arena, path), &status) == 0 &&
           (!(status.f_flags & MNT_LOCAL) ||
            str_contains_any(str_from(status.f_fstypename), "fuse virtiofs"));
}
