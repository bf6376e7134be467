/* The seccomp filter, made from the rows. Since Linux 5.11, a call that no row names skips it. */
#include "platform/linux/confine/call.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>

#if defined(__x86_64__) && !defined(__ILP32__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__) && defined(__AARCH64EL__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#define ARCHITECTURE 0 /* whose calls may be passed otherwise, as with `socketcall` */
#endif

#ifndef SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
#define SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV (1UL << 5) /* Linux 5.19 */
#endif

enum { LONGEST_FILTER = 512, LONGEST_ROW = 6 };

typedef struct Filter {
    struct sock_filter steps[LONGEST_FILTER];
    unsigned short count;
} Filter;

static void add(Filter *filter, uint16_t code, uint32_t operand)
{
    filter->steps[filter->count++] = (struct sock_filter)BPF_STMT(code, operand);
}

static void add_load(Filter *filter, size_t offset)
{
    add(filter, BPF_LD | BPF_W | BPF_ABS, offset);
}

static void add_jump(Filter *filter, uint16_t test, uint32_t operand, uint8_t yes, uint8_t no)
{
    filter->steps[filter->count++] =
        (struct sock_filter)BPF_JUMP(BPF_JMP | test | BPF_K, operand, yes, no);
}

static uint32_t verdict_of(const CallRow *row)
{
    if (row->handler)
        return SECCOMP_RET_USER_NOTIF;
    return row->fails ? SECCOMP_RET_ERRNO | (uint32_t)row->error : SECCOMP_RET_ALLOW;
}

/* The call's number is loaded before and after. */
static void add_row(Filter *filter, const CallRow *row)
{
    Condition condition = row->condition;
    add_jump(filter, BPF_JEQ, row->number, 0, condition.mask ? LONGEST_ROW - 1 : 1);
    if (condition.mask) {
        add_load(filter,
                 offsetof(struct seccomp_data, args) + condition.argument * sizeof(uint64_t));
        add(filter, BPF_ALU | BPF_AND | BPF_K, condition.mask);
        add_jump(filter, BPF_JEQ, condition.value, 0, 1);
    }
    add(filter, BPF_RET | BPF_K, verdict_of(row));
    if (condition.mask)
        add_load(filter, offsetof(struct seccomp_data, nr));
}

/* Were a signal to interrupt a call that we are performing, it would be made twice. And the filter
 * is no reason for older kernels to slow a program down against speculation. */
static long submit(const struct sock_fprog *program)
{
    unsigned flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV |
                     SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    return ARCHITECTURE ? outcome_of(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, program))
                        : -EPROTO;
}

/* It looks at the flags before it misses the program. */
long filter_check_kernel(void)
{
    long result = submit(NULL);
    return result == -EFAULT ? 0 : result;
}

long filter_install(const CallRow *rows, size_t count, unsigned provisos)
{
    Filter filter = {0};
    add_load(&filter, offsetof(struct seccomp_data, arch));
    add_jump(&filter, BPF_JEQ, ARCHITECTURE, 0, 2);
    add_load(&filter, offsetof(struct seccomp_data, nr));
    add_jump(&filter, BPF_JGT, NEWEST_KNOWN_CALL, 0, 1);
    add(&filter, BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS);
    for (const CallRow *row = rows; row < rows + count; row++) {
        if (filter.count + LONGEST_ROW >= LONGEST_FILTER)
            return -E2BIG;
        if (!(row->proviso & ~provisos))
            add_row(&filter, row);
    }
    add(&filter, BPF_RET | BPF_K, SECCOMP_RET_ALLOW);

    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return -errno;
    return submit(&(struct sock_fprog){filter.count, filter.steps});
}

/* Landlock's rules for files would forbid `mount`, and so the agents' own sandboxes. */
bool filter_add_backstop(void)
{
    enum { CONNECT_TCP = 1 << 1 }; /* Linux 6.7 */
    uint64_t handled[] = {0, CONNECT_TCP};
    int rules = (int)syscall(SYS_landlock_create_ruleset, handled, sizeof handled, 0);
    if (rules < 0)
        return false;
    bool is_added = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                    syscall(SYS_landlock_restrict_self, rules, 0) == 0;
    close(rules);
    return is_added;
}
