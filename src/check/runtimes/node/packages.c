#include "check/runtimes/node/node.h"
#include "check/runtimes/node/node_set.h"

/* The files at the top of the workspace, which can change what a member's range means. */
typedef struct WorkspaceFiles {
    const Value *manifest;
    const Value *pnpm_settings;
} WorkspaceFiles;

/* Keys are names, or selectors around one: "a>name", "name@<2". */
static bool table_mentions(const Value *table, Str name)
{
    MemberList members = limited_members(table);
    FOR_EACH (const Member, member, members)
        if (str_find(member->key, name) != STR_NOT_FOUND)
            return true;
    return false;
}

static bool is_overridden(const WorkspaceFiles *top, Str name)
{
    return table_mentions(value_get(top->manifest, "overrides"), name) ||
           table_mentions(value_get(top->manifest, "resolutions"), name) ||
           table_mentions(value_at(top->manifest, "pnpm.overrides"), name) ||
           table_mentions(value_get(top->pnpm_settings, "overrides"), name);
}

static Str catalog_range(const WorkspaceFiles *top, Str catalog, Str name)
{
    const Value *holders[] = {top->pnpm_settings, value_get(top->manifest, "workspaces"),
                              top->manifest};
    bool is_default = !catalog.length || str_is(catalog, "default");
    for (size_t index = 0; index < COUNT_OF(holders); index++) {
        const Member *named = value_member(value_get(holders[index], "catalogs"),
                                           is_default ? STR("default") : catalog);
        const Value *unnamed = is_default ? value_get(holders[index], "catalog") : NULL;
        const Member *entry = value_member(named ? named->value : unnamed, name);
        if (entry)
            return value_text(entry->value);
    }
    return STR_EMPTY;
}

/* Whether it is a link, an address or an alias, and so not the registry's package of that name. */
static bool is_from_elsewhere(Str written)
{
    return str_contains(written, ":") || str_contains(written, "/");
}

/* The range that the installed version must meet. Links, URLs and overrides give none. */
static Str effective_range(const WorkspaceFiles *top, Str name, Str written)
{
    if (is_overridden(top, name))
        return STR_EMPTY;
    if (str_take_prefix(&written, "npm:")) {
        size_t at = str_find_last_char(written, '@');
        return at == STR_NOT_FOUND || at == 0 ? STR_EMPTY : str_skip(written, at + 1);
    }
    return is_from_elsewhere(written) ? STR_EMPTY : written;
}

/* The name becomes a path below node_modules, and must stay there. */
static bool is_package_name(Str name)
{
    Str scope = STR("unscoped");
    if (str_take_prefix(&name, "@") && !str_cut(name, "/", &scope, &name))
        return false;
    return need_is_program_name(scope) && need_is_program_name(name);
}

/* npm knows neither of these, so without a lockfile of its own it gives way to one that does. */
static void read_protocol(const ProjectPart *part, PackageSet *set, Str written, Source source)
{
    static const struct {
        const char *protocol;
        const char *manager;
        const char *versions;
    } protocols[] = {
        {"workspace:", "yarn", ">=2"}, {"workspace:", "pnpm", ">=4"},
        {"workspace:", "bun", ">=1"},  {"catalog:", "bun", ">=1.2.14"},
        {"catalog:", "pnpm", ">=9.5"}, {"catalog:", "yarn", ">=4.10"},
    };
    for (size_t i = 0; i < COUNT_OF(protocols); i++) {
        if (!str_starts_with(written, protocols[i].protocol))
            continue;
        Str manager = str_from(protocols[i].manager);
        if (str_is(set->manager, "npm") && !node_set(set)->lockfile.file.length)
            set->manager = manager;
        if (!str_equal(set->manager, manager))
            continue;
        Need need = need_range(manager, ORIGIN_IMPLIED, source, DIALECT_NPM,
                               str_from(protocols[i].versions));
        need.reason = str_format(part->reader.arena, "the %s protocol", protocols[i].protocol);
        part_declare(part, need);
    }
}

