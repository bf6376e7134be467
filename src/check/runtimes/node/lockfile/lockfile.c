#include "catalog/dependencies/npm.h"
#include "check/runtimes/node/lockfile/draft.h"
#include "platform/path.h"

enum {
    KEPT_LIMIT = LOCKFILE_PACKAGE_LIMIT + 5000,
    EDGE_LIMIT = 10 * LOCKFILE_PACKAGE_LIMIT,
    VERSION_LIMIT = 200, /* of one package */
    FIELD_LIMIT = 256,
};

struct LockedName {
    LockedPackage *versions;
    size_t version_count;
    LIST(LockedName *) children; /* that some version of it requires */
    size_t optional_for;         /* the last entry that could do without it */
    bool has_parent;
    bool is_required;
};

static Str text_of(const Buffer *field)
{
    return (Str){field->data, field->length};
}

static Str copy_of(const Buffer *field)
{
    return field->length ? str_copy(field->arena, text_of(field)) : STR_EMPTY;
}

static LockedName *name_in(Draft *draft, Str name)
{
    LockedName *known = map_get(&draft->lockfile.names, name);
    if (known)
        return known;
    void **slot = map_slot(draft->arena, &draft->lockfile.names, str_copy(draft->arena, name));
    return *slot = ARENA_NEW(draft->arena, LockedName);
}

static bool is_worth_keeping(Draft *draft)
{
    if (draft->kept_count < LOCKFILE_PACKAGE_LIMIT)
        return true;
    if (draft->kept_count == KEPT_LIMIT)
        return false;
    if (!draft->known.root)
        draft->known = npm_known_names(draft->arena);
    return map_get(&draft->known, text_of(&draft->name)) ||
           (draft->engines.length && !draft->is_optional &&
            !map_get(&draft->ranges, text_of(&draft->engines)));
}

static void keep(Draft *draft, LockedName *name)
{
    Arena *arena = draft->arena;
    LockedPackage *package = ARENA_NEW(arena, LockedPackage);
    *package = (LockedPackage){
        .name = name->versions ? name->versions->name : copy_of(&draft->name),
        .version = copy_of(&draft->version),
        .engines = copy_of(&draft->engines),
        .os = copy_of(&draft->os),
        .cpu = copy_of(&draft->cpu),
        .line = draft->line,
        .is_optional = draft->is_optional,
        .is_over_ssh = draft->is_over_ssh,
        .may_compile = draft->is_addon && !draft->has_binaries,
        .other_version = name->versions,
    };
    name->versions = package;
    name->version_count++;
    LIST_PUSH(arena, &draft->lockfile.packages, package);
    if (draft->kept_count++ >= LOCKFILE_PACKAGE_LIMIT && !package->is_optional)
        *map_slot(arena, &draft->ranges, package->engines) = package;
    FOR_EACH (LockedName *, child, draft->children)
        if ((*child)->optional_for != draft->entry_count)
            LIST_PUSH(arena, &name->children, *child);
}

void draft_begin(Draft *draft, int line)
{
    if (draft->name.length && draft->version.length) {
        LockedName *name = is_worth_keeping(draft) ? name_in(draft, text_of(&draft->name)) : NULL;
        if (name && name->version_count < VERSION_LIMIT)
            keep(draft, name);
        else
            draft->lockfile.is_partial = true;
    }
    draft->name.length = draft->version.length = draft->engines.length = 0;
    draft->os.length = draft->cpu.length = draft->children.count = 0;
    draft->is_optional = draft->is_over_ssh = draft->is_addon = draft->has_binaries = false;
    draft->line = line;
    draft->entry_count++;
}

void draft_set(Buffer *field, Str text)
{
    field->length = 0;
    if (text.length <= FIELD_LIMIT)
        buffer_add(field, text);
}

Str draft_take_name(Draft *draft, Str text)
{
    size_t at = str_find_char(str_skip(text, 1), '@');
    size_t end = at == STR_NOT_FOUND ? text.length : at + 1;
    draft_set(&draft->name, str_slice(text, 0, end));
    return str_skip(text, end + 1);
}

