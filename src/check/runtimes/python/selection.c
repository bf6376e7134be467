#include "check/runtimes/python/selection.h"

#include "check/runtimes/python/marker.h"
#include "formats/requirement.h"

enum { VERSIONS_LOOKED_AT = 16 };

/* A package whose links, those under one extra or else its own, are to be followed. */
typedef struct Step {
    const LockedPackage *package;
    Str extra;
    Certainty truth;
} Step;

typedef struct Selector {
    Arena *arena;
    const Host *host;
    const PythonSet *set;
    Str python;
    Map truths;   /* by marker */
    Map *reached; /* for each package, by extra: the best Certainty so far */
    LIST(Step) steps;
} Selector;

static Certainty evaluate(Selector *selector, Str marker)
{
    Arena *arena = selector->arena;
    void **slot = map_slot(arena, &selector->truths, marker);
    if (!*slot) {
        Certainty *truth = *slot = ARENA_NEW(arena, Certainty);
        *truth = marker_holds(arena, str_replace(arena, marker, "\\\"", STR("\"")), selector->host,
                              selector->python);
    }
    return *(Certainty *)*slot;
}

static Certainty reached(const Selector *selector, const LockedPackage *package, Str extra)
{
    const Certainty *truth = map_get(&selector->reached[package->index], extra);
    return truth ? *truth : SURELY_NOT;
}

static void reach(Selector *selector, const LockedPackage *package, Str extra, Certainty truth)
{
    static Certainty truths[] = {SURELY_NOT, PERHAPS, SURELY};
    if (truth <= reached(selector, package, extra))
        return;
    *map_slot(selector->arena, &selector->reached[package->index], extra) = &truths[truth];
    if (package->links.length)
        LIST_PUSH(selector->arena, &selector->steps, (Step){package, extra, truth});
}

static const LockedPackage *named(const Selector *selector, Str name)
{
    const Map *by_name = &selector->set->lock.by_name;
    const LockedPackage *package = map_get(by_name, name);
    return package ? package : map_get(by_name, requirement_normalize_name(selector->arena, name));
}

/* Where the link does not say which of several versions it means, none is certain enough. */
static void follow(Selector *selector, const LockedLink *link, Certainty truth)
{
    const LockedPackage *package = named(selector, link->name);
    if (package && package->namesake && !link->version.length)
        return;
    for (int i = 0; package && link->version.length && !str_equal(package->version, link->version);)
        package = ++i < VERSIONS_LOOKED_AT ? package->namesake : NULL;
    if (!package)
        return;
    Certainty own = evaluate(selector, link->marker);
    truth = certainty_and(own, truth);
    reach(selector, package, STR_EMPTY, truth);
    for (Str rest = link->extras, extra; locked_next_string(&rest, &extra);)
        reach(selector, package, extra, truth);
}

static bool is_default_group(const PythonSet *set, Str group)
{
    return str_list_contains(set->groups, group) != set->are_groups_left_out;
}

static void take_step(Selector *selector, Step step, bool with_groups)
{
    LockedLink link = {0};
    for (Str rest = step.package->links; locked_links_next(&rest, &link);)
        if (link.is_under_group ? with_groups && is_default_group(selector->set, link.under)
                                : str_equal(link.under, step.extra))
            follow(selector, &link, step.truth);
}

/* From the root, or from every member where the root is no package, or from the manifest. */
static void walk(Selector *selector)
{
    const PythonSet *set = selector->set;
    selector->reached = ARENA_ARRAY(selector->arena, Map, set->lock.packages.count);
    bool has_root = false;
    bool has_members = false;
    FOR_EACH (LockedPackage *const, package, set->lock.packages) {
        has_root |= (*package)->is_root;
        has_members |= (*package)->is_member;
    }
    FOR_EACH (LockedPackage *const, package, set->lock.packages)
        if (has_root ? (*package)->is_root : (*package)->is_member)
            take_step(selector, (Step){*package, STR_EMPTY, SURELY}, true);
    for (size_t i = 0; !has_members && i < set->wanted.count; i++) {
        const Wanted *wanted = &set->wanted.items[i];
        follow(selector, &(LockedLink){.name = wanted->dependency.name, .marker = wanted->marker},
               SURELY);
    }
    while (selector->steps.count)
        take_step(selector, selector->steps.items[--selector->steps.count], false);
}

static Certainty flat_truth(Selector *selector, const LockedPackage *package)
{
    bool is_default = !package->groups.length;
    for (Str rest = package->groups, group; locked_next_string(&rest, &group);)
        is_default |= is_default_group(selector->set, group);
    if (!is_default || package->is_extra || str_contains(package->marker, "dependency_groups"))
        return SURELY_NOT;
    return certainty_and(evaluate(selector, package->marker),
                         package->is_for_development ? PERHAPS : SURELY);
}

static SelectedList select_locked(Selector *selector)
{
    Arena *arena = selector->arena;
    const PythonLock *lock = &selector->set->lock;
    Map direct = {0};
    FOR_EACH (Wanted, wanted, selector->set->wanted)
        if (!wanted->dependency.is_for_development)
            *map_slot(arena, &direct, wanted->dependency.name) = wanted;
    if (!lock->is_flat)
        walk(selector);

    SelectedList selected = {ARENA_ARRAY(arena, Selected, lock->packages.count)};
    FOR_EACH (LockedPackage *const, item, lock->packages) {
        const LockedPackage *package = *item;
        Certainty truth =
            lock->is_flat ? flat_truth(selector, package) : reached(selector, package, STR_EMPTY);
        if (truth == SURELY_NOT || package->is_member)
            continue;
        Str pin =
            package->version.length ? str_concat(arena, STR("=="), package->version) : STR_EMPTY;
        selected.items[selected.count++] = (Selected){
            .name = package->name,
            .versions = {DIALECT_PEP440, pin},
            .source = {lock->file, package->line},
            .locked = package,
            .is_direct = map_get(&direct, package->name) != NULL,
            .is_doubtful = truth == PERHAPS,
        };
    }
    return selected;
}

SelectedList python_select(Arena *arena, const Host *host, const PythonSet *set, Str python)
{
    Selector selector = {arena, host, set, python};
    if (set->lock.packages.count)
        return select_locked(&selector);
    SelectedList selected = {0};
    FOR_EACH (const Wanted, wanted, set->wanted) {
        const Dependency *dependency = &wanted->dependency;
        Certainty truth = evaluate(&selector, wanted->marker);
        if (truth != SURELY_NOT)
            LIST_PUSH(arena, &selected,
                      (Selected){dependency->name, dependency->constraint, dependency->source,
                                 .is_direct = !dependency->is_for_development,
                                 .is_doubtful = truth == PERHAPS || wanted->is_doubtful});
    }
    return selected;
}
