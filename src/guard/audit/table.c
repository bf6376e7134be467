#include "guard/audit/table.h"

#include "guard/audit/record.h"

#include <stddef.h>

typedef enum ColumnKind { COLUMN_TEXT, COLUMN_INT64, COLUMN_INT, COLUMN_BOOL } ColumnKind;

typedef struct TableColumn {
    const char *name;
    size_t offset;
    ColumnKind kind;
} TableColumn;

struct Table {
    const char *name;
    const TableColumn *columns; /* in the order that the log has them, without `id` */
    size_t count;
};

#define MEMBER(Type, member)                                     \
    offsetof(Type, member), _Generic(((Type *)NULL)->member, Str \
                                     : COLUMN_TEXT, int64_t      \
                                     : COLUMN_INT64, int         \
                                     : COLUMN_INT, bool          \
                                     : COLUMN_BOOL)

static const TableColumn run_columns[] = {
    {"agent_id", MEMBER(AuditRun, agent_id)},
    {"started_us", MEMBER(AuditRun, started_us)},
    {"command", MEMBER(AuditRun, command)},
    {"folder", MEMBER(AuditRun, folder)},
    {"after_record", MEMBER(AuditRun, after_record)},
    {"user", MEMBER(AuditRun, user)},
    {"host", MEMBER(AuditRun, host)},
    {"confinement", MEMBER(AuditRun, confinement)},
    {"keeping", MEMBER(AuditRun, keeping)},
    {"ended_us", MEMBER(AuditRun, ended_us)},
    {"exit_status", MEMBER(AuditRun, exit_status)},
    {"changed_files", MEMBER(AuditRun, changed_files)},
    {"policy", MEMBER(AuditRun, policy)},
};

static const TableColumn record_columns[] = {
    {"time_us", MEMBER(AuditRecord, time_us)},
    {"agent_id", MEMBER(AuditRecord, agent_id)},
    {"source", MEMBER(AuditRecord, source)},
    {"action_type", MEMBER(AuditRecord, action_type)},
    {"action_name", MEMBER(AuditRecord, action_name)},
    {"access", MEMBER(AuditRecord, access)},
    {"target", MEMBER(AuditRecord, target)},
    {"arguments", MEMBER(AuditRecord, arguments)},
    {"decision", MEMBER(AuditRecord, decision)},
    {"rule", MEMBER(AuditRecord, rule)},
    {"reason", MEMBER(AuditRecord, reason)},
    {"policy_file", MEMBER(AuditRecord, policy_file)},
    {"final", MEMBER(AuditRecord, is_final)},
    {"observed", MEMBER(AuditRecord, is_observed)},
    {"in_tool", MEMBER(AuditRecord, in_tool)},
    {"is_tool_call", MEMBER(AuditRecord, is_tool_call)},
    {"answer", MEMBER(AuditRecord, answer)},
    {"user", MEMBER(AuditRecord, user)},
    {"host", MEMBER(AuditRecord, host)},
};

const Table runs_table = {"runs", run_columns, COUNT_OF(run_columns)};
const Table records_table = {"records", record_columns, COUNT_OF(record_columns)};

/* Whether the statement's column `index` is the table's column `next`. */
static bool is_next(const Table *table, size_t next, sqlite3_stmt *select, int index)
{
    return next < table->count &&
           str_is(str_from(sqlite3_column_name(select, index)), table->columns[next].name);
}

static bool find_lack(Database *database, const Table *table, Buffer *sql, Error *error)
{
    sqlite3_stmt *select = NULL;
    Str query = str_format(sql->arena, "SELECT * FROM %s LIMIT 0", table->name);
    if (!database_prepare(sql->arena, database, query.data, &select, error))
        return false;
    /* Only a step makes SQLite notice the columns that another connection has added. */
    int status = sqlite3_step(select);
    size_t next = 0;
    for (int index = 0; index < sqlite3_column_count(select); index++)
        next += is_next(table, next, select, index);
    if (!database_finish(sql->arena, database, select, status, error))
        return false;
    for (; next < table->count; next++) {
        const TableColumn *column = &table->columns[next];
        buffer_format(sql, "ALTER TABLE %s ADD COLUMN %s %s;", table->name, column->name,
                      column->kind == COLUMN_TEXT ? "TEXT NOT NULL DEFAULT ''"
                                                  : "INTEGER NOT NULL DEFAULT 0");
    }
    return true;
}

bool tables_find_lack(Database *database, Buffer *sql, Error *error)
{
    return find_lack(database, &runs_table, sql, error) &&
           find_lack(database, &records_table, sql, error);
}

Str table_insertion(Arena *arena, const Table *table)
{
    Buffer sql = {.arena = arena};
    buffer_format(&sql, "INSERT INTO %s ", table->name);
    for (size_t i = 0; i < table->count; i++)
        buffer_format(&sql, "%s%s", i ? ", " : "(", table->columns[i].name);
    for (size_t i = 0; i < table->count; i++)
        buffer_format(&sql, "%s:%s", i ? ", " : ") SELECT ", table->columns[i].name);
    return buffer_text(&sql);
}

void table_bind(const Table *table, sqlite3_stmt *insert, const void *row)
{
    for (size_t i = 0; i < table->count; i++) {
        const void *member = (const char *)row + table->columns[i].offset;
        int parameter = (int)i + 1;
        switch (table->columns[i].kind) {
        case COLUMN_TEXT:
            database_bind_text(insert, parameter, *(const Str *)member);
            break;
        case COLUMN_INT64:
            sqlite3_bind_int64(insert, parameter, *(const int64_t *)member);
            break;
        case COLUMN_INT:
            sqlite3_bind_int(insert, parameter, *(const int *)member);
            break;
        case COLUMN_BOOL:
            sqlite3_bind_int(insert, parameter, *(const bool *)member);
            break;
        }
    }
}

void table_read(Arena *arena, const Table *table, sqlite3_stmt *select, void *row)
{
    size_t next = 0;
    for (int index = 0; index < sqlite3_column_count(select); index++) {
        if (!is_next(table, next, select, index))
            continue;
        const TableColumn *column = &table->columns[next++];
        void *member = (char *)row + column->offset;
        switch (column->kind) {
        case COLUMN_TEXT:
            *(Str *)member = database_column_text(arena, select, index);
            break;
        case COLUMN_INT64:
            *(int64_t *)member = sqlite3_column_int64(select, index);
            break;
        case COLUMN_INT:
            *(int *)member = sqlite3_column_int(select, index);
            break;
        case COLUMN_BOOL:
            *(bool *)member = sqlite3_column_int(select, index);
            break;
        }
    }
}
