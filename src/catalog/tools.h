/* The programs we know: how to ask each for its version, and how to install it.
 * Only these are ever executed. A package name is NULL where there is none, never a guess.
 * In one, {release} stands for the tool's `packaged` release in releases.c. */
#pragma once

#include "catalog/installers.h"

typedef struct Tool {
    const char *name;              /* of the executable */
    const char *version_arguments; /* separated by spaces; NULL when it must not be run */
    const char *packages[INSTALLER_COUNT];
    const char *download_page;
    const char *title;          /* "Node.js"; NULL where the name serves */
    const char *version_anchor; /* the version follows this text; NULL takes the first one */
    const char *other_names;    /* of the same program, separated by spaces: "fdfind" */
    const char *guards;         /* NAME=value words that keep it from writing or downloading */
    const char *runtime;        /* that it cannot start without; NULL for most */
    const char *substitute;     /* a program that does its job when it is missing */
    const char *bootstrap;      /* arguments with which the runtime that it comes with adds it */
    const char *plugin;         /* what mise and SDKMAN! call it, if not by its name */
    bool is_managed;            /* mise installs it, as it does every runtime */
    bool has_minor_lines;       /* a release line has two numbers, as 3.12 has, rather than one */
} Tool;

/* The entry for an executable's name, or NULL. */
const Tool *catalog_find(Str name);

/* Each entry in turn, then NULL. */
const Tool *catalog_at(size_t index);

/* Whether it is a language's runtime or one of its own tools. */
bool catalog_belongs_to_language(const Tool *tool);

/* Whether it builds, lints or tests code. */
bool catalog_serves_development(Str name);
