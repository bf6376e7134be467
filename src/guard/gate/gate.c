#include "guard/gate/gate.h"

#include "base/calendar.h"
#include "guard/gate/channels.h"
#include "guard/gate/peer.h"
#include "net/roots.h"
#include "net/socket_address.h"
#include "platform/descriptors.h"
#include "platform/thread.h"

#define LISTEN_HOST "127.0.0.1"

enum { BACKLOG = 1024, ACCEPT_PAUSE_MS = 10 };

struct Gate {
    Arena arena; /* holds the gate itself */
    GateConfig config;
    Str roots;
    Str trust_bundle;
    int port;

    uv_loop_t loop;
    uv_thread_t thread;
    uv_tcp_t listener;
    uv_timer_t accept_pause;
    uv_timer_t second;
    Mailbox mailbox;
    MailboxItem close_desk_item;
    MailboxItem stop_item;
    Dialer dialer;
    Judge judge;
    Peers peers;
    Channels *channels;
};

bool gate_has_authority(const GateConfig *config)
{
    return config->inspects_tls || vault_serves(config->vault, &(Url){STR("https")});
}

static bool prepare_trust(Gate *gate, Error *error)
{
    const GateConfig *config = &gate->config;
    Arena *arena = &gate->arena;
    if (!gate_has_authority(config) && config->ca_files.count == 0)
        return true;
    if (!roots_collect_for_child(arena, config->host, config->ca_files, &gate->roots, error))
        return false;
    gate->trust_bundle = gate->roots;
    if (!gate_has_authority(config))
        return true;
    Authority *authority = authority_create(
        arena, str_concat(arena, STR("sentinel-env run "), config->agent_id), error);
    gate->peers.authority = authority;
    if (authority)
        gate->trust_bundle =
            str_concat(arena, gate->roots, authority_certificate(arena, authority));
    return authority != NULL;
}

static void warn_of_unusable_parent(const Gate *gate)
{
    const ParentProxies *parents = &gate->dialer.parents;
    Str problem =
        parents->secure.problem.length > 0 ? parents->secure.problem : parents->plain.problem;
    if (problem.length > 0 && gate->config.on_notice)
        gate->config.on_notice(problem, gate->config.notice_context);
}

static void accept_peer(uv_timer_t *pause)
{
    Gate *gate = pause->data;
    peers_accept(&gate->peers, (uv_stream_t *)&gate->listener);
}

/* With no descriptor left, libuv drops every waiting client without a word. It takes no other until
 * this one is accepted, so a pause lets those before it be answered and go. */
static void on_connection(uv_stream_t *listener, int status)
{
    Gate *gate = listener->data;
    if (status < 0)
        return;
    if (descriptors_headroom() > RESERVED_DESCRIPTORS / 2)
        accept_peer(&gate->accept_pause);
    else
        uv_timer_start(&gate->accept_pause, accept_peer, ACCEPT_PAUSE_MS, 0);
}

static bool start_listening(Gate *gate, Error *error)
{
    SocketAddress address;
    int size = sizeof(address);
    uv_ip4_addr(LISTEN_HOST, 0, &address.v4);
    int status = uv_tcp_bind(&gate->listener, &address.any, 0);
    if (status == 0)
        status = uv_listen((uv_stream_t *)&gate->listener, BACKLOG, on_connection);
    if (status == 0)
        status = uv_tcp_getsockname(&gate->listener, &address.any, &size);
    gate->port = socket_address_port(&address);
    return status == 0 ||
           fail(&gate->arena, error, "cannot listen on " LISTEN_HOST ": %s", uv_strerror(status));
}

static void close_shared_parts(void *owner)
{
    Gate *gate = owner;
    const Advisor *advisor = &gate->config.advisor;
    if (advisor->close)
        advisor->close(advisor->context);
    directory_close(&gate->judge.names.directory);
    dialer_close(&gate->dialer);
    mailbox_close(&gate->mailbox);
}

static void close_desk(void *desk)
{
    desk_close(desk);
}

static void begin_stopping(void *owner)
{
    Gate *gate = owner;
    desk_close(&gate->judge.desk);
    uv_close((uv_handle_t *)&gate->listener, NULL);
    uv_close((uv_handle_t *)&gate->accept_pause, NULL);
    uv_close((uv_handle_t *)&gate->second, NULL);
    peers_stop(&gate->peers, (Waker){close_shared_parts, gate});
}

