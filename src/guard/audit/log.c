#include "guard/audit/log.h"

#include "guard/audit/query.h"
#include "guard/audit/table.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/shared_home.h"

enum {
    PRUNE_INTERVAL = 1024, /* records; twice as many may go each time, so pruning catches up */
    SHORT_JOURNAL_BYTES = 256 * 1024,
};

#define LOG_NAME "audit.db"
#define MICROSECONDS_PER_DAY (86400 * INT64_C(1000000))

struct AuditLog {
    Arena arena; /* holds this struct */
    Database database;
    sqlite3_stmt *insert;
    Str agent_id;
    Str user;
    Str host;
};

int64_t audit_log_cutoff_us(void)
{
    return clock_wall_us() - AUDIT_KEPT_DAYS * MICROSECONDS_PER_DAY;
}

Str audit_log_path(Arena *arena, const Host *host)
{
    Str folder = shared_home_own_state(arena, host);
    return folder.length ? path_join(arena, folder, STR(LOG_NAME)) : folder;
}

StrList audit_log_all_paths(Arena *arena, const Host *host)
{
    StrList paths = shared_home_all_states(arena, host);
    FOR_EACH (Str, path, paths)
        *path = path_join(arena, *path, STR(LOG_NAME));
    return paths;
}

/* The newest record always stays, so that ids keep rising and `audit --follow` keeps its place. */
static bool prune(Arena *arena, Database *database, Error *error)
{
    int64_t pages = 0;
    int64_t free_pages = 0;
    int64_t page_size = 0;
    if (!database_number(arena, database, "PRAGMA page_count", &pages, error) ||
        !database_number(arena, database, "PRAGMA freelist_count", &free_pages, error) ||
        !database_number(arena, database, "PRAGMA page_size", &page_size, error))
        return false;

    bool is_too_large = ((pages - free_pages) * page_size) >> 20 >= AUDIT_KEPT_MEBIBYTES;
    long long cutoff = audit_log_cutoff_us();
    Str sql = str_format(
        arena,
        "DELETE FROM records WHERE id < (SELECT min(id) FROM records) + %d"
        "  AND id < (SELECT max(id) FROM records)"
        "  AND (%d OR time_us < %lld OR id <= (SELECT max(id) FROM records) - %d);"
        "DELETE FROM runs WHERE id < (SELECT min(id) FROM runs) + %d AND started_us < %lld",
        2 * PRUNE_INTERVAL, is_too_large, cutoff, AUDIT_KEPT_RECORDS, 2 * PRUNE_INTERVAL, cutoff);
    return database_execute(arena, database, sql.data, error);
}

/* A log that is seldom written to would otherwise keep its old records for ever. */
static bool prune_if_stale(Arena *arena, Database *database, Error *error)
{
    for (int64_t previous = 0, oldest = 0;; previous = oldest) {
        Str sql = str_format(arena,
                             "SELECT id FROM (SELECT id, time_us FROM records ORDER BY id LIMIT 1)"
                             " WHERE time_us < %lld",
                             (long long)audit_log_cutoff_us());
        if (!database_number(arena, database, sql.data, &oldest, error))
            return false;
        if (oldest == 0 || oldest == previous)
            return true;
        if (!prune(arena, database, error))
            return false;
    }
}

static bool enter_run(Arena *arena, Database *database, AuditRun *run, bool may_be_there,
                      Error *error)
{
    Str sql = table_insertion(arena, &runs_table);
    if (may_be_there)
        sql = str_concat(arena, sql,
                         STR(" WHERE NOT EXISTS (SELECT 1 FROM runs"
                             "  WHERE agent_id = :agent_id AND started_us = :started_us)"));
    sqlite3_stmt *insert = NULL;
    if (!database_number(arena, database, "SELECT max(id) FROM records", &run->after_record,
                         error) ||
        !database_prepare(arena, database, sql.data, &insert, error))
        return false;
    table_bind(&runs_table, insert, run);
    return database_finish(arena, database, insert, sqlite3_step(insert), error);
}

