#include "guard/gate/recorder.h"

#include "catalog/deadline.h"
#include "guard/gate/inner_records.h"
#include "platform/clock.h"
#include "platform/thread.h"

enum { COPIED_BYTES_LIMIT = 16 * 1024 * 1024 };

void recorder_init(Recorder *recorder, const GateConfig *config, Mailbox *mailbox)
{
    *recorder = (Recorder){config, mailbox, .end = &recorder->first};
    ledger_init(&recorder->ledger, config, clock_wall_us());
    uv_mutex_init(&recorder->mutex);
    uv_cond_init(&recorder->has_work);
    uv_cond_init(&recorder->has_written);
}

/* Windows lets nobody remove a file that SQLite has open. */
static bool is_log_gone(Recorder *recorder)
{
    return recorder->log && recorder->config->host->os != OS_WINDOWS &&
           !audit_log_is_in_place(&recorder->arena, recorder->log);
}

static void drop_log(Recorder *recorder)
{
    const GateConfig *config = recorder->config;
    audit_log_close(recorder->log);
    recorder->log = NULL;
    if (!recorder->has_lost_log && config->on_notice)
        config->on_notice(str_format(&recorder->arena,
                                     "%.*s was removed or replaced during the run",
                                     STR_ARG(config->log_path)),
                          config->notice_context);
    recorder->has_lost_log = true;
}

/* How much of the run a log has, after another was lost, is found by counting. */
static void open_log(Recorder *recorder, bool is_replacement, Error *error)
{
    const GateConfig *config = recorder->config;
    Ledger *ledger = &recorder->ledger;
    AuditRun run = {config->agent_id,    ledger->gap.started_us,
                    config->command,     config->host->working_directory,
                    config->confinement, config->keeping,
                    config->policy_file};
    AuditCounts held = {0};
    recorder->log = audit_log_open(&recorder->arena, config->log_path, run, LEAST_WAIT_MS,
                                   recorder->has_lost_log ? &held : NULL, error);
    uv_mutex_lock(&recorder->mutex);
    ledger->logged = held;
    ledger->gap.lacks_run = !recorder->log;
    if (is_replacement) {
        ledger->gap.cause = GAP_REMOVED;
        ledger_widen_gap(ledger, run.started_us, clock_wall_us());
        ledger_publish(ledger);
    }
    uv_mutex_unlock(&recorder->mutex);
}

static bool refuses_entries(const Recorder *recorder)
{
    return recorder->has_lost_log && recorder->config->fail_mode == FAIL_CLOSED;
}

static bool append(Recorder *recorder, const RecorderEntry *batch, Error *error)
{
    Arena *arena = &recorder->arena;
    RecordBatch records = {0};
    for (const RecorderEntry *entry = batch; entry; entry = entry->next) {
        for (size_t index = 0; index < entry->count; index++)
            LIST_PUSH(arena, &records, entry->records[index]);
    }
    if (recorder->config->confiner.address.length)
        return inner_records_send(arena, recorder->config, records, error);
    bool is_gone = is_log_gone(recorder);
    if (is_gone)
        drop_log(recorder);
    if (!recorder->log)
        open_log(recorder, is_gone, error);
    if (batch && refuses_entries(recorder))
        return fail(arena, error, "it was removed or replaced; start the run again");
    return recorder->log &&
           (records.count == 0 || audit_log_append(arena, recorder->log, records.items,
                                                   records.count, LEAST_WAIT_MS, error));
}

static void warn_once(Recorder *recorder, const Error *error)
{
    const GateConfig *config = recorder->config;
    if (recorder->has_warned || !config->on_notice)
        return;
    recorder->has_warned = true;
    Str cause = error_describe(&recorder->arena, error);
    const char *effect = config->fail_mode == FAIL_OPEN ? "allowed actions go ahead unrecorded"
                                                        : "actions are denied";
    config->on_notice(str_format(&recorder->arena, "cannot write the audit log, so %s: %.*s",
                                 effect, STR_ARG(cause)),
                      config->notice_context);
}

