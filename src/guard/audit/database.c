#include "guard/audit/database.h"

#include "guard/audit/table.h"
#include "platform/clock.h"
#include "platform/path.h"
#include "platform/store.h"

#include <errno.h>

/* Step N takes a log from schema version N to N + 1. A released step never changes, and a
 * new column needs none: see table.h. */
static const char *const migrations[] = {
    "CREATE TABLE runs ("
    "  id INTEGER PRIMARY KEY, agent_id TEXT NOT NULL, started_us INTEGER NOT NULL,"
    "  command TEXT NOT NULL, folder TEXT NOT NULL, after_record INTEGER NOT NULL);"
    "CREATE TABLE records ("
    "  id INTEGER PRIMARY KEY, time_us INTEGER NOT NULL, agent_id TEXT NOT NULL,"
    "  source TEXT NOT NULL, action_type TEXT NOT NULL, action_name TEXT NOT NULL,"
    "  access TEXT NOT NULL, target TEXT NOT NULL, arguments TEXT NOT NULL,"
    "  decision TEXT NOT NULL, rule TEXT NOT NULL, reason TEXT NOT NULL,"
    "  policy_file TEXT NOT NULL, final INTEGER NOT NULL, observed INTEGER NOT NULL);",
};

enum { SCHEMA_VERSION = COUNT_OF(migrations) };

bool database_fail(Arena *arena, const Database *database, Error *error)
{
    int code = sqlite3_errcode(database->connection);
    const char *cause = sqlite3_errmsg(database->connection);
    /* SQLite says "disk I/O error" when it is the journal's index that finds no room. */
    bool lacks_room = (code == SQLITE_IOERR || code == SQLITE_CANTOPEN) &&
                      sqlite3_system_errno(database->connection) == ENOSPC;
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
        fail(arena, error, "the audit log is damaged (%s); move it aside to start a new one",
             cause);
        fail_as(error, ERROR_CODE_DAMAGED);
    } else if (code == SQLITE_FULL || lacks_room) {
        fail(arena, error, "the audit log cannot be used: the disk is full");
        fail_as(error, ERROR_CODE_DISK_FULL);
    } else {
        fail(arena, error, "the audit log cannot be used: %s", cause);
    }
    return fail_in_file(error, database->path);
}

bool database_execute(Arena *arena, Database *database, const char *sql, Error *error)
{
    return sqlite3_exec(database->connection, sql, NULL, NULL, NULL) == SQLITE_OK ||
           database_fail(arena, database, error);
}

bool database_prepare(Arena *arena, Database *database, const char *sql, sqlite3_stmt **statement,
                      Error *error)
{
    return sqlite3_prepare_v2(database->connection, sql, -1, statement, NULL) == SQLITE_OK ||
           database_fail(arena, database, error);
}

bool database_finish(Arena *arena, Database *database, sqlite3_stmt *statement, int status,
                     Error *error)
{
    bool has_run =
        status == SQLITE_ROW || status == SQLITE_DONE || database_fail(arena, database, error);
    sqlite3_finalize(statement);
    return has_run;
}

bool database_number(Arena *arena, Database *database, const char *sql, int64_t *number,
                     Error *error)
{
    sqlite3_stmt *statement = NULL;
    if (!database_prepare(arena, database, sql, &statement, error))
        return false;
    int status = sqlite3_step(statement);
    *number = status == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    return database_finish(arena, database, statement, status, error);
}

void database_bind_text(sqlite3_stmt *statement, int index, Str text)
{
    sqlite3_bind_text(statement, index, text.data ? text.data : "", (int)text.length,
                      SQLITE_STATIC);
}

Str database_column_text(Arena *arena, sqlite3_stmt *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return str_copy(arena, (Str){text, (size_t)sqlite3_column_bytes(statement, column)});
}

/* SQLite's own handler backs off to 100 ms, which starves a writer among many. */
static int wait_for_lock(void *context, int attempts)
{
    Database *database = context;
    if (database->lock_wait_ms == 0)
        return false;
    if (attempts == 0)
        database->busy_since_ms = clock_monotonic_ms();
    clock_sleep_ms(1);
    return clock_monotonic_ms() - database->busy_since_ms < database->lock_wait_ms;
}

/* `name` is its path, or with SQLITE_OPEN_URI among the flags, a URI. */
static bool connect_to(Arena *arena, Database *database, Str name, int flags, Error *error)
{
    if (sqlite3_open_v2(str_to_c(arena, name), &database->connection, flags | SQLITE_OPEN_NOMUTEX,
                        NULL) != SQLITE_OK)
        return database_fail(arena, database, error);
    sqlite3_busy_handler(database->connection, wait_for_lock, database);
    /* NORMAL leaves a commit with the kernel: it survives kill -9, though not a power cut. */
    return database_execute(arena, database, "PRAGMA synchronous = NORMAL", error);
}

static bool connect_to_file(Arena *arena, Database *database, Error *error)
{
    return connect_to(arena, database, database->path, SQLITE_OPEN_READWRITE, error);
}

