#include "check/runtimes/python/destination.h"

#include "check/runtimes/python/interpreter.h"
#include "check/runtimes/python/python.h"
#include "platform/path.h"

static bool is_windows(const CheckContext *check)
{
    return check->host->os == OS_WINDOWS;
}

/* `path` as one word of a command that runs in the set's folder. */
static const char *quote_path(const CheckContext *check, const Destination *destination, Str path)
{
    Arena *arena = check->arena;
    Str folder = path_absolute(arena, check->project->root, destination->set->folder);
    return str_to_c(arena, quote_word(arena, host_shell(check->host),
                                      path_to_native(arena, path_below(folder, path))));
}

static Remedy in_folder(const Destination *destination, Stage stage, Str command)
{
    Remedy remedy = remedy_run_in(stage, destination->set->folder, command);
    remedy.program = stage == STAGE_ENVIRONMENTS ? STR("python") : destination->set->manager;
    return remedy;
}

static Str folder_of(const Destination *destination, bool is_fresh)
{
    return is_fresh ? destination->fresh : destination->present.folder;
}

static const char *quote_python(const CheckContext *check, const Destination *destination,
                                bool is_fresh)
{
    Str program = is_windows(check) ? STR("Scripts/python.exe") : STR("bin/python");
    return quote_path(check, destination,
                      path_join(check->arena, folder_of(destination, is_fresh), program));
}

Remedy destination_run(const CheckContext *check, const Destination *destination, bool is_fresh,
                       const char *arguments)
{
    Arena *arena = check->arena;
    const PackageSet *set = destination->set;
    Str python = str_is(set->manager, "pip")
                     ? str_format(arena, "%s%s", is_windows(check) ? "& " : "",
                                  quote_python(check, destination, is_fresh))
                     : str_concat(arena, set->manager, STR(" run python"));
    return in_folder(destination, STAGE_DEPENDENCIES,
                     str_format(arena, "%s -m %s", python.data, arguments));
}

Str destination_fresh_name(const CheckContext *check, const Destination *destination)
{
    return path_below(check->project->root, destination->fresh);
}

/* What its `activate` does. Before Python 3.12.8 that script leaves the folder's name unquoted. */
static void add_activation(const CheckContext *check, Str folder, RemedyList *fix)
{
    Arena *arena = check->arena;
    Str programs = path_parent(virtualenv_activation(arena, check->host, folder));
    Remedy remedies[] = {
        remedy_set(STAGE_ENVIRONMENTS, STR("VIRTUAL_ENV"), path_to_native(arena, folder)),
        remedy_prepend(STAGE_ENVIRONMENTS, "PATH", programs),
    };
    remedies_add(arena, fix, (RemedyList){remedies, COUNT_OF(remedies)});
}

/* A test that tells the new virtualenv from what was there, so that it is not emptied again. */
static Str test_if_made(const CheckContext *check, const Destination *destination, bool replaces)
{
    Arena *arena = check->arena;
    Str folder = destination->fresh;
    if (!replaces)
        return writer_test_exists(
            check->writer,
            check_quote_file(check, virtualenv_activation(arena, check->host, folder)));
    if (is_windows(check))
        return STR_EMPTY;
    Str test = str_format(arena, "(cd %s && [ -e bin/python ] && [ -e bin/activate ]",
                          check_quote_file(check, folder).data);
    const Virtualenv *old = &destination->present;
    if (old->has_lost_interpreter)
        test = str_concat(arena, test, STR(" && [ -d \"$(sed -n 's/^home = //p' pyvenv.cfg)\" ]"));
    else if (old->version.length && !destination->is_half_made)
        test = str_format(arena, "%s && ! grep -qw '^version.* = %.*s' pyvenv.cfg", test.data,
                          STR_ARG(old->version));
    return str_concat(arena, test, STR(") 2>/dev/null"));
}

