/* Which of a run's files a diff may show. */
#pragma once

#include "guard/policy/policy.h"
#include "guard/review/bearings.h"
#include "guard/secrets/telltales.h"

typedef struct Discretion {
    Bearings bearings;
    LIST(Policy *) policies;
    Telltales telltales;
} Discretion;

/* Reads the policies that apply in the project now, the run's own if it still exists, and
 * the secret files that could have been copied. Fails when a policy does not load. */
bool discretion_begin(Discretion *discretion, Arena *arena, const Host *host, Bearings bearings,
                      Str policy_file, ChangeList changes, Error *error);
void discretion_end(Discretion *discretion);

/* By its path: it has a secret's name, a policy hides it, or it is git's settings or among the
 * home's hidden files, where logins and tokens go by any name. */
bool discretion_covers(const Discretion *discretion, Arena *scratch, Str path);
