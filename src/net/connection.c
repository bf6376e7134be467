#include "net/connection.h"

#include "net/head.h"
#include "net/socket_address.h"
#include "platform/descriptors.h"

#include <stdlib.h>

enum {
    FIRST_READ_SIZE = 8 * 1024,
    BULK_READ_SIZE = 128 * 1024,
    UNCONSUMED_LIMIT = HTTP_HEAD_LIMIT, /* so that the longest head can arrive */
    GATHER_LIMIT = 16 * 1024,
    TLS_RECORD_SIZE = 16 * 1024,
    TLS_DEPTH_LIMIT = 2, /* to a server, inside that to a parent proxy */
    LINGER_MS = 5000,
    DELIVERY_CHECK_MS = 20,
    CLIENT_CHECK_SECONDS = 1,
    CLIENT_CHECK_MS = 1000 * CLIENT_CHECK_SECONDS,
};

struct Connection {
    Arena arena; /* holds the connection itself */
    Ring link;
    Waker waker;
    uv_tcp_t socket;
    uv_timer_t timer;
    uv_timer_t checking; /* for what the loop does not report */
    uv_connect_t connecting;
    uv_shutdown_t finishing;
    int open_handles;

    TlsSession *sessions[TLS_DEPTH_LIMIT]; /* outermost first */
    size_t session_count;

    Buffer input;
    size_t consumed;
    size_t read_size;
    Buffer gathered;

    const char *failure;
    ErrorCode failure_code;
    int loss; /* what the socket's failure was, where no read found it */
    bool is_accepted;
    bool is_connected;
    bool is_reading;
    bool has_ended;
    bool has_closure_alert; /* from the peer, in any of the sessions */
    bool omits_closure_alert;
    bool is_writable;
    bool is_finished;
    bool is_draining; /* finished, but the peer has not been sent everything yet */
    bool is_released;
    bool is_resetting; /* released, to be reset once the peer has all that was written */
};

typedef struct QueuedWrite {
    uv_write_t request;
    char bytes[];
} QueuedWrite;

static bool is_done_with(const Connection *connection)
{
    if (connection->failure || connection->loss)
        return true;
    if (connection->is_draining)
        return false;
    if (!connection->is_resetting)
        return connection->has_ended;
    return connection->socket.write_queue_size == 0 && !descriptor_has_unsent(&connection->socket);
}

static void wake(Connection *connection)
{
    if (uv_is_closing((uv_handle_t *)&connection->socket))
        return;
    if (!connection->is_released) {
        connection->waker.wake(connection->waker.owner);
        return;
    }
    /* Closing with input unread would send a reset, which can overtake our last words. */
    connection_consume(connection, connection_input(connection).length);
    if (is_done_with(connection))
        connection_close(connection);
}

static void break_off(Connection *connection, const char *failure)
{
    if (!connection->failure)
        connection->failure = failure;
    connection->has_ended = true;
    connection->is_writable = false;
}

static void break_off_as(Connection *connection, ErrorCode code, const char *failure)
{
    if (!connection->failure)
        connection->failure_code = code;
    break_off(connection, failure);
}

/* The system reports a reset once. If that is not to a read, the input seems to end cleanly. */
static void note_loss(Connection *connection, int status)
{
    if (status >= 0)
        return;
    if (!connection->loss)
        connection->loss = status;
    connection->is_writable = false;
}

static void on_written(uv_write_t *request, int status)
{
    Connection *connection = request->handle->data;
    free(request);
    note_loss(connection, status);
    wake(connection);
}

static bool queue_write(Connection *connection, Str first, Str second)
{
    QueuedWrite *write = malloc(sizeof(QueuedWrite) + first.length + second.length);
    if (!write)
        return false;
    if (first.length > 0)
        memcpy(write->bytes, first.data, first.length);
    if (second.length > 0)
        memcpy(write->bytes + first.length, second.data, second.length);
    uv_buf_t whole = uv_buf_init(write->bytes, (unsigned)(first.length + second.length));
    if (uv_write(&write->request, (uv_stream_t *)&connection->socket, &whole, 1, on_written) == 0)
        return true;
    free(write);
    return false;
}

/* Copies only what the kernel does not take at once. A failure leaves the input alone: the peer
 * may have said why it stopped listening. */
