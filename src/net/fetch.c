#include "net/fetch.h"

#include "net/exchange.h"
#include "net/flow.h"
#include "platform/thread.h"

enum { FIRST_FINAL_STATUS = 200 };

typedef struct Fetch {
    Exchange exchange;
    uv_timer_t timer;
    HttpBody body;
    Buffer received;
    bool has_head;
    FetchResult result;
    FetchCallback *on_done;
    void *context;
} Fetch;

static void on_closed(uv_handle_t *timer)
{
    Fetch *fetch = timer->data;
    fetch->on_done(&fetch->result, fetch->context);
}

static void finish(Fetch *fetch, Str failure)
{
    fetch->result.failure = failure;
    fetch->result.was_answered = fetch->exchange.was_answered;
    if (failure.length == 0)
        fetch->result.body = buffer_text(&fetch->received);
    exchange_end(&fetch->exchange, failure.length == 0 && fetch->result.head.keeps_alive &&
                                       !connection_is_congested(fetch->exchange.server));
    uv_close((uv_handle_t *)&fetch->timer, on_closed);
}

static void read_body(Fetch *fetch)
{
    Connection *server = fetch->exchange.server;
    HttpPiece last = flow_collect(&fetch->body, server, &fetch->received);
    bool has_ended = connection_has_ended(server);
    if (fetch->received.length > FETCH_BODY_LIMIT)
        finish(fetch, STR("the response is too large"));
    else if (last == HTTP_PIECE_INVALID)
        finish(fetch, STR("the response has a malformed chunked body"));
    else if (last == HTTP_PIECE_END ||
             (has_ended && fetch->body.framing == HTTP_UNTIL_CLOSE && !connection_failure(server)))
        finish(fetch, STR_EMPTY);
    else if (has_ended)
        finish(fetch, STR("the response was cut short"));
}

static void advance(void *owner)
{
    Fetch *fetch = owner;
    while (!fetch->has_head) {
        Progress progress = exchange_advance(&fetch->exchange, &fetch->result.head);
        if (progress == PROGRESS_FAILED) {
            fetch->result.failure_code = fetch->exchange.dial.failure_code;
            finish(fetch, fetch->exchange.failure);
        }
        if (progress != PROGRESS_DONE)
            return;
        fetch->has_head = fetch->result.head.status >= FIRST_FINAL_STATUS;
        fetch->body = http_body_start(&fetch->result.head);
    }
    read_body(fetch);
}

static void on_deadline(uv_timer_t *timer)
{
    Fetch *fetch = timer->data;
    fetch->result.failure_code = ERROR_CODE_TIMED_OUT;
    finish(fetch, STR("timed out"));
}

static bool write_fields(Buffer *out, const FetchRequest *request)
{
    FOR_EACH (const HttpField, field, request->fields) {
        if (!http_is_field(field))
            return false;
        http_write_field(out, field->name, field->value);
    }
    if (request->body.length > 0 || str_is_one_of(request->method, "POST PUT PATCH"))
        buffer_format(out, "Content-Length: %zu\r\n", request->body.length);
    return true;
}

static bool has_plain_target(const Url *url)
{
    return http_is_target(url->path) && (url->query.length == 0 || http_is_target(url->query));
}

void fetch_start(Dialer *dialer, Arena *arena, const FetchRequest *request, FetchCallback *on_done,
                 void *context)
{
    Fetch *fetch = ARENA_NEW(arena, Fetch);
    Route route = route_for_own_request(arena, dialer, &request->url);
    Buffer fields = {.arena = arena};
    bool has_valid_fields = write_fields(&fields, request);
    *fetch = (Fetch){
        .exchange = {{dialer, arena, {advance, fetch}, route},
                     request->method,
                     buffer_text(&fields),
                     request->body},
        .timer = {.data = fetch},
        .received = {.arena = arena},
        .on_done = on_done,
        .context = context,
    };
    uv_timer_init(dialer->connections.loop, &fetch->timer);
    uv_timer_start(&fetch->timer, on_deadline, (uint64_t)request->timeout_ms, 0);
    if (!str_is_one_of(route.url.scheme, "http https"))
        finish(fetch, STR("the URL is neither http nor https"));
    else if (!has_valid_fields || !has_plain_target(&route.url))
        finish(fetch, STR("the URL or a header holds a character that HTTP does not allow"));
    else
        advance(fetch);
}

typedef struct LoneFetch {
    Arena *arena;
    const Host *host;
    Str roots;
    const FetchRequest *request;
    Dialer dialer;
    FetchResult result;
} LoneFetch;

static void on_lone_result(const FetchResult *result, void *context)
{
    LoneFetch *lone = context;
    lone->result = *result;
    lone->result.failure = str_copy(lone->arena, result->failure);
    if (lone->request->tls)
        lone->dialer.tls = NULL; /* it stays the caller's */
    dialer_close(&lone->dialer);
}

static void run_alone(void *context)
{
    LoneFetch *lone = context;
    /* The arena's owner is on another thread, where this one cannot jump. */
    jmp_buf out_of_memory;
    lone->arena->out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory)) {
        lone->result = (FetchResult){STR("out of memory")};
        return;
    }
    uv_loop_t loop;
    if (uv_loop_init(&loop) != 0)
        return;
    dialer_init(&lone->dialer, &loop, lone->host, lone->roots);
    lone->dialer.tls = lone->request->tls;
    fetch_start(&lone->dialer, lone->arena, lone->request, on_lone_result, lone);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
}

FetchResult fetch_and_wait(Arena *arena, const Host *host, Str roots, const FetchRequest *request)
{
    LoneFetch lone = {arena, host, roots, request};
    lone.result.failure = STR("out of threads or file descriptors");
    /* On a thread, so that a server that hangs up cannot raise SIGPIPE in the caller. */
    uv_thread_t thread;
    jmp_buf *out_of_memory = arena->out_of_memory;
    if (thread_start(&thread, run_alone, &lone))
        uv_thread_join(&thread);
    arena->out_of_memory = out_of_memory;
    return lone.result;
}
