#include "check/project/dependency_needs.h"

static bool has_any(StrList features, const char *names)
{
    FOR_EACH (const Str, feature, features)
        if (str_is_one_of(*feature, names))
            return true;
    return false;
}

static bool holds(Arena *arena, const KnownDependency *row, const DependencyUse *use)
{
    Constraint versions = {use->dialect, str_from(row->versions)};
    return (!row->with || has_any(use->features, row->with)) &&
           !has_any(use->features, row->unless) &&
           (!row->versions || !use->version.length ||
            constraint_match(arena, versions, use->version) != MATCH_NO);
}

static void add_each(Arena *arena, const char *names, Need need, NeedList *needs)
{
    for (Str rest = str_from(names), choices; str_next_word(&rest, &choices);) {
        need.alternatives = (StrList){0};
        str_next_field(&choices, '|', &need.subject);
        for (Str other; str_next_field(&choices, '|', &other);)
            LIST_PUSH(arena, &need.alternatives, other);
        LIST_PUSH(arena, needs, need);
    }
}

NeedList dependency_needs(Arena *arena, const Map *index, const DependencyUse *use)
{
    NeedList needs = {0};
    const KnownDependencyList *rows = map_get(index, use->name);
    for (size_t i = 0; rows && i < rows->count; i++) {
        const KnownDependency *row = rows->items[i];
        if (!holds(arena, row, use))
            continue;
        Need tool = {
            .kind = NEED_TOOL,
            .origin = ORIGIN_DEPENDENCY,
            .source = use->source,
            .reason = str_copy(arena, use->name),
            .systems = row->systems,
            .is_optional =
                use->is_doubtful || row->is_doubtful || (row->versions && !use->version.length),
        };
        Need library = tool;
        library.kind = NEED_LIBRARY;
        library.library.asks_config = row->asks_config;
        if (!use->is_built) {
            add_each(arena, row->tools, tool, &needs);
            add_each(arena, row->libraries, library, &needs);
        }
        library.library = (LibraryUse){.is_only_loaded = true};
        add_each(arena, row->loads, library, &needs);
        add_each(arena, row->programs, tool, &needs);
    }
    return needs;
}
