#include "guard/policy/protection.h"

#include "platform/file.h"
#include "platform/file_name.h"
#include "platform/path.h"

void protection_add(Protection *protection, Str path)
{
    if (path_is_absolute(path))
        str_list_add_once(protection->arena, &protection->paths,
                          path_normalize(protection->arena, path));
}

static void add_spelling(Protection *protection, Str path)
{
    if (!str_list_contains(protection->spellings, path))
        LIST_PUSH(protection->arena, &protection->spellings, str_copy(protection->arena, path));
}

/* Each link on the way matters too: replacing one would swap the file. */
static void add_spellings(Protection *protection, Arena *scratch, Str path)
{
    add_spelling(protection, path);
    Str resolved = file_name_resolve(scratch, STR_EMPTY, path, false);
    if (str_equal(resolved, path))
        return;
    add_spelling(protection, resolved);
    for (Str start = path; start.length > path_root_length(path); start = path_parent(start)) {
        Str link = file_name_resolve(scratch, STR_EMPTY, start, true);
        add_spelling(protection, path_join(scratch, link, path_below(start, path)));
    }
}

static bool endangers(const Protection *protection, Arena *scratch, const Action *action, Str path,
                      Str protected_path)
{
    if (file_name_is_within(protection->os, protected_path, path))
        return true;
    if (!file_name_is_within(protection->os, path, protected_path))
        return false;
    return action->replaces_tree ||
           (action->access == ACCESS_DELETE &&
            file_link_status(scratch, protected_path).kind != FILE_MISSING);
}

/* A shell line does not tell a folder from a file, so there the kernel has to judge. */
static bool displaces_preset(const Protection *protection, Arena *scratch, const Action *action)
{
    Str path = protection->displacing;
    return action->access == ACCESS_WRITE && path.length &&
           str_equal(action->resolved_path, path) && !action->line.length &&
           !action->contents.length && !str_is(action->request->name, "mkdir") &&
           !file_is_folder(scratch, path);
}

Str protection_find(Protection *protection, Arena *scratch, const Action *action)
{
    if (action->access != ACCESS_WRITE && action->access != ACCESS_DELETE)
        return STR_EMPTY;
    if (displaces_preset(protection, scratch, action))
        return protection->displacing;
    while (protection->resolved_count < protection->paths.count)
        add_spellings(protection, scratch, protection->paths.items[protection->resolved_count++]);
    FOR_EACH (const Str, spelling, protection->spellings) {
        if (endangers(protection, scratch, action, action->path, *spelling) ||
            endangers(protection, scratch, action, action->resolved_path, *spelling))
            return *spelling;
    }
    return STR_EMPTY;
}
