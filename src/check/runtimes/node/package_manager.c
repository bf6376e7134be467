#include "base/ascii.h"
#include "check/runtimes/node/node.h"
#include "platform/path.h"

/* A stray `npm install` leaves the commonest wrong lockfile, so npm's counts last. */
static const struct {
    const char *manager;
    const char *lockfiles;
} MANAGERS[] = {
    {"pnpm", "pnpm-lock.yaml"},
    {"yarn", "yarn.lock"},
    {"bun", "bun.lock bun.lockb"},
    {"aube", "aube-lock.yaml"},
    {"npm", "npm-shrinkwrap.json package-lock.json"},
};

bool node_is_manager(Str name)
{
    for (size_t index = 0; index < COUNT_OF(MANAGERS); index++)
        if (str_is(name, MANAGERS[index].manager))
            return true;
    return false;
}

const char *node_manager_at(size_t index)
{
    return index < COUNT_OF(MANAGERS) ? MANAGERS[index].manager : NULL;
}

Str node_manager_lockfile(const ProjectPart *part, Str manager)
{
    for (size_t index = 0; index < COUNT_OF(MANAGERS); index++)
        if (str_is(manager, MANAGERS[index].manager))
            return reader_find(&part->reader, part->folder, MANAGERS[index].lockfiles);
    return STR_EMPTY;
}

MemberList node_dev_engines(Arena *arena, const Value *manifest, const char *field)
{
    const Member *member = value_member(value_get(manifest, "devEngines"), str_from(field));
    MemberList entries = {0};
    if (member && value_is(member->value, VALUE_ARRAY))
        return limited_members(member->value);
    if (member)
        LIST_PUSH(arena, &entries, *member);
    return entries;
}

/* "pnpm@9.1.0+sha512.abc". False unless it names a manager. */
static bool parse_package_manager(const Value *manifest, Str *name, Str *version)
{
    *version = STR_EMPTY;
    str_cut(value_text(value_get(manifest, "packageManager")), "@", name, version);
    str_cut(*version, "+", version, NULL);
    return node_is_manager(*name);
}

/* "please-use-yarn" and "<0" are common ways to forbid a manager rather than ask for it. */
static bool is_welcome(Arena *arena, const Value *range)
{
    Constraint constraint = {DIALECT_NPM, value_text(range)};
    Str lowest;
    return range && constraint_is_valid(arena, constraint) &&
           constraints_lowest_match(arena, (ConstraintList){&constraint, 1, 1}, &lowest);
}

/* The manager that the folder's own files show, or the empty string. */
static Str named_manager(const ProjectPart *part, const Value *manifest)
{
    Arena *arena = part->reader.arena;
    Str name;
    Str version;
    if (parse_package_manager(manifest, &name, &version))
        return name;
    MemberList entries = node_dev_engines(arena, manifest, "packageManager");
    Str first = entries.count ? value_text(value_get(entries.items[0].value, "name")) : STR_EMPTY;
    if (entries.count == 1 && node_is_manager(first))
        return first;
    for (size_t index = 0; index < COUNT_OF(MANAGERS); index++)
        if (reader_find(&part->reader, part->folder, MANAGERS[index].lockfiles).length)
            return str_from(MANAGERS[index].manager);
    if (node_is_manager(first))
        return first;
    if (part_has(part, "pnpm-workspace.yaml"))
        return STR("pnpm");
    if (reader_find(&part->reader, part->folder, "deno.json deno.jsonc deno.lock").length)
        return STR("deno");

    const Value *engines = value_get(manifest, "engines");
    if (is_welcome(arena, value_get(engines, "npm")))
        return STR("npm");
    for (size_t index = 0; index < COUNT_OF(MANAGERS); index++)
        if (is_welcome(arena, value_get(engines, MANAGERS[index].manager)) ||
            value_get(value_get(manifest, "volta"), MANAGERS[index].manager))
            return str_from(MANAGERS[index].manager);
    return STR_EMPTY;
}

static Str manager_in(const ProjectPart *part, Str folder)
{
    ProjectPart there = {.reader = part->reader, .folder = folder};
    return named_manager(&there, node_manifest(&there));
}

