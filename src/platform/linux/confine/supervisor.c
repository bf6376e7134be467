/* The kernel wakes every thread that waits for a call, so only one waits, and it answers the call
 * itself. When that takes long, or calls queue up, a watcher sets another to wait. */
#include "platform/linux/confine/supervisor.h"

#include "platform/clock.h"
#include "platform/linux/confine/caller.h"
#include "platform/thread.h"

#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

/* Linux 6.6: the caller and we then hand one processor back and forth. */
#ifndef SECCOMP_IOCTL_NOTIF_SET_FLAGS
#define SECCOMP_IOCTL_NOTIF_SET_FLAGS SECCOMP_IOW(4, __u64)
#define SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP 1UL
#endif

#define INTERRUPT SIGRTMIN

enum {
    WORKER_LIMIT = 1024,
    BUSY_TICK_NS = 2 * 1000 * 1000,
    SLOW_TICK_NS = 20 * 1000 * 1000,
    LONG_CALL_US = 10 * 1000,
    LARGE_ARENA = 1024 * 1024,
};

typedef struct Worker {
    Hand hand; /* first, so that it leads back to the worker */
    struct Worker *next;
    Supervisor *supervisor;
    uv_thread_t thread;
    bool has_ended;

    /* Of the call in hand; `caller` is 0 without one. */
    pid_t caller;
    uint64_t call_id;
    int64_t noticed_us; /* by the watcher */
} Worker;

/* The one thread of ours that has the filter. */
typedef struct Launcher {
    Supervision supervision;
    bool is_running;
    uv_thread_t thread;
    uv_sem_t is_ready; /* then the jail has its listener, or an error */
    uv_sem_t may_go;
    void (*start)(void *context);
    void *context;
} Launcher;

struct Supervisor {
    Jail jail;
    Arena *callers_arena; /* for errors */
    Arena arena;          /* the watcher's */
    uv_thread_t watcher;
    Launcher launcher;
    uv_sem_t has_filter;

    uv_mutex_t mutex; /* guards the rest, and the workers' own fields */
    uv_cond_t needs_receiver;
    uv_cond_t needs_watching;
    Worker *workers;
    int worker_count;
    int parked_count;
    int busy_count;
    bool has_receiver;
    bool is_watcher_dozing;
    bool is_stopping;
    uint64_t call_count;
};

static void run_worker(void *context);
static void before_blocking(Hand *hand);

/* With the mutex held. */
static bool summon_receiver(Supervisor *supervisor)
{
    if (supervisor->has_receiver || supervisor->parked_count ||
        supervisor->worker_count == WORKER_LIMIT) {
        uv_cond_signal(&supervisor->needs_receiver);
        return true;
    }
    Worker *worker = malloc(sizeof(Worker));
    if (!worker)
        return false;
    *worker = (Worker){
        {.processor = -1, .before_blocking = before_blocking}, supervisor->workers, supervisor};
    if (!thread_start(&worker->thread, run_worker, worker)) {
        free(worker);
        return false;
    }
    supervisor->workers = worker;
    supervisor->worker_count++;
    supervisor->parked_count++;
    return true;
}

/* A new thread would start with any credentials that this one has adopted. */
static void before_blocking(Hand *hand)
{
    Supervisor *supervisor = ((Worker *)hand)->supervisor;
    uv_mutex_lock(&supervisor->mutex);
    if (!hand->has_adopted && !supervisor->is_stopping)
        summon_receiver(supervisor);
    uv_mutex_unlock(&supervisor->mutex);
}

static int listener_events(const Supervisor *supervisor)
{
    struct pollfd listener = {supervisor->jail.listener, POLLIN};
    return poll(&listener, 1, 0) > 0 ? listener.revents : 0;
}

