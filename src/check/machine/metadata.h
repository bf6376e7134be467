/* A tool's version from the files it was installed with, for tools that are slow to start.
 *
 * Metadata only ever vouches for a healthy tool. On any doubt there is none, and the tool is run. A
 * script's entry files must exist, and its interpreter must start and suit it. Any other must be a
 * native program for this machine, with its libraries. Deeper damage shows only in a thorough
 * check.
 */
#pragma once

#include "platform/host.h"
#include "version/constraint.h"

typedef struct Metadata {
    Str version; /* empty when the tool must be run */
    /* A script works only if its interpreter starts and has a version that the script supports. */
    Str interpreter; /* an absolute path, or a name to find on PATH; empty for a native program */
    Constraint engines;
    bool must_not_run; /* this copy would download or write, even with no version to go by */
} Metadata;

/* For `program`, the resolved path of the catalog's tool `name`. Where it is a script,
 * `interpreter` is set even without a version. */
Metadata metadata_read(Arena *arena, const Host *host, Str name, Str program);

/* The value of the first `key=value` or `key: value` line, without quotes. */
Str metadata_field(Str text, const char *key);

/* The program that a script's first line names, looking through `env`. */
Str metadata_interpreter(Str script);

/* The rest is for each language's readers. */

enum { METADATA_FILE_LIMIT = 1024 * 1024 };

/* The program whose metadata is wanted. */
typedef struct ProgramFile {
    Arena *arena;
    const Host *host;
    Str name;
    Str path; /* with links resolved */
    Str home; /* the parent of its folder */
    Str start;
} ProgramFile;

/* Whether the file starts as a program for this machine does. */
bool metadata_is_native(const ProgramFile *program);

/* The first few kilobytes of a file; empty when it cannot be read. */
Str metadata_read_start(Arena *arena, Str folder, const char *file);

/* Whether each of the space-separated files is there and not empty. `a|b` takes either. */
bool metadata_has_files(Arena *arena, Str folder, const char *files);
