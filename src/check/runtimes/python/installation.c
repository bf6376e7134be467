#include "check/topics/installation.h"
#include "check/machine/playwright.h"
#include "check/machine/work_tree.h"
#include "check/runtimes/python/destination.h"
#include "check/runtimes/python/python.h"
#include "formats/requirement.h"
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

bool python_is_comparable(Str version)
{
    Release release;
    return release_parse(version, &release) && release.count <= 3 && !release.suffix.length;
}

/* A virtualenv that was committed is another machine's, and not ours to change. */
static bool is_tracked(const CheckContext *check, Str folder)
{
    return folder.length && work_tree_may_track(check->arena, check->project->git_root,
                                                path_join(check->arena, folder, STR("pyvenv.cfg")));
}

/* An active virtualenv is also where Poetry, PDM and Pipenv install their own projects. */
static bool is_for_shell(const CheckContext *check, const PackageSet *set)
{
    FOR_EACH (PackageSet *const, other, check->project->packages)
        if ((*other)->ecosystem == &python_ecosystem && *other != set &&
            (set->folder.length || !str_is_one_of((*other)->manager, "pip uv")))
            return false;
    /* uv needs none, but what else a project's guide says to type may. */
    return !str_is(set->manager, "uv") || check->writer->is_script;
}

static Destination *gather_destination(const CheckContext *check, const PackageSet *set,
                                       Virtualenv present)
{
    Arena *arena = check->arena;
    Str folder = path_absolute(arena, check->project->root, set->folder);
    bool is_windows = check->host->os == OS_WINDOWS;
    bool is_pip = str_is(set->manager, "pip");
    Destination *destination = ARENA_NEW(arena, Destination);
    *destination = (Destination){
        .set = set,
        .present = present,
        .fresh = path_join(arena, folder, STR(".venv")),
        .usual = {is_windows ? STR("py") : STR("python3")},
        .is_poetrys_to_make = present.must_be_elsewhere,
        .is_for_shell = !present.must_be_elsewhere && is_for_shell(check, set),
    };
    /* Pipenv and virtualenvwrapper keep an environment's name in a file of that name. */
    if (is_pip && file_is_regular(arena, destination->fresh))
        destination->fresh = path_join(arena, folder, STR("venv"));
    if (is_pip && (check->writer->is_script || !virtualenv_works(&present)) &&
        is_tracked(check, present.folder)) {
        if (str_equal(present.folder, destination->fresh))
            destination->fresh = path_join(arena, folder, STR("venv"));
        destination->present = (Virtualenv){0};
        return destination;
    }
    /* One elsewhere may serve other projects, so a new one is made rather than that one emptied. */
    if (!present.folder.length || !path_is_within(folder, present.folder) ||
        str_equal(folder, present.folder))
        return destination;
    destination->fresh = present.folder;
    Str active = path_from_native(arena, environment_get(&check->host->environment, "VIRTUAL_ENV"));
    bool has_script =
        file_is_regular(arena, virtualenv_activation(arena, check->host, present.folder));
    destination->can_be_activated = has_script && !str_equal(active, present.folder);
    destination->is_half_made = !has_script && !is_windows;
    return destination;
}

/* Installing the package brings no browser. */
static void find_absent_browser(const CheckContext *check, const Dependency *dependency,
                                const Distribution *playwright, Installation *installation)
{
    Arena *arena = check->arena;
    Str folder = path_absolute(arena, check->project->root, installation->set->folder);
    Str core = playwright ? path_join(arena, playwright->folder, STR("playwright/driver/package"))
                          : STR_EMPTY;
    Str chosen = environment_get(&check->host->environment, "PLAYWRIGHT_BROWSERS_PATH");
    AbsentBrowser browser = {dependency, "Playwright",
                             playwright_lacking_cache(arena, check->host, core, chosen, folder)};
    if (browser.cache.length && (playwright || !dependency->is_for_development))
        LIST_PUSH(arena, &installation->absent_browsers, browser);
}