static void transmit(Connection *connection, Str first, Str second)
{
    if (!connection->is_writable || first.length + second.length == 0)
        return;
    uv_buf_t parts[] = {
        uv_buf_init((char *)first.data, (unsigned)first.length),
        uv_buf_init((char *)second.data, (unsigned)second.length),
    };
    int result = uv_try_write((uv_stream_t *)&connection->socket, parts, second.length > 0 ? 2 : 1);
    size_t sent = result > 0 ? (size_t)result : 0;
    if (sent == first.length + second.length)
        return;
    Str unsent_second = str_skip(second, sent > first.length ? sent - first.length : 0);
    if (result < 0 && result != UV_EAGAIN)
        note_loss(connection, result);
    else if (!queue_write(connection, str_skip(first, sent), unsent_second))
        note_loss(connection, UV_ENOMEM);
}

static void transmit_tls_output(Connection *connection)
{
    for (size_t depth = connection->session_count; depth-- > 0;) {
        Str output = tls_output(connection->sessions[depth]);
        if (output.length == 0)
            continue;
        if (depth == 0)
            transmit(connection, output, STR_EMPTY);
        else if (!tls_write(connection->sessions[depth - 1], output))
            connection->is_writable = false;
        tls_drop_output(connection->sessions[depth]);
    }
}

static void send_gathered_and(Connection *connection, Str bytes)
{
    Str gathered = {connection->gathered.data, connection->gathered.length};
    connection->gathered.length = 0;
    if (connection->session_count == 0) {
        transmit(connection, gathered, bytes);
    } else if (connection->is_writable && gathered.length + bytes.length > 0) {
        TlsSession *innermost = connection->sessions[connection->session_count - 1];
        connection->is_writable = tls_write(innermost, gathered) && tls_write(innermost, bytes);
        transmit_tls_output(connection);
    }
}

/* Passes bytes inwards from the session at `depth`. The room after the input serves as scratch. */
static void decrypt(Connection *connection, size_t depth, Str bytes)
{
    const char *failure = NULL;
    for (; depth < connection->session_count; depth++) {
        TlsSession *session = connection->sessions[depth];
        TlsRead result = tls_receive(session, bytes) ? TLS_READ_DATA : TLS_READ_FAILED;
        size_t start = connection->input.length;
        while (result == TLS_READ_DATA) {
            size_t count = 0;
            char *room = buffer_reserve(&connection->input, TLS_RECORD_SIZE);
            result = tls_read(session, room, TLS_RECORD_SIZE, &count);
            connection->input.length += count;
        }
        connection->has_closure_alert |= result == TLS_READ_CLOSED;
        connection->has_ended |= result == TLS_READ_CLOSED;
        if (result == TLS_READ_FAILED)
            failure = tls_failure(session);
        if (depth + 1 < connection->session_count) {
            bytes = str_skip((Str){connection->input.data, connection->input.length}, start);
            connection->input.length = start;
        }
    }
    transmit_tls_output(connection);
    if (failure)
        break_off(connection, failure);
}

static void on_room_needed(uv_handle_t *handle, size_t suggested_size, uv_buf_t *room)
{
    (void)suggested_size;
    Connection *connection = handle->data;
    Str unconsumed = connection_input(connection);
    if (unconsumed.length > 0 && connection->consumed > 0)
        memmove(connection->input.data, unconsumed.data, unconsumed.length);
    connection->input.length = unconsumed.length;
    connection->consumed = 0;
    *room = uv_buf_init(buffer_reserve(&connection->input, connection->read_size),
                        (unsigned)connection->read_size);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *room);

static void on_check(uv_timer_t *timer)
{
    Connection *connection = timer->data;
    note_loss(connection, descriptor_take_error(&connection->socket));
    if (connection->loss || connection->is_resetting)
        wake(connection);
}

/* A client that has left looks like one that has only finished writing, until its system has
 * forgotten the connection (after a minute, on Linux) and answers a keep-alive with a reset. */
static void on_client_unread(uv_timer_t *timer)
{
    Connection *connection = timer->data;
    uv_tcp_keepalive(&connection->socket, true, CLIENT_CHECK_SECONDS);
    uv_timer_start(timer, on_check, 0, CLIENT_CHECK_MS);
}

static void watch_client(Connection *connection)
{
    if (!connection->is_accepted || connection->is_resetting)
        return;
    if (connection->is_reading)
        uv_timer_stop(&connection->checking);
    else
        uv_timer_start(&connection->checking, on_client_unread, CLIENT_CHECK_MS, 0);
}

