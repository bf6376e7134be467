#include "check/machine/inventory.h"

#include "base/map.h"
#include "catalog/runtimes.h"
#include "check/machine/metadata.h"
#include "platform/path.h"

enum { SHIM_HOP_LIMIT = 4 };

/* A program to ask, and how. */
typedef struct Question {
    Answer answer;
    const Tool *tool;
    Str program;
    Str folder;          /* in which its interpreter is chosen */
    Str shim;            /* started in its place by a thorough check... */
    Str assignment;      /* ...with this variable */
    bool is_bare_script; /* which its interpreter is given, as it may not be executable */
    Metadata metadata;
    const Answer *interpreter;
    Str interpreter_program;
    StrList pinned_runtimes; /* for a shell script, which may start any of them */
} Question;

typedef Question *QuestionPointer;

struct Inventory {
    Arena *arena;
    const Host *host;
    InventoryOptions options;
    Environment environment;
    Map inspections;
    Map answers;
    LIST(QuestionPointer) questions;
    size_t running;
};

static const Answer not_run = {HEALTH_NOT_RUN};
static const Answer unselected = {HEALTH_UNSELECTED};

Inventory *inventory_create(Arena *arena, const Host *host, InventoryOptions options)
{
    Inventory *inventory = ARENA_NEW(arena, Inventory);
    *inventory = (Inventory){arena, host, options, probe_environment(arena, host, options.locator)};
    return inventory;
}

bool inventory_is_idle(const Inventory *inventory)
{
    return inventory->running == 0;
}

ProcessRequest inventory_request(Inventory *inventory, Str name, Str program, const char *arguments)
{
    Tool tool = *catalog_find(name);
    tool.version_arguments = arguments;
    return probe_version_request(inventory->arena, &inventory->environment, &tool, program);
}

/* A script finds its interpreter on PATH, where a shim would choose for `/`, not the project. */
static void put_first_on_path(Inventory *inventory, Environment *environment, Str program)
{
    Arena *arena = inventory->arena;
    Str folder = path_to_native(arena, path_parent(program));
    Str path = environment_get(environment, "PATH");
    environment_set(arena, environment, "PATH",
                    str_format(arena, "%.*s%c%.*s", STR_ARG(folder),
                               host_path_separator(inventory->host), STR_ARG(path)));
}

static void run(Inventory *inventory, Question *question)
{
    Arena *arena = inventory->arena;
    ProcessRequest request =
        probe_version_request(arena, &inventory->environment, question->tool, question->program);
    Environment *environment = ARENA_NEW(arena, Environment);
    *environment = environment_copy(arena, request.environment);
    request.environment = environment;

    Str name;
    Str value;
    if (inventory->options.is_thorough && str_cut(question->assignment, "=", &name, &value)) {
        environment_set(arena, environment, str_to_c(arena, name), value);
        request.program = question->shim;
    }
    FOR_EACH (const Str, runtime, question->pinned_runtimes)
        put_first_on_path(inventory, environment, *runtime);
    if (question->interpreter_program.length)
        put_first_on_path(inventory, environment, question->interpreter_program);
    if (question->is_bare_script && question->interpreter_program.length) {
        StrList arguments = {0};
        LIST_PUSH(arena, &arguments, question->program);
        FOR_EACH (const Str, argument, request.arguments)
            LIST_PUSH(arena, &arguments, *argument);
        request.arguments = arguments;
        request.program = question->interpreter_program;
    }
    question->answer.process = inventory_start(inventory, request);
}

static void record(Arena *arena, Question *question)
{
    Answer *answer = &question->answer;
    const Process *process = answer->process;
    answer->health = HEALTH_BROKEN;
    if (process_succeeded(process)) {
        answer->health = HEALTH_WORKING;
        answer->version = probe_version(question->tool, process);
    } else if (process->outcome == PROCESS_EXITED) {
        answer->trouble = str_format(arena, "exited with code %d", process->code);
    } else if (process->outcome == PROCESS_SIGNALLED) {
        answer->trouble = str_format(arena, "was ended by signal %d", process->code);
    } else if (process->outcome == PROCESS_NOT_STARTED) {
        answer->trouble = str_concat(arena, STR("could not be started: "), process->failure);
    } else {
        answer->health = HEALTH_UNKNOWN;
        answer->trouble = process->outcome == PROCESS_TIMED_OUT ? STR("did not answer in time")
                                                                : STR("printed without end");
    }
}

/* Metadata stands once the interpreter is known to suit. Otherwise the script is run after all:
 * many work on an interpreter that they do not claim to support. */
