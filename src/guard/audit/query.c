#include "guard/audit/query.h"

#include "guard/audit/table.h"

bool audit_query_last_run(Arena *arena, Database *database, Str id_start, AuditRun *run,
                          Error *error)
{
    sqlite3_stmt *select = NULL;
    if (!database_prepare(arena, database,
                          "SELECT * FROM runs"
                          " WHERE substr(agent_id, 1, length(?1)) = ?1"
                          " ORDER BY started_us DESC, id DESC LIMIT 1",
                          &select, error))
        return false;

    database_bind_text(select, 1, id_start);
    *run = (AuditRun){0};
    int status = sqlite3_step(select);
    if (status == SQLITE_ROW)
        table_read(arena, &runs_table, select, run);
    return database_finish(arena, database, select, status, error);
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
    return database_finish(arena, database, select, status, error);
}

bool audit_query_mark(Arena *arena, Database *database, int64_t id, AuditMark *mark, Error *error)
{
    sqlite3_stmt *select = NULL;
    if (!database_prepare(arena, database,
                          "SELECT id, time_us FROM records WHERE id <= ? ORDER BY id DESC LIMIT 1",
                          &select, error))
        return false;
    sqlite3_bind_int64(select, 1, id);
    *mark = (AuditMark){0};
    int status = sqlite3_step(select);
    if (status == SQLITE_ROW)
        *mark = (AuditMark){sqlite3_column_int64(select, 0), sqlite3_column_int64(select, 1)};
    return database_finish(arena, database, select, status, error);
}

/* Reading a page at a time keeps a slow reader, such as a pager, from pinning the journal. */
bool audit_query_next(Arena *arena, Database *database, const AuditQuery *query, AuditMark *after,
                      AuditRecordList *records, Error *error)
{
    AuditMark newest;
    sqlite3_stmt *select = NULL;
    if (!audit_query_mark(arena, database, INT64_MAX, &newest, error) ||
        !database_prepare(arena, database,
                          "SELECT * FROM records WHERE id > ?1 AND time_us >= ?2"
                          " AND (?3 = '' OR agent_id = ?3) AND (NOT ?4 OR decision != 'allow')"
                          " ORDER BY id LIMIT ?5",
                          &select, error))
        return false;
    sqlite3_bind_int64(select, 1, after->id);
    sqlite3_bind_int64(select, 2, query->since_us);
    database_bind_text(select, 3, query->agent_id);
    sqlite3_bind_int(select, 4, query->denied_only);
    sqlite3_bind_int(select, 5, AUDIT_PAGE_RECORDS);

    *records = (AuditRecordList){0};
    int status = 0;
    while ((status = sqlite3_step(select)) == SQLITE_ROW) {
        AuditRecord record = {sqlite3_column_int64(select, 0)};
        table_read(arena, &records_table, select, &record);
        LIST_PUSH(arena, records, record);
        *after = (AuditMark){record.id, record.time_us};
    }
    if (status == SQLITE_DONE && records->count == 0 && newest.id > after->id)
        *after = newest;
    /* What could be read before a damaged page is handed over; the next call meets the damage. */
    return database_finish(arena, database, select, records->count ? SQLITE_ROW : status, error);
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
    return database_finish(arena, database, select, status, error);
}
