#include "catalog/libraries/tables.h"

/* clang-format off */
static const Library rows[] = {
    {"libpng", "png.h", "png png16", "libpng-dev", "libpng", "libpng", "PNG"},
    {"cairo", "cairo:cairo.h", "cairo", "libcairo2-dev", "cairo", "cairo", "Cairo"},
};
/* clang-format on */

const LibraryTable media_libraries = {rows, COUNT_OF(rows)};
