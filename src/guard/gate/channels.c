#include "guard/gate/channels.h"

#include "guard/gate/evaluate.h"
#include "guard/gate/key.h"
#include "platform/channel.h"
#include "platform/thread.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    READ_SIZE = 4096,
    LARGE_LINE = 64 * 1024,
    LINE_LIMIT = EVALUATE_SIZE_LIMIT + READ_SIZE, /* with room for the key */
};

typedef struct Worker {
    struct Worker *next;
    Judge *judge;
    Channel *channel;
    uv_thread_t thread;
    atomic_bool has_finished;

    Arena line_arena;
    Buffer input;
    Arena request_arena;
    GateQuery query;
    atomic_bool has_left;
} Worker;

struct Channels {
    Judge *judge;
    ChannelListener *listener;
    uv_thread_t thread;
    Worker *workers; /* that thread's */
};

/* Reads until the input holds a whole line, and gives its length. Of a line that is too long, only
 * the end is kept. */
static bool await_line(Worker *worker, size_t *length, bool *is_too_long)
{
    Buffer *input = &worker->input;
    for (size_t searched = 0;;) {
        size_t found = str_find_char(str_skip((Str){input->data, input->length}, searched), '\n');
        if (found != STR_NOT_FOUND) {
            *length = searched + found;
            return true;
        }
        if (input->length > LINE_LIMIT) {
            *is_too_long = true;
            input->length = 0;
        }
        searched = input->length;
        size_t room = input->length < READ_SIZE ? READ_SIZE : LARGE_LINE;
        size_t count = channel_read(worker->channel, buffer_reserve(input, room), room);
        if (count == 0)
            return false;
        input->length += count;
    }
}

static GateQuery read_line(Worker *worker, Str line)
{
    Str key;
    Str body;
    if (!str_cut(line, " ", &key, &body) || !key_matches(worker->judge->config->key, key))
        return evaluate_refuse_key(&worker->request_arena);
    return evaluate_read(&worker->request_arena, body);
}

static void send_interim(void *owner)
{
    Worker *worker = owner;
    Str line = worker->query.has_asked ? STR(EVALUATE_ASKING_LINE) : STR(EVALUATE_INTERIM_LINE);
    worker->has_left = !channel_write(worker->channel, line);
}

static bool answer_one(Worker *worker)
{
    size_t length = 0;
    bool is_too_long = false;
    if (!await_line(worker, &length, &is_too_long))
        return false;
    Buffer *input = &worker->input;
    GateQuery *query = &worker->query;
    *query = is_too_long ? evaluate_refuse_size(&worker->request_arena)
                         : read_line(worker, (Str){input->data, length});
    query->send_interim = (Waker){send_interim, worker};
    query->has_left = &worker->has_left;
    judge_decide_and_wait(worker->judge, query);
    Buffer answer = {.arena = &worker->request_arena};
    evaluate_write_answer(&answer, query);
    buffer_add_char(&answer, '\n');
    bool is_sent = channel_write(worker->channel, buffer_text(&answer));

    input->length -= length + 1;
    memmove(input->data, input->data + length + 1, input->length);
    arena_reset(&worker->request_arena);
    if (input->capacity > LARGE_LINE && input->length == 0) {
        arena_free(&worker->request_arena);
        arena_free(&worker->line_arena);
        *input = (Buffer){.arena = &worker->line_arena};
    }
    return is_sent;
}

static void run_worker(void *context)
{
    Worker *worker = context;
    worker->input.arena = &worker->line_arena;
    while (answer_one(worker)) {
    }
    channel_close(worker->channel);
    arena_free(&worker->request_arena);
    arena_free(&worker->line_arena);
    atomic_store(&worker->has_finished, true);
}

static void join_workers(Channels *channels, bool waits)
{
    for (Worker **link = &channels->workers; *link;) {
        Worker *worker = *link;
        if (!waits && !atomic_load(&worker->has_finished)) {
            link = &worker->next;
            continue;
        }
        uv_thread_join(&worker->thread);
        *link = worker->next;
        free(worker);
    }
}

static bool start_worker(Channels *channels, Channel *channel)
{
    Worker *worker = malloc(sizeof(Worker));
    if (!worker)
        return false;
    *worker = (Worker){channels->workers, channels->judge, channel};
    if (!thread_start(&worker->thread, run_worker, worker)) {
        free(worker);
        return false;
    }
    channels->workers = worker;
    return true;
}

static void accept_channels(void *context)
{
    Channels *channels = context;
    for (Channel *channel; (channel = channel_accept(channels->listener));) {
        if (!start_worker(channels, channel))
            channel_refuse(channel);
        join_workers(channels, false);
    }
    join_workers(channels, true);
}

Channels *channels_start(Arena *arena, Judge *judge, Str folder, Error *error)
{
    Channels *channels = ARENA_NEW(arena, Channels);
    *channels = (Channels){judge, channel_listen(arena, folder, error)};
    if (!channels->listener)
        return NULL;
    if (thread_start(&channels->thread, accept_channels, channels))
        return channels;
    channel_listener_close(channels->listener);
    fail(arena, error, "cannot start a thread");
    return NULL;
}

void channels_stop(Channels *channels)
{
    channel_listener_interrupt(channels->listener);
    uv_thread_join(&channels->thread);
    channel_listener_close(channels->listener);
}
