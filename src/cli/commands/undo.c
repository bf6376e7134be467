#include "base/ascii.h"
#include "cli/output.h"
#include "guard/launch/registry.h"
#include "guard/review/files.h"
#include "guard/review/undo_report.h"
#include "guard/undo/outcomes.h"
#include "guard/undo/restore.h"
#include "platform/clock.h"
#include "platform/console.h"
#include "platform/file_name.h"
#include "platform/path.h"

#include <stdio.h>

enum { MOST_CHANGE_LINES = 24, MOST_OBSTACLE_LINES = 12 };

typedef struct Undo {
    const Invocation *invocation;
    PastRun past;
    StrList typed_paths;
    Store store;
    UndoPlan plan;
    bool is_resumed;
    Str id; /* of its own store, once it has one */
} Undo;

static bool is_id_character(char byte)
{
    return ascii_hex_value(byte) >= 0 || byte == '-';
}

/* `undo db` must not take back some run whose id starts so, when the last one deleted ./db. */
static bool names_file(const Invocation *invocation, const AuditReader *reader, PastRunList runs,
                       Str word)
{
    Arena *arena = invocation->arena;
    Str path = resolve_typed_path(invocation, word);
    PastRun last;
    Store store;
    return !word.length || !str_has_only(word, is_id_character) ||
           file_link_status(arena, path).kind != FILE_MISSING ||
           (past_run_find(reader, runs, STR_EMPTY, &last, NULL) && last.store.length &&
            store_read(arena, last.store, &store, NULL) && inventory_find(&store.inventory, path));
}

/* With --yes nobody reads which run the last one is. */
static bool is_of_this_project(const Undo *undo, Error *error)
{
    const Invocation *invocation = undo->invocation;
    Arena *arena = invocation->arena;
    const AuditRun *run = &undo->past.run;
    if (!option_given(invocation, "yes") || !undo->past.store.length)
        return true;
    Str here = invocation->host->working_directory;
    Str project = bearings_of(arena, invocation->host, run->folder).project;
    return path_is_within(project, here) || path_is_within(here, project) ||
           fail(arena, error, "the last run was in %.*s; to undo it from here, give its id, %.*s",
                STR_ARG(run->folder), UNDO_SHORT_ID, str_to_c(arena, run->agent_id));
}

static bool find_run(Undo *undo, Error *error)
{
    const Invocation *invocation = undo->invocation;
    AuditReader reader = {invocation->arena, invocation->host};
    audit_reader_refresh(invocation->arena, &reader);
    PastRunList runs = past_runs_list(&reader);
    StrList words = invocation->operands;
    bool has_id = words.count && !names_file(invocation, &reader, runs, words.items[0]);
    undo->typed_paths = has_id ? (StrList){words.items + 1, words.count - 1} : words;
    bool is_found =
        past_run_find(&reader, runs, has_id ? words.items[0] : STR_EMPTY, &undo->past, error);
    audit_reader_close(&reader);
    return is_found && (has_id || words.count || is_of_this_project(undo, error));
}

static bool has_name_within(const Inventory *inventory, Str path)
{
    FOR_EACH (Name *const, name, inventory->names) {
        if (path_is_within(path, (*name)->path))
            return true;
    }
    return false;
}

/* As typed first, since a link on the way may be the run's. */
static bool read_paths(Undo *undo, StrList *paths, Error *error)
{
    Arena *arena = undo->invocation->arena;
    const Inventory *inventory = &undo->store.inventory;
    FOR_EACH (const Str, typed, undo->typed_paths) {
        Str path = resolve_typed_path(undo->invocation, *typed);
        if (!has_name_within(inventory, path))
            path = file_name_resolve(arena, STR_EMPTY, path, false);
        if (!typed->length || !has_name_within(inventory, path))
            return fail(arena, error, "run %.*s kept nothing at '%.*s'", UNDO_SHORT_ID,
                        str_to_c(arena, undo->store.label.id), STR_ARG(*typed));
        LIST_PUSH(arena, paths, path);
    }
    return true;
}

