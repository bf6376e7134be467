/* Which of other people's crates a plain `cargo build` compiles, and how sure that is. */
#pragma once

#include "check/runtimes/rust/build_script.h"
#include "check/runtimes/rust/lockfile.h"

enum { BUILT_CRATE_LIMIT = 20000 };

typedef struct Crate {
    Str name;
    Str version;
    const LockedCrate *locked; /* may be NULL */
    Source source;             /* the project's own requirement that leads to it */
    Certainty certainty;
    bool is_held_back;    /* by a requirement that stops short of the end of its series */
    StrList dependencies; /* the names of those that it is built with */
} Crate;

typedef Crate *CratePointer;
typedef LIST(CratePointer) CrateList;

/* Declares what those crates and the project's build scripts need of the machine. */
CrateList crates_read(const CargoWorkspace *workspace, const CargoLock *lock);
