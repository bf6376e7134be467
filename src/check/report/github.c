/* The report as GitHub Actions workflow commands: one annotation for each problem. */
#include "base/utf8.h"
#include "check/report/report.h"
#include "check/report/wording.h"
#include "integrations/council/section.h"
#include "platform/path.h"

#define SPECIAL_IN_MESSAGE STR("%")
#define SPECIAL_IN_PROPERTY STR("%:,")
#define LINE_BREAK "%0A"

static void add_escaped(Buffer *out, Str raw, Str special)
{
    Str text = utf8_printable(out->arena, raw);
    for (size_t i = 0; i < text.length; i++) {
        if (str_find_char(special, text.data[i]) == STR_NOT_FOUND)
            buffer_add_char(out, text.data[i]);
        else
            buffer_format(out, "%%%02X", (unsigned)text.data[i]);
    }
}

static void add_line(Buffer *out, const char *lead, Str text)
{
    buffer_add_c(out, lead);
    add_escaped(out, text, SPECIAL_IN_MESSAGE);
}

/* GitHub wants the path from the top of the repository. */
static void add_place(Buffer *out, const Project *project, Source source)
{
    if (!source.file.length)
        return;
    Str top = project->git_root.length ? project->git_root : project->root;
    buffer_add_c(out, "file=");
    add_escaped(out, path_below(top, path_absolute(out->arena, project->root, source.file)),
                SPECIAL_IN_PROPERTY);
    if (source.line > 0)
        buffer_format(out, ",line=%d", source.line);
    buffer_add_char(out, ',');
}

static void add_annotation(Buffer *out, const CheckResult *result, const Finding *finding)
{
    buffer_add_c(out, finding->status == STATUS_BLOCK ? "::error " : "::warning ");
    add_place(out, &result->project, finding->source);
    Str rule = finding_rule(finding);
    buffer_format(out, "title=%s %.*s", wording_id(out->arena, result, finding).data,
                  STR_ARG(rule));
    add_line(out, "::", finding->message);
    StrList commands = writer_commands(&result->writer, finding->fix);
    FOR_EACH (const Str, command, commands)
        add_line(out,
                 command == commands.items ? LINE_BREAK "Fix: " : LINE_BREAK "Then: ", *command);
    if (finding->alternative.length)
        add_line(out, LINE_BREAK, finding->alternative);
    FOR_EACH (const Str, hint, finding->hints)
        add_line(out, LINE_BREAK, *hint);
    FOR_EACH (const Str, hint, finding->guidance)
        add_line(out, LINE_BREAK, *hint);
    buffer_add_char(out, '\n');
}

static void add_council(Buffer *out, const Council *council)
{
    buffer_add_c(out, COUNCIL_HEADING "\n");
    StrList lines = council_lines(out->arena, council);
    /* The runner obeys its older command syntax anywhere in a line. */
    FOR_EACH (const Str, line, lines) {
        Str text = utf8_printable(out->arena, *line);
        buffer_add(out, str_replace(out->arena, text, "##[", STR("##\\[")));
        buffer_add_char(out, '\n');
    }
}

Str report_github(Arena *arena, const Report *report)
{
    const CheckResult *result = report->result;
    Buffer out = {.arena = arena};
    FOR_EACH (const Finding, finding, result->findings)
        if (finding->status != STATUS_PASS)
            add_annotation(&out, result, finding);
    if (report->council)
        add_council(&out, report->council);
    Str way = wording_way(arena, &result->project);
    if (way.length && !report->is_quiet)
        buffer_format(&out, "Way: %s\n", way.data);
    if (!report->is_quiet)
        buffer_format(&out, "Environment check: %s (%s)\n", wording_verdict(result->verdict),
                      wording_tally(arena, result).data);
    return buffer_text(&out);
}
