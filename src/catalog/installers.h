/* The package managers that a fix can install a tool with. */
#pragma once

#include "base/str.h"

typedef enum Installer {
    INSTALLER_APT,
    INSTALLER_DNF,
    INSTALLER_PACMAN,
    INSTALLER_APK,
    INSTALLER_BREW,
    INSTALLER_WINGET,
    INSTALLER_CHOCO,
    INSTALLER_NPM,
    INSTALLER_BREW_CASK, /* a desktop app */
    INSTALLER_PIPX,
    INSTALLER_CARGO,
    INSTALLER_GO,
    INSTALLER_COUNT,
} Installer;

typedef struct InstallerCommands {
    const char *program;
    const char *system; /* for hints */
    const char *install;
    const char *repair; /* for a package that it has already, where `install` would do nothing */
    bool needs_administrator;
    bool is_for_language;       /* rather than for the system */
    bool takes_one;             /* package in a command */
    const char *test_installed; /* of the package {}, where installing it again fails */
    const char *programs;       /* where it puts them, which may not be on PATH; for place_expand */
    const char *home_page;      /* where a system may lack it, and its installer asks questions */
} InstallerCommands;

extern const InstallerCommands installer_commands[INSTALLER_COUNT];

/* A package that replaces the catalog's on some machines. The first row that applies counts. */
typedef struct PackageVariant {
    const char *tool;
    Installer installer;
    const char *package;
    const char *distribution; /* the ID of os-release where it applies, or NULL */
    const char *file;         /* that exists where it applies, or NULL */
} PackageVariant;

/* Ends with a zeroed row. */
extern const PackageVariant package_variants[];

/* Whether one of `others` depends on a package that does the job of `package` and cannot be
 * installed beside it, so that a command which names both would fail. */
bool package_gives_way(Str package, StrList others);
