/* An agent's tool call, put as the actions of one request to the gate. The gate normalises them:
 * it resolves paths and takes shell lines apart. */
#pragma once

#include "formats/json_writer.h"
#include "guard/policy/action.h"

typedef struct ToolCall {
    Arena *arena;
    Str name;
    const Value *input; /* may be NULL */
    Str folder;         /* what relative paths start from */
    JsonWriter *json;   /* inside the list of actions */
    size_t action_count;
    Str last_searched; /* a folder that need not be judged again */
} ToolCall;

/* A row of an adapter's table. A tool may have several. One without any is an action of type
 * tool_call, as is one whose readers add nothing. */
typedef struct AgentTool {
    const char *names; /* separated by spaces */
    bool (*read)(ToolCall *call, const struct AgentTool *tool, Error *error);
    const char *key;    /* the input that holds the path, line or URL */
    const char *access; /* "read", "write", "readwrite" or "delete" */
} AgentTool;

typedef struct ToolFile {
    Str path;
    const char *access;
    Str new_path; /* of a rename */
    Str patch;    /* what rules see in place of the whole input, when that covers many files */
} ToolFile;

/* Fails for a known tool whose input is not as expected. */
bool tool_call_read(ToolCall *call, const AgentTool *tools, Error *error);

/* The input under `key`, which must be a string with something in it. */
bool tool_call_require(const ToolCall *call, const char *key, Str *text, Error *error);

void tool_call_add_file(ToolCall *call, ToolFile file);
void tool_call_add_url(ToolCall *call, Str url);

/* For a tool that does more than open files, which may be none: an action for each path in `paths`,
 * a string or a list, besides the one for the call itself. Relative ones start from `folder`. */
void tool_call_add_named_files(ToolCall *call, Str folder, const Value *paths, const char *access);

/* Readers for the table. */
bool tool_read_file(ToolCall *call, const AgentTool *tool, Error *error);
bool tool_read_line(ToolCall *call, const AgentTool *tool, Error *error);
bool tool_read_url(ToolCall *call, const AgentTool *tool, Error *error);
bool tool_read_named_files(ToolCall *call, const AgentTool *tool, Error *error);
