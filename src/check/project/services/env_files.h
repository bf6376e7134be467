/* A project's .env files and their examples. Their values must never reach any output. */
#pragma once

#include "check/project/reader.h"
#include "formats/dotenv.h"
#include "formats/interpolation.h"

typedef struct EnvFile {
    Str path;
    bool is_read;    /* otherwise `dotenv` is empty, and what the file sets is unknown */
    bool is_special; /* a pipe, as password managers provide: never opened */
    bool is_link;
    Encoding encoding;
    Str text;
    Dotenv dotenv;

    /* Files that set variables. */
    bool is_private;           /* by its name, meant to stay out of git */
    const char *shared_reason; /* why this project may commit it all the same, or NULL */

    /* Examples. */
    Str target;      /* the file that it is meant to be copied to */
    bool is_variant; /* one of several to choose from: env-example-mysql */
} EnvFile;

typedef LIST(EnvFile) EnvFileList;

typedef struct EnvFolder {
    Str path;
    EnvFileList files; /* the one that overrides the others first */
    EnvFileList examples;
    const struct EnvFolder *outer; /* the root, whose files also serve its members; or NULL */
} EnvFolder;

typedef struct EnvFiles {
    LIST(EnvFolder) folders; /* one for each of the project's, in that order */
} EnvFiles;

/* Where a program started in one folder gets its variables. */
typedef struct EnvScope {
    const Environment *environment;
    const EnvFolder *folder;
    bool uses_examples; /* for a variable that nothing else sets */
} EnvScope;

typedef struct EnvValue {
    Str text;
    const EnvFile *file; /* with `entry`, NULL when the environment sets it */
    const DotenvEntry *entry;
} EnvValue;

/* Each folder's files, as its own loader reads them. */
const EnvFiles *env_files_read(const Reader *reader);

/* One file of any name, as compose reads it. */
EnvFile env_file_read(const Reader *reader, Str path);

/* The value that wins: the environment's, then the folder's files', then the root's. */
bool env_scope_find(const EnvScope *scope, Str name, EnvValue *value);

Interpolation env_scope_expand(Arena *arena, const EnvScope *scope, Str text);

/* A variable's value with its references expanded; empty when it is unset or they cannot be. */
Str env_scope_get(Arena *arena, const EnvScope *scope, Str name);
