/* What is kept about the package set of a Node.js project or workspace. */
#pragma once

#include "check/context.h"
#include "check/runtimes/node/lockfile/lockfile.h"
#include "check/runtimes/node/node_modules.h"
#include "check/runtimes/node/settings.h"

typedef struct NodeManifest {
    Str folder;
    Str file;
    const Value *value; /* NULL where it is malformed */
} NodeManifest;

typedef struct NodeSet {
    LIST(NodeManifest) manifests; /* the workspace's own first */
    Lockfile lockfile;            /* of the manager in use */
    NodeSettings settings;
    Map from_elsewhere; /* direct dependencies that are not the registry's package of that name */
    Map installed;      /* for node_modules_find */
} NodeSet;

static inline NodeSet *node_set(const PackageSet *set)
{
    return set->details;
}

/* The installed package that code in the project's `folder` gets by `name`. */
NodePackage node_set_find(const CheckContext *check, const PackageSet *set, Str folder, Str name);

/* A package that an install brings and cannot do without. */
typedef struct NodeUse {
    Str name;
    Str version; /* empty where nothing tells */
    Str engines;
    Source source;
    bool is_direct;
    bool is_guessed; /* the version is the newest that its range allows */
    bool may_compile;
} NodeUse;

typedef LIST(NodeUse) NodeUseList;

/* The direct dependencies, as they are locked, or else installed, or else declared. Then the rest
 * of the lockfile. */
NodeUseList node_uses(const CheckContext *check, const PackageSet *set);
