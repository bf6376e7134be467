#include "check/runtimes/rust/crates.h"

#include "base/ascii.h"
#include "catalog/dependencies/crates.h"
#include "check/project/dependency_needs.h"
#include "check/runtimes/rust/target.h"

enum { EDGE_WORK = 8 };

/* The features of other people's crates that the workspace names, as "crate/feature". */
typedef struct Features {
    Map on;
    Map off; /* in the lockfile all the same. Also holds each such crate's bare name */
} Features;

typedef struct Walk {
    Arena *arena;
    const CargoWorkspace *workspace;
    const CargoLock *lock;
    Features features;
    Map edges; /* from a crate's name to its KnownEdgeList */
    Map by_label;
    Map by_name;
    CrateList crates;
    CrateList pending;
    /* For each locked crate, whether one that may not be built could have turned on its features.
     * NULL until a first walk has shown which those are. */
    bool *is_widened;
} Walk;

typedef LIST(const KnownEdge *) KnownEdgeList;

static void note_feature(Walk *walk, Map *set, Str crate, Str feature)
{
    Str pair = str_format(walk->arena, "%.*s/%.*s", STR_ARG(crate), STR_ARG(feature));
    if (set == &walk->features.off && map_get(&walk->features.on, pair))
        return;
    *map_slot(walk->arena, set, pair) = walk;
    *map_slot(walk->arena, set, str_skip(pair, crate.length)) = walk;
    *map_slot(walk->arena, set, crate) = walk;
}

static void note_features(Walk *walk, const CargoPackage *package, bool are_on)
{
    Map *set = are_on ? &walk->features.on : &walk->features.off;
    Map names = {0};
    FOR_EACH (Requirement, requirement, package->requirements) {
        if (requirement->local)
            continue;
        *map_slot(walk->arena, &names, requirement->key) = &requirement->name;
        FOR_EACH (const Str, feature, requirement->features)
            if (requirement->is_enabled == are_on)
                note_feature(walk, set, requirement->name, *feature);
    }
    MemberList features = limited_members(are_on ? NULL : value_get(package->manifest, "features"));
    FOR_EACH (const Member, feature, features) {
        MemberList items = limited_members(feature->value);
        FOR_EACH (const Member, item, items) {
            Str key, wanted;
            if (cargo_feature_of_dependency(value_text(item->value), &key, &wanted) &&
                map_get(&names, key))
                note_feature(walk, set, *(Str *)map_get(&names, key), wanted);
        }
    }
}

/* `word` is spelled as in catalog/dependencies/crates.h. */
static bool has_feature(const Walk *walk, const Map *set, const Crate *crate, Str word)
{
    if (!str_contains(word, "/"))
        word = str_format(walk->arena, "%.*s/%.*s", STR_ARG(crate->name), STR_ARG(word));
    return map_get(set, word);
}

static bool has_any_feature(const Walk *walk, const Map *set, const Crate *crate, const char *words)
{
    for (Str rest = str_from(words), word; str_next_word(&rest, &word);)
        if (has_feature(walk, set, crate, word))
            return true;
    return false;
}

static Str system_of(const Walk *walk)
{
    return rust_system(walk->workspace->triple);
}

static Crate *reach(Walk *walk, Crate wanted)
{
    if (!wanted.certainty || walk->crates.count == BUILT_CRATE_LIMIT ||
        crate_is_for_other_systems(wanted.name, system_of(walk)))
        return NULL;
    void **slot =
        map_slot(walk->arena, &walk->by_label, wanted.locked ? wanted.locked->label : wanted.name);
    if (!*slot) {
        *slot = ARENA_NEW(walk->arena, Crate);
        *map_slot(walk->arena, &walk->by_name, wanted.name) = *slot;
        LIST_PUSH(walk->arena, &walk->crates, *slot);
    }
    Crate *crate = *slot;
    if (crate->certainty < wanted.certainty) {
        *crate = wanted;
        LIST_PUSH(walk->arena, &walk->pending, crate);
    }
    return crate;
}

static void reach_from(Walk *walk, Crate *parent, Str name, const LockedCrate *locked,
                       Certainty certainty)
{
    Crate wanted = {name, locked ? locked_version(locked) : STR_EMPTY, locked, parent->source,
                    certainty_and(certainty, parent->certainty)};
    if (reach(walk, wanted))
        LIST_PUSH(walk->arena, &parent->dependencies, name);
}

static bool is_for_version(const Walk *walk, const KnownEdge *edge, const Crate *crate)
{
    Constraint versions = {DIALECT_NPM, str_from(edge->versions)};
    return !edge->versions || constraint_match(walk->arena, versions, crate->version) == MATCH_YES;
}

static bool is_for_system(const Walk *walk, const KnownEdge *edge)
{
    return !edge->systems || str_is_one_of(system_of(walk), edge->systems);
}

static bool is_on(const Walk *walk, const KnownEdge *edge, const Crate *crate)
{
    return is_for_system(walk, edge) &&
           (!edge->with || has_any_feature(walk, &walk->features.on, crate, edge->with));
}

