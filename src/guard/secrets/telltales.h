/* Telling whether a file's contents hold a secret: one that a secret file or the environment has
 * too, or one that shows by its shape or name. It errs towards yes, but sees through no encoding.
 */
#pragma once

#include "guard/audit/secrets.h"

/* Set the first, and zero the rest. */
typedef struct Telltales {
    Arena *arena;
    Map files;      /* the digests of whole secret files */
    Map runs;       /* of letters and digits that no person chose */
    StrList values; /* the other secrets; past 256, no more are learnt */
} Telltales;

void telltales_learn_file(Telltales *telltales, Arena *scratch, Str contents);
void telltales_learn_environment(Telltales *telltales, const Environment *environment);

bool telltales_occur_in(const Telltales *telltales, Arena *scratch, Str contents);

/* A path or a link's target; as the log would have it, if it shows a credential. */
Str telltales_redact_path(Arena *arena, Str path);
