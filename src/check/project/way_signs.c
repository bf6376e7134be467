#include "check/project/way_signs.h"

#include "base/ascii.h"
#include "check/project/docker.h"
#include "check/project/pins.h"
#include "check/project/services/packages.h"
#include "platform/path.h"

enum { GUIDE_BYTES_READ = 64 * 1024, VARIABLES_READ = 4096 };

/* Files by these names, at the top or in these folders, tell a developer how to start. */
static const char guide_names[] =
    "readme contributing development developing develop developers hacking install installation";
static const char guide_folders[] = ".github doc docs";

static const char *const native_commands[] = {
    "bin/setup",        "bun install",      "bun run",
    "bundle add",       "bundle exec",      "bundle install",
    "cargo build",      "cargo install",    "cargo run",
    "cargo test",       "cmake ",           "composer install",
    "composer require", "conda env create", "deno task",
    "dotnet build",     "dotnet run",       "gem install",
    "go build",         "go get",           "go install",
    "go run",           "go test",          "gradlew ",
    "m venv",           "make install",     "mix deps.get",
    "mix setup",        "mvn clean",        "mvn install",
    "mvn package",      "mvn spring-boot",  "mvnw ",
    "npm add",          "npm ci",           "npm dev",
    "npm i ",           "npm install",      "npm run",
    "npm start",        "pdm install",      "pip install",
    "pip3 install",     "pipenv install",   "poetry install",
    "uv run",           "uv sync",          "yarn add",
    "yarn dev",         "yarn install",     "yarn start",
};

/* A command on a line with one of these is run in a container. */
static const char *const container_marks[] = {DOCKER_NAME, "compose run", "compose exec", "./run ",
                                              "sail "};

static const char *const compose_commands[] = {"compose up", "compose watch"};

typedef struct Guides {
    bool show_native;
    bool show_compose;
} Guides;

static bool contains_any(Str text, const char *const *parts, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (str_contains(text, parts[index]))
            return true;
    return false;
}

static void read_guides_in(const Reader *reader, Str folder, Guides *guides)
{
    FolderEntryList entries = reader_list(reader, folder);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str stem, extension = STR("md");
        str_cut(entry->name, ".", &stem, &extension);
        if (!str_is_one_of_any_case(stem, guide_names) ||
            (extension.length && !str_is_one_of_any_case(extension, "md mdx rst txt adoc")))
            continue;
        Str rest =
            reader_start(reader, path_join(reader->arena, folder, entry->name), GUIDE_BYTES_READ);
        for (Str line; !guides->show_native && str_next_line(&rest, &line);) {
            if (contains_any(line, container_marks, COUNT_OF(container_marks)))
                guides->show_compose |=
                    contains_any(line, compose_commands, COUNT_OF(compose_commands));
            else
                guides->show_native =
                    contains_any(line, native_commands, COUNT_OF(native_commands));
        }
    }
}

static Guides read_guides(const Reader *reader)
{
    Guides guides = {0};
    read_guides_in(reader, STR_EMPTY, &guides);
    for (Str rest = str_from(guide_folders), folder; str_next_word(&rest, &folder);)
        read_guides_in(reader, folder, &guides);
    return guides;
}

/* Whether a variable gives a backing service's name for a host, which only containers resolve. */
static bool names_container(const Compose *compose, Str name, Str value)
{
    Str ending = str_skip(name, str_find_last_char(name, '_') + 1);
    if (str_contains(value, "://"))
        str_cut(value, "://", NULL, &value);
    else if (!str_is_one_of(ending, "HOST PGHOST HOSTNAME SERVER ADDR ADDRESS"))
        return false;
    value = str_skip(value, str_find_last_char(value, '@') + 1);
    const ComposeService *service =
        map_get(&compose->services_by_name, str_take_while(&value, ascii_is_name));
    return service && service->role == COMPOSE_BACKING;
}

static bool files_name_container(const Compose *compose, EnvFileList files)
{
    FOR_EACH (const EnvFile, file, files)
        FOR_EACH (const DotenvEntry, entry, file->dotenv.entries)
            if (names_container(compose, entry->key, entry->value))
                return true;
    return false;
}

static bool settings_name_container(const Project *project, const Compose *compose)
{
    FOR_EACH (const EnvFolder, folder, project->env_files->folders)
        if (files_name_container(compose, folder->files.count ? folder->files : folder->examples))
            return true;
    return false;
}

