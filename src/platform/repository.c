#include "platform/repository.h"

#include "platform/file.h"
#include "platform/path.h"

enum { GIT_FILE_LIMIT = 1024 * 1024 };

Str repository_top(Arena *arena, Str folder)
{
    for (;; folder = path_parent(folder)) {
        if (file_link_status(arena, path_join(arena, folder, STR(".git"))).kind != FILE_MISSING)
            return folder;
        if (path_parent(folder).length == folder.length)
            return STR_EMPTY;
    }
}

/* The real path that the first line with this start gives, in a file of `folder`. */
static Str named_path(Arena *arena, Str folder, const char *file, const char *start)
{
    Str rest = STR_EMPTY;
    file_read(arena, path_join(arena, folder, str_from(file)), GIT_FILE_LIMIT, &rest, NULL);
    for (Str line; str_next_line(&rest, &line);) {
        line = str_trim(line);
        if (!str_take_prefix(&line, start))
            continue;
        if (str_take_prefix(&line, "\""))
            str_take_suffix(&line, "\"");
        return file_real_path(arena, path_join(arena, folder, path_from_native(arena, line)));
    }
    return STR_EMPTY;
}

Str repository_git_folder(Arena *arena, Str top)
{
    Str entry = path_join(arena, top, STR(".git"));
    FileKind kind = file_link_status(arena, entry).kind;
    if (kind == FILE_FOLDER)
        return entry;
    Str own = kind == FILE_REGULAR ? named_path(arena, top, ".git", "gitdir: ") : STR_EMPTY;
    if (!own.length)
        return STR_EMPTY;
    bool is_linked = str_is(path_name(path_parent(own)), "worktrees");
    Str shared = is_linked ? path_parent(path_parent(own)) : own;
    Str back = is_linked ? path_parent(named_path(arena, own, "gitdir", ""))
                         : named_path(arena, own, "config", "worktree = ");
    bool is_sound = back.length && str_equal(back, file_real_path(arena, top)) &&
                    file_is_regular(arena, path_join(arena, shared, STR("HEAD"))) &&
                    file_is_folder(arena, path_join(arena, shared, STR("objects")));
    return is_sound ? shared : STR_EMPTY;
}

Str repository_index_file(Arena *arena, Str top)
{
    Str own = path_join(arena, top, STR(".git"));
    if (!file_is_folder(arena, own))
        own = named_path(arena, top, ".git", "gitdir: ");
    return own.length ? path_join(arena, own, STR("index")) : own;
}

StrList repository_folders(Arena *arena, Str folder)
{
    StrList folders = {0};
    for (Str top = repository_top(arena, folder);; folder = path_parent(folder)) {
        LIST_PUSH(arena, &folders, folder);
        if (!top.length || folder.length == top.length)
            return folders;
    }
}
