/* The rows of libraries.h.
 *
 * A row starts with its name, headers, link names, and packages for apt, pacman and Homebrew. */
#pragma once

#include "catalog/libraries.h"

#define IN_SDK .is_in_sdk = true
#define LINUX_ONLY .is_linux_only = true

/* Without a .pc file to go by, dnf and apk need their packages' names. */
#define NO_PC(dnf_package, apk_package) \
    .has_no_module = true, .dnf = (dnf_package), .apk = (apk_package)

typedef struct LibraryTable {
    const Library *rows;
    size_t count;
} LibraryTable;

extern const LibraryTable data_libraries;
extern const LibraryTable desktop_libraries;
extern const LibraryTable development_libraries;
extern const LibraryTable media_libraries;
extern const LibraryTable network_libraries;
extern const LibraryTable system_libraries;
