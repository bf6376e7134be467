/* What the dependencies need of this machine and of its Python. */
#include "catalog/dependencies/pypi.h"
#include "check/project/dependency_needs.h"
#include "check/runtimes/python/interpreter.h"
#include "check/runtimes/python/releases.h"
#include "check/runtimes/python/selection.h"
#include "check/runtimes/python/virtualenv.h"
#include "check/topics/toolchain/shortfall.h"
#include "platform/path.h"

#define OLDEST_TO_GET "3.8"

enum { RANGE_LIMIT = 32, BUILD_LIMIT = 100, MISFIT_LIMIT = 3 };

typedef struct Survey {
    const CheckContext *check;
    const PackageSet *set;
    const PythonSet *details;
    const Interpreter *interpreter;
    Map known;
    Virtualenv environment;
    Map installed;
    StrList features; /* "psycopg[binary]", and the packages that a row may ask about */
    NeedList needs;
    size_t builds;
    NeedList ranges;
    Map ranges_seen;
    FindingList misfits;
} Survey;

static Str describe(Arena *arena, const Selected *package)
{
    Str versions = package->versions.text;
    if (!versions.length)
        return package->name;
    str_take_prefix(&versions, "==");
    return str_format(arena, "%.*s %.*s", STR_ARG(package->name), STR_ARG(versions));
}

/* `about` goes before the package in the reason. */
static void add_range(Survey *survey, const Selected *package, Constraint range, const char *about,
                      bool is_doubtful)
{
    Arena *arena = survey->check->arena;
    if (!range.text.length)
        return;
    is_doubtful |= package->is_doubtful;
    void **seen = map_slot(arena, &survey->ranges_seen, range.text);
    if (*seen && (is_doubtful || !((const Need *)*seen)->is_optional))
        return;
    Need *need = *seen = ARENA_NEW(arena, Need);
    *need =
        need_range(STR("python"), ORIGIN_DEPENDENCY, package->source, range.dialect, range.text);
    need->reason = str_concat(arena, str_from(about), describe(arena, package));
    need->folder = survey->set->folder;
    need->is_optional = is_doubtful;
    bool is_unmet = constraint_match(arena, range, survey->interpreter->version) == MATCH_NO;
    if (survey->ranges.count < (is_unmet ? 2 * RANGE_LIMIT : RANGE_LIMIT) &&
        constraint_is_valid(arena, range))
        LIST_PUSH(arena, &survey->ranges, *need);
}

static void add_misfit(Survey *survey, const Selected *package)
{
    const CheckContext *check = survey->check;
    Arena *arena = check->arena;
    if (survey->misfits.count == MISFIT_LIMIT)
        return;
    Finding finding = {
        .kind = FINDING_PROJECT_PLATFORM,
        .status = package->is_doubtful ? STATUS_WARN : STATUS_BLOCK,
        .subject = package->name,
        .message = str_concat(arena, describe(arena, package),
                              STR(" is not published for this system or processor")),
        .source = package->source,
        .alternative = STR("and limit it to its own systems with a marker such as sys_platform"),
    };
    Source asker = package->source;
    FOR_EACH (const Wanted, wanted, survey->details->wanted)
        if (str_equal(wanted->dependency.name, package->name))
            asker = wanted->dependency.source;
    LIST_PUSH(arena, &finding.fix, check_edit(check, STAGE_PERSON, asker.file, asker.line));
    LIST_PUSH(arena, &survey->misfits, finding);
}

/* What it needs to run only counts for a package that the project asks for itself. */
static void add_known_needs(Survey *survey, const Selected *package, bool is_built)
{
    Arena *arena = survey->check->arena;
    DependencyUse use = {
        .name = package->name,
        .version = python_pinned_version(package->versions),
        .dialect = DIALECT_PEP440,
        .source = package->source,
        .features = survey->features,
        .is_built = true,
        .is_doubtful = true,
    };
    NeedList to_run = dependency_needs(arena, &survey->known, &use);
    for (size_t i = 0; package->is_direct && i < to_run.count; i++)
        LIST_PUSH(arena, &survey->needs, to_run.items[i]);
    if (is_built)
        return;
    use.is_built = false;
    use.is_doubtful = package->is_doubtful;
    NeedList all = dependency_needs(arena, &survey->known, &use);
    FOR_EACH (const Need, need, all) {
        bool is_to_run = false;
        FOR_EACH (const Need, other, to_run)
            is_to_run |= str_equal(other->subject, need->subject) &&
                         other->library.is_only_loaded == need->library.is_only_loaded;
        if (!is_to_run)
            LIST_PUSH(arena, &survey->needs, *need);
        if (str_is_one_of(need->subject, "cc c++"))
            LIST_PUSH(arena, &survey->needs, interpreter_headers_need(need));
    }
}

