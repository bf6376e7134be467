/* The questions that are waiting for `sentinel-env approve`. It belongs to the gate's loop. */
#pragma once

#include "guard/gate/passes.h"
#include "guard/gate/recorder.h"
#include "net/connection.h"

#include <stdatomic.h>

/* The caller's memory, which must last until it is woken. */
typedef struct Petition {
    const Decision *decision; /* the first that asks */
    QuestionList questions;
    int64_t wait_ms;
    const atomic_bool *has_left; /* may be NULL */
    const Connection *client;    /* likewise */
    Waker waker;

    /* By then it has its passes. USER_NOT_ASKED when it has left: the desk logs that itself, unless
     * the same question is put again in a moment. */
    UserAnswer answer;
} Petition;

typedef struct Desk {
    const GateConfig *config;
    Passes *passes;
    Recorder *recorder;
    uv_timer_t timer;
    Ring inquiries;
    size_t count;
    bool is_closed;
} Desk;

void desk_init(Desk *desk, uv_loop_t *loop);

/* False when the question cannot be put. Otherwise it wakes the caller later. */
bool desk_ask(Desk *desk, Arena *scratch, Petition *petition);

/* What is still open meets with silence. */
void desk_close(Desk *desk);