/* Called and left with the mutex held. */
static void serve_one(Worker *worker, Arena *arena)
{
    Supervisor *supervisor = worker->supervisor;
    struct seccomp_notif notification = {0};
    supervisor->has_receiver = true;
    uv_mutex_unlock(&supervisor->mutex);
    bool has_call = ioctl(supervisor->jail.listener, SECCOMP_IOCTL_NOTIF_RECV, &notification) == 0;
    bool is_over = !has_call && (listener_events(supervisor) & POLLHUP);
    uv_mutex_lock(&supervisor->mutex);
    supervisor->has_receiver = is_over;
    if (!has_call)
        return;

    worker->caller = (pid_t)notification.pid;
    worker->call_id = notification.id;
    worker->noticed_us = 0;
    atomic_store_explicit(&worker->hand.is_cancelled, false, memory_order_relaxed);
    supervisor->call_count++;
    supervisor->busy_count++;
    if (supervisor->is_watcher_dozing)
        uv_cond_signal(&supervisor->needs_watching);
    supervisor->is_watcher_dozing = false;
    uv_mutex_unlock(&supervisor->mutex);

    call_serve(&supervisor->jail, &worker->hand, arena, &notification);
    if (arena_size(arena) > LARGE_ARENA)
        arena_free(arena);
    arena_reset(arena);

    uv_mutex_lock(&supervisor->mutex);
    supervisor->busy_count--;
    worker->caller = 0;
}

static void run_worker(void *context)
{
    Worker *worker = context;
    Supervisor *supervisor = worker->supervisor;
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, INTERRUPT);
    pthread_sigmask(SIG_UNBLOCK, &interrupt, NULL);
    Arena arena = {0};
    sched_setaffinity(0, sizeof(cpu_set_t), &supervisor->jail.processors);
    worker->hand.has_own_umask = unshare(CLONE_FS) == 0;

    uv_mutex_lock(&supervisor->mutex);
    while (!supervisor->is_stopping) {
        if (supervisor->has_receiver) {
            uv_cond_wait(&supervisor->needs_receiver, &supervisor->mutex);
            continue;
        }
        supervisor->parked_count--;
        serve_one(worker, &arena);
        supervisor->parked_count++;
    }
    worker->has_ended = true;
    uv_cond_signal(&supervisor->needs_watching);
    uv_mutex_unlock(&supervisor->mutex);
    callers_free(&worker->hand);
    arena_free(&arena);
}

static uint64_t signal_set(Str status, const char *label)
{
    Str digits = proc_field(status, label);
    return proc_next_number(&digits, 16);
}

static Str read_status(Arena *arena, uint64_t thread)
{
    return proc_read(arena, AT_FDCWD, str_format(arena, "/proc/%d/status", (int)thread).data);
}

/* Of a signal for the whole process, the kernel tells the first thread if it can. */
static uint64_t pending_signals(Str status)
{
    bool is_first = str_equal(proc_field(status, "Tgid:"), proc_field(status, "Pid:"));
    return signal_set(status, "SigPnd:") | (is_first ? signal_set(status, "ShdPnd:") : 0);
}

#define SIGNAL_BIT(number) (1ULL << ((number)-1))

/* For a caller that waits to become a command. Returns the signals that are still due.
 *
 * Ctrl-C or `kill` would have ended the command, had we let it start. But dash 0.5.12 blocks every
 * signal until its child has started, and that child takes one as a cue to go on along PATH. And a
 * child of `vfork` that stopped for Ctrl-Z would hold its parent, and so the terminal, for good. */
static uint64_t signal_as_if_started(Arena *arena, pid_t thread, Str status, uint64_t due)
{
    const uint64_t ending =
        SIGNAL_BIT(SIGHUP) | SIGNAL_BIT(SIGINT) | SIGNAL_BIT(SIGQUIT) | SIGNAL_BIT(SIGTERM);
    Str digits = proc_field(status, "PPid:");
    Str parent = read_status(arena, proc_next_number(&digits, 10));
    bool holds_parent = str_starts_with(proc_field(parent, "State:"), "D");
    uint64_t unhandled = ~(signal_set(parent, "SigIgn:") | signal_set(parent, "SigCgt:"));
    if ((due | (holds_parent ? pending_signals(parent) & unhandled : 0)) & ending)
        kill(thread, SIGKILL);
    if (!holds_parent || !(due & SIGNAL_BIT(SIGTSTP)))
        return due;
    kill(thread, SIGCONT); /* which takes the other away */
    return due & ~SIGNAL_BIT(SIGTSTP);
}