/* Its wheels for other machines show that something in it compiles, though not what. */
static void add_unknown_build(Survey *survey, const Selected *package)
{
    Arena *arena = survey->check->arena;
    Need compiler = need_presence(STR("cc"), ORIGIN_DEPENDENCY, package->source);
    compiler.reason = package->name;
    compiler.is_optional = true;
    LIST_PUSH(arena, &survey->needs, compiler);
    LIST_PUSH(arena, &survey->needs, interpreter_headers_need(&compiler));
}

/* Adds what follows from its wheels, and says whether one of them will be taken. */
static bool survey_wheels(Survey *survey, const Selected *package, const Offer *offer)
{
    Arena *arena = survey->check->arena;
    const Interpreter *interpreter = survey->interpreter;
    PythonLines here = interpreter->is_guess ? EVERY_PYTHON : python_line(interpreter->version);
    /* No Python before 3.8 is worth getting to spare a build, but that one is likeliest to manage.
     */
    PythonLines lines = offer->lines;
    if (offer->has_source && lines < python_line(STR(OLDEST_TO_GET)))
        lines |= python_line(STR(OLDEST_TO_GET));
    if (offer->lines && offer->lines != EVERY_PYTHON && !offer->does_without_compiler)
        add_range(survey, package, (Constraint){DIALECT_PEP440, python_lines_range(arena, lines)},
                  "the wheels of ", offer->has_source);
    if (!offer->lines && !offer->has_source)
        add_misfit(survey, package);
    return !offer->has_source || offer->does_without_compiler ||
           (offer->lines & (here ? here : EVERY_PYTHON));
}

static bool is_installed(const Survey *survey, const Selected *package)
{
    const Distribution *found = map_get(&survey->installed, package->name);
    return found &&
           (!package->versions.text.length ||
            constraint_match(survey->check->arena, package->versions, found->version) != MATCH_NO);
}

static void survey_package(Survey *survey, const Selected *package)
{
    const CheckContext *check = survey->check;
    Arena *arena = check->arena;
    const LockedPackage *locked = package->locked;
    bool is_known = map_get(&survey->known, package->name) != NULL;
    bool is_present = is_installed(survey, package);
    if (is_present && virtualenv_works(&survey->environment)) {
        if (is_known)
            add_known_needs(survey, package, true);
        return;
    }

    Offer offer = python_offer(arena, check->host, package);
    Constraint own = {survey->details->lock.dialect, locked ? locked->python : STR_EMPTY};
    if (!own.text.length && is_present && python_pinned_version(package->versions).length)
        own = (Constraint){DIALECT_PEP440, distribution_python_range(
                                               arena, map_get(&survey->installed, package->name))};
    add_range(survey, package, own.text.length ? own : (Constraint){DIALECT_PEP440, offer.floor},
              "", false);
    add_range(survey, package, (Constraint){DIALECT_PEP440, offer.ceiling}, "", false);

    bool has_wheel = offer.is_known && survey_wheels(survey, package, &offer);
    Selected in_doubt = *package;
    if (has_wheel && offer.is_older_than_known && survey->interpreter->is_to_come) {
        in_doubt.is_doubtful = true;
        package = &in_doubt;
        has_wheel = false;
    }
    if ((is_known || (offer.is_known && !has_wheel)) && survey->builds++ < BUILD_LIMIT) {
        if (is_known)
            add_known_needs(survey, package, has_wheel);
        else
            add_unknown_build(survey, package);
    }
}

static void find_features(Survey *survey, SelectedList packages)
{
    Arena *arena = survey->check->arena;
    FOR_EACH (const Selected, package, packages)
        if (str_is_one_of(package->name, pypi_stand_ins))
            str_list_add_once(arena, &survey->features, package->name);
    FOR_EACH (const Wanted, wanted, survey->details->wanted)
        FOR_EACH (const Str, extra, wanted->extras)
            LIST_PUSH(
                arena, &survey->features,
                str_format(arena, "%.*s[%.*s]", STR_ARG(wanted->dependency.name), STR_ARG(*extra)));
}

static Survey survey_for(const CheckContext *check, const PackageSet *set,
                         const Interpreter *interpreter)
{
    Arena *arena = check->arena;
    Survey survey = {check, set, set->details, interpreter};
    SelectedList packages = python_select(arena, check->host, set->details, interpreter->version);
    if (!packages.count)
        return survey;
    survey.known = dependencies_index(arena, pypi_dependencies);
    survey.environment = virtualenv_of_packages(check, set);
    survey.installed = virtualenv_packages(arena, check->host, &survey.environment);
    /* What was built for one Python is built again for the next. */
    survey.environment.has_lost_interpreter |= interpreter->is_stand_in;
    find_features(&survey, packages);
    FOR_EACH (const Selected, package, packages)
        survey_package(&survey, package);
    return survey;
}

