/* All that `check` knows of one language beyond its row in catalog/runtimes.def. Each has one file
 * here, or a folder where it needs several, and no other part of `check` names it. */
#pragma once

#include "catalog/runtimes.h"
#include "check/finding.h"
#include "check/project/part.h"

typedef struct CheckContext CheckContext;
typedef struct Installation Installation;
typedef struct Quirks Quirks;
typedef struct ToolchainFacts ToolchainFacts;

/* Any field may be left out. Lists are separated by spaces. */
struct Ecosystem {
    const char *type; /* of its projects, where it has no row in runtimes.def to say so */

    /* Reading a project. */
    const char *manifests; /* file names that show it */
    /* The path of a manifest that has no fixed name, or the empty string. */
    Str (*find_manifest)(const Reader *reader, Str folder);
    void (*read)(const ProjectPart *part);
    /* Glob patterns for the members of the workspace declared here; "!" in front leaves out. */
    StrList (*workspace)(const ProjectPart *part);
    /* Whether, beside another language, it only serves documentation, linting or tests. */
    bool (*is_tooling)(const ProjectPart *part);
    /* The package managers that can stand in for each other, the likeliest first; then NULL. */
    const char *(*package_manager)(size_t index);

    /* Its installed packages. */
    const char *package_folders; /* in a project: "node_modules" */
    const char *program_folders; /* in one of those: ".bin" */
    bool has_deep_paths;
    /* For a set that `read` has made. False where nothing can be said about it. */
    bool (*gather_installation)(const CheckContext *check, const PackageSet *set,
                                Installation *installation);

    /* Its programs. */
    const Quirks *quirks; /* ends with a zeroed row */
    /* Starts probes that only make sense once others have answered. Called each time all have. */
    void (*ask_more)(ToolchainFacts *facts);
    /* Adds needs that follow from the versions found, or from what is installed already. Called
     * once, when every program has answered; it may read files. */
    void (*imply)(ToolchainFacts *facts, NeedList *needs);
    /* Adds findings that are about no one program, after all those that are. */
    void (*judge)(const ToolchainFacts *facts, FindingList *findings);
};

#define RUNTIME(type, ...) extern const Ecosystem type##_ecosystem;
#include "catalog/runtimes.def"
#undef RUNTIME

/* No language, so it has no runtime, and project/docker.c reads its files. */
extern const Ecosystem docker_ecosystem;

/* These have build tools, but no one runtime. */
extern const Ecosystem c_ecosystem;
extern const Ecosystem conda_ecosystem;
extern const Ecosystem terraform_ecosystem;

/* Every kind of project that is recognised but not read. */
extern const Ecosystem unread_ecosystem;

/* Whether `folder` is written in a language of that kind. */
bool unread_language_in(const Reader *reader, Str folder);

/* Ends with NULL. */
extern const Ecosystem *const ecosystems[];

/* The project type of an ecosystem that has manifests: "rust". */
Str ecosystem_type(const Ecosystem *ecosystem);

/* Whether the project is of the ecosystem's type. */
bool ecosystem_is_in(const Ecosystem *ecosystem, const Project *project);

/* The path of the ecosystem's first manifest in `folder`, or the empty string. */
Str ecosystem_manifest(const Ecosystem *ecosystem, const Reader *reader, Str folder);

/* Whether `folder` holds a manifest of any of them. */
bool ecosystem_any_in(const Reader *reader, Str folder);

/* Workspace patterns from two lists of a manifest, either of which may be NULL. */
StrList ecosystem_patterns(Arena *arena, const Value *included, const Value *excluded);
