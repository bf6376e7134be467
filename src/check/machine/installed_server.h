/* Database and queue servers that are installed as services, known by their usual port. */
#pragma once

#include "check/machine/installers.h"

typedef struct InstalledServer {
    Str start_command; /* empty when none is installed and no package is known */
    bool needs_administrator;
    Str missing_package; /* that the system's installer has to install first, if any */
    bool has_accounts;   /* which that package leaves for a person to make */
    Installers installers;
} InstalledServer;

InstalledServer installed_server_find(Arena *arena, const Host *host, Locator *locator,
                                      uint16_t port);
