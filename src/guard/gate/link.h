/* How a child is told of its gate. */
#pragma once

#include "guard/gate/gate.h"

#define VARIABLE_ADDRESS "SENTINELGATE_SERVER_ADDR"
#define VARIABLE_KEY "SENTINELGATE_API_KEY"
/* The key again. Gemini CLI 0.72.0 hides names with KEY from MCP servers, and Codex can be told to
 * hide them from commands. */
#define VARIABLE_SPARE_KEY "SENTINEL_ENV_TICKET"
#define VARIABLE_AGENT_ID "SENTINELGATE_AGENT_ID"
#define VARIABLE_FAIL_MODE "SENTINELGATE_FAIL_MODE"
#define VARIABLE_CHANNELS "SENTINELGATE_CHANNELS"
/* While it equals the agent id, which a nested run changes, the Python and Node hooks leave plain
 * file actions to the kernel's supervisor. */
#define VARIABLE_SUPERVISED "SENTINELGATE_SUPERVISED"
/* Names of variables. Where it is set, the Node hook acts only in a process that has one of them.
 */
#define VARIABLE_COMMAND_MARKS "SENTINEL_ENV_COMMAND_MARKS"

/* Where the gate gives out the kernel's denials, each once. */
#define GATE_DENIALS_PATH "/denials"

/* Where an agent that reports its user's answers enrols, and tells of the end of a call. */
#define GATE_PROMPTS_PATH "/prompts"

/* Between a confined run and one inside it, which is the same release. */
#define GATE_INNER_RUNS_PATH "/inner/runs"
#define GATE_INNER_RECORDS_PATH "/inner/records"
#define GATE_ATTEMPT_PATH "/inner/attempt"

/* "open" or "closed". */
Str fail_mode_name(FailMode mode);

/* Where the gate or team server at `address` serves MCP. */
Str mcp_url(Arena *arena, Str address);
