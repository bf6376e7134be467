#include "guard/audit/query.h"

#include "guard/audit/table.h"

bool audit_query_last_run(Arena *arena, Database *database, Str id_start, AuditRun *run,
                          Error *error)
{
    sqlite3_stmt *select = NULL;
    if (!database_prepare(arena, database,
                          "SELECT * FROM runs"
                          " WHERE substr(agent_id, 1, length(?1)) = ?1 ORDER BY id DESC LIMIT 1",
                          &select, error))
        return false;

    database_bind_text(select, 1, id_start);
    *run = (AuditRun){0};
    int status = sqlite3_step(select);
    if (status == SQLITE_ROW)
        table_read(arena, &runs_table, select, run);
    bool has_run =
        status == SQLITE_ROW || status == SQLITE_DONE || database_fail(arena, database, error);
    sqlite3_finalize(select);
    return has_run;
}

bool audit_query_runs(Arena *arena, Database *database, AuditRunList *runs, Error *error)
{
    sqlite3_stmt *select = NULL;
    if (!database_prepare(arena, database, "SELECT * FROM runs", &select, error))
        return false;
    int status = 0;
    while ((status = sqlite3_step(select)) == SQLITE_ROW) {
        AuditRun run = {0};
        table_read(arena, &runs_table, select, &run);
        LIST_PUSH(arena, runs, run);
    }
    bool has_run = status == SQLITE_DONE || database_fail(arena, database, error);
    sqlite3_finalize(select);
    return has_run;
}

bool audit_query_newest(Arena *arena, Database *database, int64_t *id, Error *error)
{
    return database_number(arena, database, "SELECT max(id) FROM records", id, error);
}

/* Reading a page at a time keeps a slow reader, such as a pager, from pinning the journal. */
bool audit_query_next(Arena *arena, Database *database, const AuditQuery *query,
                      int64_t *after_record, AuditRecordList *records, Error *error)
{
    int64_t newest = 0;
    sqlite3_stmt *select = NULL;
    if (!audit_query_newest(arena, database, &newest, error) ||
        !database_prepare(arena, database,
                          "SELECT * FROM records WHERE id > ?1 AND time_us >= ?2"
                          " AND (?3 = '' OR agent_id = ?3) AND (NOT ?4 OR decision != 'allow')"
                          " ORDER BY id LIMIT ?5",
                          &select, error))
        return false;
    sqlite3_bind_int64(select, 1, *after_record);
    sqlite3_bind_int64(select, 2, query->since_us);
    database_bind_text(select, 3, query->agent_id);
    sqlite3_bind_int(select, 4, query->denied_only);
    sqlite3_bind_int(select, 5, AUDIT_PAGE_RECORDS);

    *records = (AuditRecordList){0};
    int status = 0;
    while ((status = sqlite3_step(select)) == SQLITE_ROW) {
        *after_record = sqlite3_column_int64(select, 0);
        AuditRecord record = {0};
        table_read(arena, &records_table, select, &record);
        LIST_PUSH(arena, records, record);
    }
    /* What could be read before a damaged page is handed over; the next call meets the damage. */
    bool has_run = status == SQLITE_DONE || records->count || database_fail(arena, database, error);
    if (status == SQLITE_DONE && records->count == 0 && newest > *after_record)
        *after_record = newest;
    sqlite3_finalize(select);
    return has_run;
}

bool audit_query_counts(Arena *arena, Database *database, const AuditRun *run, AuditCounts *counts,
                        Error *error)
{
    sqlite3_stmt *select = NULL;
    if (!database_prepare(arena, database,
                          "SELECT decision, observed FROM records"
                          " WHERE agent_id = ? AND time_us >= ?",
                          &select, error))
        return false;
    database_bind_text(select, 1, run->agent_id);
    sqlite3_bind_int64(select, 2, run->started_us);
    *counts = (AuditCounts){0};
    int status = 0;
    while ((status = sqlite3_step(select)) == SQLITE_ROW) {
        Str decision = str_from((const char *)sqlite3_column_text(select, 0));
        *counts =
            audit_counts_plus(*counts, audit_counts_of(decision, sqlite3_column_int(select, 1)));
    }
    bool has_run = status == SQLITE_DONE || database_fail(arena, database, error);
    sqlite3_finalize(select);
    return has_run;
}
