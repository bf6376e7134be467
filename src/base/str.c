#include "base/str.h"

#include "base/ascii.h"
#include "base/buffer.h"

#include <stdio.h>

bool str_equal_ignoring_case(Str left, Str right)
{
    if (left.length != right.length)
        return false;
    for (size_t i = 0; i < left.length; i++)
        if (ascii_lower(left.data[i]) != ascii_lower(right.data[i]))
            return false;
    return true;
}

int str_compare(Str left, Str right)
{
    size_t shared = left.length < right.length ? left.length : right.length;
    int order = shared ? memcmp(left.data, right.data, shared) : 0;
    return order ? order : (left.length > right.length) - (left.length < right.length);
}

/* The first of `words` that starts with `initial`, at `from` or later. */
static const char *next_word_with(const char *words, const char *from, char initial)
{
    const char *word = words && initial ? strchr(from, initial) : NULL;
    while (word && word != words && word[-1] != ' ')
        word = strchr(word + 1, initial);
    return word;
}

bool str_is_one_of(Str text, const char *words)
{
    char initial = str_at(text, 0);
    for (const char *word = words; (word = next_word_with(words, word, initial)); word++) {
        if (str_equal(text, (Str){word, strcspn(word, " ")}))
            return true;
    }
    return false;
}

bool str_is_one_of_any_case(Str text, const char *words)
{
    char initial = ascii_lower(str_at(text, 0));
    for (const char *word = words; (word = next_word_with(words, word, initial)); word++) {
        size_t length = 1;
        while (length < text.length && word[length] > ' ' &&
               word[length] == ascii_lower(text.data[length]))
            length++;
        if (length == text.length && word[length] <= ' ')
            return true;
    }
    return false;
}

bool str_has_suffix(Str text, Str suffix)
{
    return text.length >= suffix.length &&
           str_equal(str_skip(text, text.length - suffix.length), suffix);
}

bool str_ends_with(Str text, const char *suffix)
{
    return str_has_suffix(text, str_from(suffix));
}

bool str_contains(Str text, const char *part)
{
    return str_find(text, str_from(part)) != STR_NOT_FOUND;
}

bool str_contains_any(Str text, const char *words)
{
    for (Str rest = str_from(words), word; str_next_word(&rest, &word);)
        if (str_find(text, word) != STR_NOT_FOUND)
            return true;
    return false;
}

bool str_take_suffix(Str *text, const char *suffix)
{
    if (!str_ends_with(*text, suffix))
        return false;
    text->length -= strlen(suffix);
    return true;
}

static inline Str take_bytes(Str *text, bool (*test)(char), bool answer)
{
    size_t length = 0;
    while (length < text->length && test(text->data[length]) == answer)
        length++;
    Str taken = str_slice(*text, 0, length);
    *text = str_skip(*text, length);
    return taken;
}

Str str_take_while(Str *text, bool (*test)(char))
{
    return take_bytes(text, test, true);
}

Str str_take_until(Str *text, bool (*test)(char))
{
    return take_bytes(text, test, false);
}

bool str_has_only(Str text, bool (*test)(char))
{
    str_take_while(&text, test);
    return !text.length;
}

bool str_has_some(Str text, bool (*test)(char))
{
    str_take_until(&text, test);
    return text.length;
}

size_t str_find(Str text, Str part)
{
    if (part.length == 0)
        return 0;
    for (size_t start = 0; start + part.length <= text.length; start++) {
        size_t gap = str_find_char(str_skip(text, start), part.data[0]);
        if (gap == STR_NOT_FOUND)
            break;
        start += gap;
        if (str_has_prefix(str_skip(text, start), part))
            return start;
    }
    return STR_NOT_FOUND;
}

size_t str_find_char(Str text, char byte)
{
    const char *found = text.length ? memchr(text.data, byte, text.length) : NULL;
    return found ? (size_t)(found - text.data) : STR_NOT_FOUND;
}

size_t str_find_last_char(Str text, char byte)
{
    for (size_t i = text.length; i > 0; i--)
        if (text.data[i - 1] == byte)
            return i - 1;
    return STR_NOT_FOUND;
}

Str str_trim_start(Str text)
{
    str_take_while(&text, ascii_is_space);
    return text;
}

Str str_trim_end(Str text)
{
    while (text.length && ascii_is_space(text.data[text.length - 1]))
        text.length--;
    return text;
}

Str str_trim(Str text)
{
    return str_trim_end(str_trim_start(text));
}

bool str_cut(Str text, const char *separator, Str *before, Str *after)
{
    size_t offset = str_find(text, str_from(separator));
    bool found = offset != STR_NOT_FOUND;
    if (before)
        *before = str_slice(text, 0, offset);
    if (after)
        *after = found ? str_skip(text, offset + strlen(separator)) : STR_EMPTY;
    return found;
}

