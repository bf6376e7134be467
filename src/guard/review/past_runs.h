/* The runs that `review` and `undo` can name: those of the audit log, and those that have a store.
 */
#pragma once

#include "guard/audit/reader.h"

typedef struct PastRun {
    AuditRun run;  /* as logged; else its id, start, command and folder are from its store */
    Str store;     /* empty when it kept nothing, or the store has been removed since */
    Str undone_id; /* of an `undo`, which is in no log: the run that it took back */
    bool is_live;
} PastRun;

typedef LIST(PastRun) PastRunList;

/* Oldest first. The reader must have been refreshed. */
PastRunList past_runs_list(AuditReader *reader);

/* Of the reader's `runs`, the one whose id starts so, or without `id_start` the last that is no
 * `undo`. It fails when there is none, or more than one. */
bool past_run_find(const AuditReader *reader, PastRunList runs, Str id_start, PastRun *found,
                   Error *error);

/* Why a run has no store, as a phrase: "it was not confined". Empty for one that changed nothing.
 */
Str past_run_lack(Arena *arena, const PastRun *past);
