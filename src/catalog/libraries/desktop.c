#include "catalog/libraries/tables.h"

/* clang-format off */
static const Library rows[] = {
    {"gtk+-3.0", "gtk-3.0:gtk/gtk.h", "gtk-3", "libgtk-3-dev", "gtk3", "gtk+3", "GTK3"},
    {"x11", "X11/Xlib.h", "X11", "libx11-dev", "libx11", "libx11", "X11"},
};
/* clang-format on */

const LibraryTable desktop_libraries = {rows, COUNT_OF(rows)};
