#include "check/project/services/packages.h"

#include "base/ascii.h"
#include "check/project/script_text.h"
#include "platform/path.h"

static const struct {
    const char *file;
    Syntax syntax;
    Registry registry;
    const char *section;
    bool is_for_development;
} sections[] = {
    {"package.json", SYNTAX_JSON, REGISTRY_NPM, "dependencies"},
    {"package.json", SYNTAX_JSON, REGISTRY_NPM, "devDependencies", true},
    {"pyproject.toml", SYNTAX_TOML, REGISTRY_PYPI, "project.dependencies"},
    {"pyproject.toml", SYNTAX_TOML, REGISTRY_PYPI, "tool.poetry.dependencies"},
    {"Pipfile", SYNTAX_TOML, REGISTRY_PYPI, "packages"},
    {"composer.json", SYNTAX_JSON, REGISTRY_PACKAGIST, "require"},
    {"Cargo.toml", SYNTAX_TOML, REGISTRY_CRATES, "dependencies"},
};

/* "Django[argon2]>=5" gives "django". */
static Str python_name(Arena *arena, Str requirement)
{
    requirement = str_trim_start(requirement);
    return str_lower(arena, str_take_while(&requirement, ascii_is_name));
}

/* Each of these gives the name that a line depends on, or the empty string. */

static Str from_requirements(Arena *arena, Str line, bool *is_conditional)
{
    *is_conditional = false;
    return python_name(arena, line);
}

/* Any call whose first argument is a name. What is indented lies in a group or a condition. */
static Str from_gemfile(Arena *arena, Str line, bool *is_conditional)
{
    (void)arena;
    *is_conditional = ascii_is_blank(str_at(line, 0)) || str_contains(line, "group") ||
                      str_contains(line, " if ");
    line = str_trim_start(line);
    Str name = STR_EMPTY;
    str_take_while(&line, ascii_is_identifier);
    line = str_trim_start(line);
    return script_take_string(&line, &name) ? name : STR_EMPTY;
}

static Str from_go_mod(Arena *arena, Str line, bool *is_conditional)
{
    *is_conditional = false;
    line = str_trim_start(line);
    str_take_prefix(&line, "require ");
    Str path;
    if (str_contains(line, "// indirect") || !str_next_word(&line, &path))
        return STR_EMPTY;
    Str last = path_name(path);
    uint64_t major;
    bool has_major = str_take_prefix(&last, "v") && str_to_number(last, &major);
    return str_lower(arena, has_major ? path_parent(path) : path);
}

/* runtimeOnly("org.postgresql:postgresql") */
static Str from_gradle(Arena *arena, Str line, bool *is_conditional)
{
    (void)arena;
    *is_conditional = false;
    line = str_trim_start(line);
    if (!str_is_one_of(str_take_while(&line, ascii_is_identifier), "implementation runtimeOnly") ||
        !str_cut(line, ":", NULL, &line))
        return STR_EMPTY;
    return str_take_while(&line, ascii_is_name);
}

static Str from_mix(Arena *arena, Str line, bool *is_conditional)
{
    (void)arena;
    *is_conditional = str_contains(line, "only:") || str_contains(line, "optional:");
    if (str_starts_with(str_trim_start(line), "#") || !str_cut(line, "{:", NULL, &line))
        return STR_EMPTY;
    return str_take_while(&line, ascii_is_name);
}

static const struct {
    const char *files;
    Registry registry;
    Str (*name_in)(Arena *arena, Str line, bool *is_conditional);
} listings[] = {
    {"requirements.txt", REGISTRY_PYPI, from_requirements},
    {"Gemfile", REGISTRY_GEMS, from_gemfile},
    {"go.mod", REGISTRY_GO, from_go_mod},
    {"build.gradle build.gradle.kts", REGISTRY_MAVEN, from_gradle},
    {"mix.exs", REGISTRY_HEX, from_mix},
};

static void add_listings(const Reader *reader, Str folder, PackageList *packages)
{
    for (size_t row = 0; row < COUNT_OF(listings); row++) {
        Str path = reader_find(reader, folder, listings[row].files);
        Str text = STR_EMPTY, line;
        if (path.length)
            reader_text(reader, path, &text);
        for (int number = 1; str_next_line(&text, &line); number++) {
            Package package = {listings[row].registry, .source = {path, number}};
            package.name = listings[row].name_in(reader->arena, line, &package.is_for_development);
            if (package.name.length)
                LIST_PUSH(reader->arena, packages, package);
        }
    }
}

