/* A workspace's own packages, and which of them, their features and their dependencies a plain
 * `cargo build` turns on. */
#pragma once

#include "check/project/part.h"

typedef struct CargoPackage CargoPackage;

/* An entry of one of the tables of dependencies. */
typedef struct Requirement {
    Str key;  /* by which features and code know it */
    Str name; /* of the crate */
    Str version;
    Source source;
    StrList features;    /* "default" among them */
    CargoPackage *local; /* where it has a path */
    bool is_for_build_script;
    bool is_optional;
    bool applies; /* to this system, and not to tests alone */
    bool is_enabled;
} Requirement;

struct CargoPackage {
    Str name;
    Str folder;
    Str file;
    const Value *manifest;
    LIST(Requirement) requirements;
    Map features; /* those that are on */
    bool is_built;
};

typedef CargoPackage *CargoPackagePointer;

typedef struct CargoWorkspace {
    const ProjectPart *part;
    Str folder; /* of its top, which may lie above the project's root */
    Str file;
    const Value *table;     /* [workspace]; may be NULL */
    Str triple;             /* that it is built for */
    const Value *variables; /* that the settings give to build scripts; may be NULL */
    bool heeds_floors;      /* by the settings, when it picks versions */
    LIST(CargoPackagePointer) packages;
    Map by_folder;
} CargoWorkspace;

/* The folder of the nearest [workspace], or else the part's own. */
Str cargo_workspace_folder(const ProjectPart *part);

/* As `cargo build` in the part's folder would see it. At most LIST_LENGTH_LIMIT packages. */
CargoWorkspace cargo_workspace_read(const ProjectPart *part, Str triple);

/* A field of [package], from the workspace where it is inherited. Sets where it stands. */
const Value *cargo_package_field(const CargoWorkspace *workspace, const CargoPackage *package,
                                 const char *name, Source *source);

/* Splits an item of a feature, "key/feature" or "key?/feature". False for any other. */
bool cargo_feature_of_dependency(Str item, Str *key, Str *feature);
