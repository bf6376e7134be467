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

/* A place in a log: just after this record. The time tells it from one of a log begun anew. */
typedef struct AuditMark {
    int64_t id;
    int64_t time_us;
} AuditMark;

typedef LIST(AuditRecord) AuditRecordList;

/* The last run whose id starts so. `run->agent_id` is empty when there is none. */
bool audit_query_last_run(Arena *arena, Database *database, Str id_start, AuditRun *run,
                          Error *error);

/* Adds every run to the list. */
bool audit_query_runs(Arena *arena, Database *database, AuditRunList *runs, Error *error);

/* Of the last record with at most that id; zeroed when there is none. */
bool audit_query_mark(Arena *arena, Database *database, int64_t id, AuditMark *mark, Error *error);

/* A page of records in the order they were written; none at the end. `*after` moves on, so that
 * the next call continues. */
bool audit_query_next(Arena *arena, Database *database, const AuditQuery *query, AuditMark *after,
                      AuditRecordList *records, Error *error);

/* Of the run's records. It reads through the whole log. */
bool audit_query_counts(Arena *arena, Database *database, const AuditRun *run, AuditCounts *counts,
                        Error *error);
