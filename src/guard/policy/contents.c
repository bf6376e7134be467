/* What moving, copying or removing a folder does to the files in it. */
#include "guard/policy/action.h"

#include "platform/file.h"
#include "platform/path.h"

static Action entry_of(Arena *arena, const Action *folder, Str name)
{
    Action entry = *folder;
    entry.target = entry.path = path_join(arena, folder->path, name);
    entry.resolved_path = path_join(arena, folder->resolved_path, name);
    entry.contents = path_join(arena, folder->contents, name);
    return entry;
}

/* What is in a repository's own folder, hooks too, means the same wherever that goes. */
static bool is_repository_arriving(const Action *folder)
{
    return !folder->request->is_exact && folder->access == ACCESS_WRITE &&
           str_is(path_name(folder->contents), ".git") && str_is(path_name(folder->path), ".git");
}

/* What is not a folder, or not there, has no entries to miss. */
static bool list_entries(Arena *arena, Str folder, FolderEntryList *entries)
{
    if (folder_list(arena, folder, entries, NULL))
        return true;
    FileKind kind = file_status(arena, folder).kind;
    return kind != FILE_FOLDER && kind != FILE_UNREACHABLE;
}

Str contents_visit(Arena *arena, ActionList actions, ContentsVisitor *visit, void *context)
{
    ActionList folders = {0};
    FOR_EACH (const Action, action, actions) {
        if (action->contents.length)
            LIST_PUSH(arena, &folders, *action);
    }
    bool is_exact = folders.count && folders.items->request->is_exact;
    size_t limit = is_exact ? EXACT_CONTENTS_LIMIT : CONTENTS_LIMIT;
    Arena listing = {.out_of_memory = arena->out_of_memory};
    Arena scratch = listing;
    size_t seen[ACCESS_DELETE + 1] = {0};
    bool goes_on = true;
    Str gap = STR_EMPTY;
    for (size_t next = 0; goes_on && next < folders.count; next++) {
        Action folder = folders.items[next];
        size_t *count = &seen[folder.access];
        FolderEntryList entries = {0};
        arena_reset(&listing);
        if (*count <= limit && !is_repository_arriving(&folder) &&
            !list_entries(&listing, folder.contents, &entries) && !gap.length)
            gap = str_format(arena, "%.*s cannot be listed, so its entries were not judged",
                             STR_ARG(folder.contents));
        for (size_t i = 0; goes_on && i < entries.count && ++*count <= limit; i++) {
            bool is_folder = entries.items[i].kind == FILE_FOLDER;
            arena_reset(&scratch);
            Action entry = entry_of(is_folder ? arena : &scratch, &folder, entries.items[i].name);
            if (is_folder)
                LIST_PUSH(arena, &folders, entry);
            /* A folder that merely appears changes nothing, as an empty .git/hooks shows. */
            bool is_action = !is_folder || folder.access != ACCESS_WRITE;
            goes_on = !is_action || visit(&entry, &scratch, context);
        }
        if (*count > limit && !gap.length)
            gap = str_format(arena, "only the folder's first %zu entries were judged", limit);
    }
    arena_free(&listing);
    arena_free(&scratch);
    return gap;
}