static void pace_reading(Connection *connection)
{
    bool should_read = connection->is_connected && !connection->has_ended &&
                       connection_input(connection).length < UNCONSUMED_LIMIT;
    if (should_read == connection->is_reading)
        return;
    connection->is_reading = should_read;
    uv_stream_t *stream = (uv_stream_t *)&connection->socket;
    int status =
        should_read ? uv_read_start(stream, on_room_needed, on_read) : uv_read_stop(stream);
    if (status < 0)
        break_off(connection, uv_strerror(status));
    watch_client(connection);
}

/* libuv 1.44 also reports the end when a reset comes together with the last bytes. EPIPE is a reset
 * that followed the peer's own end, so its input is whole. */
static void end_input(Connection *connection)
{
    note_loss(connection, descriptor_take_error(&connection->socket));
    connection->has_ended = true;
    if (connection->loss && connection->loss != UV_EPIPE)
        break_off(connection, uv_strerror(connection->loss));
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *room)
{
    Connection *connection = stream->data;
    if (count == 0)
        return;
    if (count == UV_EOF)
        end_input(connection);
    else if (count < 0)
        break_off(connection, uv_strerror((int)count));
    else if (connection->session_count > 0)
        decrypt(connection, 0, (Str){room->base, (size_t)count});
    else
        connection->input.length += (size_t)count;
    if (count == FIRST_READ_SIZE)
        connection->read_size = BULK_READ_SIZE;
    wake(connection);
    /* After the wake, as the owner usually takes everything and reading need not stop at all. */
    if (!uv_is_closing((uv_handle_t *)stream))
        pace_reading(connection);
}

static Connection *create(Connections *connections, Waker waker)
{
    Arena arena = {0};
    Connection *connection = ARENA_NEW(&arena, Connection);
    connection->arena = arena;
    connection->waker = waker;
    connection->input.arena = connection->gathered.arena = &connection->arena;
    connection->read_size = FIRST_READ_SIZE;
    uv_tcp_init(connections->loop, &connection->socket);
    uv_timer_init(connections->loop, &connection->timer);
    uv_timer_init(connections->loop, &connection->checking);
    connection->socket.data = connection->timer.data = connection->checking.data = connection;
    connection->open_handles = 3;
    ring_add(&connections->all, &connection->link, connection);
    return connection;
}

static void begin(Connection *connection, int status)
{
    if (status < 0) {
        break_off_as(connection, socket_error_code(status), uv_strerror(status));
    } else if (!connection->failure) {
        connection->is_connected = connection->is_writable = true;
        uv_tcp_nodelay(&connection->socket, true);
        pace_reading(connection);
    }
}

Connection *connection_accept(Connections *connections, uv_stream_t *listener, Waker waker)
{
    Connection *connection = create(connections, waker);
    connection->is_accepted = true;
    begin(connection, uv_accept(listener, (uv_stream_t *)&connection->socket));
    return connection;
}

static void on_connected(uv_connect_t *request, int status)
{
    begin(request->handle->data, status);
    wake(request->handle->data);
}

Connection *connection_open(Connections *connections, const Address *address, int port, Waker waker)
{
    Connection *connection = create(connections, waker);
    SocketAddress peer = socket_address_from(address, port);
    int status =
        uv_tcp_connect(&connection->connecting, &connection->socket, &peer.any, on_connected);
    if (status < 0)
        begin(connection, status);
    return connection;
}

void connection_hand_over(Connection *connection, Waker waker)
{
    connection->waker = waker;
}

void connection_start_tls(Connection *connection, TlsSession *session)
{
    if (!session || connection->session_count == TLS_DEPTH_LIMIT) {
        if (session)
            tls_free(session);
        break_off(connection, "cannot start a TLS session");
        return;
    }
    connection_flush(connection);
    Str encrypted = connection_input(connection);
    connection->input.length = connection->consumed = 0;
    connection->sessions[connection->session_count++] = session;
    decrypt(connection, connection->session_count - 1, encrypted);
    pace_reading(connection);
}

static void on_deadline(uv_timer_t *timer)
{
    break_off_as(timer->data, ERROR_CODE_TIMED_OUT, "timed out");
    pace_reading(timer->data);
    wake(timer->data);
}

void connection_set_deadline(Connection *connection, int timeout_ms)
{
    if (timeout_ms > 0)
        uv_timer_start(&connection->timer, on_deadline, (uint64_t)timeout_ms, 0);
    else
        uv_timer_stop(&connection->timer);
}

