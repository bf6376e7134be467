#include "guard/adapters/tool_pattern.h"

#include "base/ascii.h"
#include "platform/path.h"

enum {
    PATTERN_SIZE_LIMIT = 16 * 1024, /* of one with braces, which is copied for each pair */
    /* The half-expanded are fewer than the finished, unless braces nest or hold a single choice. */
    COPY_LIMIT = 8 * PATTERN_ALTERNATIVE_LIMIT,
};

/* The first pair of braces that holds no other. */
static bool find_braces(Str pattern, size_t *open, size_t *close)
{
    *open = STR_NOT_FOUND;
    for (*close = 0; *close < pattern.length; ++*close) {
        char byte = pattern.data[*close];
        if (byte == '\\')
            ++*close;
        else if (byte == '{')
            *open = *close;
        else if (byte == '}' && *open != STR_NOT_FOUND)
            return true;
    }
    return false;
}

static bool fail_as_too_large(Arena *arena, Error *error)
{
    return fail(arena, error, "a pattern has over %d alternatives or %d bytes",
                PATTERN_ALTERNATIVE_LIMIT, PATTERN_SIZE_LIMIT);
}

bool pattern_alternatives(Arena *arena, Str pattern, StrList *alternatives, Error *error)
{
    StrList queue = {0};
    LIST_PUSH(arena, &queue, pattern);
    for (size_t next = 0; next < queue.count; next++) {
        Str text = queue.items[next];
        size_t open;
        size_t close;
        if (!find_braces(text, &open, &close)) {
            str_list_add_once(arena, alternatives, text);
            if (alternatives->count > PATTERN_ALTERNATIVE_LIMIT)
                return fail_as_too_large(arena, error);
            continue;
        }
        Str choices = str_slice(text, open + 1, close);
        for (bool has_more = true; has_more;) {
            if (queue.count > COPY_LIMIT || text.length > PATTERN_SIZE_LIMIT)
                return fail_as_too_large(arena, error);
            Str choice;
            has_more = str_cut(choices, ",", &choice, &choices);
            Str start = str_concat(arena, str_slice(text, 0, open), choice);
            LIST_PUSH(arena, &queue, str_concat(arena, start, str_skip(text, close + 1)));
        }
    }
    return true;
}

static bool is_separator(char byte)
{
    return byte == ',' || ascii_is_space(byte);
}

bool pattern_next(Str *rest, Str *pattern)
{
    str_take_while(rest, is_separator);
    size_t length = 0;
    for (size_t depth = 0; length < rest->length; length++) {
        char byte = rest->data[length];
        if (ascii_is_space(byte) || (byte == ',' && !depth))
            break;
        depth += byte == '{';
        depth -= byte == '}' && depth;
    }
    *pattern = str_slice(*rest, 0, length);
    *rest = str_skip(*rest, length);
    return length > 0;
}

static bool is_literal(char byte)
{
    return !ascii_is_among(byte, "*?[{");
}

static void add_alternative(ToolCall *call, Str folder, Str pattern, bool opens_matches)
{
    Str wild = pattern;
    Str start = str_take_while(&wild, is_literal);
    if (wild.length) {
        size_t slash = str_find_last_char(start, '/');
        start = slash == STR_NOT_FOUND ? STR_EMPTY : str_slice(start, 0, slash + 1);
    }
    if (str_starts_with(pattern, "~/"))
        folder = STR_EMPTY;
    Str path = start.length ? path_join(call->arena, folder, start) : folder;
    if (!path.length)
        path = STR(".");
    if (!str_equal(path, call->last_searched))
        tool_call_add_file(call, (ToolFile){path, "read"});
    call->last_searched = path;
    if (wild.length && opens_matches)
        tool_call_add_file(call, (ToolFile){path_join(call->arena, folder, pattern), "read"});
}

bool tool_call_add_pattern(ToolCall *call, Str folder, Str pattern, bool opens_matches,
                           Error *error)
{
    StrList alternatives = {0};
    if (!pattern_alternatives(call->arena, pattern, &alternatives, error))
        return false;
    FOR_EACH (const Str, alternative, alternatives)
        add_alternative(call, folder, *alternative, opens_matches);
    return true;
}
