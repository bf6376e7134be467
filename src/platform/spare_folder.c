#include "platform/spare_folder.h"

#include "platform/path.h"
#include "platform/private.h"

Str spare_folder_path(Arena *arena, const Host *host)
{
    return path_join(arena, host_temporary_folder(arena, host),
                     str_concat(arena, STR("sentinel-env-"), private_user_tag(arena)));
}

bool spare_folder_claim(Arena *arena, const Host *host, Str *path, Error *error)
{
    *path = spare_folder_path(arena, host);
    Error failure;
    if (private_folder_create(arena, *path, &failure) || private_folder_is_ours(arena, *path))
        return true;
    if (failure.code != ERROR_CODE_EXISTS)
        return fail_with(error, failure);
    fail(arena, error, "is not a private folder of yours: remove it, or set TMPDIR");
    return fail_in_file(error, *path);
}