/* From here on, static functions are called with the mutex held. */

static void push(Recorder *recorder, RecorderEntry *entry)
{
    entry->next = NULL;
    *recorder->end = entry;
    recorder->end = &entry->next;
}

static RecorderEntry *take_queue(Recorder *recorder)
{
    RecorderEntry *first = recorder->first;
    recorder->first = NULL;
    recorder->end = &recorder->first;
    return first;
}

/* A gap is noted before the entry's caller hears of it, as a record would have been. */
static void account_for(Recorder *recorder, RecorderEntry *entry, EntryState state)
{
    Ledger *ledger = &recorder->ledger;
    entry->state = state;
    entry->is_refused = state == ENTRY_LOST && recorder->config->fail_mode == FAIL_CLOSED;
    AuditCounts counts = {0};
    for (size_t index = 0; index < entry->count; index++) {
        const AuditRecord *record = &entry->records[index];
        counts = audit_counts_plus(
            counts, entry->is_refused ? (AuditCounts){.denied = 1}
                                      : audit_counts_of(record->decision, record->is_observed));
    }
    if (state == ENTRY_COMMITTED)
        ledger->logged = audit_counts_plus(ledger->logged, counts);
    if (entry->is_copy || !entry->count)
        return;
    ledger->decided = audit_counts_plus(ledger->decided, counts);
    if (state != ENTRY_COMMITTED) {
        ledger_widen_gap(ledger, entry->records->time_us, entry->records->time_us);
        ledger_publish(ledger);
    }
}

/* The entry may be gone once this returns. */
static void settle(Recorder *recorder, RecorderEntry *entry, EntryState state)
{
    account_for(recorder, entry, state);
    if (entry->is_copy) {
        if (--recorder->copy_count == 0) {
            arena_free(&recorder->copy_arena);
            recorder->copied_bytes = 0;
        }
    } else if (entry->item) {
        mailbox_post(recorder->mailbox, entry->item);
    }
}

static bool push_copy(Recorder *recorder, const RecorderEntry *entry)
{
    if (recorder->copied_bytes >= COPIED_BYTES_LIMIT)
        return false;
    Arena *arena = &recorder->copy_arena;
    AuditRecord *records = ARENA_ARRAY(arena, AuditRecord, entry->count);
    for (size_t index = 0; index < entry->count; index++) {
        records[index] = entry->records[index];
        recorder->copied_bytes += sizeof(AuditRecord) + audit_record_own(arena, &records[index]);
    }
    RecorderEntry *copy = ARENA_NEW(arena, RecorderEntry);
    *copy = *entry;
    copy->records = records;
    copy->is_copy = true;
    recorder->copy_count++;
    if (entry->deadline_ms > recorder->copies_deadline_ms)
        recorder->copies_deadline_ms = entry->deadline_ms;
    push(recorder, copy);
    return true;
}

/* Queues the entry, unless it is known already that it should not wait. */
static void admit(Recorder *recorder, RecorderEntry *entry)
{
    if (entry->is_denial && !entry->is_copy && recorder->is_locked_out)
        settle(recorder, entry, push_copy(recorder, entry) ? ENTRY_DEFERRED : ENTRY_LOST);
    else if (!entry->is_denial && clock_monotonic_ms() < recorder->skipped_until_ms)
        settle(recorder, entry, ENTRY_LOST);
    else
        push(recorder, entry);
}

static bool is_overdue(const Recorder *recorder, const RecorderEntry *entry, int64_t now_ms)
{
    if (!entry->is_denial)
        return now_ms >= entry->deadline_ms;
    return recorder->is_closing && now_ms >= entry->deadline_ms &&
           now_ms >= recorder->copies_deadline_ms;
}

