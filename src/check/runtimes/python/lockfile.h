/* Python's lockfiles, streamed and reduced to what bears on a machine: uv.lock, poetry.lock,
 * pdm.lock, pylock.toml and Pipfile.lock. Those in TOML are read as their tools lay them out. */
#pragma once

#include "check/project/part.h"
#include "check/runtimes/python/wheels.h"

enum { LOCKED_PACKAGE_LIMIT = 100000, LOCKED_TEXT_LIMIT = 8 * 1024 * 1024 };

typedef struct LockedPackage {
    Str name; /* in normal form */
    Str version;
    Str marker;
    Str python; /* its own range, in the lockfile's dialect */
    Str groups; /* as written: `["main", "dev"]` */
    Str links;  /* for locked_links_next */
    Wheels wheels;
    int line;
    uint32_t index;          /* in the list */
    bool is_extra;           /* only an extra asks for it */
    bool is_for_development; /* so that Pipenv installs it only when told to */
    bool is_member;          /* of the project's workspace */
    bool is_root;
    struct LockedPackage *namesake; /* another version of it */
} LockedPackage;

typedef struct PythonLock {
    Str file; /* empty where there is none that could be read */
    Dialect dialect;
    LIST(LockedPackage *) packages;
    Map by_name;
    bool is_flat; /* each package says when it is installed, so that no link need be followed */
    Str format;   /* Poetry's lock-version */
    int format_line;
} PythonLock;

/* One package's dependency on another. The parts are as written. */
typedef struct LockedLink {
    Str under; /* the extra or group that holds it; empty for one that always counts */
    bool is_under_group;
    Str name;
    Str version; /* where the lockfile has several */
    Str extras;  /* `["a", "b"]` */
    Str marker;  /* with its quotes escaped */
} LockedLink;

/* Bad input becomes a Problem, and then the result is empty. */
PythonLock python_lock_read(const ProjectPart *part, const char *name);

/* Moves the next link out of `*links`. `link` starts zeroed, and is kept between calls. */
bool locked_links_next(Str *links, LockedLink *link);

/* Moves the next string's contents, as written, out of a line of TOML. */
bool locked_next_string(Str *rest, Str *string);
