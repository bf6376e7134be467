/* The packages that a lockfile of npm, pnpm, Yarn or Bun names. The file is streamed. */
#pragma once

#include "check/project/reader.h"

/* Past this many packages, only those are kept that the catalog knows or that bring a new range. */
enum { LOCKFILE_PACKAGE_LIMIT = 20000 };

typedef struct LockedPackage {
    Str name; /* its own, not an alias */
    Str version;
    Str engines; /* for Node.js; only npm and pnpm record it */
    Str os;      /* these two are lists of words, which only npm's lockfile gives */
    Str cpu;
    int line;
    bool is_optional; /* the install goes on without it */
    bool is_over_ssh; /* from a git host, and with no other way to it */
    bool may_compile; /* by its dependencies, it is an addon with no way to get a binary */
    struct LockedPackage *other_version;
} LockedPackage;

typedef struct Lockfile {
    Str file;
    LIST(LockedPackage *) packages;
    Map names;
    bool lacks_peers; /* npm 6 wrote it */
    bool is_partial;  /* a limit was reached */
} Lockfile;

/* Empty when `file` is missing or of another kind, or is malformed, which is a Problem. */
Lockfile lockfile_read(const Reader *reader, Str file);

/* One version of a package, which leads to the others; or NULL. */
LockedPackage *lockfile_find(const Lockfile *lockfile, Str name);

/* For lockfiles that do not say what is optional: marks what only optional dependencies lead to.
 * The project itself requires `required`, and can do without `optional`. */
void lockfile_trace_optional(Arena *arena, Lockfile *lockfile, StrList required, StrList optional);

/* Whether git needs ssh for the address. All managers but Yarn try HTTPS first at the large hosts.
 */
bool git_address_is_ssh(Str address);
bool git_address_is_hosted(Str address);
