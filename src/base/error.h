/* The one error convention: a function that can fail takes an `Error *` last and returns false or
 * NULL after filling it in. Whoever knows a part sets it: a parser the line and cause, its caller
 * the file. A caller that does not want the details passes NULL.
 */
#pragma once

#include "base/str.h"

/* What a caller may act on. It never goes by the words of a cause, which may quote a user's text,
 * nor by a second look at the disk, which may have changed. Add a code when a caller needs it. */
typedef enum ErrorCode {
    ERROR_CODE_OTHER,
    ERROR_CODE_MISSING,   /* no such file, or no such folder */
    ERROR_CODE_EXISTS,    /* something has that name already */
    ERROR_CODE_DISK_FULL, /* of the audit log, as is the next */
    ERROR_CODE_DAMAGED,
    ERROR_CODE_SPECIAL_FILE,   /* a pipe, socket or device, which was left unopened */
    ERROR_CODE_PAST_LIMIT,     /* too large or deep for a limit of ours; it may be well formed */
    ERROR_CODE_DUPLICATE_KEY,  /* in YAML */
    ERROR_CODE_BLOCK_LAYOUT,   /* in YAML: a line does not fit the indented block around it */
    ERROR_CODE_TIMED_OUT,      /* on the network */
    ERROR_CODE_NO_DESCRIPTORS, /* we or the system have too many files open */
    ERROR_CODE_UNMAPPED_NAME,  /* a host's, which other programs may well be able to read */
} ErrorCode;

typedef struct Error {
    Str file;
    int line;   /* from 1; 0 when unknown */
    int column; /* likewise */
    Str cause;  /* lower case, no full stop */
    ErrorCode code;
} Error;

/* Both replace all of `*error` and return false, for `return fail(...)`. */
bool fail(Arena *arena, Error *error, const char *format, ...) PRINTF_LIKE(3);
bool fail_at(Arena *arena, Error *error, int line, int column, const char *format, ...)
    PRINTF_LIKE(5);

/* These add to an error that is already filled in, and return false. */
bool fail_in_file(Error *error, Str file);
bool fail_as(Error *error, ErrorCode code);

/* Passes on an error that was caught in order to look at its code. Returns false. */
bool fail_with(Error *error, Error caught);

/* "file:line:column: cause", without the parts that are unknown. */
Str error_describe(Arena *arena, const Error *error);
