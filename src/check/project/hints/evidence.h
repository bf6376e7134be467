/* What the files around a project say that it is built with, and the readers that collect it. */
#pragma once

#include "catalog/runtimes.h"
#include "check/project/part.h"
#include "version/release.h"

typedef enum MentionKind {
    MENTION_USED,    /* that release line is known to work */
    MENTION_FLOOR,   /* that one, and any later */
    MENTION_NEWEST,  /* "latest", "stable", "3.x" */
    MENTION_UNKNOWN, /* an expression that could stand for any */
} MentionKind;

typedef struct Mention {
    const Runtime *runtime;
    MentionKind kind;
    Release line; /* for the first two kinds */
    Source source;
} Mention;

typedef struct InstalledPackage {
    Str name;
    Source source;
    bool is_conditional; /* only in some runs of a job, or called optional */
} InstalledPackage;

/* What one CI job, Dockerfile or guide installs with apt. */
typedef struct Recipe {
    const char *title; /* "CI", "the README" */
    bool is_guide;     /* written for a person who wants to build the project */
    LIST(InstalledPackage) packages;
} Recipe;

typedef struct Evidence {
    Reader reader;
    LIST(Mention) mentions;
    LIST(Recipe) recipes;
    size_t package_count; /* in all of them; like the mentions, at most LIST_LENGTH_LIMIT */
} Evidence;

/* Records `text`, such as "3.12", "20.x" or "3.11-slim", as a version of `runtime`, which may be
 * NULL for nothing to be recorded. */
void evidence_add_version(Evidence *evidence, const Runtime *runtime, Str text, bool is_floor,
                          Source source);

/* Likewise for a container image, "python:3.12-slim", where it is a runtime's. */
void evidence_add_image(Evidence *evidence, Str image, Source source);

/* Adds to `recipe` what the `apt install` commands of `script`, which starts at `source`, name. */
void evidence_add_script(Evidence *evidence, Recipe *recipe, Str script, Source source,
                         bool is_conditional);

void evidence_read_ci(Evidence *evidence);
void evidence_read_containers(Evidence *evidence);
void evidence_read_guides(Evidence *evidence);
