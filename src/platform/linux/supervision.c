#include "platform/posix/supervision.h"

#include <sys/prctl.h>
#include <unistd.h>

ReceivedSignal supervision_await(const sigset_t *signals)
{
    siginfo_t details;
    while (sigwaitinfo(signals, &details) < 0)
        continue;
    return (ReceivedSignal){details.si_signo, details.si_code == SI_KERNEL, details.si_pid};
}

void supervision_tie_to(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        kill(getpid(), SIGKILL);
}

void supervision_close_memory(void)
{
    prctl(PR_SET_DUMPABLE, 0);
}
