/* The report for a terminal. */
#include "base/utf8.h"
#include "check/report/report.h"
#include "check/report/wording.h"
#include "integrations/council/section.h"

/* Select Graphic Rendition parameters. */
#define PLAIN "0"
#define BOLD "1"
#define FAINT "2"
#define COMMAND "36"

static const struct {
    const char *label;
    const char *style;
} badges[] = {
    [STATUS_PASS] = {"✓ PASS ", "32"},
    [STATUS_WARN] = {"! WARN ", "1;33"},
    [STATUS_BLOCK] = {"✗ BLOCK", "1;31"},
};

typedef struct Page {
    Buffer out;
    const Report *report;
} Page;

static void add_styled(Page *page, const char *style, Str text)
{
    const char *printable = utf8_printable(page->out.arena, text).data;
    if (page->report->uses_colour)
        buffer_format(&page->out, "\x1b[%sm%s\x1b[0m", style, printable);
    else
        buffer_add_c(&page->out, printable);
}

static void add_headline(Page *page, const Finding *finding)
{
    Arena *arena = page->out.arena;
    add_styled(page, badges[finding->status].style, str_from(badges[finding->status].label));
    buffer_add_c(&page->out, "  ");
    add_styled(page, PLAIN, finding->message);
    Str aside = wording_aside(arena, finding);
    if (aside.length)
        add_styled(page, FAINT, str_format(arena, " (%s)", utf8_printable(arena, aside).data));
    buffer_add_char(&page->out, '\n');
}

/* The label ends under the badge, so the text starts under the message. A command has the rest of
 * its line to itself, to be copied. */
static void add_detail(Page *page, const char *label, const char *style, Str text)
{
    add_styled(page, FAINT, str_format(page->out.arena, "%7s  ", label));
    add_styled(page, style, text);
    buffer_add_char(&page->out, '\n');
}

static void add_advice(Page *page, const Finding *finding)
{
    StrList commands = writer_commands(&page->report->result->writer, finding->fix);
    FOR_EACH (const Str, command, commands)
        add_detail(page, command == commands.items ? "fix" : "then", COMMAND, *command);
    Str alternative = finding->alternative;
    if (alternative.length) {
        const char *label = str_take_prefix(&alternative, "or ") ? "or" : "note";
        add_detail(page, label, PLAIN, alternative);
    }
    FOR_EACH (const Str, hint, finding->hints)
        add_detail(page, "hint", FAINT, *hint);
    FOR_EACH (const Str, hint, finding->guidance)
        add_detail(page, "hint", FAINT, *hint);
}

static void add_findings(Page *page)
{
    FindingList findings = page->report->result->findings;
    FOR_EACH (const Finding, finding, findings) {
        if (finding->status == STATUS_PASS && page->report->is_quiet)
            return;
        add_headline(page, finding);
        bool is_last = finding + 1 == findings.items + findings.count;
        if (!is_last && wording_same_advice(finding, finding + 1))
            continue;
        add_advice(page, finding);
        if (!page->report->is_quiet && (finding->status != STATUS_PASS || is_last))
            buffer_add_char(&page->out, '\n');
    }
}

static void add_council(Page *page)
{
    if (!page->report->council)
        return;
    add_styled(page, BOLD, STR(COUNCIL_HEADING));
    buffer_add_char(&page->out, '\n');
    StrList lines = council_lines(page->out.arena, page->report->council);
    FOR_EACH (const Str, line, lines)
        buffer_format(&page->out, "%s\n", utf8_printable(page->out.arena, *line).data);
    if (!page->report->is_quiet)
        buffer_add_char(&page->out, '\n');
}

Str report_text(Arena *arena, const Report *report)
{
    const CheckResult *result = report->result;
    Page page = {.out = {.arena = arena}, .report = report};
    if (report->is_quiet) {
        add_findings(&page);
        add_council(&page);
        return buffer_text(&page.out);
    }

    add_styled(&page, BOLD, str_concat(arena, STR("Environment check: "), result->project.name));
    buffer_add_c(&page.out, "  ");
    add_styled(&page, FAINT, wording_project_type(arena, &result->project));
    Str way = wording_way(arena, &result->project);
    if (way.length) {
        buffer_add_char(&page.out, '\n');
        add_styled(&page, FAINT, str_concat(arena, STR("Way: "), way));
    }
    buffer_add_c(&page.out, "\n\n");
    add_findings(&page);
    add_council(&page);
    add_styled(&page, badges[result->verdict].style, str_from(wording_verdict(result->verdict)));
    buffer_format(&page.out, ": %s\n", wording_tally(arena, result).data);
    return buffer_text(&page.out);
}
