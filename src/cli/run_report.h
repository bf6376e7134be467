/* What `run` says about a run. */
#pragma once

#include "guard/launch/session.h"

/* The line at the start: what is guarded, and by which policies. */
Str run_report_start(const Session *session);

typedef struct RunEnd {
    GateCounts counts;
    OversightReport oversight; /* zeroed unless it was confined, as is the next */
    KeepingTally tally;
    bool has_survivors;
} RunEnd;

/* The line at the end: how many actions were allowed and denied, and how many files changed. */
Str run_report_end(Arena *arena, const RunEnd *end);

/* All that a planned session would do, without its secrets. */
Str run_report_plan(const Session *session);
