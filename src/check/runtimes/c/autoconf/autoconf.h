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

/* shell.c */

/* Returns whether its last command succeeds. */
Truth *configure_run(Configure *configure, Code code);

/* Text with its variables replaced and its quotes removed. */
Str configure_expand(Configure *configure, Str text);

void configure_set(Configure *configure, Str name, const Text *value);

/* The arguments of the macro whose "(" starts `*rest`, each less one pair of brackets. */
CodeList configure_take_arguments(Arena *arena, Code *rest);

/* macros.c */

/* False for a name that is no macro. */
bool configure_is_macro(const Configure *configure, Str name);
void configure_call(Configure *configure, Str name, CodeList arguments);

/* bootstrap.c */

/* Requires what autoreconf needs to expand this macro. */
void configure_note_macro(Configure *configure, Str name, Str first_argument);
