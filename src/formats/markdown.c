#include "formats/markdown.h"

#include "base/ascii.h"
#include "base/utf8.h"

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

void markdown_add_prose(Buffer *out, Str raw)
{
    Str text = utf8_printable(out->arena, raw);
    for (size_t i = 0; i < text.length; i++) {
        if (could_be_markup(text, i))
            buffer_add_char(out, '\\');
        buffer_add_char(out, text.data[i]);
    }
}

static size_t most_backticks_in_a_row(Str text)
{
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text.length; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest;
}

/* A code span ends at a run of exactly as many backticks as began it. */
void markdown_add_code(Buffer *out, Str raw)
{
    Str text = utf8_printable(out->arena, raw);
    size_t longest = most_backticks_in_a_row(text);
    buffer_repeat(out, '`', longest + 1);
    buffer_format(out, longest ? " %s " : "%s", text.data);
    buffer_repeat(out, '`', longest + 1);
}

void markdown_add_block(Buffer *out, const char *language, Str lines)
{
    size_t fence = most_backticks_in_a_row(lines) + strlen("```");
    buffer_repeat(out, '`', fence);
    buffer_format(out, "%s\n", language);
    buffer_add(out, lines);
    buffer_repeat(out, '`', fence);
    buffer_add_char(out, '\n');
}
