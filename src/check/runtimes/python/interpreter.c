#include "check/runtimes/python/interpreter.h"

#include "catalog/releases.h"
#include "check/remedies/fix.h"
#include "check/runtimes/python/python.h"
#include "check/runtimes/python/runtime_fix.h"
#include "check/topics/toolchain/gather.h"
#include "check/topics/toolchain/shortfall.h"
#include "platform/path.h"
#include "version/release.h"

#define HEADERS "python-headers"

/* Where an installation keeps its parts. */
typedef struct Layout {
    Str prefix;
    Str line;    /* "python3.11" */
    Str library; /* empty where the layout is not the usual one of Unix */
} Layout;

static bool holds(Arena *arena, Str folder, const char *file)
{
    return file_is_regular(arena, path_join(arena, folder, str_from(file)));
}

static Layout layout_of(Arena *arena, Str program, Str version)
{
    Release release;
    Str real = program.length ? file_real_path(arena, program) : STR_EMPTY;
    if (!real.length || !release_parse(version, &release) || release.parts[0] != 3)
        return (Layout){0};
    Layout layout = {path_parent(path_parent(real)),
                     str_format(arena, "python3.%llu", (unsigned long long)release.parts[1])};
    for (Str rest = STR("lib lib64"), name;
         !layout.library.length && str_next_word(&rest, &name);) {
        Str library = path_join(arena, path_join(arena, layout.prefix, name), layout.line);
        if (holds(arena, library, "os.py"))
            layout.library = library;
    }
    return layout;
}

bool interpreter_has_ensurepip(Arena *arena, Str program, Str version)
{
    Layout layout = layout_of(arena, program, version);
    return layout.library.length && holds(arena, layout.library, "ensurepip/__init__.py");
}

static bool has_headers(Arena *arena, const Layout *layout)
{
    static const char *const builds[] = {"", "m", "t", "d"};
    for (size_t i = 0; i < COUNT_OF(builds); i++)
        if (holds(arena, layout->prefix,
                  str_format(arena, "include/%s%s/Python.h", layout->line.data, builds[i]).data))
            return true;
    return false;
}

static Interpreter examine(const ToolchainFacts *facts, Str program, Str version)
{
    Arena *arena = facts->check->arena;
    Layout layout = layout_of(arena, program, version);
    if (!layout.library.length)
        return (Interpreter){version};
    Interpreter interpreter = {
        version,
        .lacks_venv = !holds(arena, layout.library, "ensurepip/__init__.py"),
        .lacks_headers = !has_headers(arena, &layout),
    };
    if (!interpreter.lacks_venv && !interpreter.lacks_headers)
        return interpreter;
    Str usual = file_real_path(arena, path_join(arena, layout.prefix, STR("bin/python3")));
    interpreter.package =
        str_equal(usual, file_real_path(arena, program)) ? STR("python3") : layout.line;
    interpreter.has_way_around = subject_works(facts_subject(facts, "pip")) &&
                                 !holds(arena, layout.library, "EXTERNALLY-MANAGED");
    return interpreter;
}

static bool is_supplied_by_uv(const PackageSet *set)
{
    return str_is(set->manager, "uv");
}

/* For a subject whose own copy is absent or will not do. */
static Interpreter replacement(ToolchainFacts *facts, const Subject *subject, const Demand *unmet)
{
    Arena *arena = facts->check->arena;
    facts_find_installers(facts);
    Target target = target_for(facts, subject, unmet);
    const Candidate *candidate = target_candidate(arena, subject, &target, false);
    if (candidate)
        return examine(facts, candidate->install.program, candidate->answer->version);
    const Installers *installers = facts->installers;
    bool is_apt = installers->system == INSTALLER_APT;
    if ((facts_subject(facts, "uv") && !is_apt) ||
        !fix_takes_system_package(facts, subject, &target))
        return (Interpreter){target.exact, .is_to_come = true};
    Str version = is_apt ? releases_in_apt(installers->distribution, subject->name) : STR_EMPTY;
    return (Interpreter){
        version.length ? version : target.exact,
        .is_guess = !version.length,
        .is_to_come = true,
        .is_foreseen = true,
        .package = STR("python3"),
        .lacks_venv = is_apt,
        .lacks_headers =
            is_apt || installers->system == INSTALLER_DNF || installers->system == INSTALLER_APK,
    };
}

const Subject *interpreter_subject(const ToolchainFacts *facts, Str folder)
{
    FOR_EACH (const SubjectPointer, subject, facts->subjects)
        if (str_is((*subject)->name, "python") && str_equal((*subject)->folder, folder))
            return *subject;
    return facts_subject(facts, "python");
}

