#include "formats/pkg_config.h"

#include "base/ascii.h"
#include "base/map.h"

static bool is_key_byte(char byte)
{
    return ascii_is_identifier(byte) || byte == '.';
}

static bool is_operator_byte(char byte)
{
    return byte == '<' || byte == '>' || byte == '=' || byte == '!';
}

static bool is_separator(char byte)
{
    return byte == ',' || byte == ' ' || byte == '\t';
}

static bool is_word_byte(char byte)
{
    return !is_separator(byte) && !is_operator_byte(byte);
}

/* Only a value that is one variable and nothing else is looked up. */
static Str resolve(const Map *variables, Str value)
{
    Str name = value;
    if (!str_take_prefix(&name, "${") || !str_take_suffix(&name, "}"))
        return value;
    const Str *known = map_get(variables, name);
    return known ? *known : value;
}

/* "glib-2.0 >= 2.56, zlib libffi>=3" */
static void add_required(Arena *arena, Str list, StrList *required)
{
    while (list.length) {
        str_take_while(&list, is_separator);
        bool is_version = str_take_while(&list, is_operator_byte).length;
        str_take_while(&list, is_separator);
        Str word = str_take_while(&list, is_word_byte);
        if (word.length && !is_version && !str_contains(word, "$") && !str_is(word, "\\"))
            LIST_PUSH(arena, required, word);
    }
}

PkgConfigModule pkg_config_parse(Arena *arena, Str text)
{
    PkgConfigModule module = {0};
    Map variables = {0};
    for (Str line; str_next_line(&text, &line);) {
        line = str_trim(str_slice(line, 0, str_find_char(line, '#')));
        Str key = str_take_while(&line, is_key_byte);
        line = str_trim(line);
        Str value = resolve(&variables, str_trim(str_skip(line, 1)));
        if (str_starts_with(line, "=")) {
            Str *kept = ARENA_NEW(arena, Str);
            *kept = value;
            *map_slot(arena, &variables, key) = kept;
        } else if (str_starts_with(line, ":") && str_is(key, "Version")) {
            module.version = str_contains(value, "$") ? STR_EMPTY : value;
        } else if (str_starts_with(line, ":") && str_is_one_of(key, "Requires Requires.private")) {
            add_required(arena, value, &module.required);
        }
    }
    return module;
}
