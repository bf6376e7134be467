/* Giving the caller a descriptor.
 *
 * The kernel wakes the caller to take it, on an idle processor if there is one, and then wakes us
 * in the same way. In a virtual machine that costs several times the rest of the call. So while one
 * process keeps opening files, we stay on one processor and lend it to the caller for that moment.
 * The caller has its own again before it runs any code. */
#include "platform/linux/confine/caller.h"

#include <linux/seccomp.h>
#include <sys/ioctl.h>

static void stay_on(Hand *hand, const Jail *jail, int processor)
{
    if (hand->processor == processor)
        return;
    cpu_set_t wanted = jail->processors;
    if (processor >= 0) {
        CPU_ZERO(&wanted);
        CPU_SET(processor, &wanted);
    }
    hand->processor = sched_setaffinity(0, sizeof wanted, &wanted) == 0 ? processor : -1;
}

/* Not to one with other threads, which could ask what it may use, or be using this one. */
static bool lend_processor(const Call *call, cpu_set_t *own)
{
    Hand *hand = call->hand;
    const Caller *caller = call->caller;
    bool is_regular = hand->last_process == caller->process && caller->is_alone;
    hand->last_process = caller->process;
    stay_on(hand, call->jail, is_regular ? sched_getcpu() : -1);
    if (hand->processor < 0 || sched_getaffinity(call->thread, sizeof *own, own) != 0 ||
        !CPU_ISSET(hand->processor, own))
        return false;
    cpu_set_t ours;
    CPU_ZERO(&ours);
    CPU_SET(hand->processor, &ours);
    return sched_setaffinity(call->thread, sizeof ours, &ours) == 0;
}

bool hand_over(const Call *call, int descriptor, long *result)
{
    cpu_set_t own;
    bool has_lent = lend_processor(call, &own);
    struct seccomp_notif_addfd addition = {
        .id = call->id,
        .flags = (has_lent ? 0 : SECCOMP_ADDFD_FLAG_SEND) |
                 (call->gives_mask_descriptor ? SECCOMP_ADDFD_FLAG_SETFD : 0),
        .srcfd = (uint32_t)descriptor,
        .newfd = call->gives_mask_descriptor ? MASK_DESCRIPTOR : 0,
        .newfd_flags = call->flags & O_CLOEXEC,
    };
    pthread_rwlock_rdlock(&call->jail->copies);
    *result = outcome_of(ioctl(call->jail->listener, SECCOMP_IOCTL_NOTIF_ADDFD, &addition));
    close(descriptor);
    pthread_rwlock_unlock(&call->jail->copies);
    if (has_lent)
        sched_setaffinity(call->thread, sizeof own, &own);
    return !has_lent && *result >= 0;
}

void hand_over_await_copies(Jail *jail)
{
    pthread_rwlock_wrlock(&jail->copies);
    pthread_rwlock_unlock(&jail->copies);
}

long handle_lock(Call *call)
{
    hand_over_await_copies(call->jail);
    return call_continue(call);
}
