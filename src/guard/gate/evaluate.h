/* The evaluate call's JSON, which the HTTP route and the private channels share. */
#pragma once

#include "base/buffer.h"
#include "guard/gate/judge.h"

#define EVALUATE_PATH "/admin/api/v1/policy/evaluate"

/* The request's fields for GateQuery's members of the same names. */
#define EVALUATE_SILENCE "silence_ms"
#define EVALUATE_TIME_LEFT "time_left_ms"
#define EVALUATE_PATIENCE "patience_ms"

/* A PromptReport. */
#define EVALUATE_PROMPT "prompt"

/* What only a supervisor knows of an action. */
#define EVALUATE_KERNEL "kernel"

/* "Still deciding", on a channel and over HTTP. */
#define EVALUATE_INTERIM_LINE "{\"decision\":\"pending\"}\n"
#define EVALUATE_INTERIM_HEAD "HTTP/1.1 102 Processing\r\n\r\n"

/* The same while a person is being asked. A client that then loses the gate must deny. */
#define EVALUATE_ASKING_LINE "{\"decision\":\"pending\",\"asking\":true}\n"
#define EVALUATE_ASKING_PHRASE "Asking"
#define EVALUATE_ASKING_HEAD "HTTP/1.1 102 " EVALUATE_ASKING_PHRASE "\r\n\r\n"

enum { EVALUATE_SIZE_LIMIT = 8 * 1024 * 1024, EVALUATE_ACTION_LIMIT = 1024 };

/* Never fails: a body that is too large or cannot be understood gives a refused query. */
GateQuery evaluate_read(Arena *arena, Str body);

/* A query that is denied unread. */
GateQuery evaluate_refuse(Arena *arena, Str reason);
GateQuery evaluate_refuse_key(Arena *arena);
GateQuery evaluate_refuse_size(Arena *arena);

/* One line of JSON, without a line break. */
void evaluate_write_answer(Buffer *out, const GateQuery *query);
