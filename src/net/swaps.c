#include "net/swaps.h"

static void overwrite(SwapList swaps, Str original, char *swapped)
{
    FOR_EACH (const Swap, swap, swaps) {
        size_t at = 0;
        for (size_t next; (next = str_find(str_skip(original, at), swap->from)) != STR_NOT_FOUND;
             at++) {
            at += next;
            memcpy(swapped + at, swap->to.data, swap->from.length);
        }
    }
}

Str swaps_apply(Arena *arena, SwapList swaps, Str text)
{
    Buffer copy = {.arena = arena};
    buffer_add(&copy, text);
    overwrite(swaps, text, copy.data);
    return buffer_text(&copy);
}

SwapStream *swap_stream_create(Arena *arena, SwapList swaps)
{
    SwapStream *stream = ARENA_NEW(arena, SwapStream);
    *stream = (SwapStream){swaps, {.arena = arena}, {.arena = arena}};
    return stream;
}

static size_t open_end_length(SwapList swaps, Str text)
{
    size_t longest = 0;
    FOR_EACH (const Swap, swap, swaps) {
        size_t length = swap->from.length - 1 < text.length ? swap->from.length - 1 : text.length;
        while (length > longest &&
               !str_has_prefix(swap->from, str_skip(text, text.length - length)))
            length--;
        longest = length > longest ? length : longest;
    }
    return longest;
}

static void replace_given(Buffer *buffer, size_t given, Str piece)
{
    buffer->length -= given;
    if (given)
        memmove(buffer->data, buffer->data + given, buffer->length);
    buffer_add(buffer, piece);
}

Str swap_stream_add(SwapStream *stream, Str piece)
{
    replace_given(&stream->original, stream->given, piece);
    replace_given(&stream->swapped, stream->given, piece);
    Str original = buffer_text(&stream->original);
    overwrite(stream->swaps, original, stream->swapped.data);
    stream->given = original.length - open_end_length(stream->swaps, original);
    return str_slice(buffer_text(&stream->swapped), 0, stream->given);
}

Str swap_stream_finish(SwapStream *stream)
{
    Str rest = str_skip(buffer_text(&stream->swapped), stream->given);
    stream->given = stream->swapped.length;
    return rest;
}
