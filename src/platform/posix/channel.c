/* A channel is two FIFOs, made when a client writes a name of its choosing to a third. */
#include "platform/channel.h"

#include "base/ascii.h"
#include "platform/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

enum {
    LONGEST_NAME = 64,
    LOBBY_BUFFER_SIZE = 4096,
    CLIENT_TIMEOUT_MS = 30000,
    NO_TIMEOUT = -1,
    /* On macOS, poll may not tell that a FIFO has lost its last writer; only a read does. */
    IDLE_READ_MS = 1000,
    OPEN_FLAGS = O_NONBLOCK | O_CLOEXEC | O_NOFOLLOW,
};

struct ChannelListener {
    Str folder;
    const char *lobby_path;
    int lobby;
    int interruption[2]; /* a pipe that becomes readable for good */
    size_t length;
    char names[LOBBY_BUFFER_SIZE];
};

struct Channel {
    const ChannelListener *listener;
    Arena arena;
    /* Where `requests` is made. It gets its real name from the first read, when nothing can go
     * wrong any more, because a client that finds that name takes the channel to be served. */
    const char *draft_path;
    const char *requests_path;
    const char *answers_path;
    int requests;
    int answers;
    /* Our own writing end of `requests`, held until the client has shown up: without a writer, a
     * FIFO reads as ended. The FIFOs have names for as long as it is open. */
    int stand_in;
};

static bool wait_for(const ChannelListener *listener, int descriptor, short event, int timeout_ms)
{
    struct pollfd watched[] = {{descriptor, event}, {listener->interruption[0], POLLIN}};
    int count = 0;
    do {
        count =
            poll(watched, COUNT_OF(watched), timeout_ms == NO_TIMEOUT ? IDLE_READ_MS : timeout_ms);
    } while (count < 0 && errno == EINTR);
    return (count > 0 || (count == 0 && timeout_ms == NO_TIMEOUT)) && watched[1].revents == 0;
}

static size_t read_some(const ChannelListener *listener, int descriptor, char *bytes,
                        size_t capacity, int timeout_ms)
{
    while (wait_for(listener, descriptor, POLLIN, timeout_ms)) {
        ssize_t count = read(descriptor, bytes, capacity);
        if (count >= 0)
            return (size_t)count;
        if (errno != EAGAIN && errno != EINTR)
            break;
    }
    return 0;
}