static Remedy make_with_venv(const CheckContext *check, const Destination *destination,
                             BasePython python)
{
    Arena *arena = check->arena;
    bool replaces = str_equal(destination->present.folder, destination->fresh);
    const char *place = check_quote_file(check, destination->fresh).data;
    const char *clear = replaces ? "--clear " : "";
    /* The other managers bring their own installers, and so do without ensurepip. On a machine
     * with no Python it comes with their pipx. */
    const PythonSet *details = destination->set->details;
    const Interpreter *base = details->successor ? details->successor : details->interpreter;
    bool lacks_pip = details->manager && base && base->lacks_venv && !base->is_foreseen;
    const char *pip = lacks_pip ? "--without-pip " : "";
    Remedy remedy = remedy_run(
        STAGE_ENVIRONMENTS,
        python.uv.length
            ? str_format(arena, "%.*s venv --seed --python %.*s %s%s", STR_ARG(python.uv),
                         STR_ARG(python.version), clear, place)
            : str_format(arena, "%.*s -m venv %s%s%s", STR_ARG(python.command), pip, clear, place));
    if (check->writer->is_script)
        remedy.unless = test_if_made(check, destination, replaces);
    return remedy;
}

static Str install_command(const CheckContext *check, const Destination *destination)
{
    const PythonSet *details = destination->set->details;
    const PythonManager *manager = details->manager;
    Str command = str_from(details->has_lockfile ? manager->install_locked : manager->install);
    const char *option = "";
    if (str_is(destination->set->manager, "poetry") && !details->is_installable &&
        !value_at(details->pyproject, "tool.poetry.package-mode"))
        option = " --no-root";
    return str_concat(check->arena, command, str_from(option));
}

/* Without a lockfile, the project's guide may well say pip, which uv leaves out unless told. */
static Remedy seed_with_uv(const CheckContext *check, const Destination *destination, Str option)
{
    Remedy remedy = in_folder(destination, STAGE_DEPENDENCIES,
                              str_concat(check->arena, STR("uv venv --seed"), option));
    if (check->writer->is_script)
        remedy.unless = test_if_made(check, destination, false);
    return remedy;
}

void destination_add_making(const CheckContext *check, const Destination *destination,
                            BasePython python, RemedyList *fix)
{
    Arena *arena = check->arena;
    bool is_uvs = str_is(destination->set->manager, "uv");
    Remedy remedy;
    if (is_uvs) {
        Str option = python.version.length ? str_concat(arena, STR(" --python "), python.version)
                                           : STR_EMPTY;
        if (!((const PythonSet *)destination->set->details)->has_lockfile &&
            !destination->present.folder.length)
            LIST_PUSH(arena, fix, seed_with_uv(check, destination, option));
        remedy = in_folder(destination, STAGE_DEPENDENCIES,
                           str_concat(arena, install_command(check, destination), option));
    } else if (destination->is_poetrys_to_make) {
        Str path = python.uv.length ? str_format(arena, "\"$(%.*s python find %.*s)\"",
                                                 STR_ARG(python.uv), STR_ARG(python.version))
                                    : python.command;
        str_take_prefix(&path, "& ");
        remedy = in_folder(destination, STAGE_ENVIRONMENTS,
                           str_concat(arena, STR("poetry env use "), path));
    } else {
        remedy = make_with_venv(check, destination, python);
        remedy.program = STR("python");
    }
    remedy.provides = destination_fresh_name(check, destination);
    LIST_PUSH(arena, fix, remedy);
    if (destination->is_for_shell)
        add_activation(check, destination->fresh, fix);
}

static void add_pip_install(const CheckContext *check, const Destination *destination,
                            bool is_fresh, const char *what, RemedyList *fix)
{
    Arena *arena = check->arena;
    Remedy remedy = destination_run(check, destination, is_fresh,
                                    str_format(arena, "pip install %s", what).data);
    if (!is_fresh && destination->lacks_pip && destination->has_uv)
        remedy.text = str_format(arena, "uv pip install --python %s %s",
                                 quote_python(check, destination, false), what);
    LIST_PUSH(arena, fix, remedy);
}

