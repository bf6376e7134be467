/* How a project uses a system library. Plain data. */
#pragma once

#include <stdbool.h>

/* What the subject of a library's need is, which is also how the build will look for it. */
typedef enum LibrarySpelling {
    LIBRARY_BY_NAME,       /* a row of catalog/libraries.h, found in any way that the row knows */
    LIBRARY_BY_PKG_CONFIG, /* a .pc file, without its ending */
    LIBRARY_BY_CMAKE,      /* an argument of find_package */
    LIBRARY_BY_HEADER,     /* "curl/curl.h" */
    LIBRARY_BY_LINK,       /* what follows -l */
} LibrarySpelling;

/* A need's `alternatives` are spelled as its subject is, and its constraint is the version. */
typedef struct LibraryUse {
    LibrarySpelling spelling;
    bool is_only_loaded; /* when the project runs, so the shared library will do without headers */
} LibraryUse;
