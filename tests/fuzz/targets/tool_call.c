#include "formats/json.h"
#include "fuzz/target.h"
#include "guard/adapters/claude/claude.h"
#include "guard/adapters/codex/codex.h"
#include "guard/adapters/gemini/gemini.h"
#include "guard/adapters/tool_pattern.h"

static bool is_part_of(Str whole, Str part)
{
    return part.data >= whole.data && part.data + part.length <= whole.data + whole.length;
}

/* Whatever its text, a call that is accepted makes well-formed actions. */
static void read_as(Arena *arena, const AgentTool *tools, const char *tool, Value *text)
{
    Member members[] = {{STR("command"), .value = text},
                        {STR("prompt"), .value = text},
                        {STR("glob"), .value = text}};
    Value input = {VALUE_OBJECT, .members = {members, COUNT_OF(members)}};
    Buffer out = {.arena = arena};
    JsonWriter json = {.out = &out};
    ToolCall call = {arena, str_from(tool), &input, STR("/nonexistent"), &json};
    json_begin_array(&json, NULL);
    if (!tool_call_read(&call, tools, NULL))
        return;
    json_end_array(&json);
    const Value *actions = json_parse(arena, buffer_text(&out), JSON_UNIQUE_KEYS, NULL);
    REQUIRE(call.action_count > 0 && value_members(actions).count == call.action_count);
}

static void fuzz_one(Arena *arena, Str input)
{
    ToolFileList files = codex_patched_files(arena, input);
    FOR_EACH (const ToolFile, file, files)
        REQUIRE(is_part_of(input, file->patch) && !str_contains(file->path, "\n"));
    /* No text before a header or a URL can hide it. */
    files = codex_patched_files(arena, str_concat(arena, input, STR("\n*** Delete File: a")));
    REQUIRE(files.count && str_is(files.items[files.count - 1].path, "a"));
    StrList urls =
        gemini_prompt_urls(arena, str_concat(arena, input, STR(" https://a.example/b.")));
    REQUIRE(str_list_contains(urls, STR("https://a.example/b")));

    StrList paths = gemini_included_paths(arena, input);
    FOR_EACH (const Str, path, paths)
        REQUIRE(!path->length || is_part_of(input, *path));
    paths = gemini_headed_paths(arena, str_concat(arena, input, STR("\nContent from @a:\n")));
    REQUIRE(str_list_contains(paths, STR("a")));
    Str prompt = str_concat(arena, input, STR(" @a\n--- Content from referenced files ---"));
    paths = gemini_mentions(arena, prompt);
    FOR_EACH (const Str, path, paths)
        REQUIRE(!path->length || (is_part_of(prompt, *path) && !str_contains(*path, "\n")));
    REQUIRE(str_contains(input, "\n--- Content") || str_list_contains(paths, STR("a")));
    Str last = STR_EMPTY;
    for (Str rest = str_concat(arena, input, STR(" a")), pattern; pattern_next(&rest, &pattern);)
        last = pattern;
    REQUIRE(str_is(last, "a"));
    StrList alternatives = {0};
    if (pattern_alternatives(arena, input, &alternatives, NULL))
        REQUIRE(alternatives.count > 0 && alternatives.count <= PATTERN_ALTERNATIVE_LIMIT);

    Value text = {VALUE_STRING, .text = input};
    read_as(arena, codex_tools, "apply_patch", &text);
    read_as(arena, codex_tools, "Bash", &text);
    read_as(arena, claude_tools, "Grep", &text);
    read_as(arena, gemini_tools, "web_fetch", &text);
}
