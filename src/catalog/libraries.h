/* The system libraries we know: the files that show each to be there, the names that builds ask
 * for it by, and its packages. The rows are in libraries/, by subject. */
#pragma once

#include "catalog/installers.h"

/* Lists are separated by spaces. Anything but the name may be NULL; a package is never a guess. */
typedef struct Library {
    const char *name;    /* its main .pc file, or else "lib" and what follows -l */
    const char *headers; /* any of which shows it. `folder:x.h` is x.h, kept in that subfolder */
    const char *links;   /* what may follow -l; the first shows it where it has no headers */
    const char *apt;
    const char *pacman;
    const char *brew;
    const char *cmake;    /* arguments of find_package, in any case */
    const char *modules;  /* the other .pc files of the same package */
    const char *config;   /* programs that print its flags, and so show where it is */
    const char *prefixes; /* where else builds look for it: "$OPENSSL_DIR /usr/lib/llvm-*" */
    const char *loaded;   /* apt's package of the shared library alone */
    const char *dnf;      /* these two install by .pc name where they are NULL */
    const char *apk;
    bool has_no_module;  /* no .pc file has its name, on some systems at least */
    bool is_in_sdk;      /* macOS comes with it */
    bool is_linux_only;  /* a build that works elsewhere does without it there */
    bool is_of_runtime;  /* whose own file judges when its headers are needed */
    bool is_only_loaded; /* even by builds, so the shared library will do */
} Library;

/* What a name of a library is, which is also how the build will look for it. */
typedef enum LibrarySpelling {
    LIBRARY_BY_NAME,       /* a row's, and then it is found in any way that the row knows */
    LIBRARY_BY_PKG_CONFIG, /* a .pc file, without its ending */
    LIBRARY_BY_CMAKE,      /* an argument of find_package; "Qt6Svg", "boost_regex" for components */
    LIBRARY_BY_HEADER,     /* "curl/curl.h" */
    LIBRARY_BY_LINK,       /* what follows -l */
} LibrarySpelling;

/* The row that `name` stands for, or NULL. A header also stands for the one row whose headers are
 * in its folder. */
const Library *library_find(Str name, LibrarySpelling spelling);

/* The row whose main apt package this is, or NULL. */
const Library *library_from_apt(Str package);

/* Each row in turn, then NULL. */
const Library *library_at(size_t index);

/* Whether it comes with the C library or the compiler: m, pthread, Threads, iconv.h... */
bool library_is_standard(Str name, LibrarySpelling spelling);

/* What `installer` installs it by, which may be several words; empty where none is known. */
StrList library_packages(Arena *arena, const Library *library, Installer installer);

/* The same for any .pc file, with the installers that can look one up. */
StrList library_module_packages(Arena *arena, Str module, Installer installer);
