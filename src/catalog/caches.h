/* The variables that move a cache or a package store from its usual place in the home. */
#pragma once

typedef struct MovedCache {
    const char *variables; /* separated by spaces, as is the next */
    const char *below;     /* the stores in that folder; NULL when all of it is one */
} MovedCache;

/* Ends with a zeroed row. */
extern const MovedCache moved_caches[];
