#include "check/runtimes/python/virtualenv.h"

#include "base/ascii.h"
#include "check/runtimes/python/poetry.h"
#include "formats/ini.h"
#include "formats/requirement.h"
#include "platform/file.h"
#include "platform/path.h"
#include "version/release.h"

enum { SETTINGS_LIMIT = 64 * 1024 };

static Str read_small(Arena *arena, Str folder, const char *name)
{
    Str text = STR_EMPTY;
    file_read(arena, path_join(arena, folder, str_from(name)), SETTINGS_LIMIT, &text, NULL);
    return text;
}

static Str variable_path(Arena *arena, const Host *host, const char *name)
{
    return path_from_native(arena, environment_get(&host->environment, name));
}

static Str first_virtualenv(Arena *arena, Str folder, const char *names)
{
    Str name;
    for (Str rest = str_from(names); str_next_word(&rest, &name);) {
        Str path = path_join(arena, folder, name);
        if (file_is_regular(arena, path_join(arena, path, STR("pyvenv.cfg"))))
            return path;
    }
    return STR_EMPTY;
}

/* The variable's value, or else `usual` below `base`. */
static Str setting_or(Arena *arena, const Host *host, const char *variable, Str base,
                      const char *usual)
{
    Str value = variable_path(arena, host, variable);
    return value.length ? value : path_join(arena, base, str_from(usual));
}

/* Pipenv writes the project's path into each environment. */
static Str find_pipenv(Arena *arena, const Host *host, Str project)
{
    Str data = setting_or(arena, host, "XDG_DATA_HOME", host->home, ".local/share");
    Str store = host->os == OS_WINDOWS
                    ? setting_or(arena, host, "WORKON_HOME", host->home, ".virtualenvs")
                    : setting_or(arena, host, "WORKON_HOME", data, "virtualenvs");
    FolderEntryList entries;
    folder_list(arena, store, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str folder = path_join(arena, store, entry->name);
        if (str_equal(path_from_native(arena, str_trim(read_small(arena, folder, ".project"))),
                      project))
            return folder;
    }
    return STR_EMPTY;
}

/* Conda's base environment is active in every shell, and says nothing about this project. */
static Str active_environment(Arena *arena, const Host *host)
{
    Str folder = variable_path(arena, host, "VIRTUAL_ENV");
    if (!folder.length && !str_is(environment_get(&host->environment, "CONDA_DEFAULT_ENV"), "base"))
        folder = variable_path(arena, host, "CONDA_PREFIX");
    return folder.length && file_is_folder(arena, folder) ? folder : STR_EMPTY;
}

static Virtualenv locate_for_packages(const CheckContext *check, const PackageSet *set)
{
    Arena *arena = check->arena;
    const Host *host = check->host;
    Str folder = path_absolute(arena, check->project->root, set->folder);
    if (str_is(set->manager, "uv")) {
        Str chosen = variable_path(arena, host, "UV_PROJECT_ENVIRONMENT");
        return (Virtualenv){chosen.length
                                ? first_virtualenv(arena, path_join(arena, folder, chosen), ".")
                                : first_virtualenv(arena, folder, ".venv")};
    }
    if (str_is(set->manager, "poetry"))
        return poetry_environment(check, set, active_environment(arena, host));
    bool is_pip = str_is(set->manager, "pip");
    Virtualenv found = {first_virtualenv(arena, folder, is_pip ? VIRTUALENV_NAMES : ".venv")};
    /* An active one elsewhere may be another project's, but one in this folder was chosen. */
    Str active = active_environment(arena, host);
    if (!found.folder.length || str_equal(path_parent(active), folder))
        found.folder = active;
    if (found.folder.length)
        return found;
    if (str_is(set->manager, "pipenv"))
        found.folder = find_pipenv(arena, host, folder);
    else if (is_pip)
        found.folder = first_virtualenv(arena, check->project->root, VIRTUALENV_NAMES);
    return found;
}

Virtualenv virtualenv_read(Arena *arena, Str folder)
{
    Virtualenv environment = {.folder = folder};
    const Value *settings = ini_parse(arena, read_small(arena, folder, "pyvenv.cfg"));
    const Value *version = value_get(settings, "version_info");
    Str text = value_text(version ? version : value_get(settings, "version"));
    Release release;
    if (release_parse(text, &release) && release.count >= 2)
        environment.version = str_slice(text, 0, text.length - release.suffix.length);
    environment.sees_system_packages =
        str_is(value_text(value_get(settings, "include-system-site-packages")), "true");
    Str python = path_join(arena, folder, STR("bin/python"));
    Str home = path_from_native(arena, value_text(value_get(settings, "home")));
    environment.has_lost_interpreter =
        (home.length && !file_is_folder(arena, home)) ||
        (!file_is_regular(arena, python) && file_link_status(arena, python).kind == FILE_LINK);
    return environment;
}

