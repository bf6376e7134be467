/* The script that `node --run NAME` starts. Unlike npm, Node.js 22 to 26 does that in native code
 * and before any hook has loaded, so only whoever starts Node can report it. */
#pragma once

#include "platform/host.h"

#define PACKAGE_SCRIPT_UNREADABLE "the package.json for 'node --run' is not valid JSON"

typedef struct PackageScript {
    Str line; /* with the command's further arguments; empty when there is no such script */
    Str folder;
    size_t bytes_read;
    bool is_unreadable; /* Node reads only as far as it needs, and may still find the script */
} PackageScript;

/* For a command that starts in `folder`. */
PackageScript package_script_find(Arena *arena, const Host *host, Str folder, StrList words);
