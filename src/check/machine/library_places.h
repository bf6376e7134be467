/* The folders in which compilers, linkers, pkg-config and CMake look for libraries. Nothing here
 * runs anything. A `--sysroot` among the compiler's flags moves the system's own folders. */
#pragma once

#include "base/map.h"
#include "programs/locate.h"

/* Only folders that exist, in the order in which they are searched. */
typedef struct LibraryFolders {
    StrList modules; /* of .pc files */
    StrList headers;
    StrList binaries;
    StrList prefixes; /* below which CMake looks for a package's own files */
} LibraryFolders;

typedef struct LibraryPlaces {
    Arena *arena;
    const Host *host;
    Locator *locator;
    Str sysroot;
    LibraryFolders usual;   /* what every build searches */
    LibraryFolders managed; /* of CMAKE_PREFIX_PATH, conda, Homebrew, vcpkg: what many do */
    StrList loaded;         /* where only the dynamic loader looks */
    Map listings;
} LibraryPlaces;

LibraryPlaces *library_places(Arena *arena, const Host *host, Locator *locator);

/* Adds the folders of what is installed under `prefix`. */
void library_add_prefix(LibraryPlaces *places, LibraryFolders *folders, Str prefix);

/* Likewise for each of the space-separated patterns. "$NAME/lib" stands for that below each entry
 * of the variable, and a component that ends in `*` for all that start so. */
void library_add_prefixes(LibraryPlaces *places, LibraryFolders *folders, Str patterns);

/* A folder's entries, listed once; none when it cannot be listed. */
FolderEntryList library_list(LibraryPlaces *places, Str folder);

/* The path of the regular file `name` in the first of `folders` that has it; otherwise empty. */
Str library_file_in(Arena *arena, StrList folders, Str name);
