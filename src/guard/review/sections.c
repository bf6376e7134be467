#include "guard/review/sections.h"

#include "base/utf8.h"
#include "formats/markdown.h"

size_t sections_count_lines(SectionList sections)
{
    size_t count = sections.count;
    FOR_EACH (const Section, section, sections)
        count += section->rows.count;
    return count;
}

void sections_write_text(Buffer *out, SectionList sections)
{
    FOR_EACH (const Section, section, sections) {
        buffer_format(out, "%.*s\n", STR_ARG(section->title));
        FOR_EACH (const Row, row, section->rows) {
            buffer_add_c(out, "  ");
            if (row->label)
                buffer_format(out, "%-*s", ROW_LABEL_WIDTH, row->label);
            buffer_add(out, utf8_printable(out->arena, row->subject));
            if (row->note.length)
                buffer_format(out, "  (%s)", utf8_printable(out->arena, row->note).data);
            buffer_add_char(out, '\n');
        }
    }
}

/* A note is code too, since even prose that is escaped may be made a link or a mention. */
void sections_write_markdown(Buffer *out, SectionList sections)
{
    FOR_EACH (const Section, section, sections) {
        buffer_format(out, "\n### %.*s\n%s", STR_ARG(section->title),
                      section->rows.count ? "\n" : "");
        FOR_EACH (const Row, row, section->rows) {
            buffer_format(out, "- %s%s", row->label ? row->label : "", row->label ? " " : "");
            markdown_add_code(out, row->subject);
            if (row->note.length) {
                buffer_add_c(out, " (");
                markdown_add_code(out, row->note);
                buffer_add_char(out, ')');
            }
            buffer_add_char(out, '\n');
        }
    }
}

Str counted(Arena *arena, size_t count, const char *noun)
{
    return str_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}
