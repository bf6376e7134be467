/* A run's changes as a patch that applies at the project's top, is inert on a terminal and shows no
 * secret. What cannot be part of such a patch is named in a comment, and shown there if it may be.
 */
#pragma once

#include "base/buffer.h"
#include "guard/review/discretion.h"

enum { PATCH_MOST_MEBIBYTES = 4, PATCH_MOST_LINES = 250000 }; /* of one file */

typedef struct Patch {
    /* The caller sets these and zeroes the rest. */
    const Discretion *discretion;
    bool has_routine; /* node_modules and the like */
    bool has_binary;

    LIST(struct Revision *) revisions;
    size_t written;   /* of those */
    size_t commented; /* files that it names but would not change, so far */
    size_t routine;   /* files that it passes over */
} Patch;

void patch_begin(Patch *patch, Arena *arena, ChangeList changes);

/* Adds one more file, with the buffer's arena for scratch. False when there is none. */
bool patch_add_next(Patch *patch, Buffer *out);
