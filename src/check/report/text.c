/* The report for a terminal: what goes on the one screen that it has. */
#include "check/report/closing.h"
#include "check/report/report.h"
#include "check/report/text_entry.h"
#include "check/report/wording.h"
#include "integrations/council/section.h"

#define SEE_VERBOSE "see check --verbose"

enum { SCREEN_LINES = 50 };

/* What is left out first comes first. */
typedef enum Weight {
    WEIGHT_ADVICE, /* the project runs without it */
    WEIGHT_WARNING,
    WEIGHT_ESSENTIAL,
    WEIGHT_BLOCK,
} Weight;

typedef enum Showing { SHOWING_ALL, SHOWING_HEADLINES, SHOWING_NAMES } Showing;

/* An entry of problems, ready to be shown. */
typedef struct Item {
    const Entry *entry;
    Weight weight;
    Showing showing;
    Page headlines;
    Page advice;
} Item;

typedef LIST(Item) ItemList;

/* How room is made, in order, each time from the last item upwards. */
static const struct {
    Weight weight;
    Showing showing;
} savings[] = {
    {WEIGHT_ADVICE, SHOWING_NAMES},    {WEIGHT_WARNING, SHOWING_NAMES},
    {WEIGHT_ESSENTIAL, SHOWING_NAMES}, {WEIGHT_BLOCK, SHOWING_HEADLINES},
    {WEIGHT_BLOCK, SHOWING_NAMES},
};

static Weight weight_of(const Entry *entry)
{
    if (entry->status == STATUS_BLOCK)
        return WEIGHT_BLOCK;
    Weight weight = WEIGHT_ADVICE;
    FOR_EACH (const Group, group, entry->groups) {
        FOR_EACH (const Finding *const, member, group->members) {
            const Finding *finding = *member;
            if (finding->is_essential)
                return WEIGHT_ESSENTIAL;
            if (!finding->is_optional && finding->fix.count &&
                finding->fix.items[0].stage != STAGE_ADVICE)
                weight = WEIGHT_WARNING;
        }
    }
    return weight;
}

static void add_items(Page *page, ItemList items, Status status, bool is_spaced)
{
    Arena *arena = page->out.arena;
    EntryList folded = {0};
    bool lacks_fixes = false;
    FOR_EACH (const Item, item, items) {
        if (item->entry->status != status)
            continue;
        if (item->showing == SHOWING_NAMES) {
            LIST_PUSH(arena, &folded, *item->entry);
            continue;
        }
        lacks_fixes |= item->showing == SHOWING_HEADLINES;
        page_add_page(page, &item->headlines);
        if (item->showing == SHOWING_ALL)
            page_add_page(page, &item->advice);
        if (is_spaced)
            page_end_line(page);
    }
    if (folded.count)
        text_add_folded(page, folded, STR("More about "), SEE_VERBOSE);
    if (lacks_fixes)
        text_add_detail(page, "more", STYLE_FAINT, STR("check --verbose has the other fixes"));
}

static Page lay_out(const Page *like, ItemList items, bool is_spaced)
{
    Page page = page_like(like);
    add_items(&page, items, STATUS_BLOCK, is_spaced);
    add_items(&page, items, STATUS_WARN, is_spaced);
    return page;
}

/* Grouping leaves a few items of each kind at most, so they can be laid out again and again. */
static Page fit(const Page *like, ItemList items, bool is_spaced, size_t lines_taken)
{
    Page page = lay_out(like, items, is_spaced);
    if (lines_taken + page.lines > SCREEN_LINES)
        page = lay_out(like, items, false);
    for (size_t saving = 0; saving < COUNT_OF(savings); saving++) {
        for (size_t i = items.count; i > 0 && lines_taken + page.lines > SCREEN_LINES; i--) {
            if (items.items[i - 1].weight != savings[saving].weight)
                continue;
            items.items[i - 1].showing = savings[saving].showing;
            page = lay_out(like, items, false);
        }
    }
    return page;
}

static bool updates_index(const Entry *entry)
{
    FOR_EACH (const Advice, advice, entry->advice)
        FOR_EACH (const Remedy, remedy, advice->fix)
            if (remedy->kind == REMEDY_INSTALL && remedy->installer == INSTALLER_APT)
                return true;
    return false;
}

