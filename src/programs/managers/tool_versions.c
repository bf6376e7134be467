/* asdf and mise, which manage any tool and share the .tool-versions file. */
#include "catalog/runtimes.h"
#include "platform/path.h"
#include "programs/managers/shim.h"
#include "programs/places.h"

/* One tool's line in a settings file. */
typedef struct Request {
    Str tool;
    StrList versions;
    Str file;
    bool is_plugins_file; /* .nvmrc or the like, which asdf leaves to the plugin to interpret */
} Request;

typedef struct Requests {
    const Shim *shim;
    LIST(Request) list; /* the nearest first, and each tool once */
    Str untrusted_file;
} Requests;

/* An asdf plugin may have been added under the program's plain name: "node", not "nodejs". */
static Str own_tool(const Shim *shim)
{
    Str usual = manager_tool_name(shim->manager, shim->program);
    Str plain = plugin_of(shim->program);
    return !file_is_folder(shim->arena, shim_versions_folder(shim, usual)) &&
                   file_is_folder(shim->arena, shim_versions_folder(shim, plain))
               ? plain
               : usual;
}

static void add_request(Requests *requests, Request request)
{
    const Shim *shim = requests->shim;
    str_take_prefix(&request.tool, "core:");
    /* mise takes either name. asdf knows only the one that its plugin was added under. */
    const Runtime *runtime = runtime_named(program_of_plugin(request.tool));
    if (runtime && runtime->asdf_plugin) {
        Str usual = manager_tool_name(shim->manager, request.tool);
        if (shim->manager->style == SHIMS_MISE)
            request.tool = usual;
        else if (!str_equal(request.tool, usual) &&
                 !file_is_folder(shim->arena, shim_versions_folder(shim, request.tool)))
            return;
    }
    FOR_EACH (const Request, known, requests->list)
        if (str_equal(known->tool, request.tool))
            return;
    if (request.versions.count)
        LIST_PUSH(shim->arena, &requests->list, request);
}

static StrList tool_versions_names(const Shim *shim)
{
    const Environment *environment = &shim->host->environment;
    bool is_mise = shim->manager->style == SHIMS_MISE;
    StrList names = {0};
    Str rest = environment_get(environment, is_mise ? "MISE_OVERRIDE_TOOL_VERSIONS_FILENAMES"
                                                    : "ASDF_TOOL_VERSIONS_FILENAME");
    for (Str name; str_next_field(&rest, ':', &name);)
        LIST_PUSH(shim->arena, &names, name);
    /* Before 0.16, asdf knew only the variable below. */
    if (!is_mise || !names.count) {
        Str name = environment_get(environment, is_mise ? "MISE_DEFAULT_TOOL_VERSIONS_FILENAME"
                                                        : "ASDF_DEFAULT_TOOL_VERSIONS_FILENAME");
        LIST_PUSH(shim->arena, &names, name.length ? name : STR(".tool-versions"));
    }
    return names;
}

static void read_tool_versions_file(Requests *requests, Str path)
{
    Arena *arena = requests->shim->arena;
    Str text = shim_read(requests->shim, path);
    for (Str line; str_next_line(&text, &line);) {
        str_cut(line, "#", &line, NULL);
        Request request = {.file = path};
        str_next_word(&line, &request.tool);
        request.versions = str_words(arena, line);
        add_request(requests, request);
    }
}

static void read_tool_versions(Requests *requests, Str folder)
{
    StrList names = tool_versions_names(requests->shim);
    FOR_EACH (const Str, name, names)
        read_tool_versions_file(requests, path_join(requests->shim->arena, folder, *name));
}

static void add_version(Arena *arena, StrList *versions, const Value *value)
{
    Str version = value_text(value_is(value, VALUE_OBJECT) ? value_get(value, "version") : value);
    if (value_get(value, "path"))
        version = str_concat(arena, STR("path:"), value_text(value_get(value, "path")));
    if (version.length)
        LIST_PUSH(arena, versions, version);
}

static const Value *read_mise_file(Requests *requests, Str path)
{
    Arena *arena = requests->shim->arena;
    const Value *settings = shim_parse(requests->shim, path);
    MemberList tools = value_members(value_get(settings, "tools"));
    FOR_EACH (const Member, tool, tools) {
        Request request = {.tool = tool->key, .file = path};
        if (!value_is(tool->value, VALUE_ARRAY))
            add_version(arena, &request.versions, tool->value);
        else
            FOR_EACH (const Member, item, tool->value->members)
                add_version(arena, &request.versions, item->value);
        add_request(requests, request);
    }
    return settings;
}

