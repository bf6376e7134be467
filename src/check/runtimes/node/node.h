/* What the files about Node.js share, and what other readers ask of a package.json. */
#pragma once

#include "check/runtimes/quirks.h"

/* The part's package.json, or NULL. */
const Value *node_manifest(const ProjectPart *part);

/* The range that it gives `package` among its dependencies of any kind, or NULL. */
const Value *node_dependency(const ProjectPart *part, const char *package);

bool node_is_manager(Str name);
const char *node_manager_at(size_t index);

/* The path of the manager's lockfile in the part's folder, or the empty string. */
Str node_manager_lockfile(const ProjectPart *part, Str manager);

/* The entries of a devEngines field, whether it holds one or a list. */
MemberList node_dev_engines(Arena *arena, const Value *manifest, const char *field);

/* Adds the needs of packageManager and of every lockfile, or else npm, and names the manager in
 * use. A workspace member adds none and uses its workspace's. `manifest` may be NULL. */
Str node_manager_read(const ProjectPart *part, const Value *manifest);

/* Adds the direct dependencies that every install brings to the part's package set, and the needs
 * that follow from how they are written. */
void node_packages_read(const ProjectPart *part, const Value *manifest, Str manager);

/* Adds what it takes to build the part's own binding.gyp. */
void node_addon_read(const ProjectPart *part, const Value *manifest);

bool node_gather_installation(const CheckContext *check, const PackageSet *set,
                              Installation *installation);

Pin node_read_pin(Arena *arena, const Host *host, const Need *need, Str text);

extern const Quirks node_quirks[];
