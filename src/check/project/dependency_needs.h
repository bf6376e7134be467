/* The needs that follow from depending on a package of catalog/dependencies.h. */
#pragma once

#include "catalog/dependencies.h"
#include "check/project/need.h"

typedef struct DependencyUse {
    Str name;
    Str version; /* empty where it is not known, and then a row for some versions is doubtful */
    Dialect dialect;
    Source source;
    StrList features; /* what a row's `with` and `unless` are compared with */
    bool is_built;    /* already, or comes prebuilt, so only what it needs to run counts */
    bool is_doubtful; /* it may not be built or used at all, so that its needs warn at most */
} DependencyUse;

/* None for a package that `index`, from dependencies_index, does not hold. */
NeedList dependency_needs(Arena *arena, const Map *index, const DependencyUse *use);
