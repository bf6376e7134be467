/* The runs inside a confined run. Each gets a mark for its programs to carry, and is then asked
 * about what they attempt. Its gate's port is open to all in the run, since that gate is itself
 * confined and can reach nothing that they could not. Any thread may call these. */
#pragma once

#include "guard/gate/mailbox.h"
#include "net/dialer.h"

#include <stdatomic.h>

enum { INNER_RUN_LIMIT = 256, INNER_KEY_SIZE = 64 };

typedef struct InnerRun {
    uint64_t mark; /* 0 for none */
    int process_id;
    int port;
    uint64_t listener; /* the system's name for that socket */
    char key[INNER_KEY_SIZE];
} InnerRun;

typedef struct InnerRuns {
    Mailbox *mailbox;
    Dialer *dialer;
    uint64_t ceiling;
    atomic_uint_fast64_t admitted_count;

    uv_mutex_t mutex;
    InnerRun runs[INNER_RUN_LIMIT];
} InnerRuns;

void inner_runs_init(InnerRuns *inner_runs, Mailbox *mailbox, Dialer *dialer);
void inner_runs_close(InnerRuns *inner_runs);

/* Fails unless it is a process of this run that listens on that port of 127.0.0.1. */
bool inner_runs_admit(InnerRuns *inner_runs, Arena *arena, int port, Str key, uint64_t *mark,
                      Error *error);

/* Whether the very socket that was admitted still listens there. */
bool inner_runs_have_port(InnerRuns *inner_runs, int port);

/* Whether the process belongs to an inner run. One that has ended is given with no port. */
bool inner_runs_find(InnerRuns *inner_runs, int process_id, InnerRun *run);

/* Blocks, so not on the loop. Empty when there is no answer. */
Str inner_runs_ask(InnerRuns *inner_runs, Arena *arena, const InnerRun *run, Str question);