/* After an attempt that met the lock. Says whether any entry was given up. */
static bool requeue(Recorder *recorder, RecorderEntry *batch)
{
    RecorderEntry **end = &batch;
    while (*end)
        end = &(*end)->next;
    *end = take_queue(recorder);
    recorder->is_locked_out = true;
    /* Counted in attempts: the clock also runs during an advisor's call, or while we are stopped.
     */
    int64_t locked_ms = ++recorder->locked_attempts * LEAST_WAIT_MS;
    int64_t now_ms = clock_monotonic_ms();
    bool has_given_up = false;
    while (batch) {
        RecorderEntry *entry = batch;
        batch = entry->next;
        if (!is_overdue(recorder, entry, now_ms)) {
            admit(recorder, entry);
            continue;
        }
        /* For as long again, so that a lock that stays does not cost every action a full wait. */
        if (now_ms >= recorder->skipped_until_ms)
            recorder->skipped_until_ms =
                now_ms + (locked_ms < DECISION_MS ? locked_ms : DECISION_MS);
        settle(recorder, entry, ENTRY_LOST);
        has_given_up = true;
    }
    recorder->is_locked_out = recorder->first != NULL;
    if (!recorder->is_locked_out)
        recorder->locked_attempts = 0;
    return has_given_up;
}

static void settle_all(Recorder *recorder, RecorderEntry *batch, EntryState state)
{
    recorder->is_locked_out = false;
    recorder->locked_attempts = 0;
    recorder->skipped_until_ms = 0;
    while (batch) {
        RecorderEntry *entry = batch;
        batch = entry->next;
        settle(recorder, entry, state);
    }
}

static GapCause cause_of(const Recorder *recorder, const Error *error, bool has_met_lock)
{
    if (refuses_entries(recorder) || (recorder->has_lost_log && !recorder->log))
        return GAP_REMOVED;
    if (error->code == ERROR_CODE_DISK_FULL)
        return GAP_DISK_FULL;
    if (error->code == ERROR_CODE_DAMAGED)
        return GAP_DAMAGED;
    return has_met_lock ? GAP_LOCKED : GAP_UNWRITABLE;
}

/* One attempt, during which it lets go of the mutex. */
static void write_queue(Recorder *recorder)
{
    RecorderEntry *batch = take_queue(recorder);
    recorder->is_writing = true;
    uv_mutex_unlock(&recorder->mutex);
    Error error = {0};
    int64_t start_ms = clock_monotonic_ms();
    bool is_committed = append(recorder, batch, &error);
    bool has_met_lock = !is_committed && clock_monotonic_ms() - start_ms >= LEAST_WAIT_MS;
    uv_mutex_lock(&recorder->mutex);

    if (!is_committed)
        recorder->ledger.gap.cause = cause_of(recorder, &error, has_met_lock);
    if (!has_met_lock)
        settle_all(recorder, batch, is_committed ? ENTRY_COMMITTED : ENTRY_LOST);
    if (has_met_lock ? requeue(recorder, batch) : !is_committed) {
        uv_mutex_unlock(&recorder->mutex);
        warn_once(recorder, &error);
        uv_mutex_lock(&recorder->mutex);
    }
    ledger_publish(&recorder->ledger);
    arena_reset(&recorder->arena);
    recorder->is_writing = false;
    uv_cond_broadcast(&recorder->has_written);
    if (recorder->first)
        uv_cond_signal(&recorder->has_work);
}

static void run_writer(void *context)
{
    Recorder *recorder = context;
    uv_mutex_lock(&recorder->mutex);
    while (recorder->first || !recorder->is_closing) {
        if (recorder->first && !recorder->is_writing)
            write_queue(recorder);
        else
            uv_cond_wait(&recorder->has_work, &recorder->mutex);
    }
    uv_mutex_unlock(&recorder->mutex);
}

