/* The words of any text that may hold a command, a statement or a sentence. Unlike the shell's
 * parser it never fails, and it knows where each byte of a word came from. */
#pragma once

#include "base/str.h"

typedef enum TextKind {
    TEXT_UNKNOWN, /* see text_kind */
    TEXT_SHELL,
    TEXT_CODE, /* SQL, JSON or a program's source: one statement, split at punctuation too */
    TEXT_PROSE,
} TextKind;

typedef struct LineWord {
    Str value;       /* without quotes and escapes; a substitution is kept as written */
    size_t *offsets; /* of each byte of `value` in the text */
    bool *hidden;    /* for each byte of `value`; NULL while none is */
    char quote;      /* the first that it had, or 0 */
    char before;     /* in code, the punctuation next to it, or 0 */
    char after;
    char end;         /* '|' or ';' when it is the last of its command */
    bool is_file;     /* it follows a redirection */
    bool is_input;    /* it follows "<<<" */
    bool is_in_group; /* within ( ) or { } */
} LineWord;

typedef LIST(LineWord) LineWords;

/* What a text looks like, or TEXT_UNKNOWN for words that could be a command or a phrase. */
TextKind text_kind(Str text);

LineWords loose_line_read(Arena *arena, Str text, TextKind kind);

/* Sets in `hidden`, which has an entry for each byte of the text, what the words hide. */
void loose_line_mark(Str text, LineWords words, bool *hidden);
