#include "guard/audit/reader.h"

#include "catalog/deadline.h"
#include "guard/audit/log.h"

#include <stdlib.h>

typedef struct LogSource {
    Str path;
    bool is_ours; /* this host's */
    Database database;
    uint64_t inode; /* of the file that `after_record` counts in */
    int64_t after_record;
    bool is_at_end;
    bool has_failed;
    Arena page;
    AuditRecordList records;
    size_t given; /* of those */
} LogSource;

static void add_source(AuditReader *reader, Str path)
{
    FOR_EACH (LogSource *, known, reader->sources) {
        if (str_equal((*known)->path, path))
            return;
    }
    LogSource *source = ARENA_NEW(reader->arena, LogSource);
    *source = (LogSource){str_copy(reader->arena, path), .is_ours = !reader->sources.count};
    LIST_PUSH(reader->arena, &reader->sources, source);
}

static void add_gap(Arena *scratch, AuditReader *reader, AuditGap gap)
{
    Str run = str_format(scratch, "%lld %.*s", (long long)gap.started_us, STR_ARG(gap.agent_id));
    AuditGap *noted = map_get(&reader->noted_gaps, run);
    if (!noted) {
        noted = ARENA_NEW(reader->arena, AuditGap);
        noted->agent_id = str_copy(reader->arena, gap.agent_id);
        *map_slot(reader->arena, &reader->noted_gaps, str_copy(reader->arena, run)) = noted;
    } else if (gap.last_us <= noted->last_us && gap.counts.unlogged <= noted->counts.unlogged) {
        return;
    }
    gap.agent_id = noted->agent_id;
    AuditGap growth = gap;
    if (gap.first_us == noted->first_us) {
        growth.first_us = noted->last_us;
        growth.counts = audit_counts_minus(gap.counts, noted->counts);
    }
    *noted = gap;
    LIST_PUSH(reader->arena, &reader->gaps, growth);
}

static int compare_latest_first(const void *left_item, const void *right_item)
{
    const AuditGap *left = left_item;
    const AuditGap *right = right_item;
    return (left->first_us < right->first_us) - (left->first_us > right->first_us);
}

void audit_reader_refresh(Arena *scratch, AuditReader *reader)
{
    StrList paths = audit_log_all_paths(scratch, reader->host);
    FOR_EACH (const Str, path, paths) {
        add_source(reader, *path);
        AuditGapList gaps = gap_list(scratch, reader->host, *path);
        FOR_EACH (const AuditGap, gap, gaps)
            add_gap(scratch, reader, *gap);
    }
    if (reader->gaps.count)
        qsort(reader->gaps.items, reader->gaps.count, sizeof(AuditGap), compare_latest_first);
    FOR_EACH (LogSource *, source, reader->sources)
        (*source)->is_at_end = false;
}

/* There is no connection afterwards while there is no log. */
static bool open_source(Arena *arena, LogSource *source, Error *error)
{
    Database *database = &source->database;
    if (database->connection && database_is_in_place(arena, database))
        return true;
    database_close(database);
    if (!database_open_to_read(arena, source->path, source->is_ours, DECISION_MS, database, error))
        return false;
    if (database->files[LOG_FILE_MAIN].inode != source->inode)
        source->after_record = 0;
    source->inode = database->files[LOG_FILE_MAIN].inode;
    return true;
}

static void give_up(AuditReader *reader, LogSource *source, Error error)
{
    error.file = source->path;
    error.cause = str_copy(reader->arena, error.cause);
    if (!source->has_failed)
        LIST_PUSH(reader->arena, &reader->failures, error);
    source->has_failed = true;
    source->is_at_end = true;
    database_close(&source->database);
}

static int compare_starts(const void *left_item, const void *right_item)
{
    const AuditRun *left = left_item;
    const AuditRun *right = right_item;
    return (left->started_us > right->started_us) - (left->started_us < right->started_us);
}

AuditRunList audit_reader_runs(AuditReader *reader)
{
    AuditRunList runs = {0};
    FOR_EACH (LogSource *, source, reader->sources) {
        Database *database = &(*source)->database;
        Error error = {0};
        if (!open_source(reader->arena, *source, &error) ||
            (database->connection && !audit_query_runs(reader->arena, database, &runs, &error)))
            give_up(reader, *source, error);
        if (database->is_guest)
            database_close(database);
    }
    if (runs.count)
        qsort(runs.items, runs.count, sizeof(AuditRun), compare_starts);
    return runs;
}

