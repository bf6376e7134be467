/* Following configure.ac, which is shell among m4 macros. Shared by the files of this folder.
 * Only m4 could say what is malformed, so whatever is not understood is passed over. */
#pragma once

#include "check/runtimes/c/build.h"

typedef struct Configure {
    Build *build;
    Logic *logic;
    Arena *arena;
    Str folder;
    Map variables;        /* to Text */
    Map macros;           /* the project's own, to their Code */
    bool needs_bootstrap; /* the script that autoconf makes is not committed */
    bool is_guarded;      /* by m4_ifdef, so the macros here need not exist */
} Configure;

typedef struct Code {
    Str text;
    Source source; /* of its start */
} Code;

typedef LIST(Code) CodeList;

/* words.c */

void code_skip(Code *code, size_t count);
Str code_peek_name(const Code *code);

/* Stops at the end of the line, unless `crosses_lines`. */
void code_skip_blanks(Code *code, bool crosses_lines);
void code_skip_here_document(Code *code, Str delimiter);

/* The length of the quotation or substitution that starts `text`; 0 when none does. */
size_t code_enclosure_length(Str text);
Str code_take_word(Code *code);
bool code_take_keyword(Code *code, const char *keyword);

/* The arguments of the macro whose "(" starts `*rest`, each less one pair of brackets. */
CodeList configure_take_arguments(Arena *arena, Code *rest);

/* values.c */

void configure_set(Configure *configure, Str name, const Text *value);

/* Text with its variables replaced and its quotes removed, under every condition or just here. */
const Text *configure_text(Configure *configure, Str rest);
Str configure_expand(Configure *configure, Str text);

/* `words` are those of a `test` command, its name included. */
Truth *configure_test(Configure *configure, StrList words);

/* shell.c */

/* Returns whether its last command succeeds. */
Truth *configure_run(Configure *configure, Code code);

/* macros.c */

/* False for a name that is no macro. */
bool configure_is_macro(const Configure *configure, Str name);
void configure_call(Configure *configure, Str name, CodeList arguments);

/* bootstrap.c */

/* Requires what autoreconf needs to expand this macro. */
void configure_note_macro(Configure *configure, Str name, Str first_argument);
