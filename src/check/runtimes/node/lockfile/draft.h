/* What the readers of the formats share: the entry being read. Its buffers are used again for the
 * next, so an entry that is not kept allocates nothing. */
#pragma once

#include "base/buffer.h"
#include "check/runtimes/node/lockfile/lockfile.h"

typedef struct LockedName LockedName;

typedef struct Draft {
    Buffer name;
    Buffer version;
    Buffer engines;
    Buffer os;
    Buffer cpu;
    bool is_optional;
    bool is_over_ssh;
    bool is_addon;
    bool has_binaries;

    /* lockfile.c's own. */
    Arena *arena;
    Lockfile lockfile;
    int line;
    LIST(LockedName *) children;
    Map known;
    Map ranges;
    size_t entry_count;
    size_t kept_count;
    size_t edge_count;
} Draft;

/* Ends the entry before, and starts one at `line`. One without a name or a version is dropped. */
void draft_begin(Draft *draft, int line);

/* Replaces a field's text. */
void draft_set(Buffer *field, Str text);

/* Sets the name from "name@rest" or "@scope/name@rest", and returns the rest. */
Str draft_take_name(Draft *draft, Str text);

/* Notes what a dependency of the entry shows about it. */
void draft_notice(Draft *draft, Str name, bool is_optional);

/* Likewise, and records it for lockfile_trace_optional. Naming one again as optional makes it so.
 */
void draft_depend(Draft *draft, Str name, bool is_optional);

void read_npm_lockfile(Stream *stream, Draft *draft);
void read_bun_lockfile(Stream *stream, Draft *draft);
void read_pnpm_lockfile(Stream *stream, Draft *draft);
void read_yarn_lockfile(Stream *stream, Draft *draft);
