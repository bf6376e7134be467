/* The parts of a git checkout that a plain clone leaves out, judged by the work tree alone. */
#pragma once

#include "base/str.h"

/* Git leaves an empty folder where a submodule has not been initialised. */
bool work_tree_is_empty_submodule(Arena *arena, Str folder);

/* Whether a path in the index of the work tree `top`, which may be empty, seems to hold the
 * absolute `path`. It needs no git, and may miss one in an index of version 4. */
bool work_tree_may_track(Arena *arena, Str top, Str path);

/* A file below `root` that matches the .gitignore-like `patterns` and is still a Git LFS pointer,
 * relative to `root`; or the empty string. Only the first folders and files are looked at. */
Str work_tree_find_pointer(Arena *arena, Str root, Str patterns);
