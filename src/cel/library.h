/* The built-in functions, and what their implementations share.
 *
 * Each overload is a row in a table. A method's name starts with a dot, and its receiver is its
 * first argument. Arguments past the last are of kind CEL_ANY, so one C function can serve the rows
 * with and without an optional argument.
 */
#pragma once

#include "cel/cel.h"

typedef struct CelLibrary {
    const CelFunction *functions;
    size_t count;
} CelLibrary;

extern const CelLibrary cel_arithmetic_library;
extern const CelLibrary cel_collection_library;
extern const CelLibrary cel_comparison_library;
extern const CelLibrary cel_conversion_library;
extern const CelLibrary cel_format_library;
extern const CelLibrary cel_regex_library;
extern const CelLibrary cel_string_library;
extern const CelLibrary cel_time_library;

typedef struct CelFunctionCursor {
    Str name; /* of the functions to stop at; empty for all */
    size_t library;
    size_t row;
} CelFunctionCursor;

/* Steps a new cursor through the host's functions and then the built-in ones, to NULL. */
const CelFunction *cel_next_function(const CelEnvironment *environment, CelFunctionCursor *cursor);

/* "string.startsWith(int)", "int + string" or "size(bool)". */
Str cel_describe_call(Arena *arena, Str name, const CelKind *kinds, size_t count);

/* The error for arguments that fit no overload. */
CelValue cel_no_overload(CelRun *run, Str name, const CelValue *arguments, size_t count);

/* The start of `text`, made safe to show in a message. */
Str cel_excerpt(Arena *arena, Str text);

/* Memory costs more than scanning, so that the default budget cannot hold more than 26 MB. */
enum { CEL_NEW_BYTES_PER_COST = 256 };

static inline CelValue cel_halted(const CelRun *run)
{
    return (CelValue){.kind = CEL_ERROR, .text = run->halted};
}

static inline bool cel_charge_scan(CelRun *run, uint64_t bytes)
{
    return cel_charge(run, 1 + bytes / CEL_BYTES_PER_COST);
}

static inline bool cel_charge_memory(CelRun *run, uint64_t bytes)
{
    return cel_charge(run, 1 + bytes / CEL_NEW_BYTES_PER_COST);
}

/* Pays for one step of a walk through nested values, and halts one that has gone too deep. */
static inline bool cel_charge_nested(CelRun *run, int depth)
{
    if (depth > CEL_VALUE_DEPTH_LIMIT)
        cel_halt(run, STR("a value is nested too deeply"));
    return cel_charge(run, 1);
}

/* Reads "UTC" or an offset such as "-08:00", as seconds east. Named zones are refused. */
bool cel_parse_zone(Arena *arena, Str zone, int *offset, Error *error);
