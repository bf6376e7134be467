#include "check/runtimes/go/needs.h"

#include "base/ascii.h"
#include "catalog/dependencies/go_modules.h"
#include "check/project/dependency_needs.h"
#include "check/runtimes/go/preamble.h"

enum { USER_LIMIT = 16 };

/* A package that is built. */
typedef struct Visit {
    const GoPackage *package;
    bool is_doubtful;
    StrList importers; /* the first files that import it */
} Visit;

typedef Visit *VisitPointer;

typedef struct Walk {
    Arena *arena;
    GoModule *module;
    CgoMode mode;
    Map index;
    Map versions; /* from a required module's path to its Directive */
    Map visited;
    LIST(VisitPointer) visits;
    size_t followed;
    bool is_doubtful; /* of all that is reached from now on */
    Map subjects;
    NeedList needs;
} Walk;

static void add_need(Walk *walk, Need need, bool is_doubtful)
{
    need.is_optional |= is_doubtful;
    void **slot = map_slot(walk->arena, &walk->subjects,
                           str_format(walk->arena, "%d %d %s %.*s", need.is_optional,
                                      need.library.is_only_loaded, need.systems ? need.systems : "",
                                      STR_ARG(need.subject)));
    if (!*slot)
        LIST_PUSH(walk->arena, &walk->needs, need);
    *slot = walk;
}

static Visit *reach(Walk *walk, const GoPackage *package)
{
    void **slot = map_slot(walk->arena, &walk->visited, package->folder);
    if (!*slot) {
        Visit *visit = *slot = ARENA_NEW(walk->arena, Visit);
        *visit = (Visit){package, walk->is_doubtful};
        LIST_PUSH(walk->arena, &walk->visits, visit);
    }
    return *slot;
}

/* The catalog leaves out the "/v2" of a path. */
static Str without_major_version(Arena *arena, Str path)
{
    Str before, after;
    for (Str rest = path; str_cut(rest, "/v", &before, &after); rest = after) {
        size_t start = (size_t)(after.data - path.data) - 2;
        if (after.length && str_take_while(&after, ascii_is_digit).length &&
            (!after.length || after.data[0] == '/'))
            return str_concat(arena, str_slice(path, 0, start), after);
    }
    return path;
}

static Str version_of(const Walk *walk, Str path)
{
    while (path.length && !map_get(&walk->versions, path))
        path = go_parent_path(path);
    const Directive *requirement = map_get(&walk->versions, path);
    Str version = requirement ? str_skip(requirement->rest, 1) : STR_EMPTY;
    str_cut(version, "-", &version, NULL);
    return version;
}

/* `is_vendored` where its source says what it is built with. */
static void add_known(Walk *walk, Str path, Source source, bool is_vendored)
{
    Str name = without_major_version(walk->arena, path);
    while (name.length && !map_get(&walk->index, name))
        name = go_parent_path(name);
    if (!name.length)
        return;
    DependencyUse use = {name, version_of(walk, path), DIALECT_NPM, source,
                         .is_built = is_vendored};
    if (walk->mode == CGO_ON)
        LIST_PUSH(walk->arena, &use.features, STR("cgo"));
    NeedList needs = dependency_needs(walk->arena, &walk->index, &use);
    FOR_EACH (const Need, need, needs)
        if (need_holds_on(need, walk->module->part->reader.project->host->os))
            add_need(walk, *need, walk->is_doubtful);
}

static void follow_file(Walk *walk, const GoFile *file)
{
    FOR_EACH (const GoImport, import, file->imports) {
        const GoPackage *package = go_module_package(walk->module, import->path);
        if (!package || walk->module->is_vendored)
            add_known(walk, import->path, (Source){file->path, import->line}, package != NULL);
        Visit *visit = package ? reach(walk, package) : NULL;
        if (visit && visit->is_doubtful == walk->is_doubtful && visit->importers.count < USER_LIMIT)
            LIST_PUSH(walk->arena, &visit->importers, file->path);
    }
}

static void follow_own(Walk *walk, bool is_aside)
{
    walk->is_doubtful = is_aside;
    FOR_EACH (const GoPackagePointer, package, walk->module->own)
        if ((*package)->is_aside == is_aside)
            reach(walk, *package);
    for (; walk->followed < walk->visits.count; walk->followed++) {
        const GoPackage *package = walk->visits.items[walk->followed]->package;
        FOR_EACH (const GoFile, file, package->files)
            if (file->is_built[walk->mode])
                follow_file(walk, file);
    }
}

static bool uses_any(const Reader *reader, StrList files, Str package, const Map *names)
{
    FOR_EACH (const Str, file, files)
        if (go_uses_any(reader_start(reader, *file, GO_TEXT_LIMIT), package, names))
            return true;
    return false;
}

/* Without cgo its C files are left out. That does no harm where others take their place, or where
 * nothing refers to what they declare. */
static bool breaks_without_cgo(const Walk *walk, const Visit *visit)
{
    const Reader *reader = &walk->module->part->reader;
    const GoPackage *package = visit->package;
    StrList kept = {0};
    FOR_EACH (const GoFile, file, package->files) {
        if (file->is_built[CGO_OFF] && !file->is_built[CGO_ON])
            return false;
        if (file->is_built[CGO_OFF])
            LIST_PUSH(walk->arena, &kept, file->path);
    }
    bool is_the_point = str_equal(package->folder, walk->module->part->folder);
    if (!kept.count)
        return visit->importers.count || is_the_point;
    Map names = {0};
    FOR_EACH (const GoFile, file, package->files)
        if (!file->is_built[CGO_OFF])
            go_add_declared(walk->arena, reader_start(reader, file->path, GO_TEXT_LIMIT), &names);
    return (str_is(package->name, "main") && map_get(&names, STR("main"))) ||
           uses_any(reader, kept, STR_EMPTY, &names) ||
           uses_any(reader, visit->importers, package->name, &names);
}

static void add_own_needs(Walk *walk, const Visit *visit)
{
    Source source = {0};
    FOR_EACH (const GoFile, file, visit->package->files)
        FOR_EACH (const GoImport, import, file->imports)
            if (!source.line && file->is_built[CGO_ON] && str_is(import->path, "C"))
                source = (Source){file->path, import->line};
    if (!source.line || (walk->mode == CGO_OFF && !breaks_without_cgo(walk, visit)))
        return;
    NeedList needs =
        walk->mode == CGO_ON ? cgo_preamble_needs(walk->module, visit->package) : (NeedList){0};
    LIST_PUSH(walk->arena, &needs, need_presence(STR("cc"), ORIGIN_DEPENDENCY, source));
    FOR_EACH (Need, need, needs) {
        need->reason = STR("cgo");
        add_need(walk, *need, visit->is_doubtful);
    }
}

NeedList go_module_needs(GoModule *module, CgoMode mode)
{
    Arena *arena = module->part->reader.arena;
    Walk walk = {arena, module, mode, dependencies_index(arena, go_module_dependencies)};
    FOR_EACH (Directive, directive, module->directives)
        if (str_is(directive->verb, "require"))
            *map_slot(arena, &walk.versions, directive->argument) = directive;
    follow_own(&walk, false);
    follow_own(&walk, true);
    FOR_EACH (const VisitPointer, visit, walk.visits)
        add_own_needs(&walk, *visit);
    /* These serve some dependency, but perhaps only on another system or under a tag. */
    FOR_EACH (const Directive, directive, module->directives)
        if (directive->is_indirect && mode == CGO_ON && !module->is_vendored)
            add_known(&walk, directive->argument,
                      (Source){part_path(module->part, "go.mod"), directive->line}, false);
    return walk.needs;
}
