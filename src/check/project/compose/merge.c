#include "check/project/compose/compose.h"

#include "check/project/docker.h"
#include "platform/path.h"
#include "platform/trace.h"

/* Each list is in the order that compose prefers. */
static const char base_names[] = COMPOSE_FILES;
static const char override_names[] = "compose.override.yml compose.override.yaml "
                                     "docker-compose.override.yml docker-compose.override.yaml";

static const char *const list_keys[COMPOSE_LIST_COUNT] = {
    [COMPOSE_PORTS] = "ports",        [COMPOSE_PROFILES] = "profiles",
    [COMPOSE_ENV_FILES] = "env_file", [COMPOSE_SECRETS] = "secrets",
    [COMPOSE_CONFIGS] = "configs",    [COMPOSE_VOLUMES] = "volumes",
};

typedef struct Merger {
    const Reader *reader;
    Compose *compose;
    Map opened;
    Map merged;
    Map env_files;
    Map faulty_files;
    int references;
    int entries;
} Merger;

/* One fault a file is enough to send its owner there. */
static void report(Merger *merger, ComposeEntry entry, const char *cause)
{
    void **slot = map_slot(merger->reader->arena, &merger->faulty_files, entry.file->path);
    if (!*slot)
        reader_problem(merger->reader, source_of(entry.file->path, entry.value), "%s", cause);
    *slot = merger;
}

static ComposeEntry at(ComposeEntry entry, const char *key)
{
    return (ComposeEntry){entry.file, value_get(entry.value, key)};
}

static bool is_reset(const Value *value)
{
    return value && str_is(value->tag, "!reset");
}

static bool replaces(const Value *value)
{
    return is_reset(value) || (value && str_is(value->tag, "!override"));
}

/* The members or items that `entry` contributes, if it is of the type it should be. */
static MemberList contents(Merger *merger, ComposeEntry entry, ValueType type, const char *cause)
{
    if (!entry.value || entry.value->type == VALUE_NULL || is_reset(entry.value))
        return (MemberList){0};
    if (entry.value->type == type)
        return entry.value->members;
    report(merger, entry, cause);
    return (MemberList){0};
}

static ComposeEntryList one_or_several(Arena *arena, ComposeEntry entry)
{
    ComposeEntryList entries = {0};
    if (value_is(entry.value, VALUE_STRING))
        LIST_PUSH(arena, &entries, entry);
    MemberList items = limited_members(entry.value);
    FOR_EACH (const Member, item, items)
        LIST_PUSH(arena, &entries, (ComposeEntry){entry.file, item->value});
    return entries;
}

/* The project file that `text` names from `folder`; empty for one that is remote, outside the
 * project, named by a variable or not there. */
static Str resolve(const Merger *merger, Str folder, Str text)
{
    Str path = path_absolute(merger->reader->arena, folder, text);
    bool is_followed = text.length && !str_contains(text, "$") && !path_is_absolute(path) &&
                       !str_starts_with(path, "../") &&
                       reader_kind(merger->reader, path) != FILE_MISSING;
    return is_followed ? path : STR_EMPTY;
}

static Str resolve_input(Merger *merger, ComposeEntry reference, ComposeInput input)
{
    Str path = resolve(merger, reference.file->folder, value_text(reference.value));
    if (!path.length)
        compose_add_input(merger->reader->arena, merger->compose, reference, input);
    return path;
}

/* A file keeps the folder and the variables with which it was first reached. */
static const ComposeFile *open_file(Merger *merger, Str path, Str folder, EnvScope scope)
{
    Arena *arena = merger->reader->arena;
    void **slot = map_slot(arena, &merger->opened, path);
    if (!*slot) {
        ComposeFile *file = *slot = ARENA_NEW(arena, ComposeFile);
        *file = (ComposeFile){path, folder, scope, reader_parse(merger->reader, path, SYNTAX_YAML)};
        LIST_PUSH(arena, &merger->compose->files, file);
    }
    return *slot;
}

static bool count_reference(Merger *merger, ComposeEntry reference)
{
    if (++merger->references <= COMPOSE_REFERENCE_LIMIT)
        return true;
    report(merger, reference, "`extends` or `include` goes in a circle or too far");
    return false;
}

static void add_entry(Merger *merger, ComposeEntryList *entries, ComposeEntry entry)
{
    if (++merger->entries <= COMPOSE_ENTRY_LIMIT)
        LIST_PUSH(merger->reader->arena, entries, entry);
    else
        report(merger, entry, "there are too many `ports`, `volumes` and such entries to check");
}

