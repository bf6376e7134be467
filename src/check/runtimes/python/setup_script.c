#include "check/runtimes/python/setup_script.h"

#include "base/ascii.h"
#include "check/project/script_text.h"

/* Moves to the next place where `name` is given a value, and sets `value` to the text from there.
 */
static bool next_assignment(ScriptText *script, Str name, Str *value)
{
    while (script_find(script, "#", name)) {
        Str rest = script->after;
        if (!str_take_prefix(&rest, "\""))
            str_take_prefix(&rest, "'");
        rest = str_trim_start(rest);
        if (str_take_prefix(&rest, "=") || str_take_prefix(&rest, ":")) {
            *value = str_trim_start(rest);
            return true;
        }
    }
    return false;
}

static bool ends_value(Str rest)
{
    str_take_while(&rest, ascii_is_blank);
    return !rest.length || str_find_char(STR(",)}#\r\n"), rest.data[0]) != STR_NOT_FOUND;
}

/* The other variable that is all of a value, or the empty string. */
static Str sole_variable(Str value, Str name)
{
    Str variable = str_take_while(&value, ascii_is_identifier);
    return ends_value(value) && !str_equal(variable, name) ? variable : STR_EMPTY;
}

static bool find_string(Str text, Str name, bool may_follow, SetupLiteral *string)
{
    ScriptText script = {.rest = text};
    for (Str value; next_assignment(&script, name, &value);) {
        if (str_take_prefix(&value, "("))
            value = str_trim_start(value);
        string->line = script.line;
        Str variable = sole_variable(value, name);
        if (script_take_string(&value, &string->text) && ends_value(value))
            return true;
        if (may_follow && variable.length)
            return find_string(text, variable, false, string);
    }
    return false;
}

bool setup_script_string(Str script, const char *name, SetupLiteral *string)
{
    return find_string(script, str_from(name), true, string);
}

static SetupLiteralList read_items(Arena *arena, Str rest, int line)
{
    SetupLiteralList items = {0};
    while (rest.length && rest.data[0] != ']' && rest.data[0] != ')') {
        Str item;
        if (script_take_string(&rest, &item)) {
            LIST_PUSH(arena, &items, (SetupLiteral){item, line});
        } else if (rest.data[0] == '#') {
            rest = str_skip(rest, str_find_char(rest, '\n'));
        } else if (rest.data[0] == ',' || ascii_is_space(rest.data[0])) {
            line += rest.data[0] == '\n';
            rest = str_skip(rest, 1);
        } else {
            return (SetupLiteralList){0};
        }
    }
    return str_starts_with(str_trim_start(str_skip(rest, 1)), "if ") &&
                   !ends_value(str_skip(rest, 1))
               ? (SetupLiteralList){0}
               : items;
}

static SetupLiteralList find_list(Arena *arena, Str text, Str name, bool may_follow)
{
    ScriptText script = {.rest = text};
    for (Str value; next_assignment(&script, name, &value);) {
        if (str_take_prefix(&value, "[") || str_take_prefix(&value, "("))
            return read_items(arena, value, script.line);
        Str variable = sole_variable(value, name);
        if (may_follow && variable.length)
            return find_list(arena, text, variable, false);
    }
    return (SetupLiteralList){0};
}

SetupLiteralList setup_script_list(Arena *arena, Str script, const char *name)
{
    return find_list(arena, script, str_from(name), true);
}
