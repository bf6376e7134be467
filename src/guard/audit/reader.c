#include "guard/audit/reader.h"

#include "catalog/deadline.h"
#include "guard/audit/log.h"
#include "platform/path.h"

#include <stdlib.h>

typedef struct LogSource {
    Str path;
    bool is_ours; /* this host's */
    LogOrigin origin;
    Database database;
    AuditMark after;
    bool is_at_end;
    bool has_failed;
    Arena page;
    AuditRecordList records;
    size_t given; /* of those */
} LogSource;

typedef struct NewGap {
    AuditGap growth;
    AuditGap whole;
    const LogSource *source;
} NewGap;

static LogSource *find_source(Arena *scratch, AuditReader *reader, Str path)
{
    FOR_EACH (LogSource *, known, reader->sources) {
        if (str_equal((*known)->path, path))
            return *known;
    }
    Arena *arena = reader->arena;
    LogSource *source = ARENA_NEW(arena, LogSource);
    source->path = str_copy(arena, path);
    source->is_ours = str_equal(path, audit_log_path(scratch, reader->host));
    source->origin.name = path_below(host_state_folder(scratch, reader->host), source->path);
    source->origin.host = source->is_ours ? host_name(arena) : STR_EMPTY;
    LIST_PUSH(arena, &reader->sources, source);
    return source;
}

void audit_reader_skip_records(AuditReader *reader, Str log_name, AuditMark mark)
{
    Arena *arena = reader->arena;
    Str path = path_join(arena, host_state_folder(arena, reader->host), log_name);
    if (str_list_contains(audit_log_all_paths(arena, reader->host), path))
        find_source(arena, reader, path)->after = mark;
}

/* What is known of the same run's gap: nothing, at first. */
static AuditGap *find_noted(Arena *scratch, AuditReader *reader, const AuditGap *gap)
{
    Str run = str_format(scratch, "%lld %.*s", (long long)gap->started_us, STR_ARG(gap->agent_id));
    AuditGap *noted = map_get(&reader->noted_gaps, run);
    if (!noted) {
        noted = ARENA_NEW(reader->arena, AuditGap);
        *noted = (AuditGap){str_copy(reader->arena, gap->agent_id), .first_us = -1, .last_us = -1};
        *map_slot(reader->arena, &reader->noted_gaps, str_copy(reader->arena, run)) = noted;
    }
    return noted;
}

void audit_reader_skip_gap(AuditReader *reader, AuditGap gap)
{
    AuditGap *noted = find_noted(reader->arena, reader, &gap);
    gap.agent_id = noted->agent_id;
    *noted = gap;
}

static void add_gap(Arena *scratch, AuditReader *reader, const LogSource *source, AuditGap gap)
{
    AuditGap *noted = find_noted(scratch, reader, &gap);
    if (gap.last_us <= noted->last_us && gap.counts.unlogged <= noted->counts.unlogged)
        return;
    gap.agent_id = noted->agent_id;
    AuditGap growth = gap;
    if (gap.first_us == noted->first_us) {
        growth.first_us = noted->last_us;
        growth.counts = audit_counts_minus(gap.counts, noted->counts);
    }
    *noted = gap;
    LIST_PUSH(reader->arena, &reader->gaps, (NewGap){growth, gap, source});
}

static int compare_latest_first(const void *left_item, const void *right_item)
{
    int64_t left = ((const NewGap *)left_item)->growth.first_us;
    int64_t right = ((const NewGap *)right_item)->growth.first_us;
    return (left < right) - (left > right);
}

void audit_reader_refresh(Arena *scratch, AuditReader *reader)
{
    StrList paths = audit_log_all_paths(scratch, reader->host);
    FOR_EACH (const Str, path, paths) {
        LogSource *source = find_source(scratch, reader, *path);
        Str owner = source->origin.user.length ? STR_EMPTY : host_file_owner(scratch, *path);
        if (owner.length)
            source->origin.user = str_copy(reader->arena, owner);
        AuditGapList gaps = gap_list(scratch, reader->host, *path);
        FOR_EACH (const AuditGap, gap, gaps)
            add_gap(scratch, reader, source, *gap);
    }
    if (reader->gaps.count)
        qsort(reader->gaps.items, reader->gaps.count, sizeof(NewGap), compare_latest_first);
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
    if (!database->connection)
        return true;
    AuditMark found;
    if (!audit_query_mark(arena, database, source->after.id, &found, error))
        return false;
    /* The log was begun anew, or that record and all before it are past keeping. */
    if (found.id != source->after.id || found.time_us != source->after.time_us)
        source->after = (AuditMark){0};
    return true;
}

