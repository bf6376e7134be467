/* Telling whether a text holds a secret: one that a secret file or the environment has
 * too, or one that shows by its shape or name. It errs towards yes, but sees through no encoding.
 */
#pragma once

#include "guard/audit/secrets.h"

/* Set the first, and zero the rest. */
typedef struct Telltales {
    Arena *arena;
    Map files;      /* the digests of whole secret files */
    Map runs;       /* of letters and digits that no person chose, in lower case, by their start */
    StrList values; /* the other secrets, the longest first; past 512, no more are learnt */
} Telltales;

void telltales_learn_file(Telltales *telltales, Arena *scratch, Str contents);
void telltales_learn_environment(Telltales *telltales, const Environment *environment);

bool telltales_occur_in(const Telltales *telltales, Arena *scratch, Str contents);

/* The text with REDACTED in place of each secret that was learnt. */
Str telltales_conceal(const Telltales *telltales, Arena *arena, Str text);

/* A path or a link's target; as the log would have it, if it shows a credential. */
Str telltales_redact_path(Arena *arena, Str path);