static void merge_list(Merger *merger, ComposeService *service, ComposeList which,
                       ComposeEntry definition)
{
    ComposeEntry list = at(definition, list_keys[which]);
    if (replaces(list.value))
        service->lists[which].count = 0;
    if (!list.value || is_reset(list.value))
        return;
    if (which == COMPOSE_ENV_FILES && value_is(list.value, VALUE_STRING)) {
        add_entry(merger, &service->lists[which], list);
        return;
    }
    Str cause = str_format(merger->reader->arena, "`%s` must be a list", list_keys[which]);
    MemberList items = contents(merger, list, VALUE_ARRAY, cause.data);
    for (size_t index = 0; index < items.count && merger->entries <= COMPOSE_ENTRY_LIMIT; index++)
        add_entry(merger, &service->lists[which],
                  (ComposeEntry){list.file, items.items[index].value});
}

static void merge_service(Merger *merger, ComposeService *service, ComposeEntry definition);

static void merge_base(Merger *merger, ComposeService *service, ComposeEntry extends)
{
    const ComposeFile *file = extends.file;
    if (at(extends, "file").value) {
        Str path = resolve_input(merger, at(extends, "file"), (ComposeInput){"extended file"});
        if (!path.length)
            return;
        file = open_file(merger, path, path_parent(path), file->scope);
    }
    Str name = value_text(value_is(extends.value, VALUE_OBJECT) ? at(extends, "service").value
                                                                : extends.value);
    const Member *base = value_member(value_get(file->document, "services"), name);
    bool ends_chain = base && !value_get(base->value, "extends");
    if (base && (ends_chain || count_reference(merger, extends)))
        merge_service(merger, service, (ComposeEntry){file, base->value});
}

static void merge_service(Merger *merger, ComposeService *service, ComposeEntry definition)
{
    if (replaces(definition.value))
        *service = (ComposeService){.name = service->name};
    if (!contents(merger, definition, VALUE_OBJECT, "a service must be a mapping").count)
        return;
    if (at(definition, "extends").value)
        merge_base(merger, service, at(definition, "extends"));
    LIST_PUSH(merger->reader->arena, &service->definitions, definition);
    for (ComposeList which = 0; which < COMPOSE_LIST_COUNT; which++)
        merge_list(merger, service, which, definition);
}

static ComposeService *service_named(Arena *arena, Compose *compose, Str name)
{
    void **slot = map_slot(arena, &compose->services_by_name, name);
    if (!*slot) {
        ComposeService *service = *slot = ARENA_NEW(arena, ComposeService);
        service->name = name;
        LIST_PUSH(arena, &compose->services, service);
    }
    return *slot;
}

/* `scope` with the variables of one more file, which give way to those that it has. */
static EnvScope widen(Merger *merger, EnvScope scope, Str path)
{
    const Reader *reader = merger->reader;
    if (!path.length || !reader_has(reader, STR_EMPTY, str_to_c(reader->arena, path)))
        return scope;
    EnvFolder *folder = ARENA_NEW(reader->arena, EnvFolder);
    *folder = (EnvFolder){.path = scope.folder->path, .examples = scope.folder->examples};
    FOR_EACH (const EnvFile, file, scope.folder->files)
        LIST_PUSH(reader->arena, &folder->files, *file);
    void **slot = map_slot(reader->arena, &merger->env_files, path);
    if (!*slot) {
        EnvFile *file = *slot = ARENA_NEW(reader->arena, EnvFile);
        *file = env_file_read(reader, path);
    }
    LIST_PUSH(reader->arena, &folder->files, *(EnvFile *)*slot);
    scope.folder = folder;
    return scope;
}

static EnvScope included_scope(Merger *merger, ComposeEntry include, Str folder)
{
    const Reader *reader = merger->reader;
    EnvScope scope = include.file->scope;
    ComposeEntryList files = one_or_several(reader->arena, at(include, "env_file"));
    if (!files.count)
        return widen(merger, scope, reader_path(reader, folder, ".env"));
    for (size_t index = files.count; index-- > 0 && count_reference(merger, include);)
        scope = widen(merger, scope,
                      resolve_input(merger, files.items[index],
                                    (ComposeInput){"env file", .is_env_file = true}));
    return scope;
}

