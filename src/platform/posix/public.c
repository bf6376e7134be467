#include "platform/public.h"

#include "platform/file.h"
#include "platform/path.h"

#include <sys/stat.h>
#include <unistd.h>

enum { PUBLIC_FILE = 0644, PUBLIC_FOLDER = 0755 };

bool public_user_is_root(void)
{
    return geteuid() == 0;
}

bool public_can_enter(Arena *arena, Str folder)
{
    for (folder = file_real_path(arena, folder); folder.length > 1; folder = path_parent(folder)) {
        if (!(file_status(arena, folder).permissions & S_IXOTH))
            return false;
    }
    return folder.length == 1;
}

bool public_folder_claim(Arena *arena, Str path)
{
    struct stat status;
    mkdir(str_to_c(arena, path), PUBLIC_FOLDER);
    return lstat(str_to_c(arena, path), &status) == 0 && S_ISDIR(status.st_mode) &&
           status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

bool public_share(Arena *arena, Str top, Str file)
{
    for (Str path = file; path.length >= top.length; path = path_parent(path)) {
        unsigned wanted = path.length == file.length ? PUBLIC_FILE : PUBLIC_FOLDER;
        if (file_status(arena, path).permissions != wanted && chmod(str_to_c(arena, path), wanted))
            return false;
    }
    return true;
}
