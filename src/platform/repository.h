/* The git work tree around a folder, going by the nearest `.git` of any kind. Git is not asked. */
#pragma once

#include "base/str.h"

/* Its top: `folder`, an absolute path, or one above. Empty outside a work tree. */
Str repository_top(Arena *arena, Str folder);

/* Where git keeps the work tree's history: its `.git` folder, or the real path of the shared folder
 * of a linked work tree or a submodule. A `.git` file can say anything, so it counts only if the
 * repository that it names points back at `top`. Otherwise the result is empty. */
Str repository_git_folder(Arena *arena, Str top);

/* `folder` and those above it up to the top, nearest first. Outside a work tree, `folder` alone. */
StrList repository_folders(Arena *arena, Str folder);

/* Where the work tree's index would be, on its own word. May be empty. */
Str repository_index_file(Arena *arena, Str top);
