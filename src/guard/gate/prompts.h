/* What the gate believes of an agent's own prompt. Any thread may call these.
 *
 * Every process of a run has its key, and so can pass itself off as the agent's hook. An agent that
 * reports its user's answers therefore makes up a secret before its first tool call, and shows that
 * with each. Of any other agent, a Yes is presumed, since a No would not start the call.
 */
#pragma once

#include "formats/value.h"
#include "guard/gate/gate.h"
#include "guard/gate/passes.h"

/* In an evaluate call that repeats a tool call, and as the body of GATE_PROMPTS_PATH. */
typedef struct PromptReport {
    Str event; /* "yes" or "no" in the former; "enrol" or "end" in the latter */
    Str call;
    Str secret;
    Str source;         /* of "enrol", as is the next */
    bool is_unattended; /* nobody is there to see a prompt */
} PromptReport;

typedef struct Prompts {
    const GateConfig *config;
    Passes *passes;

    uv_mutex_t mutex; /* guards the rest */
    Arena arena;
    PromptReport enrolment; /* zeroed until there is one */
    bool has_seen_call;
} Prompts;

void prompts_init(Prompts *prompts, const GateConfig *config, Passes *passes);
void prompts_free(Prompts *prompts);

PromptReport prompt_report_read(const Value *object);

/* Acts on "enrol" or "end". */
void prompts_take_report(Prompts *prompts, const PromptReport *report);

/* An agent's next call ends the passes of those whose end nobody will report. */
void prompts_note_call(Prompts *prompts);

/* Whether a question that is left to the caller could get an answer that counts. */
bool prompts_are_useful(Prompts *prompts);

/* USER_PROMPT or USER_NO, if the report has an answer and is believed. */
UserAnswer prompts_hear(Prompts *prompts, const PromptReport *report);

bool prompts_presume_yes(Prompts *prompts, Str source);
