/* The files that Gemini CLI 0.72.0 puts into a prompt without a tool call: "@file" in any prompt,
 * and
 * "@{file}" in a custom command. Its hook for prompts comes after the reading but before the model,
 * and is told neither the command nor the files, so they are found from the prompt's text. */
#include "agents/folders.h"
#include "formats/toml.h"
#include "guard/adapters/gemini/gemini.h"
#include "platform/file.h"
#include "platform/path.h"

#define FOLDER_HEADING "--- Start of content for directory: "
#define FOLDER_END "--- End of content for directory: "

enum {
    FOLDER_LIMIT = 2000, /* of commands */
    COMMAND_SIZE_LIMIT = 16 * 1024 * 1024,
    SAMPLE_SIZE = 2000, /* Gemini shortens a line that is longer */
};

StrList gemini_included_paths(Arena *arena, Str prompt)
{
    StrList paths = {0};
    while (str_cut(prompt, "@{", NULL, &prompt)) {
        size_t length = 0;
        for (size_t depth = 1; length < prompt.length; length++) {
            depth += prompt.data[length] == '{';
            if (prompt.data[length] == '}' && --depth == 0)
                break;
        }
        LIST_PUSH(arena, &paths, str_trim(str_slice(prompt, 0, length)));
        prompt = str_skip(prompt, length);
    }
    return paths;
}

/* A heading may follow other text on its line. */
static bool cut_heading(Str line, const char *start, const char *end, Str *path)
{
    return str_cut(line, start, NULL, path) && str_take_suffix(path, end) && path->length;
}

StrList gemini_headed_paths(Arena *arena, Str prompt)
{
    StrList paths = {0};
    Str folder = STR_EMPTY;
    for (Str line, path; str_next_line(&prompt, &line);) {
        if (cut_heading(line, FOLDER_HEADING, " ---", &path))
            folder = path;
        else if (str_starts_with(line, FOLDER_END))
            folder = STR_EMPTY;
        else if (cut_heading(line, "Content from @", ":", &path))
            LIST_PUSH(arena, &paths, path);
        else if (folder.length && cut_heading(line, "--- ", " ---", &path))
            LIST_PUSH(arena, &paths, path_join(arena, folder, path));
    }
    return paths;
}

/* The user's, the project's and each extension's. */
static StrList command_folders(Arena *arena, const Host *host, Str project)
{
    const Agent *agent = agent_find(STR("gemini"));
    Str own = agent_settings_folder(arena, host, agent);
    StrList owners = {0};
    LIST_PUSH(arena, &owners, own);
    LIST_PUSH(arena, &owners, path_join(arena, project, str_from(agent->settings_folder)));
    Str extensions = path_join(arena, own, STR(GEMINI_EXTENSIONS));
    FolderEntryList entries = {0};
    folder_list(arena, extensions, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries)
        LIST_PUSH(arena, &owners, path_join(arena, extensions, entry->name));
    FOR_EACH (Str, owner, owners)
        *owner = path_join(arena, *owner, STR("commands"));
    return owners;
}

/* One that we cannot parse may still be Gemini's, and is searched as it stands. */
static Str command_prompt(Arena *arena, Str file)
{
    Str text = {0};
    file_read(arena, file, COMMAND_SIZE_LIMIT, &text, NULL);
    const Value *prompt = value_get(toml_parse(arena, text, NULL), "prompt");
    return prompt ? value_text(prompt) : text;
}

/* Goes by the longest line at the file's start. */
static bool holds_file(Arena *arena, Str prompt, Str file)
{
    Str text = {0};
    file_read_start(arena, file, SAMPLE_SIZE, &text, NULL);
    str_take_prefix(&text, "\xEF\xBB\xBF");
    Str longest = STR_EMPTY;
    for (Str line; str_next_line(&text, &line);) {
        if (str_trim(line).length > longest.length)
            longest = str_trim(line);
    }
    return longest.length && str_find(prompt, longest) != STR_NOT_FOUND;
}

static void add_included(Arena *arena, Str project, Str command, Str prompt, StrList *files)
{
    StrList paths = gemini_included_paths(arena, command_prompt(arena, command));
    FOR_EACH (const Str, path, paths) {
        if (holds_file(arena, prompt, path_join(arena, project, *path)))
            str_list_add_once(arena, files, *path);
    }
}

bool gemini_read_prompt(ToolCall *call, const Host *host, const Value *payload, Error *error)
{
    Arena *arena = call->arena;
    Str prompt = value_text(value_get(payload, "prompt"));
    StrList files = gemini_headed_paths(arena, prompt);
    StrList folders = command_folders(arena, host, call->folder);
    for (size_t i = 0; i < folders.count; i++) {
        if (i == FOLDER_LIMIT)
            return fail(arena, error, "the custom commands lie in over %d folders", FOLDER_LIMIT);
        FolderEntryList entries = {0};
        folder_list(arena, folders.items[i], &entries, NULL);
        FOR_EACH (const FolderEntry, entry, entries) {
            Str path = path_join(arena, folders.items[i], entry->name);
            if (file_is_folder(arena, path))
                str_list_add_once(arena, &folders, file_real_path(arena, path));
            else if (str_ends_with(path, ".toml"))
                add_included(arena, call->folder, path, prompt, &files);
        }
    }
    call->name = STR("read_file");
    FOR_EACH (const Str, file, files)
        tool_call_add_file(call, (ToolFile){*file, "read"});
    return true;
}
