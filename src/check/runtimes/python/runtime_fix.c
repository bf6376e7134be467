#include "check/runtimes/python/runtime_fix.h"

#include "check/remedies/fix.h"
#include "check/runtimes/python/interpreter.h"
#include "check/runtimes/python/python.h"
#include "check/runtimes/python/uv.h"
#include "check/topics/toolchain/judges.h"
#include "check/topics/toolchain/shortfall.h"
#include "platform/path.h"

typedef LIST(const Destination *) DestinationList;

/* For a subject that serves no package set: its folder, as that of a project of pip's. */
static const Destination *plain_destination(const CheckContext *check, const Subject *subject)
{
    Arena *arena = check->arena;
    PackageSet *set = ARENA_NEW(arena, PackageSet);
    *set = (PackageSet){
        .folder = subject->folder, .manager = STR("pip"), .details = ARENA_NEW(arena, PythonSet)};
    Str own = path_absolute(arena, check->project->root, subject->folder);
    Virtualenv present = {subject->environment.folder, .version = subject->environment.version};
    Destination *destination = ARENA_NEW(arena, Destination);
    *destination = (Destination){
        set, present, present.folder.length ? present.folder : path_join(arena, own, STR(".venv")),
        .is_for_shell = true};
    return destination;
}

/* Those of the subject's package sets that have no virtualenv which suits it. */
static DestinationList find_destinations(const ToolchainFacts *facts, const Subject *subject)
{
    const CheckContext *check = facts->check;
    DestinationList found = {0};
    bool has_sets = false;
    FOR_EACH (PackageSet *const, set, check->project->packages) {
        if ((*set)->ecosystem != &python_ecosystem ||
            interpreter_subject(facts, (*set)->folder) != subject)
            continue;
        const Destination *destination = ((const PythonSet *)(*set)->details)->destination;
        if (!destination)
            continue;
        has_sets = true;
        if (!virtualenv_works(&destination->present) ||
            shortfall_of(facts, subject, destination->present.version).demand)
            LIST_PUSH(check->arena, &found, destination);
    }
    if (!has_sets || (!found.count && subject_uses_environment(facts, subject)))
        LIST_PUSH(check->arena, &found, plain_destination(check, subject));
    return found;
}

static void add_virtualenv(const CheckContext *check, const Destination *destination,
                           BasePython python, Finding *finding)
{
    destination_add_making(check, destination, python, &finding->fix);
    /* Its packages may have no finding of their own, since they are there until now. */
    if (virtualenv_works(&destination->present) &&
        (destination->set->dependencies.count || check->writer->is_script))
        destination_add_packages(check, destination, true, &finding->fix);
    if (str_equal(destination->present.folder, destination->fresh))
        str_list_add_once(check->arena, &finding->hints, STR("This empties the virtualenv."));
}

static void add_virtualenvs(const ToolchainFacts *facts, const Subject *subject, BasePython python,
                            Finding *finding)
{
    DestinationList destinations = find_destinations(facts, subject);
    FOR_EACH (const Destination *const, destination, destinations)
        add_virtualenv(facts->check, *destination, python, finding);
}

static BasePython python_at(const ToolchainFacts *facts, Str program)
{
    return (BasePython){fix_program_word(facts, program),
                        .version = facts_quote_path(facts, program)};
}

static bool supply_through_uv(const ToolchainFacts *facts, const Subject *subject,
                              const Target *target, Finding *finding)
{
    /* There uv comes through pipx, which brings the system's Python with it. */
    if (facts->installers->system == INSTALLER_APT &&
        fix_takes_system_package(facts, subject, target))
        return false;
    bool must_be_told = uv_must_be_told(facts, subject);
    BasePython python = {.uv = fix_manager_word(facts, manager_named("uv")),
                         .version = facts_quote(facts, target->version)};
    uv_supply(facts, subject, target, finding);
    DestinationList destinations = find_destinations(facts, subject);
    FOR_EACH (const Destination *const, destination, destinations)
        if (must_be_told || !str_is((*destination)->set->manager, "uv"))
            add_virtualenv(facts->check, *destination, python, finding);
    return true;
}

bool python_supply(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet,
                   Finding *finding)
{
    Arena *arena = facts->check->arena;
    Target target = target_for(facts, subject, unmet);
    const Subject *uv = facts_subject(facts, "uv");
    if (uv && !subject_is_only_wrapped(uv))
        return supply_through_uv(facts, subject, &target, finding);
    const Candidate *candidate = target_candidate(arena, subject, &target, false);
    if (!candidate || subject->environment.is_active)
        return false;
    for (const PythonManager *manager = python_managers; manager->name; manager++) {
        if (str_is(str_from(manager->name), "uv") ||
            !subject_works(facts_subject(facts, manager->name)))
            continue;
        add_virtualenvs(facts, subject, python_at(facts, candidate->install.program), finding);
        if (!finding->fix.count)
            return false;
        finding->status = STATUS_WARN;
        finding->message =
            str_concat(arena, finding->message,
                       STR("; the package manager can use another that is installed"));
        return true;
    }
    return false;
}

bool python_use_install(const ManagerFix *fix, const Install *install, bool can_select)
{
    if (can_select && !subject_uses_environment(fix->facts, fix->subject))
        return false;
    size_t before = fix->finding->fix.count;
    add_virtualenvs(fix->facts, fix->subject, python_at(fix->facts, install->program),
                    fix->finding);
    return fix->finding->fix.count > before;
}

void python_after_install(const ManagerFix *fix)
{
    const ToolchainFacts *facts = fix->facts;
    if (fix->manager == manager_named("uv")) {
        BasePython python = {.uv = fix->run, .version = facts_quote(facts, fix->version)};
        add_virtualenvs(facts, fix->subject, python, fix->finding);
    } else if (subject_uses_environment(facts, fix->subject)) {
        /* Its shims may be behind that virtualenv on PATH. */
        Str exec = manager_fix_expand(fix, fix->manager->commands.exec).text;
        BasePython python = {str_concat(facts->check->arena, exec, STR(" python3"))};
        add_virtualenvs(facts, fix->subject, python, fix->finding);
    }
}

void python_spare_virtualenv(const ToolchainFacts *facts, const Subject *subject,
                             FindingList *findings)
{
    if (!subject_uses_environment(facts, subject))
        return;
    FOR_EACH (const Demand, demand, subject->demands) {
        Subject alone = *subject;
        alone.demands.items = (Demand *)demand;
        alone.demands.count = 1;
        if (demand->need->role != ROLE_PREFERENCE &&
            shortfall_of(facts, &alone, subject->environment.version).demand)
            return;
    }
    FOR_EACH (Finding, finding, *findings)
        if (finding->kind == FINDING_VERSION &&
            str_equal(finding->path, subject->environment.folder))
            finding->is_optional = true;
}

BasePython python_usual(const ToolchainFacts *facts, const Subject *subject, BasePython on_path)
{
    const Demand *unmet = NULL;
    if (subject_works(subject)) {
        const Copy *copy = subject->inspection->copy;
        unmet = shortfall_of(facts, subject, subject->inspection->answer->version).demand;
        if (!unmet && copy->tier <= TIER_VARIABLE)
            return python_at(facts, copy->path);
        if (!unmet)
            return (BasePython){copy->name};
    }
    Target target = target_for(facts, subject, unmet);
    const Candidate *used = target_candidate(facts->check->arena, subject, &target, true);
    return used ? python_at(facts, used->install.program) : on_path;
}
