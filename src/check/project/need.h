/* A need: one thing a project asks of a machine, and where it asks. Plain data.
 *
 * One subject can have several needs; a presence need is left out where another implies it. A pin
 * is the text as written, so it may be an alias, or empty for a file that names nothing.
 */
#pragma once

#include "catalog/managers.h"
#include "check/project/library_use.h"
#include "check/project/port_use.h"
#include "check/project/variable_use.h"
#include "platform/host.h"
#include "version/constraint.h"

typedef enum NeedKind {
    NEED_RUNTIME,   /* a row of catalog/runtimes.def */
    NEED_TOOL,      /* any other program */
    NEED_EXTENSION, /* of a runtime, which its language's file judges */
    NEED_COMPONENT, /* a part of a runtime that systems package apart, judged likewise */
    NEED_LIBRARY,   /* of the system */
    NEED_PORT,      /* the project binds it */
    NEED_SERVICE,   /* the project connects to it */
    NEED_ENV,
    NEED_KIND_COUNT,
} NeedKind;

/* How `needs` shows a kind. */
typedef struct NeedKindRow {
    const char *name;
    bool has_role;
    bool has_port;
} NeedKindRow;

extern const NeedKindRow need_kinds[NEED_KIND_COUNT];

/* How a runtime's or tool's constraint is meant. */
typedef enum NeedRole {
    ROLE_PRESENCE,   /* any version will do */
    ROLE_RANGE,      /* versions outside it do not work */
    ROLE_PIN,        /* the version that a version manager should select; may be an alias */
    ROLE_PREFERENCE, /* what the authors used; never blocks */
} NeedRole;

/* What declared a runtime or tool. Each is read and enforced by different programs. */
typedef enum Origin {
    ORIGIN_MANIFEST,  /* the file's presence, or its usual field: requires-python, go, ruby... */
    ORIGIN_COMPANION, /* comes with a runtime: npm, pip, cargo, bundler, docker compose */
    ORIGIN_LOCKFILE,
    ORIGIN_DECLARATION, /* a field that names the program to use: packageManager, devEngines */
    ORIGIN_PIN_FILE,    /* of the version manager `pinned_for` */
    ORIGIN_TOOLCHAIN,   /* a version that the build looks for by itself, as Go and Gradle do */
    ORIGIN_BUILD_FILE,
    ORIGIN_DATABASE,
    ORIGIN_WRAPPED, /* the project's code runs it, or its documentation asks for it */
    ORIGIN_SETTINGS,
    ORIGIN_DEPENDENCY, /* a package that the project depends on, which `reason` names */
    ORIGIN_IMPLIED,    /* follows from what `reason` names: an edition, a format, a tool's age */
    ORIGIN_HINT,       /* what CI, a Dockerfile, a dev container or the README uses */
} Origin;

typedef struct Source {
    Str file; /* relative to the project's root; empty when no file asks */
    int line; /* 0 when the file as a whole does */
} Source;

typedef struct Need {
    NeedKind kind;
    Str subject; /* an executable's name, a port number or a variable's name */
    Source source;
    Str folder;          /* of the workspace member that asks; empty for the root */
    Str reason;          /* a noun phrase for messages: "Prisma migrations" */
    bool is_optional;    /* being unmet warns at most */
    bool is_dispensable; /* optional since the project has a way without it, not from doubt */
    const char *systems; /* where it holds, of "linux macos windows"; NULL for all */

    /* Runtimes and tools. */
    Constraint constraint; /* as written */
    NeedRole role;
    Origin origin;
    const Manager *pinned_for;
    StrList fallbacks;    /* versions that the pin file accepts after the first */
    StrList alternatives; /* other programs that would do instead */

    const void *details; /* what else its language's file has read; may be NULL */

    LibraryUse library;
    PortUse port;
    VariableUse variable;
} Need;

typedef LIST(Need) NeedList;

/* A need for any version of a program: a runtime where the catalog has it as one, else a tool. */
Need need_presence(Str subject, Origin origin, Source source);

/* Likewise for the versions in `text`; for any version when that is empty. */
Need need_range(Str subject, Origin origin, Source source, Dialect dialect, Str text);

Need need_pin(Str subject, Origin origin, Source source, Str text);

/* A need to build against a system library. `name` is whatever `spelling` says it is. */
Need need_library(Str name, LibrarySpelling spelling, Origin origin, Source source);

/* Whether a machine can be set up without it. A need that is only in doubt, as the compiler for a
 * dependency is, would cost a second round if it were left out. */
bool need_can_wait(const Need *need);

/* Whether its `systems` include this one. */
bool need_holds_on(const Need *need, Os os);

/* Whether text from a project file is a plain program name: no path, option or shell syntax. */
bool need_is_program_name(Str name);
bool need_is_program_byte(char byte);

/* Runtime and tool needs, each once, with the first source that requires it. */
NeedList needs_without_repeats(Arena *arena, NeedList needs);