static void declare_ssh(const ProjectPart *part, Str package, Source source, bool is_certain)
{
    Need ssh = need_presence(STR("ssh"), ORIGIN_DEPENDENCY, source);
    ssh.reason = package;
    ssh.is_optional = !is_certain;
    part_declare(part, ssh);
}

static void begin_set(const ProjectPart *part, PackageSet *set, Str manager)
{
    const Reader *reader = &part->reader;
    NodeSet *node = set->details = ARENA_NEW(reader->arena, NodeSet);
    set->manager = manager;
    node->settings = node_settings_read(part, manager);
    Str lockfile = node_manager_lockfile(part, manager);
    node->has_lockfile =
        lockfile.length || (str_is(manager, "deno") && part_has(part, "deno.lock"));
    node->lockfile = lockfile_read(reader, lockfile);
    FOR_EACH (LockedPackage *, package, node->lockfile.packages)
        if ((*package)->is_over_ssh && !(*package)->is_optional)
            declare_ssh(part, (*package)->name, (Source){node->lockfile.file, (*package)->line},
                        true);
}

/* Deno 2 leaves the dependencies of a package.json to `deno install`, unless it is told otherwise.
 */
static bool deno_installs_as_it_runs(const ProjectPart *part)
{
    Str folder = part->is_member ? part->workspace : part->folder;
    Str text = STR_EMPTY;
    Str file = reader_find(&part->reader, folder, "deno.json deno.jsonc");
    if (!file.length || !reader_text(&part->reader, file, &text) || !str_trim(text).length)
        return false;
    const Value *setting =
        value_get(reader_parse(&part->reader, file, SYNTAX_JSON_WITH_COMMENTS), "nodeModulesDir");
    return setting && !str_is(value_text(setting), "manual");
}

void node_packages_read(const ProjectPart *part, const Value *manifest, Str manager)
{
    Arena *arena = part->reader.arena;
    PackageSet *set = str_is(manager, "deno") && deno_installs_as_it_runs(part)
                          ? NULL
                          : part_packages(part, &node_ecosystem);
    if (!set)
        return;
    if (!set->details)
        begin_set(part, set, manager);
    NodeSet *node = node_set(set);
    Str file = part_path(part, "package.json");
    LIST_PUSH(arena, &node->manifests, (NodeManifest){part->folder, file, manifest});
    WorkspaceFiles top = {node->manifests.items[0].value, node->settings.pnpm_workspace};

    static const char *const fields[] = {"dependencies", "devDependencies"};
    for (size_t field = 0; field < COUNT_OF(fields); field++) {
        MemberList entries = limited_members(value_get(manifest, fields[field]));
        FOR_EACH (const Member, entry, entries) {
            /* A name in two lists is installed once, and the managers disagree on which wins. */
            bool is_twice = value_member(value_get(manifest, fields[1 - field]), entry->key);
            if (!is_package_name(entry->key) || (is_twice && field > 0) ||
                value_member(value_get(manifest, "optionalDependencies"), entry->key))
                continue;
            Source source = {file, entry->line};
            Str written = value_text(entry->value);
            read_protocol(part, set, written, source);
            if (str_take_prefix(&written, "catalog:"))
                written = catalog_range(&top, written, entry->key);
            if (git_address_is_ssh(written))
                declare_ssh(part, entry->key, source,
                            str_is(manager, "yarn") || !git_address_is_hosted(written));
            if (is_from_elsewhere(written))
                *map_slot(arena, &node->from_elsewhere, entry->key) = set;
            Str range = is_twice ? STR_EMPTY : effective_range(&top, entry->key, written);
            LIST_PUSH(arena, &set->dependencies,
                      (Dependency){.name = entry->key,
                                   .constraint = {DIALECT_NPM, range},
                                   .source = source,
                                   .folder = part->folder,
                                   .is_for_development = field > 0});
        }
    }
}
