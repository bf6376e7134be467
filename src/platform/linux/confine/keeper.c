#include "platform/linux/confine/caller.h"
#include "platform/linux/confine/supervisor.h"
#include "platform/posix/foreground_parts.h"
#include "platform/posix/supervision.h"

#include <dirent.h>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/* A pipeline's other ends, or a server that has just been told to stop, are no survivors. */
enum { GRACE_NS = 50 * 1000 * 1000 };

struct Keeper {
    Foreground *foreground;
    pid_t front;
    int news; /* its end of the pipe, in either process */
    LIST(int) inherited;
    Supervisor *supervisor;
};

/* The front */

/* The keeper tells the front the command's process id, then its states, and last the exit status.
 * Without that, the keeper's own exit status counts. */
static bool read_news(const Keeper *keeper, int *news)
{
    return read(keeper->news, news, sizeof *news) == sizeof *news;
}

/* Without its keeper, the command could open nothing. */
static bool next_state(Foreground *foreground, int *state)
{
    const Keeper *keeper = foreground->context;
    int news = SIGKILL;
    if (poll(&(struct pollfd){keeper->news, POLLIN}, 1, 0) <= 0)
        return false;
    if (!read_news(keeper, &news))
        kill(foreground->child, SIGKILL);
    *state = news;
    return true;
}

static bool serve_as_front(Keeper *keeper, pid_t process, int *status, Error *error)
{
    Foreground *foreground = keeper->foreground;
    int news;
    if (read_news(keeper, &news)) {
        foreground->child = news;
        foreground->next_state = next_state;
        foreground->context = keeper;
        foreground_follow(foreground);
    }
    if (read_news(keeper, &news)) {
        *status = news;
        return true;
    }
    int state = SIGKILL;
    waitpid(process, &state, 0);
    *status = foreground_status_of(state);
    return WIFEXITED(state) ||
           fail(foreground->arena, error,
                "the supervisor was ended by signal %d, and the command with it", WTERMSIG(state));
}

/* The keeper */

static void tell(const Keeper *keeper, int news)
{
    if (write(keeper->news, &news, sizeof news) > 0 && getppid() == keeper->front)
        kill(keeper->front, SIGCHLD);
}

typedef LIST(int) NumberList;

static NumberList numbered_entries(Arena *arena, const char *path)
{
    NumberList numbers = {0};
    DIR *folder = opendir(path);
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        uint64_t number;
        if (str_to_number(str_from(entry->d_name), &number))
            LIST_PUSH(arena, &numbers, (int)number);
    }
    if (folder)
        closedir(folder);
    return numbers;
}

/* All of our own are closed on `exec`. */
static void note_inherited(Keeper *keeper)
{
    Arena *arena = keeper->foreground->arena;
    NumberList descriptors = numbered_entries(arena, "/proc/self/fd");
    FOR_EACH (const int, descriptor, descriptors) {
        if (*descriptor > STDERR_FILENO && fcntl(*descriptor, F_GETFD) == 0)
            LIST_PUSH(arena, &keeper->inherited, *descriptor);
    }
}

bool keeper_split(Foreground *foreground, Supervision supervision, Keeper **result, int *status,
                  Error *error)
{
    Keeper *keeper = ARENA_NEW(foreground->arena, Keeper);
    *keeper = (Keeper){foreground, getpid()};
    int ends[2];
    pid_t process = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (process < 0)
        return fail(foreground->arena, error, "cannot start the supervisor: %s", strerror(errno));
    close(ends[process > 0]);
    keeper->news = ends[process == 0];
    *result = process == 0 ? keeper : NULL;
    if (process > 0)
        return serve_as_front(keeper, process, status, error);
    /* Yama lets only an ancestor read a process's memory, so orphans must stay ours. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    supervision_close_memory();
    prctl(PR_SET_PDEATHSIG, SIGCHLD);
#ifdef M_ARENA_MAX /* our threads seldom allocate, and a heap for each slows the start */
    mallopt(M_ARENA_MAX, 1);
#endif
    note_inherited(keeper);
    own_locks_tie_to_descriptors();
    if (supervision.level == CONFINE_NONE)
        return true;
    keeper->supervisor = supervisor_start(foreground->arena, supervision, error);
    return keeper->supervisor != NULL;
}

typedef struct Start {
    Foreground *foreground;
    const ChildCommand *child;
    int *status;
    Error *error;
    bool is_done;
} Start;

static void start_command(void *context)
{
    Start *start = context;
    start->is_done = foreground_start(start->foreground, start->child, start->status, start->error);
}

static int await_command(const Keeper *keeper)
{
    pid_t command = keeper->foreground->child;
    for (;;) {
        if (getppid() != keeper->front)
            kill(command, SIGKILL);
        int state = 0;
        for (pid_t child; (child = waitpid(-1, &state, WNOHANG | WUNTRACED | WCONTINUED)) > 0;) {
            if (child != command)
                continue;
            tell(keeper, state);
            if (foreground_status_of(state) >= 0)
                return foreground_status_of(state);
        }
        supervision_await(&keeper->foreground->awaited);
    }
}

bool keeper_run(Keeper *keeper, const ChildCommand *child, Overseer overseer, int *status,
                Error *error)
{
    Foreground *foreground = keeper->foreground;
    Start start = {foreground, child, status, error};
    foreground->is_untied = true;
    if (!keeper->supervisor)
        start_command(&start);
    else if (!supervisor_launch(keeper->supervisor, overseer, start_command, &start, error))
        return false;
    if (!start.is_done || !foreground->child)
        return start.is_done;
    overseer.on_start(overseer.context);
    /* The command stays in the front's group. What is sent to that must not stop or kill us. */
    setsid();
    foreground_give_up_stream(STDIN_FILENO);
    foreground_give_up_stream(STDOUT_FILENO);
    tell(keeper, foreground->child);
    *status = await_command(keeper);
    return true;
}

/* Says whether any child is left. */
static bool reap(void)
{
    pid_t child;
    while ((child = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return child == 0;
}

bool keeper_has_survivors(const Keeper *keeper)
{
    enum { MOST_WAITS = 8 };
    for (int waits = 0; reap(); waits++) {
        if (waits == MOST_WAITS ||
            sigtimedwait(&keeper->foreground->awaited, NULL, &(struct timespec){0, GRACE_NS}) < 0)
            return true;
    }
    return false;
}

static void signal_survivors(int number)
{
    Arena arena = {0};
    NumberList processes = numbered_entries(&arena, "/proc");
    FOR_EACH (const int, process, processes) {
        if (proc_is_confined(&arena, *process))
            kill(*process, number);
    }
    arena_free(&arena);
}

void keeper_outlast(Keeper *keeper, int status)
{
    foreground_give_up_stream(STDERR_FILENO);
    FOR_EACH (const int, descriptor, keeper->inherited)
        close(*descriptor);
    tell(keeper, status);
    while (reap()) {
        int number = supervision_await(&keeper->foreground->awaited).number;
        if (foreground_is_ending_signal(number))
            signal_survivors(number);
    }
}

void keeper_stop(Keeper *keeper)
{
    if (keeper->supervisor)
        supervisor_stop(keeper->supervisor);
}
