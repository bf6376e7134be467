#include "guard/adapters/tool_call.h"

#include "platform/path.h"

static void begin_action(ToolCall *call, const char *type)
{
    call->action_count++;
    json_begin_object(call->json, NULL);
    json_string(call->json, "action_type", str_from(type));
    json_string(call->json, "action_name", call->name);
    json_string(call->json, "cwd", call->folder);
}

static void add_input(const ToolCall *call)
{
    if (value_is(call->input, VALUE_OBJECT)) {
        json_value(call->json, "arguments", call->input);
    } else if (call->input) {
        json_begin_object(call->json, "arguments");
        json_value(call->json, "input", call->input);
        json_end_object(call->json);
    }
}

static void add_object_of_one(JsonWriter *json, const char *name, const char *key, Str text)
{
    json_begin_object(json, name);
    json_string(json, key, text);
    json_end_object(json);
}

void tool_call_add_file(ToolCall *call, ToolFile file)
{
    begin_action(call, ACTION_FILE_ACCESS);
    json_string(call->json, "access", str_from(file.access));
    add_object_of_one(call->json, "destination", "path", file.path);
    json_string_if_any(call->json, "new_path", file.new_path);
    if (file.patch.length)
        add_object_of_one(call->json, "arguments", "patch", file.patch);
    else
        add_input(call);
    json_end_object(call->json);
}

static void add_line(ToolCall *call, Str line)
{
    begin_action(call, ACTION_COMMAND_EXEC);
    json_string(call->json, "command_line", line);
    add_input(call);
    json_end_object(call->json);
}

void tool_call_add_url(ToolCall *call, Str url)
{
    begin_action(call, ACTION_HTTP_REQUEST);
    add_object_of_one(call->json, "destination", "url", url);
    add_input(call);
    json_end_object(call->json);
}

/* Without an `access`, the gate takes a `file_path` in the input to be read and written. */
static void add_call(ToolCall *call, const char *access)
{
    begin_action(call, ACTION_TOOL_CALL);
    if (access)
        json_string(call->json, "access", str_from(access));
    add_input(call);
    json_end_object(call->json);
}

static void add_named_file(ToolCall *call, Str folder, const Value *path, const char *access)
{
    if (!value_is(path, VALUE_STRING) || !path->text.length)
        return;
    if (call->action_count == 0)
        add_call(call, access);
    if (str_starts_with(path->text, "~/"))
        folder = STR_EMPTY;
    tool_call_add_file(call, (ToolFile){path_join(call->arena, folder, path->text), access});
}

void tool_call_add_named_files(ToolCall *call, Str folder, const Value *paths, const char *access)
{
    add_named_file(call, folder, paths, access);
    MemberList items = value_is(paths, VALUE_ARRAY) ? paths->members : (MemberList){0};
    FOR_EACH (const Member, item, items)
        add_named_file(call, folder, item->value, access);
}

bool tool_call_require(const ToolCall *call, const char *key, Str *text, Error *error)
{
    const Value *value = value_get(call->input, key);
    *text = value_text(value);
    return (value_is(value, VALUE_STRING) && text->length) ||
           fail(call->arena, error, "%.*s has no text for '%s'", STR_ARG(call->name), key);
}

bool tool_read_file(ToolCall *call, const AgentTool *tool, Error *error)
{
    ToolFile file = {.access = tool->access};
    if (!tool_call_require(call, tool->key, &file.path, error))
        return false;
    tool_call_add_file(call, file);
    return true;
}

bool tool_read_line(ToolCall *call, const AgentTool *tool, Error *error)
{
    Str line;
    if (!tool_call_require(call, tool->key, &line, error))
        return false;
    add_line(call, line);
    return true;
}

bool tool_read_url(ToolCall *call, const AgentTool *tool, Error *error)
{
    Str url;
    if (!tool_call_require(call, tool->key, &url, error))
        return false;
    tool_call_add_url(call, url);
    return true;
}

bool tool_read_named_files(ToolCall *call, const AgentTool *tool, Error *error)
{
    (void)error;
    tool_call_add_named_files(call, STR_EMPTY, value_get(call->input, tool->key), tool->access);
    return true;
}

bool tool_call_read(ToolCall *call, const AgentTool *tools, Error *error)
{
    for (const AgentTool *tool = tools; tool->names; tool++) {
        if (str_is_one_of(call->name, tool->names) && !tool->read(call, tool, error))
            return false;
    }
    if (call->action_count == 0)
        add_call(call, NULL);
    return true;
}