static void merge_file(Merger *merger, Str path, Str folder, EnvScope scope);

/* An entry is a path, or a mapping whose `path` is one or a list of them. */
static void merge_included(Merger *merger, ComposeEntry include)
{
    Arena *arena = merger->reader->arena;
    ComposeEntryList paths = one_or_several(
        arena, value_is(include.value, VALUE_OBJECT) ? at(include, "path") : include);
    if (!paths.count || merger->references > COMPOSE_REFERENCE_LIMIT)
        return;
    Str directory = value_text(at(include, "project_directory").value);
    Str folder = directory.length ? path_absolute(arena, include.file->folder, directory)
                                  : path_parent(path_absolute(arena, include.file->folder,
                                                              value_text(paths.items[0].value)));
    folder = str_is(folder, ".") ? STR_EMPTY : folder;
    FOR_EACH (const ComposeEntry, reference, paths) {
        Str path = resolve_input(merger, *reference, (ComposeInput){"included file"});
        if (path.length && count_reference(merger, include))
            merge_file(merger, path, folder, included_scope(merger, include, folder));
    }
}

static void merge_file(Merger *merger, Str path, Str folder, EnvScope scope)
{
    Arena *arena = merger->reader->arena;
    void **slot = map_slot(arena, &merger->merged, path);
    if (*slot)
        return;
    *slot = merger;
    const ComposeFile *file = open_file(merger, path, folder, scope);
    ComposeEntry top = {file, file->document};
    if (!contents(merger, top, VALUE_OBJECT, "the top level must be a mapping").count)
        return;

    MemberList includes =
        contents(merger, at(top, "include"), VALUE_ARRAY, "`include` must be a list");
    FOR_EACH (const Member, include, includes)
        merge_included(merger, (ComposeEntry){file, include->value});
    MemberList services =
        contents(merger, at(top, "services"), VALUE_OBJECT, "`services` must be a mapping");
    FOR_EACH (const Member, service, services)
        merge_service(merger, service_named(arena, merger->compose, service->key),
                      (ComposeEntry){file, service->value});
}

/* The project's files among those that COMPOSE_FILE lists. Only they are read where it is set. */
static void merge_chosen_files(Merger *merger, EnvScope scope)
{
    Arena *arena = merger->reader->arena;
    Str list = env_scope_get(arena, &scope, STR("COMPOSE_FILE"));
    Str separator = env_scope_get(arena, &scope, STR("COMPOSE_PATH_SEPARATOR"));
    if (!separator.length)
        separator = str_contains(list, ";") ? STR(";") : STR(":");
    trace_conceal("COMPOSE_FILE");
    Str first = STR_EMPTY;
    for (Str name; str_next_field(&list, separator.data[0], &name);) {
        Str path = resolve(merger, scope.folder->path, name);
        first = first.length ? first : path;
        if (path.length)
            merge_file(merger, path, path_parent(first), scope);
    }
    trace_conceal(NULL);
}

static void merge_default_files(Merger *merger, EnvScope scope)
{
    Str folder = scope.folder->path;
    Str base = reader_find(merger->reader, folder, base_names);
    Str override = reader_find(merger->reader, folder, override_names);
    if (base.length)
        merge_file(merger, base, folder, scope);
    if (base.length && override.length)
        merge_file(merger, override, folder, scope);
}

Compose *compose_merge(const Reader *reader, const EnvScope *scope)
{
    Compose *compose = ARENA_NEW(reader->arena, Compose);
    Merger merger = {reader, compose};
    /* Of all the layers, compose reads only the .env beside its file, and in its own dialect. */
    EnvFolder *bare = ARENA_NEW(reader->arena, EnvFolder);
    *bare = (EnvFolder){.path = scope->folder->path, .examples = scope->folder->examples};
    EnvScope own = widen(&merger, (EnvScope){scope->environment, bare},
                         reader_path(reader, bare->path, ".env"));

    compose->folder = own.folder;
    EnvValue chosen;
    if (env_scope_find(&own, STR("COMPOSE_FILE"), &chosen) && chosen.text.length)
        merge_chosen_files(&merger, own);
    else
        merge_default_files(&merger, own);
    if (!compose->files.count)
        return NULL;
    compose->is_concealed = chosen.text.length && chosen.file;
    compose->source = compose->is_concealed ? (Source){chosen.file->path, chosen.entry->line}
                                            : (Source){compose->files.items[0]->path};
    return compose;
}