static void add_grouped(Page *page, const Report *report, size_t lines_after)
{
    Arena *arena = page->out.arena;
    EntryList entries = grouping_by_cause(arena, report->result->findings);
    ItemList items = {0};
    EntryList optional = {0};
    EntryList passes = {0};
    Writer writer = report->result->writer;
    FOR_EACH (const Entry, entry, entries) {
        if (entry->is_optional || entry->status == STATUS_PASS) {
            EntryList *line = entry->is_optional ? &optional : &passes;
            LIST_PUSH(arena, line, *entry);
            continue;
        }
        Item item = {entry, weight_of(entry), SHOWING_ALL, page_like(page), page_like(page)};
        text_add_headlines(&item.headlines, &report->result->project, entry);
        text_add_advice(&item.advice, &writer, entry);
        /* Once is enough, in a fix that keeps its place longer than any below it. */
        if (entry->status == STATUS_BLOCK && updates_index(entry))
            writer.has_stale_index = false;
        LIST_PUSH(arena, &items, item);
    }

    Page rest = page_like(page);
    if (optional.count)
        text_add_folded(&rest, optional, STR("Optional, and not installed: "), SEE_VERBOSE);
    if (passes.count && !report->is_quiet)
        text_add_folded(&rest, passes, STR_EMPTY, "");
    if (rest.lines && !report->is_quiet)
        page_end_line(&rest);
    Page problems = fit(page, items, !report->is_quiet, page->lines + rest.lines + lines_after);
    page_add_page(page, &problems);
    page_add_page(page, &rest);
}

/* Advice that the next finding shares is shown once, below the last of them. */
static void add_each(Page *page, const Report *report)
{
    Arena *arena = page->out.arena;
    EntryList entries = grouping_by_finding(arena, report->result->findings);
    Page held = page_like(page);
    FOR_EACH (const Entry, entry, entries) {
        if (entry->status == STATUS_PASS && report->is_quiet)
            break;
        const Finding *finding = entry->groups.items[0].members.items[0];
        Page advice = page_like(page);
        text_add_advice(&advice, &report->result->writer, entry);
        FOR_EACH (const Str, line, finding->guidance)
            text_add_detail(&advice, "hint", STYLE_FAINT, *line);
        if (advice.lines && !report->is_quiet)
            page_end_line(&advice);
        if (!str_equal(buffer_text(&advice.out), buffer_text(&held.out)))
            page_add_page(page, &held);
        held = advice;

        text_add_headlines(page, &report->result->project, entry);
        if (finding->path.length)
            text_add_detail(page, "found", STYLE_FAINT, wording_place(arena, finding));
    }
    page_add_page(page, &held);
    if (!held.lines && !report->is_quiet)
        page_end_line(page);
}

static void add_heading(Page *page, const Project *project)
{
    Arena *arena = page->out.arena;
    page_add(page, STYLE_BOLD, STR("Environment check: "));
    page_add_prose(page, STYLE_BOLD, project->name);
    page_add_prose(page, STYLE_FAINT,
                   str_concat(arena, STR("  "), wording_project_type(arena, project)));
    page_end_line(page);
    Str way = wording_way(arena, project);
    if (way.length) {
        page_add_prose(page, STYLE_FAINT, str_concat(arena, STR("Way: "), way));
        page_end_line(page);
    }
    page_end_line(page);
}

static void add_council(Page *page, const Report *report)
{
    page_add(page, STYLE_BOLD, STR(COUNCIL_HEADING));
    page_end_line(page);
    StrList lines = council_lines(page->out.arena, report->council);
    FOR_EACH (const Str, line, lines) {
        page_add(page, STYLE_PLAIN, *line);
        page_end_line(page);
    }
    if (!report->is_quiet)
        page_end_line(page);
}

static void add_closing(Page *page, const Report *report)
{
    Arena *arena = page->out.arena;
    const CheckResult *result = report->result;
    page_add(page, text_status_style(result->verdict), str_from(wording_verdict(result->verdict)));
    page_add(page, STYLE_PLAIN, str_concat(arena, STR(": "), wording_tally(arena, result)));
    page_end_line(page);
    page_add_prose(page, STYLE_FAINT,
                   str_concat(arena, STR("Checked: "), closing_checked(arena, result)));
    page_end_line(page);
    StrList unchecked = closing_unchecked(arena, report);
    FOR_EACH (const Str, part, unchecked) {
        page_add_prose(page, STYLE_FAINT, str_concat(arena, STR("Not checked: "), *part));
        page_end_line(page);
    }
    page_add(page, STYLE_FAINT, STR(CLOSING_CAVEAT));
    page_end_line(page);
    Str plan = closing_plan_command(arena, report);
    if (plan.length) {
        page_add(page, STYLE_PLAIN, STR("For one script that sets this up: "));
        page_add(page, STYLE_COMMAND, plan);
        page_end_line(page);
    }
}

Str report_text(Arena *arena, const Report *report)
{
    Page page = {{arena}, report->uses_colour, report->is_verbose};
    Page end = page_like(&page);
    if (report->council)
        add_council(&end, report);
    if (!report->is_quiet) {
        add_heading(&page, &report->result->project);
        add_closing(&end, report);
    }
    if (report->is_verbose)
        add_each(&page, report);
    else
        add_grouped(&page, report, end.lines);
    page_add_page(&page, &end);
    return buffer_text(&page.out);
}
