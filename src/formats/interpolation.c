#include "formats/interpolation.h"

#include "base/ascii.h"
#include "base/buffer.h"

typedef struct Expander {
    VariableLookup *lookup;
    const void *context;
    Buffer out;
    int references;
    int depth; /* of variables' values */
    Str variable;
    Str insisted;
    bool lacks_variable;
} Expander;

static bool expand(Expander *expander, Str text);

static bool add(Expander *expander, Str text)
{
    if (text.length > INTERPOLATION_SIZE_LIMIT - expander->out.length)
        return false;
    buffer_add(&expander->out, text);
    return true;
}

/* Takes what lies between a `{`, which is already gone, and its `}`. */
static bool take_braced(Str *text, Str *inside)
{
    size_t depth = 1;
    for (size_t index = 0; index < text->length; index++) {
        if (text->data[index] == '{')
            depth++;
        if (text->data[index] == '}' && --depth == 0) {
            *inside = str_slice(*text, 0, index);
            *text = str_skip(*text, index + 1);
            return true;
        }
    }
    return false;
}

static bool expand_value(Expander *expander, Str value)
{
    expander->depth++;
    bool is_expanded = expand(expander, value);
    expander->depth--;
    return is_expanded;
}

/* `reference` is a name, and perhaps an operator with its operand. */
static bool expand_reference(Expander *expander, Str reference)
{
    Str name = str_take_while(&reference, ascii_is_identifier);
    if (!name.length || ++expander->references > INTERPOLATION_REFERENCE_LIMIT)
        return false;
    if (!expander->variable.length)
        expander->variable = name;

    Binding binding = {0};
    bool is_set = expander->lookup(expander->context, name, &binding);
    if (str_take_prefix(&reference, ":"))
        is_set = is_set && binding.value.length;
    char operation = str_at(reference, 0);
    Str operand = str_skip(reference, 1);
    if (operation == '+')
        return !is_set || expand(expander, operand);
    if (reference.length && operation != '-' && operation != '?')
        return false;
    if (is_set)
        return binding.is_template ? expand_value(expander, binding.value)
                                   : add(expander, binding.value);
    if (operation == '-')
        return expand(expander, operand);
    if (operation == '?' && !expander->depth && !expander->insisted.length)
        expander->insisted = name;
    expander->lacks_variable = true;
    return true;
}

/* Takes what follows a `$`. */
static bool expand_dollar(Expander *expander, Str *text)
{
    Str reference = STR_EMPTY;
    if (str_take_prefix(text, "{"))
        return take_braced(text, &reference) && expand_reference(expander, reference);
    if (ascii_is_letter(str_at(*text, 0)) || str_at(*text, 0) == '_')
        return expand_reference(expander, str_take_while(text, ascii_is_identifier));
    str_take_prefix(text, "$");
    return add(expander, STR("$"));
}

static bool expand(Expander *expander, Str text)
{
    if (text.length > INTERPOLATION_SIZE_LIMIT)
        return false;
    for (size_t dollar; (dollar = str_find_char(text, '$')) != STR_NOT_FOUND;) {
        Str before = str_slice(text, 0, dollar);
        text = str_skip(text, dollar + 1);
        if (!add(expander, before) || !expand_dollar(expander, &text))
            return false;
    }
    return add(expander, text);
}

Interpolation interpolate(Arena *arena, Str text, VariableLookup *lookup, const void *context)
{
    if (str_find_char(text, '$') == STR_NOT_FOUND)
        return (Interpolation){.text = text, .is_complete = true};
    Expander expander = {.lookup = lookup, .context = context, .out = {.arena = arena}};
    bool is_complete = expand(&expander, text) && !expander.lacks_variable;
    return (Interpolation){.text = is_complete ? buffer_text(&expander.out) : STR_EMPTY,
                           .variable = expander.variable,
                           .insisted = expander.insisted,
                           .is_complete = is_complete};
}
