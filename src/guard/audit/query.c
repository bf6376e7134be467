#include "guard/audit/query.h"

bool audit_query_last_run(Arena *arena, Database *database, Str id_start, AuditRun *run,
                          Error *error)
{
    sqlite3_stmt *select = NULL;
    if (!database_prepare(arena, database,
                          "SELECT agent_id, command, folder, started_us, after_record FROM runs"
                          " WHERE substr(agent_id, 1, length(?1)) = ?1 ORDER BY id DESC LIMIT 1",
                          &select, error))
        return false;

    database_bind_text(select, 1, id_start);
    *run = (AuditRun){0};
    int status = sqlite3_step(select);
    if (status == SQLITE_ROW) {
        run->agent_id = database_column_text(arena, select, 0);
        run->command = database_column_text(arena, select, 1);
        run->folder = database_column_text(arena, select, 2);
        run->started_us = sqlite3_column_int64(select, 3);
        run->after_record = sqlite3_column_int64(select, 4);
    }
    bool has_run =
        status == SQLITE_ROW || status == SQLITE_DONE || database_fail(arena, database, error);
    sqlite3_finalize(select);
    return has_run;
}

static AuditRecord read_record(Arena *arena, sqlite3_stmt *select, int column)
{
    AuditRecord record = {0};
    record.time_us = sqlite3_column_int64(select, column++);
    record.is_final = sqlite3_column_int(select, column++);
    record.is_observed = sqlite3_column_int(select, column++);
    Str *const texts[] = RECORD_TEXT_FIELDS(&record);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = database_column_text(arena, select, column++);
    record.is_tool_call = sqlite3_column_int(select, column);
    return record;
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
        (!database->has_added_columns && !database_find_columns(arena, database, error)))
        return false;
    Str sql = str_format(arena,
                         "SELECT id, " RECORD_COLUMNS ", %s FROM records"
                         " WHERE id > ?1 AND time_us >= ?2"
                         " AND (?3 = '' OR agent_id = ?3) AND (NOT ?4 OR decision != 'allow')"
                         " ORDER BY id LIMIT %d",
                         database->has_added_columns ? ADDED_COLUMNS : ADDED_DEFAULTS,
                         AUDIT_PAGE_RECORDS);
    if (!database_prepare(arena, database, sql.data, &select, error))
        return false;
    sqlite3_bind_int64(select, 1, *after_record);
    sqlite3_bind_int64(select, 2, query->since_us);
    database_bind_text(select, 3, query->agent_id);
    sqlite3_bind_int(select, 4, query->denied_only);

    *records = (AuditRecordList){0};
    int status = 0;
    while ((status = sqlite3_step(select)) == SQLITE_ROW) {
        *after_record = sqlite3_column_int64(select, 0);
        LIST_PUSH(arena, records, read_record(arena, select, 1));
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