static bool start_writer(Recorder *recorder)
{
    if (!recorder->has_thread)
        recorder->has_thread = thread_start(&recorder->thread, run_writer, recorder);
    return recorder->has_thread;
}

static void write_or_wait(Recorder *recorder)
{
    if (recorder->is_writing)
        uv_cond_wait(&recorder->has_written, &recorder->mutex);
    else
        write_queue(recorder);
}

void recorder_write(Recorder *recorder, RecorderEntry *entry, Waker on_delay)
{
    uv_mutex_lock(&recorder->mutex);
    admit(recorder, entry);
    while (entry->state == ENTRY_WAITING) {
        write_or_wait(recorder);
        if (entry->state == ENTRY_WAITING && recorder->is_locked_out) {
            uv_mutex_unlock(&recorder->mutex);
            on_delay.wake(on_delay.owner);
            uv_mutex_lock(&recorder->mutex);
        }
    }
    if (entry->state == ENTRY_DEFERRED)
        start_writer(recorder);
    uv_mutex_unlock(&recorder->mutex);
}

bool recorder_try_write(Recorder *recorder, RecorderEntry *entry)
{
    uv_mutex_lock(&recorder->mutex);
    if (!recorder->is_writing && !recorder->first && recorder->log) {
        if (!refuses_entries(recorder) && !is_log_gone(recorder) &&
            audit_log_append(&recorder->arena, recorder->log, entry->records, entry->count, 0,
                             NULL))
            account_for(recorder, entry, ENTRY_COMMITTED);
        arena_reset(&recorder->arena);
    }
    uv_mutex_unlock(&recorder->mutex);
    return entry->state == ENTRY_COMMITTED;
}

void recorder_submit(Recorder *recorder, RecorderEntry *entry, MailboxItem *item)
{
    uv_mutex_lock(&recorder->mutex);
    entry->item = item;
    admit(recorder, entry);
    /* With no thread to be had, a stall is better than a lost record. */
    while (!start_writer(recorder) && entry->state == ENTRY_WAITING)
        write_or_wait(recorder);
    uv_mutex_unlock(&recorder->mutex);
    uv_cond_signal(&recorder->has_work);
}

void recorder_open(Recorder *recorder)
{
    recorder->opening = (RecorderEntry){.deadline_ms = clock_monotonic_ms() + DECISION_MS};
    recorder_submit(recorder, &recorder->opening, NULL);
}

void recorder_note_end(Recorder *recorder, int exit_status, int64_t changed_files)
{
    uv_mutex_lock(&recorder->mutex);
    recorder->ended_us = clock_wall_us();
    recorder->exit_status = exit_status;
    recorder->changed_files = changed_files;
    uv_mutex_unlock(&recorder->mutex);
}

GateCounts recorder_counts(Recorder *recorder)
{
    uv_mutex_lock(&recorder->mutex);
    GateCounts counts = ledger_counts(&recorder->ledger);
    uv_mutex_unlock(&recorder->mutex);
    return counts;
}

GateCounts recorder_close(Recorder *recorder)
{
    uv_mutex_lock(&recorder->mutex);
    recorder->is_closing = true;
    uv_mutex_unlock(&recorder->mutex);
    uv_cond_signal(&recorder->has_work);
    if (recorder->has_thread)
        uv_thread_join(&recorder->thread);
    else
        run_writer(recorder);
    uv_mutex_lock(&recorder->mutex);
    if (is_log_gone(recorder))
        write_queue(recorder);
    uv_mutex_unlock(&recorder->mutex);
    if (recorder->log && recorder->ended_us)
        audit_log_end_run(recorder->log, recorder->ended_us, recorder->exit_status,
                          recorder->changed_files);
    audit_log_close(recorder->log);
    arena_free(&recorder->arena);
    uv_cond_destroy(&recorder->has_written);
    uv_cond_destroy(&recorder->has_work);
    uv_mutex_destroy(&recorder->mutex);
    return ledger_close(&recorder->ledger);
}
