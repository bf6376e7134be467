/* One stopped system call, and what the parts of the supervisor share to answer it.
 *
 * As in the kernel, a result is a number or a negated errno. Three habits keep a ruling true:
 *
 *   - The caller's memory is copied once, since its other threads can change it.
 *   - What was judged is what is used: a descriptor, and never the path a second time.
 *   - A failure of ours fails the call. It is never passed on to the kernel.
 */
#pragma once

#include "platform/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct Call Call;
typedef struct Caller Caller;

/* Who a thread is to the kernel's permission checks. */
typedef struct Credentials {
    uid_t user;
    uid_t file_user;
    gid_t group;
    gid_t file_group;
    LIST(gid_t) groups;
    uint64_t capabilities;
} Credentials;

/* What every call of a run has in common. */
typedef struct Jail {
    Overseer overseer;
    ConfineLevel level;
    int listener;
    int root;
    int own_descriptors; /* /proc/self/fd */
    dev_t proc_device;
    cpu_set_t processors;
    uint64_t network; /* our namespace's cookie */
    Credentials own;  /* with any capability, a caller may have fewer rights than we do */

    /* Held for writing by what can change where a path leads, and for reading by other changes. */
    pthread_rwlock_t names;
    pthread_mutex_t umask;           /* taken after it, by a thread without one of its own */
    pthread_rwlock_t copies;         /* held for reading while a descriptor is handed over */
    atomic_bool has_mounts;          /* from then on, a caller may see other names than we do */
    atomic_bool has_started;         /* the command itself */
    atomic_uint_fast64_t moves;      /* goes up when a folder's identity may have another name */
    atomic_uint_fast64_t generation; /* goes up when a Caller may have become outdated */
} Jail;

typedef long Handler(Call *call);

/* A row applies when `(argument & mask) == value`, on the low 32 bits, or always without a mask. */
typedef struct Condition {
    int argument;
    uint32_t mask;
    uint32_t value;
} Condition;

typedef enum Proviso {
    IF_READS_ARE_FREE = 1 << 0,
    IF_PRIVILEGED = 1 << 1,
    IF_MASKING = 1 << 2,
} Proviso;

/* The first row that applies to a call decides: it is handled, fails, or is left alone. */
typedef struct CallRow {
    int number;
    Handler *handler;
    const char *name;
    /* A letter for each argument: d and D are folders, p and P paths, o an open file, f flags, and
     * v any other value. */
    const char *signature;
    int flags; /* implied by the call itself */
    Condition condition;
    bool fails;
    int error;       /* may be 0, to report success and do nothing */
    Proviso proviso; /* 0 for always */
} CallRow;

/* Any higher number is too new for us to know what it does. */
enum { NEWEST_KNOWN_CALL = 462 };

extern const CallRow call_rows[];
extern const size_t call_row_count;

enum { CALLER_SLOTS = 8, CALL_ARGUMENTS = 6 };

/* A thread of the supervisor, as its calls see it. */
typedef struct Hand {
    Caller *callers[CALLER_SLOTS];
    bool has_adopted;   /* a caller's credentials */
    bool has_own_umask; /* and working folder; Docker's profile forbids that */
    int processor;      /* that it is kept on, or -1 */
    pid_t last_process; /* that was given a descriptor */
    atomic_bool is_performing;
    atomic_bool is_cancelled;
    atomic_bool holds_back_start; /* of a command, until a person has answered */
    void (*before_blocking)(struct Hand *hand);
} Hand;

typedef enum Answer { ANSWER_RESULT, ANSWER_CONTINUE, ANSWER_DESCRIPTOR } Answer;

struct Call {
    Jail *jail;
    Hand *hand;
    Arena *arena;
    uint64_t id;
    pid_t thread;
    const CallRow *row;
    Caller *caller;

    int folders[2]; /* the caller's descriptors, or AT_FDCWD */
    uint64_t paths[2];
    bool is_by_descriptor; /* `folders[0]` is itself the file */
    int flags;
    uint64_t values[CALL_ARGUMENTS];

    LIST(int) kept;
    bool holds_names;
    bool moves_folder; /* or removes one, whose identity may then be used again */
    bool holds_umask;
    mode_t own_umask;
    Answer answer;
    bool gives_mask_descriptor;
    bool starts_over;
};

