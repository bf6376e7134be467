/* What is read of a Go source file. */
#pragma once

#include "base/map.h"

typedef struct GoImport {
    Str path;
    int line;
    Str preamble; /* for "C", the comments above it, with their marks */
    int preamble_line;
} GoImport;

/* All that comes before the first declaration. */
typedef struct GoHeader {
    Str expression;  /* of //go:build */
    StrList options; /* of each // +build */
    Str package;
    LIST(GoImport) imports;
    bool is_whole; /* otherwise the text ended first */
} GoHeader;

/* The result points into `text`, which may be just the file's start. */
GoHeader go_header(Arena *arena, Str text);

/* Adds the names of the file's functions, types, constants and variables to `names`. */
void go_add_declared(Arena *arena, Str text, Map *names);

/* Whether its code has one of `names`: after "package.", or bare where `package` is empty. */
bool go_uses_any(Str text, Str package, const Map *names);
