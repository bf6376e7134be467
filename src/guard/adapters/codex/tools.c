#include "guard/adapters/codex/codex.h"
#include "platform/path.h"

static size_t add_patched_files(ToolCall *call, Str patch)
{
    ToolFileList files = codex_patched_files(call->arena, patch);
    FOR_EACH (const ToolFile, file, files)
        tool_call_add_file(call, *file);
    return files.count;
}

static bool read_patch(ToolCall *call, const AgentTool *tool, Error *error)
{
    Str patch;
    return tool_call_require(call, tool->key, &patch, error) &&
           (add_patched_files(call, patch) || fail(call->arena, error, "the patch names no file"));
}

/* Codex applies `[cd FOLDER &&] apply_patch <<EOF` itself. */
static bool read_shell(ToolCall *call, const AgentTool *tool, Error *error)
{
    if (!tool_read_line(call, tool, error))
        return false;
    Str line = str_trim(value_text(value_get(call->input, tool->key)));
    Str start;
    Str patch;
    if (!str_cut(line, PATCH_BEGIN, &start, &patch) ||
        !(str_contains(start, "apply_patch") || str_contains(start, "applypatch")))
        return true;
    Str folder;
    if (str_take_prefix(&start, "cd ") && str_cut(start, "&&", &folder, NULL)) {
        folder = str_trim(folder);
        if (str_starts_with(folder, "'") || str_starts_with(folder, "\""))
            folder = str_slice(folder, 1, folder.length - 1);
        call->folder = path_join(call->arena, call->folder, folder);
    }
    add_patched_files(call, patch);
    return true;
}

/* What is given to another agent. A mention's path is an address, such as app://NAME. */
static bool read_items(ToolCall *call, const AgentTool *tool, Error *error)
{
    (void)error;
    MemberList items = value_members(value_get(call->input, tool->key));
    FOR_EACH (const Member, item, items) {
        if (!str_is(value_text(value_get(item->value, "type")), "mention"))
            tool_call_add_named_files(call, STR_EMPTY, value_get(item->value, "path"), "read");
    }
    return true;
}

/* Codex 0.177.4 puts most namespaces before a tool's name, with nothing between them. */
const AgentTool codex_tools[] = {
    {"Bash", read_shell, "command"},
    {"apply_patch", read_patch, "command"},
    {"view_image", tool_read_file, "path", "read"},
    {"spawn_agent multi_agent_v1send_input", read_items, "items"},
    {"image_genimagegen", tool_read_named_files, "referenced_image_paths", "read"},
    {0},
};
