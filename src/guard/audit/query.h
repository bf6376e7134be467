/* Reading the audit log, also while runs write to it. */
#pragma once

#include "guard/audit/counts.h"
#include "guard/audit/database.h"
#include "guard/audit/record.h"

enum { AUDIT_PAGE_RECORDS = 500 };

typedef struct AuditQuery {
    Str agent_id; /* empty for every run */
    bool denied_only;
    int64_t since_us;
} AuditQuery;

typedef LIST(AuditRecord) AuditRecordList;

/* The last run whose id starts so. `run->agent_id` is empty when there is none. */
bool audit_query_last_run(Arena *arena, Database *database, Str id_start, AuditRun *run,
                          Error *error);

/* Adds every run to the list. */
bool audit_query_runs(Arena *arena, Database *database, AuditRunList *runs, Error *error);

/* The id of the last record, or 0. */
bool audit_query_newest(Arena *arena, Database *database, int64_t *id, Error *error);

/* A page of records in the order they were written; none at the end. `*after_record` moves on, so
 * that the next call continues. */
bool audit_query_next(Arena *arena, Database *database, const AuditQuery *query,
                      int64_t *after_record, AuditRecordList *records, Error *error);

/* Of the run's records. It reads through the whole log. */
bool audit_query_counts(Arena *arena, Database *database, const AuditRun *run, AuditCounts *counts,
                        Error *error);