static void run_loop(void *context)
{
    Gate *gate = context;
    uv_run(&gate->loop, UV_RUN_DEFAULT);
}

static void on_second(uv_timer_t *timer)
{
    const Waker *waker = timer->data;
    waker->wake(waker->owner);
}

static void init_parts(Gate *gate)
{
    dialer_init(&gate->dialer, &gate->loop, gate->config.host, gate->roots);
    mailbox_init(&gate->mailbox, &gate->loop);
    judge_init(&gate->judge, &gate->arena, &gate->config, &gate->mailbox, &gate->dialer);
    gate->peers = (Peers){&gate->config, &gate->judge, &gate->dialer, gate->peers.authority};
    ring_init(&gate->peers.all);
    tickets_init(&gate->peers.tickets);
    inner_runs_init(&gate->peers.inner_runs, &gate->mailbox, &gate->dialer);
    uv_tcp_init(&gate->loop, &gate->listener);
    uv_timer_init(&gate->loop, &gate->accept_pause);
    gate->listener.data = gate->accept_pause.data = gate;
    uv_timer_init(&gate->loop, &gate->second);
    gate->second.data = &gate->config.each_second;
    if (gate->config.each_second.wake)
        uv_timer_start(&gate->second, on_second, MILLISECONDS_PER_SECOND, MILLISECONDS_PER_SECOND);
    gate->close_desk_item.waker = (Waker){close_desk, &gate->judge.desk};
    gate->stop_item.waker = (Waker){begin_stopping, gate};
}

/* After the loop has run out. */
static GateCounts close_parts(Gate *gate)
{
    uv_loop_close(&gate->loop);
    tickets_close(&gate->peers.tickets);
    inner_runs_close(&gate->peers.inner_runs);
    return judge_close(&gate->judge);
}

static GateCounts stop_serving(Gate *gate)
{
    mailbox_post(&gate->mailbox, &gate->close_desk_item); /* a channel may be waiting there */
    if (gate->channels)
        channels_stop(gate->channels);
    mailbox_post(&gate->mailbox, &gate->stop_item);
    uv_thread_join(&gate->thread);
    return close_parts(gate);
}

static bool start_serving(Gate *gate, Error *error)
{
    Arena *arena = &gate->arena;
    int status = uv_loop_init(&gate->loop);
    if (status < 0)
        return fail(arena, error, "cannot create an event loop: %s", uv_strerror(status));
    init_parts(gate);
    warn_of_unusable_parent(gate);
    bool is_running =
        start_listening(gate, error) && (thread_start(&gate->thread, run_loop, gate) ||
                                         fail(arena, error, "cannot start a thread"));
    if (!is_running) {
        begin_stopping(gate);
        run_loop(gate);
        close_parts(gate);
        return false;
    }
    if (gate->config.channel_folder.length == 0)
        return true;
    gate->channels = channels_start(arena, &gate->judge, gate->config.channel_folder, error);
    if (!gate->channels)
        stop_serving(gate);
    return gate->channels != NULL;
}

static void destroy(Gate *gate)
{
    if (gate->peers.authority)
        authority_free(gate->peers.authority);
    Arena arena = gate->arena;
    arena_free(&arena);
}

Gate *gate_start(Arena *arena, const GateConfig *config, Error *error)
{
    Arena own = {0};
    Gate *gate = ARENA_NEW(&own, Gate);
    gate->arena = own;
    gate->config = *config;
    Error failure = {0};
    if (prepare_trust(gate, &failure) && start_serving(gate, &failure))
        return gate;
    if (error)
        *error = (Error){str_copy(arena, failure.file), .cause = str_copy(arena, failure.cause)};
    destroy(gate);
    return NULL;
}

void gate_open_log(Gate *gate)
{
    recorder_open(&gate->judge.recorder);
}

Str gate_address(Arena *arena, const Gate *gate)
{
    return str_format(arena, "http://" LISTEN_HOST ":%d", gate->port);
}

int gate_port(const Gate *gate)
{
    return gate->port;
}

Judge *gate_judge(Gate *gate)
{
    return &gate->judge;
}

Peers *gate_peers(Gate *gate)
{
    return &gate->peers;
}

GateCounts gate_counts(Gate *gate)
{
    return recorder_counts(&gate->judge.recorder);
}

Str gate_trust_bundle(const Gate *gate)
{
    return gate->trust_bundle;
}

GateCounts gate_stop(Gate *gate)
{
    GateCounts counts = stop_serving(gate);
    destroy(gate);
    return counts;
}
