#include "net/roots.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/map.h"
#include "catalog/registry_settings.h"
#include "platform/file.h"
#include "platform/host.h"
#include "platform/path.h"

enum { BUNDLE_SIZE_LIMIT = 16 * 1024 * 1024, SETTINGS_SIZE_LIMIT = 1024 * 1024 };

#define CERTIFICATE_BEGIN "-----BEGIN CERTIFICATE-----"
#define CERTIFICATE_END "-----END CERTIFICATE-----"

/* The places that `check` has no use for. The hooks know the run's bundle by CODEX_CA_CERTIFICATE
 * being equal to SSL_CERT_FILE, and pass on every variable that names it. */
static const RegistrySettings other_settings[] = {
    {.certificates = "GIT_SSL_CAINFO CODEX_CA_CERTIFICATE AWS_CA_BUNDLE DENO_CERT"},
    {.files = "~/.gitconfig $XDG_CONFIG_HOME/git/config|~/.config/git/config",
     .certificates = "sslCAInfo"},
    {.files = "~/.yarnrc", .certificates = "cafile"},
    {0},
};

/* Never added, as Yarn 4.5 stops at a YARN_ variable that is for another version. */
#define VARIABLES_TO_REPLACE "YARN_CAFILE YARN_CA_FILE_PATH YARN_HTTPS_CA_FILE_PATH"

/* These would displace a project's own `cafile`, to which the Node hook adds our authority. */
#define VARIABLES_TO_SPARE "npm_config_cafile NPM_CONFIG_CAFILE"

typedef LIST(const RegistrySettings *) SettingsList;

typedef struct Bundle {
    Buffer text;
    Map seen;
} Bundle;

static SettingsList certificate_settings(Arena *arena)
{
    const RegistrySettings *tables[] = {registry_settings, other_settings};
    SettingsList rows = {0};
    for (size_t index = 0; index < COUNT_OF(tables); index++) {
        for (const RegistrySettings *row = tables[index]; row->tools || row->certificates; row++) {
            if (row->certificates)
                LIST_PUSH(arena, &rows, row);
        }
    }
    return rows;
}

static void add_variables(Arena *arena, ChildVariableList *list, const char *names, Str value,
                          Merge merge)
{
    for (Str rest = str_from(names), name; str_next_word(&rest, &name);)
        LIST_PUSH(arena, list,
                  (ChildVariable){str_to_c(arena, name), value,
                                  str_is_one_of(name, VARIABLES_TO_SPARE) ? MERGE_REPLACE_IF_SET
                                                                          : merge});
}

void roots_add_variables(Arena *arena, ChildVariableList *list, Str bundle)
{
    SettingsList rows = certificate_settings(arena);
    FOR_EACH (const RegistrySettings *const, row, rows) {
        if (!(*row)->files)
            add_variables(arena, list, (*row)->certificates, bundle, MERGE_REPLACE);
    }
    add_variables(arena, list, VARIABLES_TO_REPLACE, bundle, MERGE_REPLACE_IF_SET);
}

/* Of "A|B", the first that starts with "~" or with a variable that is set. */
static Str expand_place(Arena *arena, const Host *host, Str place)
{
    for (Str path; str_next_field(&place, '|', &path);) {
        Str top = STR_EMPTY;
        if (str_take_prefix(&path, "~")) {
            top = host->home;
        } else if (str_take_prefix(&path, "$")) {
            const char *name = str_to_c(arena, str_take_while(&path, ascii_is_identifier));
            top = path_from_native(arena, environment_get(&host->environment, name));
        }
        if (top.length > 0)
            return str_concat(arena, top, path);
    }
    return STR_EMPTY;
}

static bool is_delimiter(char byte)
{
    return ascii_is_blank(byte) || byte == '=' || byte == ':';
}

