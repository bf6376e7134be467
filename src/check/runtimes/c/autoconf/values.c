/* The script's variables, and what its words and tests come to. */
#include "check/runtimes/c/autoconf/autoconf.h"

#include "base/ascii.h"

static const Text *get(Configure *configure, Str name)
{
    const Text *value = map_get(&configure->variables, name);
    bool is_option = str_starts_with(name, "enable_") || str_starts_with(name, "with_");
    return value ? value : text_of(configure->logic, is_option ? STR_EMPTY : STR(UNKNOWN));
}

static Certainty is_empty(Str value, Str unused)
{
    (void)unused;
    if (str_is(value, UNKNOWN))
        return PERHAPS;
    return value.length ? SURELY_NOT : SURELY;
}

/* A list that grows under conditions doubles its variants each time, and what a script most often
 * asks of it is whether it holds anything. */
static const Text *summarize(Logic *logic, const Text *text)
{
    enum { VARIANTS_KEPT = 8 };
    if (text->count > VARIANTS_KEPT)
        text = text_merge(logic, text);
    if (text->count <= VARIANTS_KEPT)
        return text;
    Truth *empty = truth_if(false);
    Truth *earlier = truth_if(false);
    for (; text; text = text->otherwise) {
        Truth *is_taken = truth_and(logic, truth_not(logic, earlier), text->when);
        empty = truth_or(logic, empty,
                         truth_and(logic, is_taken, truth_of(is_empty(text->value, STR_EMPTY))));
        earlier = truth_or(logic, earlier, text->when);
    }
    return text_select(logic, empty, text_of(logic, STR_EMPTY), text_of(logic, STR("-" UNKNOWN)));
}

/* A variable that the script sets anywhere is its own, and so empty until then. */
void configure_set(Configure *configure, Str name, const Text *value)
{
    Logic *logic = configure->logic;
    void **slot = map_slot(configure->arena, &configure->variables, name);
    const Text *old = *slot ? *slot : text_of(logic, STR_EMPTY);
    *slot = (void *)(truth_value(logic, logic->reach) == SURELY
                         ? value
                         : summarize(logic, text_select(logic, logic->reach, value, old)));
}

static bool is_literal(char byte)
{
    return byte != '$' && byte != '`' && byte != '[' && byte != ']' && byte != '\\' &&
           !ascii_is_quote(byte);
}

static const Text *take_substitution(Configure *configure, Str *rest)
{
    Logic *logic = configure->logic;
    size_t length = code_enclosure_length(*rest);
    if (!length) {
        *rest = str_skip(*rest, 1);
        return get(configure, str_take_while(rest, ascii_is_identifier));
    }
    Str whole = str_slice(*rest, 0, length);
    *rest = str_skip(*rest, length);
    if (!str_take_prefix(&whole, "${") || !str_take_suffix(&whole, "}"))
        return text_unknown(logic);
    const Text *value = get(configure, str_take_while(&whole, ascii_is_identifier));
    str_take_prefix(&whole, ":");
    Truth *is_empty = text_equals(logic, value, text_of(logic, STR_EMPTY));
    if (str_contains(whole, "$") || (whole.length && !strchr("-=+", whole.data[0])))
        return text_unknown(logic);
    if (str_take_prefix(&whole, "+"))
        return text_select(logic, is_empty, text_of(logic, STR_EMPTY), text_of(logic, whole));
    return whole.length ? text_select(logic, is_empty, text_of(logic, str_skip(whole, 1)), value)
                        : value;
}

const Text *configure_text(Configure *configure, Str rest)
{
    Logic *logic = configure->logic;
    const Text *text = text_of(logic, STR_EMPTY);
    while (rest.length && build_step(configure->build)) {
        if (rest.data[0] == '$' || rest.data[0] == '`')
            text = text_concat(logic, text, take_substitution(configure, &rest));
        else if (is_literal(rest.data[0]))
            text = text_concat(logic, text, text_of(logic, str_take_while(&rest, is_literal)));
        else
            rest = str_skip(rest, 1);
    }
    return text;
}

Str configure_expand(Configure *configure, Str text)
{
    return str_trim(text_here(configure->logic, configure_text(configure, text)));
}

static Truth *test_one(Configure *configure, const Str *words, size_t count)
{
    Logic *logic = configure->logic;
    if (count > 1 && count < 5 && str_is(words[0], "!"))
        return truth_not(logic, test_one(configure, words + 1, count - 1));
    if (count == 3 && str_is_one_of(words[1], "= == != -eq -ne")) {
        Truth *equal = text_equals(logic, configure_text(configure, words[0]),
                                   configure_text(configure, words[2]));
        return str_is_one_of(words[1], "!= -ne") ? truth_not(logic, equal) : equal;
    }
    if (count == 2 && str_is_one_of(words[0], "-f -e -r -d -s")) {
        Str path = configure_expand(configure, words[1]);
        return build_find_path(configure->build,
                               build_path(configure->build, configure->folder, path));
    }
    if (count != 1 && !(count == 2 && str_is_one_of(words[0], "-n -z")))
        return truth_of(PERHAPS);
    Truth *empty =
        text_test(logic, configure_text(configure, words[count - 1]), is_empty, STR_EMPTY);
    return str_is(words[0], "-z") ? empty : truth_not(logic, empty);
}

Truth *configure_test(Configure *configure, StrList words)
{
    Truth *any = truth_if(false);
    Truth *all = truth_if(true);
    for (size_t start = 1, end = 1; end <= words.count; end++) {
        if (end < words.count && !str_is_one_of(words.items[end], "-a -o"))
            continue;
        all =
            truth_and(configure->logic, all, test_one(configure, words.items + start, end - start));
        start = end + 1;
        if (end == words.count || str_is(words.items[end], "-o")) {
            any = truth_or(configure->logic, any, all);
            all = truth_if(true);
        }
    }
    return any;
}
