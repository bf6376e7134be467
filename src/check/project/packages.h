/* The packages that a project expects to find installed. Plain data. */
#pragma once

#include "check/project/need.h"

typedef struct Dependency {
    Str name;              /* as it is installed: an npm alias, a normalised Python name */
    Constraint constraint; /* empty where any version will do, or none can be told */
    Source source;
    Str folder; /* of the manifest that asks */
    bool is_for_development;
} Dependency;

typedef LIST(Dependency) DependencyList;

typedef struct Ecosystem Ecosystem;

/* What one install command provides: for a workspace, the dependencies of all its members. */
typedef struct PackageSet {
    const Ecosystem *ecosystem;
    Str folder;  /* where that command runs */
    Str manager; /* "pnpm", "uv", "pip"... */
    Str name;    /* of the project, where its manager names an environment after it */
    DependencyList dependencies;
    void *details; /* what else its language's files keep; may be NULL */
} PackageSet;

typedef LIST(PackageSet *) PackageSetList;
