#include "check/machine/registry_settings.h"

#include "base/ascii.h"
#include "formats/encoding.h"
#include "formats/xml.h"
#include "platform/file.h"
#include "platform/path.h"
#include "programs/places.h"

enum { SETTINGS_FILE_LIMIT = 1024 * 1024 };

typedef struct Reading {
    const CheckContext *check;
    RegistrySettingList found;
    Map seen;
    Map scopes;           /* that the project depends on */
    RegistrySetting next; /* the row, tool and place being read */
    Str folder;           /* that a relative path starts from */
    Str text;             /* of the file being read */
} Reading;

/* A variable and the key that it overrides end alike: npm_config_https_proxy, https-proxy. */
static Str plain_key(Arena *arena, Str key)
{
    key = str_replace(arena, str_lower(arena, key), "-", STR("_"));
    for (Str rest = STR("npm_config_ pip_ cargo_http_"), prefix; str_next_word(&rest, &prefix);)
        str_take_prefix(&key, str_to_c(arena, prefix));
    return key;
}

/* The setting as it was added; NULL for a repeat, or past the limit. */
static RegistrySetting *add(Reading *reading, SettingKind kind, Str key, Str value)
{
    Arena *arena = reading->check->arena;
    RegistrySetting setting = reading->next;
    Str reader = kind == SETTING_UNSET_VARIABLE ? STR_EMPTY : setting.tool->subject;
    void **seen = map_slot(arena, &reading->seen, str_concat(arena, reader, plain_key(arena, key)));
    if (*seen || reading->found.count == REGISTRY_SETTING_LIMIT)
        return NULL;
    *seen = reading;
    setting.kind = kind;
    setting.key = key;
    setting.value = value;
    LIST_PUSH(arena, &reading->found, setting);
    return &reading->found.items[reading->found.count - 1];
}

static Str resolve(const Reading *reading, Str path)
{
    const CheckContext *check = reading->check;
    if (str_starts_with(path, "~/"))
        return place_expand(check->arena, check->host, str_to_c(check->arena, path));
    return path_absolute(check->arena, reading->folder, path_from_native(check->arena, path));
}

static void read_value(Reading *reading, Str key, Str value)
{
    const RegistrySettings *row = reading->next.row;
    Str name = key;
    if (str_starts_with(key, "@"))
        str_cut(key, ":", NULL, &name);
    if (!value.length || str_contains(value, "${") || str_is_one_of(value, "null false"))
        return;
    if (str_is_one_of(name, row->addresses))
        add(reading, SETTING_ADDRESS, key, value);
    else if (str_is_one_of(name, row->certificates))
        add(reading, SETTING_CERTIFICATE, key, resolve(reading, value));
    else if (str_is_one_of(name, row->scripts))
        add(reading, SETTING_SCRIPT, key, resolve(reading, value));
}

static Map scopes_of(Arena *arena, const Project *project)
{
    Map scopes = {0};
    FOR_EACH (PackageSet *const, set, project->packages)
        FOR_EACH (const Dependency, dependency, (*set)->dependencies)
            *map_slot(arena, &scopes, path_parent(dependency->name)) = *set;
    return scopes;
}

/* A token's line is "//host/path/:_authToken=...", and a scope's "@shop:registry=https://host". */
static bool serves_dependencies(const Reading *reading, Str line)
{
    Str host;
    if (!str_take_prefix(&line, "//"))
        return str_starts_with(line, "registry") || str_starts_with(line, "--index-url") ||
               str_starts_with(line, "-i ") || str_contains(line, "git+");
    str_cut(line, "/", &host, NULL);
    Str rest = reading->text;
    for (Str other, scope, address; str_next_line(&rest, &other);)
        if (str_cut(str_trim(other), ":registry", &scope, &address) &&
            str_find(address, host) != STR_NOT_FOUND && map_get(&reading->scopes, scope))
            return true;
    return false;
}

/* A default or a "?" after the name makes it optional. */
static void read_variables(Reading *reading, Str line)
{
    for (Str rest = line, before, value; str_cut(rest, "${", &before, &rest);) {
        Str name = str_take_while(&rest, ascii_is_identifier);
        const Environment *environment = &reading->check->host->environment;
        if (!name.length || !str_starts_with(rest, "}") || str_ends_with(before, "\\") ||
            environment_find(environment, name, &value))
            continue;
        RegistrySetting *added = add(reading, SETTING_UNSET_VARIABLE, name, STR_EMPTY);
        if (added)
            added->is_needed = serves_dependencies(reading, line);
    }
}

static Str unquoted(Str value)
{
    value = str_trim(value);
    char quote[] = {str_at(value, 0), '\0'};
    if (quote[0] == '"' || quote[0] == '\'')
        str_cut(str_skip(value, 1), quote, &value, NULL);
    return value;
}

static void read_line(Reading *reading, Str line)
{
    str_cut(line, " #", &line, NULL);
    line = str_trim(line);
    if (str_starts_with(line, "#") || str_starts_with(line, ";"))
        return;
    if (reading->next.row->expands)
        read_variables(reading, line);
    Str key;
    Str value;
    if (str_cut(line, ": ", &key, &value) || str_cut(line, "=", &key, &value))
        read_value(reading, str_trim(key), unquoted(value));
}

