/* Finding a library by its files, as the build that asks for it would. */
#pragma once

#include "check/machine/library_places.h"
#include "check/project/library_use.h"

typedef struct LibraryCopy {
    Str path;    /* of the file that shows it; empty when it is not found */
    Str version; /* empty where that file does not say */
    Str lacking; /* a .pc file that this one requires, and that is not there */
    Str prefix;  /* set when it is installed there, but where this build may not look */
} LibraryCopy;

/* `name` is spelled as `use` says, and need not be in the catalog. */
LibraryCopy library_search(LibraryPlaces *places, Str name, LibraryUse use);
