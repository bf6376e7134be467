/* The report in Markdown, which people and agents also read unrendered. */
#include "base/ascii.h"
#include "base/utf8.h"
#include "check/report/report.h"
#include "check/report/wording.h"
#include "integrations/council/section.h"

static bool occurs_twice(Str text, char byte)
{
    return str_find_char(text, byte) != str_find_last_char(text, byte);
}

/* Only what could really start markup is escaped, so DATABASE_URL and ">=18 <21" stay readable. */
static bool could_be_markup(Str text, size_t index)
{
    char before = str_at(text, index - 1);
    char after = str_at(text, index + 1);
    switch (text.data[index]) {
    case '`':
        return true;
    case '*':
    case '~':
        return occurs_twice(text, text.data[index]);
    case '_':
        return !ascii_is_alphanumeric(before) || !ascii_is_alphanumeric(after);
    case '<':
        return ascii_is_letter(after) || after == '/' || after == '!' || after == '?';
    case ']':
        return after == '(' || after == '[';
    case '&':
        return ascii_is_letter(after) || after == '#';
    case '\\':
        return !ascii_is_alphanumeric(after);
    default:
        return false;
    }
}

static void add_prose(Buffer *out, Str raw)
{
    Str text = utf8_printable(out->arena, raw);
    for (size_t i = 0; i < text.length; i++) {
        if (could_be_markup(text, i))
            buffer_add_char(out, '\\');
        buffer_add_char(out, text.data[i]);
    }
}

/* A code span ends at a run of exactly as many backticks as began it. */
static void add_code(Buffer *out, Str raw)
{
    Str text = utf8_printable(out->arena, raw);
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text.length; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    buffer_repeat(out, '`', longest + 1);
    buffer_format(out, longest ? " %s " : "%s", text.data);
    buffer_repeat(out, '`', longest + 1);
}

static void add_headline(Buffer *out, const CheckResult *result, const Finding *finding)
{
    Arena *arena = out->arena;
    Buffer line = {.arena = arena};
    buffer_add(&line, finding->message);
    if (finding->status == STATUS_PASS)
        buffer_add_c(&line, " ✓");
    Str aside = wording_aside(arena, finding);
    if (aside.length)
        buffer_format(&line, " (%s)", utf8_printable(arena, aside).data);

    buffer_format(out, "- [%s] ", wording_id(arena, result, finding).data);
    add_prose(out, buffer_text(&line));
}

static void add_finding(Buffer *out, const CheckResult *result, const Finding *finding)
{
    add_headline(out, result, finding);
    StrList commands = writer_commands(&result->writer, finding->fix);
    FOR_EACH (const Str, command, commands) {
        buffer_add_c(out, command == commands.items ? "\n  → Fix: " : ", then ");
        add_code(out, *command);
    }
    if (finding->alternative.length) {
        buffer_add_char(out, ' ');
        add_prose(out, finding->alternative);
    }
    buffer_add_char(out, '\n');

    if (finding != result->findings.items && wording_same_advice(finding - 1, finding))
        return;
    StrList hints = {finding->hints.items, finding->hints.count};
    FOR_EACH (const Str, way, finding->guidance)
        LIST_PUSH(out->arena, &hints, *way);
    FOR_EACH (const Str, hint, hints) {
        buffer_add_c(out, "  → Hint: ");
        add_prose(out, *hint);
        buffer_add_char(out, '\n');
    }
}

static void add_summary(Buffer *out, const CheckResult *result)
{
    buffer_add_c(out, "## Environment Check: ");
    add_prose(out, result->project.name);
    buffer_format(out, "\n- **Project type**: %s\n- **Checks run**: %zu\n- **Verdict**: %s\n",
                  str_to_c(out->arena, wording_project_type(out->arena, &result->project)),
                  result->findings.count, wording_verdict(result->verdict));
    Str way = wording_way(out->arena, &result->project);
    if (way.length)
        buffer_format(out, "- **Way**: %s\n", way.data);
    if (result->silenced)
        buffer_format(out, "- **Silenced by .sentinel-env.toml**: %zu\n", result->silenced);
}

static void add_council(Buffer *out, const Council *council)
{
    buffer_add_c(out, out->length ? "\n" COUNCIL_HEADING : COUNCIL_HEADING);
    StrList lines = council_lines(out->arena, council);
    FOR_EACH (const Str, line, lines) {
        /* Two spaces keep the line break when it is rendered. */
        buffer_add_c(out, line == lines.items ? "\n" : "  \n");
        add_prose(out, *line);
    }
    buffer_add_char(out, '\n');
}

Str report_markdown(Arena *arena, const Report *report)
{
    static const char *const headings[] = {
        [STATUS_PASS] = "PASSED", [STATUS_WARN] = "WARNINGS", [STATUS_BLOCK] = "BLOCKED"};
    const CheckResult *result = report->result;
    Buffer out = {.arena = arena};
    if (!report->is_quiet || result->verdict != STATUS_PASS)
        add_summary(&out, result);

    FOR_EACH (const Finding, finding, result->findings) {
        if (finding->status == STATUS_PASS && report->is_quiet)
            break;
        if (finding == result->findings.items || finding[-1].status != finding->status)
            buffer_format(&out, "\n### %s\n", headings[finding->status]);
        add_finding(&out, result, finding);
    }
    if (report->council)
        add_council(&out, report->council);
    return buffer_text(&out);
}
