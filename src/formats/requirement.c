#include "formats/requirement.h"

#include "base/ascii.h"
#include "base/buffer.h"

/* A comment or an option starts only after white space: a URL may hold `#` and `--`. */
static Str without_comment_or_options(Str text)
{
    for (size_t index = 1; index < text.length; index++) {
        Str rest = str_skip(text, index);
        if (ascii_is_space(text.data[index - 1]) &&
            (str_starts_with(rest, "#") || str_starts_with(rest, "--")))
            return str_slice(text, 0, index);
    }
    return text;
}

static bool is_archive(Str name)
{
    return str_ends_with(name, ".whl") || str_ends_with(name, ".tar.gz") ||
           str_ends_with(name, ".zip");
}

static bool starts_with_operator(Str text)
{
    return str_starts_with(text, "<") || str_starts_with(text, ">") ||
           str_is_one_of(str_slice(text, 0, 2), "== != ~=");
}

bool requirement_parse(Str text, Requirement *requirement)
{
    Str rest = str_trim(without_comment_or_options(text));
    str_take_suffix(&rest, "\\");
    Str marker = STR_EMPTY;
    str_cut(rest, ";", &rest, &marker);

    Str name = str_take_while(&rest, ascii_is_name);
    if (!ascii_is_alphanumeric(str_at(name, 0)) || is_archive(name))
        return false;
    rest = str_trim(rest);
    Str extras = STR_EMPTY;
    if (str_take_prefix(&rest, "[") && !str_cut(rest, "]", &extras, &rest))
        return false;
    rest = str_trim(rest);
    if (str_starts_with(rest, "@"))
        rest = STR_EMPTY;
    if (str_take_prefix(&rest, "(") && !str_take_suffix(&rest, ")"))
        return false;
    rest = str_trim(rest);
    if (rest.length && !starts_with_operator(rest))
        return false;
    *requirement = (Requirement){name, extras, rest, str_trim(marker)};
    return true;
}

Str requirement_normalize_name(Arena *arena, Str name)
{
    Buffer normal = {.arena = arena};
    for (size_t index = 0; index < name.length; index++) {
        char byte = name.data[index];
        if (byte != '-' && byte != '_' && byte != '.')
            buffer_add_char(&normal, ascii_lower(byte));
        else if (!normal.length || normal.data[normal.length - 1] != '-')
            buffer_add_char(&normal, '-');
    }
    return buffer_text(&normal);
}
