/* From the formula under which a build stops to the needs that keep it from stopping. */
#include "check/runtimes/c/build.h"

#include "catalog/tools.h"

enum { SOUGHT_LIMIT = 64 };

static const Library *row_of(const Need *need)
{
    return need->kind == NEED_LIBRARY ? library_find(need->subject, need->library.spelling) : NULL;
}

/* A header outside the catalog is most often the system's or the project's own. */
static bool is_worth_naming(const Need *need)
{
    return need->kind != NEED_LIBRARY || need->library.spelling != LIBRARY_BY_HEADER ||
           row_of(need);
}

/* One need for things of which any will do. Libraries that are looked for in several ways go by
 * their rows, since a need has one spelling. */
static Need join_choices(Arena *arena, SoughtList choices)
{
    const Need *first = NULL;
    bool is_mixed = false;
    FOR_EACH (Sought *const, choice, choices) {
        const Need *need = &(*choice)->need;
        if (!first && is_worth_naming(need))
            first = need;
        is_mixed |= need->library.spelling >= LIBRARY_BY_HEADER ||
                    (first && need->library.spelling != first->library.spelling);
    }
    bool has_row = false;
    FOR_EACH (Sought *const, choice, choices)
        has_row |= row_of(&(*choice)->need) != NULL;
    if (!first)
        return (Need){0};

    Need joined = *first;
    StrList names = {0};
    bool by_rows = is_mixed && has_row && first->kind == NEED_LIBRARY;
    FOR_EACH (Sought *const, choice, choices) {
        const Need *need = &(*choice)->need;
        if (by_rows && row_of(need))
            str_list_add_once(arena, &names, str_from(row_of(need)->name));
        else if (!by_rows && need->kind == first->kind &&
                 need->library.spelling == first->library.spelling)
            str_list_add_once(arena, &names, need->subject);
        joined.is_optional |= need->kind != first->kind;
        if (!str_equal(need->constraint.text, first->constraint.text))
            joined.constraint = (Constraint){0};
    }
    if (by_rows)
        joined.library.spelling = LIBRARY_BY_NAME;
    joined.subject = names.items[0];
    joined.alternatives = (StrList){names.items + 1, names.count - 1};
    return joined;
}

/* A submodule among them is known to be empty, which leaves the others. */
static void declare_choices(Build *build, SoughtList choices, bool is_sure)
{
    Arena *arena = build->logic.arena;
    SoughtList others = {0};
    const Sought *bundled = NULL;
    FOR_EACH (Sought *const, choice, choices) {
        if ((*choice)->submodule)
            bundled = *choice;
        else
            LIST_PUSH(arena, &others, *choice);
    }
    if (bundled && (!is_sure || build->gets_submodules))
        return;
    if (bundled && !others.count && !build->part->is_optional &&
        !bundled->submodule->named_by.file.length)
        bundled->submodule->named_by = bundled->need.source;
    Need need = join_choices(arena, others);
    if (bundled)
        need.reason =
            str_concat(arena, STR("a build without the submodule "), bundled->submodule->folder);
    bool is_library = need.kind == NEED_LIBRARY;
    need.is_optional |= !is_sure || (is_library && build->may_get_libraries);
    /* Doubt about a thing that we could not even help to install is only noise. */
    bool is_catalogued = is_library ? row_of(&need) != NULL : catalog_find(need.subject) != NULL;
    need.is_optional |= build->is_embedded && !is_catalogued; /* a package may bring it */
    if (row_of(&need) && !need.is_optional)
        str_list_add_once(arena, &build->required, str_from(row_of(&need)->name));
    if (need.subject.length && (is_sure || is_catalogued) && !(need.details && need.is_optional))
        part_declare(build->part, need);
}

static void suppose(SoughtList sought, Certainty is_found)
{
    FOR_EACH (Sought *const, one, sought)
        (*one)->is_found = is_found;
}

/* Supposes that all of `open` is absent. If the build then stops, moves out of `open` a smallest
 * set whose absence alone stops it as surely, and declares it. False when there is none. */
static bool declare_a_cause(Build *build, Truth *stop, SoughtList *open)
{
    Logic *logic = &build->logic;
    suppose(*open, SURELY_NOT);
    Certainty stops = truth_value(logic, stop);
    if (stops == SURELY_NOT)
        return false;
    for (size_t i = open->count; i-- > 0;) {
        open->items[i]->is_found = SURELY;
        if (truth_value(logic, stop) < stops)
            open->items[i]->is_found = SURELY_NOT;
    }

    SoughtList cause = {0};
    SoughtList rest = {0};
    FOR_EACH (Sought *const, one, *open)
        LIST_PUSH(logic->arena, (*one)->is_found == SURELY ? &rest : &cause, *one);
    if (!cause.count)
        return false;
    declare_choices(build, cause, stops == SURELY);
    cause.items[0]->is_required = stops == SURELY && cause.count == 1;
    suppose(cause, SURELY);
    *open = rest;
    return true;
}

/* Returns whether that left nothing that the stop depends on. */
static bool declare_causes(Build *build, Truth *stop)
{
    SoughtList all = truth_sought(&build->logic, stop);
    if (all.count > SOUGHT_LIMIT)
        return true;
    SoughtList open = all;
    while (build_step(build) && declare_a_cause(build, stop, &open))
        continue;
    suppose(all, PERHAPS);
    return !open.count;
}

void build_require(Build *build, Truth *condition)
{
    Logic *logic = &build->logic;
    Truth *stop = truth_and(logic, logic->reach, truth_not(logic, condition));
    if (!declare_causes(build, stop))
        LIST_PUSH(logic->arena, &build->open_stops, stop);
}

void build_finish(Build *build)
{
    FOR_EACH (Truth *const, stop, build->open_stops)
        declare_causes(build, *stop);
}
