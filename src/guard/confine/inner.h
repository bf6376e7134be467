/* A process can have only one supervisor. So the outer run's puts each attempt of an inner run's
 * programs to that run's overseer first, and then to its own. */
#pragma once

#include "guard/confine/overseer.h"

/* In the outer run. */

typedef enum InnerRuling {
    INNER_CLEAR,    /* it is allowed, or no inner run's business */
    INNER_DETOURED, /* to the inner gate, whose own connection is judged in its turn */
    INNER_DENIED,   /* call inner_conclude if the denial is what the program gets */
    INNER_SETTLED,  /* denied, and recorded already */
    INNER_SILENT,
} InnerRuling;

InnerRuling inner_ask(Gate *gate, Arena *arena, Attempt *attempt);
void inner_conclude(Gate *gate, Arena *arena, const Attempt *attempt);

/* In the inner run. */

typedef struct Deputy Deputy;

/* Sets the `answer` of the confiner, and its context. */
Deputy *deputy_create(Arena *arena, Confiner *confiner);

/* Without an oversight, as at first, it denies. Changing it waits for the answers under way. */
void deputy_use(Deputy *deputy, Oversight *oversight);