static bool settings_name_this_machine(const Project *project)
{
    FOR_EACH (const Need, need, project->needs)
        if (need->kind == NEED_SERVICE && need->port.origin == PORT_VARIABLE)
            return true;
    return false;
}

static bool environment_names_container(Arena *arena, const Compose *compose,
                                        const ComposeService *service, int *budget)
{
    FOR_EACH (const ComposeEntry, definition, service->definitions) {
        MemberList variables = value_members(value_get(definition->value, "environment"));
        for (size_t index = 0; index < variables.count && --*budget > 0; index++) {
            Str name = variables.items[index].key;
            Str value = value_text(variables.items[index].value);
            if (!name.length)
                str_cut(value, "=", &name, &value);
            Interpolation expanded = compose_expand(arena, definition->file, value);
            if (names_container(compose, name, expanded.is_complete ? expanded.text : value))
                return true;
        }
    }
    return false;
}

/* Whether compose tells the app where its services are, or keeps them all to its own network. */
static bool is_wired_inside(Arena *arena, const Compose *compose)
{
    int budget = VARIABLES_READ;
    bool publishes_service = false;
    for (size_t index = 0; index < compose->services.count; index++) {
        const ComposeService *service = compose->services.items[index];
        if (service->role == COMPOSE_APP &&
            environment_names_container(arena, compose, service, &budget))
            return true;
        publishes_service |=
            service->role == COMPOSE_BACKING && service->lists[COMPOSE_PORTS].count;
    }
    return compose_has_role(compose, COMPOSE_BACKING) && !publishes_service;
}

static bool runs_from_mount(const Compose *compose)
{
    for (size_t index = 0; index < compose->services.count; index++)
        if (compose->services.items[index]->role == COMPOSE_APP &&
            compose->services.items[index]->mounts_source)
            return true;
    return false;
}

static bool requires_runtime(const Project *project)
{
    FOR_EACH (const Need, need, project->needs)
        if (!need->is_optional && need->source.file.length && need->origin != ORIGIN_SETTINGS &&
            (need->kind == NEED_RUNTIME || need->kind == NEED_TOOL))
            return true;
    return false;
}

/* A library's compose file is for its tests. */
static bool has_application(const Reader *reader)
{
    FOR_EACH (const Str, folder, reader->project->folders)
        if (packages_show_application(reader, *folder))
            return true;
    return false;
}

bool compose_has_role(const Compose *compose, ComposeRole role)
{
    for (size_t index = 0; index < compose->services.count; index++)
        if (compose->services.items[index]->role == role)
            return true;
    return false;
}

static const char *reason_without_app(const Compose *compose)
{
    if (!compose->services.count)
        return "no service could be read from the compose file";
    if (compose_has_role(compose, COMPOSE_RELEASE))
        return "compose runs a published image, not this checkout";
    return compose_has_role(compose, COMPOSE_BACKING) ? "compose holds only the project's services"
                                                      : "compose does not run the app";
}

WayChoice way_from_signs(const Reader *reader, const Compose *compose)
{
    const Project *project = reader->project;
    if (!compose_has_role(compose, COMPOSE_APP))
        return (WayChoice){WAY_NATIVE, reason_without_app(compose)};
    if (compose->folder->path.length)
        return (WayChoice){WAY_NATIVE, "compose holds only a part of the project"};
    if (!requires_runtime(project) && project->folders.count > 1)
        return (WayChoice){WAY_DOCKER, "only compose builds the project as a whole"};

    Guides guides = read_guides(reader);
    if (guides.show_native)
        return (WayChoice){WAY_NATIVE, "the documentation sets it up without Docker"};
    if (settings_name_container(project, compose))
        return (WayChoice){WAY_DOCKER, "its variables name compose's services as hosts"};
    if (settings_name_this_machine(project))
        return (WayChoice){WAY_NATIVE, "its variables look for services on this machine"};

    bool is_wired = is_wired_inside(reader->arena, compose);
    bool is_mounted = runs_from_mount(compose);
    if (guides.show_compose && (is_wired || is_mounted))
        return (WayChoice){WAY_DOCKER, "the documentation starts it only with compose"};
    /* A mount of the source is for working on it, and a pin file for working outside containers. */
    if (is_wired && (is_mounted || !pins_any_in(reader, STR_EMPTY)) && has_application(reader))
        return (WayChoice){WAY_DOCKER, "compose holds the app and all its services"};
    return (WayChoice){WAY_NATIVE, "compose is only another way to run the app"};
}
