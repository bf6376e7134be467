#include "check/runtimes/rust/packages.h"

#include "check/runtimes/rust/target.h"
#include "formats/glob.h"
#include "platform/path.h"

/* For reader_spend: of comparing a path, and of a name. */
enum { PATH_WORK = 32, NAME_WORK = 2 };

/* A feature to turn on. The empty one stands for the package itself. */
typedef struct Activation {
    CargoPackage *package;
    Str feature;
} Activation;

typedef struct Resolver {
    Arena *arena;
    const Reader *reader;
    LIST(Activation) pending;
} Resolver;

static const Value *manifest_in(const Reader *reader, Str folder)
{
    return reader_parse(reader, reader_path(reader, folder, "Cargo.toml"), SYNTAX_TOML);
}

/* Cargo also counts path dependencies as members, so the top can lie above the project's root. */
Str cargo_workspace_folder(const ProjectPart *part)
{
    const Reader *reader = &part->reader;
    const Project *project = reader->project;
    Str above = project->git_root.length ? path_below(project->git_root, project->root) : STR_EMPTY;
    Str folder = part->folder;
    for (Str name; !value_get(manifest_in(reader, folder), "workspace");) {
        if (folder.length && !str_starts_with(folder, ".."))
            folder = path_parent(folder);
        else if (str_next_field(&above, '/', &name))
            folder = reader_path(reader, folder, "..");
        else
            return part->folder;
    }
    return folder;
}

static Str folder_below(Arena *arena, Str base, Str path)
{
    Str folder = path_absolute(arena, base, str_replace(arena, path, "\\", STR("/")));
    return str_is(folder, ".") ? STR_EMPTY : folder;
}

static CargoPackage *package_in(CargoWorkspace *workspace, Str folder)
{
    const Reader *reader = &workspace->part->reader;
    void **slot = map_slot(reader->arena, &workspace->by_folder, folder);
    if (*slot || workspace->packages.count == LIST_LENGTH_LIMIT ||
        !reader_is_in_checkout(reader, folder))
        return *slot;
    const Value *manifest = manifest_in(reader, folder);
    if (!value_get(manifest, "package"))
        return NULL;
    CargoPackage *package = *slot = ARENA_NEW(reader->arena, CargoPackage);
    *package = (CargoPackage){value_text(value_at(manifest, "package.name")), folder,
                              reader_path(reader, folder, "Cargo.toml"), manifest};
    LIST_PUSH(reader->arena, &workspace->packages, package);
    return package;
}

static void add_features(Arena *arena, const Value *entry, StrList *features)
{
    MemberList items = limited_members(value_get(entry, "features"));
    FOR_EACH (const Member, item, items)
        LIST_PUSH(arena, features, value_text(item->value));
}

static const Value *defaults_setting(const Value *entry)
{
    const Value *setting = value_get(entry, "default-features");
    return setting ? setting : value_get(entry, "default_features");
}

static Requirement read_requirement(CargoWorkspace *workspace, const CargoPackage *package,
                                    const Member *member)
{
    Arena *arena = workspace->part->reader.arena;
    const Value *own = member->value;
    const Member *shared =
        value_is_true(value_get(own, "workspace"))
            ? value_member(value_get(workspace->table, "dependencies"), member->key)
            : NULL;
    const Value *entry = shared ? shared->value : own;
    const Value *renamed = value_get(entry, "package");
    Requirement requirement = {
        .key = member->key,
        .name = renamed ? value_text(renamed) : member->key,
        .version = value_text(value_is(entry, VALUE_STRING) ? entry : value_get(entry, "version")),
        .source = {package->file, member->line},
        .is_optional = value_is_true(value_get(own, "optional")),
    };
    add_features(arena, entry, &requirement.features);
    if (shared)
        add_features(arena, own, &requirement.features);
    const Value *defaults = defaults_setting(entry);
    if (!defaults || value_is_true(defaults) || value_is_true(defaults_setting(own)))
        LIST_PUSH(arena, &requirement.features, STR("default"));
    Str path = value_text(value_get(entry, "path"));
    if (path.length)
        requirement.local = package_in(
            workspace, folder_below(arena, shared ? workspace->folder : package->folder, path));
    return requirement;
}

