#include "guard/secrets/injection.h"

#include "base/ascii.h"
#include "formats/base64.h"
#include "formats/json_writer.h"
#include "guard/secrets/stand_in.h"

typedef Str Spelling(Arena *arena, Str value);

static Str as_it_is(Arena *arena, Str value)
{
    (void)arena;
    return value;
}

static Str in_query(Arena *arena, Str value)
{
    return url_encode(arena, value, "~");
}

static Str in_query_with_small_letters(Arena *arena, Str value)
{
    Str encoded = in_query(arena, value);
    Buffer out = {.arena = arena};
    buffer_add(&out, encoded);
    for (size_t i = 0; i < encoded.length; i++) {
        if ((i >= 1 && encoded.data[i - 1] == '%') || (i >= 2 && encoded.data[i - 2] == '%'))
            out.data[i] = ascii_lower(out.data[i]);
    }
    return buffer_text(&out);
}

/* As Python's `quote` has it. */
static Str in_path(Arena *arena, Str value)
{
    return url_encode(arena, value, "~/");
}

static Str in_query_as_typed(Arena *arena, Str value)
{
    return url_encode(arena, value, "~" STAND_IN_PUNCTUATION);
}

static Str in_json(Arena *arena, Str value)
{
    Buffer out = {.arena = arena};
    json_quote(&out, value);
    return str_slice(buffer_text(&out), 1, out.length - 1);
}

/* As PHP writes it. */
static Str in_json_with_slashes_escaped(Arena *arena, Str value)
{
    return str_replace(arena, in_json(arena, value), "/", STR("\\/"));
}

static Spelling *const query_spellings[] = {in_query, in_query_with_small_letters, in_path,
                                            in_query_as_typed};
static Spelling *const other_spellings[] = {as_it_is, in_json, in_json_with_slashes_escaped};

/* A spelling may be longer for the value than for its stand-in, which has no odd characters. */
static void add_echo(Arena *arena, SwapList *echoes, Str from, Str to)
{
    FOR_EACH (const Swap, known, *echoes) {
        if (str_equal(known->from, from))
            return;
    }
    Buffer fitted = {.arena = arena};
    buffer_add(&fitted, to);
    if (to.length < from.length)
        buffer_repeat(&fitted, 'x', from.length - to.length);
    LIST_PUSH(arena, echoes, (Swap){from, buffer_text(&fitted)});
}

/* The part of any Base64 around the value that follows from the value alone. */
static Str base64_core(Arena *arena, Str value, size_t offset)
{
    enum { BYTE_BITS = 8, DIGIT_BITS = 6 };
    Str encoded = base64_encode(arena, str_concat(arena, (Str){"..", offset}, value));
    return str_slice(encoded, (offset * BYTE_BITS + DIGIT_BITS - 1) / DIGIT_BITS,
                     (offset + value.length) * BYTE_BITS / DIGIT_BITS);
}

static void add_echoes(Arena *arena, SwapList *echoes, const HeldValue *held)
{
    if (held->real.length < SHORTEST_SECRET)
        return;
    for (size_t i = 0; i < COUNT_OF(other_spellings); i++)
        add_echo(arena, echoes, other_spellings[i](arena, held->real),
                 other_spellings[i](arena, held->stand_in));
    for (size_t i = 0; i < COUNT_OF(query_spellings); i++)
        add_echo(arena, echoes, query_spellings[i](arena, held->real),
                 query_spellings[i](arena, held->stand_in));
    for (size_t offset = 0; offset < 3; offset++)
        add_echo(arena, echoes, base64_core(arena, held->real, offset),
                 base64_core(arena, held->stand_in, offset));
}

static Str reveal(Arena *arena, Str text, const HeldValue *held, Spelling *spell)
{
    Str stand_in = spell(arena, held->stand_in);
    if (str_find(text, stand_in) == STR_NOT_FOUND)
        return text;
    return str_replace(arena, text, str_to_c(arena, stand_in), spell(arena, held->real));
}

static Str reveal_in_query(Arena *arena, Str text, HeldValueList values)
{
    FOR_EACH (const HeldValue, held, values) {
        for (size_t i = 0; i < COUNT_OF(query_spellings); i++)
            text = reveal(arena, text, held, query_spellings[i]);
    }
    return text;
}

/* A line break in a value would start a field of its own. */
static Str reveal_in_field(Arena *arena, Str text, HeldValueList values)
{
    FOR_EACH (const HeldValue, held, values) {
        HttpField field;
        if (http_parse_field(str_concat(arena, STR("a:"), held->real), false, &field))
            text = reveal(arena, text, held, as_it_is);
    }
    return reveal_in_query(arena, text, values);
}

static Str reveal_in_basic(Arena *arena, Str text, HeldValueList values, SwapList *echoes)
{
    Str rest = text;
    Str scheme;
    if (!str_next_word(&rest, &scheme) || !str_is_one_of_any_case(scheme, "basic"))
        return text;
    Str sent = str_trim(rest);
    Str given = base64_decode(arena, sent);
    Str credentials = given;
    FOR_EACH (const HeldValue, held, values)
        credentials = reveal(arena, credentials, held, as_it_is);
    if (str_equal(credentials, given))
        return text;
    Str encoded = base64_encode(arena, credentials);
    add_echo(arena, echoes, encoded, sent);
    return str_format(arena, "%.*s %.*s", STR_ARG(scheme), STR_ARG(encoded));
}

static void ask_for_plain_answer(Arena *arena, HttpHead *head)
{
    HttpFieldList fields = {0};
    FOR_EACH (const HttpField, field, head->fields) {
        if (!http_field_is(field, "accept-encoding"))
            LIST_PUSH(arena, &fields, *field);
    }
    LIST_PUSH(arena, &fields, (HttpField){STR("Accept-Encoding"), STR("identity")});
    head->fields = fields;
}

Injection inject_secrets(const Vault *vault, Arena *arena, HttpHead *head, Url *url)
{
    Injection injection = {0};
    HeldValueList all = vault_values(vault);
    HeldValueList values = {0};
    FOR_EACH (const HeldValue, held, all) {
        if (secret_goes_to(held->secret, url)) {
            LIST_PUSH(arena, &values, *held);
            add_echoes(arena, &injection.echoes, held);
        }
    }
    if (!values.count)
        return injection;
    ask_for_plain_answer(arena, head);
    FOR_EACH (HttpField, field, head->fields) {
        Str given = field->value;
        if (http_is_hop_field(head, field))
            continue;
        field->value = reveal_in_basic(arena, reveal_in_field(arena, given, values), values,
                                       &injection.echoes);
        injection.has_secret |= !str_equal(field->value, given);
    }
    Str query = url->query;
    url->query = reveal_in_query(arena, query, values);
    injection.has_secret |= !str_equal(url->query, query);
    return injection;
}