static void close_if_open(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

/* Returns a descriptor, or -1 with nothing left behind. */
static int create_fifo(const char *path, int access)
{
    if (mkfifo(path, S_IRUSR | S_IWUSR) != 0)
        return -1;
    int descriptor = open(path, access | OPEN_FLAGS);
    if (descriptor < 0) {
        int cause = errno;
        unlink(path);
        errno = cause;
    }
    return descriptor;
}

ChannelListener *channel_listen(Arena *arena, Str folder, Error *error)
{
    ChannelListener *listener = ARENA_NEW(arena, ChannelListener);
    Str path = path_join(arena, folder, STR("lobby"));
    listener->folder = str_copy(arena, folder);
    listener->lobby_path = str_to_c(arena, path);
    listener->interruption[0] = listener->interruption[1] = -1;
    /* Open for writing too, so that it does not end between clients. */
    listener->lobby = create_fifo(listener->lobby_path, O_RDWR);
    int status = listener->lobby < 0 ? -errno : uv_pipe(listener->interruption, 0, 0);
    if (status == 0)
        return listener;
    if (listener->lobby >= 0)
        channel_listener_close(listener);
    fail(arena, error, "cannot create a FIFO: %s", uv_strerror(status));
    fail_in_file(error, path);
    return NULL;
}

void channel_listener_interrupt(ChannelListener *listener)
{
    /* Closing the writing end would not do: a forked child may hold a copy of it. */
    while (write(listener->interruption[1], "", 1) < 0 && errno == EINTR) {
    }
}

void channel_listener_close(ChannelListener *listener)
{
    unlink(listener->lobby_path);
    close_if_open(&listener->lobby);
    close_if_open(&listener->interruption[0]);
    close_if_open(&listener->interruption[1]);
}

static bool is_name_byte(char byte)
{
    return ascii_is_identifier(byte) || byte == '-';
}

static bool is_name(Str text)
{
    Str name = str_take_while(&text, is_name_byte);
    return text.length == 0 && name.length > 0 && name.length <= LONGEST_NAME;
}

static const char *end_path(Channel *channel, Str name, const char *suffix)
{
    Str folder = channel->listener->folder;
    return str_format(&channel->arena, "%.*s/%.*s.%s", STR_ARG(folder), STR_ARG(name), suffix).data;
}

static Channel *create_channel(const ChannelListener *listener, Str name)
{
    Channel *channel = malloc(sizeof(Channel));
    if (!channel)
        return NULL;
    *channel = (Channel){.listener = listener, .requests = -1, .answers = -1, .stand_in = -1};
    channel->draft_path = end_path(channel, name, "draft");
    channel->requests_path = end_path(channel, name, "requests");
    channel->answers_path = end_path(channel, name, "answers");

    channel->answers = create_fifo(channel->answers_path, O_RDWR);
    if (channel->answers < 0 && errno == EEXIST) {
        channel_close(channel);
        return NULL;
    }
    if (channel->answers >= 0)
        channel->stand_in = create_fifo(channel->draft_path, O_RDWR);
    if (channel->stand_in >= 0)
        channel->requests = open(channel->draft_path, O_RDONLY | OPEN_FLAGS);
    if (channel->requests >= 0)
        return channel;
    channel_refuse(channel);
    return NULL;
}

Channel *channel_accept(ChannelListener *listener)
{
    for (;;) {
        Str name;
        Str rest;
        if (str_cut((Str){listener->names, listener->length}, "\n", &name, &rest)) {
            Channel *channel = is_name(name) ? create_channel(listener, name) : NULL;
            memmove(listener->names, listener->names + name.length + 1, rest.length);
            listener->length = rest.length;
            if (channel)
                return channel;
            continue;
        }
        if (listener->length > LONGEST_NAME)
            listener->length = 0;
        size_t count = read_some(listener, listener->lobby, listener->names + listener->length,
                                 LOBBY_BUFFER_SIZE - listener->length, NO_TIMEOUT);
        if (count == 0)
            return NULL;
        listener->length += count;
    }
}

static void remove_paths(Channel *channel)
{
    if (channel->stand_in < 0)
        return;
    unlink(channel->requests_path);
    unlink(channel->answers_path);
    close_if_open(&channel->stand_in);
}

size_t channel_read(Channel *channel, char *bytes, size_t capacity)
{
    bool is_first = channel->stand_in >= 0;
    if (is_first && rename(channel->draft_path, channel->requests_path) != 0) {
        unlink(channel->draft_path);
        return 0;
    }
    int timeout_ms = is_first ? CLIENT_TIMEOUT_MS : NO_TIMEOUT;
    size_t count = read_some(channel->listener, channel->requests, bytes, capacity, timeout_ms);
    remove_paths(channel);
    return count;
}

bool channel_write(Channel *channel, Str bytes)
{
    while (bytes.length > 0) {
        ssize_t count = write(channel->answers, bytes.data, bytes.length);
        if (count >= 0)
            bytes = str_skip(bytes, (size_t)count);
        else if (errno != EAGAIN ||
                 !wait_for(channel->listener, channel->answers, POLLOUT, CLIENT_TIMEOUT_MS))
            return false;
    }
    return true;
}

void channel_close(Channel *channel)
{
    remove_paths(channel);
    close_if_open(&channel->requests);
    close_if_open(&channel->answers);
    arena_free(&channel->arena);
    free(channel);
}

void channel_refuse(Channel *channel)
{
    unlink(channel->draft_path);
    unlink(channel->answers_path);
    close_if_open(&channel->stand_in);
    /* A folder, because making one takes no descriptor, and those are what has run out. */
    mkdir(channel->requests_path, S_IRWXU);
    channel_close(channel);
}