static bool will_do(const ToolchainFacts *facts, const Subject *subject, const PackageSet *set,
                    Str version)
{
    Shortfall shortfall = shortfall_of(facts, subject, version);
    return shortfall.status != STATUS_BLOCK &&
           !(shortfall.demand && shortfall.demand->need->role == ROLE_PIN &&
             is_supplied_by_uv(set));
}

static void find_venv_need(ToolchainFacts *facts, const PackageSet *set,
                           const Virtualenv *environment, Interpreter *interpreter)
{
    const CheckContext *check = facts->check;
    if (interpreter->lacks_venv || interpreter->lacks_headers)
        facts_find_installers(facts);
    /* Without a lockfile, pip stands in for a manager that is not here. */
    const PythonSet *details = set->details;
    bool uses_pip = str_is(set->manager, "pip") ||
                    (!str_is(set->manager, "pipenv") && !details->lock.file.length &&
                     !locate(check->locator, set->manager)->on_path);
    if (interpreter->lacks_venv && uses_pip) {
        interpreter->is_venv_needed =
            !environment->sees_system_packages &&
            !virtualenv_packages(check->arena, check->host, environment).root;
        interpreter->has_way_around |= locate(check->locator, STR("uv"))->on_path ||
                                       locate(check->locator, STR("virtualenv"))->on_path;
    }
}

Interpreter interpreter_gather(ToolchainFacts *facts, const PackageSet *set)
{
    const CheckContext *check = facts->check;
    const Subject *subject = interpreter_subject(facts, set->folder);
    const Destination *destination = ((const PythonSet *)set->details)->destination;
    Virtualenv environment = destination ? destination->present : (Virtualenv){0};
    Interpreter interpreter;
    if (virtualenv_works(&environment) && will_do(facts, subject, set, environment.version)) {
        interpreter = examine(facts, path_join(check->arena, environment.folder, STR("bin/python")),
                              environment.version);
        find_venv_need(facts, set, &environment, &interpreter);
        return interpreter;
    }
    Str version = subject_works(subject) ? subject->inspection->answer->version : STR_EMPTY;
    if (subject_works(subject) && will_do(facts, subject, set, version)) {
        interpreter = examine(facts, subject->inspection->program, version);
    } else {
        interpreter = replacement(
            facts, subject, version.length ? shortfall_of(facts, subject, version).demand : NULL);
        interpreter.is_stand_in = true;
    }
    find_venv_need(facts, set, environment.version.length ? &(Virtualenv){0} : &environment,
                   &interpreter);
    return interpreter;
}

bool interpreter_foresee(ToolchainFacts *facts, const PackageSet *set, const Interpreter *present,
                         NeedList ranges, Interpreter *successor)
{
    const Subject *known = interpreter_subject(facts, set->folder);
    Subject subject = *known;
    subject.demands.items = NULL;
    subject.demands.count = subject.demands.capacity = 0;
    FOR_EACH (const Demand, demand, known->demands)
        LIST_PUSH(facts->check->arena, &subject.demands, *demand);
    FOR_EACH (const Need, range, ranges)
        LIST_PUSH(facts->check->arena, &subject.demands, (Demand){range});

    Str version = present->version;
    if (present->is_stand_in)
        version = subject_works(known) ? known->inspection->answer->version : STR_EMPTY;
    const Demand *unmet = version.length ? shortfall_of(facts, &subject, version).demand : NULL;
    if (!unmet && !present->is_stand_in)
        return false;
    *successor = replacement(facts, &subject, unmet);
    successor->is_stand_in = true;
    find_venv_need(facts, set, &(Virtualenv){0}, successor);
    return true;
}

Need interpreter_headers_need(const Need *compiler)
{
    Need need = *compiler;
    need.kind = NEED_COMPONENT;
    need.subject = STR(HEADERS);
    return need;
}

static Finding incomplete(const ToolchainFacts *facts, const Interpreter *interpreter,
                          const char *part, const char *const endings[INSTALLER_COUNT])
{
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    Finding finding = {
        .kind = FINDING_INCOMPLETE,
        .is_about_runtime = true,
        .status = STATUS_BLOCK,
        .cause = interpreter->is_foreseen ? STR("python") : STR_EMPTY,
        .message = interpreter->is_foreseen
                       ? str_format(arena, "This system's Python comes without %s", part)
                       : str_format(arena, "Python %.*s is installed without %s",
                                    STR_ARG(interpreter->version), part),
    };
    const char *packages[INSTALLER_COUNT] = {0};
    for (size_t i = 0; i < INSTALLER_COUNT; i++)
        if (endings[i])
            packages[i] = str_concat(arena, interpreter->package, str_from(endings[i])).data;
    if (!install_add_system_package(check, facts->installers, packages, &finding.fix)) {
        install_advise(check, facts->installers, STR("python"), &finding);
        LIST_PUSH(
            arena, &finding.hints,
            str_format(arena, "On Debian and Ubuntu, that part is %s.", packages[INSTALLER_APT]));
    }
    return finding;
}

