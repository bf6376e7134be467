/* The log's SQLite file: its schema, and what the writer and the reader share. */
#pragma once

#include "platform/file.h"

#include <sqlite3.h>

typedef enum LogFile { LOG_FILE_MAIN, LOG_FILE_JOURNAL, LOG_FILE_INDEX, LOG_FILE_COUNT } LogFile;

typedef struct Database {
    sqlite3 *connection;
    Str path;
    int lock_wait_ms; /* how long a statement waits for another connection's lock */
    int64_t busy_since_ms;
    bool is_guest;                    /* it writes nothing, and may not see what is written later */
    FileStatus files[LOG_FILE_COUNT]; /* as they were when it opened */
} Database;

/* Opens the log, creating it or upgrading its schema as needed. One that a later release wrote is
 * refused and left alone. `*database` must not move afterwards, and must be closed either way. */
bool database_open(Arena *arena, Str path, int lock_wait_ms, Database *database, Error *error);

/* The same without creating or upgrading: where no log is, it succeeds and has no connection.
 * Nothing is written to a log that is not this host's. */
bool database_open_to_read(Arena *arena, Str path, bool is_ours, int lock_wait_ms,
                           Database *database, Error *error);

bool database_execute(Arena *arena, Database *database, const char *sql, Error *error);
bool database_prepare(Arena *arena, Database *database, const char *sql, sqlite3_stmt **statement,
                      Error *error);

/* Finalizes the statement, and says whether its last step, which gave `status`, went well. */
bool database_finish(Arena *arena, Database *database, sqlite3_stmt *statement, int status,
                     Error *error);

/* The first column of the first row, or 0 when there is no row. */
bool database_number(Arena *arena, Database *database, const char *sql, int64_t *number,
                     Error *error);

/* The text is not copied, so it must last until the statement is reset. */
void database_bind_text(sqlite3_stmt *statement, int index, Str text);
Str database_column_text(Arena *arena, sqlite3_stmt *statement, int column);

/* Describes the connection's latest failure. Returns false. */
bool database_fail(Arena *arena, const Database *database, Error *error);

/* database_files.c */

Str database_file(Arena *arena, const Database *database, LogFile file);

/* The last step of opening. Returns true. */
bool database_remember_files(Arena *arena, Database *database);

/* Whether its files are still the ones that others would open. If not, it must only be closed. */
bool database_is_in_place(Arena *arena, const Database *database);

void database_close(Database *database);
