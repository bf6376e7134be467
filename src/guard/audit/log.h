/* Writing the audit log, which concurrent runs share.
 *
 * Opening and appending fail once they have waited `lock_wait_ms` for another writer. An AuditLog
 * may be used by one thread at a time.
 */
#pragma once

#include "guard/audit/counts.h"
#include "guard/audit/record.h"
#include "platform/host.h"

/* The oldest records go when any of these is passed. */
enum {
    AUDIT_KEPT_DAYS = 90,
    AUDIT_KEPT_RECORDS = 2000000,
    AUDIT_KEPT_MEBIBYTES = 1024,
};

typedef struct AuditLog AuditLog;

/* What happened before this time is too old to keep. */
int64_t audit_log_cutoff_us(void);

/* The log that this host writes; empty when there is no state folder. */
Str audit_log_path(Arena *arena, const Host *host);

/* That one, and then where the logs of other hosts that share the state folder would be. */
StrList audit_log_all_paths(Arena *arena, const Host *host);

/* Opens or creates the log and enters the run in it, which makes it "the last run" even if it never
 * records anything. A run that has had a log before passes `held`, and learns how much of it this
 * one has. `arena` is used only during the call, for the error. */
AuditLog *audit_log_open(Arena *arena, Str path, AuditRun run, int lock_wait_ms, AuditCounts *held,
                         Error *error);

/* False once its files have been removed or replaced. It must then be closed, not appended to. */
bool audit_log_is_in_place(Arena *arena, const AuditLog *log);

/* Commits all of the records or none. Once it returns true they survive the death of the process.
 */
bool audit_log_append(Arena *arena, AuditLog *log, const AuditRecord *records, size_t count,
                      int lock_wait_ms, Error *error);

/* Stores the end of the run, unless another writer holds the log for more than a moment. */
void audit_log_end_run(AuditLog *log, int64_t ended_us, int exit_status, int64_t changed_files);

/* Takes NULL too. */
void audit_log_close(AuditLog *log);
