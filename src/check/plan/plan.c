#include "check/plan/plan.h"

#include "check/report/headline.h"
#include "platform/path.h"

enum { PURPOSE_WIDTH = 84 };

const char *stage_name(Stage stage)
{
    static const char *const names[] = {
        [STAGE_OBSTACLES] = "preparation",
        [STAGE_SYSTEM] = "system-packages",
        [STAGE_RUNTIMES] = "runtime",
        [STAGE_TOOLS] = "tool",
        [STAGE_SUBMODULES] = "checkout",
        [STAGE_ENVIRONMENTS] = "environment",
        [STAGE_DEPENDENCIES] = "dependencies",
        [STAGE_DOWNLOADS] = "download",
        [STAGE_VARIABLES] = "variables",
        [STAGE_SERVICES] = "service",
        [STAGE_PERSON] = "manual",
    };
    return names[stage];
}

StrList step_purposes(Arena *arena, const Project *project, const Step *step)
{
    FindingList findings = {0};
    FOR_EACH (const Finding *const, reason, step->reasons)
        LIST_PUSH(arena, &findings, **reason);
    EntryList entries = grouping_by_cause(arena, findings);
    StrList lines = {0};
    FOR_EACH (const Entry, entry, entries) {
        FOR_EACH (const Group, group, entry->groups) {
            Headline headline = headline_of(arena, project, group, PURPOSE_WIDTH);
            LIST_PUSH(arena, &lines,
                      headline.aside.length
                          ? str_format(arena, "%.*s (%.*s)", STR_ARG(headline.text),
                                       STR_ARG(headline.aside))
                          : headline.text);
        }
    }
    return lines;
}

bool step_runs_download(const Step *step)
{
    FOR_EACH (const Remedy, remedy, step->remedies)
        if (remedy->runs_download)
            return true;
    return false;
}

/* A finding's fix, parted into what the script does and what it leaves to a person. */
typedef struct Job {
    const Finding *finding;
    RemedyList automatic;
    RemedyList manual;
} Job;

typedef LIST(Job) JobList;

typedef struct Planner {
    Arena *arena;
    bool with_optional;
    Map used;        /* programs that the fixes of what is not optional run */
    Map unavailable; /* programs that the script will not have */
    Map taken;       /* the Step of each remedy, and of what it provides */
} Planner;

static bool is_absence(const Finding *finding)
{
    return finding->kind == FINDING_MISSING || finding->kind == FINDING_BROKEN;
}

/* What is optional in itself is wanted where it stands in the way of a step, as a daemon that is
 * not running does. */
static bool is_wanted(const Planner *planner, const Finding *finding)
{
    return !finding->is_optional || planner->with_optional ||
           (finding->stops.length && !finding->cause.length &&
            map_get(&planner->used, finding->stops));
}

static size_t count_possible(const Planner *planner, RemedyList fix)
{
    size_t automatic = remedies_count_automatic(fix);
    size_t count = 0;
    while (count < automatic && !map_get(&planner->unavailable, fix.items[count].program))
        count++;
    return count;
}

/* A program that a person must install or free takes with it those that it would have installed. */
static void find_unavailable(Planner *planner, FindingList findings)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (const Finding, finding, findings) {
            Str program = is_absence(finding) ? finding->subject : finding->stops;
            if (finding->status == STATUS_PASS || !program.length)
                continue;
            size_t possible = count_possible(planner, finding->fix);
            if (!is_wanted(planner, finding) ||
                (possible < finding->fix.count &&
                 finding->fix.items[possible].stage != STAGE_ADVICE))
                has_grown |= map_add(planner->arena, &planner->unavailable, program);
        }
    }
}

static Job job_of(const Planner *planner, const Finding *finding)
{
    Job job = {finding};
    size_t possible = count_possible(planner, finding->fix);
    for (size_t i = 0; i < finding->fix.count; i++) {
        Remedy remedy = finding->fix.items[i];
        if (remedy.stage == STAGE_ADVICE)
            break;
        if (i >= possible)
            remedy.stage = STAGE_PERSON;
        RemedyList *part = i < possible ? &job.automatic : &job.manual;
        LIST_PUSH(planner->arena, part, remedy);
    }
    /* A fix keeps its order, so a tool that fetches a runtime comes as early as that does. */
    Stage latest = STAGE_PERSON;
    for (size_t i = job.automatic.count; i-- > 0;) {
        Stage *stage = &job.automatic.items[i].stage;
        if (*stage > latest)
            *stage = latest;
        else if (*stage > STAGE_SYSTEM)
            latest = *stage;
    }
    return job;
}