static KnownEdgeList known_edges(const Walk *walk, const Crate *crate)
{
    const KnownEdgeList *all = map_get(&walk->edges, crate->name);
    KnownEdgeList edges = {0};
    for (size_t i = 0; all && i < all->count; i++)
        if (is_for_version(walk, all->items[i], crate))
            LIST_PUSH(walk->arena, &edges, all->items[i]);
    return edges;
}

/* The lockfile has the edge, so something turns it on. Is that something built? */
static Certainty judge_edge(const Walk *walk, const Crate *crate, KnownEdgeList edges, Str name)
{
    bool has_idle_features = map_get(&walk->features.off, crate->name);
    bool is_known = false;
    bool is_ruled_out = false;
    for (size_t i = 0; i < edges.count; i++) {
        const KnownEdge *edge = edges.items[i];
        if (!str_is_one_of(name, edge->to))
            continue;
        if (is_on(walk, edge, crate))
            return SURELY;
        is_known = true;
        is_ruled_out |= edge->is_always_locked || !is_for_system(walk, edge) ||
                        has_any_feature(walk, &walk->features.off, crate, edge->with);
    }
    if (is_ruled_out || (has_idle_features && has_feature(walk, &walk->features.off, crate, name) &&
                         !has_feature(walk, &walk->features.on, crate, name)))
        return SURELY_NOT;
    size_t index = (size_t)(crate->locked - walk->lock->crates.items);
    if (has_idle_features || (is_known && (!walk->is_widened || walk->is_widened[index])))
        return PERHAPS;
    /* Other crates often keep a generator for their maintainers' use, or for one system. */
    bool builds_native_code = str_ends_with(crate->name, "sys") ||
                              str_ends_with(crate->name, "-src") || crate_is_generator(crate->name);
    return crate_is_generator(name) && !builds_native_code ? PERHAPS : SURELY;
}

static void follow(Walk *walk, Crate *crate)
{
    KnownEdgeList edges = known_edges(walk, crate);
    for (size_t i = 0; crate->locked && i < crate->locked->edge_count; i++) {
        const LockedCrate *next = cargo_lock_dependency(walk->lock, crate->locked, i);
        if (next && !next->is_local)
            reach_from(walk, crate, locked_name(next), next,
                       judge_edge(walk, crate, edges, locked_name(next)));
    }
    /* Known edges stand in for a lockfile, and reach past the crates between. */
    for (size_t i = 0; i < edges.count; i++) {
        Str rest = is_on(walk, edges.items[i], crate) ? str_from(edges.items[i]->to) : STR_EMPTY;
        for (Str name; str_next_word(&rest, &name);) {
            const LockedCrate *next = cargo_lock_find(walk->lock, name);
            bool is_absent = crate->locked && (!next || next->is_local);
            if (!is_absent && !str_list_contains(crate->dependencies, name))
                reach_from(walk, crate, name, next, SURELY);
        }
    }
}

static Crate crate_for(const Walk *walk, const CargoPackage *package,
                       const Requirement *requirement)
{
    Crate crate = {requirement->name, .source = requirement->source};
    Constraint wanted = {DIALECT_CARGO, requirement->version};
    const LockedCrate *own = cargo_lock_find(walk->lock, package->name);
    for (size_t i = 0; own && i < own->edge_count; i++) {
        if (!reader_spend(&walk->workspace->part->reader, walk->lock->file, EDGE_WORK))
            break;
        const LockedCrate *next = cargo_lock_dependency(walk->lock, own, i);
        if (next && str_equal(locked_name(next), crate.name) &&
            (!crate.locked ||
             constraint_match(walk->arena, wanted, locked_version(next)) == MATCH_YES))
            crate.locked = next;
    }
    ConstraintList constraints = {&wanted, 1, 1};
    crate.is_held_back = !ascii_is_digit(str_at(wanted.text, str_starts_with(wanted.text, "^"))) ||
                         str_contains(wanted.text, ",") || str_contains(wanted.text, "*");
    if (crate.locked)
        crate.version = locked_version(crate.locked);
    else if (ascii_is_digit(str_at(wanted.text, str_starts_with(wanted.text, "^") ||
                                                    str_starts_with(wanted.text, "="))))
        constraints_lowest_match(walk->arena, constraints, &crate.version);
    return crate;
}

static void start_from(Walk *walk, const CargoPackage *package)
{
    const BuildScript *script = build_script_read(walk->workspace, package);
    FOR_EACH (const Requirement, requirement, package->requirements) {
        /* The libraries of this machine are no use to a program for another kind. */
        if (!requirement->is_enabled || requirement->local ||
            (!system_of(walk).length && !requirement->is_for_build_script))
            continue;
        Crate crate = crate_for(walk, package, requirement);
        crate.certainty = SURELY;
        if (crate_is_generator(crate.name))
            crate.certainty = build_script_uses(requirement->is_for_build_script ? script : NULL,
                                                requirement->key);
        if (!crate.locked || !crate.locked->is_local)
            reach(walk, crate);
    }
}

static void follow_pending(Walk *walk)
{
    for (size_t i = 0; i < walk->pending.count; i++)
        follow(walk, walk->pending.items[i]);
    walk->pending.count = 0;
}

