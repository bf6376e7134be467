#include "guard/policy/aliases.h"

#include "base/map.h"
#include "guard/policy/kernel.h"
#include "platform/file.h"
#include "platform/path.h"

static bool ends_plain_path(char byte)
{
    return strchr("\"'*?[()|^$", byte) != NULL;
}

/* What starts a string or follows a pattern's operator, as far as it is plain text. A name that
 * merely looks like a path costs a look-up, and is then not found. */
static void add_spelt_paths(Arena *arena, Str condition, StrList *paths)
{
    condition = str_replace(arena, condition, "\\", STR_EMPTY);
    while (str_take_until(&condition, ends_plain_path), condition.length) {
        bool is_quote = strchr("\"'", condition.data[0]);
        condition = str_skip(condition, 1);
        Str rest = condition;
        Str path = str_take_until(&rest, ends_plain_path);
        if (path.length < 2)
            continue;
        if (strchr("/.", path.data[0]) || (is_quote && !strchr(" ,]\n", path.data[0])))
            LIST_PUSH(arena, paths, path);
    }
}

typedef struct Survey {
    Arena *arena;
    Arena scratch;
    Str home;
    Map kinds; /* of the paths that have been looked at */
    AliasList found;
} Survey;

/* One that leads to /dev/null, or to all of the home, says nothing of what is there. */
static void add_link(Survey *survey, Str top, Str link)
{
    Str real = file_real_path(&survey->scratch, link);
    FileKind kind = file_status(&survey->scratch, real).kind;
    if ((kind != FILE_REGULAR && kind != FILE_FOLDER) || path_is_within(real, survey->home))
        return;
    Arena *arena = survey->arena;
    LIST_PUSH(
        arena, &survey->found,
        (Alias){str_copy(arena, link), str_copy(arena, real), path_join(arena, top, STR("?"))});
}

static bool may_hold_more(Survey *survey, Str top, Str path)
{
    FileKind **kind = (FileKind **)map_slot(&survey->scratch, &survey->kinds, path);
    if (!*kind) {
        *kind = ARENA_NEW(&survey->scratch, FileKind);
        **kind = file_link_status(&survey->scratch, path).kind;
        if (**kind == FILE_LINK)
            add_link(survey, top, path);
    }
    return **kind == FILE_FOLDER || **kind == FILE_LINK;
}

static void survey_path(Survey *survey, Str top, Str spelt)
{
    Arena *scratch = &survey->scratch;
    Str path = top;
    Str rest = spelt;
    str_take_prefix(&rest, "/");
    for (Str name; str_next_field(&rest, '/', &name);) {
        path = path_join(scratch, path, name);
        if (!may_hold_more(survey, top, path))
            return;
    }
    /* Such as `startsWith("/etc/")` or `contains("/.")` only narrows what a rule says next. */
    bool is_vague = str_ends_with(spelt, top.length == 1 ? "/" : "/.");
    FolderEntryList entries = {0};
    if (!is_vague && map_add(scratch, &survey->kinds, str_concat(scratch, path, STR("/"))))
        folder_list(scratch, path, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries) {
        if (entry->kind == FILE_LINK)
            may_hold_more(survey, top, path_join(scratch, path, entry->name));
    }
}

Aliases aliases_find(Arena *arena, const RunContext *run_context, RuleSetList sets)
{
    Survey survey = {arena, .home = run_context->home.resolved};
    StrList paths = {0};
    FOR_EACH (const RuleSet, set, sets) {
        FOR_EACH (const Rule, rule, set->rules) {
            if (rule->ruling != RULING_ALLOW && (rule->exact_kinds & KIND_FILES))
                add_spelt_paths(arena, rule->condition, &paths);
        }
    }
    Map seen = {0};
    StrList spelt = {0};
    FOR_EACH (const Str, path, paths) {
        if (!map_add(&survey.scratch, &seen, *path))
            continue;
        if (survey.home.length)
            survey_path(&survey, survey.home, *path);
        survey_path(&survey, run_context->project.resolved, *path);
        if (str_starts_with(*path, "/") && !str_starts_with(*path, "/."))
            survey_path(&survey, STR("/"), *path);
        if (str_contains(str_skip(*path, 1), "/"))
            LIST_PUSH(arena, &spelt,
                      str_starts_with(*path, "/") ? *path : str_concat(arena, STR("/"), *path));
    }
    arena_free(&survey.scratch);
    return (Aliases){spelt, survey.found};
}

StrList aliases_spelt_below(Arena *arena, const Aliases *aliases, Str path)
{
    StrList paths = {0};
    Str name = str_concat(arena, str_skip(path, str_find_last_char(path, '/')), STR("/"));
    FOR_EACH (const Str, spelt, aliases->spelt) {
        size_t at = str_find(*spelt, name);
        if (at == STR_NOT_FOUND)
            continue;
        Str below = str_concat(arena, path, str_skip(*spelt, at + name.length - 1));
        str_list_add_once(arena, &paths,
                          str_ends_with(below, "/") ? str_concat(arena, below, STR("...")) : below);
    }
    return paths;
}
