#include "formats/abridge.h"

#include "base/utf8.h"

Str abridge_text(Arena *arena, Str raw, size_t width)
{
    Str text = utf8_printable(arena, raw);
    if (utf8_count(text) <= width)
        return text;
    size_t length = 0;
    for (uint32_t character; width > 1; width--)
        length += utf8_decode(str_skip(text, length), &character);
    return str_concat(arena, str_slice(text, 0, length), STR("…"));
}

static Str join_and_count(Arena *arena, StrList shown, size_t total)
{
    Str list = str_join(arena, shown, ", ");
    if (shown.count == total)
        return list;
    return str_format(arena, "%s and %zu more", list.data, total - shown.count);
}

Str abridge_count(Arena *arena, StrList names, size_t most)
{
    StrList shown = {.items = names.items, .count = names.count < most ? names.count : most};
    return join_and_count(arena, shown, names.count);
}

Str abridge_list(Arena *arena, StrList names, size_t least, size_t width)
{
    enum { NAME_WIDTH = 50, COUNT_WIDTH = sizeof(" and 999 more") - 1 };
    StrList shown = {0};
    for (size_t used = 0; shown.count < names.count; used += strlen(", ")) {
        Str name = abridge_text(arena, names.items[shown.count], NAME_WIDTH);
        used += utf8_count(name);
        bool is_last = shown.count + 1 == names.count;
        if (shown.count >= least && used + (is_last ? 0 : COUNT_WIDTH) > width)
            break;
        LIST_PUSH(arena, &shown, name);
    }
    return join_and_count(arena, shown, names.count);
}
