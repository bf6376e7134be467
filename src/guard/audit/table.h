/* The log's tables, column by column, and the structs that their rows are read into.
 *
 * To store more, add a column at the end. That needs no new format: a writer adds what a log lacks,
 * a reader takes it for zero or empty, and earlier releases name the columns that they know.
 */
#pragma once

#include "base/buffer.h"
#include "guard/audit/database.h"

typedef struct Table Table;

extern const Table runs_table;    /* of AuditRun */
extern const Table records_table; /* of AuditRecord */

/* Adds to `sql` the statements that would give the log every column. */
bool tables_find_lack(Database *database, Buffer *sql, Error *error);

/* "INSERT INTO table (...) SELECT :column, ...", whose parameters table_bind sets. */
Str table_insertion(Arena *arena, const Table *table);

/* Texts are not copied, so they must last until the statement is reset. */
void table_bind(const Table *table, sqlite3_stmt *insert, const void *row);

/* From the current row of a "SELECT *", into a zeroed struct. */
void table_read(Arena *arena, const Table *table, sqlite3_stmt *select, void *row);