bool str_next_field(Str *rest, char separator, Str *field)
{
    if (rest->length == 0)
        return false;
    *field = str_slice(*rest, 0, str_find_char(*rest, separator));
    *rest = str_skip(*rest, field->length + 1);
    return true;
}

bool str_next_line(Str *rest, Str *line)
{
    if (!str_next_field(rest, '\n', line))
        return false;
    str_take_suffix(line, "\r");
    return true;
}

static bool is_not_space(char byte)
{
    return !ascii_is_space(byte);
}

bool str_next_word(Str *rest, Str *word)
{
    *rest = str_trim_start(*rest);
    *word = str_take_while(rest, is_not_space);
    return word->length > 0;
}

bool str_next_run(Str *rest, bool (*test)(char), Str *run)
{
    str_take_until(rest, test);
    *run = str_take_while(rest, test);
    return run->length > 0;
}

size_t str_length_through(Str text, size_t start, const char *ending)
{
    size_t found = str_find(str_skip(text, start), str_from(ending));
    return found == STR_NOT_FOUND ? text.length : start + found + strlen(ending);
}

int str_line_at(Str text, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset && i < text.length; i++)
        line += text.data[i] == '\n';
    return line;
}

bool str_to_number(Str text, uint64_t *number)
{
    uint64_t total = 0;
    for (size_t i = 0; i < text.length; i++)
        if (!ascii_is_digit(text.data[i]) || __builtin_mul_overflow(total, 10, &total) ||
            __builtin_add_overflow(total, (uint64_t)(text.data[i] - '0'), &total))
            return false;
    *number = total;
    return text.length > 0;
}

Str str_concat(Arena *arena, Str left, Str right)
{
    char *joined = ARENA_ARRAY(arena, char, left.length + right.length + 1);
    if (left.length)
        memcpy(joined, left.data, left.length);
    if (right.length)
        memcpy(joined + left.length, right.data, right.length);
    return (Str){joined, left.length + right.length};
}

Str str_copy(Arena *arena, Str text)
{
    return str_concat(arena, text, STR_EMPTY);
}

const char *str_to_c(Arena *arena, Str text)
{
    return str_copy(arena, text).data;
}

static Str map_bytes(Arena *arena, Str text, char (*change)(char))
{
    char *changed = ARENA_ARRAY(arena, char, text.length + 1);
    for (size_t i = 0; i < text.length; i++)
        changed[i] = change(text.data[i]);
    return (Str){changed, text.length};
}

Str str_lower(Arena *arena, Str text)
{
    return map_bytes(arena, text, ascii_lower);
}

Str str_upper(Arena *arena, Str text)
{
    return map_bytes(arena, text, ascii_upper);
}

Str str_replace(Arena *arena, Str text, const char *old, Str replacement)
{
    Buffer result = {.arena = arena};
    Str before = text;
    while (*old && str_cut(text, old, &before, &text)) {
        buffer_add(&result, before);
        buffer_add(&result, replacement);
    }
    buffer_add(&result, before);
    return buffer_text(&result);
}

Str str_format_list(Arena *arena, const char *format, va_list arguments)
{
    va_list measuring;
    va_copy(measuring, arguments);
    int length = vsnprintf(NULL, 0, format, measuring);
    va_end(measuring);
    if (length < 0)
        return STR("");

    char *text = ARENA_ARRAY(arena, char, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return (Str){text, (size_t)length};
}

Str str_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str text = str_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

StrList str_words(Arena *arena, Str text)
{
    StrList words = {0};
    for (Str word; str_next_word(&text, &word);)
        LIST_PUSH(arena, &words, word);
    return words;
}

Str str_join(Arena *arena, StrList parts, const char *separator)
{
    Buffer joined = {.arena = arena};
    for (size_t i = 0; i < parts.count; i++) {
        if (i > 0)
            buffer_add_c(&joined, separator);
        buffer_add(&joined, parts.items[i]);
    }
    return buffer_text(&joined);
}

bool str_list_contains(StrList list, Str text)
{
    FOR_EACH (const Str, item, list)
        if (str_equal(*item, text))
            return true;
    return false;
}

void str_list_add_once(Arena *arena, StrList *list, Str text)
{
    if (!str_list_contains(*list, text))
        LIST_PUSH(arena, list, text);
}

char **str_list_to_c(Arena *arena, StrList list)
{
    char **vector = ARENA_ARRAY(arena, char *, list.count + 1);
    for (size_t i = 0; i < list.count; i++)
        vector[i] = (char *)str_to_c(arena, list.items[i]);
    return vector;
}
