/* macOS has no sigwaitinfo, and cannot be asked to kill a process when its parent dies. */
#include "platform/posix/supervision.h"

#include "base/list.h"

#include <libproc.h>
#include <limits.h>
#include <sys/event.h>
#include <sys/wait.h>
#include <unistd.h>

static const int ignored_by_default[] = {SIGCHLD, SIGWINCH, SIGCONT};
static const int sent_by_terminals[] = {SIGINT, SIGQUIT, SIGTSTP, SIGWINCH};

static void do_nothing(int number)
{
    (void)number;
}

/* Without a handler these are thrown away, even while blocked. True the first time. */
static bool keep_ignored_signals(void)
{
    struct sigaction keep = {.sa_handler = do_nothing};
    struct sigaction previous = {0};
    for (size_t i = 0; i < COUNT_OF(ignored_by_default); i++)
        sigaction(ignored_by_default[i], &keep, &previous);
    return previous.sa_handler != do_nothing;
}

static bool is_in_foreground(void)
{
    struct proc_bsdinfo self;
    return proc_pidinfo(getpid(), PROC_PIDTBSDINFO, 0, &self, sizeof(self)) == sizeof(self) &&
           self.e_tpgid == self.pbi_pgid;
}

/* The sender is unknown, so what a terminal can send is taken to be its own while we have one. */
static bool is_from_terminal(int number)
{
    for (size_t i = 0; i < COUNT_OF(sent_by_terminals); i++)
        if (number == sent_by_terminals[i])
            return is_in_foreground();
    return false;
}

ReceivedSignal supervision_await(const sigset_t *signals)
{
    int number = SIGCHLD; /* which may have been lost before the first call */
    if (!keep_ignored_signals())
        while (sigwait(signals, &number) != 0)
            continue;
    return (ReceivedSignal){.number = number, .is_from_kernel = is_from_terminal(number)};
}

static _Noreturn void watch(pid_t parent, pid_t child)
{
    setsid();
    for (int descriptor = 0; descriptor < OPEN_MAX; descriptor++)
        close(descriptor);
    struct kevent endings[2];
    EV_SET(&endings[0], child, EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, NULL);
    EV_SET(&endings[1], parent, EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, NULL);
    /* A process that has already gone is reported too, as an error with its number. */
    struct kevent first;
    if (kevent(kqueue(), endings, COUNT_OF(endings), &first, 1, NULL) == 1 &&
        first.ident == (uintptr_t)parent)
        kill(child, SIGKILL);
    _exit(0);
}

/* The watcher is forked twice, so that the program does not find a child it never started. */
void supervision_tie_to(pid_t parent)
{
    pid_t child = getpid();
    pid_t middle = fork();
    if (middle == 0) {
        if (fork() == 0)
            watch(parent, child);
        _exit(0);
    }
    if (middle > 0)
        waitpid(middle, NULL, 0);
}

/* There, only a debugger that an administrator has allowed gets at it anyway. */
void supervision_close_memory(void)
{
}
