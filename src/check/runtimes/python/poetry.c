#include "check/runtimes/python/poetry.h"

#include "formats/base64.h"
#include "formats/requirement.h"
#include "formats/toml.h"
#include "platform/path.h"
#include "programs/places.h"

#include <openssl/sha.h>

enum { SETTINGS_LIMIT = 1024 * 1024, NAME_LENGTH = 42, HASH_LENGTH = 8 };

static void declare_floor(const ProjectPart *part, Source source, const char *range,
                          const char *reason, bool is_optional)
{
    Need need = need_range(STR("poetry"), ORIGIN_IMPLIED, source, DIALECT_PEP440, str_from(range));
    need.reason = str_from(reason);
    need.is_optional = is_optional || !part_has(part, "poetry.lock");
    part_declare(part, need);
}

void poetry_read_floor(const ProjectPart *part, const PythonLock *lock)
{
    Str file = part_path(part, "pyproject.toml");
    const Value *project = value_get(python_pyproject(part), "project");
    const Value *table = value_at(python_pyproject(part), "tool.poetry");
    const Value *mode = value_get(table, "package-mode");
    Source format = {lock->file, lock->format_line};
    if (project && !value_get(table, "name") && (!mode || value_get(project, "dependencies"))) {
        declare_floor(part, source_of(file, project), ">=2.0", "metadata under [project]", false);
        return;
    }
    if (mode)
        declare_floor(part, source_of(file, mode), ">=1.8", "package-mode", false);
    /* An older one warns of a later minor format, and reads what it can. */
    if (str_is(lock->format, "2.1"))
        declare_floor(part, format, ">=2.0", "lockfile format 2.1", true);
    else if (str_is(lock->format, "2.0") && !mode)
        declare_floor(part, format, ">=1.3", "lockfile format 2.0", false);
}

typedef struct Config {
    Arena *arena;
    const Host *host;
    const Value *local;
    const Value *global;
} Config;

static const Value *read_toml(Arena *arena, Str folder, const char *name)
{
    Str text;
    return file_read(arena, path_join(arena, folder, str_from(name)), SETTINGS_LIMIT, &text, NULL)
               ? toml_parse(arena, text, NULL)
               : NULL;
}

static Str setting(const Config *config, const char *key)
{
    Arena *arena = config->arena;
    Str name = str_replace(arena, str_replace(arena, str_from(key), ".", STR("_")), "-", STR("_"));
    name = str_concat(arena, STR("POETRY_"), str_upper(arena, name));
    Str text = environment_get(&config->host->environment, name.data);
    const Value *local = value_at(config->local, key);
    return text.length ? text : value_text(local ? local : value_at(config->global, key));
}

static bool is_off(const Config *config, const char *key)
{
    Str text = setting(config, key);
    return text.length && !str_is_one_of_any_case(text, "true 1");
}

static Str store_of(const Config *config, Str project)
{
    static const char *const caches[] = {
        [OS_LINUX] = "$XDG_CACHE_HOME/pypoetry|~/.cache/pypoetry",
        [OS_MACOS] = "~/Library/Caches/pypoetry",
        [OS_WINDOWS] = "$LOCALAPPDATA/pypoetry/Cache",
    };
    Arena *arena = config->arena;
    Str cache = setting(config, "cache-dir");
    if (!cache.length)
        cache = place_expand(arena, config->host, caches[config->host->os]);
    Str store = setting(config, "virtualenvs.path");
    store = str_replace(arena, store.length ? store : STR("{cache-dir}/virtualenvs"), "{cache-dir}",
                        cache);
    store = path_from_native(arena, store);
    return path_absolute(arena, str_take_prefix(&store, "~/") ? config->host->home : project,
                         store);
}

/* NAME-HASH, to which "-pyX.Y" is added. */
static Str environment_name(Arena *arena, const Host *host, Str name, Str project)
{
    name = name.length ? requirement_normalize_name(arena, name) : STR("non-package-mode");
    Str path = host->os == OS_WINDOWS ? str_lower(arena, path_to_native(arena, project)) : project;
    unsigned char digest[SHA256_DIGEST_LENGTH] = {0};
    SHA256((const unsigned char *)path.data, path.length, digest);
    Str hash = base64_encode(arena, (Str){(const char *)digest, sizeof digest});
    hash = str_replace(arena, str_replace(arena, hash, "+", STR("-")), "/", STR("_"));
    return str_format(arena, "%.*s-%.*s", STR_ARG(str_slice(name, 0, NAME_LENGTH)), HASH_LENGTH,
                      hash.data);
}

Virtualenv poetry_environment(const CheckContext *check, const PackageSet *set, Str active)
{
    static const char *const folders[] = {
        [OS_LINUX] = "$POETRY_CONFIG_DIR|$XDG_CONFIG_HOME/pypoetry|~/.config/pypoetry",
        [OS_MACOS] = "$POETRY_CONFIG_DIR|~/Library/Application Support/pypoetry",
        [OS_WINDOWS] = "$POETRY_CONFIG_DIR|$APPDATA/pypoetry",
    };
    Arena *arena = check->arena;
    const Host *host = check->host;
    Str project = path_absolute(arena, check->project->root, set->folder);
    Config config = {arena, host, ((const PythonSet *)set->details)->settings,
                     read_toml(arena, place_expand(arena, host, folders[host->os]), "config.toml")};
    Str store = store_of(&config, project);
    FolderEntryList entries;
    folder_list(arena, store, &entries, NULL);
    Str name = entries.count ? environment_name(arena, host, set->name, project) : STR_EMPTY;

    /* `poetry env use` outranks the shell. */
    const Value *chosen = value_get(read_toml(arena, store, "envs.toml"), str_to_c(arena, name));
    if (active.length && !chosen)
        return (Virtualenv){active};
    Str own = path_join(arena, project, STR(".venv"));
    if (!is_off(&config, "virtualenvs.in-project") && file_is_folder(arena, own))
        return (Virtualenv){own};
    if (is_off(&config, "virtualenvs.create"))
        return (Virtualenv){.is_uncertain = true};

    Str minor = value_text(value_get(chosen, "minor"));
    Str start = str_format(arena, "%.*s-py%.*s", STR_ARG(name), STR_ARG(minor));
    Virtualenv found = {.must_be_elsewhere = is_off(&config, "virtualenvs.in-project")};
    FOR_EACH (const FolderEntry, entry, entries) {
        if (minor.length ? !str_equal(entry->name, start) : !str_has_prefix(entry->name, start))
            continue;
        found.is_uncertain = found.folder.length > 0;
        found.folder = path_join(arena, store, entry->name);
    }
    return found;
}
