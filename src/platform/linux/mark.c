#include "platform/mark.h"

#include "platform/file.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#define HIGHEST_CEILING (UINT64_C(1) << 62)
#define LOAD(offset) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)
#define ARGUMENT(index) offsetof(struct seccomp_data, args[index])
#define IF_EQUAL(value, then, otherwise) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, then, otherwise)

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "an argument's low half comes first");

enum { LIMITS_FILE_LIMIT = 4096 };

uint64_t mark_ceiling(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_LOCKS, &limit);
    return limit.rlim_max < HIGHEST_CEILING ? limit.rlim_max : HIGHEST_CEILING;
}

static bool read_from_proc(int process_id, uint64_t *mark)
{
    Arena arena = {0};
    Str text = STR_EMPTY;
    Str limit;
    file_read_start(&arena, str_format(&arena, "/proc/%d/limits", process_id), LIMITS_FILE_LIMIT,
                    &text, NULL);
    bool is_read = str_cut(text, "Max file locks", NULL, &text) && str_next_word(&text, &limit) &&
                   str_next_word(&text, &limit);
    if (is_read && !str_to_number(limit, mark))
        *mark = HIGHEST_CEILING;
    arena_free(&arena);
    return is_read;
}

/* Another user's limits, as after `setpriv`, show only in /proc. */
bool mark_read(int process_id, uint64_t *mark)
{
    struct rlimit limit;
    if (prlimit(process_id, RLIMIT_LOCKS, NULL, &limit) != 0)
        return read_from_proc(process_id, mark);
    *mark = limit.rlim_max;
    return true;
}

/* The supervisor's own filter refuses the calls of other architectures. */
bool mark_take(uint64_t mark)
{
    static struct sock_filter seal[] = {
        LOAD(offsetof(struct seccomp_data, nr)),
        IF_EQUAL(SYS_setrlimit, 0, 2),
        LOAD(ARGUMENT(0)),
        IF_EQUAL(RLIMIT_LOCKS, 8, 7),
        IF_EQUAL(SYS_prlimit64, 0, 6),
        LOAD(ARGUMENT(1)),
        IF_EQUAL(RLIMIT_LOCKS, 0, 4),
        LOAD(ARGUMENT(2)), /* the new limit, which is NULL when it is only read */
        IF_EQUAL(0, 0, 3),
        LOAD(ARGUMENT(2) + sizeof(uint32_t)),
        IF_EQUAL(0, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
    };
    return setrlimit(RLIMIT_LOCKS, &(struct rlimit){mark, mark}) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(seal), seal}) ==
               0;
}
