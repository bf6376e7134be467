/* All that `audit` shows, as one series in time: the log of each host that shares the state folder,
 * and the gaps in them. Reading changes no record and creates no log. */
#pragma once

#include "base/map.h"
#include "guard/audit/gap.h"
#include "guard/audit/query.h"

typedef struct LogOrigin {
    Str name; /* its path within the state folder */

    /* Presumed for what does not say, as a gap and a record of 0.1.0 do not. May be empty. */
    Str user;
    Str host;
} LogOrigin;

typedef struct AuditEntry {
    const AuditRecord *record; /* one of these two is NULL */
    const AuditGap *gap;
    const AuditGap *whole_gap; /* of which `gap` is the part that was not given before */
    const LogOrigin *log;
} AuditEntry;

typedef LIST(AuditEntry) AuditEntryList;

typedef struct AuditReader {
    /* The caller sets these and zeroes the rest. */
    Arena *arena; /* lasts as long as the reader */
    const Host *host;
    AuditQuery query;

    LIST(Error) failures; /* one for each log that could not be read to its end */

    LIST(struct LogSource *) sources;
    Map noted_gaps;           /* by run, as last seen */
    LIST(struct NewGap) gaps; /* still to be given, the latest first */
} AuditReader;

/* Looks for logs and gaps: at the start, and again to go on after the end was reached. */
void audit_reader_refresh(Arena *scratch, AuditReader *reader);

/* Before the first refresh, these two pass over what an earlier reader gave. A log that lacks the
 * marked record is read from its start. */
void audit_reader_skip_records(AuditReader *reader, Str log_name, AuditMark mark);
void audit_reader_skip_gap(AuditReader *reader, AuditGap gap);

/* Every run of every host, oldest first. Of one that could not be logged, only the id and start. */
AuditRunList audit_reader_runs(AuditReader *reader);

/* Narrows the reader to the last run whose id starts so, and goes to that run's first entry. With
 * a full id, this is how to read one of the runs above, and then another. The result's `agent_id`
 * is empty when there is no such run, and its command when the run could not be logged. */
AuditRun audit_reader_last_run(AuditReader *reader, Str id_start);

/* The same, but it fails unless just one run's id starts so. */
bool audit_reader_only_run(AuditReader *reader, Str id_start, AuditRun *run, Error *error);

/* The next entries, which last until the next call; none at the end. */
AuditEntryList audit_reader_next(Arena *scratch, AuditReader *reader);

void audit_reader_close(AuditReader *reader);
