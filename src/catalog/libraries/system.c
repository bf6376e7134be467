#include "catalog/libraries/tables.h"

/* clang-format off */
static const Library rows[] = {
    {"alsa", "alsa/asoundlib.h", "asound", "libasound2-dev", "alsa-lib", .cmake = "ALSA", LINUX_ONLY},
    {"libudev", "libudev.h", "udev", "libudev-dev", "systemd-libs", LINUX_ONLY},
    {"dbus-1", "dbus-1.0:dbus/dbus.h", "dbus-1", "libdbus-1-dev", "dbus", "dbus", "DBus1 DBus"},
    {"libffi", "ffi.h", "ffi", "libffi-dev", "libffi", "libffi", IN_SDK},
    {"ncurses", "ncurses.h curses.h", "ncurses ncursesw", "libncurses-dev", "ncurses", "ncurses", "Curses", .modules = "ncursesw", IN_SDK},
    {"libmagic", "magic.h", "magic", "libmagic-dev", "file", "libmagic", .loaded = "libmagic1"},
};
/* clang-format on */

const LibraryTable system_libraries = {rows, COUNT_OF(rows)};
