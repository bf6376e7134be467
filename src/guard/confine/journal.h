/* Logging what the kernel allowed, in batches and off the caller's time. A commit for each change
 * would cost more than the change. Any thread may call these. */
#pragma once

#include "guard/gate/judge.h"

typedef struct Journal Journal;

Journal *journal_create(Arena *arena, Judge *judge);

/* Copies what it needs. The record is in the log within a twentieth of a second. */
void journal_add(Journal *journal, const Decision *decision, int64_t time_us);

/* Returns when all that was added has been written, or counted as not logged. */
void journal_flush(Journal *journal);

void journal_close(Journal *journal);
