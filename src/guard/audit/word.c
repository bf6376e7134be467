#include "guard/audit/word.h"

#include "base/ascii.h"

enum { LONGEST_BRACKETED = 1024 };

bool word_is_scheme_byte(char byte)
{
    return ascii_is_lower(byte) || ascii_is_digit(byte) || byte == '+';
}

/* Whether the text after a quote belongs to the same word. */
static bool is_glued(Str after)
{
    return after.length && str_find_char(STR(" \t\r\n&;|),]}"), after.data[0]) == STR_NOT_FOUND;
}

static bool has_on_line(Str text, char byte)
{
    size_t at = str_find_char(text, byte);
    return at != STR_NOT_FOUND && str_find_char(str_slice(text, 0, at), '\n') == STR_NOT_FOUND;
}

/* A quote within a word may also close a string around it, or be a mere apostrophe. */
static bool opens_quote(Str text, size_t at, size_t value_length)
{
    Str after = str_skip(text, at + 1);
    return ascii_is_quote(str_at(text, at)) &&
           (!value_length || (is_glued(after) && has_on_line(after, text.data[at])));
}

static bool ends_word(Str text, size_t at, Str ends)
{
    char byte = text.data[at];
    Str after = str_skip(text, at + 1);
    return str_find_char(ends, byte) != STR_NOT_FOUND &&
           !(ascii_is_quote(byte) && is_glued(after)) &&
           !(byte == ')' && ascii_is_alphanumeric(str_at(after, 0)));
}

LooseWord word_read(Str text, Str ends, size_t limit)
{
    LooseWord word = {0};
    size_t at = 0;
    for (; at < text.length; at++) {
        bool is_escape = text.data[at] == '\\' && at + 1 < text.length;
        if (!word.open_quote && opens_quote(text, at + is_escape, word.value_length)) {
            word.is_nested = is_escape;
            at += is_escape;
            word.open_quote = text.data[at];
            continue;
        }
        if (word.value_length == limit || (!word.open_quote && ends_word(text, at, ends)))
            break;
        if (word.open_quote && text.data[at + (word.is_nested && is_escape)] == word.open_quote) {
            at += word.is_nested && is_escape;
            word.open_quote = 0;
            if (!is_glued(str_skip(text, at + 1)))
                text.length = at + 1;
            continue;
        }
        at += is_escape &&
              (word.open_quote || str_find_char(STR(" &;|()"), text.data[at + 1]) != STR_NOT_FOUND);
        word.value_length++;
    }
    word.length = at;
    return word;
}

bool word_next_part(Str *rest, Str *part)
{
    str_take_until(rest, ascii_is_letter);
    size_t length = 0;
    while (ascii_is_upper(str_at(*rest, length)))
        length++;
    if (length > 1 && ascii_is_lower(str_at(*rest, length)))
        length--; /* DBPassword */
    else
        while (ascii_is_lower(str_at(*rest, length)))
            length++;
    *part = str_slice(*rest, 0, length);
    *rest = str_skip(*rest, length);
    return length > 0;
}

static bool is_setting_byte(char byte)
{
    return ascii_is_name(byte) || byte == '[' || byte == ']';
}

Str word_take_assigned_name(Str *word)
{
    Str rest = *word;
    if (!str_take_prefix(&rest, "$env:"))
        str_take_prefix(&rest, "$");
    Str name = str_take_while(&rest, is_setting_byte);
    /* Base64 ends in these signs. */
    if (!ascii_is_name(str_at(name, 0)) || !str_take_prefix(&rest, "=") || str_is(rest, "=") ||
        (!rest.length && name.length % 4 == 3 && !str_contains(name, "_")))
        return STR_EMPTY;
    *word = rest;
    return name;
}

size_t word_bracketed_length(Str text)
{
    bool is_substitution = str_starts_with(text, "$(");
    if (!is_substitution && !ascii_is_among(str_at(text, 0), "([{"))
        return 0;
    size_t depth = 0;
    for (size_t at = 0; at < text.length && (is_substitution || at < LONGEST_BRACKETED); at++) {
        depth += ascii_is_among(text.data[at], "([{");
        if (ascii_is_among(text.data[at], ")]}") && --depth == 0)
            return at + 1;
    }
    return is_substitution ? text.length : 0;
}

bool word_is_structure(Str word)
{
    if (str_starts_with(word, "<"))
        return str_contains(word, "</") || str_contains(word, "/>");
    Str rest = str_trim_start(str_skip(word, 1));
    if (str_starts_with(word, "["))
        return ascii_is_among(str_at(rest, 0), "\"'{");
    if (!str_starts_with(word, "{"))
        return false;
    return ascii_is_quote(str_at(rest, 0)) ||
           (str_take_while(&rest, ascii_is_identifier).length && str_starts_with(rest, ":"));
}