static void weigh_metadata(Inventory *inventory, Question *question)
{
    const Answer *interpreter = question->interpreter;
    Constraint engines = question->metadata.engines;
    if (interpreter->health == HEALTH_WORKING &&
        (!engines.text.length ||
         constraint_match(inventory->arena, engines, interpreter->version) == MATCH_YES))
        question->answer = (Answer){HEALTH_WORKING, question->metadata.version};
    else if (interpreter->health == HEALTH_UNKNOWN)
        question->answer =
            (Answer){HEALTH_UNKNOWN, .trouble = STR("needs an interpreter that did not answer")};
    else if (interpreter->health != HEALTH_PENDING)
        run(inventory, question);
}

/* An interpreter is always asked before its scripts, so one pass settles all that can be. */
static void settle(Inventory *inventory)
{
    FOR_EACH (const QuestionPointer, item, inventory->questions) {
        Question *question = *item;
        if (question->answer.health != HEALTH_PENDING)
            continue;
        if (!question->answer.process)
            weigh_metadata(inventory, question);
        else if (question->answer.process->outcome != PROCESS_RUNNING)
            record(inventory->arena, question);
    }
}

static void on_finish(const Process *process, void *context)
{
    (void)process;
    Inventory *inventory = context;
    settle(inventory);
    if (--inventory->running == 0 && inventory->options.on_idle)
        inventory->options.on_idle(inventory->options.context);
}

const Process *inventory_start(Inventory *inventory, ProcessRequest request)
{
    request.on_finish = on_finish;
    request.context = inventory;
    inventory->running++;
    return process_start(inventory->options.probes, request);
}

static bool is_interpreter(Str name)
{
    for (const Runtime *runtime = runtimes; runtime < runtimes + RUNTIME_COUNT; runtime++)
        if (runtime->is_interpreter &&
            (str_is(name, runtime->tool.name) || str_is_one_of(name, runtime->unix_command)))
            return true;
    return false;
}

/* The catalog's name for an interpreter that a script calls "python3.12". */
static Str interpreter_name(Str written)
{
    Str name = path_name(written);
    Str command;
    if (!str_cut(name, ".", &command, NULL))
        return name;
    const Runtime *runtime = runtime_holding(command);
    return runtime && str_is_one_of(command, runtime->unix_command) ? str_from(runtime->tool.name)
                                                                    : name;
}

/* What the project gets behind the shims on PATH. Maven's script, for one, needs its Java. */
static void find_pinned_runtimes(Inventory *inventory, Question *question)
{
    Locator *locator = inventory->options.locator;
    for (const Runtime *runtime = runtimes; runtime < runtimes + RUNTIME_COUNT; runtime++) {
        if (!runtime->is_interpreter && !runtime->is_started_by_scripts)
            continue;
        const Copy *copy = locate(locator, runtime_command(runtime, false))->on_path;
        if (!copy || copy->hazard)
            continue;
        Selection selection =
            manager_select(inventory->arena, inventory->host, copy, question->folder);
        if (selection.choice == CHOICE_INSTALLED &&
            !locator_is_in_project(locator, selection.program))
            LIST_PUSH(inventory->arena, &question->pinned_runtimes, selection.program);
    }
}

static void find_interpreter(Inventory *inventory, Question *question)
{
    Str written = question->metadata.interpreter;
    Str name = interpreter_name(written);
    if (!is_interpreter(name)) {
        if (written.length)
            find_pinned_runtimes(inventory, question);
        return;
    }
    if (path_is_absolute(written)) {
        if (question->metadata.version.length)
            question->interpreter = inventory_ask(inventory, name, written);
        return;
    }
    const Lookup *lookup = locate(inventory->options.locator, name);
    FOR_EACH (const Copy, copy, lookup->copies) {
        if (copy->tier == TIER_PATH && copy->hazard != HAZARD_IN_PROJECT) {
            const Inspection *inspection = inventory_inspect(inventory, copy, question->folder);
            question->interpreter = inspection->answer;
            if (inspection->answer->health != HEALTH_NOT_RUN)
                question->interpreter_program = inspection->program;
            return;
        }
    }
}

