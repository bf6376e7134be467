/* The report in Markdown, which people and agents also read unrendered. */
#include "formats/markdown.h"
#include "base/utf8.h"
#include "check/report/closing.h"
#include "check/report/headline.h"
#include "check/report/report.h"
#include "check/report/wording.h"
#include "integrations/council/section.h"

#include <stdlib.h>

#define ALSO "  → Also: "

enum { MOST_SPELT_OUT = 3, MOST_GUIDED = 20, HEADLINE_WIDTH = 200 };

static void add_line(Buffer *out, Str ids, Headline headline, Status status)
{
    Buffer line = {.arena = out->arena};
    buffer_add(&line, headline.text);
    if (status == STATUS_PASS)
        buffer_add_c(&line, " ✓");
    if (headline.aside.length)
        buffer_format(&line, " (%s)", utf8_printable(out->arena, headline.aside).data);
    buffer_format(out, "[%s] ", ids.data);
    markdown_add_prose(out, buffer_text(&line));
    buffer_add_char(out, '\n');
}

static void add_finding(Buffer *out, const CheckResult *result, const Finding *finding)
{
    add_line(out, wording_id(out->arena, result, finding),
             (Headline){finding->message, wording_aside(out->arena, finding)}, finding->status);
}

static int compare_places(const void *left, const void *right)
{
    const Finding *first = *(const Finding *const *)left;
    const Finding *second = *(const Finding *const *)right;
    return (first > second) - (first < second);
}

/* "ENV-002, ENV-005..ENV-047" */
static Str id_ranges(Arena *arena, const CheckResult *result, FindingSelection members)
{
    FindingSelection sorted = {0};
    FOR_EACH (const Finding *const, member, members)
        LIST_PUSH(arena, &sorted, *member);
    qsort((void *)sorted.items, sorted.count, sizeof(const Finding *), compare_places);
    Buffer ids = {.arena = arena};
    for (size_t first = 0, last = 0; first < sorted.count; first = ++last) {
        while (last + 1 < sorted.count && sorted.items[last + 1] == sorted.items[last] + 1)
            last++;
        buffer_add_c(&ids, first ? ", " : "");
        buffer_add(&ids, wording_id(arena, result, sorted.items[first]));
        if (last > first)
            buffer_format(&ids, "..%s", wording_id(arena, result, sorted.items[last]).data);
    }
    return buffer_text(&ids);
}

/* A few findings keep their own messages, which programs search for. */
static void add_group(Buffer *out, const CheckResult *result, const Group *group, const char *lead)
{
    Arena *arena = out->arena;
    if (group->members.count > MOST_SPELT_OUT) {
        buffer_add_c(out, lead);
        add_line(out, id_ranges(arena, result, group->members),
                 headline_of(arena, &result->project, group, HEADLINE_WIDTH),
                 group->members.items[0]->status);
        return;
    }
    FOR_EACH (const Finding *const, member, group->members) {
        buffer_add_c(out, member == group->members.items ? lead : ALSO);
        add_finding(out, result, *member);
    }
    FOR_EACH (const Finding *const, finding, group->carried) {
        buffer_add_c(out, "  → With it: ");
        add_finding(out, result, *finding);
    }
}

static void add_detail(Buffer *out, const char *label, Str text)
{
    buffer_format(out, "  → %s: ", label);
    markdown_add_prose(out, text);
    buffer_add_char(out, '\n');
}

static void add_advice(Buffer *out, const Writer *writer, const Advice *advice)
{
    InstructionList steps = wording_instructions(writer, advice->fix);
    FOR_EACH (const Instruction, step, steps) {
        buffer_add_c(out, step == steps.items ? "  → Fix: " : ", then ");
        if (step->is_command)
            markdown_add_code(out, step->text);
        else
            markdown_add_prose(out, step->text);
    }
    if (advice->alternative.length) {
        buffer_add_char(out, ' ');
        markdown_add_prose(out, advice->alternative);
    }
    buffer_add_char(out, '\n');
}

/* One finding's guidance has a line for each system; that of several, a line for each subject. */
static void add_guidance(Buffer *out, const Entry *entry)
{
    Arena *arena = out->arena;
    FindingSelection guided = {0};
    size_t count = 0;
    FOR_EACH (const Group, group, entry->groups) {
        FindingSelection lists[] = {group->members, group->carried};
        for (size_t i = 0; i < COUNT_OF(lists); i++) {
            count += lists[i].count;
            FOR_EACH (const Finding *const, finding, lists[i])
                if ((*finding)->guidance.count && guided.count < MOST_GUIDED)
                    LIST_PUSH(arena, &guided, *finding);
        }
    }
    FOR_EACH (const Finding *const, finding, guided) {
        StrList guidance = (*finding)->guidance;
        if (count > 1)
            add_detail(out, "Hint",
                       str_format(arena, "For %.*s: %s", STR_ARG((*finding)->subject),
                                  str_join(arena, guidance, " | ").data));
        else
            FOR_EACH (const Str, line, guidance)
                add_detail(out, "Hint", *line);
    }
}

static void add_entry(Buffer *out, const Report *report, const Entry *entry)
{
    const CheckResult *result = report->result;
    FOR_EACH (const Group, group, entry->groups)
        add_group(out, result, group, group == entry->groups.items ? "- " : ALSO);
    const Finding *first = entry->groups.items[0].members.items[0];
    if (report->is_verbose && first->path.length)
        add_detail(out, "Found", wording_place(out->arena, first));
    FOR_EACH (const Advice, advice, entry->advice)
        add_advice(out, &result->writer, advice);
    if (entry->unadvised)
        add_detail(out, "More", wording_unadvised(out->arena, entry));
    FOR_EACH (const Str, hint, entry->hints)
        add_detail(out, "Hint", *hint);
    add_guidance(out, entry);
}

/* Two spaces at a line's end keep the break when it is rendered. */
static void add_closing(Buffer *out, const Report *report)
{
    Arena *arena = out->arena;
    buffer_add_c(out, "\n**Checked**: ");
    markdown_add_prose(out, closing_checked(arena, report->result));
    StrList unchecked = closing_unchecked(arena, report);
    FOR_EACH (const Str, part, unchecked) {
        buffer_add_c(out, "  \n**Not checked**: ");
        markdown_add_prose(out, *part);
    }
    buffer_add_c(out, "  \n" CLOSING_CAVEAT);
    Str plan = closing_plan_command(arena, report);
    if (plan.length) {
        buffer_add_c(out, "  \n**For one script that sets this up**: ");
        markdown_add_code(out, plan);
    }
    buffer_add_char(out, '\n');
}

static void add_summary(Buffer *out, const CheckResult *result)
{
    buffer_add_c(out, "## Environment Check: ");
    markdown_add_prose(out, result->project.name);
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
        markdown_add_prose(out, *line);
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

    EntryList entries = report->is_verbose ? grouping_by_finding(arena, result->findings)
                                           : grouping_by_cause(arena, result->findings);
    FOR_EACH (const Entry, entry, entries) {
        if (entry->status == STATUS_PASS && report->is_quiet)
            break;
        if (entry == entries.items || entry[-1].status != entry->status)
            buffer_format(&out, "\n### %s\n", headings[entry->status]);
        add_entry(&out, report, entry);
    }
    if (!report->is_quiet)
        add_closing(&out, report);
    if (report->council)
        add_council(&out, report->council);
    return buffer_text(&out);
}
