/* The child stays in our process group, so that the terminal and a pipeline treat it as they would
 * without us. What the terminal sends therefore reaches it directly, and must not be sent again. */
#include "platform/posix/foreground_parts.h"

#include "platform/file.h"
#include "platform/mark.h"
#include "platform/posix/supervision.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHELL "/bin/sh"

enum { SCRIPT_SAMPLE_BYTES = 128 };

static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
static const int other_signals[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, SIGWINCH, SIGCHLD};

bool foreground_is_ending_signal(int number)
{
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        if (ending_signals[i] == number)
            return true;
    }
    return false;
}

/* A closed stream's number would go to one of our files. The child still finds it closed. */
static void fill_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR | O_CLOEXEC) < 0)
            return;
    }
}

Foreground *foreground_reserve(Arena *arena)
{
    Foreground *foreground = ARENA_NEW(arena, Foreground);
    foreground->arena = arena;
    fill_closed_streams();

    sigemptyset(&foreground->awaited);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        sigaddset(&foreground->awaited, ending_signals[i]);
    for (size_t i = 0; i < COUNT_OF(other_signals); i++)
        sigaddset(&foreground->awaited, other_signals[i]);
    sigset_t blocked = foreground->awaited;
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, &foreground->inherited_mask);

    /* Were it ignored, the child's status would be thrown away. */
    struct sigaction usual = {.sa_handler = SIG_DFL};
    sigaction(SIGCHLD, &usual, &foreground->inherited_child_action);
    return foreground;
}

/* One that would have ended us since foreground_reserve, or 0. */
static int pending_ending_signal(const Foreground *foreground)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        int number = ending_signals[i];
        struct sigaction action;
        if (sigismember(&pending, number) && !sigismember(&foreground->inherited_mask, number) &&
            sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            return number;
    }
    return 0;
}

/* We hold two descriptors for each connection of any program in the run. The child does not get
 * the higher limit, because select() cannot take a descriptor above 1023. */
static void raise_descriptor_limit(Foreground *foreground)
{
    getrlimit(RLIMIT_NOFILE, &foreground->inherited_descriptor_limit);
    struct rlimit limit = foreground->inherited_descriptor_limit;
    rlim_t highest = limit.rlim_max;
#ifdef __APPLE__
    if (highest > OPEN_MAX) /* as its setrlimit(2) advises */
        highest = OPEN_MAX;
#endif
    if (limit.rlim_cur < highest)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){highest, limit.rlim_max});
}

/* In the child. A failure's errno is written to `report`. */
static _Noreturn void become(const Foreground *foreground, pid_t parent, const char *path,
                             char **arguments, char **variables, uint64_t mark, int report)
{
    if (!foreground->is_untied)
        supervision_tie_to(parent);
    sigaction(SIGCHLD, &foreground->inherited_child_action, NULL);
    sigprocmask(SIG_SETMASK, &foreground->inherited_mask, NULL);
    setrlimit(RLIMIT_NOFILE, &foreground->inherited_descriptor_limit);
    if (!mark || mark_take(mark))
        execve(path, arguments, variables);
    int cause = errno;
    _exit(write(report, &cause, sizeof(cause)) < 0 ? STATUS_CANNOT_EXECUTE : 0);
}

/* Returns 0, or the errno that kept the program from starting. */
static int spawn(Foreground *foreground, const ChildCommand *command)
{
    const char *path = str_to_c(foreground->arena, command->program);
    char **arguments = str_list_to_c(foreground->arena, command->words);
    char **variables = str_list_to_c(foreground->arena, command->environment.entries);
    int report[2];
    if (pipe(report) != 0)
        return errno;
    fcntl(report[0], F_SETFD, FD_CLOEXEC);
    fcntl(report[1], F_SETFD, FD_CLOEXEC);

    pid_t parent = getpid();
    /* Copying our address space would slow the launch. We have no signal handler that could run in
     * the child, and it only makes system calls. NOLINTBEGIN(clang-analyzer-*fork) */
    pid_t child = SUPERVISION_FORK();
    if (child == 0)
        become(foreground, parent, path, arguments, variables, command->mark, report[1]);
    /* NOLINTEND(clang-analyzer-*fork) */
    foreground->child = child;
    int cause = child < 0 ? errno : 0;
    close(report[1]);
    if (read(report[0], &cause, sizeof(cause)) > 0)
        waitpid(foreground->child, NULL, 0);
    close(report[0]);
    return cause;
}

/* Shells run a text file that has no "#!" line themselves. */
static int spawn_as_script(Foreground *foreground, const ChildCommand *command)
{
    Arena *arena = foreground->arena;
    Str sample;
    if (!file_read_start(arena, command->program, SCRIPT_SAMPLE_BYTES, &sample, NULL) ||
        str_find_char(sample, '\0') < str_find_char(sample, '\n'))
        return ENOEXEC;
    StrList line = {0};
    LIST_PUSH(arena, &line, STR(SHELL));
    LIST_PUSH(arena, &line, command->program);
    for (size_t i = 1; i < command->words.count; i++)
        LIST_PUSH(arena, &line, command->words.items[i]);
    return spawn(foreground,
                 &(ChildCommand){STR(SHELL), line, command->environment, command->mark});
}

