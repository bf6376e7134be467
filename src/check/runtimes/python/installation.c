#include "check/topics/installation.h"
#include "catalog/releases.h"
#include "check/machine/playwright.h"
#include "check/runtimes/python/python.h"
#include "check/runtimes/python/virtualenv.h"
#include "platform/file.h"
#include "platform/path.h"
#include "version/release.h"

/* A pin is held to its minor version only. A version with no patch cannot be held to a range. */
static bool is_excluded_by(Arena *arena, const Need *need, Str version)
{
    Release found;
    Release pinned;
    if (!release_parse(version, &found))
        return false;
    if (need->role == ROLE_RANGE)
        return constraint_match(arena, need->constraint, version) == MATCH_NO &&
               (found.count > 2 ||
                constraint_match(arena, need->constraint, str_concat(arena, version, STR(".99"))) ==
                    MATCH_NO);
    return need->role == ROLE_PIN && release_parse(need->constraint.text, &pinned) &&
           pinned.count >= 2 && !release_shares_parts(&found, &pinned, 2);
}

static const Need *find_objection(const CheckContext *check, const PackageSet *set, Str version)
{
    FOR_EACH (const Need, need, check->project->needs)
        if (str_is(need->subject, "python") &&
            (!need->folder.length || str_equal(need->folder, set->folder)) &&
            is_excluded_by(check->arena, need, version))
            return need;
    return NULL;
}

static Str find_misfit(const CheckContext *check, const PackageSet *set,
                       const Virtualenv *environment)
{
    if (environment->has_lost_interpreter)
        return STR("was built for a Python that is no longer installed");
    const Need *need = find_objection(check, set, environment->version);
    if (!need)
        return STR_EMPTY;
    return str_format(check->arena, "was built for Python %.*s but %.*s asks for %.*s",
                      STR_ARG(environment->version), STR_ARG(need->source.file),
                      STR_ARG(need->constraint.text));
}

/* Plain python3 may be what made the environment that does not fit, so a copy on PATH that is
 * named for a suitable version comes first. */
static const char *environment_maker(const CheckContext *check, const Installation *installation)
{
    if (check->host->os == OS_WINDOWS)
        return "py";
    if (!installation->misfit.length)
        return "python3";
    StrList lines = str_words(check->arena, str_from(releases_of(STR("python"))->numbered));
    for (size_t i = lines.count; i-- > 0;) {
        Str version = lines.items[i];
        Str name = str_concat(check->arena, STR("python"), version);
        if (!find_objection(check, installation->set, version) &&
            locate(check->locator, name)->on_path)
            return name.data;
    }
    return "python3";
}

static void add_command(const CheckContext *check, const PackageSet *set, RemedyList *remedies,
                        Str command)
{
    LIST_PUSH(check->arena, remedies, remedy_run_in(STAGE_DEPENDENCIES, set->folder, command));
}

/* `path` as one word of a command that runs in `folder`. */
static Str quote_from(const CheckContext *check, Str folder, Str path)
{
    return quote_word(check->arena, host_shell(check->host),
                      path_to_native(check->arena, path_below(folder, path)));
}

static Str quote_python(const CheckContext *check, Str folder, Str environment)
{
    Str program = check->host->os == OS_WINDOWS ? STR("Scripts/python.exe") : STR("bin/python");
    return quote_from(check, folder, path_join(check->arena, environment, program));
}

static void add_pip_commands(const CheckContext *check, Str environment, bool lacks_pip,
                             Installation *installation)
{
    Arena *arena = check->arena;
    const PackageSet *set = installation->set;
    bool is_windows = check->host->os == OS_WINDOWS;
    Str folder = path_absolute(arena, check->project->root, set->folder);
    Str place = quote_from(check, folder, environment);
    Str python = quote_python(check, folder, environment);
    const char *maker = environment_maker(check, installation);
    Str requirements = ((const PythonSet *)set->details)->requirements;
    const char *what =
        requirements.length ? str_concat(arena, STR("-r "), requirements).data : "-e .";
    const char *call = is_windows ? "& " : "";
    Str install = str_format(arena, "%s%.*s -m pip install %s", call, STR_ARG(python), what);
    bool uses_uv = lacks_pip && locate(check->locator, STR("uv"))->on_path;

    /* Without ensurepip, `venv` gives up before it writes the scripts; run again, it goes on. */
    bool is_half_made = lacks_pip && !uses_uv && !is_windows &&
                        !file_is_regular(arena, path_join(arena, environment, STR("bin/activate")));
    if (!installation->exists || is_half_made)
        add_command(check, set, &installation->install,
                    str_format(arena, "%s -m venv %.*s", maker, STR_ARG(place)));
    else if (lacks_pip && !uses_uv)
        add_command(check, set, &installation->install,
                    str_format(arena, "%s%.*s -m ensurepip", call, STR_ARG(python)));
    add_command(check, set, &installation->install,
                uses_uv
                    ? str_format(arena, "uv pip install --python %.*s %s", STR_ARG(python), what)
                    : install);

    /* An environment elsewhere may serve other projects, so a new one is made rather than that
     * one emptied. */
    if (path_is_within(folder, environment)) {
        add_command(check, set, &installation->rebuild,
                    str_format(arena, "%s -m venv --clear %.*s", maker, STR_ARG(place)));
        if (set->dependencies.count)
            add_command(check, set, &installation->rebuild, install);
    } else {
        Installation fresh = {.set = set, .misfit = installation->misfit};
        add_pip_commands(check, path_join(arena, folder, STR(".venv")), false, &fresh);
        installation->rebuild = fresh.install;
    }
}