static bool read_version(Arena *arena, Database *database, int64_t *version, Error *error)
{
    if (!database_number(arena, database, "PRAGMA user_version", version, error))
        return false;
    if (*version >= 0 && *version <= SCHEMA_VERSION)
        return true;
    fail(arena, error, "the audit log has format %lld, and this release knows only up to %d",
         (long long)*version, SCHEMA_VERSION);
    return fail_in_file(error, database->path);
}

static bool create_if_missing(Arena *arena, const Database *database, Error *error)
{
    if (file_status(arena, database->path).kind != FILE_MISSING)
        return true;
    /* Side files without it are a removed log's, which a live run may still be using. SQLite would
     * create the file readable by all, and the new side files copy its mode. */
    return file_remove(arena, database_file(arena, database, LOG_FILE_JOURNAL), error) &&
           file_remove(arena, database_file(arena, database, LOG_FILE_INDEX), error) &&
           file_write_atomically(arena, database->path, STR_EMPTY, PERMISSIONS_PRIVATE, error);
}

/* Under the folder's lock, since switching to WAL does not wait for other connections. */
static bool create_or_upgrade(Arena *arena, Database *database, Error *error)
{
    int64_t version = 0;
    if (!create_if_missing(arena, database, error) ||
        (!database->connection && !connect_to_file(arena, database, error)) ||
        !read_version(arena, database, &version, error) ||
        !database_execute(arena, database, "PRAGMA journal_mode = WAL", error))
        return false;

    for (; version < SCHEMA_VERSION; version++) {
        Str step = str_format(arena, "BEGIN IMMEDIATE; %s PRAGMA user_version = %d; COMMIT",
                              migrations[version], (int)version + 1);
        if (!database_execute(arena, database, step.data, error))
            return false;
    }
    Buffer lack = {.arena = arena};
    return tables_find_lack(database, &lack, error) &&
           database_execute(
               arena, database,
               str_format(arena, "BEGIN IMMEDIATE; %.*s COMMIT", STR_ARG(buffer_text(&lack))).data,
               error);
}

bool database_open(Arena *arena, Str path, int lock_wait_ms, Database *database, Error *error)
{
    *database = (Database){.path = path, .lock_wait_ms = lock_wait_ms};
    int64_t version = 0;
    if (file_status(arena, path).size > 0 && (!connect_to_file(arena, database, error) ||
                                              !read_version(arena, database, &version, error)))
        return false;
    Buffer lack = {.arena = arena};
    if (version == SCHEMA_VERSION && tables_find_lack(database, &lack, NULL) && !lack.length)
        return database_remember_files(arena, database);

    FolderLock lock;
    if (!folder_create(arena, path_parent(path), PERMISSIONS_PRIVATE, error) ||
        !folder_lock(arena, path_parent(path), lock_wait_ms, &lock, error))
        return false;
    bool is_ready = create_or_upgrade(arena, database, error);
    folder_unlock(&lock);
    return is_ready && database_remember_files(arena, database);
}

static bool connect_with(Arena *arena, Database *database, const char *options, int64_t *version,
                         Error *error)
{
    database_close(database);
    Str path = str_replace(arena, database->path, "%", STR("%25"));
    path = str_replace(arena, str_replace(arena, path, "?", STR("%3F")), "#", STR("%23"));
    Str uri = str_format(arena, "file://%s%s?%s", str_starts_with(path, "/") ? "" : "/", path.data,
                         options);
    return connect_to(arena, database, uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, error) &&
           read_version(arena, database, version, error);
}

/* Without touching the journal's index, which takes room and belongs to one host. SQLite then keeps
 * one in memory: https://sqlite.org/wal.html#read_only_databases */
static bool connect_as_guest(Arena *arena, Database *database, int64_t *version, Error *error)
{
    database_close(database);
    database->is_guest = true;
    if (file_status(arena, database_file(arena, database, LOG_FILE_JOURNAL)).size) {
        bool has_index = file_is_regular(arena, database_file(arena, database, LOG_FILE_INDEX));
        if (connect_with(arena, database, has_index ? "readonly_shm=1" : "mode=ro", version, error))
            return true;
        /* Its own host may just have folded the journal in and removed it. */
        if (sqlite3_errcode(database->connection) != SQLITE_CANTOPEN ||
            sqlite3_system_errno(database->connection) != ENOENT)
            return false;
    }
    return connect_with(arena, database, "immutable=1", version, error);
}

bool database_open_to_read(Arena *arena, Str path, bool is_ours, int lock_wait_ms,
                           Database *database, Error *error)
{
    *database = (Database){.path = path, .lock_wait_ms = lock_wait_ms};
    FileStatus status = file_status(arena, path);
    if (status.kind == FILE_MISSING || (status.kind == FILE_REGULAR && !status.size))
        return true;
    int64_t version = 0;
    if (!is_ours || !connect_to_file(arena, database, error) ||
        !read_version(arena, database, &version, error)) {
        if ((is_ours && sqlite3_errcode(database->connection) == SQLITE_BUSY) ||
            !connect_as_guest(arena, database, &version, error))
            return false;
    }
    if (version == 0)
        database_close(database);
    return database_remember_files(arena, database);
}