static Finding without_venv(const ToolchainFacts *facts, const PackageSet *set,
                            const Interpreter *interpreter)
{
    static const char *const endings[INSTALLER_COUNT] = {[INSTALLER_APT] = "-venv"};
    Finding finding =
        incomplete(facts, interpreter, "ensurepip, so it cannot make a virtualenv", endings);
    finding.subject = STR("python-venv");
    finding.source = subject_main_need(interpreter_subject(facts, set->folder))->source;
    if (interpreter->has_way_around)
        finding.status = STATUS_WARN;
    return finding;
}

static Finding without_headers(const ToolchainFacts *facts, const Need *need,
                               const Interpreter *interpreter)
{
    static const char *const endings[INSTALLER_COUNT] = {
        [INSTALLER_APT] = "-dev", [INSTALLER_DNF] = "-devel", [INSTALLER_APK] = "-dev"};
    Str part = str_concat(facts->check->arena, STR("its headers, wanted for "), need->reason);
    Finding finding = incomplete(facts, interpreter, part.data, endings);
    finding.subject = need->subject;
    finding.source = need->source;
    if (need->is_optional)
        finding.status = STATUS_WARN;
    return finding;
}

static const Need *strictest_headers_need(const Project *project)
{
    const Need *strictest = NULL;
    FOR_EACH (const Need, need, project->needs)
        if (need->kind == NEED_COMPONENT && str_is(need->subject, HEADERS) &&
            (!strictest || (strictest->is_optional && !need->is_optional)))
            strictest = need;
    return strictest;
}

/* NULL for another language's set, and where nothing was gathered. */
static const PythonSet *surveyed(const PackageSet *set)
{
    const PythonSet *details = set->ecosystem == &python_ecosystem ? set->details : NULL;
    return details && details->interpreter ? details : NULL;
}

bool interpreter_covers_pip(const ToolchainFacts *facts)
{
    FOR_EACH (PackageSet *const, set, facts->check->project->packages) {
        const PythonSet *details = surveyed(*set);
        if (details && (details->interpreter->is_venv_needed || details->interpreter->is_to_come))
            return true;
    }
    return false;
}

/* pip can stand in for a manager that has no lockfile, but the project's own is the surer way. */
static void keep_manager_in_plan(const PackageSet *set, FindingList findings)
{
    FOR_EACH (Finding, finding, findings)
        if (str_equal(finding->subject, set->manager) && finding->kind != FINDING_AMBIGUOUS)
            finding->is_optional = false;
}

/* The parts of a Python that have been reported. */
static bool is_new_part(Arena *arena, StrList *named, const Interpreter *interpreter,
                        const char *ending)
{
    size_t count = named->count;
    str_list_add_once(arena, named, str_concat(arena, interpreter->package, str_from(ending)));
    return named->count > count;
}

void python_judge(const ToolchainFacts *facts, FindingList *findings)
{
    Arena *arena = facts->check->arena;
    const Need *headers = strictest_headers_need(facts->check->project);
    StrList named = {0};
    FOR_EACH (PackageSet *const, set, facts->check->project->packages) {
        const PythonSet *details = surveyed(*set);
        if (!details)
            continue;
        Destination *destination = details->destination;
        if (destination)
            destination->usual =
                python_usual(facts, interpreter_subject(facts, (*set)->folder), destination->usual);
        keep_manager_in_plan(*set, *findings);
        FOR_EACH (const Finding, misfit, details->misfits)
            LIST_PUSH(arena, findings, *misfit);
        const Interpreter *both[] = {details->interpreter, details->successor};
        for (size_t i = 0; i < COUNT_OF(both) && both[i]; i++) {
            size_t first = findings->count;
            if (both[i]->is_venv_needed && is_new_part(arena, &named, both[i], "-venv"))
                LIST_PUSH(arena, findings, without_venv(facts, *set, both[i]));
            if (both[i]->lacks_headers && headers && is_new_part(arena, &named, both[i], "-dev"))
                LIST_PUSH(arena, findings, without_headers(facts, headers, both[i]));
            for (; i > 0 && first < findings->count; first++)
                findings->items[first].status = STATUS_WARN;
        }
    }
}
