#include "cel/library.h"

#include "base/ascii.h"
#include "base/utf8.h"

enum { EXCERPT_LENGTH = 60 };

static const CelLibrary *const libraries[] = {
    &cel_arithmetic_library, &cel_collection_library, &cel_comparison_library,
    &cel_conversion_library, &cel_format_library,     &cel_regex_library,
    &cel_string_library,     &cel_time_library,
};

const CelFunction *cel_next_function(const CelEnvironment *environment, CelFunctionCursor *cursor)
{
    Str name = cursor->name;
    CelLibrary host = {environment->functions, environment->function_count};
    for (; cursor->library <= COUNT_OF(libraries); cursor->library++, cursor->row = 0) {
        const CelLibrary *library = cursor->library ? libraries[cursor->library - 1] : &host;
        for (size_t row = cursor->row; row < library->count; row++) {
            const CelFunction *function = &library->functions[row];
            if (name.length && !(function->name[0] == name.data[0] && str_is(name, function->name)))
                continue;
            cursor->row = row + 1;
            return function;
        }
    }
    return NULL;
}

Str cel_describe_call(Arena *arena, Str name, const CelKind *kinds, size_t count)
{
    bool is_method = name.data[0] == '.';
    if (!is_method && (!ascii_is_identifier(name.data[0]) || str_is(name, "in"))) {
        const char *first = cel_kind_name(kinds[0]);
        if (count == 1)
            return str_format(arena, "%.*s%s", STR_ARG(name), first);
        if (str_is(name, "[]"))
            return str_format(arena, "%s[%s]", first, cel_kind_name(kinds[1]));
        return str_format(arena, "%s %.*s %s", first, STR_ARG(name), cel_kind_name(kinds[1]));
    }
    Buffer out = {.arena = arena};
    buffer_format(&out, "%s%.*s(", is_method ? cel_kind_name(kinds[0]) : "", STR_ARG(name));
    for (size_t i = is_method; i < count; i++)
        buffer_format(&out, "%s%s", i > is_method ? ", " : "", cel_kind_name(kinds[i]));
    buffer_add_char(&out, ')');
    return buffer_text(&out);
}

CelValue cel_no_overload(CelRun *run, Str name, const CelValue *arguments, size_t count)
{
    CelKind kinds[CEL_ARITY_LIMIT] = {0};
    for (size_t i = 0; i < count; i++)
        kinds[i] = arguments[i].kind;
    Str call = cel_describe_call(run->arena, name, kinds, count);
    return cel_error(run, "no such overload: %.*s", STR_ARG(call));
}

Str cel_excerpt(Arena *arena, Str text)
{
    Str shown = utf8_printable(arena, str_slice(text, 0, EXCERPT_LENGTH));
    return text.length > EXCERPT_LENGTH ? str_concat(arena, shown, STR("...")) : shown;
}