static void forget_what_was_given(AuditReader *reader)
{
    reader->noted_gaps = (Map){0};
    reader->gaps = (AuditGapList){0};
    FOR_EACH (LogSource *, source, reader->sources)
        (*source)->records.count = 0;
    audit_reader_refresh(reader->arena, reader);
}

AuditRun audit_reader_last_run(AuditReader *reader, Str id_start)
{
    Arena *arena = reader->arena;
    forget_what_was_given(reader);
    AuditRun last = {0};
    LogSource *holder = NULL;
    FOR_EACH (LogSource *, each, reader->sources) {
        LogSource *source = *each;
        Database *database = &source->database;
        AuditRun run = {0};
        Error error = {0};
        if (!open_source(arena, source, &error) ||
            (database->connection &&
             !(audit_query_newest(arena, database, &source->after_record, &error) &&
               audit_query_last_run(arena, database, id_start, &run, &error))))
            give_up(reader, source, error);
        else if (run.agent_id.length && (!holder || run.started_us > last.started_us)) {
            last = run;
            holder = source;
        }
        if (!run.agent_id.length)
            source->after_record = 0; /* its runs are past keeping, and its records may not be */
        if (database->is_guest)
            database_close(database);
    }
    FOR_EACH (const AuditGap, gap, reader->gaps) {
        if (gap->lacks_run && gap->started_us > last.started_us &&
            str_has_prefix(gap->agent_id, id_start)) {
            last = (AuditRun){gap->agent_id, gap->started_us};
            holder = NULL;
        }
    }
    if (holder)
        holder->after_record = last.after_record;
    reader->query.agent_id = last.agent_id;
    return last;
}

static void turn_page(AuditReader *reader, LogSource *source)
{
    Database *database = &source->database;
    Error error = {0};
    arena_reset(&source->page);
    source->records = (AuditRecordList){0};
    source->given = 0;
    if (!open_source(&source->page, source, &error) ||
        (database->connection &&
         !audit_query_next(&source->page, database, &reader->query, &source->after_record,
                           &source->records, &error)))
        give_up(reader, source, error);
    source->is_at_end = !source->records.count;
    /* A guest must open it again to see more, and hosts may outnumber descriptors. */
    if (database->is_guest && source->records.count < AUDIT_PAGE_RECORDS)
        database_close(database);
}

static const AuditRecord *next_record(const LogSource *source)
{
    return source->given < source->records.count ? &source->records.items[source->given] : NULL;
}

static LogSource *find_earliest(const AuditReader *reader)
{
    LogSource *earliest = NULL;
    FOR_EACH (LogSource *, source, reader->sources) {
        const AuditRecord *record = next_record(*source);
        if (record && (!earliest || record->time_us < next_record(earliest)->time_us))
            earliest = *source;
    }
    return earliest;
}

static bool is_wanted(const AuditQuery *query, const AuditGap *gap)
{
    uint64_t plainly_allowed = gap->counts.allowed - gap->counts.observed;
    return gap->counts.unlogged > (query->denied_only ? plainly_allowed : 0) &&
           gap->last_us >= query->since_us &&
           (!query->agent_id.length || str_equal(query->agent_id, gap->agent_id));
}

static void give_gaps(Arena *scratch, AuditReader *reader, int64_t until_us,
                      AuditEntryList *entries)
{
    AuditGapList *gaps = &reader->gaps;
    for (; gaps->count && gaps->items[gaps->count - 1].first_us <= until_us; gaps->count--) {
        const AuditGap *gap = &gaps->items[gaps->count - 1];
        if (is_wanted(&reader->query, gap))
            LIST_PUSH(scratch, entries, (AuditEntry){.gap = gap});
    }
}

AuditEntryList audit_reader_next(Arena *scratch, AuditReader *reader)
{
    FOR_EACH (LogSource *, source, reader->sources) {
        if (!(*source)->is_at_end && !next_record(*source))
            turn_page(reader, *source);
    }
    AuditEntryList entries = {0};
    for (LogSource *source; (source = find_earliest(reader));) {
        const AuditRecord *record = &source->records.items[source->given++];
        give_gaps(scratch, reader, record->time_us, &entries);
        LIST_PUSH(scratch, &entries, (AuditEntry){record});
        if (!next_record(source))
            return entries;
    }
    give_gaps(scratch, reader, INT64_MAX, &entries);
    return entries;
}

void audit_reader_close(AuditReader *reader)
{
    FOR_EACH (LogSource *, source, reader->sources) {
        database_close(&(*source)->database);
        arena_free(&(*source)->page);
    }
}
