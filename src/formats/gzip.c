/* One block of RFC 1951, in the fixed codes of its section 3.2.6. */
#include "formats/gzip.h"

#include "base/buffer.h"

enum {
    SHORTEST_REPEAT = 4,
    LONGEST_REPEAT = 257, /* one less than the format's, which has a code of its own */
    WINDOW = 32768,
    HASH_BITS = 15,
    END_OF_BLOCK = 256,
};

typedef struct Bits {
    Buffer out;
    uint64_t pending;
    int count;
} Bits;

/* The lowest bit first. */
static void add_bits(Bits *bits, uint32_t value, int count)
{
    bits->pending |= (uint64_t)value << bits->count;
    for (bits->count += count; bits->count >= 8; bits->count -= 8, bits->pending >>= 8)
        buffer_add_char(&bits->out, (char)bits->pending);
}

/* The highest bit first. */
static void add_code(Bits *bits, uint32_t code, int count)
{
    while (count--)
        add_bits(bits, code >> count & 1, 1);
}

static void add_symbol(Bits *bits, uint32_t symbol)
{
    if (symbol < 144)
        add_code(bits, 0x30 + symbol, 8);
    else if (symbol < 256)
        add_code(bits, 0x190 + symbol - 144, 9);
    else if (symbol < 280)
        add_code(bits, symbol - 256, 7);
    else
        add_code(bits, 0xC0 + symbol - 280, 8);
}

/* Lengths and distances have `per_doubling` codes for each power of two, and then extra bits. */
static uint32_t find_code(uint32_t value, uint32_t per_doubling, int *extra_bits)
{
    for (*extra_bits = 0; value >= 2 * per_doubling; value >>= 1)
        ++*extra_bits;
    return (uint32_t)*extra_bits * per_doubling + value;
}

static void add_repeat(Bits *bits, uint32_t length, uint32_t distance)
{
    int extra = 0;
    add_symbol(bits, END_OF_BLOCK + 1 + find_code(length - 3, 4, &extra));
    add_bits(bits, (length - 3) & ((1U << extra) - 1), extra);
    add_code(bits, find_code(distance - 1, 2, &extra), 5);
    add_bits(bits, (distance - 1) & ((1U << extra) - 1), extra);
}

/* How far the bytes at `at` repeat the latest that began alike, and where those are. */
static size_t find_repeat(Str data, size_t at, size_t *latest, size_t *earlier)
{
    uint32_t start = 0;
    if (data.length - at < sizeof(start))
        return 0;
    memcpy(&start, data.data + at, sizeof(start));
    size_t *slot = &latest[start * 0x9E3779B1U >> (32 - HASH_BITS)];
    *earlier = *slot;
    *slot = at;
    size_t length = 0;
    while (*earlier < at && at - *earlier <= WINDOW && length < LONGEST_REPEAT &&
           at + length < data.length && data.data[*earlier + length] == data.data[at + length])
        length++;
    return length;
}

static uint32_t checksum(Str data)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < data.length; i++) {
        crc ^= (uint8_t)data.data[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1) * 0xEDB88320U;
    }
    return ~crc;
}

Str gzip_compress(Arena *arena, Str data)
{
    Bits bits = {.out = {.arena = arena}};
    size_t *latest = ARENA_ARRAY(arena, size_t, (size_t)1 << HASH_BITS);
    buffer_add(&bits.out, STR("\x1F\x8B\x08\0\0\0\0\0\0\xFF")); /* no name, time or system */
    add_bits(&bits, 1, 1);                                      /* the last block */
    add_bits(&bits, 1, 2);                                      /* in fixed codes */
    for (size_t at = 0; at < data.length;) {
        size_t earlier = 0;
        size_t length = find_repeat(data, at, latest, &earlier);
        if (length < SHORTEST_REPEAT) {
            add_symbol(&bits, (uint8_t)data.data[at++]);
        } else {
            add_repeat(&bits, (uint32_t)length, (uint32_t)(at - earlier));
            at += length;
        }
    }
    add_symbol(&bits, END_OF_BLOCK);
    add_bits(&bits, 0, (8 - bits.count) % 8);
    add_bits(&bits, checksum(data), 32);
    add_bits(&bits, (uint32_t)data.length, 32);
    return buffer_text(&bits.out);
}
