#include "formats/idna.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "formats/punycode.h"

#define PUNYCODE_PREFIX "xn--"

enum { FIRST_WIDE_CHARACTER = 0x80 };

typedef enum Kind {
    KIND_PLAIN,
    KIND_PAIRS, /* capitals, each followed by its small letter */
    KIND_IGNORED,
    KIND_RIGHT_TO_LEFT,
    KIND_MARK, /* of those that compose with nothing */
} Kind;

typedef struct Range {
    uint32_t first;
    uint32_t last;
    uint32_t mapped; /* what `first` becomes, and the rest likewise; 0 when they stay */
    Kind kind;
    int combining_class;
} Range;

/* tests/e2e/policy/test_host_names.py holds every character against Node's URL parser. */
/* clang-format off */
static const Range ranges[] = {
    /* ASCII, with its full-width forms and other full stops */
    {'A', 'Z', 'a'}, {0, 0x7F}, {0xFF21, 0xFF3A, 'a'}, {0xFF01, 0xFF5E, '!'},
    {0x3002, 0x3002, '.'}, {0xFF61, 0xFF61, '.'},
    /* Latin */
    {0xC0, 0xD6, 0xE0}, {0xD8, 0xDE, 0xF8}, {0xB7, 0xB7}, {0xDF, 0xFF}, {0x131, 0x131},
    {0x178, 0x178, 0xFF}, {0x18F, 0x18F, 0x259}, {0x192, 0x192}, {0x199, 0x199}, {0x1DD, 0x1DD},
    {0x250, 0x2AF},
    {0x100, 0x12F, 0, KIND_PAIRS}, {0x134, 0x137, 0, KIND_PAIRS}, {0x139, 0x13E, 0, KIND_PAIRS},
    {0x141, 0x148, 0, KIND_PAIRS}, {0x14A, 0x177, 0, KIND_PAIRS}, {0x179, 0x17E, 0, KIND_PAIRS},
    {0x1A0, 0x1A5, 0, KIND_PAIRS}, {0x1AF, 0x1B0, 0, KIND_PAIRS}, {0x1CD, 0x1DC, 0, KIND_PAIRS},
    {0x1DE, 0x1EF, 0, KIND_PAIRS}, {0x1F8, 0x21F, 0, KIND_PAIRS}, {0x222, 0x233, 0, KIND_PAIRS},
    {0x1E00, 0x1E95, 0, KIND_PAIRS}, {0x1EA0, 0x1EFF, 0, KIND_PAIRS},
    /* Greek */
    {0x386, 0x386, 0x3AC}, {0x388, 0x38A, 0x3AD}, {0x38C, 0x38C, 0x3CC}, {0x38E, 0x38F, 0x3CD},
    {0x390, 0x390}, {0x391, 0x3A1, 0x3B1}, {0x3A3, 0x3AB, 0x3C3}, {0x3AC, 0x3CE},
    /* Cyrillic, Armenian and Georgian */
    {0x400, 0x40F, 0x450}, {0x410, 0x42F, 0x430}, {0x430, 0x45F}, {0x4CF, 0x4CF},
    {0x460, 0x481, 0, KIND_PAIRS}, {0x48A, 0x4BF, 0, KIND_PAIRS}, {0x4C1, 0x4CE, 0, KIND_PAIRS},
    {0x4D0, 0x52F, 0, KIND_PAIRS}, {0x531, 0x556, 0x561}, {0x561, 0x586}, {0x10D0, 0x10FA},
    /* Hebrew and Arabic */
    {0x5D0, 0x5EA, 0, KIND_RIGHT_TO_LEFT}, {0x620, 0x64A, 0, KIND_RIGHT_TO_LEFT},
    {0x679, 0x6D3, 0, KIND_RIGHT_TO_LEFT},
    /* Devanagari and Thai */
    {0x901, 0x903, 0, KIND_MARK}, {0x904, 0x939}, {0x93E, 0x94C, 0, KIND_MARK},
    {0x94D, 0x94D, 0, KIND_MARK, 9},
    {0xE01, 0xE30}, {0xE31, 0xE31, 0, KIND_MARK}, {0xE32, 0xE32}, {0xE34, 0xE37, 0, KIND_MARK},
    {0xE38, 0xE39, 0, KIND_MARK, 103}, {0xE40, 0xE46}, {0xE47, 0xE47, 0, KIND_MARK},
    {0xE48, 0xE4B, 0, KIND_MARK, 107}, {0xE4C, 0xE4E, 0, KIND_MARK},
    /* Chinese, Japanese and Korean */
    {0x3005, 0x3007}, {0x3041, 0x3096}, {0x309D, 0x309E}, {0x30A1, 0x30FE}, {0x3400, 0x4DBF},
    {0x4E00, 0x9FFF}, {0xAC00, 0xD7A3}, {0x20000, 0x2A6DF},
    /* The soft hyphen, spaces without width, and variation selectors */
    {0xAD, 0xAD, 0, KIND_IGNORED}, {0x200B, 0x200B, 0, KIND_IGNORED},
    {0x2060, 0x2060, 0, KIND_IGNORED}, {0xFE00, 0xFE0F, 0, KIND_IGNORED},
    {0xFEFF, 0xFEFF, 0, KIND_IGNORED},
};
/* clang-format on */