static void mark_widened(Walk *walk)
{
    const CargoLock *lock = walk->lock;
    walk->is_widened = ARENA_ARRAY(walk->arena, bool, lock->crates.count);
    FOR_EACH (const LockedCrate, locked, lock->crates) {
        const Crate *crate = map_get(&walk->by_label, locked->label);
        bool is_settled = locked->is_local || (crate && crate->certainty == SURELY &&
                                               !map_get(&walk->features.off, crate->name));
        for (size_t i = 0; !is_settled && i < locked->edge_count; i++) {
            const LockedCrate *next = cargo_lock_dependency(lock, locked, i);
            if (next)
                walk->is_widened[next - lock->crates.items] = true;
        }
    }
}

static void walk_graph(Walk *walk)
{
    FOR_EACH (const CargoPackagePointer, package, walk->workspace->packages)
        if ((*package)->is_built)
            start_from(walk, *package);
    follow_pending(walk);
    FOR_EACH (const CratePointer, crate, walk->crates)
        if ((*crate)->locked && map_get(&walk->edges, (*crate)->name))
            LIST_PUSH(walk->arena, &walk->pending, *crate);
    if (walk->pending.count)
        mark_widened(walk);
    follow_pending(walk);
}

static bool is_so(const Walk *walk, const Crate *crate, Str word)
{
    const Host *host = walk->workspace->part->reader.project->host;
    if (str_take_prefix(&word, "$"))
        return environment_find(&host->environment, word, NULL) ||
               value_member(walk->workspace->variables, word);
    if (str_take_prefix(&word, "+"))
        return map_get(&walk->by_name, word);
    if (str_take_prefix(&word, ">"))
        return str_list_contains(crate->dependencies, word);
    return has_feature(walk, &walk->features.on, crate, word);
}

static void add_true_words(const Walk *walk, const Crate *crate, const char *words, StrList *list)
{
    for (Str rest = str_from(words), word; str_next_word(&rest, &word);)
        if (is_so(walk, crate, word))
            LIST_PUSH(walk->arena, list, word);
}

static void declare_needs(const Walk *walk, const Map *index, const Crate *crate)
{
    const KnownDependencyList *rows = map_get(index, crate->name);
    DependencyUse use = {crate->name, crate->version, DIALECT_NPM, crate->source,
                         .is_doubtful = crate->certainty != SURELY};
    for (size_t i = 0; rows && i < rows->count; i++) {
        add_true_words(walk, crate, rows->items[i]->with, &use.features);
        add_true_words(walk, crate, rows->items[i]->unless, &use.features);
    }
    NeedList needs = dependency_needs(walk->arena, index, &use);
    FOR_EACH (const Need, need, needs)
        part_declare(walk->workspace->part, *need);
}

/* A checkout of a known crate may have moved on from its row, and its script has been read. */
static void declare_own_needs(const Walk *walk, const Map *index, const CargoPackage *package)
{
    const KnownDependencyList *rows = map_get(index, package->name);
    DependencyUse use = {package->name, .source = {package->file, 0}, .is_doubtful = true};
    for (size_t i = 0; rows && i < rows->count; i++)
        for (Str rest = str_from(rows->items[i]->unless), word; str_next_word(&rest, &word);)
            if (map_get(&package->features, word))
                LIST_PUSH(walk->arena, &use.features, word);
    NeedList needs = dependency_needs(walk->arena, index, &use);
    FOR_EACH (const Need, need, needs)
        if (need->kind == NEED_LIBRARY)
            part_declare(walk->workspace->part, *need);
}

static void index_edges(Walk *walk)
{
    for (const KnownEdge *edge = crate_edges; edge->from; edge++) {
        for (Str rest = str_from(edge->from), name; str_next_word(&rest, &name);) {
            void **slot = map_slot(walk->arena, &walk->edges, name);
            if (!*slot)
                *slot = ARENA_NEW(walk->arena, KnownEdgeList);
            LIST_PUSH(walk->arena, (KnownEdgeList *)*slot, edge);
        }
    }
}

CrateList crates_read(const CargoWorkspace *workspace, const CargoLock *lock)
{
    const Reader *reader = &workspace->part->reader;
    Walk walk = {reader->arena, workspace, lock};
    index_edges(&walk);
    FOR_EACH (const CargoPackagePointer, package, workspace->packages)
        note_features(&walk, *package, true);
    FOR_EACH (const CargoPackagePointer, package, workspace->packages)
        note_features(&walk, *package, false);
    walk_graph(&walk);
    if (walk.crates.count == BUILT_CRATE_LIMIT)
        reader_skip(reader, (Source){lock->file.length ? lock->file : workspace->file, 0},
                    STR("leads to more than 20,000 crates"));

    Map index = dependencies_index(reader->arena, crate_dependencies);
    FOR_EACH (const CratePointer, crate, walk.crates)
        declare_needs(&walk, &index, *crate);
    FOR_EACH (const CargoPackagePointer, package, workspace->packages)
        if ((*package)->is_built)
            declare_own_needs(&walk, &index, *package);
    return walk.crates;
}
