#include "platform/file.h"

#include "platform/path.h"

#include <stdlib.h>

enum { MOST_LINKS = 40 };

bool file_is_regular(Arena *arena, Str path)
{
    return file_status(arena, path).kind == FILE_REGULAR;
}

bool file_is_folder(Arena *arena, Str path)
{
    return file_status(arena, path).kind == FILE_FOLDER;
}

bool file_read(Arena *arena, Str path, size_t limit, Str *contents, Error *error)
{
    Str start = STR_EMPTY;
    if (!file_read_start(arena, path, limit < SIZE_MAX ? limit + 1 : limit, &start, error))
        return false;
    if (start.length > limit) {
        fail(arena, error, "is larger than the limit of %zu KiB", limit / 1024);
        fail_as(error, ERROR_CODE_PAST_LIMIT);
        return fail_in_file(error, path);
    }
    *contents = start;
    return true;
}

/* ERROR_CODE_MISSING does not settle it: an editor that is saving puts the file back at once. */
bool file_read_if_present(Arena *arena, Str path, size_t limit, Str *contents, FileStatus *status,
                          Error *error)
{
    enum { ATTEMPTS = 3 };
    *contents = STR_EMPTY;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        *status = file_status(arena, path);
        if (status->kind == FILE_MISSING || file_read(arena, path, limit, contents, error))
            return true;
    }
    return false;
}

bool file_fail_not_regular(Arena *arena, Str path, FileKind kind, Error *error)
{
    bool is_folder = kind == FILE_FOLDER;
    fail(arena, error, "is %s, not a regular file",
         is_folder ? "a folder" : "a pipe, socket or device");
    fail_in_file(error, path);
    return fail_as(error, is_folder ? ERROR_CODE_OTHER : ERROR_CODE_SPECIAL_FILE);
}

Str file_follow_links(Arena *arena, Str path)
{
    for (int hops = 0; hops < MOST_LINKS; hops++) {
        Str target = file_link_target(arena, path);
        if (!target.length)
            return path;
        path = path_join(arena, path_parent(path), target);
    }
    return STR_EMPTY;
}

static int compare_entries(const void *left, const void *right)
{
    return str_compare(((const FolderEntry *)left)->name, ((const FolderEntry *)right)->name);
}

void folder_entries_sort(FolderEntryList *entries)
{
    if (entries->count > 1)
        qsort(entries->items, entries->count, sizeof(FolderEntry), compare_entries);
}
