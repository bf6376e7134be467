#include "net/body.h"

#include "base/ascii.h"

enum { LONGEST_CHUNK_SIZE = 16 }; /* hexadecimal digits */

HttpBody http_body_start(const HttpHead *head)
{
    static const HttpBodyState first_states[] = {
        [HTTP_NO_BODY] = BODY_AT_END,
        [HTTP_SIZED] = BODY_AT_DATA,
        [HTTP_CHUNKED] = BODY_AT_CHUNK_SIZE,
        [HTTP_UNTIL_CLOSE] = BODY_AT_DATA,
    };
    return (HttpBody){
        .framing = head->framing,
        .state = first_states[head->framing],
        .remaining = head->framing == HTTP_UNTIL_CLOSE ? UINT64_MAX : head->length,
        .is_response = head->status != 0,
    };
}

static HttpPiece take_data(HttpBody *body, Str *input, Str *piece)
{
    size_t count = body->remaining < input->length ? (size_t)body->remaining : input->length;
    if (count == 0)
        return HTTP_PIECE_WANTED;
    *piece = str_slice(*input, 0, count);
    *input = str_skip(*input, count);
    body->remaining -= count;
    if (body->remaining == 0)
        body->state = body->framing == HTTP_CHUNKED ? BODY_AT_CHUNK_END : BODY_AT_END;
    return HTTP_PIECE_DATA;
}

static HttpParse take_line(Str *input, Str *line)
{
    size_t end = str_find_char(str_slice(*input, 0, HTTP_CHUNK_LINE_LIMIT), '\n');
    if (end == STR_NOT_FOUND)
        return input->length < HTTP_CHUNK_LINE_LIMIT ? HTTP_INCOMPLETE : HTTP_INVALID;
    *line = str_slice(*input, 0, end);
    *input = str_skip(*input, end + 1);
    return str_take_suffix(line, "\r") ? HTTP_COMPLETE : HTTP_INVALID;
}

static bool is_hex_digit(char byte)
{
    return ascii_hex_value(byte) >= 0;
}

/* Extensions are checked for line breaks and dropped. */
static bool parse_chunk_size(Str line, uint64_t *size)
{
    Str digits = str_take_while(&line, is_hex_digit);
    if (digits.length == 0 || digits.length > LONGEST_CHUNK_SIZE)
        return false;
    *size = 0;
    for (size_t index = 0; index < digits.length; index++)
        *size = *size << 4 | (uint64_t)ascii_hex_value(digits.data[index]);
    str_take_while(&line, ascii_is_blank);
    return line.length == 0 || (line.data[0] == ';' && str_find_char(line, '\r') == STR_NOT_FOUND);
}

HttpPiece http_body_next(HttpBody *body, Str *input, Str *piece)
{
    while (body->state != BODY_AT_END) {
        if (body->state == BODY_AT_DATA)
            return take_data(body, input, piece);

        HttpParse result = take_line(input, piece);
        if (result != HTTP_COMPLETE)
            return result == HTTP_INCOMPLETE ? HTTP_PIECE_WANTED : HTTP_PIECE_INVALID;
        if (body->state == BODY_AT_CHUNK_SIZE) {
            if (!parse_chunk_size(*piece, &body->remaining))
                return HTTP_PIECE_INVALID;
            body->state = body->remaining > 0 ? BODY_AT_DATA : BODY_AT_TRAILER;
        } else if (piece->length == 0) {
            body->state = body->state == BODY_AT_TRAILER ? BODY_AT_END : BODY_AT_CHUNK_SIZE;
        } else {
            HttpField field;
            bool is_valid = body->state == BODY_AT_TRAILER &&
                            http_parse_field(*piece, body->is_response, &field) &&
                            ++body->trailer_count <= HTTP_FIELD_LIMIT;
            return is_valid ? HTTP_PIECE_TRAILER : HTTP_PIECE_INVALID;
        }
    }
    return HTTP_PIECE_END;
}
