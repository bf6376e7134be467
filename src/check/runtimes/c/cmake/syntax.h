/* The commands of a CMake file, with their arguments as written. */
#pragma once

#include "base/error.h"

typedef enum Quoting { QUOTING_NONE, QUOTING_QUOTES, QUOTING_BRACKETS } Quoting;

/* A parenthesis among the arguments is one of them. */
typedef struct CMakeArgument {
    Str text;
    Quoting quoting;
} CMakeArgument;

typedef LIST(CMakeArgument) CMakeArgumentList;

typedef struct CMakeCommand {
    Str name; /* in lower case */
    int line;
    CMakeArgumentList arguments;
    size_t next; /* for one that starts a block or a branch, the index of the one that ends it */
} CMakeCommand;

typedef LIST(CMakeCommand) CMakeScript;

bool cmake_parse(Arena *arena, Str text, CMakeScript *script, Error *error);
