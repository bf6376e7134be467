/* What the readers of CMake, Meson, autoconf and make share. Each follows its files as the real
 * tool would, and says what is looked for and where the build stops. The needs follow from that. */
#pragma once

#include "check/project/part.h"
#include "check/runtimes/c/truth.h"

enum { BUILD_STEP_LIMIT = 2000000, BUILD_DEPTH_LIMIT = 100 };

/* Stands for the project's root at the start of a path. */
#define BUILD_ROOT "/@"

#define C_SOURCES "c cc cpp cxx"

typedef struct Build {
    Logic logic;
    const ProjectPart *part;
    const Reader *reader;
    const Host *host;
    Source at;
    int depth;
    size_t paid_steps; /* to reader_spend */
    bool is_cut_short;
    bool is_embedded;       /* another language's installer runs it, and brings the build tools */
    Str brought;            /* the packages which that installer brings, in lower case */
    bool may_get_libraries; /* from Conan or vcpkg, so that none is sure to be the system's */
    bool gets_submodules;   /* by running git */
    bool compiles_more;     /* than `compiled`, by names that cannot be worked out */
    bool downloads;         /* or builds, libraries that are not in the tree */
    Map rows[LIBRARY_BY_LINK + 1];
    Map sought;               /* by what is asked for, so that asking twice gives one answer */
    LIST(Truth *) open_stops; /* which what is required later may yet make certain */
    size_t searches;          /* so far */
    StrList mentioned;        /* the catalog's libraries that it looks for, required or not */
    StrList required;         /* those of them that it is known to require */
    StrList compiled;         /* the sources that it is sure to compile */
} Build;

Build build_start(const ProjectPart *part, Str file);

/* Once it has all been read. */
void build_finish(Build *build);

/* Counts a statement. False, with a Problem, once the build is past a limit. */
bool build_step(Build *build);

/* Around anything that nests. When `enter` is false, do not go in or leave. */
bool build_enter(Build *build);
void build_leave(Build *build);

/* library_find, which is too slow to repeat or to leave uncounted. */
const Library *build_row(Build *build, Str name, LibrarySpelling spelling);

/* Whether each would be found. `versions` is like ">=1.2,<2", or empty. */
Truth *build_find_library(Build *build, Str name, LibrarySpelling spelling, Str versions);
Truth *build_find_program(Build *build, Str name);

/* The library whose flags a program such as sdl2-config prints, or NULL. */
const Library *build_library_of_program(Str program);

/* For a library that the build seeks by this name alone, and only in the usual places. */
Truth *build_find_exactly(Build *build, Str name, LibrarySpelling spelling, Str versions);

/* Whether the compiler, taken to be GCC, is at least that major version. */
Truth *build_find_compiler(Build *build, bool is_cpp, int major);

/* For all of a list as pkg-config takes it: "glib-2.0 >= 2.56 zlib". With `any`, for one of it. */
Truth *build_find_modules(Build *build, Str list, bool any);

/* Whether a path from build_path is there. In an empty submodule, whether that is initialised. */
Truth *build_find_path(Build *build, Str path);

/* `written` as a path from the root; UNKNOWN when it lies outside. */
Str build_path(Build *build, Str folder, Str written);

/* The build stops here, or stops here unless `condition` holds. */
void build_fail(Build *build);
void build_require(Build *build, Truth *condition);

/* Likewise for a file or folder that it uses, where that lies in an empty submodule. */
void build_use_path(Build *build, Str folder, Str written);

/* Notes a source, or an object file named after one, that is compiled here. */
void build_compile(Build *build, Str folder, Str written);

/* The build stops without a program, of which `versions` will do. */
void build_require_program(Build *build, const char *name, Str versions);

/* For a language as CMake or Meson spells it, in any case. */
void build_require_language(Build *build, Str language);

/* For a standard such as "c++23" or "gnu23", where only recent compilers accept that. */
void build_require_standard(Build *build, Str standard);

/* A need of the statement being read; nothing where that may not be run. */
void build_declare(Build *build, Need need);

/* Each reads the build that starts at `build->at.file`. */
void cmake_read(Build *build);
void meson_read(Build *build);
void autotools_read(Build *build);
void makefile_read(Build *build);

/* Follows the Makefile that a configure script writes or completes, for the files that it uses. */
void makefile_read_template(Build *build, Str folder);

/* Adds the libraries whose headers the main sources include under no condition. With `may_doubt`,
 * also those of sources that may not be compiled. */
void includes_read(Build *build, bool may_doubt);
