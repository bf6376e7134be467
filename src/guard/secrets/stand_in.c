#include "guard/secrets/stand_in.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/map.h"
#include "formats/dotenv.h"
#include "guard/audit/secrets.h"

enum { LENGTHENED = 16, LONGEST_TAG = 4, SHORTEST_BODY = 16 };

/* What follows a token's prefix and says what kind it is. */
#define KINDS "ant api03 oat01 admin01 proj svcacct admin or v1 live test prod dev"

/* "sk_live_" or "sk-ant-api03-": clients tell kinds of key by it. */
static size_t prefix_length(Str value)
{
    Str rest = value;
    size_t length = secret_prefix_length(value);
    size_t tag = str_take_while(&rest, ascii_is_lower).length;
    if (!length && tag && tag <= LONGEST_TAG && str_at(rest, 0) == '_' &&
        rest.length > SHORTEST_BODY)
        length = tag + 1;
    rest = str_skip(value, length);
    while (length && str_is_one_of(str_take_while(&rest, ascii_is_alphanumeric), KINDS) &&
           (str_take_prefix(&rest, "-") || str_take_prefix(&rest, "_")) &&
           rest.length >= SHORTEST_SECRET)
        length = value.length - rest.length;
    return length;
}

static bool is_hexadecimal(Str text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (ascii_hex_value(text.data[i]) < 0 && text.data[i] != '-')
            return false;
    }
    return text.length >= SHORTEST_BODY;
}

/* Each letter or digit as the last that could stand there. */
static void add_shape(Buffer *out, Str body)
{
    bool is_hex = is_hexadecimal(body);
    for (size_t i = 0; i < body.length; i++) {
        char byte = body.data[i];
        if (ascii_is_digit(byte))
            byte = '9';
        else if (ascii_is_upper(byte))
            byte = is_hex ? 'F' : 'Z';
        else if (!ascii_is_among(byte, STAND_IN_PUNCTUATION))
            byte = is_hex ? 'f' : 'z';
        buffer_add_char(out, byte);
    }
}

Str stand_in_for(Arena *arena, Str name, Str value, int variant)
{
    size_t kept = prefix_length(value);
    Buffer text = {.arena = arena};
    buffer_add(&text, str_slice(value, 0, kept));
    add_shape(&text, str_skip(value, kept));
    if (value.length < SHORTEST_SECRET)
        buffer_repeat(&text, 'z', LENGTHENED - value.length);
    uint64_t state =
        hash_text(str_format(arena, "%d %.*s %s", variant, STR_ARG(name), buffer_text(&text).data));
    for (size_t i = kept; i < text.length; i++) {
        char last = text.data[i];
        if (!ascii_is_alphanumeric(last))
            continue;
        int first = ascii_is_digit(last) ? '0' : last - ascii_lower(last) + 'a';
        state = state * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX */
        text.data[i] = (char)(first + (int)((state >> 33) % (uint64_t)(last - first + 1)));
    }
    return buffer_text(&text);
}

bool is_stand_in(Arena *arena, Str name, Str value)
{
    for (int variant = 0; variant <= STAND_IN_VARIANTS; variant++) {
        if (str_equal(value, stand_in_for(arena, name, value, variant)))
            return true;
    }
    return false;
}

bool looks_like_key(Str value)
{
    return dotenv_has_generated_text(value) ||
           (value.length >= SHORTEST_SECRET && str_has_some(value, ascii_is_upper) &&
            str_has_some(value, ascii_is_lower) && str_has_some(value, ascii_is_digit));
}
