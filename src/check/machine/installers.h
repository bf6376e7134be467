/* The package managers and version managers that a fix can use on this machine. */
#pragma once

#include "catalog/tools.h"
#include "programs/managers/selection.h"

typedef struct Installers {
    bool has[INSTALLER_COUNT];
    Installer system;   /* the one that comes with this system, or that its users add */
    Str distribution;   /* "debian 12"; empty outside Linux */
    bool is_npm_shared; /* its global folder belongs to the administrator */
    bool has_curl;
    LIST(const PackageVariant *) variants; /* that apply here */
    Str *managers;                         /* for installers_manager */
} Installers;

Installers installers_find(Arena *arena, const Host *host, Locator *locator);

/* A version manager's name where the shell knows it, and otherwise the path of its program or of
 * the script that loads it. Empty when it is not installed, or NULL. */
Str installers_manager(const Installers *installers, const Manager *manager);

/* Whether a program lies where only the administrator may write. */
bool installers_is_system_file(const Host *host, Str path);

/* The package manager in whose folders the resolved `path` lies, or INSTALLER_COUNT. */
Installer installers_owner(const Host *host, const Installers *installers, Str path);