/* pip learns what a project depends on only by building it, whereas uv reads the standard list. */
static void add_listed(const CheckContext *check, const Destination *destination, bool is_fresh,
                       RemedyList *fix)
{
    Arena *arena = check->arena;
    const PythonSet *details = destination->set->details;
    if (value_at(details->pyproject, "project.dependencies")) {
        add_pip_install(check, destination, is_fresh, "uv", fix);
        LIST_PUSH(
            arena, fix,
            destination_run(check, destination, is_fresh, "uv pip install -r pyproject.toml"));
        return;
    }
    Str file = check_quote_file(check, details->wanted.items[0].dependency.source.file);
    LIST_PUSH(arena, fix,
              remedy_tell(STAGE_PERSON,
                          str_concat(arena, STR("Install with pip the packages in "), file)));
}

static void add_with_pip(const CheckContext *check, const Destination *destination, bool is_fresh,
                         RemedyList *fix)
{
    Arena *arena = check->arena;
    const PythonSet *details = destination->set->details;
    if (!is_fresh && destination->lacks_pip && !destination->has_uv)
        LIST_PUSH(arena, fix, destination_run(check, destination, false, "ensurepip"));
    if (details->requirements.length) {
        Str file = quote_word(arena, host_shell(check->host), details->requirements);
        add_pip_install(check, destination, is_fresh, str_concat(arena, STR("-r "), file).data,
                        fix);
    }
    if (details->lists_itself)
        return;
    /* meson-python's editable install calls, on each import, a ninja that pip has removed. */
    bool is_meson =
        str_is(value_text(value_at(details->pyproject, "build-system.build-backend")), "mesonpy");
    if (details->is_installable) {
        add_pip_install(check, destination, is_fresh, is_meson ? "." : "-e .", fix);
    } else if (details->wanted.count && !details->requirements.length) {
        add_listed(check, destination, is_fresh, fix);
    }
}

/* Whether the manifest asks for what the lockfile does not have. */
static bool is_lock_stale(Arena *arena, const PackageSet *set)
{
    const PythonLock *lock = &((const PythonSet *)set->details)->lock;
    for (size_t i = 0; lock->packages.count && i < set->dependencies.count; i++) {
        const Dependency *dependency = &set->dependencies.items[i];
        const LockedPackage *locked = map_get(&lock->by_name, dependency->name);
        if (!locked ||
            (!locked->namesake && dependency->constraint.text.length &&
             python_is_comparable(locked->version) &&
             constraint_match(arena, dependency->constraint, locked->version) == MATCH_NO))
            return true;
    }
    return false;
}

static void add_with_manager(const CheckContext *check, const Destination *destination,
                             bool is_fresh, RemedyList *fix)
{
    Arena *arena = check->arena;
    const PackageSet *set = destination->set;
    const PythonManager *manager = ((const PythonSet *)set->details)->manager;
    Str command = install_command(check, destination);
    /* Or else it obeys, and rewrites, its .pdm-python. */
    if (str_is(set->manager, "pdm") &&
        str_equal(folder_of(destination, is_fresh), destination->fresh))
        command = str_concat(arena, command, STR(" --venv in-project"));
    bool is_stale = manager->lock && is_lock_stale(arena, set);
    /* uv has installed what it made, and Poetry refuses a stale lockfile. */
    if (!(is_fresh && str_is(set->manager, "uv")) && !(is_stale && str_is(set->manager, "poetry")))
        LIST_PUSH(arena, fix, in_folder(destination, STAGE_DEPENDENCIES, command));
    if (is_stale) {
        LIST_PUSH(arena, fix, in_folder(destination, STAGE_PERSON, str_from(manager->lock)));
        LIST_PUSH(arena, fix, in_folder(destination, STAGE_PERSON, command));
    }
}

void destination_add_packages(const CheckContext *check, const Destination *destination,
                              bool is_fresh, RemedyList *fix)
{
    if (!is_fresh && destination->is_for_shell && destination->can_be_activated)
        add_activation(check, destination->present.folder, fix);
    if (str_is(destination->set->manager, "pip"))
        add_with_pip(check, destination, is_fresh, fix);
    else
        add_with_manager(check, destination, is_fresh, fix);
}