AuditLog *audit_log_open(Arena *arena, Str path, AuditRun run, int lock_wait_ms, AuditCounts *held,
                         Error *error)
{
    if (!path.length) {
        fail(arena, error, "the audit log has no folder: set HOME or XDG_STATE_HOME");
        return NULL;
    }
    Arena own = {0};
    AuditLog *log = ARENA_NEW(&own, AuditLog);
    log->arena = own;
    log->agent_id = str_copy(&log->arena, run.agent_id);
    log->user = run.user = host_user_name(&log->arena);
    log->host = run.host = host_name(&log->arena);
    Database *database = &log->database;
    if (database_open(arena, path, lock_wait_ms, database, error) &&
        prune_if_stale(arena, database, error) &&
        enter_run(arena, database, &run, held != NULL, error) &&
        (!held || audit_query_counts(arena, database, &run, held, error)) &&
        database_prepare(arena, database, table_insertion(arena, &records_table).data, &log->insert,
                         error)) {
        database->path = str_copy(&log->arena, path);
        return log;
    }
    audit_log_close(log);
    return NULL;
}

bool audit_log_is_in_place(Arena *arena, const AuditLog *log)
{
    return database_is_in_place(arena, &log->database);
}

static bool insert_record(Arena *arena, AuditLog *log, AuditRecord record, Error *error)
{
    record.user = log->user;
    record.host = log->host;
    table_bind(&records_table, log->insert, &record);
    bool is_inserted =
        sqlite3_step(log->insert) == SQLITE_DONE || database_fail(arena, &log->database, error);
    sqlite3_reset(log->insert);
    return is_inserted;
}

static bool insert_batch(Arena *arena, AuditLog *log, const AuditRecord *records, size_t count,
                         Error *error)
{
    Database *database = &log->database;
    bool is_written = database_execute(arena, database, "BEGIN IMMEDIATE", error);
    for (size_t i = 0; i < count && is_written; i++)
        is_written = insert_record(arena, log, records[i], error);
    if (is_written && database_execute(arena, database, "COMMIT", error))
        return true;
    database_execute(arena, database, "ROLLBACK", NULL);
    return false;
}

bool audit_log_append(Arena *arena, AuditLog *log, const AuditRecord *records, size_t count,
                      int lock_wait_ms, Error *error)
{
    log->database.lock_wait_ms = lock_wait_ms;
    if (count == 1 ? !insert_record(arena, log, *records, error)
                   : !insert_batch(arena, log, records, count, error))
        return false;
    /* The records are safe by now, and a failure to prune is made up for by the next attempt. */
    if ((size_t)(sqlite3_last_insert_rowid(log->database.connection) % PRUNE_INTERVAL) < count)
        prune(arena, &log->database, NULL);
    return true;
}

/* Long enough for another run's commit, and too short to be felt behind a stuck one. */
enum { END_WAIT_MS = 100 };

void audit_log_end_run(AuditLog *log, int64_t ended_us, int exit_status, int64_t changed_files)
{
    sqlite3_stmt *update = NULL;
    log->database.lock_wait_ms = END_WAIT_MS;
    if (!database_prepare(&log->arena, &log->database,
                          "UPDATE runs SET ended_us = ?, exit_status = ?, changed_files = ? WHERE"
                          " id = (SELECT id FROM runs WHERE agent_id = ? ORDER BY id DESC LIMIT 1)",
                          &update, NULL))
        return;
    sqlite3_bind_int64(update, 1, ended_us);
    sqlite3_bind_int(update, 2, exit_status);
    sqlite3_bind_int64(update, 3, changed_files);
    database_bind_text(update, 4, log->agent_id);
    sqlite3_step(update);
    sqlite3_finalize(update);
}

void audit_log_close(AuditLog *log)
{
    if (!log)
        return;
    /* Folding the journal into the main file waits for the disk twice, which would be most of a
     * short run's time. A short journal costs the next run less to read. */
    Str journal = str_concat(&log->arena, log->database.path, STR("-wal"));
    if (log->insert && file_status(&log->arena, journal).size < SHORT_JOURNAL_BYTES)
        sqlite3_db_config(log->database.connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_finalize(log->insert);
    database_close(&log->database);
    Arena own = log->arena;
    arena_free(&own);
}
