/* What a run has been allowed to do so far, in bounded memory.
 *
 * The latest calls are kept as records. Totals and "has it ever" are kept apart from them and
 * cover the whole run, so that a flood of calls cannot make a rule forget an early one.
 */
#pragma once

#include "base/map.h"
#include "cel/value.h"
#include "guard/policy/action.h"

enum {
    HISTORY_LENGTH = 1000,
    HISTORY_TOOL_LIMIT = 512,
    HISTORY_NAME_BYTES_LIMIT = 1024 * 1024,
};

typedef struct ToolHistory {
    Str name;
    int64_t count;
    int64_t first_call; /* positions among all the run's calls */
    int64_t last_call;
    int64_t *times_us; /* of its latest HISTORY_LENGTH calls; call n is at n % HISTORY_LENGTH */
    Map keys;          /* every argument key that it has had */
    Map key_lists;
} ToolHistory;

/* A set of names, in the form that CEL reads. */
typedef LIST(CelEntry) NameSet;

typedef struct History {
    Arena *arena;     /* the only field that needs setting */
    int64_t position; /* of the next call */
    int64_t count;    /* of records: a framework's tool call is kept only under its name */
    int64_t count_by_access[ACCESS_DELETE + 1];
    bool is_incomplete; /* a limit was reached, so a name that is missing may still have occurred */
    NameSet tool_names;
    NameSet key_names;

    Map tools;
    Map keys;
    size_t name_bytes;
    struct HistoryRing *ring;
} History;

void history_add(History *history, Arena *scratch, const ActionRequest *request, Access access,
                 int64_t now_us);

/* NULL when the tool has not been called. */
const ToolHistory *history_tool(const History *history, Str name);

/* The latest records, oldest first: maps of tool_name, call_type, timestamp and arg_keys. They last
 * until the next history_add. */
CelValue history_records(const History *history);

/* "read", "write", "delete" or "other". */
Str history_call_type(Access access);

CelValue timestamp_from_us(int64_t microseconds);
