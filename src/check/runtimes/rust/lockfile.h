/* Cargo.lock as a graph. It holds every optional, development and other-system crate of a
 * workspace, so being in it does not mean being built. */
#pragma once

#include "check/project/reader.h"

enum { CARGO_LOCK_CRATE_LIMIT = 250000, CARGO_LOCK_EDGE_LIMIT = 2000000 };

typedef struct LockedCrate {
    Str label; /* "name version" */
    uint32_t first_edge;
    uint32_t edge_count;
    int line;
    bool is_local; /* the project's own */
} LockedCrate;

typedef struct CargoLock {
    Str file; /* empty where there is none that can be used */
    uint64_t format;
    int format_line;
    LIST(LockedCrate) crates;
    LIST(uint64_t) edges;   /* the hash of a name or label */
    struct LockSlot *slots; /* an index of both */
    size_t slot_count;
} CargoLock;

CargoLock cargo_lock_read(const Reader *reader, Str file);

Str locked_name(const LockedCrate *crate);
Str locked_version(const LockedCrate *crate);

/* The first crate with this name or label, or NULL. */
const LockedCrate *cargo_lock_find(const CargoLock *lock, Str name);

/* One of a crate's `edge_count` dependencies; NULL where the file does not list it. */
const LockedCrate *cargo_lock_dependency(const CargoLock *lock, const LockedCrate *crate,
                                         size_t index);
