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

/* Gives `config`, which has its host and policy, its vault and masks. It only reads. */
Concealment concealment_plan(Arena *arena, GateConfig *config);

/* For a run with secrets whose files are not masked, what to say at its start. */
Str concealment_unmasked_warning(Arena *arena, const GateConfig *config, bool is_enclosed);

/* Takes the real values out of what this process shows of itself: its environment, `command` as it
 * stands in its own arguments, and where the system can, its memory. */
void concealment_hide_own(Arena *arena, const Concealment *concealment, const Vault *vault,
                          StrList command);
