/* A TCP connection on an event loop, with or without TLS, that its owner pulls from and pushes to.
 *
 * Reading stops by itself while much input is unconsumed. An owner that writes only while the
 * connection is not congested therefore passes back-pressure on, and holds bounded memory.
 */
#pragma once

#include "base/error.h"
#include "formats/address.h"
#include "net/ring.h"
#include "net/tls.h"
#include "net/waker.h"

#include <uv.h>

typedef struct Connection Connection;

/* Every connection of one loop. */
typedef struct Connections {
    uv_loop_t *loop;
    Ring all;
} Connections;

void connections_init(Connections *connections, uv_loop_t *loop);

/* Closes those that remain once every owner has let go. */
void connections_close(Connections *connections);

/* Neither gives NULL: what goes wrong shows as the connection's failure. */
Connection *connection_accept(Connections *connections, uv_stream_t *listener, Waker waker);
Connection *connection_open(Connections *connections, const Address *address, int port,
                            Waker waker);

void connection_hand_over(Connection *connection, Waker waker);

/* Takes over `session` and speaks through it from here on; unconsumed input is its first bytes.
 * One session may run inside another. A NULL session fails the connection. */
void connection_start_tls(Connection *connection, TlsSession *session);

/* Fails the connection when the time is up. 0 lifts the deadline. */
void connection_set_deadline(Connection *connection, int timeout_ms);

/* Wakes the owner when the time is up, in place of any deadline. */
void connection_set_alarm(Connection *connection, int timeout_ms);

/* Connected, with every TLS handshake done. */
bool connection_is_established(const Connection *connection);

/* 0 once the peer has gone. */
int connection_peer_port(const Connection *connection);

/* Valid until the loop runs again. */
Str connection_input(const Connection *connection);
void connection_consume(Connection *connection, size_t count);

/* No input will be added, though some may be unconsumed. */
bool connection_has_ended(const Connection *connection);

/* Static text; NULL unless the input ended abnormally. */
const char *connection_failure(const Connection *connection);
ErrorCode connection_failure_code(const Connection *connection);

/* Small writes are gathered until the next flush. Writing to a broken connection does nothing. */
void connection_write(Connection *connection, Str bytes);
void connection_flush(Connection *connection);

bool connection_is_congested(const Connection *connection);

/* False once broken or finished, or once an accepted peer is found to have left. Input may still
 * arrive. */
bool connection_is_writable(const Connection *connection);

/* If the input of `source` ended without TLS's closure alert, none is sent here either: the peer
 * decides for itself whether such a stream is whole. */
void connection_end_like(Connection *connection, const Connection *source);

/* Flushes, and tells the peer that nothing more will be written. */
void connection_finish(Connection *connection);

/* Three ways to let go. Releasing delivers all that was written. So does resetting, and then it
 * shows the peer an error in place of the end. Closing drops what is queued. */
void connection_release(Connection *connection);
void connection_close(Connection *connection);
void connection_reset(Connection *connection);
