/* A run's decisions against those that its log holds. The difference is noted on the disk as it
 * changes, so that `audit` can show it even after the run was killed. For one thread at a time. */
#pragma once

#include "guard/audit/gap.h"
#include "guard/gate/gate.h"

typedef struct Ledger {
    const GateConfig *config;
    AuditCounts decided;
    AuditCounts logged;
    AuditGap gap; /* the caller sets its `cause` and `lacks_run` */
    Arena arena;  /* holds `note` */
    Str note;
} Ledger;

void ledger_init(Ledger *ledger, const GateConfig *config, int64_t started_us);

/* Notes decisions that were made between these times and may be missing from the log. */
void ledger_widen_gap(Ledger *ledger, int64_t first_us, int64_t last_us);

/* Makes the note agree with the counts. */
void ledger_publish(Ledger *ledger);

AuditCounts ledger_counts(const Ledger *ledger);

/* The run's counts. */
AuditCounts ledger_close(Ledger *ledger);
