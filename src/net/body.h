/* Reading a message body piece by piece, without copying it or holding any of it. */
#pragma once

#include "net/head.h"

enum { HTTP_CHUNK_LINE_LIMIT = 8 * 1024 };

typedef enum HttpBodyState {
    BODY_AT_DATA,
    BODY_AT_CHUNK_SIZE,
    BODY_AT_CHUNK_END,
    BODY_AT_TRAILER,
    BODY_AT_END,
} HttpBodyState;

typedef struct HttpBody {
    HttpFraming framing;
    HttpBodyState state;
    uint64_t remaining; /* of the body or the chunk */
    int trailer_count;
    bool is_response;
} HttpBody;

typedef enum HttpPiece {
    HTTP_PIECE_WANTED,  /* nothing more can be taken from this input */
    HTTP_PIECE_DATA,    /* never empty */
    HTTP_PIECE_TRAILER, /* one valid field line, without its CRLF */
    HTTP_PIECE_END,     /* from then on, always */
    HTTP_PIECE_INVALID,
} HttpPiece;

HttpBody http_body_start(const HttpHead *head);

/* Moves the next piece out of `*input`; the caller offers what is left again, with whatever has
 * arrived since. A body that lasts until the connection closes never gives HTTP_PIECE_END. */
HttpPiece http_body_next(HttpBody *body, Str *input, Str *piece);
