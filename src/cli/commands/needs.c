#include "base/utf8.h"
#include "check/project/project.h"
#include "check/report/wording.h"
#include "check/scan/scan.h"
#include "cli/command.h"
#include "cli/commands/way_option.h"
#include "cli/output.h"
#include "formats/json_writer.h"

enum { JSON_SCHEMA = 1, COLUMN_GAP = 2 };

static const char *const ROLE_NAMES[] = {
    [ROLE_PRESENCE] = "presence",
    [ROLE_RANGE] = "range",
    [ROLE_PIN] = "pin",
    [ROLE_PREFERENCE] = "preference",
};

static void write_source(JsonWriter *json, Str file, int line)
{
    json_begin_object(json, "source");
    json_string_or_null(json, "file", file);
    if (line)
        json_integer(json, "line", line);
    else
        json_null(json, "line");
    json_end_object(json);
}

static void write_need(JsonWriter *json, const Need *need, bool is_checked)
{
    Dialect dialect = need->constraint.dialect;
    json_begin_object(json, NULL);
    json_string(json, "kind", str_from(need_kinds[need->kind].name));
    json_string(json, "subject", need->subject);
    json_string_or_null(json, "constraint", need->constraint.text);
    json_string_or_null(json, "dialect",
                        str_from(dialect == DIALECT_NONE ? "" : dialect_name(dialect)));
    write_source(json, need->source.file, need->source.line);
    if (need_kinds[need->kind].has_role)
        json_string(json, "role", str_from(ROLE_NAMES[need->role]));
    if (need_kinds[need->kind].has_port)
        json_string(json, "protocol", need->port.is_udp ? STR("udp") : STR("tcp"));
    json_boolean(json, "optional", need->is_optional);
    json_boolean(json, "checked", is_checked);
    json_string_if_any(json, "reason", need->reason);
    if (need->alternatives.count)
        json_strings(json, "alternatives", need->alternatives);
    json_end_object(json);
}

static Str format_json(Arena *arena, const Project *project)
{
    Buffer out = {.arena = arena};
    JsonWriter json = {.out = &out, .indent = 2};
    json_begin_object(&json, NULL);
    json_integer(&json, "schema", JSON_SCHEMA);
    json_begin_object(&json, "project");
    json_string(&json, "name", project->name);
    json_string(&json, "root", project->root);
    json_boolean(&json, "found", project->is_found);
    json_strings(&json, "types", project->types);
    json_string(&json, "way", str_from(way_name(project->way)));
    json_string_if_any(&json, "way_reason", project->way_reason);
    json_end_object(&json);

    json_begin_array(&json, "needs");
    FOR_EACH (const Need, need, project->needs)
        write_need(&json, need, true);
    FOR_EACH (const Need, need, project->unchecked)
        write_need(&json, need, false);
    json_end_array(&json);

    json_begin_array(&json, "problems");
    FOR_EACH (const Problem, problem, project->problems) {
        json_begin_object(&json, NULL);
        json_string(&json, "message", problem->error.cause);
        write_source(&json, problem->error.file, problem->error.line);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
    buffer_add_char(&out, '\n');
    return buffer_text(&out);
}

enum { COLUMN_COUNT = 5 };

typedef struct Row {
    Str cells[COLUMN_COUNT];
} Row;

static Row row_of(Arena *arena, const Need *need, bool is_checked)
{
    StrList notes = {0};
    if (need->role == ROLE_PIN || need->role == ROLE_PREFERENCE)
        LIST_PUSH(arena, &notes, str_from(ROLE_NAMES[need->role]));
    if (need->is_optional && is_checked)
        LIST_PUSH(arena, &notes, STR("optional"));
    if (need->reason.length)
        LIST_PUSH(arena, &notes,
                  str_concat(arena, is_checked ? STR_EMPTY : STR("not checked: "), need->reason));
    Str source = need->source.file;
    if (need->source.line)
        source = str_format(arena, "%.*s:%d", STR_ARG(source), need->source.line);

    Row row = {{str_from(need_kinds[need->kind].name), need->subject, need->constraint.text, source,
                str_join(arena, notes, ", ")}};
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        row.cells[column] = utf8_printable(arena, row.cells[column]);
    return row;
}

static Str format_text(Arena *arena, const Project *project)
{
    LIST(Row) rows = {0};
    LIST_PUSH(arena, &rows,
              (Row){{STR("KIND"), STR("SUBJECT"), STR("VERSION"), STR("SOURCE"), STR("NOTES")}});
    FOR_EACH (const Need, need, project->needs)
        LIST_PUSH(arena, &rows, row_of(arena, need, true));
    FOR_EACH (const Need, need, project->unchecked)
        LIST_PUSH(arena, &rows, row_of(arena, need, false));

    size_t widths[COLUMN_COUNT] = {0};
    FOR_EACH (const Row, row, rows)
        for (size_t column = 0; column < COLUMN_COUNT; column++)
            if (utf8_count(row->cells[column]) > widths[column])
                widths[column] = utf8_count(row->cells[column]);

    Buffer out = {.arena = arena};
    FOR_EACH (const Row, row, rows) {
        for (size_t column = 0; column < COLUMN_COUNT; column++) {
            buffer_add(&out, row->cells[column]);
            buffer_repeat(&out, ' ', widths[column] - utf8_count(row->cells[column]) + COLUMN_GAP);
        }
        out.length = str_trim_end(buffer_text(&out)).length;
        buffer_add_char(&out, '\n');
    }
    if (project->way_reason.length)
        buffer_format(&out, "\nWay: %s\n", wording_way(arena, project).data);
    return buffer_text(&out);
}

static int execute(const Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Project project;
    Error error;
    Str folder = resolve_typed_path(invocation, operand(invocation, 0));
    if (!project_read(arena, invocation->host, folder, way_option(invocation), &project, &error))
        return print_error(invocation, &error);
    if (!way_option_is_met(invocation, &project))
        return EXIT_TROUBLE;
    if (project.is_found)
        project_scan_sources(arena, invocation->host->os, &project);

    if (str_is(option_value(invocation, "format"), "json"))
        return print_result(invocation, format_json(arena, &project), EXIT_OK);
    if (!project.is_found)
        print_notice(invocation, "no project found in %.*s", STR_ARG(project.root));
    FOR_EACH (const Problem, problem, project.problems)
        print_error(invocation, &problem->error);
    return print_result(invocation, format_text(arena, &project), EXIT_OK);
}

static const Option OPTIONS[] = {
    {.name = "format", .choices = "text json", .help = "How to print the list (default: text)"},
    WAY_OPTION,
    TRACE_OPTION,
    {0},
};

const Command needs_command = {
    .name = "needs",
    .operands = "[DIR]",
    .summary = "List what a project asks of a machine",
    .details = "Lists the runtimes, tools, libraries, ports, services and variables that the\n"
               "project at or above DIR needs, each with the file and line that ask for it. It\n"
               "reads the project's files only; 'check' compares them with this machine.",
    .example = "sentinel-env needs\nsentinel-env needs ~/code/shop --format json",
    .options = OPTIONS,
    .most_operands = 1,
    .run = execute,
};
