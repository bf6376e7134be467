/* The report for programs. Fields may be added to this shape, never renamed. */
#include "catalog/agents.h"
#include "check/project/way.h"
#include "check/report/report.h"
#include "check/report/wording.h"
#include "formats/json_writer.h"
#include "integrations/council/section.h"
#include "platform/path.h"

enum { SCHEMA = 1 };

static void add_source(JsonWriter *json, Source source)
{
    if (!source.file.length)
        return;
    json_begin_object(json, "source");
    json_string(json, "file", source.file);
    if (source.line > 0)
        json_integer(json, "line", source.line);
    json_end_object(json);
}

/* A program may join a fix with `&&`, which a comment would break. So a sentence for a person is a
 * hint, and stands in the fix only where that would otherwise be empty. */
static void add_advice(JsonWriter *json, const Writer *writer, const Finding *finding)
{
    RemedyList commands = {0};
    FOR_EACH (const Remedy, remedy, finding->fix)
        if (remedy->kind != REMEDY_TELL)
            LIST_PUSH(writer->arena, &commands, *remedy);
    size_t told = !commands.count && finding->fix.count ? 1 : 0;
    json_strings(json, "fix",
                 writer_commands(writer, told ? (RemedyList){finding->fix.items, 1} : commands));

    json_begin_array(json, "hints");
    for (size_t i = told; i < finding->fix.count; i++)
        if (finding->fix.items[i].kind == REMEDY_TELL)
            json_string(json, NULL, finding->fix.items[i].text);
    json_string_if_any(json, NULL, finding->alternative);
    FOR_EACH (const Str, hint, finding->hints)
        json_string(json, NULL, *hint);
    FOR_EACH (const Str, way, finding->guidance)
        json_string(json, NULL, *way);
    json_end_array(json);
}

void report_json_identity(JsonWriter *json, const CheckResult *result, const Finding *finding)
{
    json_string(json, "id", wording_id(json->out->arena, result, finding));
    json_string(json, "rule", finding_rule(finding));
    json_string(json, "status", str_from(status_name(finding->status)));
    json_string(json, "subject", finding->subject);
    json_string(json, "message", finding->message);
    json_string_if_any(json, "note", finding->note);
    add_source(json, finding->source);
}

void report_json_project(JsonWriter *json, const Project *project)
{
    json_begin_object(json, "project");
    json_string(json, "name", project->name);
    json_strings(json, "types", project->types);
    json_string(json, "root", project->root);
    json_string(json, "way", str_from(way_name(project->way)));
    json_string_if_any(json, "way_reason", project->way_reason);
    json_end_object(json);
}

static void add_finding(JsonWriter *json, const CheckResult *result, const Finding *finding)
{
    json_begin_object(json, NULL);
    report_json_identity(json, result, finding);
    json_string_if_any(json, "required", finding->required);
    json_string_if_any(json, "found", finding->found);
    json_string_if_any(json, "path", finding->path);
    if (finding->tier > 0)
        json_integer(json, "tier", finding->tier);
    json_string_if_any(json, "cause", finding->cause);
    if (finding->is_optional && finding->status != STATUS_PASS)
        json_boolean(json, "optional", true);
    if (finding->is_essential)
        json_boolean(json, "essential", true);
    add_advice(json, &result->writer, finding);
    json_end_object(json);
}

static void add_council(JsonWriter *json, const Council *council)
{
    Arena *arena = json->out->arena;
    json_begin_object(json, "agents");
    json_string(json, "heading", STR(COUNCIL_HEADING));
    json_strings(json, "lines", council_lines(arena, council));
    json_string_if_any(json, "bridge_path", path_to_native(arena, council->bridge));
    json_string_if_any(json, "bridge_error", council->bridge_trouble);
    json_begin_array(json, "reachable");
    FOR_EACH (const BridgeEntry, entry, council->reachable) {
        json_begin_object(json, NULL);
        json_string(json, "runtime", entry->id);
        json_string(json, "model_family", str_from(agent_family(entry->id)));
        json_string_if_any(json, "version", entry->version);
        json_end_object(json);
    }
    json_end_array(json);
    json_strings(json, "unreachable", council->unreachable);
    json_strings(json, "families", council->families);
    json_string(json, "capability", str_from(council_capability(council)));
    json_boolean(json, "written", !council->write_failure.cause.length);
    json_end_object(json);
}

Str report_json(Arena *arena, const Report *report)
{
    static const char *const verdicts[] = {
        [STATUS_PASS] = "ready", [STATUS_WARN] = "ready_with_warnings", [STATUS_BLOCK] = "blocked"};
    const CheckResult *result = report->result;
    Buffer out = {.arena = arena};
    JsonWriter json = {.out = &out, .indent = 2};

    json_begin_object(&json, NULL);
    json_integer(&json, "schema", SCHEMA);
    report_json_project(&json, &result->project);
    json_string(&json, "verdict", str_from(verdicts[result->verdict]));
    json_integer(&json, "checks_run", (int64_t)result->findings.count);
    json_integer(&json, "silenced", (int64_t)result->silenced);

    json_begin_array(&json, "findings");
    FOR_EACH (const Finding, finding, result->findings)
        if (finding->status != STATUS_PASS || !report->is_quiet)
            add_finding(&json, result, finding);
    json_end_array(&json);
    if (report->council)
        add_council(&json, report->council);
    json_end_object(&json);
    buffer_add_char(&out, '\n');
    return buffer_text(&out);
}