static bool is_of_number(char byte)
{
    return ascii_is_digit(byte) || byte == '.';
}

/* The releases of a manager that can read its lockfile, by what the file's start says of itself.
 * Others refuse a frozen install, and otherwise resolve every package anew. */
static Str readers_of(const ProjectPart *part, Str lockfile)
{
    static const struct {
        const char *file;
        const char *mark;
        const char *formats; /* that follow the mark; NULL for any */
        const char *readers;
    } formats[] = {
        {"yarn.lock", "__metadata:", "4", ">=2 <3.1"},
        {"yarn.lock", "__metadata:", "5", "3.1"},
        {"yarn.lock", "__metadata:", "6", ">=3.2 <4"},
        {"yarn.lock", "__metadata:", "8", ">=4 <4.14"},
        {"yarn.lock", "__metadata:", "9", "4.14"},
        {"yarn.lock", "__metadata:", "10", ">=4.15"},
        {"yarn.lock", "__metadata:", NULL, ">=2"},
        {"yarn.lock", "yarn lockfile v1", NULL, "<2"},
        {"pnpm-lock.yaml", "lockfileVersion:", "9.0", ">=9"},
        {"pnpm-lock.yaml", "lockfileVersion:", "6.0 6.1", ">=7.24 <10"},
        {"pnpm-lock.yaml", "lockfileVersion:", "5.4", "7"},
        {"pnpm-lock.yaml", "lockfileVersion:", "5.3", "6 || 7"},
        {"package-lock.json npm-shrinkwrap.json", "\"lockfileVersion\":", "3", ">=7"},
        {"bun.lock", "\"lockfileVersion\":", NULL, ">=1.1.39"},
    };
    enum { HEADER_SIZE = 512 };
    Str header = reader_start(&part->reader, lockfile, HEADER_SIZE);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        Str rest;
        if (!str_is_one_of(path_name(lockfile), formats[i].file) ||
            !str_cut(header, formats[i].mark, NULL, &rest))
            continue;
        str_take_until(&rest, is_of_number);
        if (!formats[i].formats ||
            str_is_one_of(str_take_while(&rest, is_of_number), formats[i].formats))
            return str_from(formats[i].readers);
    }
    return STR_EMPTY;
}

static void read_lockfiles(const ProjectPart *part, Str manager_in_use)
{
    for (size_t index = 0; index < COUNT_OF(MANAGERS); index++) {
        Str manager = str_from(MANAGERS[index].manager);
        Str file = reader_find(&part->reader, part->folder, MANAGERS[index].lockfiles);
        if (!file.length)
            continue;
        Need need = need_range(manager, ORIGIN_LOCKFILE, (Source){file, 0}, DIALECT_NPM,
                               readers_of(part, file));
        need.is_optional = !str_equal(manager, manager_in_use);
        part_declare(part, need);
    }
}

Str node_manager_read(const ProjectPart *part, const Value *manifest)
{
    Str manager =
        part->is_member ? manager_in(part, part->workspace) : named_manager(part, manifest);
    if (!manager.length && part->folder.length)
        manager = manager_in(part, STR_EMPTY);
    if (!manager.length)
        manager = STR("npm");
    if (part->is_member)
        return manager;

    Str file = part_path(part, "package.json");
    Str name;
    Str version;
    if (parse_package_manager(manifest, &name, &version) && version.length) {
        Source source = source_of(file, value_get(manifest, "packageManager"));
        Need need = need_pin(name, ORIGIN_DECLARATION, source, version);
        need.constraint.dialect = DIALECT_NPM;
        part_declare(part, need);
    }
    read_lockfiles(part, manager);
    /* Where devEngines names the manager, it also says how much its absence matters. */
    if (!value_at(manifest, "devEngines.packageManager") || str_is(manager, "npm"))
        part_declare(part, need_presence(
                               manager, str_is(manager, "npm") ? ORIGIN_COMPANION : ORIGIN_MANIFEST,
                               (Source){file, 0}));
    return manager;
}
