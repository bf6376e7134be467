#include "guard/confine/journal.h"

#include "catalog/deadline.h"
#include "platform/clock.h"
#include "platform/thread.h"

enum {
    PATIENCE_NS = 50 * 1000 * 1000,
    USUAL_BATCH = 512,
    /* Past either, whoever adds must do the writing, which keeps memory bounded. */
    LARGEST_BATCH = 8192,
    LARGEST_BATCH_BYTES = 16 * 1024 * 1024,
};

/* The part of a decision that a record is made from. */
typedef struct Entry {
    struct Entry *next;
    int64_t time_us;
    int process_id;
    Access access;
    Str type;
    Str name;
    Str actor;
    Str target;
    Str path; /* of a rename or link, as is the next */
    Str new_path;
    Str reason;
    StrList argv;
    Str rule_name; /* the policy's own text, as is the next */
    Str policy_file;
} Entry;

typedef struct Batch {
    Arena arena;
    Entry *first;
    Entry *last;
    size_t count;
} Batch;

struct Journal {
    Judge *judge;

    uv_mutex_t mutex; /* guards this group */
    uv_cond_t has_entries;
    Batch filling;
    bool has_thread;
    bool is_closing;
    uv_thread_t thread;

    uv_mutex_t writing; /* taken first, and guards the rest */
    Batch spare;
};

static AuditRecord record_of(Arena *arena, const GateConfig *config, const Entry *entry)
{
    ActionRequest request = {
        STR(SOURCE_KERNEL),
        .name = entry->name,
        .path = entry->path,
        .new_path = entry->new_path,
        .actor = entry->actor,
        .is_exact = true,
        .process_id = entry->process_id,
    };
    Decision decision = {
        RULING_ALLOW,
        entry->rule_name,
        .policy_file = entry->policy_file,
        .reason = entry->reason,
        .action = {&request, entry->type, entry->target, entry->access, .argv = entry->argv,
                   .line = entry->argv.count ? entry->target : STR_EMPTY},
    };
    AuditRecord record = audit_record_from(arena, config->secrets, &decision);
    record.time_us = entry->time_us;
    record.agent_id = config->agent_id;
    return record;
}

static void keep_waiting(void *owner)
{
    (void)owner;
}

void journal_flush(Journal *journal)
{
    uv_mutex_lock(&journal->writing);
    uv_mutex_lock(&journal->mutex);
    Batch batch = journal->filling;
    journal->filling = journal->spare;
    uv_mutex_unlock(&journal->mutex);

    if (batch.count) {
        AuditRecord *records = ARENA_ARRAY(&batch.arena, AuditRecord, batch.count);
        AuditRecord *record = records;
        for (const Entry *entry = batch.first; entry; entry = entry->next)
            *record++ = record_of(&batch.arena, journal->judge->config, entry);
        RecorderEntry all = {records, batch.count, clock_monotonic_ms() + DECISION_MS};
        recorder_write(&journal->judge->recorder, &all, (Waker){keep_waiting});
    }
    arena_reset(&batch.arena);
    journal->spare = (Batch){batch.arena};
    uv_mutex_unlock(&journal->writing);
}

static void run_writer(void *context)
{
    Journal *journal = context;
    uv_mutex_lock(&journal->mutex);
    while (!journal->is_closing) {
        if (!journal->filling.count) {
            uv_cond_wait(&journal->has_entries, &journal->mutex);
            continue;
        }
        if (journal->filling.count < USUAL_BATCH)
            (void)uv_cond_timedwait(&journal->has_entries, &journal->mutex, PATIENCE_NS);
        uv_mutex_unlock(&journal->mutex);
        journal_flush(journal);
        uv_mutex_lock(&journal->mutex);
    }
    uv_mutex_unlock(&journal->mutex);
}

Journal *journal_create(Arena *arena, Judge *judge)
{
    Journal *journal = ARENA_NEW(arena, Journal);
    journal->judge = judge;
    uv_mutex_init(&journal->mutex);
    uv_mutex_init(&journal->writing);
    uv_cond_init(&journal->has_entries);
    journal->has_thread = thread_start(&journal->thread, run_writer, journal);
    return journal;
}

static Entry *copy_entry(Arena *arena, const Decision *decision, int64_t time_us)
{
    const Action *action = &decision->action;
    const ActionRequest *request = action->request;
    Entry *entry = ARENA_NEW(arena, Entry);
    *entry = (Entry){
        .time_us = time_us,
        .process_id = request->process_id,
        .access = action->access,
        .type = str_copy(arena, action->type),
        .name = str_copy(arena, request->name),
        .actor = str_copy(arena, request->actor),
        .target = str_copy(arena, action->target),
        .reason = str_copy(arena, decision->reason),
        .rule_name = decision->rule_name,
        .policy_file = decision->policy_file,
    };
    if (request->new_path.length) {
        entry->path = str_copy(arena, request->path);
        entry->new_path = str_copy(arena, request->new_path);
    }
    FOR_EACH (const Str, word, action->argv)
        LIST_PUSH(arena, &entry->argv, str_copy(arena, *word));
    return entry;
}

void journal_add(Journal *journal, const Decision *decision, int64_t time_us)
{
    uv_mutex_lock(&journal->mutex);
    Batch *batch = &journal->filling;
    Entry *entry = copy_entry(&batch->arena, decision, time_us);
    *(batch->last ? &batch->last->next : &batch->first) = entry;
    batch->last = entry;
    if (++batch->count == 1 || batch->count == USUAL_BATCH)
        uv_cond_signal(&journal->has_entries);
    bool must_write = !journal->has_thread || batch->count >= LARGEST_BATCH ||
                      arena_size(&batch->arena) >= LARGEST_BATCH_BYTES;
    uv_mutex_unlock(&journal->mutex);
    if (must_write)
        journal_flush(journal);
}

void journal_close(Journal *journal)
{
    uv_mutex_lock(&journal->mutex);
    journal->is_closing = true;
    uv_cond_signal(&journal->has_entries);
    uv_mutex_unlock(&journal->mutex);
    if (journal->has_thread)
        uv_thread_join(&journal->thread);
    journal_flush(journal);
    arena_free(&journal->filling.arena);
    arena_free(&journal->spare.arena);
}
