#include "formats/protobuf.h"

enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_SIZED = 2, WIRE_FIXED32 = 5, WIRE_BITS = 3 };

static void add_number(Buffer *out, uint64_t value)
{
    for (; value > 0x7F; value >>= 7)
        buffer_add_char(out, (char)(value | 0x80));
    buffer_add_char(out, (char)value);
}

static void add_tag(Buffer *out, int number, int wire_type)
{
    add_number(out, (uint64_t)number << WIRE_BITS | (uint64_t)wire_type);
}

void protobuf_add_varint(Buffer *out, int number, uint64_t value)
{
    add_tag(out, number, WIRE_VARINT);
    add_number(out, value);
}

void protobuf_add_fixed64(Buffer *out, int number, uint64_t value)
{
    add_tag(out, number, WIRE_FIXED64);
    for (int shift = 0; shift < 64; shift += 8)
        buffer_add_char(out, (char)(value >> shift));
}

void protobuf_wrap(Buffer *out, int number, size_t start)
{
    size_t end = out->length;
    add_tag(out, number, WIRE_SIZED);
    add_number(out, end - start);
    char head[16]; /* a tag takes up to 5 bytes, and a length 10 */
    size_t head_size = out->length - end;
    memcpy(head, out->data + end, head_size);
    memmove(out->data + start + head_size, out->data + start, end - start);
    memcpy(out->data + start, head, head_size);
}

static bool take_number(Str *rest, uint64_t *value)
{
    *value = 0;
    for (int shift = 0; shift < 64 && rest->length; shift += 7) {
        uint8_t byte = (uint8_t)rest->data[0];
        *rest = str_skip(*rest, 1);
        *value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

static bool take_bytes(Str *rest, uint64_t size, Str *bytes)
{
    if (size > rest->length)
        return false;
    *bytes = str_slice(*rest, 0, (size_t)size);
    *rest = str_skip(*rest, (size_t)size);
    return true;
}

static bool take_value(Str *rest, uint64_t tag, ProtobufField *field)
{
    uint64_t size = 0;
    Str skipped;
    switch (tag & ((1 << WIRE_BITS) - 1)) {
    case WIRE_VARINT:
        return take_number(rest, &field->varint);
    case WIRE_SIZED:
        return take_number(rest, &size) && take_bytes(rest, size, &field->bytes);
    case WIRE_FIXED64:
        return take_bytes(rest, sizeof(uint64_t), &skipped);
    case WIRE_FIXED32:
        return take_bytes(rest, sizeof(uint32_t), &skipped);
    default:
        return false;
    }
}

bool protobuf_find(Str message, int number, ProtobufField *field)
{
    *field = (ProtobufField){0};
    while (message.length) {
        uint64_t tag = 0;
        ProtobufField next = {0};
        if (!take_number(&message, &tag) || !take_value(&message, tag, &next))
            return false;
        if (tag >> WIRE_BITS == (uint64_t)number)
            *field = next;
    }
    return true;
}