static const Answer *ask(Inventory *inventory, Str name, Question asked)
{
    Arena *arena = inventory->arena;
    asked.tool = catalog_find(name);
    if (!asked.tool)
        return &not_run;
    Str real_path = file_real_path(arena, asked.program);
    Str project = locator_project(inventory->options.locator);
    if (path_is_within(project, asked.program) || path_is_within(project, real_path))
        return &not_run;
    void **slot = map_slot(arena, &inventory->answers,
                           str_format(arena, "%s %.*s", asked.tool->name, STR_ARG(real_path)));
    if (*slot)
        return *slot;

    Question *question = ARENA_NEW(arena, Question);
    *question = asked;
    *slot = &question->answer;
    if (!is_interpreter(name))
        question->metadata =
            metadata_read(arena, inventory->host, str_from(asked.tool->name), real_path);
    if (locator_is_in_project(inventory->options.locator, question->metadata.interpreter)) {
        question->answer = not_run;
        return *slot;
    }
    if (!asked.tool->version_arguments || question->metadata.must_not_run) {
        Str version = question->metadata.version;
        question->answer = version.length ? (Answer){HEALTH_WORKING, version} : not_run;
        return *slot;
    }
    find_interpreter(inventory, question);
    LIST_PUSH(arena, &inventory->questions, question);

    bool can_vouch = question->metadata.version.length && !inventory->options.is_thorough &&
                     (question->is_bare_script || file_is_executable(arena, real_path));
    if (can_vouch && question->interpreter)
        weigh_metadata(inventory, question);
    else if (can_vouch && !question->metadata.interpreter.length)
        question->answer = (Answer){HEALTH_WORKING, question->metadata.version};
    else
        run(inventory, question);
    return *slot;
}

const Answer *inventory_ask(Inventory *inventory, Str name, Str program)
{
    return ask(inventory, name, (Question){.program = program, .folder = STR("/")});
}

/* The copy that a shim falls back to: the next of the same name on PATH. */
static const Copy *next_on_path(Inventory *inventory, const Copy *shim)
{
    const Lookup *lookup = locate(inventory->options.locator, shim->name);
    bool is_behind = shim->tier != TIER_PATH;
    FOR_EACH (const Copy, copy, lookup->copies) {
        if (str_equal(copy->path, shim->path))
            is_behind = true;
        else if (is_behind && copy->tier == TIER_PATH && !copy->hazard &&
                 str_equal(copy->name, shim->name))
            return copy;
    }
    return NULL;
}

static bool falls_back(const Selection *selection)
{
    switch (selection->choice) {
    case CHOICE_SYSTEM:
        return true;
    case CHOICE_NOT_INSTALLED:
        return selection->manager->skips_absent_version;
    case CHOICE_LACKS_PROGRAM:
        return selection->manager->skips_absent_program;
    default:
        return false;
    }
}

/* One shim may lead to another: mise's to Corepack's, or to rustup's. */
static Inspection follow_shims(Inventory *inventory, const Copy *start, Str folder,
                               Question *question)
{
    Arena *arena = inventory->arena;
    Inspection inspection = {.copy = start};
    Copy copy = *start;
    for (int hop = 0; hop < SHIM_HOP_LIMIT; hop++) {
        Selection selection = manager_select(arena, inventory->host, &copy, folder);
        if (!selection.manager) {
            inspection.program = copy.path;
            break;
        }
        inspection.selection = selection;
        question->shim = copy.path;
        question->assignment = selection.assignment;
        question->is_bare_script = selection.manager->holds_scripts;
        const Copy *next = falls_back(&selection) ? next_on_path(inventory, &copy) : NULL;
        if (next)
            copy = *next;
        else if (selection.choice == CHOICE_INSTALLED)
            copy = (Copy){copy.name, selection.program, file_real_path(arena, selection.program),
                          .status = file_status(arena, selection.program)};
        else
            break;
    }
    return inspection;
}

const Inspection *inventory_inspect(Inventory *inventory, const Copy *copy, Str folder)
{
    Arena *arena = inventory->arena;
    Question question = {.folder = folder};
    Inspection found = {.copy = copy, .program = copy->path};
    if (!copy->hazard)
        found = follow_shims(inventory, copy, folder, &question);

    Str key = str_format(arena, "%d %.*s\n%.*s\n%.*s\n%.*s", (int)copy->tier, STR_ARG(copy->path),
                         STR_ARG(found.program), STR_ARG(found.selection.version),
                         STR_ARG(found.selection.file));
    void **slot = map_slot(arena, &inventory->inspections, key);
    if (!*slot) {
        Inspection *inspection = ARENA_NEW(arena, Inspection);
        *inspection = found;
        *slot = inspection;
        question.program = found.program;
        if (copy->hazard)
            inspection->answer = &not_run;
        else
            inspection->answer =
                found.program.length ? ask(inventory, copy->name, question) : &unselected;
    }
    return *slot;
}