static void read_requirements(CargoWorkspace *workspace, CargoPackage *package, const Value *tables,
                              bool applies)
{
    MemberList all = limited_members(tables);
    FOR_EACH (const Member, table, all) {
        Str kind = table->key;
        MemberList entries = str_take_suffix(&kind, "dependencies") ? limited_members(table->value)
                                                                    : (MemberList){0};
        FOR_EACH (const Member, entry, entries) {
            if (package->requirements.count == LIST_LENGTH_LIMIT)
                return;
            Requirement requirement = read_requirement(workspace, package, entry);
            requirement.is_for_build_script = str_starts_with(kind, "build");
            requirement.applies = applies && !str_starts_with(kind, "dev");
            LIST_PUSH(workspace->part->reader.arena, &package->requirements, requirement);
        }
    }
}

/* The folders that a pattern of `members` names. */
static StrList expand(const CargoWorkspace *workspace, Str pattern)
{
    const Reader *reader = &workspace->part->reader;
    StrList folders = {0};
    LIST_PUSH(reader->arena, &folders, workspace->folder);
    for (Str name; str_next_field(&pattern, '/', &name);) {
        StrList below = {0};
        bool is_wild =
            str_contains(name, "*") || str_contains(name, "?") || str_contains(name, "[");
        FOR_EACH (const Str, folder, folders) {
            if (!is_wild)
                LIST_PUSH(reader->arena, &below, folder_below(reader->arena, *folder, name));
            FolderEntryList entries = is_wild && reader_is_in_checkout(reader, *folder)
                                          ? reader_list(reader, *folder)
                                          : (FolderEntryList){0};
            if (!reader_spend(reader, workspace->file, PATH_WORK * entries.count))
                return (StrList){0};
            FOR_EACH (const FolderEntry, entry, entries)
                if (entry->kind == FILE_FOLDER && below.count < LIST_LENGTH_LIMIT &&
                    glob_match(name, entry->name) == GLOB_MATCHES)
                    LIST_PUSH(reader->arena, &below,
                              path_join(reader->arena, *folder, entry->name));
        }
        folders = below;
    }
    return folders;
}

static bool is_excluded(const CargoWorkspace *workspace, Str folder)
{
    Arena *arena = workspace->part->reader.arena;
    MemberList paths = limited_members(value_get(workspace->table, "exclude"));
    if (!reader_spend(&workspace->part->reader, workspace->file, PATH_WORK * paths.count))
        return true;
    FOR_EACH (const Member, path, paths)
        if (path_is_within(folder_below(arena, workspace->folder, value_text(path->value)), folder))
            return true;
    return false;
}

static void activate(Resolver *resolver, CargoPackage *package, Str feature)
{
    void **slot = package ? map_slot(resolver->arena, &package->features, feature) : NULL;
    if (slot && !*slot) {
        *slot = package;
        LIST_PUSH(resolver->arena, &resolver->pending, (Activation){package, feature});
    }
}

static void build_by_default(Resolver *resolver, CargoPackage *package)
{
    activate(resolver, package, STR_EMPTY);
    activate(resolver, package, STR("default"));
}

/* `resolver` is NULL for members that are only to be read. */
static void add_members(CargoWorkspace *workspace, const char *list, Resolver *resolver)
{
    MemberList patterns = limited_members(value_get(workspace->table, list));
    FOR_EACH (const Member, pattern, patterns) {
        StrList folders = expand(workspace, value_text(pattern->value));
        FOR_EACH (const Str, folder, folders) {
            CargoPackage *package =
                is_excluded(workspace, *folder) ? NULL : package_in(workspace, *folder);
            if (resolver)
                build_by_default(resolver, package);
        }
    }
}

