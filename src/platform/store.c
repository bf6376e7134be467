#include "platform/store.h"

#include "platform/file.h"
#include "platform/path.h"

#include <uv.h>

bool folder_remove_tree(Arena *arena, Str path, Error *error)
{
    if (file_link_status(arena, path).kind != FILE_FOLDER)
        return file_remove(arena, path, error);

    FolderEntryList entries;
    Error failure;
    if (!folder_list(arena, path, &entries, &failure))
        return failure.code == ERROR_CODE_MISSING || fail_with(error, failure);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str below = path_join(arena, path, entry->name);
        if (!(entry->kind == FILE_FOLDER ? folder_remove_tree(arena, below, error)
                                         : file_remove(arena, below, error)))
            return false;
    }
    return folder_remove(arena, path, error);
}

void file_touch(Arena *arena, Str path, int64_t time)
{
    uv_fs_t request;
    uv_fs_utime(NULL, &request, system_path(arena, path), (double)time, (double)time, NULL);
    uv_fs_req_cleanup(&request);
}

bool link_create(Arena *arena, Str path, Str target, bool is_folder)
{
    uv_fs_t request;
    int result =
        uv_fs_symlink(NULL, &request, str_to_c(arena, path_to_native(arena, target)),
                      system_path(arena, path), is_folder ? UV_FS_SYMLINK_JUNCTION : 0, NULL);
    uv_fs_req_cleanup(&request);
    return result == 0;
}
