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

static bool holds_name(Str line, const char *names)
{
    for (Str rest = str_from(names), name; str_next_word(&rest, &name);) {
        size_t offset = str_find(line, name);
        if (offset != STR_NOT_FOUND && !(offset && ascii_is_identifier(line.data[offset - 1])))
            return true;
    }
    return false;
}

/* Moves past the rest of a long string that `line` opens. */
static void skip_long_string(Str line, Str *rest, int *number)
{
    const char *quotes = str_contains(line, "\"\"\"") ? "\"\"\"" : "'''";
    if (!str_cut(line, quotes, NULL, &line))
        return;
    while (!str_contains(line, quotes) && str_next_line(rest, &line))
        ++*number;
}

/* Takes the next line that holds code, without its comment. */
static bool next_code(Str *rest, int *number, size_t *indent, Str *code)
{
    while (str_next_line(rest, code)) {
        ++*number;
        str_cut(*code, "#", code, NULL);
        skip_long_string(*code, rest, number);
        *indent = str_take_while(code, ascii_is_blank).length;
        *code = str_trim_end(*code);
        if (code->length)
            return true;
    }
    return false;
}

SetupPlace setup_script_find(Str script, const char *names)
{
    /* With none of these, a function has little to decide by. */
    bool has_switches = holds_name(script, "environ getenv sys.argv");
    SetupPlace first = {0};
    size_t guard = SIZE_MAX; /* the indent of the outermost statement that may skip its block */
    int number = 0;
    size_t indent;
    for (Str code; next_code(&script, &number, &indent, &code);) {
        Str rest = code;
        Str word = str_take_while(&rest, ascii_is_identifier);
        if (indent <= guard && word.length)
            guard = SIZE_MAX;
        bool is_guard = str_is_one_of(word, "if elif else try except") ||
                        (has_switches && str_is_one_of(word, "def class"));
        if (is_guard && guard == SIZE_MAX && !str_contains(code, "__name__"))
            guard = indent;
        if (str_is_one_of(word, "import from class def") || !holds_name(code, names))
            continue;
        if (guard == SIZE_MAX && !str_contains(code, " if "))
            return (SetupPlace){number};
        if (!first.line)
            first = (SetupPlace){number, true};
    }
    return first;
}

/* Whether the block that starts `rest` passes its exception on, whatever happens. */
static bool raises_again(Str rest, size_t outer)
{
    size_t level = 0;
    int number = 0;
    size_t indent;
    for (Str code; next_code(&rest, &number, &indent, &code) && indent > outer;) {
        level = level ? level : indent;
        if (indent == level && (str_is(code, "raise") || str_starts_with(code, "sys.exit(")))
            return true;
    }
    return false;
}

bool setup_script_forgives_compiler(Str script)
{
    bool is_in_build = false;
    int number = 0;
    size_t indent;
    for (Str code; next_code(&script, &number, &indent, &code);) {
        if (holds_name(code, "optional=") && !holds_name(code, "optional=False"))
            return true;
        if (str_starts_with(code, "def ") || !indent)
            is_in_build = str_starts_with(code, "def build_extension");
        if (str_starts_with(code, "except") &&
            (is_in_build || holds_name(code, "CCompilerError CompileError BuildFail ext_errors")))
            return !raises_again(script, indent);
    }
    return false;
}
