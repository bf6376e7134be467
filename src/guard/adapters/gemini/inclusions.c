/* The files that Gemini CLI 0.72.0 puts into a prompt without a tool call: "@file" in any prompt,
 * and "@{file}" in a custom command. Its hook for prompts comes after the reading but before the
 * model, and is told neither the command nor the files, so they are found from the prompt's text.
 */
#include "agents/folders.h"
#include "base/utf8.h"
#include "formats/encoding.h"
#include "formats/toml.h"
#include "guard/adapters/gemini/gemini.h"
#include "platform/file.h"
#include "platform/path.h"

#define FOLDER_HEADING "--- Start of content for directory: "
#define FOLDER_END "--- End of content for directory: "
/* Round the files that "@file" adds after a prompt. */
#define MENTIONED_START "\n--- Content from referenced files ---"
#define MENTIONED_END "\n--- End of content ---"

enum {
    FOLDER_LIMIT = 2000, /* of commands */
    COMMAND_SIZE_LIMIT = 16 * 1024 * 1024,
    NAME_LIMIT = 255,
    /* Gemini includes no more than this of a file. */
    FILE_SIZE_LIMIT = 20 * 1024 * 1024,
    LINE_LIMIT = 2000,
    LINE_SIZE_LIMIT = 2000,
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

StrList gemini_mentions(Arena *arena, Str prompt)
{
    StrList mentions = {0};
    if (!str_cut(prompt, MENTIONED_START, &prompt, NULL))
        return mentions;
    bool has_more = str_take_prefix(&prompt, "@") || str_cut(prompt, " @", NULL, &prompt);
    while (has_more) {
        Str mention;
        has_more = str_cut(prompt, " @", &mention, &prompt);
        str_cut(mention, "\n", &mention, NULL);
        LIST_PUSH(arena, &mentions, mention);
    }
    return mentions;
}

static bool ends_mention(Str rest)
{
    if (str_take_prefix(&rest, "."))
        return !rest.length || strchr(" \t\r", rest.data[0]);
    return !rest.length || strchr(" \t\r,;!?()[]{}\"'`", rest.data[0]);
}

/* The path is not quoted, so each file that it could be counts. */
static bool add_mentioned(Arena *arena, Str folder, Str mention, StrList *files)
{
    bool is_found = false;
    for (size_t end = 1, name = 0; end <= mention.length && end - name <= NAME_LIMIT; end++) {
        bool is_folder = str_at(mention, end) == '/';
        if (!is_folder && !ends_mention(str_skip(mention, end)))
            continue;
        Str path = path_join(arena, folder, str_slice(mention, 0, end));
        FileKind kind = file_status(arena, path).kind;
        if (is_folder && kind != FILE_FOLDER)
            break;
        if (is_folder) {
            name = end + 1;
        } else if (kind == FILE_REGULAR) {
            str_list_add_once(arena, files, path);
            is_found = true;
        }
    }
    return is_found;
}

/* In the first folder of the workspace that has it, or else in the project. */
static Str find_in_workspace(Arena *arena, StrList workspace, Str name)
{
    FOR_EACH (const Str, folder, workspace) {
        Str path = path_join(arena, *folder, name);
        if (file_is_regular(arena, path))
            return path;
    }
    return path_join(arena, workspace.items[0], name);
}

/* Whether the name, which may end in ":LINE", is part of one of the paths. */
static bool has_led_to_any(Arena *arena, Str name, StrList paths)
{
    str_cut(str_lower(arena, name), ":", &name, NULL);
    FOR_EACH (const Str, path, paths) {
        if (str_find(str_lower(arena, *path), name) != STR_NOT_FOUND)
            return true;
    }
    return false;
}

/* For a name that is missing, Gemini takes a file whose path contains it. The heading keeps the
 * name, and the prompt gets the path. */
static StrList named_files(Arena *arena, StrList workspace, Str prompt)
{
    StrList files = {0};
    StrList mentions = gemini_mentions(arena, prompt);
    FOR_EACH (const Str, mention, mentions) {
        FOR_EACH (const Str, folder, workspace) {
            if (add_mentioned(arena, *folder, *mention, &files))
                break;
        }
    }
    StrList mentioned = files;
    StrList headed = gemini_headed_paths(arena, prompt);
    FOR_EACH (const Str, name, headed) {
        Str path = find_in_workspace(arena, workspace, *name);
        if (file_is_regular(arena, path) || !has_led_to_any(arena, *name, mentioned))
            str_list_add_once(arena, &files, path);
    }
    return files;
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

/* Moves past each stretch of valid UTF-8 in the line. Gemini replaces the bytes between them. */
static bool skip_line(Str *prompt, Str line)
{
    while (line.length) {
        size_t invalid = utf8_find_invalid(line);
        Str valid = invalid == STR_NOT_FOUND ? line : str_slice(line, 0, invalid);
        size_t place = valid.length ? str_find(*prompt, valid) : 0;
        if (place == STR_NOT_FOUND)
            return false;
        *prompt = str_skip(*prompt, place + valid.length);
        line = str_skip(line, valid.length + 1);
    }
    return true;
}

/* Whether the prompt has, in order, all that Gemini would include of the file. */
static bool holds_file(Arena *arena, Str prompt, Str file)
{
    Str text;
    if (!file_read(arena, file, FILE_SIZE_LIMIT, &text, NULL) ||
        !encoding_decode(arena, text, &text, NULL, NULL))
        return false;
    Str rest = prompt;
    Str line;
    for (size_t i = 0; i < LINE_LIMIT && str_next_line(&text, &line); i++) {
        if (!skip_line(&rest, str_trim(str_slice(line, 0, LINE_SIZE_LIMIT))))
            return false;
    }
    return rest.length < prompt.length;
}

/* The first words of a command's prompt, up to anything that Gemini fills in. */
static Str opening_words(Str text)
{
    text = str_trim(text);
    static const char *const ends[] = {"\n", "@{", "!{", "{{"};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        str_cut(text, ends[i], &text, NULL);
    return str_trim(text);
}

static void add_included(Arena *arena, StrList workspace, Str command, Str prompt, StrList *files)
{
    Str text = {0};
    file_read(arena, command, COMMAND_SIZE_LIMIT, &text, NULL);
    /* One that we cannot parse may still be Gemini's, and is searched as it stands. */
    const Value *parsed = value_get(toml_parse(arena, text, NULL), "prompt");
    Str opening = opening_words(value_text(parsed));
    if (opening.length && str_find(prompt, opening) == STR_NOT_FOUND)
        return;
    StrList paths = gemini_included_paths(arena, parsed ? value_text(parsed) : text);
    FOR_EACH (const Str, name, paths) {
        Str path = find_in_workspace(arena, workspace, *name);
        if (holds_file(arena, prompt, path))
            str_list_add_once(arena, files, path);
    }
}

bool gemini_read_prompt(ToolCall *call, const Host *host, const Value *payload, Error *error)
{
    Arena *arena = call->arena;
    Str prompt = value_text(value_get(payload, "prompt"));
    StrList workspace = {0};
    LIST_PUSH(arena, &workspace, call->folder);
    Str added = environment_get(&host->environment, GEMINI_FOLDERS_VARIABLE);
    for (Str folder; str_next_line(&added, &folder);)
        LIST_PUSH(arena, &workspace, folder);
    StrList files = named_files(arena, workspace, prompt);
    if (str_ends_with(prompt, MENTIONED_END))
        str_cut(prompt, MENTIONED_START, &prompt, NULL);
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
                add_included(arena, workspace, path, prompt, &files);
        }
    }
    call->name = STR("read_file");
    FOR_EACH (const Str, file, files)
        tool_call_add_file(call, (ToolFile){*file, "read"});
    return true;
}