/* Its variables are written ${env.NAME}. */
static void read_maven_variables(Reading *reading, const Value *entry)
{
    MemberList fields = value_members(entry);
    FOR_EACH (const Member, field, fields) {
        Str text = value_text(field->value);
        reading->next.source.line = field->line;
        if (str_contains(text, "${env."))
            read_variables(reading, str_replace(reading->check->arena, text, "${env.", STR("${")));
    }
}

static void read_maven_address(Reading *reading, const char *key, const Value *entry, Str address)
{
    read_maven_variables(reading, entry);
    reading->next.source.line = entry->line;
    if (!str_contains(address, "${"))
        add(reading, SETTING_ADDRESS, str_from(key), address);
}

static bool mirrors_central(const Value *mirror)
{
    Str rest = value_text(value_get(mirror, "mirrorOf"));
    bool does = false;
    for (Str name; !str_contains(rest, "!central") && str_next_field(&rest, ',', &name);)
        does |= str_is_one_of(str_trim(name), "* external:* central");
    return does;
}

/* Every build goes through the first active proxy and Central's mirror, with that one's login. */
static void read_maven_settings(Reading *reading)
{
    Arena *arena = reading->check->arena;
    const Value *settings = value_get(xml_parse(arena, reading->text, NULL), "settings");
    MemberList proxies = value_members(value_get(settings, "proxies"));
    FOR_EACH (const Member, proxy, proxies)
        if (!str_is(value_text(value_get(proxy->value, "active")), "false"))
            read_maven_address(
                reading, "proxy", proxy->value,
                str_format(arena, "%s:%s",
                           str_to_c(arena, value_text(value_get(proxy->value, "host"))),
                           str_to_c(arena, value_text(value_get(proxy->value, "port")))));
    MemberList mirrors = value_members(value_get(settings, "mirrors"));
    const Value *mirror = NULL;
    for (size_t i = 0; !mirror && i < mirrors.count; i++)
        mirror = mirrors_central(mirrors.items[i].value) ? mirrors.items[i].value : NULL;
    if (!mirror)
        return;
    read_maven_address(reading, "mirror", mirror, value_text(value_get(mirror, "url")));
    MemberList servers = value_members(value_get(settings, "servers"));
    FOR_EACH (const Member, server, servers)
        if (str_equal(value_text(value_get(server->value, "id")),
                      value_text(value_get(mirror, "id"))))
            read_maven_variables(reading, server->value);
}

static void read_file(Reading *reading, Str name)
{
    const CheckContext *check = reading->check;
    Arena *arena = check->arena;
    bool is_projects = !str_starts_with(name, "$") && !str_starts_with(name, "~");
    Str file = is_projects ? path_join(arena, reading->next.tool->folder, name)
                           : place_expand(arena, check->host, str_to_c(arena, name));
    Str path = path_absolute(arena, check->project->root, file);
    Str bytes;
    Encoding encoding;
    if (!file.length || !file_read(arena, path, SETTINGS_FILE_LIMIT, &bytes, NULL) ||
        !encoding_decode(arena, bytes, &reading->text, &encoding, NULL))
        return;
    reading->text = encoding_mend_line_ends(arena, reading->text);
    /* Cargo's paths start above its .cargo folder. */
    reading->folder = path_parent(path);
    if (str_is(path_name(reading->folder), ".cargo"))
        reading->folder = path_parent(reading->folder);
    reading->next.source = (Source){file, 1};
    if (reading->next.row->is_mavens) {
        read_maven_settings(reading);
        return;
    }
    for (Str rest = reading->text, line; str_next_line(&rest, &line); reading->next.source.line++)
        read_line(reading, line);
}

static void read_environment(Reading *reading, const char *names)
{
    const CheckContext *check = reading->check;
    reading->folder = check->host->working_directory;
    for (Str rest = str_from(names), name; str_next_word(&rest, &name);)
        read_value(reading, name,
                   environment_get(&check->host->environment, str_to_c(check->arena, name)));
}

static const Need *reader_of(const Project *project, const RegistrySettings *row)
{
    FOR_EACH (const Need, need, project->needs)
        if (!need->is_optional && need_kinds[need->kind].has_role &&
            need->origin != ORIGIN_WRAPPED && str_is_one_of(need->subject, row->tools))
            return need;
    /* The Maven that a wrapper fetches reads them too. */
    FOR_EACH (const Need, need, project->unchecked)
        if (row->is_mavens && str_is_one_of(need->subject, row->tools))
            return need;
    return NULL;
}

RegistrySettingList registry_settings_read(const CheckContext *check)
{
    Reading reading = {check, .scopes = scopes_of(check->arena, check->project)};
    for (const RegistrySettings *row = registry_settings; row->tools; row++) {
        reading.next = (RegistrySetting){.row = row, .tool = reader_of(check->project, row)};
        if (!reading.next.tool)
            continue;
        for (Str rest = str_from(row->files), file; str_next_word(&rest, &file);)
            read_file(&reading, file);
        if (!row->files) {
            read_environment(&reading, row->addresses);
            read_environment(&reading, row->certificates);
        }
    }
    return reading.found;
}
