/* The wire format of Protocol Buffers: https://protobuf.dev/programming-guides/encoding/ */
#pragma once

#include "base/buffer.h"

/* Each adds one field. */
void protobuf_add_varint(Buffer *out, int number, uint64_t value);
void protobuf_add_fixed64(Buffer *out, int number, uint64_t value);

/* Makes all that was added since `start` one field: a string, or a message. */
void protobuf_wrap(Buffer *out, int number, size_t start);

typedef struct ProtobufField {
    uint64_t varint;
    Str bytes; /* a string or a message */
} ProtobufField;

/* The last field of that number, zeroed when there is none. False when the message is malformed. */
bool protobuf_find(Str message, int number, ProtobufField *field);
