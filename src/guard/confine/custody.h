/* What the supervisor's attempts mean for `undo`. */
#pragma once

#include "guard/undo/keeping.h"
#include "platform/confine.h"

/* Zeroed for a run whose calls another's supervisor performs. */
typedef struct Custody {
    Str stores;       /* their real folder */
    Keeping *keeping; /* NULL when this run keeps nothing */
} Custody;

/* Whether it reaches into any run's store, which may hold what no rule names any more. */
bool custody_forbids(const Custody *custody, const Attempt *attempt);

/* For an attempt that is about to be performed. As keeping_prepare. */
Str custody_keep(const Custody *custody, Arena *arena, const Attempt *attempt);