static bool make_plan(Undo *undo, Error *error)
{
    const Invocation *invocation = undo->invocation;
    Store *store = &undo->store;
    UndoRequest request = {.forces = option_given(invocation, "force")};
    if (!store_open(invocation->arena, undo->past.store, store, error) ||
        !read_paths(undo, &request.paths, error))
        return false;
    if (!store->inventory.is_sealed) {
        if (option_given(invocation, "dry-run"))
            outcomes_glance(store, outcomes_end(store));
        else
            outcomes_seal(store, outcomes_end(store));
    }
    undo->plan = undo_plan_choose(invocation->arena, store, request);
    undo_plan_survey(&undo->plan, NULL, NULL);
    return true;
}

static bool is_confirmed(const Invocation *invocation)
{
    if (option_given(invocation, "yes"))
        return true;
    char answer[sizeof("yes\r\n")];
    console_write(STREAM_ERROR, STR("Go ahead? [y/N] "));
    bool has_answer = fgets(answer, sizeof answer, stdin) != NULL;
    if (has_answer && str_is_one_of_any_case(str_trim(str_from(answer)), "y yes"))
        return true;
    console_write(STREAM_ERROR, has_answer ? STR_EMPTY : STR("\n"));
    print_notice(invocation, "nothing was changed%s", has_answer ? "" : "; a script can add --yes");
    return false;
}

static bool carry_out(Undo *undo, Error *error)
{
    const Invocation *invocation = undo->invocation;
    Arena *arena = invocation->arena;
    const StoreLabel *undone = &undo->store.label;
    StoreLabel label = {
        .undone_id = undone->id,
        str_format(arena, "sentinel-env undo %.*s", UNDO_SHORT_ID, str_to_c(arena, undone->id)),
        undone->folder,
        clock_wall_us(),
    };
    if (!identity_generate(arena, &label.id, error))
        return false;
    /* Without a limit: what it keeps takes up that room already. */
    Keeping *keeping =
        keeping_begin(arena, (KeepingConfig){invocation->host, label, NULL, UINT64_MAX, true});
    bool is_done = undo_restore(&undo->plan, keeping, error);
    undo->id = keeping_end(keeping).has_store ? label.id : STR_EMPTY;
    return is_done;
}

static bool has_work(const UndoPlan *plan)
{
    FOR_EACH (const Step, step, plan->steps) {
        if (step_has_work(step))
            return true;
    }
    return false;
}

static bool was_interrupted(const UndoPlan *plan)
{
    FOR_EACH (const Step, step, plan->steps) {
        if (step->name->phase != PHASE_UNTOUCHED && step->name->phase != PHASE_DONE)
            return true;
    }
    return false;
}

static Str last_words(const Undo *undo, Str obstacles, bool is_carried_out)
{
    Buffer out = {.arena = undo->invocation->arena};
    bool has_done_any = is_carried_out && has_work(&undo->plan);
    if (undo->store.pulse.is_incomplete)
        buffer_add_c(&out, "Some changes could not even be noted: see 'sentinel-env audit'.\n");
    if (has_done_any)
        buffer_add_c(&out, obstacles.length ? "The rest is undone.\n" : "Undone.\n");
    else if (!has_work(&undo->plan) && !obstacles.length)
        buffer_add_c(&out,
                     "Nothing to undo. 'sentinel-env review --list' shows the earlier runs.\n");
    if (has_done_any && undo->id.length)
        buffer_format(&out, "To take this back: sentinel-env undo %.*s\n", UNDO_SHORT_ID,
                      undo->id.data);
    if (has_done_any && undo->is_resumed)
        buffer_add_c(
            &out,
            "The undo that did not finish has its own id, in 'sentinel-env review --list'.\n");
    return buffer_text(&out);
}

