#include "formats/encoding.h"

#include "base/utf8.h"

enum {
    HIGH_SURROGATES = 0xD800,
    LOW_SURROGATES = 0xDC00,
    SURROGATES_END = 0xE000,
    BYTE_ORDER_MARK = 0xFEFF,
    SAMPLED_UNITS = 256,
};

typedef enum ByteOrder { LOW_BYTE_FIRST, HIGH_BYTE_FIRST } ByteOrder;

bool utf16_is_surrogate(uint32_t unit)
{
    return unit >= HIGH_SURROGATES && unit < SURROGATES_END;
}

bool utf16_join(uint32_t high, uint32_t low, uint32_t *code_point)
{
    if (high < HIGH_SURROGATES || high >= LOW_SURROGATES || low < LOW_SURROGATES ||
        low >= SURROGATES_END)
        return false;
    *code_point = 0x10000 + ((high - HIGH_SURROGATES) << 10) + (low - LOW_SURROGATES);
    return true;
}

/* Zero past the end. */
static uint32_t unit_at(Str bytes, size_t index, ByteOrder order)
{
    uint32_t first = (uint8_t)str_at(bytes, 2 * index);
    uint32_t second = (uint8_t)str_at(bytes, 2 * index + 1);
    return order == HIGH_BYTE_FIRST ? first << 8 | second : second << 8 | first;
}

/* Without a BOM, most of the opening units must be ASCII, and none NUL. */
static bool is_utf16(Str bytes, ByteOrder order)
{
    if (unit_at(bytes, 0, order) == BYTE_ORDER_MARK)
        return true;
    size_t count = bytes.length / 2 < SAMPLED_UNITS ? bytes.length / 2 : SAMPLED_UNITS;
    size_t ascii_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t unit = unit_at(bytes, i, order);
        if (unit == 0)
            return false;
        ascii_count += unit < 0x80;
    }
    return bytes.length % 2 == 0 && ascii_count > count / 2;
}

static ByteOrder likelier_order(Str bytes)
{
    bool is_marked_low = unit_at(bytes, 0, LOW_BYTE_FIRST) == BYTE_ORDER_MARK;
    return !is_marked_low && is_utf16(bytes, HIGH_BYTE_FIRST) ? HIGH_BYTE_FIRST : LOW_BYTE_FIRST;
}

static bool fail_after(Buffer *decoded, const char *cause, Error *error)
{
    int line = str_line_at(buffer_text(decoded), decoded->length);
    return fail_at(decoded->arena, error, line, 0, "invalid UTF-16: %s", cause);
}

static bool decode_utf16(Arena *arena, Str bytes, ByteOrder order, Str *text, Error *error)
{
    Buffer decoded = {.arena = arena};
    size_t count = bytes.length / 2;
    for (size_t i = unit_at(bytes, 0, order) == BYTE_ORDER_MARK; i < count; i++) {
        uint32_t code_point = unit_at(bytes, i, order);
        if (utf16_is_surrogate(code_point) &&
            !utf16_join(code_point, unit_at(bytes, ++i, order), &code_point))
            return fail_after(&decoded, "half of a surrogate pair", error);
        utf8_encode(&decoded, code_point);
    }
    if (bytes.length % 2)
        return fail_after(&decoded, "the file ends in the middle of a character", error);
    *text = buffer_text(&decoded);
    return true;
}

bool encoding_decode(Arena *arena, Str bytes, Str *text, Encoding *encoding, Error *error)
{
    if (str_has_prefix(bytes, STR("\xFF\xFE\0\0")) || str_has_prefix(bytes, STR("\0\0\xFE\xFF")))
        return fail_at(arena, error, 1, 0, "the file is UTF-32; save it as UTF-8");

    Encoding found = str_take_prefix(&bytes, "\xEF\xBB\xBF") ? ENCODING_UTF8_BOM : ENCODING_UTF8;
    ByteOrder order = likelier_order(bytes);
    if (found == ENCODING_UTF8 && is_utf16(bytes, order))
        found = ENCODING_UTF16;
    if (encoding)
        *encoding = found;
    if (found == ENCODING_UTF16)
        return decode_utf16(arena, bytes, order, text, error);
    *text = bytes;
    return true;
}

Str encoding_mend_line_ends(Arena *arena, Str text)
{
    bool has_only_cr = !str_contains(text, "\n") && str_contains(text, "\r");
    return has_only_cr ? str_replace(arena, text, "\r", STR("\n")) : text;
}