static bool has_signal_due(const Worker *worker)
{
    Arena arena = {0};
    Str status = read_status(&arena, (uint64_t)worker->caller);
    uint64_t due = pending_signals(status) & ~signal_set(status, "SigBlk:");
    if (atomic_load(&worker->hand.holds_back_start))
        due = signal_as_if_started(&arena, worker->caller, status, due);
    arena_free(&arena);
    return due != 0;
}

/* While we have its call, only death reaches the caller. So a wait for a FIFO or a server is ended
 * for it, as a signal would have. */
static void interrupt_waits(Supervisor *supervisor)
{
    int64_t now_us = clock_monotonic_us();
    for (Worker *worker = supervisor->workers; worker; worker = worker->next) {
        if (!worker->caller || !atomic_load(&worker->hand.is_performing))
            continue;
        if (!worker->noticed_us)
            worker->noticed_us = now_us;
        if (now_us - worker->noticed_us < LONG_CALL_US)
            continue;
        worker->noticed_us = now_us;
        if (ioctl(supervisor->jail.listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &worker->call_id) != 0 ||
            has_signal_due(worker)) {
            atomic_store(&worker->hand.is_cancelled, true);
            pthread_kill(worker->thread, INTERRUPT);
        }
    }
}

static void watch(Supervisor *supervisor)
{
    uv_mutex_lock(&supervisor->mutex);
    for (uint64_t seen = 0; !supervisor->is_stopping;) {
        if (!supervisor->has_receiver &&
            (supervisor->call_count == seen || (listener_events(supervisor) & POLLIN)))
            summon_receiver(supervisor);
        interrupt_waits(supervisor);
        supervisor->is_watcher_dozing = supervisor->has_receiver && supervisor->call_count == seen;
        seen = supervisor->call_count;
        if (supervisor->is_watcher_dozing && !supervisor->busy_count)
            uv_cond_wait(&supervisor->needs_watching, &supervisor->mutex);
        else
            (void)uv_cond_timedwait(&supervisor->needs_watching, &supervisor->mutex,
                                    supervisor->is_watcher_dozing ? SLOW_TICK_NS : BUSY_TICK_NS);
    }
    uv_mutex_unlock(&supervisor->mutex);
}

static void on_interrupt(int number)
{
    (void)number;
}

static uint64_t own_network(void)
{
    uint64_t cookie = 0;
    int sample = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    getsockopt(sample, SOL_SOCKET, SO_NETNS_COOKIE, &cookie, &(socklen_t){sizeof cookie});
    close(sample);
    return cookie;
}

