/* Putting one text in the place of another of the same length, so that no framing changes. Where
 * two overlap, both are overwritten, and the later in the list prevails. */
#pragma once

#include "base/buffer.h"

typedef struct Swap {
    Str from; /* not empty */
    Str to;   /* as long */
} Swap;

typedef LIST(Swap) SwapList;

Str swaps_apply(Arena *arena, SwapList swaps, Str text);

/* The same for a text that comes in pieces. It holds back only an end that could be the start of a
 * `from`, so a stream of events is not delayed. */
typedef struct SwapStream {
    SwapList swaps;
    Buffer original;
    Buffer swapped;
    size_t given; /* of both, by the last call */
} SwapStream;

SwapStream *swap_stream_create(Arena *arena, SwapList swaps);

/* What can go on now, or at the end all the rest. Either lasts until the next call. */
Str swap_stream_add(SwapStream *stream, Str piece);
Str swap_stream_finish(SwapStream *stream);
