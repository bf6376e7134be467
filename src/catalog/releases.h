/* Facts that go stale by the calendar. They are all in releases.c, which says when it was written.
 */
#pragma once

#include "base/str.h"

/* Lists are separated by spaces, and any may be NULL. */
typedef struct Releases {
    const char *name;
    /* Worth installing, the best first. They are tried before the lowest version that a range
     * allows, which may never have been released. */
    const char *lines;
    const char *kept_lines; /* older, but taken for a project whose range starts there */
    const char *packaged;   /* the release that a package's name or an installer's address holds */
    const char *numbered;   /* lines that may follow its name in a command, oldest first */
    const char *codenames;  /* NAME=LINE for each long-term line, oldest first */
} Releases;

/* Never NULL: an unknown name has none of them. */
const Releases *releases_of(Str name);

/* `pattern` with {release} replaced by the packaged release of `name`. */
Str releases_expand(Arena *arena, Str name, const char *pattern);

/* The version of a runtime that apt installs on a distribution ("debian 12"), if that is known. */
Str releases_in_apt(Str distribution, Str name);