void foreground_give_up_stream(int stream)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (nothing < 0)
        return;
    dup2(nothing, stream);
    close(nothing);
}

static int open_terminal(void)
{
    return open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

/* The terminal's foreground group, or -1. */
static pid_t terminal_owner(void)
{
    int terminal = open_terminal();
    if (terminal < 0)
        return -1;
    pid_t owner = tcgetpgrp(terminal);
    close(terminal);
    return owner;
}

/* Returns when we are continued, or at once where no shell could do that. */
static void stop_self(int number)
{
    struct sigaction usual = {.sa_handler = SIG_DFL};
    sigaction(number, &usual, NULL);
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    (void)raise(number);
    pthread_sigmask(SIG_UNBLOCK, &one, NULL);
    pthread_sigmask(SIG_BLOCK, &one, NULL);
}

/* The shell watches us and not the child, so we stop when it does. A SIGSTOP away from the
 * terminal is different: its sender will continue only the child, which would find no gate. */
static void follow_stop(Foreground *foreground, int number)
{
    pid_t owner = terminal_owner();
    pid_t group = getpgid(foreground->child);
    foreground->is_child_stopped = true;
    foreground->did_child_own_terminal = owner == group && group != getpgrp();
    if (number != SIGSTOP)
        stop_self(number);
    else if (owner == group || owner == getpgrp())
        stop_self(SIGTSTP);
}

static void continue_child(const Foreground *foreground)
{
    if (!foreground->did_child_own_terminal) {
        kill(foreground->child, SIGCONT);
        return;
    }
    pid_t group = getpgid(foreground->child);
    int terminal = open_terminal();
    if (terminal >= 0 && tcgetpgrp(terminal) == getpgrp())
        tcsetpgrp(terminal, group);
    if (terminal >= 0)
        close(terminal);
    killpg(group, SIGCONT);
}

static bool has_reached_child(const Foreground *foreground, ReceivedSignal received)
{
    if (getpgid(foreground->child) != getpgrp())
        return false;
    if (!received.is_from_kernel)
        return received.sender == foreground->child;
    /* An alarm is ours alone, and a terminal that hangs up tells only its session's leader. */
    return received.number != SIGALRM && !(received.number == SIGHUP && getsid(0) == getpid());
}

int foreground_status_of(int state)
{
    if (WIFSIGNALED(state))
        return STATUS_SIGNAL_BASE + WTERMSIG(state);
    return WIFEXITED(state) ? WEXITSTATUS(state) : -1;
}

static bool next_state(Foreground *foreground, int *state)
{
    if (foreground->next_state)
        return foreground->next_state(foreground, state);
    return waitpid(foreground->child, state, WNOHANG | WUNTRACED | WCONTINUED) > 0;
}

/* Takes note of what has become of the child. True once it has ended. */
static bool has_ended(Foreground *foreground, int *status)
{
    int state = 0;
    while (next_state(foreground, &state)) {
        *status = foreground_status_of(state);
        if (*status >= 0)
            return true;
        foreground->is_child_stopped = false;
        if (WIFSTOPPED(state))
            follow_stop(foreground, WSTOPSIG(state));
    }
    return false;
}

int foreground_follow(Foreground *foreground)
{
    foreground_give_up_stream(STDIN_FILENO);
    foreground_give_up_stream(STDOUT_FILENO);
    for (;;) {
        ReceivedSignal received = supervision_await(&foreground->awaited);
        bool continues = received.number == SIGCONT;
        if (!continues && received.number != SIGCHLD && !has_reached_child(foreground, received))
            kill(foreground->child, received.number);
        int status = 0;
        if (has_ended(foreground, &status))
            return status;
        if (continues && foreground->is_child_stopped)
            continue_child(foreground);
    }
}

bool foreground_start(Foreground *foreground, const ChildCommand *child, int *status, Error *error)
{
    int early_signal = pending_ending_signal(foreground);
    if (early_signal) {
        *status = STATUS_SIGNAL_BASE + early_signal;
        return true;
    }
    raise_descriptor_limit(foreground);
    int cause = spawn(foreground, child);
    if (cause == ENOEXEC)
        cause = spawn_as_script(foreground, child);
    if (cause) {
        *status = cause == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_EXECUTE;
        bool lacks_interpreter =
            cause == ENOENT && file_is_regular(foreground->arena, child->program);
        fail(foreground->arena, error, "cannot be run: %s",
             lacks_interpreter ? "its interpreter is missing" : strerror(cause));
        return fail_in_file(error, child->program);
    }
    return true;
}

bool foreground_run(Foreground *foreground, const ChildCommand *child, int *status, Error *error)
{
    if (!foreground_start(foreground, child, status, error))
        return false;
    if (foreground->child)
        *status = foreground_follow(foreground);
    return true;
}
