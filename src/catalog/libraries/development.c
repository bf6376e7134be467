#include "catalog/libraries/tables.h"

/* clang-format off */
static const Library rows[] = {
    {"libclang", NULL, "clang", "libclang-dev", "clang", "llvm", .prefixes = "$LIBCLANG_PATH /usr/lib/llvm-*", NO_PC("clang-devel", "clang-dev"), IN_SDK, .is_only_loaded = true},
    {"libboost", "boost/version.hpp", NULL, "libboost-dev", "boost", "boost", "Boost", NO_PC("boost-devel", "boost-dev")},
};
/* clang-format on */

const LibraryTable development_libraries = {rows, COUNT_OF(rows)};