/* call.c */

/* Handles the notification and answers it. */
struct seccomp_notif;
void call_serve(Jail *jail, Hand *hand, Arena *arena, const struct seccomp_notif *notification);

/* A library call's result in our form. */
static inline long outcome_of(long result)
{
    return result < 0 ? -errno : result;
}

/* Has a descriptor closed when the call is over. An error passes through. */
int call_keep(Call *call, long descriptor);

/* Makes a system call with the caller's rights. A signal for the caller ends any wait. */
#define PERFORM(call, ...) call_perform(call, (const long[CALL_ARGUMENTS + 1]){__VA_ARGS__})
long call_perform(Call *call, const long words[CALL_ARGUMENTS + 1]);

/* The same from inside those of the caller's namespaces that are named, such as "user net". */
#define PERFORM_INSIDE(call, kinds, ...) \
    call_perform_inside(call, kinds, (const long[CALL_ARGUMENTS + 1]){__VA_ARGS__})
long call_perform_inside(Call *call, const char *kinds, const long words[CALL_ARGUMENTS + 1]);

/* Runs the errand, with the caller's rights, in a process that has our memory and descriptors: a
 * thread can join no user namespace and lead no session. */
long call_send_envoy(Call *call, long (*errand)(void *context), void *context);

/* Takes `Jail.names` until the call is over or unlocks it. Copy the caller's memory first: a read
 * of it can be made to wait. */
void call_lock_names(Call *call, bool moves_names);
void call_unlock_names(Call *call);

/* For a handler to return: the kernel makes the call as the caller gave it, */
long call_continue(Call *call);
/* or the caller gets this descriptor, which must not be kept, with `call->flags` for O_CLOEXEC. */
long call_hand_over(Call *call, long descriptor);

/* Asks the overseer, after filling in who calls. False too when the caller has gone. */
bool call_permits(Call *call, Attempt *attempt);
void call_conclude(Call *call, const Attempt *attempt);

/* Concludes an attempt if performing it gave 0, and passes the result on. */
long call_finish(Call *call, const Attempt *attempt, long result);

/* Concludes an attempt that was not permitted, which may mean waiting for a person. Returns an
 * error, which the handler must return at once, as it must that of the next. */
long call_deny(Call *call, const Attempt *attempt);
long call_refuse(Call *call, Str subject, const char *reason);

/* "/proc/self/fd/N" */
const char *descriptor_path(Arena *arena, int descriptor);

/* hand_over.c. Closes the descriptor, and says whether the call is answered with `*result`. */
bool hand_over(const Call *call, int descriptor, long *result);

/* Our copy may outlive the answer for a moment. It would keep a program that has just been written
 * from running, and a lock from ending with the caller's `close`. */
void hand_over_await_copies(Jail *jail);

/* mask.c. A descriptor for reading these contents, in the place of the open file `real`. */
long mask_open(Call *call, int real, Str contents);
enum { MASK_DESCRIPTOR = 1001 };

/* filter.c */

/* Whether the kernel knows our kind of filter. It installs none. */
long filter_check_kernel(void);

/* Returns the listener. Like the next, it acts on this thread and what that starts from then on. */
long filter_install(const CallRow *rows, size_t count, unsigned provisos);

/* Where the kernel can, denies TCP connections and access to outside processes. */
bool filter_add_backstop(void);

/* The handlers, in open.c, hand_over.c, mask.c, entries.c, attributes.c, exec.c, sockets.c and
 * processes.c. */
Handler handle_open, handle_openat2;
Handler handle_lock;
Handler handle_stat;
Handler handle_mkdir, handle_mknod, handle_symlink, handle_unlink, handle_rename, handle_link;
Handler handle_truncate, handle_chmod, handle_chown, handle_utime, handle_utimes, handle_utimensat,
    handle_setxattr, handle_removexattr, handle_set_flags;
Handler handle_exec;
Handler handle_connect, handle_bind, handle_sendto, handle_sendmsg, handle_sendmmsg;
Handler handle_trace, handle_prlimit, handle_getfd, handle_new_identity, handle_new_view,
    handle_mount;