static void add_pom(const Reader *reader, Str folder, PackageList *packages)
{
    Str path = reader_path(reader, folder, "pom.xml");
    MemberList members =
        value_members(value_at(reader_parse(reader, path, SYNTAX_XML), "project.dependencies"));
    FOR_EACH (const Member, member, members) {
        const Value *name = value_get(member->value, "artifactId");
        if (name && !str_is(value_text(value_get(member->value, "scope")), "test"))
            LIST_PUSH(reader->arena, packages,
                      (Package){REGISTRY_MAVEN, value_text(name), {path, name->line}});
    }
}

static void add_with_features(Arena *arena, Package package, const Value *details,
                              PackageList *packages)
{
    LIST_PUSH(arena, packages, package);
    Str name = package.name;
    MemberList features = value_members(value_get(details, "features"));
    FOR_EACH (const Member, feature, features) {
        package.name = path_join(arena, name, value_text(feature->value));
        LIST_PUSH(arena, packages, package);
    }
}

PackageList packages_read(const Reader *reader, Str folder)
{
    PackageList packages = {0};
    for (size_t row = 0; row < COUNT_OF(sections); row++) {
        Str path = reader_path(reader, folder, sections[row].file);
        const Value *manifest = reader_parse(reader, path, sections[row].syntax);
        MemberList members = value_members(value_at(manifest, sections[row].section));
        FOR_EACH (const Member, member, members) {
            Package package = {sections[row].registry,
                               member->key.length ? member->key : value_text(member->value),
                               {path, member->value->line},
                               sections[row].is_for_development};
            if (package.registry == REGISTRY_PYPI)
                package.name = python_name(reader->arena, package.name);
            if (!value_is_true(value_get(member->value, "optional")))
                add_with_features(reader->arena, package, member->value, &packages);
        }
    }
    add_listings(reader, folder, &packages);
    add_pom(reader, folder, &packages);
    return packages;
}

static bool is_published_to_npm(const Reader *reader, Str folder)
{
    const Value *manifest =
        reader_parse(reader, reader_path(reader, folder, "package.json"), SYNTAX_JSON);
    MemberList members = value_members(manifest);
    FOR_EACH (const Member, member, members)
        if (str_is_one_of(member->key, "exports files module peerDependencies types typings"))
            return !value_is_true(value_get(manifest, "private"));
    return false;
}

static bool is_python_package(const Reader *reader, Str folder)
{
    const Value *manifest =
        reader_parse(reader, reader_path(reader, folder, "pyproject.toml"), SYNTAX_TOML);
    return reader_has(reader, folder, "setup.py") || value_get(manifest, "build-system");
}

static const struct {
    const char *manifests;
    const char *entry_points; /* files or folders that only a program has */
} registries[] = {
    [REGISTRY_NPM] = {"package.json", "Procfile"},
    [REGISTRY_PYPI] = {"requirements.txt pyproject.toml Pipfile",
                       "Procfile alembic.ini app.py main.py manage.py wsgi.py"},
    [REGISTRY_GEMS] = {"Gemfile", "Procfile config.ru config/database.yml"},
    [REGISTRY_PACKAGIST] = {"composer.json", "artisan bin/console index.php public/index.php"},
    [REGISTRY_GO] = {"go.mod", "main.go cmd"},
    [REGISTRY_CRATES] = {"Cargo.toml", "src/main.rs src/bin"},
    [REGISTRY_MAVEN] = {"pom.xml build.gradle build.gradle.kts", SPRING_SETTINGS},
    [REGISTRY_HEX] = {"mix.exs", "config/dev.exs config/runtime.exs"},
};

bool packages_serve_application(const Reader *reader, Str folder, Registry registry)
{
    for (Str rest = str_from(registries[registry].entry_points), name; str_next_word(&rest, &name);)
        if (reader_kind(reader, path_join(reader->arena, folder, name)) != FILE_MISSING)
            return true;
    return (registry == REGISTRY_NPM && !is_published_to_npm(reader, folder)) ||
           (registry == REGISTRY_PYPI && !is_python_package(reader, folder));
}

bool packages_show_application(const Reader *reader, Str folder)
{
    for (Registry registry = 0; registry < COUNT_OF(registries); registry++)
        if (reader_find(reader, folder, registries[registry].manifests).length &&
            packages_serve_application(reader, folder, registry))
            return true;
    return false;
}

const Package *packages_find(PackageList packages, Registry registry, const char *names)
{
    Str name;
    for (Str rest = str_from(names); str_next_word(&rest, &name);)
        FOR_EACH (const Package, package, packages)
            if (package->registry == registry && str_equal(package->name, name))
                return package;
    return NULL;
}
