#include "guard/policy/file/trial.h"

#include "platform/path.h"

enum { SOURCE_COUNT = 3, USUAL_PORT = 443, UNUSUAL_PORT = 1 };

/* An example as one kind of source would report it. */
typedef struct Report {
    ActionRequest request;
    Action action;
    Facts facts;
    CelRun run;
} Report;

/* A rule about all that is in a folder is about that folder too. Each has SOURCE_COUNT reports. */
typedef struct Case {
    Report *itself;
    Report *inside; /* NULL for what is no file */
} Case;

struct Trial {
    LIST(Case) examples;
};

static Report *reports_of(Arena *arena, const PolicyUse *use, Action example)
{
    Report *reports = ARENA_ARRAY(arena, Report, SOURCE_COUNT);
    reports[0] = (Report){{STR("agent"), .is_tool_call = true}, example};
    reports[1] = (Report){{STR(SOURCE_KERNEL), .actor = STR("/any")}, example};
    if (str_is(example.scheme, "tcp")) {
        example.type = STR(ACTION_HTTP_REQUEST);
        example.scheme = STR("https");
    }
    reports[2] = (Report){{STR("sdk")}, example};
    for (Report *report = reports; report < reports + SOURCE_COUNT; report++) {
        report->action.request = &report->request;
        report->facts = (Facts){use->run_context, &report->action, example.path,
                                use->run_context->started_us, &use->project};
        report->run = variables_bind(arena, &report->facts);
    }
    return reports;
}

static void add_example(Arena *arena, const PolicyUse *use, Trial *trial, Action example)
{
    Case each = {reports_of(arena, use, example)};
    if (example.access != ACCESS_NONE) {
        example.path = path_join(arena, example.path, STR("any"));
        each.inside = reports_of(arena, use, example);
    }
    LIST_PUSH(arena, &trial->examples, each);
}

static void add_with_ports(Arena *arena, const PolicyUse *use, Trial *trial, Action example)
{
    if (str_is(example.scheme, "tcp") && !example.port) {
        example.port = USUAL_PORT;
        add_example(arena, use, trial, example);
        example.port = UNUSUAL_PORT;
    }
    add_example(arena, use, trial, example);
}

Trial *trial_create(Arena *arena, const PolicyUse *use, const Examples *examples)
{
    Trial *trial = ARENA_NEW(arena, Trial);
    add_with_ports(arena, use, trial, examples->one);
    if (examples->other.type.length)
        add_with_ports(arena, use, trial, examples->other);
    return trial;
}

static bool has_clue(const Action *example, Str clue)
{
    Str subjects[] = {example->path, example->domain, example->ip, example->command};
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        if (subjects[i].length >= clue.length && str_find(subjects[i], clue) != STR_NOT_FOUND)
            return true;
    }
    return false;
}

static Reach reach_of(const Rule *rule, Report *reports)
{
    FOR_EACH (const Str, clue, rule->clues) {
        if (!has_clue(&reports->action, *clue))
            return REACHES_NONE;
    }
    size_t count = 0;
    for (Report *report = reports; report < reports + SOURCE_COUNT; report++) {
        CelValue result = rule_test(rule, &report->run, STR_EMPTY);
        count += result.kind == CEL_BOOL && result.boolean;
    }
    if (count == SOURCE_COUNT)
        return REACHES_ALL;
    return count ? REACHES_SOME : REACHES_NONE;
}

Reach trial_reach(Trial *trial, const Rule *rule)
{
    Reach least = REACHES_ALL;
    for (size_t i = 0; i < trial->examples.count && least != REACHES_NONE; i++) {
        const Case *each = &trial->examples.items[i];
        Reach reach = reach_of(rule, each->itself);
        if (reach == REACHES_NONE && each->inside)
            reach = reach_of(rule, each->inside);
        least = reach < least ? reach : least;
    }
    return least;
}