static void give_up(AuditReader *reader, LogSource *source, Error error)
{
    if (!source->has_failed) {
        error.file = source->path;
        error.cause = str_copy(reader->arena, error.cause);
        LIST_PUSH(reader->arena, &reader->failures, error);
    }
    source->has_failed = true;
    source->is_at_end = true;
    database_close(&source->database);
}

static void presume(const LogSource *source, Str *user, Str *host)
{
    if (!user->length) {
        *user = source->origin.user;
        *host = source->origin.host;
    }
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
        size_t index = runs.count;
        if (!open_source(reader->arena, *source, &error) ||
            (database->connection && !audit_query_runs(reader->arena, database, &runs, &error)))
            give_up(reader, *source, error);
        for (; index < runs.count; index++)
            presume(*source, &runs.items[index].user, &runs.items[index].host);
        if (database->is_guest)
            database_close(database);
    }
    FOR_EACH (const NewGap, gap, reader->gaps) {
        if (gap->whole.lacks_run)
            LIST_PUSH(reader->arena, &runs, (AuditRun){gap->whole.agent_id, gap->whole.started_us});
    }
    if (runs.count)
        qsort(runs.items, runs.count, sizeof(AuditRun), compare_starts);
    return runs;
}

static void forget_what_was_given(AuditReader *reader)
{
    reader->noted_gaps = (Map){0};
    reader->gaps.count = 0;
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
    AuditMark start = {0};
    FOR_EACH (LogSource *, each, reader->sources) {
        LogSource *source = *each;
        Database *database = &source->database;
        AuditRun run = {0};
        AuditMark run_start = {0};
        Error error = {0};
        if (!open_source(arena, source, &error) ||
            (database->connection &&
             !(audit_query_mark(arena, database, INT64_MAX, &source->after, &error) &&
               audit_query_last_run(arena, database, id_start, &run, &error) &&
               audit_query_mark(arena, database, run.after_record, &run_start, &error))))
            give_up(reader, source, error);
        else if (run.agent_id.length && (!holder || run.started_us > last.started_us)) {
            last = run;
            holder = source;
            start = run_start;
            presume(source, &last.user, &last.host);
        }
        if (!run.agent_id.length)
            source->after = (AuditMark){0}; /* its records may outlast its runs */
        if (database->is_guest)
            database_close(database);
    }
    FOR_EACH (const NewGap, each, reader->gaps) {
        const AuditGap *gap = &each->whole;
        if (gap->lacks_run && gap->started_us > last.started_us &&
            str_has_prefix(gap->agent_id, id_start)) {
            last = (AuditRun){gap->agent_id, gap->started_us};
            holder = NULL;
        }
    }
    if (holder)
        holder->after = start;
    reader->query.agent_id = last.agent_id;
    return last;
}

bool audit_reader_only_run(AuditReader *reader, Str id_start, AuditRun *run, Error *error)
{
    Arena *arena = reader->arena;
    *run = audit_reader_last_run(reader, id_start);
    if (!run->agent_id.length && reader->failures.count)
        return fail_with(error, reader->failures.items[0]);
    if (!run->agent_id.length)
        return fail(arena, error,
                    "the log has no run '%.*s'; 'sentinel-env audit --all' shows their ids",
                    STR_ARG(id_start));
    AuditRunList runs = audit_reader_runs(reader);
    FOR_EACH (const AuditRun, other, runs) {
        if (str_has_prefix(other->agent_id, id_start) && !str_equal(other->agent_id, run->agent_id))
            return fail(arena, error,
                        "'%.*s' starts the ids of several runs, such as %.*s and %.*s",
                        STR_ARG(id_start), STR_ARG(other->agent_id), STR_ARG(run->agent_id));
    }
    return true;
}

static void turn_page(AuditReader *reader, LogSource *source)
{
    Database *database = &source->database;
    Error error = {0};
    arena_reset(&source->page);
    source->records = (AuditRecordList){0};
    source->given = 0;
    if (!open_source(&source->page, source, &error) ||
        (database->connection && !audit_query_next(&source->page, database, &reader->query,
                                                   &source->after, &source->records, &error)))
        give_up(reader, source, error);
    FOR_EACH (AuditRecord, record, source->records)
        presume(source, &record->user, &record->host);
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
    for (; reader->gaps.count; reader->gaps.count--) {
        const NewGap *gap = &reader->gaps.items[reader->gaps.count - 1];
        if (gap->growth.first_us > until_us)
            return;
        if (is_wanted(&reader->query, &gap->growth))
            LIST_PUSH(scratch, entries,
                      (AuditEntry){NULL, &gap->growth, &gap->whole, &gap->source->origin});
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
        LIST_PUSH(scratch, &entries, (AuditEntry){record, .log = &source->origin});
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
