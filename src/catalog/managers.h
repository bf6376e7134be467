/* Version managers: where each keeps its versions, how it chooses one, and its commands. */
#pragma once

#include "catalog/tools.h"

/* Whose way of choosing a version it follows. Each has a file in programs/managers/. Where a copy
 * looks like the shim of two, the earlier counts. */
typedef enum ShimStyle {
    SHIMS_NONE, /* it edits PATH */
    SHIMS_VOLTA,
    SHIMS_MISE,
    SHIMS_COREPACK,
    SHIMS_RUSTUP,
    SHIMS_RBENV,
    SHIMS_ASDF,
    SHIM_STYLE_COUNT,
} ShimStyle;

/* How its files in a project are written. A project's are read in this order. */
typedef enum PinFormat {
    PIN_FORMAT_NONE,
    PIN_FORMAT_NVMRC,
    PIN_FORMAT_VERSION, /* a version on a line */
    PIN_FORMAT_RUSTUP,
    PIN_FORMAT_SDKMAN,
    PIN_FORMAT_ASDF,
    PIN_FORMAT_MISE,
    PIN_FORMAT_COUNT,
} PinFormat;

/* In a command, {run} is the manager, {tool} its name for the runtime,
 * {version} a version or the start of one, {exact} a whole version, and {both} tool@version. */
typedef struct ManagerCommands {
    const char *install;
    const char *select; /* for the shell or outside the project; without it, `variable` is set */
    const char *select_pinned;  /* in its place, where only editing a project's file will do */
    const char *fetch;          /* in place of `install`, for a version that is selected already */
    const char *fetch_pinned;   /* the same where a project's file has chosen */
    const char *add_plugin;     /* comes before either way to install; fails the second time */
    const char *install_listed; /* installs the version that its file lists */
    const char *apply_pins;     /* installs and selects them, and is the only way to do so */
    const char *exec;           /* starts the command that follows with the selected version */
    const char *trust;          /* lets it read the project's file that follows */
    const char *activate;       /* makes `select` work in a POSIX shell */
    const char *activate_powershell;
    bool acts_on_folder;       /* `select` does, rather than on the shell */
    bool select_installs;      /* so that `install` is not needed before it */
    bool select_rewrites_path; /* it only changes an entry that is on PATH already */
} ManagerCommands;

/* Any field but `name` may be left out. Lists are separated by spaces, and places are patterns for
 * place_expand. */
typedef struct Manager {
    const char *name;
    const char *programs;       /* that it installs versions of; NULL for any */
    const char *cannot_install; /* programs whose builds we cannot name for it */

    const char *home;
    const char *windows_home; /* where that differs */
    const char *macos_home;
    const char *installs;      /* the folder of versions, below its home; may hold {tool} */
    const char *folder_prefix; /* of each version's folder, but not of its name in commands */
    bool keeps_archive_folder; /* within a version's: go/bin/go, installation/bin/node */

    PinFormat pin_format;
    const char *pin_files;
    const char *version_prefix;       /* that it overlooks in a pin */
    bool reads_other_pins;            /* those of any manager with `install_listed` */
    bool pins_name_builds;            /* that nothing else can install, such as a dated nightly */
    bool needs_full_version;          /* it does not complete "3.12" */
    bool installs_only_full_versions; /* and so a pin like that cannot be installed as it is */
    bool takes_several;               /* versions at once, one on each line */

    ShimStyle style;
    const char *shims;       /* the folder to have on PATH; {home} is its own */
    const char *shim_target; /* the name of the program that its shims link to */
    const char *shim_text;   /* that its shims hold, where they are scripts */
    const char *variable;    /* that outranks every pin; may hold {TOOL} */
    bool downloads_on_first_use;
    bool skips_absent_version; /* its shim then starts the next copy on PATH */
    bool skips_absent_program; /* likewise where the selected version lacks the program */
    bool holds_scripts;        /* that are given to their interpreter, not executed */

    const char *script;          /* below its home, where it is a shell function */
    const char *function;        /* that the script defines */
    const char *loaded_variable; /* is set once the script, or `activate`, has run */
    ManagerCommands commands;

    /* For a machine that has no manager: a package, or else the makers' own script. */
    bool is_makers_own; /* a runtime's own installer, which other managers only call */
    const char *packages[INSTALLER_COUNT];
    const char *installer;    /* its address, and what it is piped to */
    const char *installed_at; /* where that puts the program or the script */
} Manager;

typedef struct ManagerTable {
    const Manager *items;
    size_t count;
} ManagerTable;

/* Where several could do a job, the earlier is asked. */
extern const ManagerTable managers;

/* The one to install where a project names none, or has several runtimes: it serves them all. */
const Manager *manager_for_all(void);

/* NULL for any other name. */
const Manager *manager_named(const char *name);

/* Whether the manager can install versions of the program. */
bool manager_serves(const Manager *manager, Str program);

/* What most managers call the package that holds the program, and what this one does. */
Str plugin_of(Str program);
Str manager_tool_name(const Manager *manager, Str program);

/* The program that a pin file means by a package's name. */
Str program_of_plugin(Str plugin);
