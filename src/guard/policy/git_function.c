/* Telling whether git is about to choose other hooks.
 *
 * Git writes its settings to a file with ".lock" added, and moves that into place. The function
 * gives no more than one bit about two such files, since a project's policy may call it too.
 */
#include "base/buffer.h"
#include "guard/policy/variables.h"
#include "platform/file.h"

enum { FILE_SIZE_LIMIT = 1024 * 1024 };

/* The lines that set core.hooksPath, or include a file that could. */
static bool read_hook_lines(Arena *arena, Str path, Str *lines)
{
    Str text;
    Buffer out = {.arena = arena};
    bool is_include = false;
    if (!file_read(arena, path, FILE_SIZE_LIMIT, &text, NULL))
        return false;
    for (Str line; str_next_line(&text, &line);) {
        Str lower = str_lower(arena, str_trim(line));
        if (str_starts_with(lower, "[")) {
            is_include = str_starts_with(lower, "[include");
            str_cut(lower, "]", NULL, &lower); /* a setting may follow on the same line */
        }
        if (is_include || str_starts_with(str_trim(lower), "hookspath"))
            buffer_format(&out, "%.*s\n", STR_ARG(str_trim(line)));
    }
    *lines = buffer_text(&out);
    return true;
}

static CelValue call_keeps_git_hooks(CelRun *run, const CelValue *arguments)
{
    enum { COST = CEL_COST_LIMIT / 10 };
    Arena *arena = run->arena;
    Str path = arguments[0].text;
    Str before = STR_EMPTY;
    Str after;
    if (!cel_charge(run, COST))
        return cel_bool(false);
    read_hook_lines(arena, path, &before);
    return cel_bool(read_hook_lines(arena, str_concat(arena, path, STR(".lock")), &after) &&
                    str_equal(before, after));
}

void git_function_add(Arena *arena, CelFunctionList *list)
{
    LIST_PUSH(arena, list,
              (CelFunction){"keeps_git_hooks", 1, {CEL_STRING}, CEL_BOOL, call_keeps_git_hooks});
}
