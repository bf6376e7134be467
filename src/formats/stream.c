#include "formats/stream.h"

bool stream_fail(Stream *stream, const char *cause)
{
    stream->rest = STR_EMPTY;
    return !stream->error.cause.length &&
           fail_at(stream->arena, &stream->error, stream->line, 0, "%s", cause);
}

bool stream_refill(Stream *stream)
{
    size_t kept = stream->rest.length;
    if (stream->error.cause.length)
        return false;
    if (kept == stream->capacity) {
        stream_fail(stream, "a line or value is longer than 1 MB");
        return fail_as(&stream->error, ERROR_CODE_PAST_LIMIT);
    }
    if (kept)
        memmove(stream->window, stream->rest.data, kept);
    size_t count = stream->read(stream->source, stream->window + kept, stream->capacity - kept);
    stream->rest = (Str){stream->window, kept + count};
    if (!stream->has_begun) {
        stream->has_begun = true;
        str_take_prefix(&stream->rest, "\xEF\xBB\xBF");
        if (str_starts_with(stream->rest, "\xFF\xFE") || str_starts_with(stream->rest, "\xFE\xFF"))
            return stream_fail(stream, "is saved as UTF-16");
    }
    return count > 0;
}

bool stream_next_line(Stream *stream, Str *line)
{
    stream->line++;
    size_t end = str_find_char(stream->rest, '\n');
    while (end == STR_NOT_FOUND && stream_refill(stream))
        end = str_find_char(stream->rest, '\n');
    if (!stream->rest.length)
        return false;
    *line = str_slice(stream->rest, 0, end);
    stream->rest = str_skip(stream->rest, line->length + 1);
    line->length -= str_at(*line, line->length - 1) == '\r';
    if (stream->line == 1 && end == STR_NOT_FOUND && str_contains(*line, "\r"))
        return stream_fail(stream, "its lines end in CR alone");
    if (str_at(*line, 0) == '<' && str_starts_with(*line, "<<<<<<< "))
        return stream_fail(stream, "holds an unresolved merge conflict");
    return true;
}
