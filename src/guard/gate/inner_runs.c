#include "guard/gate/inner_runs.h"

#include "catalog/deadline.h"
#include "guard/gate/link.h"
#include "guard/gate/waiter.h"
#include "net/fetch.h"
#include "platform/lineage.h"
#include "platform/mark.h"
#include "platform/socket_table.h"

#define LOOPBACK "127.0.0.1"

enum { STATUS_OK = 200 };

void inner_runs_init(InnerRuns *inner_runs, Mailbox *mailbox, Dialer *dialer)
{
    inner_runs->mailbox = mailbox;
    inner_runs->dialer = dialer;
    inner_runs->ceiling = mark_ceiling();
    uv_mutex_init(&inner_runs->mutex);
}

void inner_runs_close(InnerRuns *inner_runs)
{
    uv_mutex_destroy(&inner_runs->mutex);
}

static bool is_alive(const InnerRun *run)
{
    return run->process_id && uv_kill(run->process_id, 0) != UV_ESRCH;
}

/* 0 unless all that listen there are our descendants. */
static int find_listener(Arena *arena, int port, uint64_t *handle)
{
    ListenerList listeners = {0};
    ListenerSelection selection = {0};
    socket_table_read(arena, false, &listeners, NULL);
    FOR_EACH (Listener, listener, listeners) {
        if (listener->port == port && str_is(listener->address, LOOPBACK))
            LIST_PUSH(arena, &selection, listener);
    }
    socket_table_find_owners(arena, selection, DECISION_MS);
    int owner = 0;
    for (size_t index = 0; index < selection.count; index++) {
        owner = selection.items[index]->owner.process_id;
        *handle = selection.items[index]->handle;
        if (!lineage_descends_from(arena, owner, (int)uv_os_getpid()))
            return 0;
    }
    return owner;
}

bool inner_runs_admit(InnerRuns *inner_runs, Arena *arena, int port, Str key, uint64_t *mark,
                      Error *error)
{
    InnerRun run = {.port = port};
    run.process_id = find_listener(arena, port, &run.listener);
    if (!run.process_id)
        return fail(arena, error, "no program of that run listens on port %d", port);
    if (key.length >= INNER_KEY_SIZE || !http_is_target(key))
        return fail(arena, error, "the key is malformed");
    memcpy(run.key, key.data, key.length);

    uv_mutex_lock(&inner_runs->mutex);
    InnerRun *slot = inner_runs->runs;
    while (slot < inner_runs->runs + INNER_RUN_LIMIT && is_alive(slot))
        slot++;
    bool has_room = slot < inner_runs->runs + INNER_RUN_LIMIT;
    if (has_room) {
        uint64_t number = ++inner_runs->admitted_count;
        *mark = run.mark = number < inner_runs->ceiling ? inner_runs->ceiling - number : 0;
        *slot = run;
    }
    uv_mutex_unlock(&inner_runs->mutex);
    return has_room || fail(arena, error, "it has %d runs inside it already", INNER_RUN_LIMIT);
}

/* By port, or else by mark. */
static InnerRun find_live(InnerRuns *inner_runs, int port, uint64_t mark)
{
    InnerRun found = {0};
    uv_mutex_lock(&inner_runs->mutex);
    for (InnerRun *run = inner_runs->runs; run < inner_runs->runs + INNER_RUN_LIMIT; run++) {
        if ((port ? run->port == port : run->mark == mark) && is_alive(run))
            found = *run;
    }
    uv_mutex_unlock(&inner_runs->mutex);
    return found;
}

bool inner_runs_have_port(InnerRuns *inner_runs, int port)
{
    InnerRun run =
        inner_runs->admitted_count && port ? find_live(inner_runs, port, 0) : (InnerRun){0};
    Arena arena = {0};
    ListenerList listeners = {0};
    bool is_there = false;
    if (run.port)
        socket_table_read(&arena, false, &listeners, NULL);
    FOR_EACH (const Listener, listener, listeners)
        is_there |= listener->port == port && listener->handle == run.listener;
    arena_free(&arena);
    return is_there;
}

bool inner_runs_find(InnerRuns *inner_runs, int process_id, InnerRun *run)
{
    uint64_t count = inner_runs->admitted_count;
    uint64_t mark = 0;
    if (!count)
        return false;
    bool is_read = mark_read(process_id, &mark);
    if (is_read && (!mark || mark >= inner_runs->ceiling || inner_runs->ceiling - mark > count))
        return false;
    *run = is_read ? find_live(inner_runs, 0, mark) : (InnerRun){0};
    return true;
}

typedef struct Asking {
    Dialer *dialer;
    Arena *arena;
    FetchRequest request;
    Str answer;
    Waker done;
} Asking;

static void on_answer(const FetchResult *result, void *context)
{
    Asking *asking = context;
    if (result->head.status == STATUS_OK)
        asking->answer = result->body;
    asking->done.wake(asking->done.owner);
}

static void send_question(void *owner)
{
    Asking *asking = owner;
    fetch_start(asking->dialer, asking->arena, &asking->request, on_answer, asking);
}

Str inner_runs_ask(InnerRuns *inner_runs, Arena *arena, const InnerRun *run, Str question)
{
    if (!run->port)
        return STR_EMPTY;
    HttpField field = {STR("Authorization"), str_format(arena, "Bearer %s", run->key)};
    Url url = {STR("http"), .host = STR(LOOPBACK), run->port, STR(GATE_ATTEMPT_PATH)};
    Asking asking = {
        inner_runs->dialer, arena, {STR("POST"), url, {&field, 1}, question, GATE_SILENCE_MS}};
    Waker progress;
    Waiter *waiter = waiter_create(arena, &progress, &asking.done);
    MailboxItem item = {{send_question, &asking}};
    mailbox_post(inner_runs->mailbox, &item);
    waiter_wait(waiter, (Waker){0});
    return asking.answer;
}
