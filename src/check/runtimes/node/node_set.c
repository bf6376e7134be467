#include "check/runtimes/node/node_set.h"

#include "check/project/part.h"
#include "platform/path.h"
#include "version/release.h"

NodePackage node_set_find(const CheckContext *check, const PackageSet *set, Str folder, Str name)
{
    Str root = check->project->root;
    return node_modules_find(check->arena, &node_set(set)->installed, root,
                             path_absolute(check->arena, root, folder), name);
}

/* As far as the tables tell versions apart. Empty for a range that is open at the top. */
static Str newest_allowed(Arena *arena, Constraint range)
{
    Str lowest;
    Release release;
    if (!range.text.length || constraint_match(arena, range, STR("9999.0.0")) != MATCH_NO ||
        !constraints_lowest_match(arena, (ConstraintList){&range, 1, 1}, &lowest) ||
        !release_parse(lowest, &release))
        return STR_EMPTY;
    unsigned long long major = release.parts[0];
    const Str newer[] = {
        str_format(arena, "%llu.999.0", major + 1),
        str_format(arena, "%llu.999.0", major),
        str_format(arena, "%llu.%llu.999", major, (unsigned long long)release.parts[1]),
    };
    for (size_t i = 0; i < COUNT_OF(newer); i++)
        if (constraint_match(arena, range, newer[i]) == MATCH_YES)
            return i == 0 ? STR_EMPTY : newer[i];
    return lowest;
}

/* True as well where its range or the version cannot be read. */
static bool allows(Arena *arena, const Dependency *dependency, Str version)
{
    return !dependency->constraint.text.length ||
           constraint_match(arena, dependency->constraint, version) != MATCH_NO;
}

const LockedPackage *node_first_allowed(Arena *arena, const Dependency *dependency,
                                        const LockedPackage *package)
{
    while (package && !allows(arena, dependency, package->version))
        package = package->other_version;
    return package;
}

/* NULL where several versions could be meant. */
static const LockedPackage *find_locked(Arena *arena, const Lockfile *lockfile,
                                        const Dependency *dependency)
{
    const LockedPackage *package = lockfile_find(lockfile, dependency->name);
    if (package && package->other_version && !dependency->constraint.text.length)
        return NULL;
    return node_first_allowed(arena, dependency, package);
}

static NodeUse direct_use(const CheckContext *check, const PackageSet *set,
                          const Dependency *dependency)
{
    Arena *arena = check->arena;
    const Lockfile *lockfile = &node_set(set)->lockfile;
    const LockedPackage *locked = find_locked(arena, lockfile, dependency);
    NodePackage installed = node_set_find(check, set, dependency->folder, dependency->name);
    NodeUse use = {dependency->name, .source = dependency->source, .is_direct = true};
    if (locked) {
        use.version = locked->version;
        use.engines = locked->engines;
        use.source = (Source){lockfile->file, locked->line};
        if (!use.engines.length && str_equal(installed.version, use.version))
            use.engines = installed.engines;
    } else if (installed.version.length && allows(arena, dependency, installed.version)) {
        use.version = installed.version;
        use.engines = installed.engines;
    } else {
        use.version = newest_allowed(arena, dependency->constraint);
        use.is_guessed = true;
    }
    return use;
}

static void trace_optional(Arena *arena, const PackageSet *set)
{
    NodeSet *node = node_set(set);
    StrList required = {0};
    StrList optional = {0};
    FOR_EACH (const Dependency, dependency, set->dependencies)
        LIST_PUSH(arena, &required, dependency->name);
    FOR_EACH (const NodeManifest, manifest, node->manifests) {
        MemberList entries = limited_members(value_get(manifest->value, "optionalDependencies"));
        FOR_EACH (const Member, entry, entries)
            LIST_PUSH(arena, &optional, entry->key);
    }
    lockfile_trace_optional(arena, &node->lockfile, required, optional);
}

NodeUseList node_uses(const CheckContext *check, const PackageSet *set)
{
    Arena *arena = check->arena;
    const NodeSet *node = node_set(set);
    bool omits_development = node_omits_development(check, set);
    NodeUseList uses = {0};
    Map seen = {0};
    FOR_EACH (const Dependency, dependency, set->dependencies) {
        Str key = str_format(arena, "%.*s %.*s", STR_ARG(dependency->name),
                             STR_ARG(dependency->constraint.text));
        void **slot = map_slot(arena, &seen, key);
        if (*slot || map_get(&node->from_elsewhere, dependency->name) ||
            (omits_development && dependency->is_for_development))
            continue;
        *slot = &uses;
        LIST_PUSH(arena, &uses, direct_use(check, set, dependency));
    }
    /* Only some lockfiles say what is there for development alone. */
    if (omits_development)
        return uses;

    if (str_is_one_of(set->manager, "yarn bun"))
        trace_optional(arena, set);
    FOR_EACH (LockedPackage *const, item, node->lockfile.packages) {
        const LockedPackage *package = *item;
        if (!package->is_optional && !map_get(&node->from_elsewhere, package->name))
            LIST_PUSH(arena, &uses,
                      (NodeUse){package->name, package->version, package->engines,
                                (Source){node->lockfile.file, package->line},
                                .may_compile = package->may_compile});
    }
    return uses;
}