static Str mise_global_file(const Shim *shim)
{
    return place_expand(shim->arena, shim->host,
                        "$MISE_GLOBAL_CONFIG_FILE|$MISE_CONFIG_DIR/config.toml|"
                        "$XDG_CONFIG_HOME/mise/config.toml|~/.config/mise/config.toml");
}

/* `mise trust` leaves a link to the folder; settings can trust whole trees. */
static StrList mise_trusted_folders(const Shim *shim)
{
    Arena *arena = shim->arena;
    StrList folders = {0};
    Str rest = environment_get(&shim->host->environment, "MISE_TRUSTED_CONFIG_PATHS");
    for (Str folder; str_next_field(&rest, host_path_separator(shim->host), &folder);)
        LIST_PUSH(arena, &folders, path_normalize(arena, path_from_native(arena, folder)));

    const Value *global = shim_parse(shim, mise_global_file(shim));
    MemberList listed = value_members(value_at(global, "settings.trusted_config_paths"));
    FOR_EACH (const Member, item, listed)
        LIST_PUSH(arena, &folders,
                  place_expand(arena, shim->host, str_to_c(arena, value_text(item->value))));

    Str store = place_expand(arena, shim->host,
                             "$MISE_STATE_DIR/trusted-configs|$XDG_STATE_HOME/mise/trusted-configs|"
                             "~/.local/state/mise/trusted-configs");
    FolderEntryList links = {0};
    folder_list(arena, store, &links, NULL);
    FOR_EACH (const FolderEntry, link, links)
        LIST_PUSH(arena, &folders, file_link_target(arena, path_join(arena, store, link->name)));
    return folders;
}

/* Only recent releases load even a plain list of tools without asking. All do in CI. */
static bool mise_distrusts(const Shim *shim, Str path)
{
    const Environment *environment = &shim->host->environment;
    if (shim->host->os == OS_WINDOWS || environment_get(environment, "CI").length ||
        environment_get(environment, "MISE_YES").length || str_equal(path, mise_global_file(shim)))
        return false;

    StrList trusted = mise_trusted_folders(shim);
    FOR_EACH (const Str, folder, trusted)
        if (path_is_within(*folder, path))
            return false;
    return true;
}

static void read_mise_folder(Requests *requests, Str folder)
{
    Str files = str_from(requests->shim->manager->pin_files);
    for (Str file; str_next_word(&files, &file);) {
        Str path = path_join(requests->shim->arena, folder, file);
        if (read_mise_file(requests, path) && !requests->untrusted_file.length &&
            mise_distrusts(requests->shim, path))
            requests->untrusted_file = path;
    }
}

/* The tool's own version file, which either manager reads only when told to. */
static void read_version_file(Requests *requests, Str folder, Str tool)
{
    Arena *arena = requests->shim->arena;
    Str stem = plugin_of(tool);
    StrList files = {0};
    LIST_PUSH(arena, &files, str_format(arena, ".%.*s-version", STR_ARG(stem)));
    FOR_EACH (const Manager, manager, managers)
        if (manager->pin_format == PIN_FORMAT_NVMRC && manager_serves(manager, stem))
            LIST_PUSH(arena, &files, str_from(manager->pin_files));
    FOR_EACH (const Str, file, files) {
        Request request = {tool, .file = path_join(arena, folder, *file), .is_plugins_file = true};
        Str text = shim_read(requests->shim, request.file);
        Str version;
        if (str_next_word(&text, &version) && shim_is_plain_name(version))
            LIST_PUSH(arena, &request.versions, version);
        add_request(requests, request);
    }
}

static Selection follow(const Shim *shim, const Request *request)
{
    Arena *arena = shim->arena;
    Selection selection = {.choice = CHOICE_NOT_INSTALLED,
                           .tool = request->tool,
                           .file = request->file,
                           .version = request->versions.items[0]};
    /* mise keeps "npm:@scope/name" in "npm-scope-name". */
    Str name = str_replace(arena, str_replace(arena, request->tool, ":", STR("-")), "/", STR("-"));
    name = str_replace(arena, name, "@", STR_EMPTY);
    Str installs = shim_versions_folder(shim, name);
    bool takes_prefixes = !shim->manager->needs_full_version || request->is_plugins_file;
    const Runtime *runtime = runtime_named(request->tool);
    bool starts_with_vendor = runtime && runtime->vendor;

    FOR_EACH (const Str, written, request->versions) {
        Str version = *written;
        if (!str_take_prefix(&version, "prefix:") && !starts_with_vendor)
            str_take_prefix(&version, "v");
        if (str_is(version, "system") || !shim_is_plain_name(version) ||
            !shim_is_plain_name(name)) {
            selection.choice = str_is(version, "system") ? CHOICE_SYSTEM : CHOICE_CUSTOM;
            break;
        }
        bool is_exact = file_is_folder(arena, path_join(arena, installs, *written));
        Str found = is_exact ? *written : shim_find_version(shim, installs, version);
        if (!found.length && str_is_one_of(version, "latest lts stable"))
            found = shim_find_version(shim, installs, STR_EMPTY);
        if (!found.length)
            continue;
        selection.version = *written;
        if (!takes_prefixes && !is_exact) {
            selection.choice = CHOICE_INEXACT;
            selection.full_version = found;
            continue;
        }
        selection.program = shim_find_program(shim, path_join(arena, installs, found));
        selection.choice = selection.program.length ? CHOICE_INSTALLED : CHOICE_LACKS_PROGRAM;
        if (selection.program.length)
            break;
    }
    return selection;
}

