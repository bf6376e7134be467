/* Which words of a command, a statement or a sentence to drop.
 *
 * No list of flags keeps up with the world, so where a command says that it handles a secret, only
 * the words that are plainly something else stay. Where it shows the secret's place, as in
 * `--token VALUE`, or only mentions one, the other words go only if they look odd. */
#pragma once

#include "guard/audit/loose_line.h"
#include "guard/audit/secrets.h"

/* Each gives a flag for every byte, or NULL when nothing is to go. What goes is added to `dropped`,
 * unless that is NULL. */
bool *secret_words_in_text(Arena *arena, Str text, TextKind kind, DroppedList *dropped);

/* Only lists what goes of a `$(...)` that gives a secret. */
void secret_words_in_substitution(Arena *arena, Str text, DroppedList *dropped);

/* For the argument `key` of a call that `handles_secret`, or that only mentions one. */
bool *secret_words_in_argument(Arena *arena, Str key, Str text, bool handles_secret);

/* For a program and its arguments: an array with those flags for each of them. */
bool **secret_words_in_command(Arena *arena, StrList words, DroppedList *dropped);
