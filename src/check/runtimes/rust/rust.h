/* What the files about Rust share. */
#pragma once

#include "check/runtimes/quirks.h"
#include "check/runtimes/rust/crates.h"

extern const Quirks rust_quirks[];

/* Parts of a toolchain: a target's standard library, and the unstable features of a nightly. */
Need rust_target_need(Str triple, Source source);
Need rust_nightly_need(Source source, Str reason);

/* Declares the oldest Rust that can build these, where the project itself asks for less, and a
 * nightly where only that will do. */
void rust_declare_floor(const CargoWorkspace *workspace, const CargoLock *lock, CrateList crates);