static bool has_package(const Installation *installation, const Dependency *dependency)
{
    FOR_EACH (const Installed, package, installation->packages)
        if (package->dependency == dependency)
            return package->is_present;
    return false;
}

static void write_fixes(const CheckContext *check, FindingList earlier, Installation *installation)
{
    Arena *arena = check->arena;
    const Destination *destination = ((const PythonSet *)installation->set->details)->destination;
    RemedyList fix = {0};
    FOR_EACH (const Finding, finding, earlier)
        if (!fix.count && finding_provides(finding, destination_fresh_name(check, destination)))
            remedies_add(arena, &fix, finding->fix);
    bool is_fresh = fix.count || !installation->exists || installation->misfit.length ||
                    destination->is_half_made;
    if (is_fresh && !fix.count)
        destination_add_making(check, destination, destination->usual, &fix);
    RemedyList packages = {0};
    destination_add_packages(check, destination, is_fresh, &packages);
    remedies_add(arena, &fix, packages);
    installation->install = installation->rebuild = fix;

    FOR_EACH (AbsentBrowser, browser, installation->absent_browsers) {
        if (!has_package(installation, browser->dependency))
            remedies_add(arena, &browser->download, fix);
        Remedy download = destination_run(check, destination, is_fresh, "playwright install");
        download.stage = STAGE_DOWNLOADS;
        LIST_PUSH(arena, &browser->download, download);
    }
}

/* pip installs it after its requirements, so a plan that stopped between them must go on. */
static void look_for_project(Arena *arena, const Map *versions, Installation *installation)
{
    const PackageSet *set = installation->set;
    if (!((const PythonSet *)set->details)->is_installable || !set->name.length)
        return;
    Dependency *project = ARENA_NEW(arena, Dependency);
    *project = (Dependency){requirement_normalize_name(arena, set->name),
                            .source = {installation->wanted_by}};
    LIST_PUSH(arena, &installation->packages,
              (Installed){project, map_get(versions, project->name) != NULL});
}

bool python_gather_installation(const CheckContext *check, const PackageSet *set,
                                Installation *installation)
{
    Arena *arena = check->arena;
    PythonSet *details = set->details;
    Virtualenv found = virtualenv_of_packages(check, set);
    if (found.is_uncertain)
        return false;

    Destination *destination = details->destination = gather_destination(check, set, found);
    const Virtualenv *environment = &destination->present;
    bool exists = environment->folder.length > 0;
    bool is_pip = !details->manager;
    *installation = (Installation){
        .set = set,
        .place =
            path_below(check->project->root, exists ? environment->folder : destination->fresh),
        .noun = "virtualenv",
        .exists = exists,
        .misfit = find_misfit(check, set, environment),
        .write_fixes = write_fixes,
    };
    /* Nothing is amiss without one, but a system's Python lets pip install nowhere else. */
    if (check->writer->is_script &&
        (!is_pip || destination->is_for_shell || details->is_installable || details->wanted.count))
        installation->wanted_by = details->manifest;
    Map versions = virtualenv_packages(arena, check->host, environment);
    destination->lacks_pip =
        is_pip && exists && !environment->sees_system_packages && !map_get(&versions, STR("pip"));
    destination->has_uv = destination->lacks_pip && locate(check->locator, STR("uv"))->on_path;
    destination->is_half_made &= destination->lacks_pip && !destination->has_uv && !versions.root;
    FOR_EACH (const Dependency, dependency, set->dependencies) {
        const Distribution *package = map_get(&versions, dependency->name);
        if (str_is(dependency->name, "playwright") && !installation->absent_browsers.count)
            find_absent_browser(check, dependency, package, installation);
        bool has_version = package && python_is_comparable(package->version);
        if (package || !environment->sees_system_packages)
            LIST_PUSH(arena, &installation->packages,
                      (Installed){dependency, package != NULL,
                                  has_version ? package->version : STR_EMPTY});
    }
    if (check->writer->is_script && is_pip && exists)
        look_for_project(arena, &versions, installation);
    return true;
}
