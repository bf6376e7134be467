/* The answers that still hold. Any thread may call these.
 *
 * One action is judged several times: as a tool call, by the Python or Node hook, by the proxy and
 * by the kernel. So an answer leaves a pass for the stages that follow the one that asked.
 */
#pragma once

#include "guard/gate/user_answer.h"
#include "guard/policy/question.h"

#include <uv.h>

typedef enum Stage {
    STAGE_NONE,
    STAGE_TOOL_CALL,
    STAGE_HTTP_CLIENT,
    STAGE_RUNTIME,
    STAGE_SYSTEM, /* the kernel, and the proxy's CONNECT */
    STAGE_PROXIED_REQUEST,
} Stage;

/* Who met a question. */
typedef struct Asker {
    Stage stage;
    int process_id; /* 0 unless the kernel told it */
    Str call;       /* the tool call's id, where its end will be reported */
} Asker;

typedef struct Passes {
    uv_mutex_t mutex;
    struct Pass *newest;
} Passes;

void passes_init(Passes *passes);
void passes_free(Passes *passes);

Asker asker_of(const ActionRequest *request);

/* A tool call's passes last until it ends, and others' for ONCE_MS. A refusal leaves one only for
 * a process, which may go on to the next folder of its PATH or the next address of a host. */
void passes_grant(Passes *passes, QuestionList questions, UserAnswer answer, Asker asker);

/* An empty id stands for all calls that have none. */
void passes_end_call(Passes *passes, Str call);

typedef enum PassUse { PASS_LOOK_FOR_LASTING, PASS_LOOK, PASS_USE_UP } PassUse;

/* USER_NOT_ASKED unless each of the questions, which have their actions, has a pass. */
UserAnswer passes_find(Passes *passes, QuestionList questions, PassUse use);