static Step *new_step(Arena *arena, StepList *steps, Stage stage)
{
    Step *step = ARENA_NEW(arena, Step);
    *step = (Step){steps->count, stage};
    LIST_PUSH(arena, steps, step);
    return step;
}

static void add_reason(Arena *arena, Step *step, const Finding *finding)
{
    if (!step->reasons.count || step->reasons.items[step->reasons.count - 1] != finding)
        LIST_PUSH(arena, &step->reasons, finding);
}

/* The system's packages are one step. In any other stage, each finding with work left has its own.
 */
static void add_stage(Planner *planner, JobList jobs, Stage stage, StepList *steps)
{
    Arena *arena = planner->arena;
    Step *own = NULL;
    FOR_EACH (const Job, job, jobs) {
        if (stage != STAGE_SYSTEM)
            own = NULL;
        Step *latest = NULL;
        bool ends_here = true;
        FOR_EACH (const Remedy, remedy, job->automatic) {
            ends_here &= remedy->stage <= stage;
            if (remedy->stage != stage)
                continue;
            Str key = remedy_key(arena, remedy);
            Step *step = map_get(&planner->taken, key);
            if (!step && remedy->provides.length)
                step = map_get(&planner->taken, remedy->provides);
            if (!step) {
                step = own = own ? own : new_step(arena, steps, stage);
                LIST_PUSH(arena, &own->remedies, *remedy);
                add_reason(arena, own, job->finding);
                *map_slot(arena, &planner->taken, key) = own;
                *map_slot(arena, &planner->taken, remedy->provides) = own;
            }
            if (!latest || step->index > latest->index)
                latest = step;
        }
        if (latest && ends_here)
            add_reason(arena, latest, job->finding);
    }
}

/* Findings that ask the very same of a person share an entry. */
static StepList manual_steps(Arena *arena, JobList jobs)
{
    StepList steps = {0};
    Map places = {0};
    FOR_EACH (const Job, job, jobs) {
        if (!job->manual.count)
            continue;
        Str key = job->finding->alternative;
        FOR_EACH (const Remedy, remedy, job->manual)
            key = str_concat(
                arena, key, remedy->provides.length ? remedy->provides : remedy_key(arena, remedy));
        void **place = map_slot(arena, &places, key);
        Step *step = *place = *place ? *place : new_step(arena, &steps, STAGE_PERSON);
        if (!step->remedies.count)
            step->remedies = job->manual;
        add_reason(arena, step, job->finding);
    }
    return steps;
}

static bool has_work(JobList jobs)
{
    FOR_EACH (const Job, job, jobs)
        if (job->automatic.count)
            return true;
    return false;
}

/* A flag or a variable shows a program to us, but the steps find it only on PATH. */
static void add_overrides(Arena *arena, FindingList findings, JobList *jobs)
{
    FOR_EACH (const Finding, finding, findings) {
        if (finding->status == STATUS_BLOCK || finding->kind == FINDING_OVERRIDE ||
            finding->tier == TIER_NONE || finding->tier > TIER_VARIABLE ||
            remedies_count_automatic(finding->fix))
            continue;
        Job job = {finding};
        LIST_PUSH(arena, &job.automatic,
                  remedy_prepend(STAGE_OBSTACLES, "PATH", path_parent(finding->path)));
        LIST_PUSH(arena, jobs, job);
    }
}

Plan plan_make(Arena *arena, const CheckResult *result, bool with_optional, Str last_check)
{
    Plan plan = {result, .last_check = last_check};
    Planner planner = {arena, with_optional};
    FOR_EACH (const Finding, finding, result->findings)
        for (size_t i = 0; !finding->is_optional && i < finding->fix.count; i++)
            map_add(arena, &planner.used, finding->fix.items[i].program);
    find_unavailable(&planner, result->findings);

    JobList jobs = {0};
    Map named = {0};
    FOR_EACH (const Finding, finding, result->findings) {
        if (finding->status == STATUS_PASS)
            continue;
        if (is_wanted(&planner, finding))
            LIST_PUSH(arena, &jobs, job_of(&planner, finding));
        else if (remedies_count_automatic(finding->fix) && map_add(arena, &named, finding->subject))
            LIST_PUSH(arena, &plan.left_out, finding->subject);
    }
    if (has_work(jobs))
        add_overrides(arena, result->findings, &jobs);
    for (Stage stage = 0; stage < STAGE_PERSON; stage++)
        add_stage(&planner, jobs, stage, &plan.steps);
    plan.manual = manual_steps(arena, jobs);
    return plan;
}