typedef struct Label {
    uint32_t characters[PUNYCODE_LABEL_LIMIT];
    size_t count;
    const Range *first;
    const Range *last;
    bool is_wide;
    bool is_irregular;
    bool has_wildcard;
} Label;

static const Range *range_of(uint32_t character)
{
    for (const Range *range = ranges; range < ranges + COUNT_OF(ranges); range++) {
        if (character >= range->first && character <= range->last)
            return range;
    }
    return NULL;
}

static uint32_t map_character(const Range *range, uint32_t character)
{
    uint32_t offset = character - range->first;
    if (range->kind == KIND_PAIRS)
        return range->first + (offset | 1);
    return range->mapped ? range->mapped + offset : character;
}

/* Marks follow a letter, in their canonical order, and a label has one direction (RFC 5893). */
static bool may_follow(const Label *label, const Range *range, uint32_t character)
{
    if (label->count == 0)
        return range->kind != KIND_MARK;
    if (range->combining_class && range->combining_class < label->last->combining_class)
        return false;
    bool is_neutral = character == '-' || (character >= '0' && character <= '9');
    return is_neutral ||
           (range->kind == KIND_RIGHT_TO_LEFT) == (label->first->kind == KIND_RIGHT_TO_LEFT);
}

static void add_character(Label *label, const Range *range, uint32_t character)
{
    label->is_wide |= character >= FIRST_WIDE_CHARACTER;
    label->has_wildcard |= character == '*' || character == '?' || character == '[';
    label->is_irregular |=
        label->count == PUNYCODE_LABEL_LIMIT || !may_follow(label, range, character);
    if (label->count == 0)
        label->first = range;
    label->last = range;
    if (label->count < PUNYCODE_LABEL_LIMIT)
        label->characters[label->count++] = character;
}

/* `out` holds the label as UTF-8 from `start` on. */
static bool encode_label(Buffer *out, size_t start, const Label *label)
{
    if (!label->is_wide)
        return true;
    Str text = str_skip(buffer_text(out), start);
    if (label->is_irregular || str_starts_with(text, PUNYCODE_PREFIX) ||
        (label->first->kind == KIND_RIGHT_TO_LEFT && str_ends_with(text, "-")))
        return false;
    out->length = start;
    buffer_add_c(out, PUNYCODE_PREFIX);
    punycode_encode(out, label->characters, label->count);
    return true;
}

static bool refuse(Arena *arena, Str what, Error *error)
{
    fail(arena, error, "the host has %.*s; write its ASCII (xn--) form", STR_ARG(what));
    return fail_as(error, ERROR_CODE_UNMAPPED_NAME);
}

/* Moves the next label, and any dot after it, from `*rest` to `out`. */
static bool move_label(Buffer *out, Str *rest, Error *error)
{
    Label label = {0};
    size_t start = out->length;
    bool has_dot = false;
    while (rest->length && !has_dot) {
        uint32_t character = 0;
        size_t size = utf8_decode(*rest, &character);
        if (!size)
            return refuse(out->arena, STR("bytes that are not UTF-8"), error);
        *rest = str_skip(*rest, size);
        const Range *range = range_of(character);
        if (!range)
            return refuse(out->arena,
                          str_format(out->arena, "the character U+%04X", (unsigned)character),
                          error);
        character = map_character(range, character);
        has_dot = character == '.';
        if (has_dot || range->kind == KIND_IGNORED)
            continue;
        add_character(&label, range, character);
        utf8_encode(out, character);
    }
    if (label.is_wide && label.has_wildcard)
        return refuse(out->arena, STR("a wildcard in a label outside ASCII"), error);
    if (!encode_label(out, start, &label))
        return refuse(out->arena, STR("a label that is too long or breaks IDNA's rules"), error);
    if (has_dot)
        buffer_add_char(out, '.');
    return true;
}

static bool needs_no_mapping(char byte)
{
    return byte >= ' ' && byte <= '~' && !ascii_is_upper(byte);
}

bool idna_to_ascii(Arena *arena, Str name, Str *ascii, Error *error)
{
    Str rest = name;
    str_take_while(&rest, needs_no_mapping); /* each rule's pattern comes here at each decision */
    if (!rest.length) {
        *ascii = name;
        return true;
    }
    Buffer out = {.arena = arena};
    while (name.length) {
        if (!move_label(&out, &name, error))
            return false;
    }
    *ascii = buffer_text(&out);
    return true;
}