/* Those that must hold, and then those in doubt that can be met together with all before them:
 * sparing a build is no reason to leave the versions that the project asks for. */
static NeedList reconcile(Arena *arena, const Subject *python, NeedList ranges)
{
    ConstraintList held = subject_constraints(arena, python);
    NeedList kept = {0};
    for (int is_doubtful = 0; is_doubtful <= 1; is_doubtful++) {
        FOR_EACH (const Need, range, ranges) {
            if (range->is_optional != is_doubtful)
                continue;
            LIST_PUSH(arena, &held, range->constraint);
            bool is_possible = constraints_lowest_match(arena, held, &(Str){0});
            held.count -= !is_possible;
            if (is_possible || !is_doubtful)
                LIST_PUSH(arena, &kept, *range);
        }
    }
    return kept;
}

static bool is_any_unmet(Arena *arena, NeedList ranges, Str version, bool only_required)
{
    FOR_EACH (const Need, range, ranges)
        if (!(only_required && range->is_optional) &&
            constraint_match(arena, range->constraint, version) == MATCH_NO)
            return true;
    return false;
}

/* Pipenv runs its own copy of pip with the project's Python. */
static void add_pipenv_ceiling(Arena *arena, const PackageSet *set, Str python, NeedList *needs)
{
    const PythonSet *details = set->details;
    for (const PipenvCeiling *row = pipenv_ceilings; row->pythons; row++) {
        if (constraint_match(arena, (Constraint){DIALECT_PEP440, str_from(row->pythons)}, python) !=
            MATCH_YES)
            continue;
        Source source = {details->lock.file.length ? details->lock.file
                                                   : path_join(arena, set->folder, STR("Pipfile"))};
        Need need =
            need_range(set->manager, ORIGIN_IMPLIED, source, DIALECT_PEP440, str_from(row->range));
        need.reason = str_concat(arena, STR("Python "), str_from(row->pythons));
        need.folder = set->folder;
        need.is_optional = true;
        LIST_PUSH(arena, needs, need);
        return;
    }
}

static void add_needs(Arena *arena, NeedList *needs, NeedList more, bool is_doubtful)
{
    FOR_EACH (const Need, need, more) {
        LIST_PUSH(arena, needs, *need);
        needs->items[needs->count - 1].is_optional |= is_doubtful;
    }
}

/* The verdict goes by the Python that is here, and a plan by the one that it leaves. */
static void survey_set(ToolchainFacts *facts, const PackageSet *set, NeedList *needs)
{
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    PythonSet *details = set->details;
    Interpreter *present = ARENA_NEW(arena, Interpreter);
    Interpreter *next = ARENA_NEW(arena, Interpreter);
    *present = interpreter_gather(facts, set);
    Survey survey = survey_for(check, set, present);
    details->interpreter = present;
    details->misfits = survey.misfits;
    NeedList ranges = reconcile(arena, interpreter_subject(facts, set->folder), survey.ranges);
    bool is_replaced = interpreter_foresee(facts, set, present, ranges, next);

    /* Ranges that are met are only worth saying where a fix must choose a version. */
    if (is_replaced && (!next->is_foreseen || next->is_guess))
        add_needs(arena, needs, ranges, false);
    if (is_replaced &&
        (present->is_stand_in || is_any_unmet(arena, ranges, present->version, true)))
        details->interpreter = next;
    else
        add_needs(arena, needs, survey.needs, false);
    if (is_replaced && details->interpreter != next)
        details->successor = next;
    if (is_replaced)
        add_needs(arena, needs, survey_for(check, set, next).needs, details->successor);
    if (str_is(set->manager, "pipenv") && !survey.installed.root)
        add_pipenv_ceiling(arena, set, (is_replaced ? next : present)->version, needs);
}

/* A compiler that the README asks for, and nothing else explains, is for an extension module. */
static void add_documented_build(const CheckContext *check, NeedList *needs)
{
    const Need *documented = NULL;
    FOR_EACH (const Need, need, check->project->needs) {
        if (need->kind != NEED_TOOL || !str_is_one_of(need->subject, "cc c++ gcc g++"))
            continue;
        if (need->origin != ORIGIN_WRAPPED)
            return;
        if (!need_can_wait(need))
            documented = need;
    }
    if (!documented)
        return;
    Need headers = interpreter_headers_need(documented);
    headers.is_optional = true;
    LIST_PUSH(check->arena, needs, headers);
}

void python_imply(ToolchainFacts *facts, NeedList *needs)
{
    FOR_EACH (PackageSet *const, set, facts->check->project->packages) {
        if ((*set)->ecosystem != &python_ecosystem || !interpreter_subject(facts, (*set)->folder))
            continue;
        survey_set(facts, *set, needs);
        if (!(*set)->folder.length)
            add_documented_build(facts->check, needs);
    }
}
