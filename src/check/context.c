#include "check/context.h"

#include "platform/path.h"

Str check_quote_file(const CheckContext *check, Str file)
{
    return writer_quote_file(check->writer, file);
}

Remedy check_edit(const CheckContext *check, Stage stage, Str file, int line)
{
    Arena *arena = check->arena;
    Str path = check_quote_file(check, file);
    if (check->host->os == OS_WINDOWS)
        return remedy_run(stage, str_concat(arena, STR("notepad "), path));

    Str setting = environment_get(&check->host->environment, "EDITOR");
    Str editor = STR_EMPTY;
    bool takes_line = !str_next_word(&setting, &editor) ||
                      str_is_one_of(path_name(editor), "vi vim nvim nano emacs micro kak hx");
    if (line > 0 && takes_line)
        path = str_format(arena, "+%d %.*s", line, STR_ARG(path));
    Remedy edit = remedy_run(stage, str_concat(arena, STR("${EDITOR:-vi} "), path));
    edit.provides = file;
    return edit;
}
