/* Whether a run is confined: what the user and the policies ask for, and what this system has. */
#pragma once

#include "guard/launch/hook_files.h"
#include "guard/launch/options.h"
#include "guard/launch/outer.h"
#include "guard/launch/registry.h"
#include "platform/confine.h"

typedef struct ConfinementPlan {
    ConfineLevel level;
    bool was_tried;    /* otherwise nobody has asked for it */
    bool judges_reads; /* some rule could deny one */
    bool is_enclosed;  /* in a confined run, whose supervisor is the only one to be had */
    /* What confined programs compile of the hooks may be anything, so it is loaded again only in
     * the same folder and under the same policy. */
    Str realm;
    StrList warnings;
} ConfinementPlan;

/* Fails where it is required and cannot be had. Call it before any thread is started. */
bool confinement_plan(Arena *arena, const RunOptions *options, Policy *policy, Outer *outer,
                      ConfinementPlan *plan, Error *error);

/* Tells the gate which of our own files a confined program must be able to use. */
void confinement_open_own_files(Arena *arena, const RunEntry *entry, const HookFiles *hooks,
                                GateConfig *config);

/* "none", "files" or "full". */
Str confinement_name(ConfineLevel level);
