/* A project as its files describe it. Reading one never looks at the machine and runs nothing. */
#pragma once

#include "base/error.h"
#include "base/map.h"
#include "check/project/need.h"
#include "check/project/packages.h"
#include "platform/host.h"

typedef enum ProblemKind {
    PROBLEM_MALFORMED,
    PROBLEM_UNREADABLE,
    PROBLEM_SKIPPED,  /* a pipe, or beyond one of our limits: it may be fine */
    PROBLEM_ENCODING, /* we could read it, but the project's own tools cannot */
    PROBLEM_SETTING,  /* a mistake in .sentinel-env.toml */
} ProblemKind;

/* A file that could not be understood. */
typedef struct Problem {
    ProblemKind kind;
    Error error;   /* its file is relative to the root */
    bool is_fatal; /* the project's own tools will refuse the file too */
} Problem;

typedef struct Submodule {
    Str folder;
    Source source;
    Source named_by; /* where the build uses its folder; no file when it does not */
} Submodule;

/* A script that the project is built or started through, and that cannot start. */
typedef struct BrokenScript {
    const struct WrapperScript *wrapper;
    Str folder;
    bool has_crlf;
    bool lacks_run_bit;
    Str absent; /* a file that it reads */
    bool is_optional;
} BrokenScript;

/* A part of a kind whose needs are not read. */
typedef struct UnreadPart {
    const struct UnreadKind *kind;
    Source source;
} UnreadPart;

/* What Git LFS stores. */
typedef struct LargeFiles {
    Str patterns; /* one a line, as in a .gitignore; empty when it is not used */
    Source source;
} LargeFiles;

/* Whether a project is run on this machine itself or in containers. */
typedef enum Way { WAY_UNDECIDED, WAY_NATIVE, WAY_DOCKER } Way;

typedef struct Project {
    Str name;
    Str root;         /* absolute, with links resolved */
    Str git_root;     /* empty outside a work tree */
    bool is_found;    /* otherwise `root` is just the folder asked about */
    StrList types;    /* of runtimes.def, and "docker" */
    StrList folders;  /* that hold a manifest, relative to the root; the first is "" */
    const Host *host; /* for its system, processor and variables, by which builds choose */
    Way way;
    Str way_reason;          /* why that one was taken; empty where the project has only one */
    StrList system_packages; /* that its CI and Dockerfile install with apt */
    NeedList needs;
    NeedList unchecked; /* declared, but asking nothing of the machine; `reason` says why */
    PackageSetList packages;
    LIST(UnreadPart) unread;
    LIST(Submodule) submodules;
    LIST(BrokenScript) broken_scripts;
    LargeFiles large_files;
    LIST(Problem) problems;
    const struct Settings *settings;
    const struct EnvFiles *env_files;
    size_t folder_count; /* that a file watcher would watch; set by project_scan_sources */
    Map listings;        /* what the Reader has seen so far */
    Map files;
    uint64_t work; /* see reader_spend */
} Project;

/* Finds the project at or above `folder` and reads its manifests. Of `host` it uses the system, the
 * home and, as compose does, the variables. Fails only when `folder` itself cannot be read.
 * WAY_UNDECIDED leaves the way to the project. */
bool project_read(Arena *arena, const Host *host, Str folder, Way way, Project *project,
                  Error *error);

/* Finding the project that a folder belongs to. A project with only its place known: root,
 * git_root, is_found and what was read on the way. `start` is absolute with links resolved. The
 * search goes up to the root of the git work tree, and stays below `home`. `asked` is set to the
 * nearest folder with a manifest, relative to the root: not empty when that folder is a member of a
 * workspace further up. */
Project root_find(Arena *arena, Str start, Str home, Str *asked);
