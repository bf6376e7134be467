#include "formats/yaml_writer.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "formats/json_writer.h"
#include "formats/yaml.h"

static bool is_plain(char byte)
{
    return ascii_is_name(byte) || byte == '/' || byte == '~' || byte == ' ';
}

Str yaml_quote(Arena *arena, Str text)
{
    Value value = {VALUE_STRING, .text = text};
    yaml_resolve_scalar(arena, &value);
    if (str_has_only(text, is_plain) && value.type == VALUE_STRING && text.length &&
        text.data[0] != '-' && str_equal(str_trim(text), text))
        return str_copy(arena, text);
    if (str_contains_any(text, "\" \\") && str_equal(utf8_printable(arena, text), text))
        return str_format(arena, "'%s'", str_replace(arena, text, "'", STR("''")).data);
    Buffer out = {.arena = arena};
    json_quote(&out, text);
    return buffer_text(&out);
}

Str yaml_flow_list(Arena *arena, StrList texts)
{
    StrList scalars = {0};
    FOR_EACH (const Str, text, texts)
        LIST_PUSH(arena, &scalars, yaml_quote(arena, *text));
    return str_format(arena, "[%s]", str_join(arena, scalars, ", ").data);
}
