/* Where caches and package stores are: their usual places, and the variables that move them. */
#pragma once

/* One rule of the presets, as a condition's length is limited. */
typedef struct UsualCaches {
    const char *mark;   /* that stands for them there */
    const char *places; /* in the home, separated by colons */
} UsualCaches;

typedef struct MovedCache {
    const char *variables; /* separated by spaces, as is the next */
    const char *below;     /* the stores in that folder; NULL when all of it is one */
} MovedCache;

/* Each ends with a zeroed row. */
extern const UsualCaches usual_caches[];
extern const MovedCache moved_caches[];
