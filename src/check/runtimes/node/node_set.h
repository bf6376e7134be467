/* What is kept about the package set of a Node.js project or workspace. */
#pragma once

#include "check/context.h"
#include "check/runtimes/node/lockfile/lockfile.h"
#include "check/runtimes/node/node_modules.h"
#include "check/runtimes/node/outlook.h"
#include "check/runtimes/node/settings.h"

typedef struct NodeManifest {
    Str folder;
    Str file;
    const Value *value; /* NULL where it is malformed */
} NodeManifest;

typedef struct NodeSet {
    LIST(NodeManifest) manifests; /* the workspace's own first */
    Lockfile lockfile;            /* of the manager in use */
    bool has_lockfile;            /* even one that cannot be read */
    NodeSettings settings;
    Map from_elsewhere; /* direct dependencies that are not the registry's package of that name */
    Map installed;      /* for node_modules_find */

    /* Known once its installation has been gathered. */
    bool has_modules;
    bool has_abi_addon; /* one that works with a single line of Node.js */

    /* What the fixes will leave, known once the versions of Node.js have been implied. */
    NodeOutlook node;
    Str manager_version;
} NodeSet;

static inline NodeSet *node_set(const PackageSet *set)
{
    return set->details;
}

/* The installed package that code in the project's `folder` gets by `name`. */
NodePackage node_set_find(const CheckContext *check, const PackageSet *set, Str folder, Str name);

/* Of `package`, which may be NULL, and its other versions, the first in the dependency's range. */
const LockedPackage *node_first_allowed(Arena *arena, const Dependency *dependency,
                                        const LockedPackage *package);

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