/* The tool of the program's own name decides. Without one, any tool may hold the program, as
 * Node.js holds what `npm install --global` added. */
static Selection choose(const Requests *requests, Choice otherwise)
{
    const Shim *shim = requests->shim;
    const Str own_names[] = {shim->program, own_tool(shim)};
    for (size_t i = 0; i < COUNT_OF(own_names); i++)
        FOR_EACH (const Request, request, requests->list)
            if (str_equal(request->tool, own_names[i]))
                return follow(shim, request);
    FOR_EACH (const Request, request, requests->list) {
        Selection selection = follow(shim, request);
        if (selection.choice == CHOICE_INSTALLED)
            return selection;
    }
    return (Selection){.choice = otherwise};
}

static Request read_variable(Requests *requests, Str tool)
{
    const Shim *shim = requests->shim;
    Str variable = manager_variable(shim->arena, shim->manager, tool);
    Request request = {
        tool, str_words(shim->arena, environment_get(&shim->host->environment, variable.data))};
    add_request(requests, request);
    return request;
}

static Selection select_tool(const Shim *shim, bool reads_version_files)
{
    Arena *arena = shim->arena;
    bool is_mise = shim->manager->style == SHIMS_MISE;
    Requests requests = {.shim = shim};
    Request asked = read_variable(&requests, own_tool(shim));
    for (size_t i = 0; i < RUNTIME_COUNT; i++)
        read_variable(&requests, manager_tool_name(shim->manager, str_from(runtimes[i].tool.name)));

    Str folder = shim->folder;
    do {
        if (is_mise)
            read_mise_folder(&requests, folder);
        read_tool_versions(&requests, folder);
        if (reads_version_files)
            read_version_file(&requests, folder, asked.tool);
    } while (shim_ascend(&folder));
    if (is_mise)
        read_mise_file(&requests, mise_global_file(shim));
    if (shim->host->home.length)
        read_tool_versions(&requests, shim->host->home);

    if (requests.untrusted_file.length)
        return (Selection){.choice = CHOICE_UNTRUSTED, .file = requests.untrusted_file};
    Selection selection = choose(&requests, is_mise ? CHOICE_SYSTEM : CHOICE_UNSET);
    if (asked.versions.count)
        selection.variable = manager_variable(arena, shim->manager, asked.tool);
    return selection;
}

/* `mise activate` puts no shims on PATH, but rewrites it on entering each folder. */
bool is_activated_by_mise(const Shim *shim, const Copy *copy)
{
    if (!environment_get(&shim->host->environment, "MISE_SHELL").length || copy->tier != TIER_PATH)
        return false;
    Str home = manager_home(shim->arena, shim->host, shim->manager);
    return path_is_within(path_join(shim->arena, home, STR("installs")), copy->path);
}

Selection select_like_mise(const Shim *shim)
{
    const Value *global = shim_parse(shim, mise_global_file(shim));
    MemberList enabled =
        value_members(value_at(global, "settings.idiomatic_version_file_enable_tools"));
    bool reads_version_files = false;
    FOR_EACH (const Member, tool, enabled)
        reads_version_files |= str_equal(value_text(tool->value), plugin_of(shim->program));
    return select_tool(shim, reads_version_files);
}

Selection select_like_asdf(const Shim *shim)
{
    Str text =
        shim_read(shim, place_expand(shim->arena, shim->host, "$ASDF_CONFIG_FILE|~/.asdfrc"));
    bool reads_version_files = false;
    for (Str line, key, value; str_next_line(&text, &line);)
        if (str_cut(line, "=", &key, &value) && str_is(str_trim(key), "legacy_version_file"))
            reads_version_files = str_is(str_trim(value), "yes");
    return select_tool(shim, reads_version_files);
}