static int converse(Undo *undo)
{
    const Invocation *invocation = undo->invocation;
    const Host *host = invocation->host;
    UndoPlan *plan = &undo->plan;
    bool is_json = str_is(option_value(invocation, "format"), "json");
    bool shows_all = option_given(invocation, "all");
    size_t obstacle_lines = shows_all ? ALL_LINES : MOST_OBSTACLE_LINES;
    Str foreseen = undo_report_obstacles(plan, host, obstacle_lines);
    Str intro =
        undo_report_plan(plan, host, &undo->past, shows_all ? ALL_LINES : MOST_CHANGE_LINES);
    if (!is_json && print_result(invocation, str_concat(plan->arena, intro, foreseen), EXIT_OK))
        return EXIT_TROUBLE;

    Error error = {0};
    undo->is_resumed = was_interrupted(plan);
    bool is_dry = option_given(invocation, "dry-run");
    bool goes_ahead = !is_dry && has_work(plan);
    if (goes_ahead && !is_confirmed(invocation))
        return EXIT_NEGATIVE;
    FOR_EACH (Step, step, plan->steps)
        step->is_due &= goes_ahead || is_dry; /* times alone are not worth a question */
    /* Even without a step to take, an interrupted undo may have left a folder open. */
    if (!is_dry && plan->steps.count && !carry_out(undo, &error))
        return print_error(invocation, &error);

    Str obstacles = undo_report_obstacles(plan, host, obstacle_lines);
    int status = obstacles.length || undo->store.pulse.is_incomplete ? EXIT_NEGATIVE : EXIT_OK;
    if (is_json)
        return print_result(invocation, undo_report_json(plan, goes_ahead, undo->id), status);
    Str news = str_equal(obstacles, foreseen) ? STR_EMPTY : obstacles;
    return print_result(
        invocation, str_concat(plan->arena, news, last_words(undo, obstacles, goes_ahead)), status);
}

static int execute(const Invocation *invocation)
{
    Undo undo = {invocation};
    Error error = {0};
    if (!find_run(&undo, &error))
        return print_error(invocation, &error);
    if (undo.past.store.length) {
        int status = make_plan(&undo, &error) ? converse(&undo) : print_error(invocation, &error);
        store_close(&undo.store);
        return status;
    }
    Arena *arena = invocation->arena;
    Str lack = undo.past.is_live ? STR("it is still going on") : past_run_lack(arena, &undo.past);
    if (lack.length) {
        print_notice(invocation, "run %.*s cannot be undone: %.*s", UNDO_SHORT_ID,
                     str_to_c(arena, undo.past.run.agent_id), STR_ARG(lack));
        return EXIT_TROUBLE;
    }
    undo.store = (Store){.label = {undo.past.run.agent_id, .folder = undo.past.run.folder}};
    undo.plan = (UndoPlan){arena, &undo.store};
    return converse(&undo);
}

static const Option options[] = {
    {"yes", .help = "Do not ask"},
    {"dry-run", .help = "Show what it would do, and stop"},
    {"force", .help = "Also replace what has changed since the run"},
    {"all", .help = "List every path, not one screen of them"},
    {"format", .choices = "text json", .help = "Default: text"},
    {0},
};

const Command undo_command = {
    .name = "undo",
    .operands = "[RUN] [PATH...]",
    .summary = "Put the files that a confined run changed back as they were",
    .details =
        "RUN is the start of an id from 'review --list'; without it, the last run. It shows what\n"
        "it will do, and asks. What it replaces is kept, so an undo can be undone too. It covers\n"
        "files only: not pushes, database servers or anything else that was sent somewhere.\n"
        "Exits with 1 when a path was left alone or you said no, and 2 when it cannot begin.",
    .example = "sentinel-env undo\n"
               "sentinel-env undo 3f2a --yes scripts src/main.c",
    .options = options,
    .most_operands = ANY_NUMBER,
    .run = execute,
};
