/* Python and pip as programs: their versions, and how to get others. */
#include "catalog/releases.h"
#include "check/runtimes/python/interpreter.h"
#include "check/runtimes/python/python.h"
#include "check/runtimes/python/runtime_fix.h"
#include "check/runtimes/python/uv.h"
#include "check/topics/toolchain/gather.h"
#include "check/topics/toolchain/judges.h"
#include "check/topics/toolchain/shortfall.h"
#include "platform/path.h"
#include "programs/places.h"

/* The one that the shell's `python` is in, if that is the project's; else the nearest. */
static void choose_virtualenv(const CheckContext *check, Subject *subject)
{
    const Copy *python = subject->lookup->on_path;
    Virtualenv found = {0};
    if (python && python->hazard == HAZARD_IN_PROJECT)
        found = virtualenv_read(check->arena, path_parent(path_parent(python->path)));
    bool is_active = virtualenv_works(&found);
    if (!is_active)
        found = virtualenv_nearest(check, subject->folder);
    subject->environment = (ProjectEnvironment){found.folder, found.version, is_active};
}

static bool is_on_path_as(const Copy *copy, const char *name)
{
    return copy && copy->tier == TIER_PATH && str_is(copy->name, name);
}

static const char *user_of(const ToolchainFacts *facts, const Subject *subject,
                           const Candidate *candidate)
{
    const Copy *judged = subject->inspection ? subject->inspection->copy : NULL;
    if (is_on_path_as(candidate->copy, "python") && is_on_path_as(judged, "python3"))
        return "the python command";
    bool is_seen_by_uv = candidate->copy ? candidate->copy->tier == TIER_PATH
                                         : candidate->install.manager == manager_named("uv");
    return is_seen_by_uv && subject_works(facts_subject(facts, "uv")) &&
                   uv_looks_for_another(facts, subject)
               ? "uv"
               : NULL;
}

/* A package manager runs the project in its virtualenv, even in one that it keeps elsewhere. */
static void add_outside_virtualenv(const CheckContext *check, Subject *subject)
{
    Arena *arena = check->arena;
    const PackageSet *set = virtualenv_package_set(check->project, subject->folder);
    if (!set || str_is(set->manager, "pip"))
        return;
    Virtualenv found = virtualenv_of_packages(check, set);
    if (!virtualenv_works(&found) || path_is_within(check->project->root, found.folder))
        return;
    Answer *answer = ARENA_NEW(arena, Answer);
    *answer = (Answer){HEALTH_WORKING, found.version};
    Str program = check->host->os == OS_WINDOWS ? STR("Scripts/python.exe") : STR("bin/python");
    LIST_PUSH(arena, &subject->candidates,
              (Candidate){{.program = path_join(arena, found.folder, program)},
                          answer,
                          str_to_c(arena, set->manager)});
}

static void find_pythons(ToolchainFacts *facts, Subject *subject)
{
    Str rest = str_from(releases_of(subject->name)->numbered);
    for (Str line; str_next_word(&rest, &line);)
        subject_add_copies(facts, subject, str_concat(facts->check->arena, subject->name, line));
    FOR_EACH (Candidate, candidate, subject->candidates)
        candidate->used_by = user_of(facts, subject, candidate);
    add_outside_virtualenv(facts->check, subject);
    uv_gather(facts, subject);
}

/* The folder from which `python` would import pip, in the order of its search path. */
static Str find_pip_package(Arena *arena, const Host *host, Str python)
{
    Str real_python = file_real_path(arena, python);
    Str line = path_name(real_python); /* "python3.11" */
    if (!str_starts_with(line, "python3."))
        return STR_EMPTY;
    Str prefix = path_parent(path_parent(python));
    bool is_virtual = file_is_regular(arena, path_join(arena, prefix, STR("pyvenv.cfg")));
    if (!is_virtual)
        prefix = path_parent(path_parent(real_python));

    const struct {
        Str base;
        const char *below;
    } places[] = {
        {is_virtual ? STR_EMPTY : place_expand(arena, host, "$PYTHONUSERBASE|~/.local"),
         "lib/{}/site-packages"},
        {prefix, "lib/{}/site-packages"},
        {prefix, "local/lib/{}/dist-packages"},
        {prefix, "lib/python3/dist-packages"},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Str folder = path_join(arena, places[i].base,
                               str_replace(arena, str_from(places[i].below), "{}", line));
        if (places[i].base.length && file_is_folder(arena, path_join(arena, folder, STR("pip"))))
            return folder;
    }
    return STR_EMPTY;
}

static Str pip_version(Arena *arena, Str packages)
{
    if (!packages.length ||
        !metadata_has_files(
            arena, packages,
            "pip/_internal/__init__.py pip/_internal/cli/main.py pip/_vendor/__init__.py"))
        return STR_EMPTY;
    return metadata_field(metadata_read_start(arena, packages, "pip/__init__.py"), "__version__");
}

static void read_pip(const ProgramFile *program, Metadata *metadata)
{
    Arena *arena = program->arena;
    if (!path_is_absolute(metadata->interpreter) ||
        !str_contains(program->start, "from pip._internal.cli.main import main"))
        return;
    Str packages = find_pip_package(arena, program->host, metadata->interpreter);
    metadata->version = pip_version(arena, packages);
    if (!metadata->version.length)
        return;
    Str record = str_format(arena, "pip-%.*s.dist-info/METADATA", STR_ARG(metadata->version));
    metadata->engines = (Constraint){
        DIALECT_PEP440,
        metadata_field(metadata_read_start(arena, packages, record.data), "Requires-Python")};
}

static void find_pip_module(ToolchainFacts *facts, Subject *subject)
{
    Arena *arena = facts->check->arena;
    const Subject *python = facts_subject(facts, "python");
    if (subject_works(subject) || subject->substitute.length || !subject_works(python))
        return;
    Str packages = find_pip_package(arena, facts->check->host, python->inspection->program);
    if (pip_version(arena, packages).length)
        subject->substitute = str_concat(arena, python->inspection->copy->name, STR(" -m pip"));
    else if (!subject->inspection && interpreter_has_ensurepip(arena, python->inspection->program,
                                                               python->inspection->answer->version))
        subject->substitute = str_concat(arena, python->inspection->copy->name, STR(" -m venv"));
}

static bool leave_pip_to_venv(const ToolchainFacts *facts, const Subject *subject,
                              FindingList *findings)
{
    (void)findings;
    return !subject->inspection && !subject->substitute.length &&
           subject_main_need(subject)->origin == ORIGIN_COMPANION && interpreter_covers_pip(facts);
}

const Quirks python_quirks[] = {
    {"python", .choose = choose_virtualenv, .investigate = find_pythons, .supply = python_supply,
     .judge_more = python_spare_virtualenv, .use_install = python_use_install,
     .after_install = python_after_install},
    {"pip", .read_metadata = read_pip, .investigate = find_pip_module,
     .judge_instead = leave_pip_to_venv},
    {0},
};
