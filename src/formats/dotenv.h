/* Reading .env files.
 *
 * Loaders disagree on the edges of this format, so the reader takes what any common one accepts
 * and never fails. Values are secrets. A key is safe to show only when its entry is not doubtful.
 */
#pragma once

#include "base/map.h"

typedef struct DotenvEntry {
    Str key;
    Str value; /* without its quotes; escapes and references are left as written */
    int line;
    int last_line;
    bool is_quoted;
    bool is_literal;  /* single-quoted, so `$` is no reference */
    bool is_doubtful; /* the line may really be a piece of a malformed value above it */
    Str comment;      /* at the end of its line */
    Str heading;      /* the nearest comment lines above, unless an empty line is in between */
    size_t position;  /* among the entries under that heading, from 0 */
} DotenvEntry;

typedef struct Dotenv {
    LIST(DotenvEntry) entries; /* in the order written, repeated keys included */
    Map by_key;
    bool is_plain;     /* no malformed value and no lone CR: its entries can be copied by line */
    int fault_line;    /* where a value that is not closed starts, or 0 */
    const char *fault; /* what is wrong there, without quoting the file */
} Dotenv;

/* `text` is UTF-8 without a BOM. The result points into it. */
Dotenv dotenv_parse(Arena *arena, Str text);

/* Lines end in LF, CRLF or a lone CR. */
Str dotenv_take_line(Str *rest);

/* Of a name as it is usually written: a capital, a digit or `_`. */
bool dotenv_is_conventional_byte(char byte);

/* Whether a part of `name` between underscores is one of the space-separated `words`. */
bool dotenv_name_has_word(Str name, const char *words);

/* The value that starts `text`, which runs from after a `=` to the end of the file. False when some
 * loader would go on past where it ends. */
bool dotenv_parse_value(Str text, DotenvEntry *entry);

/* dotenv_parse takes a `#` for a comment only after a blank. To some loaders any `#` outside
 * quotes is one; this gives their reading. */
void dotenv_end_values_at_hash(Dotenv *dotenv);

/* The last entry for `key`, or NULL. */
const DotenvEntry *dotenv_find(const Dotenv *dotenv, Str key);

/* A part of a file's name that says that it shows what to set, and holds no secret. */
#define DOTENV_TEMPLATE_WORDS "example examples sample template tmpl tpl dist"

/* Both go by a file's name alone: .env.sample; and .env, .env.local, .envrc, prod.env or .dev.vars.
 */
bool dotenv_is_template(Str name);
bool dotenv_may_hold_secrets(Str name);

/* Whether it has a run of letters and digits that is too long for a word or a number. */
bool dotenv_has_generated_text(Str text);
