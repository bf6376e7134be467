/* What the log lacks of a run, noted where the log's trouble does not reach.
 *
 * A note is an empty file whose name says it all, so that a full disk can take it and one rename
 * updates it. It lies beside the log, or failing that in the spare folder.
 */
#pragma once

#include "guard/audit/counts.h"
#include "platform/host.h"

/* Stored as numbers, so add only at the end. */
typedef enum GapCause {
    GAP_UNWRITABLE,
    GAP_DISK_FULL,
    GAP_LOCKED,
    GAP_DAMAGED,
    GAP_REMOVED,
} GapCause;

typedef struct AuditGap {
    Str agent_id;
    int64_t started_us; /* of the run */
    int64_t first_us;   /* the decisions were made from this time to the next */
    int64_t last_us;
    AuditCounts counts;
    GapCause cause; /* the latest */
    bool lacks_run; /* the run itself is not in the log */
} AuditGap;

typedef LIST(AuditGap) AuditGapList;

/* The end of a note's name, and back. */
Str gap_encode(Arena *arena, const AuditGap *gap);
bool gap_decode(Str text, AuditGap *gap);

/* Replaces the note at `old`, which may be empty, or removes it when `gap` is NULL. Returns the
 * path of the note that now stands. */
Str gap_note(Arena *arena, const Host *host, Str log_path, Str old, const AuditGap *gap);

/* The notes for a log that are as young as the records that it keeps. A run may have two. */
AuditGapList gap_list(Arena *arena, const Host *host, Str log_path);

/* "the disk was full" and the like. */
const char *gap_cause_text(GapCause cause);
