/* Which files a review must not show, and which values. */
#pragma once

#include "guard/policy/policy.h"
#include "guard/review/review.h"
#include "guard/secrets/telltales.h"

typedef struct Discretion {
    Bearings bearings;
    LIST(Policy *) policies;
    LIST(Error) failures; /* of those that did not load, so that what they hide is unknown */
    Telltales telltales;
} Discretion;

/* Reads the policies that apply in the project now, the run's own if it still exists, and
 * the secret files that could have been copied. */
Discretion discretion_begin(Arena *arena, const Host *host, const Review *review);
void discretion_end(Discretion *discretion);

/* The secrets that the environment, the home and the project of `folder` have now. */
Telltales discretion_telltales(Arena *arena, const Host *host, Str folder);

/* By its path: it has a secret's name, a policy hides it, or it is git's settings or among the
 * home's hidden files, where logins and tokens go by any name. */
bool discretion_covers(const Discretion *discretion, Arena *scratch, Str path);
