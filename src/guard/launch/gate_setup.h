/* What `run` and the library both do around a gate: its identity, policy, folders and bundle. */
#pragma once

#include "guard/gate/gate.h"
#include "guard/launch/hook_files.h"
#include "guard/launch/registry.h"

/* For a `config` whose host is set. Its warnings become notices. */
bool gate_setup_load_policy(Arena *arena, GateConfig *config, const PolicyOptions *options,
                            Error *error);

/* Then completes it: a key and an id where it has none, what to keep out of the log, the log and
 * the channels. The policy comes to protect the run's own folders. Nothing is written. `secrets`
 * must last as long as the gate. */
bool gate_setup_plan(Arena *arena, GateConfig *config, StrList command, StrList secret_values,
                     Secrets *secrets, RunEntry *entry, Error *error);

/* Where the child finds the roots to trust; empty when its own are left alone. */
Str gate_setup_bundle_path(Arena *arena, const GateConfig *config, const RunEntry *entry);

/* The bootstrap folder and the channels' within it. The entry must be in the registry. */
bool gate_setup_create_folders(Arena *arena, const GateConfig *config, const RunEntry *entry,
                               Error *error);

/* The same inside a confined run, which may write neither the registry nor the hooks' cache: a
 * process outside acts on those. The notes and the hooks go in the bootstrap folder instead. */
bool gate_setup_create_enclosed(Arena *arena, const GateConfig *config, RunEntry *entry,
                                HookFiles *hooks, Error *error);

/* Starts the gate and writes its bundle. `*gate` may be set, and need stopping, even on failure. */
bool gate_setup_start(Arena *arena, const GateConfig *config, const RunEntry *entry, Gate **gate,
                      Error *error);
