#include "check/plan/plan.h"

static const struct {
    const char *name;
    const char *title;
} stages[] = {
    [STAGE_OBSTACLES] = {"preparation", "Preparation"},
    [STAGE_SYSTEM] = {"system-packages", "System packages"},
    [STAGE_RUNTIMES] = {"runtime", "Runtime"},
    [STAGE_TOOLS] = {"tool", "Tool"},
    [STAGE_SUBMODULES] = {"checkout", "Checkout"},
    [STAGE_ENVIRONMENTS] = {"environment", "Environment"},
    [STAGE_DEPENDENCIES] = {"dependencies", "Dependencies"},
    [STAGE_DOWNLOADS] = {"download", "Download"},
    [STAGE_VARIABLES] = {"variables", "Variables"},
    [STAGE_SERVICES] = {"service", "Service"},
    [STAGE_PERSON] = {"manual", "For you to do"},
};

const char *stage_name(Stage stage)
{
    return stages[stage].name;
}

const char *stage_title(Stage stage)
{
    return stages[stage].title;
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
    Map unavailable; /* programs that the script will not have */
    Map taken;       /* remedies, and what they provide */
} Planner;

static bool is_absence(const Finding *finding)
{
    return finding->kind == FINDING_MISSING || finding->kind == FINDING_BROKEN;
}

/* False when it was there already. */
static bool add_key(Arena *arena, Map *map, Str key)
{
    void **slot = map_slot(arena, map, key);
    bool is_new = !*slot;
    *slot = map;
    return is_new;
}

static size_t count_possible(const Planner *planner, RemedyList fix)
{
    size_t automatic = remedies_count_automatic(fix);
    size_t count = 0;
    while (count < automatic && !map_get(&planner->unavailable, fix.items[count].program))
        count++;
    return count;
}

/* A program that a person must install takes with it those that it would have installed. */
static void find_unavailable(Planner *planner, FindingList findings, bool with_optional)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (const Finding, finding, findings) {
            if (finding->status == STATUS_PASS || !is_absence(finding))
                continue;
            if ((finding->is_optional && !with_optional) ||
                count_possible(planner, finding->fix) < finding->fix.count)
                has_grown |= add_key(planner->arena, &planner->unavailable, finding->subject);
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

static Str key_of(Arena *arena, const Remedy *remedy)
{
    return str_format(arena, "%d %d %zu %.*s %.*s %.*s\n", remedy->kind, remedy->installer,
                      remedy->folder.length, STR_ARG(remedy->folder), STR_ARG(remedy->variable),
                      STR_ARG(remedy->text));
}

static bool take(Planner *planner, const Remedy *remedy)
{
    Arena *arena = planner->arena;
    return add_key(arena, &planner->taken, key_of(arena, remedy)) &&
           (!remedy->provides.length || add_key(arena, &planner->taken, remedy->provides));
}

/* The system's packages are one step. In any other stage, each finding with work left has its own.
 */
static void add_stage(Planner *planner, JobList jobs, Stage stage, StepList *steps)
{
    Arena *arena = planner->arena;
    size_t first = steps->count;
    FOR_EACH (const Job, job, jobs) {
        RemedyList fresh = {0};
        FOR_EACH (const Remedy, remedy, job->automatic)
            if (remedy->stage == stage && take(planner, remedy))
                LIST_PUSH(arena, &fresh, *remedy);
        if (!fresh.count)
            continue;
        if (stage != STAGE_SYSTEM || steps->count == first)
            LIST_PUSH(arena, steps, (Step){stage});
        Step *step = &steps->items[steps->count - 1];
        FOR_EACH (const Remedy, remedy, fresh)
            LIST_PUSH(arena, &step->remedies, *remedy);
        LIST_PUSH(arena, &step->reasons, job->finding);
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
            key = str_concat(arena, key, key_of(arena, remedy));
        size_t **place = (size_t **)map_slot(arena, &places, key);
        if (!*place) {
            *place = ARENA_NEW(arena, size_t);
            **place = steps.count;
            LIST_PUSH(arena, &steps, (Step){STAGE_PERSON, job->manual});
        }
        LIST_PUSH(arena, &steps.items[**place].reasons, job->finding);
    }
    return steps;
}

Plan plan_make(Arena *arena, const CheckResult *result, bool with_optional, Str last_check)
{
    Plan plan = {result, .last_check = last_check};
    Planner planner = {arena};
    find_unavailable(&planner, result->findings, with_optional);
    JobList jobs = {0};
    FOR_EACH (const Finding, finding, result->findings) {
        if (finding->status == STATUS_PASS)
            continue;
        if (!finding->is_optional || with_optional)
            LIST_PUSH(arena, &jobs, job_of(&planner, finding));
        else if (finding->fix.count && finding->fix.items[0].stage != STAGE_ADVICE)
            LIST_PUSH(arena, &plan.left_out, finding->subject);
    }
    for (Stage stage = 0; stage < STAGE_PERSON; stage++)
        add_stage(&planner, jobs, stage, &plan.steps);
    plan.manual = manual_steps(arena, jobs);
    return plan;
}
