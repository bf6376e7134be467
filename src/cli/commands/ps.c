#include "base/calendar.h"
#include "base/utf8.h"
#include "cli/output.h"
#include "formats/json_writer.h"
#include "guard/launch/registry.h"

enum { SCHEMA = 1 };

static Str start_time(Arena *arena, const RunEntry *run)
{
    return calendar_format(arena, (Instant){run->started}, 0);
}

static Str confinement_of(const RunEntry *run)
{
    return run->confinement.length ? run->confinement : STR("none");
}

static Str as_json(Arena *arena, RunEntryList runs)
{
    Buffer out = {.arena = arena};
    JsonWriter json = {.out = &out, .indent = 2};
    json_begin_object(&json, NULL);
    json_integer(&json, "schema", SCHEMA);
    json_begin_array(&json, "runs");
    FOR_EACH (const RunEntry, run, runs) {
        json_begin_object(&json, NULL);
        json_string(&json, "agent_id", run->agent_id);
        json_integer(&json, "pid", run->process_id);
        json_string(&json, "started", start_time(arena, run));
        json_string(&json, "command", run->command);
        json_string(&json, "folder", run->working_directory);
        json_string(&json, "confinement", confinement_of(run));
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
    buffer_add_char(&out, '\n');
    return buffer_text(&out);
}

static Str as_text(Arena *arena, RunEntryList runs)
{
    if (!runs.count)
        return STR("No live runs\n");
    Buffer out = {.arena = arena};
    buffer_format(&out, "%-8s %-21s %-37s %-9s %s\n", "PID", "STARTED", "AGENT ID", "CONFINED",
                  "COMMAND");
    FOR_EACH (const RunEntry, run, runs) {
        buffer_format(&out, "%-8d %-21s %-37s %-9s %s\n", run->process_id,
                      start_time(arena, run).data,
                      str_to_c(arena, utf8_printable(arena, run->agent_id)),
                      str_to_c(arena, utf8_printable(arena, confinement_of(run))),
                      str_to_c(arena, utf8_printable(arena, run->command)));
    }
    return buffer_text(&out);
}

static int execute(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    RunEntryList runs = registry_live(arena, invocation->host);
    bool wants_json = str_is(option_value(invocation, "format"), "json");
    return print_result(invocation, wants_json ? as_json(arena, runs) : as_text(arena, runs),
                        EXIT_OK);
}

static const Option options[] = {
    {"format", .choices = "text json", .help = "Default: text"},
    {0},
};

const Command ps_command = {
    .name = "ps",
    .summary = "List the live runs",
    .details = "PID is the launcher's: a signal sent to it is passed on to the agent. A confined\n"
               "run lasts until its last process ends, and the signal then goes to those left.\n"
               "CONFINED is full, files (connections can be raced) or none.",
    .example = "sentinel-env ps\n"
               "sentinel-env ps --format json",
    .options = options,
    .run = execute,
};