static bool open_jail(Arena *arena, Jail *jail)
{
    pthread_rwlockattr_t kind;
    pthread_rwlockattr_init(&kind);
#ifdef __GLIBC__ /* or a stream of writes would hold up a rename for good */
    pthread_rwlockattr_setkind_np(&kind, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
#endif
    pthread_rwlock_init(&jail->names, &kind);
    pthread_rwlock_init(&jail->copies, &kind);
    pthread_mutex_init(&jail->umask, NULL);
    jail->own = credentials_read(arena, proc_read(arena, AT_FDCWD, "/proc/self/status"));
    sched_getaffinity(0, sizeof jail->processors, &jail->processors);
    jail->network = own_network();
    jail->root = open("/", O_PATH | O_CLOEXEC);
    jail->own_descriptors = open("/proc/self/fd", O_PATH | O_CLOEXEC);
    struct stat proc;
    if (jail->root < 0 || fstat(jail->own_descriptors, &proc) != 0)
        return false;
    jail->proc_device = proc.st_dev;
    return true;
}

static void run_launcher(void *context)
{
    Supervisor *supervisor = context;
    Launcher *launcher = &supervisor->launcher;
    Jail *jail = &supervisor->jail;
    /* Without it, only we stand between a program and /proc/PID/mem. */
    bool has_backstop = jail->level == CONFINE_FULL && filter_add_backstop();
    unsigned provisos =
        (has_backstop && !launcher->supervision.judges_reads ? IF_READS_ARE_FREE : 0) |
        (jail->own.capabilities ? IF_PRIVILEGED : 0) |
        (launcher->supervision.masks_files ? IF_MASKING : 0);
    jail->listener = (int)filter_install(call_rows, call_row_count, provisos);
    ioctl(jail->listener, SECCOMP_IOCTL_NOTIF_SET_FLAGS, SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP);
    uv_sem_post(&supervisor->has_filter);
    uv_sem_wait(&launcher->may_go);
    if (launcher->start)
        launcher->start(launcher->context);
}

/* Workers are started from here, because the launcher's threads would be confined. */
static void run_watcher(void *context)
{
    Supervisor *supervisor = context;
    Launcher *launcher = &supervisor->launcher;
    launcher->is_running = open_jail(&supervisor->arena, &supervisor->jail) &&
                           thread_start(&launcher->thread, run_launcher, supervisor);
    if (launcher->is_running)
        uv_sem_wait(&supervisor->has_filter);
    bool can_serve = supervisor->jail.listener >= 0;
    uv_sem_post(&launcher->is_ready);
    if (can_serve)
        watch(supervisor);
}

Supervisor *supervisor_start(Arena *arena, Supervision supervision, Error *error)
{
    Supervisor *supervisor = ARENA_NEW(arena, Supervisor);
    *supervisor = (Supervisor){
        {.level = supervision.level, .listener = -EAGAIN}, arena, .launcher = {supervision}};
    uv_mutex_init(&supervisor->mutex);
    uv_cond_init(&supervisor->needs_receiver);
    uv_cond_init(&supervisor->needs_watching);
    uv_sem_init(&supervisor->has_filter, 0);
    uv_sem_init(&supervisor->launcher.is_ready, 0);
    uv_sem_init(&supervisor->launcher.may_go, 0);
    sigaction(INTERRUPT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
    if (thread_start(&supervisor->watcher, run_watcher, supervisor))
        return supervisor;
    fail(arena, error, "cannot start a thread");
    return NULL;
}

/* Does nothing the second time. */
static void use_launcher(Supervisor *supervisor, void (*start)(void *context), void *context)
{
    Launcher *launcher = &supervisor->launcher;
    uv_sem_wait(&launcher->is_ready);
    launcher->start = supervisor->jail.listener >= 0 ? start : NULL;
    launcher->context = context;
    uv_sem_post(&launcher->may_go);
    if (launcher->is_running)
        uv_thread_join(&launcher->thread);
    launcher->is_running = false;
    uv_sem_post(&launcher->is_ready);
}

bool supervisor_launch(Supervisor *supervisor, Overseer overseer, void (*start)(void *context),
                       void *context, Error *error)
{
    supervisor->jail.overseer = overseer;
    use_launcher(supervisor, start, context);
    return supervisor->jail.listener >= 0 ||
           fail(supervisor->callers_arena, error, "cannot confine the command: %s",
                strerror(-supervisor->jail.listener));
}

void supervisor_stop(Supervisor *supervisor)
{
    use_launcher(supervisor, NULL, NULL);
    uv_mutex_lock(&supervisor->mutex);
    supervisor->is_stopping = true;
    uv_cond_broadcast(&supervisor->needs_receiver);
    uv_cond_broadcast(&supervisor->needs_watching);
    for (Worker *worker = supervisor->workers; worker; worker = worker->next) {
        while (!worker->has_ended) {
            atomic_store(&worker->hand.is_cancelled, true);
            if (!worker->caller || atomic_load(&worker->hand.is_performing))
                pthread_kill(worker->thread, INTERRUPT);
            (void)uv_cond_timedwait(&supervisor->needs_watching, &supervisor->mutex, BUSY_TICK_NS);
        }
    }
    uv_mutex_unlock(&supervisor->mutex);
    uv_thread_join(&supervisor->watcher);
    for (Worker *worker = supervisor->workers, *next; worker; worker = next) {
        next = worker->next;
        uv_thread_join(&worker->thread);
        free(worker);
    }
    close(supervisor->jail.listener);
    arena_free(&supervisor->arena);
}
