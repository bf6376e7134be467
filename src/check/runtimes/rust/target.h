/* The system that Cargo builds for, and the conditions that depend on it. */
#pragma once

#include "base/map.h"
#include "platform/host.h"

/* "x86_64-unknown-linux-gnu". */
Str rust_host_triple(Arena *arena, const Host *host);

/* What `target_os` is for a triple: "linux", "macos", "windows", or empty for any other. */
Str rust_system(Str triple);

/* Whether "cfg(...)" or a triple, as a key of [target], selects `triple`. `features` holds those
 * that are on, and may be NULL. What is unknown or malformed does not hold. */
bool rust_target_matches(Str triple, const Map *features, Str key);
