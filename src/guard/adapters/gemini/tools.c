#include "formats/url.h"
#include "guard/adapters/gemini/gemini.h"
#include "guard/adapters/tool_pattern.h"
#include "platform/file.h"
#include "platform/path.h"

/* Gemini gives up after 50, but passes over folders that git ignores. */
enum { SEARCHED_FOLDER_LIMIT = 2000 };

/* Gemini may drop a leading "@" or "file://" and decode %XX, so every reading is judged. */
static StrList spellings_of(Arena *arena, Str path)
{
    StrList spellings = {0};
    LIST_PUSH(arena, &spellings, path);
    Str bare = path;
    if (str_take_prefix(&bare, "@")) {
        while (str_take_prefix(&bare, "/") || str_take_prefix(&bare, "\\"))
            continue;
    } else if (!str_take_prefix(&bare, "file://localhost")) {
        str_take_prefix(&bare, "file://");
    }
    str_list_add_once(arena, &spellings, url_decode(arena, path));
    if (bare.length) {
        str_list_add_once(arena, &spellings, bare);
        str_list_add_once(arena, &spellings, url_decode(arena, bare));
    }
    return spellings;
}

static bool read_file(ToolCall *call, const AgentTool *tool, Error *error)
{
    Str path;
    if (!tool_call_require(call, tool->key, &path, error))
        return false;
    StrList spellings = spellings_of(call->arena, path);
    FOR_EACH (const Str, spelling, spellings)
        tool_call_add_file(call, (ToolFile){*spelling, tool->access});
    return true;
}

/* Each file of the project whose path ends so, nearest first. */
static void add_namesakes(ToolCall *call, Str ending, const char *access)
{
    Arena *arena = call->arena;
    StrList folders = {0};
    LIST_PUSH(arena, &folders, call->folder);
    for (size_t i = 0; i < folders.count && i < SEARCHED_FOLDER_LIMIT; i++) {
        FolderEntryList entries = {0};
        folder_list(arena, folders.items[i], &entries, NULL);
        FOR_EACH (const FolderEntry, entry, entries) {
            Str path = path_join(arena, folders.items[i], entry->name);
            if (entry->kind == FILE_FOLDER && !str_is_one_of(entry->name, ".git node_modules"))
                LIST_PUSH(arena, &folders, path);
            else if (str_equal(entry->name, path_name(ending)) && str_has_suffix(path, ending))
                tool_call_add_file(call, (ToolFile){path, access});
        }
    }
}

/* When a relative path names no file, Gemini searches the project for one and edits that. */
static bool read_edit(ToolCall *call, const AgentTool *tool, Error *error)
{
    Arena *arena = call->arena;
    if (!read_file(call, tool, error))
        return false;
    StrList spellings = spellings_of(arena, value_text(value_get(call->input, tool->key)));
    FOR_EACH (const Str, path, spellings) {
        if (!path_is_absolute(*path) &&
            file_status(arena, path_join(arena, call->folder, *path)).kind == FILE_MISSING)
            add_namesakes(call, *path, tool->access);
    }
    return true;
}

static bool read_search(ToolCall *call, const AgentTool *tool, Error *error)
{
    Str pattern = value_text(value_get(call->input, tool->key));
    StrList folders = spellings_of(call->arena, value_text(value_get(call->input, "dir_path")));
    FOR_EACH (const Str, folder, folders) {
        if (!tool_call_add_pattern(call, *folder, pattern, !str_is(call->name, "glob"), error))
            return false;
    }
    return true;
}

static bool read_many(ToolCall *call, const AgentTool *tool, Error *error)
{
    MemberList patterns = value_members(value_get(call->input, tool->key));
    FOR_EACH (const Member, pattern, patterns) {
        if (!tool_call_add_pattern(call, STR_EMPTY, value_text(pattern->value), true, error))
            return false;
    }
    return patterns.count ||
           fail(call->arena, error, "%.*s has no list for '%s'", STR_ARG(call->name), tool->key);
}

static bool read_shell(ToolCall *call, const AgentTool *tool, Error *error)
{
    Str base = call->folder;
    StrList folders = spellings_of(call->arena, value_text(value_get(call->input, "dir_path")));
    FOR_EACH (const Str, folder, folders) {
        call->folder = path_join(call->arena, base, *folder);
        if (!tool_read_line(call, tool, error))
            return false;
    }
    return true;
}

static bool read_fetch(ToolCall *call, const AgentTool *tool, Error *error)
{
    StrList urls = gemini_prompt_urls(call->arena, value_text(value_get(call->input, "prompt")));
    FOR_EACH (const Str, url, urls)
        tool_call_add_url(call, *url);
    return !value_text(value_get(call->input, tool->key)).length ||
           tool_read_url(call, tool, error);
}

const AgentTool gemini_tools[] = {
    {"run_shell_command", read_shell, "command"},
    {"read_file", read_file, "file_path", "read"},
    {"write_file", read_file, "file_path", "write"},
    {"replace edit", read_edit, "file_path", "readwrite"},
    {"glob", read_search, "pattern"},
    {"grep_search search_file_content list_directory", read_search, "include_pattern"},
    {"read_many_files", read_many, "include"},
    {"web_fetch", read_fetch, "url"},
    /* The browser agent's. */
    {"upload_file", tool_read_named_files, "filePath", "read"},
    {"take_screenshot take_snapshot", tool_read_named_files, "filePath", "write"},
    {0},
};

/* Its own "mcp_SERVER_TOOL" does not show where the server's name ends. */
Str gemini_tool_name(Arena *arena, const Value *payload)
{
    Str server = value_text(value_at(payload, "mcp_context.server_name"));
    Str tool = value_text(value_at(payload, "mcp_context.tool_name"));
    return server.length ? str_format(arena, "mcp__%.*s__%.*s", STR_ARG(server), STR_ARG(tool))
                         : value_text(value_get(payload, "tool_name"));
}
