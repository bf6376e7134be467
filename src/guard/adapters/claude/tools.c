#include "guard/adapters/claude/claude.h"
#include "guard/adapters/tool_pattern.h"

static Str input_text(const ToolCall *call, const char *key)
{
    return value_text(value_get(call->input, key));
}

static bool read_listing(ToolCall *call, const AgentTool *tool, Error *error)
{
    return tool_call_add_pattern(call, input_text(call, "path"), input_text(call, tool->key), false,
                                 error);
}

/* Its patterns are ripgrep's: "!" excludes, and "/" stands for the folder that is searched. */
static bool read_search(ToolCall *call, const AgentTool *tool, Error *error)
{
    Str folder = input_text(call, "path");
    tool_call_add_pattern(call, folder, STR_EMPTY, false, error);
    for (Str rest = input_text(call, tool->key), pattern; pattern_next(&rest, &pattern);) {
        Str below = pattern;
        if (!str_starts_with(pattern, "!") &&
            (!tool_call_add_pattern(call, folder, pattern, true, error) ||
             (str_take_prefix(&below, "/") &&
              !tool_call_add_pattern(call, folder, below, true, error))))
            return false;
    }
    return true;
}

/* A list or map of files to upload. Each is a path, or an object with one under one of `keys`. */
static void add_uploads(ToolCall *call, const Value *files, Str folder, const char *keys)
{
    MemberList entries = value_members(files);
    FOR_EACH (const Member, entry, entries) {
        tool_call_add_named_files(call, folder, entry->value, "read");
        MemberList members = value_members(entry->value);
        FOR_EACH (const Member, member, members) {
            if (str_is_one_of(member->key, keys))
                tool_call_add_named_files(call, folder, member->value, "read");
        }
    }
}

static bool read_artifact_files(ToolCall *call, const AgentTool *tool, Error *error)
{
    (void)error;
    Str root = input_text(call, "root");
    tool_call_add_named_files(call, STR_EMPTY, value_get(call->input, "root"), "read");
    if (root.length)
        tool_call_add_named_files(call, root, value_get(call->input, "file_path"), "read");
    add_uploads(call, value_get(call->input, tool->key), root, "from path");
    return true;
}

/* They start from the `localDir` of an earlier call, which is by default the working directory. */
static bool read_design_files(ToolCall *call, const AgentTool *tool, Error *error)
{
    (void)error;
    add_uploads(call, value_get(call->input, tool->key), input_text(call, "localDir"), "localPath");
    return true;
}

static bool read_monitor(ToolCall *call, const AgentTool *tool, Error *error)
{
    const Value *socket = value_get(call->input, "ws");
    Str url = value_text(value_is(socket, VALUE_OBJECT) ? value_get(socket, "url") : socket);
    if (url.length)
        tool_call_add_url(call, url);
    return !input_text(call, tool->key).length || tool_read_line(call, tool, error);
}

/* tests/agents/test_tools.py holds this against the tools that Claude Code describes. */
const AgentTool claude_tools[] = {
    {"Bash PowerShell", tool_read_line, "command"},
    {"Read", tool_read_file, "file_path", "read"},
    {"Write", tool_read_file, "file_path", "write"},
    {"Edit MultiEdit", tool_read_file, "file_path", "readwrite"},
    {"NotebookEdit", tool_read_file, "notebook_path", "readwrite"},
    {"Glob LS", read_listing, "pattern"},
    {"Grep", read_search, "glob"},
    {"WebFetch", tool_read_url, "url"},
    {"Monitor", read_monitor, "command"},
    {"Artifact ArtifactData", tool_read_named_files, "file_path", "read"},
    {"Artifact", tool_read_named_files, "file_paths", "read"},
    {"Artifact", read_artifact_files, "files"},
    {"Artifact ArtifactData", tool_read_named_files, "out_dir", "write"},
    {"DesignSync", tool_read_named_files, "localDir", "read"},
    {"DesignSync", read_design_files, "files"},
    {"EnterWorktree PublishPlugin SavePlugin", tool_read_named_files, "path", "read"},
    {"LSP", tool_read_named_files, "filePath", "read"},
    {"Projects", tool_read_named_files, "local_path", "read"},
    {"SendFile SendUserFile", tool_read_named_files, "files", "read"},
    {"SendUserMessage", tool_read_named_files, "attachments", "read"},
    {"Workflow", tool_read_named_files, "scriptPath", "read"},
    {0},
};
