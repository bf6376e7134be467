#include "check/report/page.h"

#include "base/utf8.h"
#include "formats/abridge.h"

enum { LONGEST_PROSE = 3 * PAGE_TEXT_WIDTH };

void page_add(Page *page, const char *style, Str text)
{
    Str printable = utf8_printable(page->out.arena, text);
    if (page->uses_colour)
        buffer_format(&page->out, "\x1b[%sm%s\x1b[0m", style, printable.data);
    else
        buffer_add(&page->out, printable);
    page->column += utf8_count(printable);
}

/* A CI runner obeys a line that starts with "::", after white space of any kind. */
static bool can_break_at(Str text, size_t index)
{
    char next = str_at(text, index + 1);
    return text.data[index] == ' ' && next > ' ' && next <= '~' && next != ':';
}

/* The end of the word at `start`, with the space before it. */
static size_t word_end(Str text, size_t start)
{
    size_t end = start + 1;
    while (end < text.length && !can_break_at(text, end))
        end++;
    return end;
}

void page_add_prose(Page *page, const char *style, Str text)
{
    text = abridge_text(page->out.arena, text, page->keeps_all ? SIZE_MAX : LONGEST_PROSE);
    size_t line_start = 0;
    size_t column = page->column;
    for (size_t start = 0, end; start < text.length; start = end) {
        end = word_end(text, start);
        size_t width = utf8_count(str_slice(text, start, end));
        if (column + width > PAGE_WIDTH && can_break_at(text, start)) {
            page_add(page, style, str_slice(text, line_start, start));
            page_end_line(page);
            page_add_label(page, STYLE_PLAIN, "");
            line_start = start + 1;
            column = page->column - 1;
        }
        column += width;
    }
    page_add(page, style, str_skip(text, line_start));
}

void page_add_label(Page *page, const char *style, const char *label)
{
    buffer_repeat(&page->out, ' ', PAGE_MARGIN - strlen("  ") - utf8_count(str_from(label)));
    page_add(page, style, str_from(label));
    buffer_add_c(&page->out, "  ");
    page->column = PAGE_MARGIN;
}

void page_end_line(Page *page)
{
    buffer_add_char(&page->out, '\n');
    page->column = 0;
    page->lines++;
}

Page page_like(const Page *page)
{
    return (Page){{page->out.arena}, page->uses_colour, page->keeps_all};
}

void page_add_page(Page *page, const Page *other)
{
    buffer_add(&page->out, (Str){other->out.data, other->out.length});
    page->lines += other->lines;
}
