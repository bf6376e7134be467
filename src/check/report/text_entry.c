#include "check/report/text_entry.h"

#include "check/report/headline.h"
#include "check/report/wording.h"
#include "formats/abridge.h"

static const struct {
    const char *label;
    const char *style;
} badges[] = {
    [STATUS_PASS] = {"✓ PASS ", "32"},
    [STATUS_WARN] = {"! WARN ", "1;33"},
    [STATUS_BLOCK] = {"✗ BLOCK", "1;31"},
};

const char *text_status_style(Status status)
{
    return badges[status].style;
}

static void add_headline(Page *page, Status status, Headline headline)
{
    page_add_label(page, badges[status].style, badges[status].label);
    page_add_prose(page, STYLE_PLAIN, headline.text);
    if (headline.aside.length)
        page_add_prose(page, STYLE_FAINT,
                       str_format(page->out.arena, " (%.*s)", STR_ARG(headline.aside)));
    page_end_line(page);
}

void text_add_headlines(Page *page, const Project *project, const Entry *entry)
{
    FOR_EACH (const Group, group, entry->groups)
        add_headline(page, entry->status,
                     headline_of(page->out.arena, project, group, PAGE_TEXT_WIDTH));
}

void text_add_folded(Page *page, EntryList entries, Str lead, const char *aside)
{
    Arena *arena = page->out.arena;
    size_t used = lead.length + (*aside ? strlen(aside) + strlen(" ()") : 0);
    Str names = abridge_list(arena, headline_names(arena, entries), 1, PAGE_TEXT_WIDTH - used);
    add_headline(page, entries.items[0].status,
                 (Headline){str_concat(arena, lead, names), str_from(aside)});
}

void text_add_detail(Page *page, const char *label, const char *style, Str text)
{
    page_add_label(page, STYLE_FAINT, label);
    page_add_prose(page, style, text);
    page_end_line(page);
}

static void add_steps(Page *page, const Writer *writer, const Advice *advice, const char *lead)
{
    InstructionList steps = wording_instructions(writer, advice->fix);
    FOR_EACH (const Instruction, step, steps) {
        const char *label = step == steps.items ? lead : "then";
        if (!step->is_command) {
            text_add_detail(page, label, STYLE_PLAIN, step->text);
            continue;
        }
        page_add_label(page, STYLE_FAINT, label);
        page_add(page, STYLE_COMMAND, step->text);
        page_end_line(page);
    }
    Str alternative = advice->alternative;
    if (alternative.length) {
        const char *label = str_take_prefix(&alternative, "or ") ? "or" : "note";
        text_add_detail(page, label, STYLE_PLAIN, alternative);
    }
}

void text_add_advice(Page *page, const Writer *writer, const Entry *entry)
{
    FOR_EACH (const Advice, advice, entry->advice)
        add_steps(page, writer, advice, advice == entry->advice.items ? "fix" : "also");
    if (entry->unadvised)
        text_add_detail(page, "more", STYLE_FAINT, wording_unadvised(page->out.arena, entry));
    FOR_EACH (const Str, hint, entry->hints)
        text_add_detail(page, "hint", STYLE_FAINT, *hint);
}
