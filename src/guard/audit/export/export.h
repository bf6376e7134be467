/* Sending the log to an OpenTelemetry collector, each entry at least once.
 *
 * The stored cursor moves only once the collector has accepted a batch. Each destination has one
 * for each filter, so that a narrow export cannot make a wider one skip anything.
 */
#pragma once

#include "guard/audit/export/cursor.h"
#include "guard/audit/export/sender.h"
#include "platform/store.h"

typedef struct Export {
    /* The caller sets these and zeroes the rest. */
    Arena *arena; /* the reader's */
    OtlpSender sender;
    Str filter;      /* any text that stands for the reader's query, the same each time */
    Str skipped_uid; /* of an entry to go past if it is refused again; may be empty */

    uint64_t sent;
    uint64_t rejected; /* of those */

    Arena scratch;
    Str cursor_path;
    ExportCursor cursor;
    FolderLock lock;
    bool is_locked;
} Export;

/* Has the reader, which is new, begin where the last such export ended. It fails while another is
 * running on this host. The export must be closed either way. */
bool export_open(Export *export, AuditReader *reader, Error *error);

/* The entries are all that the reader gave next. The error lasts until the export is closed. */
bool export_send(Export *export, AuditEntryList entries, Error *error);

void export_close(Export *export);