void draft_notice(Draft *draft, Str name, bool is_optional)
{
    draft->is_addon |= str_is(name, "nan") || str_is(name, "node-addon-api");
    /* Optional dependencies are how a package offers one binary for each system. */
    draft->has_binaries |= is_optional || str_ends_with(name, "pre-gyp") ||
                           str_starts_with(name, "prebuild") || str_ends_with(name, "prebuilds") ||
                           str_starts_with(name, "node-gyp-build");
}

void draft_depend(Draft *draft, Str name, bool is_optional)
{
    draft_notice(draft, name, is_optional);
    draft->lockfile.is_partial |= ++draft->edge_count > EDGE_LIMIT;
    if (draft->lockfile.is_partial || name.length > FIELD_LIMIT)
        return;
    LockedName *child = name_in(draft, name);
    child->has_parent = true;
    if (is_optional)
        child->optional_for = draft->entry_count;
    else
        LIST_PUSH(draft->arena, &draft->children, child);
}

Lockfile lockfile_read(const Reader *reader, Str file)
{
    static const struct {
        const char *names;
        void (*read)(Stream *stream, Draft *draft);
    } formats[] = {
        {"package-lock.json npm-shrinkwrap.json", read_npm_lockfile},
        {"pnpm-lock.yaml", read_pnpm_lockfile},
        {"yarn.lock", read_yarn_lockfile},
        {"bun.lock", read_bun_lockfile},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        Stream *stream =
            str_is_one_of(path_name(file), formats[i].names) ? reader_open(reader, file) : NULL;
        if (!stream)
            continue;
        Buffer field = {.arena = reader->arena};
        Draft draft = {field, field, field, field, field, .arena = reader->arena};
        if (stream_refill(stream))
            formats[i].read(stream, &draft);
        draft_begin(&draft, 0);
        draft.lockfile.file = file;
        return reader_close(reader, stream) ? draft.lockfile : (Lockfile){0};
    }
    return (Lockfile){0};
}

LockedPackage *lockfile_find(const Lockfile *lockfile, Str name)
{
    const LockedName *known = map_get(&lockfile->names, name);
    return known ? known->versions : NULL;
}

void lockfile_trace_optional(Arena *arena, Lockfile *lockfile, StrList required, StrList optional)
{
    LIST(LockedName *) reached = {0};
    FOR_EACH (const Str, name, optional)
        if (lockfile_find(lockfile, *name))
            ((LockedName *)map_get(&lockfile->names, *name))->has_parent = true;
    FOR_EACH (const Str, name, required)
        LIST_PUSH(arena, &reached, map_get(&lockfile->names, *name));
    /* What nothing in the file depends on, a workspace member does. */
    FOR_EACH (LockedPackage *, package, lockfile->packages) {
        LockedName *name = map_get(&lockfile->names, (*package)->name);
        if (!name->has_parent && !lockfile->is_partial)
            LIST_PUSH(arena, &reached, name);
    }
    while (reached.count) {
        LockedName *name = reached.items[--reached.count];
        if (!name || name->is_required)
            continue;
        name->is_required = true;
        FOR_EACH (LockedName *, child, name->children)
            LIST_PUSH(arena, &reached, *child);
    }
    FOR_EACH (LockedPackage *, package, lockfile->packages)
        (*package)->is_optional |=
            !((LockedName *)map_get(&lockfile->names, (*package)->name))->is_required;
}

bool git_address_is_ssh(Str address)
{
    return str_starts_with(address, "git+ssh://") || str_starts_with(address, "ssh://") ||
           (str_starts_with(address, "git@") && str_contains(address, ":"));
}

bool git_address_is_hosted(Str address)
{
    return str_contains(address, "@github.com") || str_contains(address, "@gitlab.com") ||
           str_contains(address, "@bitbucket.org");
}
