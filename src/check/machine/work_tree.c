#include "check/machine/work_tree.h"

#include "formats/gitignore.h"
#include "platform/file.h"
#include "platform/path.h"

enum { FOLDER_LIMIT = 500, FILE_LIMIT = 50 };

static const char POINTER_START[] = "version https://git-lfs.github.com/spec/";

bool work_tree_may_track(Arena *arena, Str top, Str path)
{
    return top.length && path_is_within(top, path) &&
           file_contains(arena, path_join(arena, top, STR(".git/index")), path_below(top, path));
}

bool work_tree_is_empty_submodule(Arena *arena, Str folder)
{
    FolderEntryList entries;
    if (folder_list(arena, folder, &entries, NULL))
        return entries.count == 0;
    return file_status(arena, folder).kind == FILE_MISSING;
}

static bool is_pointer(Arena *arena, Str path)
{
    Str start;
    return file_read_start(arena, path, strlen(POINTER_START), &start, NULL) &&
           str_is(start, POINTER_START);
}

Str work_tree_find_pointer(Arena *arena, Str root, Str patterns)
{
    const Gitignore *large = gitignore_parse(arena, NULL, STR_EMPTY, patterns);
    StrList folders = {0};
    LIST_PUSH(arena, &folders, STR_EMPTY);
    size_t files_read = 0;
    for (size_t next = 0; next < folders.count && next < FOLDER_LIMIT; next++) {
        Str folder = folders.items[next];
        FolderEntryList entries;
        folder_list(arena, path_absolute(arena, root, folder), &entries, NULL);
        FOR_EACH (const FolderEntry, entry, entries) {
            Str path = path_join(arena, folder, entry->name);
            if (entry->kind == FILE_FOLDER && !str_starts_with(entry->name, ".") &&
                !str_is_one_of(entry->name, "node_modules target venv"))
                LIST_PUSH(arena, &folders, path);
            if (entry->kind != FILE_REGULAR || !gitignore_matches(large, path, false))
                continue;
            if (is_pointer(arena, path_join(arena, root, path)))
                return path;
            if (++files_read == FILE_LIMIT)
                return STR_EMPTY;
        }
    }
    return STR_EMPTY;
}