static void on_alarm(uv_timer_t *timer)
{
    wake(timer->data);
}

void connection_set_alarm(Connection *connection, int timeout_ms)
{
    uv_timer_start(&connection->timer, on_alarm, (uint64_t)timeout_ms, 0);
}

bool connection_is_established(const Connection *connection)
{
    size_t count = connection->session_count;
    return connection->is_connected &&
           (count == 0 || tls_is_established(connection->sessions[count - 1]));
}

int connection_peer_port(const Connection *connection)
{
    SocketAddress address;
    int size = sizeof(address);
    bool is_known = uv_tcp_getpeername(&connection->socket, &address.any, &size) == 0;
    return is_known ? socket_address_port(&address) : 0;
}

Str connection_input(const Connection *connection)
{
    return str_skip((Str){connection->input.data, connection->input.length}, connection->consumed);
}

void connection_consume(Connection *connection, size_t count)
{
    connection->consumed += count;
    pace_reading(connection);
}

bool connection_has_ended(const Connection *connection)
{
    return connection->has_ended;
}

const char *connection_failure(const Connection *connection)
{
    return connection->failure;
}

ErrorCode connection_failure_code(const Connection *connection)
{
    return connection->failure_code;
}

void connection_write(Connection *connection, Str bytes)
{
    if (connection->gathered.length + bytes.length <= GATHER_LIMIT)
        buffer_add(&connection->gathered, bytes);
    else
        send_gathered_and(connection, bytes);
}

void connection_flush(Connection *connection)
{
    send_gathered_and(connection, STR_EMPTY);
}

bool connection_is_congested(const Connection *connection)
{
    return connection->is_writable && connection->socket.write_queue_size > 0;
}

bool connection_is_writable(const Connection *connection)
{
    return connection->is_writable;
}

static void on_finished(uv_shutdown_t *request, int status)
{
    (void)status;
    Connection *connection = request->handle->data;
    connection->is_draining = false;
    if (connection->is_released && !uv_is_closing((uv_handle_t *)&connection->timer))
        connection_set_deadline(connection, LINGER_MS);
    wake(connection);
}

void connection_end_like(Connection *connection, const Connection *source)
{
    connection->omits_closure_alert = source->session_count > 0 && !source->has_closure_alert;
}

void connection_finish(Connection *connection)
{
    connection_flush(connection);
    if (!connection->is_writable)
        return;
    for (size_t depth = connection->session_count; depth-- > 0;) {
        if (!connection->omits_closure_alert)
            tls_finish(connection->sessions[depth]);
        transmit_tls_output(connection);
    }
    connection->is_writable = false;
    connection->is_finished = true;
    connection->is_draining =
        uv_shutdown(&connection->finishing, (uv_stream_t *)&connection->socket, on_finished) == 0;
}

void connection_release(Connection *connection)
{
    connection_finish(connection);
    connection->is_released = true;
    connection_set_deadline(connection, connection->is_draining ? 0 : LINGER_MS);
    wake(connection);
}

static void on_closed(uv_handle_t *handle)
{
    Connection *connection = handle->data;
    if (--connection->open_handles > 0)
        return;
    while (connection->session_count > 0)
        tls_free(connection->sessions[--connection->session_count]);
    Arena arena = connection->arena;
    arena_free(&arena);
}

void connection_close(Connection *connection)
{
    ring_remove(&connection->link);
    uv_close((uv_handle_t *)&connection->timer, on_closed);
    uv_close((uv_handle_t *)&connection->checking, on_closed);
    bool is_cut_off = connection->socket.write_queue_size > 0 ||
                      (connection->is_resetting && !connection->is_finished);
    if (is_cut_off)
        uv_tcp_close_reset(&connection->socket, on_closed);
    if (!uv_is_closing((uv_handle_t *)&connection->socket))
        uv_close((uv_handle_t *)&connection->socket, on_closed);
}

void connection_reset(Connection *connection)
{
    connection_flush(connection);
    connection->is_released = connection->is_resetting = true;
    connection_set_deadline(connection, 0);
    uv_timer_start(&connection->checking, on_check, DELIVERY_CHECK_MS, DELIVERY_CHECK_MS);
    wake(connection);
}

void connections_init(Connections *connections, uv_loop_t *loop)
{
    connections->loop = loop;
    ring_init(&connections->all);
}

void connections_close(Connections *connections)
{
    while (!ring_is_empty(&connections->all))
        connection_close(connections->all.next->owner);
}