static void add_named_files(Arena *arena, const Host *host, Str text, const char *keys,
                            StrList *files)
{
    const char *lower_keys = str_lower(arena, str_from(keys)).data;
    for (Str line; str_next_line(&text, &line);) {
        Str value = str_trim(line);
        if (!str_is_one_of_any_case(str_take_while(&value, ascii_is_identifier), lower_keys))
            continue;
        str_take_while(&value, is_delimiter);
        if (str_take_prefix(&value, "\""))
            str_cut(value, "\"", &value, NULL);
        else if (str_take_prefix(&value, "'"))
            str_cut(value, "'", &value, NULL);
        Str path = str_starts_with(value, "~/") ? expand_place(arena, host, value)
                                                : path_from_native(arena, value);
        if (path_is_absolute(path))
            LIST_PUSH(arena, files, path);
    }
}

static StrList files_in_settings(Arena *arena, const Host *host)
{
    StrList files = {0};
    SettingsList rows = certificate_settings(arena);
    FOR_EACH (const RegistrySettings *const, row, rows) {
        for (Str rest = str_from((*row)->files), place; str_next_word(&rest, &place);) {
            Str path = expand_place(arena, host, place);
            Str text;
            if (path_is_absolute(path) && file_read(arena, path, SETTINGS_SIZE_LIMIT, &text, NULL))
                add_named_files(arena, host, text, (*row)->certificates, &files);
        }
    }
    return files;
}

/* Says whether the text holds any certificate. */
static bool add_certificates(Bundle *bundle, Str text)
{
    bool has_any = false;
    Str encoded;
    while (str_cut(text, CERTIFICATE_BEGIN, NULL, &text) &&
           str_cut(text, CERTIFICATE_END, &encoded, &text)) {
        has_any = true;
        void **slot = map_slot(bundle->text.arena, &bundle->seen, encoded);
        if (!*slot)
            buffer_format(&bundle->text, CERTIFICATE_BEGIN "%.*s" CERTIFICATE_END "\n",
                          STR_ARG(encoded));
        *slot = bundle;
    }
    return has_any;
}

static bool add_file(Bundle *bundle, const Host *host, Str name, Error *error)
{
    Arena *arena = bundle->text.arena;
    Str path = path_join(arena, host->working_directory, path_from_native(arena, name));
    Str text;
    if (!file_read(arena, path, BUNDLE_SIZE_LIMIT, &text, error))
        return false;
    if (add_certificates(bundle, text))
        return true;
    fail(arena, error, "holds no PEM certificate");
    return fail_in_file(error, path);
}

static bool collect(Arena *arena, const Host *host, StrList optional_files, StrList files,
                    Str *roots, Error *error)
{
    Bundle bundle = {.text = {.arena = arena}};
    Str in_place_of_system = environment_get(&host->environment, "SSL_CERT_FILE");
    if (in_place_of_system.length > 0)
        add_file(&bundle, host, in_place_of_system, NULL);
    else
        add_certificates(&bundle, trust_system_roots(arena));
    /* A variable that names no usable file gave the user's programs no roots either. */
    ChildVariableList variables = {0};
    roots_add_variables(arena, &variables, STR_EMPTY);
    FOR_EACH (const ChildVariable, variable, variables) {
        Str name = environment_get(&host->environment, variable->name);
        if (name.length > 0 && !str_equal(name, in_place_of_system))
            add_file(&bundle, host, name, NULL);
    }
    FOR_EACH (const Str, name, optional_files)
        add_file(&bundle, host, *name, NULL);
    FOR_EACH (const Str, name, files) {
        if (!add_file(&bundle, host, *name, error))
            return false;
    }
    *roots = buffer_text(&bundle.text);
    return true;
}

bool roots_collect(Arena *arena, const Host *host, StrList files, Str *roots, Error *error)
{
    return collect(arena, host, (StrList){0}, files, roots, error);
}

bool roots_read(Arena *arena, const Host *host, Str file, Str *roots, Error *error)
{
    Bundle bundle = {.text = {.arena = arena}};
    bool is_read = add_file(&bundle, host, file, error);
    *roots = buffer_text(&bundle.text);
    return is_read;
}

bool roots_collect_for_child(Arena *arena, const Host *host, StrList files, Str *roots,
                             Error *error)
{
    return collect(arena, host, files_in_settings(arena, host), files, roots, error);
}
