#include "formats/deflate.h"

#define ZLIB_CONST
#include <zlib.h>

enum { WITH_GZIP_HEADER = 16, MEMORY_LEVEL = 8 };

static void *allocate(void *arena, unsigned count, unsigned size)
{
    return arena_allocate(arena, count, size);
}

static void leave_to_arena(void *arena, void *memory)
{
    (void)arena, (void)memory;
}

/* With memory that cannot run out and room for the worst case, zlib cannot fail. */
static Str pack(Arena *arena, Str data, int level, int window_bits)
{
    Arena scratch = {0};
    z_stream stream = {(const Bytef *)data.data, (uInt)data.length, .zalloc = allocate,
                       leave_to_arena, &scratch};
    deflateInit2(&stream, level, Z_DEFLATED, window_bits, MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in);
    char *packed = ARENA_ARRAY(arena, char, stream.avail_out);
    stream.next_out = (Bytef *)packed;
    deflate(&stream, Z_FINISH);
    arena_free(&scratch);
    return (Str){packed, stream.total_out};
}

Str gzip_compress(Arena *arena, Str data)
{
    return pack(arena, data, Z_DEFAULT_COMPRESSION, MAX_WBITS + WITH_GZIP_HEADER);
}

Str zlib_store(Arena *arena, Str data)
{
    return pack(arena, data, Z_NO_COMPRESSION, MAX_WBITS);
}
