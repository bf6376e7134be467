/* What must be in place before a version manager installs a program: the packages that it is
 * compiled with, or that its maker's build cannot start without. */
#pragma once

#include "catalog/installers.h"

/* All but the first may be left out. */
typedef struct Prerequisites {
    const char *program;
    const char *packages[INSTALLER_COUNT]; /* separated by spaces */
    const char *tool;                      /* of the catalog, that the installation runs */
    const char *variable;                  /* that steers the build on Linux */
    const char *value;
    const char *managers; /* that compile it, where the others fetch it ready-made */
} Prerequisites;

/* Each row in turn, then NULL. */
const Prerequisites *prerequisites_at(size_t index);

/* NULL for most programs. */
const Prerequisites *prerequisites_of(Str program);
