/* Following the secrets of a command line into what it expands to: the paths, URLs and commands
 * that were read from it, and the later actions of the programs that it starts. */
#pragma once

#include "guard/audit/secrets.h"

typedef struct LineSecrets {
    DroppedList dropped;
    Str shown; /* what is left of the line */
} LineSecrets;

/* `secrets` and the line's own, whole or in pieces. What the line or `folder` shows anyway is not
 * among them. Without `with_guesses`, neither are ordinary words that went only for being in the
 * wrong command. */
const Secrets *secrets_with_line(Arena *arena, const Secrets *secrets, const LineSecrets *line,
                                 Str folder, bool with_guesses);

/* Adds for good the values that a line gave to variables, if they are distinctive. */
void secrets_add_assigned(Arena *arena, Secrets *secrets, DroppedList list);

/* Notes such values among the run's latest, and gives `secrets` with all of those. Any thread may
 * call it. */
const Secrets *secrets_with_recent(Arena *arena, const Secrets *secrets, const LineSecrets *line);
