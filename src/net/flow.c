#include "net/flow.h"

#include <stdio.h>

enum { SIZE_LINE_CAPACITY = 2 * sizeof(size_t) + sizeof("\r\n") };

static void write_chunk(Connection *to, Str data)
{
    char line[SIZE_LINE_CAPACITY];
    int length = snprintf(line, sizeof(line), "%zx\r\n", data.length);
    connection_write(to, (Str){line, (size_t)length});
    connection_write(to, data);
    connection_write(to, STR("\r\n"));
}

static void write_data(const Flow *flow, Connection *to, Str data)
{
    if (data.length > 0)
        (flow->writes_chunks ? write_chunk : connection_write)(to, data);
}

static void end_data(const Flow *flow, Connection *to)
{
    if (flow->swapping)
        write_data(flow, to, swap_stream_finish(flow->swapping));
}

/* A careless recipient would merge these into the head, after the request has been judged. */
static bool may_trail(const HttpField *field)
{
    return !http_field_is(field, "host") && !http_is_hop_field(&(HttpHead){0}, field);
}

/* A trailer, or for NULL the empty line after the last. */
static void write_closing_line(Flow *flow, Connection *to, const HttpField *field)
{
    end_data(flow, to);
    if (!flow->writes_chunks)
        return;
    if (!flow->has_last_chunk)
        connection_write(to, STR("0\r\n"));
    flow->has_last_chunk = true;
    if (field) {
        connection_write(to, field->name);
        connection_write(to, STR(": "));
        SwapStream *swapping = flow->swapping;
        connection_write(
            to, swapping ? swaps_apply(swapping->swapped.arena, swapping->swaps, field->value)
                         : field->value);
    }
    connection_write(to, STR("\r\n"));
}

static FlowState move(Flow *flow, Str *input, Connection *to)
{
    for (;;) {
        Str piece;
        HttpField field;
        switch (http_body_next(&flow->body, input, &piece)) {
        case HTTP_PIECE_DATA:
            write_data(flow, to, flow->swapping ? swap_stream_add(flow->swapping, piece) : piece);
            break;
        case HTTP_PIECE_TRAILER:
            if (http_parse_field(piece, flow->body.is_response, &field) && may_trail(&field))
                write_closing_line(flow, to, &field);
            break;
        case HTTP_PIECE_END:
            write_closing_line(flow, to, NULL);
            return FLOW_COMPLETE;
        case HTTP_PIECE_WANTED:
            return FLOW_OPEN;
        case HTTP_PIECE_INVALID:
            return FLOW_MALFORMED;
        }
    }
}

void flow_advance(Flow *flow, Connection *from, Connection *to)
{
    if (flow->state != FLOW_OPEN || connection_is_congested(to))
        return;
    Str input = connection_input(from);
    Str rest = input;
    flow->state = move(flow, &rest, to);
    connection_flush(to);
    connection_consume(from, input.length - rest.length);
    if (flow->state != FLOW_OPEN)
        return;
    if (!connection_is_writable(to)) {
        flow->state = FLOW_REFUSED;
    } else if (connection_has_ended(from)) {
        bool is_whole = flow->body.framing == HTTP_UNTIL_CLOSE && !connection_failure(from);
        flow->state = is_whole ? FLOW_COMPLETE : FLOW_CUT_SHORT;
        if (is_whole) {
            end_data(flow, to);
            connection_end_like(to, from);
        }
    }
}

HttpPiece flow_collect(HttpBody *body, Connection *from, Buffer *out)
{
    Str input = connection_input(from);
    Str rest = input;
    HttpPiece kind;
    do {
        Str piece;
        kind = http_body_next(body, &rest, &piece);
        if (kind == HTTP_PIECE_DATA)
            buffer_add(out, piece);
    } while (kind == HTTP_PIECE_DATA || kind == HTTP_PIECE_TRAILER);
    connection_consume(from, input.length - rest.length);
    return kind;
}

Tunnel tunnel_start(Connection *one, Connection *other)
{
    Flow everything = {http_body_start(&(HttpHead){.framing = HTTP_UNTIL_CLOSE})};
    return (Tunnel){{one, other}, {everything, everything}};
}

Progress tunnel_advance(Tunnel *tunnel)
{
    for (size_t from = 0; from < COUNT_OF(tunnel->ends); from++) {
        Flow *flow = &tunnel->flows[from];
        Connection *source = tunnel->ends[from];
        Connection *to = tunnel->ends[1 - from];
        flow_advance(flow, source, to);
        if (flow->state == FLOW_CUT_SHORT)
            return PROGRESS_FAILED;
        if (flow->state == FLOW_COMPLETE)
            connection_finish(to);
        /* The source may not read the other end's last words until it has written its own. */
        if (flow->state == FLOW_REFUSED)
            connection_consume(source, connection_input(source).length);
    }
    FlowState one = tunnel->flows[0].state;
    FlowState other = tunnel->flows[1].state;
    if (one == FLOW_OPEN || other == FLOW_OPEN)
        return PROGRESS_PENDING;
    return one == FLOW_COMPLETE && other == FLOW_COMPLETE ? PROGRESS_DONE : PROGRESS_FAILED;
}