static void enable(Resolver *resolver, Requirement *requirement)
{
    requirement->is_enabled = true;
    activate(resolver, requirement->local, STR_EMPTY);
    FOR_EACH (const Str, feature, requirement->features)
        activate(resolver, requirement->local, *feature);
}

bool cargo_feature_of_dependency(Str item, Str *key, Str *feature)
{
    bool has_feature = str_cut(item, "/", key, feature);
    str_take_suffix(key, "?");
    return has_feature;
}

static void apply_item(Resolver *resolver, CargoPackage *package, Str item)
{
    Str key, feature;
    bool has_feature = cargo_feature_of_dependency(item, &key, &feature);
    bool is_weak = str_contains(item, "?/");
    if (!has_feature && !str_take_prefix(&key, "dep:")) {
        activate(resolver, package, item);
        return;
    }
    FOR_EACH (Requirement, requirement, package->requirements) {
        if (!requirement->applies || !str_equal(requirement->key, key))
            continue;
        if (has_feature)
            LIST_PUSH(resolver->arena, &requirement->features, feature);
        if (has_feature && !is_weak && requirement->is_optional)
            activate(resolver, package, key);
        if ((!is_weak || requirement->is_enabled) &&
            reader_spend(resolver->reader, package->file, NAME_WORK * requirement->features.count))
            enable(resolver, requirement);
    }
}

static void apply(Resolver *resolver, Activation activation)
{
    CargoPackage *package = activation.package;
    const Member *feature =
        value_member(value_get(package->manifest, "features"), activation.feature);
    package->is_built = true;
    MemberList items = limited_members(feature ? feature->value : NULL);
    if (!reader_spend(resolver->reader, package->file,
                      NAME_WORK * (items.count + 1) * package->requirements.count))
        return;
    FOR_EACH (const Member, item, items)
        apply_item(resolver, package, value_text(item->value));
    /* An optional dependency is a feature too, unless another has its name. */
    FOR_EACH (Requirement, requirement, package->requirements)
        if (requirement->applies && !feature &&
            str_equal(activation.feature, requirement->is_optional ? requirement->key : STR_EMPTY))
            enable(resolver, requirement);
}

CargoWorkspace cargo_workspace_read(const ProjectPart *part, Str triple)
{
    const Reader *reader = &part->reader;
    Str top = cargo_workspace_folder(part);
    CargoWorkspace workspace = {part, top, reader_path(reader, top, "Cargo.toml"),
                                value_get(manifest_in(reader, top), "workspace"), triple};
    Resolver resolver = {reader->arena, reader};
    CargoPackage *own = package_in(&workspace, part->folder);
    bool has_defaults =
        str_equal(top, part->folder) && value_get(workspace.table, "default-members");
    add_members(&workspace, "members", own || has_defaults ? NULL : &resolver);
    if (has_defaults)
        add_members(&workspace, "default-members", &resolver);
    else
        build_by_default(&resolver, own);

    for (size_t i = 0; i < workspace.packages.count; i++) {
        CargoPackage *package = workspace.packages.items[i];
        read_requirements(&workspace, package, package->manifest, true);
        MemberList targets = limited_members(value_get(package->manifest, "target"));
        FOR_EACH (const Member, target, targets)
            read_requirements(&workspace, package, target->value,
                              rust_target_matches(triple, NULL, target->key));
    }
    for (size_t i = 0; i < resolver.pending.count; i++)
        apply(&resolver, resolver.pending.items[i]);
    return workspace;
}

const Value *cargo_package_field(const CargoWorkspace *workspace, const CargoPackage *package,
                                 const char *name, Source *source)
{
    const Value *value = value_get(value_get(package->manifest, "package"), name);
    bool is_inherited = value_is_true(value_get(value, "workspace"));
    if (is_inherited)
        value = value_get(value_get(workspace->table, "package"), name);
    *source = source_of(is_inherited ? workspace->file : package->file, value);
    return value;
}
