/* Moving bytes from one connection to another, no faster than the other takes them. */
#pragma once

#include "net/body.h"
#include "net/connection.h"
#include "net/swaps.h"

typedef enum FlowState {
    FLOW_OPEN,
    FLOW_COMPLETE,
    FLOW_MALFORMED,
    FLOW_CUT_SHORT, /* the source ended too soon */
    FLOW_REFUSED,   /* the destination takes no more */
} FlowState;

/* One message body. Chunks are decoded and written afresh. */
typedef struct Flow {
    HttpBody body;
    bool writes_chunks;
    SwapStream *swapping; /* of its data and trailers; may be NULL */
    FlowState state;
    bool has_last_chunk;
} Flow;

/* Moves what can be moved now, and flushes. */
void flow_advance(Flow *flow, Connection *from, Connection *to);

/* Moves as much of a body as has come into `out`, dropping trailers. Says what stopped it:
 * HTTP_PIECE_WANTED, HTTP_PIECE_END or HTTP_PIECE_INVALID. */
HttpPiece flow_collect(HttpBody *body, Connection *from, Buffer *out);

/* Everything, both ways. The end of one direction is passed on while the other goes on. */
typedef struct Tunnel {
    Connection *ends[2];
    Flow flows[2]; /* from each end */
} Tunnel;

Tunnel tunnel_start(Connection *one, Connection *other);

/* Done once both directions have ended cleanly. Failed once an end has broken off and all that it
 * sent has been passed on. The connections stay the caller's, to release or else to reset. */
Progress tunnel_advance(Tunnel *tunnel);
