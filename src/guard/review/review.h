/* All that is known of one past run, from the log and from its store. */
#pragma once

#include "guard/review/activity.h"
#include "guard/review/bearings.h"
#include "guard/review/past_runs.h"

typedef struct Review {
    PastRun past;
    Bearings bearings;
    Activity activity;

    /* With `lack`, which says why it has no store, these are only what the log shows. */
    ChangeList changes;
    Str lack;

    StrList caveats; /* sentences on what is missing or doubtful */
    Str undo_id;     /* of the last `undo` of it */
} Review;

/* Fails only when there is no such run. What cannot be read of it becomes a caveat. */
bool review_read(AuditReader *reader, Str id_start, Review *review, Error *error);
