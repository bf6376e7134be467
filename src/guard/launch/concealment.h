/* What a run's program is kept from seeing: the policies' hidden variables and secrets. */
#pragma once

#include "guard/gate/gate.h"

typedef struct Concealment {
    Environment environment; /* what the program inherits: ours, less that and with stand-ins */
    StrList hidden;          /* the names that were taken out */
    StrList values;          /* to keep out of the log */
    bool is_needed;          /* false when no policy asks for any */
    StrList warnings;
} Concealment;

/* Gives `config`, which has its host and policy, its vault and masks. It writes no file. A secret
 * in `command` is overwritten where it stands, among `main`'s arguments, which others can read. */
Concealment concealment_plan(Arena *arena, GateConfig *config, StrList command);

/* For a run with secrets whose files are not masked, what to say at its start. */
Str concealment_unmasked_warning(Arena *arena, const GateConfig *config, bool is_enclosed);
