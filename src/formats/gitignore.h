/* The patterns of .gitignore files, matched as git matches them.
 *
 * Files chain from the outermost (.git/info/exclude, then the root's .gitignore) inwards. NULL is
 * the chain without rules. All paths are normalised and relative to the work tree's root.
 */
#pragma once

#include "base/str.h"

typedef struct Gitignore Gitignore;

/* `outer` extended with the file that lies in `folder`, whose rules win. Every text is valid.
 * `folder` and `text` are not copied. */
const Gitignore *gitignore_parse(Arena *arena, const Gitignore *outer, Str folder, Str text);

/* Whether the rules ignore this entry itself: enough for a walk that skips ignored folders. */
bool gitignore_matches(const Gitignore *chain, Str path, bool is_folder);

/* Whether they ignore it or a folder above it, which is what `git check-ignore` answers. */
bool gitignore_ignores(const Gitignore *chain, Str path, bool is_folder);

/* The same for one pattern, in which a leading `!` or `#` and final spaces are text. */
bool gitignore_pattern_covers(Str pattern, Str path, bool is_folder);

/* False for a pattern that can match nothing, by an open `[` or a final backslash. */
bool gitignore_is_valid(Str pattern);

/* The pattern that matches just this path. */
Str gitignore_escape(Arena *arena, Str path);
