/* Entries of the log as OTLP's ExportLogsServiceRequest, in the encoding that the settings name.
 * Invalid UTF-8 becomes U+FFFD, since a receiver may refuse a whole request for it. */
#pragma once

#include "guard/audit/export/settings.h"
#include "guard/audit/reader.h"

Str otlp_message(Arena *arena, const OtlpSettings *settings, AuditEntryList entries,
                 int64_t now_us);

/* Its log.record.uid: the same each time that it is sent, so that a receiver can drop repeats. */
Str otlp_entry_uid(Arena *arena, const AuditEntry *entry);
