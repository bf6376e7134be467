/* Kinds of project that can be recognised, but whose needs are not read. */
#pragma once

#include "base/str.h"

/* Lists are separated by spaces. */
typedef struct UnreadKind {
    const char *type;
    const char *title;
    const char *programs; /* any of which builds it, the usual one first; may be NULL */
    const char *files;    /* that show it; may be NULL, as may `suffixes` */
    const char *suffixes;
    const char *mark;     /* text that such a file must hold, where others use its name too */
    const char *direnv;   /* the words after `use` by which an .envrc enters a shell of it */
    const char *runs_on;  /* the program that those need, and may be installed without */
    bool is_build_system; /* for any language, so beside one that is read it is a second way */
} UnreadKind;

/* Ends with a zeroed row. */
extern const UnreadKind unread_kinds[];
