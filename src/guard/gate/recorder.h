/* Committing records to the audit log for many threads, without the event loop waiting for any.
 *
 * One thread writes at a time, and takes everything that has queued up into one transaction. That
 * is a waiting caller itself where it can be, and otherwise a thread started on first need.
 *
 * While another process holds the log's lock, an entry waits until its deadline. A denial does not
 * wait: a copy stays in the queue until the lock frees or the recorder closes.
 *
 * A log that is removed or replaced is begun anew. When the fail mode is closed, it takes no more
 * of this run's entries.
 */
#pragma once

#include "guard/audit/log.h"
#include "guard/gate/ledger.h"
#include "guard/gate/mailbox.h"

typedef enum EntryState {
    ENTRY_WAITING,
    ENTRY_COMMITTED,
    ENTRY_DEFERRED, /* a copy is waiting, and counts as not logged until it is written */
    ENTRY_LOST,
} EntryState;

typedef struct RecorderEntry {
    /* The caller sets these and zeroes the rest. The deadline is the decision's, and monotonic. */
    const AuditRecord *records;
    size_t count;
    int64_t deadline_ms;
    bool is_denial;

    EntryState state;
    bool is_refused; /* it is lost, and the fail mode denies its actions */

    bool is_copy;
    MailboxItem *item;
    struct RecorderEntry *next;
} RecorderEntry;

typedef struct Recorder {
    const GateConfig *config;
    Mailbox *mailbox;

    uv_mutex_t mutex; /* guards this group */
    uv_cond_t has_work;
    uv_cond_t has_written;
    RecorderEntry *first;
    RecorderEntry **end;
    bool is_writing;
    bool is_closing;
    bool has_thread;
    uv_thread_t thread;
    RecorderEntry opening;
    bool is_locked_out;       /* the latest attempt met the lock, and another will follow */
    int64_t locked_attempts;  /* how many in a row have */
    int64_t skipped_until_ms; /* until then, only denials are queued */
    Arena copy_arena;
    size_t copy_count;
    size_t copied_bytes;
    int64_t copies_deadline_ms; /* the latest of theirs */
    Ledger ledger;
    int64_t ended_us; /* 0 until the end is noted */
    int exit_status;
    int64_t changed_files;

    /* These belong to whoever is writing. */
    Arena arena;
    AuditLog *log;
    bool has_warned;
    bool has_lost_log;
} Recorder;

void recorder_init(Recorder *recorder, const GateConfig *config, Mailbox *mailbox);

/* Has the log opened in the background. Call it at most once. */
void recorder_open(Recorder *recorder);

/* Blocks while the entry is waiting. Wakes `on_delay`, on this thread, each time that the lock has
 * cost another LEAST_WAIT_MS. */
void recorder_write(Recorder *recorder, RecorderEntry *entry, Waker on_delay);

/* Commits on the caller's thread if that means waiting for no other writer, in this process or
 * another. It may still wait for the disk. When it returns false, nothing has happened. */
bool recorder_try_write(Recorder *recorder, RecorderEntry *entry);

/* Returns at once, and posts `item` when the entry is no longer waiting. */
void recorder_submit(Recorder *recorder, RecorderEntry *entry, MailboxItem *item);

/* Only remembers it. Closing stores it with the run, unless another process holds on to the log.
 */
void recorder_note_end(Recorder *recorder, int exit_status, int64_t changed_files);

GateCounts recorder_counts(Recorder *recorder);

/* Waits for the lock until the last deadline of the deferred entries. Returns the counts of all
 * entries. */
GateCounts recorder_close(Recorder *recorder);
