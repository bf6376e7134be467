/* Writing one file's part of a patch in git's format, which GNU patch 2.7 reads too, but for the
 * binary form. */
#pragma once

#include "base/buffer.h"

enum { GIT_ABSENT = 0, GIT_FILE = 0100644, GIT_PROGRAM = 0100755, GIT_LINK = 0120000 };

typedef struct GitFile {
    Str path;
    unsigned mode;
    Str contents; /* or a link's target */
} GitFile;

typedef enum PatchForm { PATCH_TEXT, PATCH_BINARY } PatchForm;

/* Adds nothing where they are the same. Paths that differ make it a rename. A link cannot become a
 * file, or the reverse, in one part. */
void git_patch_add(Buffer *out, GitFile before, GitFile after, PatchForm form);

/* The 20 bytes by which git knows these contents. */
Str git_blob_digest(Arena *arena, Str contents);
