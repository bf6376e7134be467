/* Words and values in text that may be a shell line, source code or a mixture of the two. */
#pragma once

#include "base/str.h"

typedef struct LooseWord {
    size_t length;       /* in the text, with quotes and escapes */
    char open_quote;     /* where the reading stopped, or 0 */
    bool is_nested;      /* that quote is escaped, as inside another string */
    size_t value_length; /* without them */
} LooseWord;

bool word_is_scheme_byte(char byte);

/* Reads up to one of `ends` outside quotes, or until the value is `limit` bytes long. */
LooseWord word_read(Str text, Str ends, size_t limit);

/* Moves the next run of letters of snake_case, kebab-case or camelCase out of `*rest`. */
bool word_next_part(Str *rest, Str *part);

/* Removes `NAME=` or `--flag=` and returns the name, or nothing if the word starts otherwise. */
Str word_take_assigned_name(Str *word);

/* Of the "$(...)", tuple, list or object that starts the text, or 0. A substitution that is never
 * closed takes all of it. */
size_t word_bracketed_length(Str text);

/* Whether it starts as JSON or XML does. */
bool word_is_structure(Str word);
