/* String slices: bytes and a length, not NUL-terminated, never owned.
 *
 * A zeroed Str is the empty string. Functions that take an arena return new text, which is also
 * NUL-terminated; the others return slices of their input. Case and white space are ASCII's.
 * Where one side is nearly always a literal, it is taken as a C string.
 */
#pragma once

#include "base/arena.h"
#include "base/list.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct Str {
    const char *data;
    size_t length;
} Str;

typedef LIST(Str) StrList;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
#define STR_EMPTY ((Str){0})
#define STR_NOT_FOUND SIZE_MAX

/* The two arguments of a "%.*s" conversion. Evaluates `text` more than once. */
#define STR_ARG(text) (int)(text).length, (text).data ? (text).data : ""

/* To GCC, plain `printf` means the target's own, and Microsoft's has no %zu. We link the
 * standard's. */
#ifdef __clang__
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#endif

/* Wraps a C string; NULL gives the empty string. */
static inline Str str_from(const char *text)
{
    return (Str){text, text ? strlen(text) : 0};
}

static inline bool str_equal(Str left, Str right)
{
    return left.length == right.length &&
           (left.length == 0 || memcmp(left.data, right.data, left.length) == 0);
}

static inline bool str_is(Str text, const char *literal)
{
    return str_equal(text, str_from(literal));
}

/* Bytes from `start` up to `end`. Both are clamped to the text. */
static inline Str str_slice(Str text, size_t start, size_t end)
{
    if (end > text.length)
        end = text.length;
    return start < end ? (Str){text.data + start, end - start} : STR_EMPTY;
}

static inline Str str_skip(Str text, size_t count)
{
    return str_slice(text, count, text.length);
}

/* The byte at `index`, or NUL past the end. */
static inline char str_at(Str text, size_t index)
{
    return index < text.length ? text.data[index] : '\0';
}

bool str_equal_ignoring_case(Str left, Str right);
int str_compare(Str left, Str right);

/* Whether `text` is one of the space-separated `words`, which may be NULL. */
bool str_is_one_of(Str text, const char *words);

/* The same for text in any case, and `words` in lower case. */
bool str_is_one_of_any_case(Str text, const char *words);

static inline bool str_has_prefix(Str text, Str prefix)
{
    return text.length >= prefix.length && str_equal((Str){text.data, prefix.length}, prefix);
}

static inline bool str_starts_with(Str text, const char *prefix)
{
    return str_has_prefix(text, str_from(prefix));
}

bool str_ends_with(Str text, const char *suffix);
bool str_contains(Str text, const char *part);
bool str_contains_any(Str text, const char *words); /* separated by spaces */
bool str_has_suffix(Str text, Str suffix);

/* Remove the affix from `*text` if it is there, and say whether it was. */
static inline bool str_take_prefix(Str *text, const char *prefix)
{
    if (!str_starts_with(*text, prefix))
        return false;
    *text = str_skip(*text, strlen(prefix));
    return true;
}

bool str_take_suffix(Str *text, const char *suffix);

/* Removes and returns the longest start of `*text` whose bytes all pass `test`. */
Str str_take_while(Str *text, bool (*test)(char));

/* Likewise for bytes that all fail it. */
Str str_take_until(Str *text, bool (*test)(char));

/* Whether every byte passes `test`, as in the empty string; and whether any does. */
bool str_has_only(Str text, bool (*test)(char));
bool str_has_some(Str text, bool (*test)(char));

/* Offsets, or STR_NOT_FOUND. */
size_t str_find(Str text, Str part);
size_t str_find_char(Str text, char byte);
size_t str_find_last_char(Str text, char byte);

Str str_trim(Str text);
Str str_trim_start(Str text);
Str str_trim_end(Str text);

/* Splits at the first `separator`. Without one, `before` is all of it and the result is false.
 * Either output may be NULL. */
bool str_cut(Str text, const char *separator, Str *before, Str *after);

/* Iterators: each moves the next piece out of `*rest` and returns false once that is empty.
 * Fields may be empty, except a last one. Lines end in LF or CRLF. Words are never empty. */
bool str_next_field(Str *rest, char separator, Str *field);
bool str_next_line(Str *rest, Str *line);
bool str_next_word(Str *rest, Str *word);

/* Likewise for runs of bytes that pass `test`; what lies between them is dropped. */
bool str_next_run(Str *rest, bool (*test)(char), Str *run);

/* The offset just past the first `ending` from `start` on, or else the text's length. */
size_t str_length_through(Str text, size_t start, const char *ending);

/* The line, counted from 1, that holds the byte at `offset`. */
int str_line_at(Str text, size_t offset);

/* Reads all of `text` as unsigned decimal digits. False for anything else, or on overflow. */
bool str_to_number(Str text, uint64_t *number);

Str str_copy(Arena *arena, Str text);
const char *str_to_c(Arena *arena, Str text);
Str str_concat(Arena *arena, Str left, Str right);
Str str_lower(Arena *arena, Str text);
Str str_upper(Arena *arena, Str text);
Str str_replace(Arena *arena, Str text, const char *old, Str replacement);
Str str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
Str str_format_list(Arena *arena, const char *format, va_list arguments);

StrList str_words(Arena *arena, Str text);
Str str_join(Arena *arena, StrList parts, const char *separator);
bool str_list_contains(StrList list, Str text);
void str_list_add_once(Arena *arena, StrList *list, Str text);

/* C strings and then NULL, as for argv. */
char **str_list_to_c(Arena *arena, StrList list);
