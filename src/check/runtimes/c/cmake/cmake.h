/* Following a CMake project. Shared by the files of this folder. */
#pragma once

#include "check/runtimes/c/build.h"
#include "check/runtimes/c/cmake/syntax.h"

/* The value of a variable that is not defined, which expands to nothing. */
#define UNDEFINED "\x02"

typedef struct Scope {
    Map variables; /* to Text */
    struct Scope *parent;
} Scope;

typedef struct CMake {
    Build *build;
    Logic *logic;
    Arena *arena;
    Scope cache; /* the outermost */
    Scope *scope;
    Str folder;
    Truth *returned; /* from the file or function being followed */
    Truth *broken;   /* out of the loop being followed */
    Map scripts;
    Map functions;
    Map packages; /* whether each is found, by its name in upper case */
    Map fetched;  /* the packages that the build downloads, likewise */
    Map targets;
    const Library *seeking; /* what the Find module being followed is named after */
    LIST(struct Link) links;
    bool has_own_libraries; /* beyond its targets, so that a link name may not be the system's */
    bool is_excluded;       /* the folder being followed, from the default build */
    bool has_project;
    bool has_unread_code; /* which may have set any variable */
} CMake;

/* variables.c */

void cmake_define_builtins(CMake *cmake);
const Text *cmake_get(CMake *cmake, Str name);
Str cmake_value(CMake *cmake, const char *name);

/* Each takes effect only where the statement being read is run. */
void cmake_set_in(CMake *cmake, Scope *scope, Str name, const Text *value);
void cmake_set(CMake *cmake, Str name, Str value);

/* With its references replaced. */
const Text *cmake_expand(CMake *cmake, CMakeArgument argument);
StrList cmake_arguments(CMake *cmake, const CMakeCommand *command);

/* The argument at `index`, or the one after `keyword`; the empty string where there is none. */
Str cmake_at(StrList arguments, size_t index);
Str cmake_after(StrList arguments, const char *keyword);
bool cmake_has(StrList arguments, const char *keyword);

/* Runs a command that works on variables. False for any other. */
bool cmake_assign(CMake *cmake, const CMakeCommand *command, StrList arguments);

/* For a command that is not followed: it may have set the variables that it names. */
void cmake_forget(CMake *cmake, Str command, StrList arguments);

/* condition.c */

Truth *cmake_is_true(CMake *cmake, const Text *value);
Truth *cmake_condition(CMake *cmake, CMakeArgumentList arguments);

/* find.c */

/* Runs a command that looks for something. False for any other. */
bool cmake_find(CMake *cmake, Str command, StrList arguments);

/* links.c */

/* Notes what target_link_libraries names. It is judged at the end, when all targets are known. */
void cmake_link(CMake *cmake, StrList arguments);
void cmake_require_links(CMake *cmake);

/* cmake.c */

/* Follows NAME.cmake from the project's part of CMAKE_MODULE_PATH. False when it has none. */
bool cmake_include_module(CMake *cmake, Str name);