static void add_commands(const CheckContext *check, Str environment, bool lacks_pip,
                         Installation *installation)
{
    const PackageSet *set = installation->set;
    for (const PythonManager *manager = python_managers; manager->name; manager++) {
        if (!str_is(set->manager, manager->name))
            continue;
        if (manager->remove)
            add_command(check, set, &installation->rebuild, str_from(manager->remove));
        add_command(check, set, &installation->rebuild, str_from(manager->install));
        add_command(check, set, &installation->install, str_from(manager->install));
        return;
    }
    add_pip_commands(check, environment, lacks_pip, installation);
}

/* The dialects judge interpreters, whose versions have at most three numbers and nothing more. */
static bool is_comparable(Str version)
{
    Release release;
    return release_parse(version, &release) && release.count <= 3 && !release.suffix.length;
}

/* Installing the package brings no browser. */
static void find_absent_browser(const CheckContext *check, const Dependency *dependency,
                                const Distribution *playwright, Str environment,
                                Installation *installation)
{
    Arena *arena = check->arena;
    const PackageSet *set = installation->set;
    Str folder = path_absolute(arena, check->project->root, set->folder);
    Str core = playwright ? path_join(arena, playwright->folder, STR("playwright/driver/package"))
                          : STR_EMPTY;
    Str chosen = environment_get(&check->host->environment, "PLAYWRIGHT_BROWSERS_PATH");
    AbsentBrowser browser = {dependency, "Playwright",
                             playwright_lacking_cache(arena, check->host, core, chosen, folder)};
    if (!browser.cache.length || (!playwright && dependency->is_for_development))
        return;
    if (!playwright)
        remedies_add(arena, &browser.download, installation->install);
    Str runner = str_concat(arena, set->manager, STR(" run python"));
    if (str_is(set->manager, "pip"))
        runner = str_concat(arena, check->host->os == OS_WINDOWS ? STR("& ") : STR_EMPTY,
                            quote_python(check, folder, environment));
    add_command(check, set, &browser.download,
                str_concat(arena, runner, STR(" -m playwright install")));
    LIST_PUSH(arena, &installation->absent_browsers, browser);
}

bool python_gather_installation(const CheckContext *check, const PackageSet *set,
                                Installation *installation)
{
    Arena *arena = check->arena;
    Str root = check->project->root;
    Str folder = path_absolute(arena, root, set->folder);
    Virtualenv environment = virtualenv_of_packages(check, set);
    if (environment.is_uncertain)
        return false;

    bool exists = environment.folder.length > 0;
    Str path = exists ? environment.folder : path_join(arena, folder, STR(".venv"));
    *installation = (Installation){
        .set = set,
        .place = path_below(root, path),
        .noun = "virtualenv",
        .exists = exists,
        .misfit = find_misfit(check, set, &environment),
    };
    Map versions = virtualenv_packages(arena, check->host, &environment);
    bool lacks_pip = exists && !environment.sees_system_packages && !map_get(&versions, STR("pip"));
    add_commands(check, path, lacks_pip, installation);
    FOR_EACH (const Dependency, dependency, set->dependencies) {
        const Distribution *found = map_get(&versions, dependency->name);
        if (str_is(dependency->name, "playwright") && !installation->absent_browsers.count)
            find_absent_browser(check, dependency, found, path, installation);
        if (found || !environment.sees_system_packages)
            LIST_PUSH(
                arena, &installation->packages,
                (Installed){dependency, found != NULL,
                            found && is_comparable(found->version) ? found->version : STR_EMPTY});
    }
    return true;
}