bool virtualenv_works(const Virtualenv *virtualenv)
{
    return virtualenv->version.length && !virtualenv->has_lost_interpreter;
}

Str virtualenv_activation(Arena *arena, const Host *host, Str folder)
{
    return path_join(arena, folder,
                     host->os == OS_WINDOWS ? STR("Scripts/Activate.ps1") : STR("bin/activate"));
}

Virtualenv virtualenv_of_packages(const CheckContext *check, const PackageSet *set)
{
    Virtualenv found = locate_for_packages(check, set);
    if (!found.folder.length || found.is_uncertain)
        return found;
    Virtualenv read = virtualenv_read(check->arena, path_normalize(check->arena, found.folder));
    read.must_be_elsewhere = found.must_be_elsewhere;
    return read;
}

const PackageSet *virtualenv_package_set(const Project *project, Str folder)
{
    FOR_EACH (PackageSet *const, set, project->packages)
        if ((*set)->ecosystem == &python_ecosystem && str_equal((*set)->folder, folder))
            return *set;
    return NULL;
}

static Virtualenv working_virtualenv_in(const CheckContext *check, Str folder)
{
    Arena *arena = check->arena;
    Str path = path_absolute(arena, check->project->root, folder);
    const PackageSet *set = virtualenv_package_set(check->project, folder);
    Virtualenv found = set ? virtualenv_of_packages(check, set) : (Virtualenv){0};
    if (virtualenv_works(&found) && path_is_within(path, found.folder))
        return found;
    /* Poetry takes no notice of one under another name until it is active. */
    if (set && str_is(set->manager, "poetry"))
        return (Virtualenv){0};
    for (Str rest = STR(VIRTUALENV_NAMES), name; str_next_word(&rest, &name);) {
        found = virtualenv_read(arena, path_join(arena, path, name));
        if (virtualenv_works(&found))
            return found;
    }
    return (Virtualenv){0};
}

Virtualenv virtualenv_nearest(const CheckContext *check, Str folder)
{
    for (;; folder = path_parent(folder)) {
        Virtualenv found = working_virtualenv_in(check, folder);
        if (found.folder.length || !folder.length)
            return found;
    }
}

/* Each package leaves NAME-VERSION.dist-info, or one of the older forms. */
static void read_packages(Arena *arena, Str folder, Map *versions)
{
    FolderEntryList entries;
    folder_list(arena, folder, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str name = entry->name;
        if (!str_take_suffix(&name, ".dist-info") && !str_take_suffix(&name, ".egg-info") &&
            !str_take_suffix(&name, ".egg-link"))
            continue;
        size_t end = 0;
        while (end < name.length &&
               !(name.data[end] == '-' && ascii_is_digit(str_at(name, end + 1))))
            end++;
        Distribution *found = ARENA_NEW(arena, Distribution);
        *found = (Distribution){.folder = folder, .record = entry->name};
        str_cut(str_skip(name, end + 1), "-", &found->version, NULL);
        *map_slot(arena, versions, requirement_normalize_name(arena, str_slice(name, 0, end))) =
            found;
    }
}

Map virtualenv_packages(Arena *arena, const Host *host, const Virtualenv *virtualenv)
{
    Map versions = {0};
    Str library =
        path_join(arena, virtualenv->folder, host->os == OS_WINDOWS ? STR("Lib") : STR("lib"));
    FolderEntryList entries = {0};
    if (virtualenv->folder.length)
        folder_list(arena, library, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str path = path_join(arena, library, entry->name);
        if (str_is(entry->name, "site-packages"))
            read_packages(arena, path, &versions);
        else if (str_starts_with(entry->name, "python") || str_starts_with(entry->name, "pypy"))
            read_packages(arena, path_join(arena, path, STR("site-packages")), &versions);
    }
    return versions;
}

Str distribution_python_range(Arena *arena, const Distribution *distribution)
{
    Str record = path_join(arena, distribution->folder, distribution->record);
    return metadata_field(metadata_read_start(arena, record, "METADATA"), "Requires-Python");
}
