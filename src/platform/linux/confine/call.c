#include "platform/linux/confine/caller.h"

#include <linux/seccomp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

/* The kernel's own: a signal is due, and its handler's SA_RESTART decides between EINTR and
 * another attempt. */
enum { ERESTARTSYS = 512 };

enum { ENVOY_STACK_SIZE = 64 * 1024 };

int call_keep(Call *call, long descriptor)
{
    if (descriptor >= 0)
        LIST_PUSH(call->arena, &call->kept, (int)descriptor);
    return (int)descriptor;
}

const char *descriptor_path(Arena *arena, int descriptor)
{
    return str_format(arena, "/proc/self/fd/%d", descriptor).data;
}

static long make(const long *words)
{
    return outcome_of(
        syscall(words[0], words[1], words[2], words[3], words[4], words[5], words[6]));
}

long call_perform(Call *call, const long words[CALL_ARGUMENTS + 1])
{
    Hand *hand = call->hand;
    if (!credentials_adopt(call))
        return -EPERM;
    long result;
    atomic_store_explicit(&hand->is_performing, true, memory_order_relaxed);
    do
        result = make(words);
    while (result == -EINTR && !atomic_load(&hand->is_cancelled));
    atomic_store_explicit(&hand->is_performing, false, memory_order_relaxed);
    return result == -EINTR ? -ERESTARTSYS : result;
}

typedef struct Envoy {
    long (*errand)(void *context);
    void *context;
    long result;
} Envoy;

static int run_envoy(void *context)
{
    Envoy *envoy = context;
    envoy->result = envoy->errand(envoy->context);
    return 0;
}

long call_send_envoy(Call *call, long (*errand)(void *context), void *context)
{
    Envoy envoy = {errand, context, -EPERM};
    if (!credentials_adopt(call))
        return -EPERM;
    /* It sends no signal as it ends, so the keeper's `waitpid` does not see it. */
    char *stack = ARENA_ARRAY(call->arena, char, ENVOY_STACK_SIZE);
    pid_t child =
        clone(run_envoy, stack + ENVOY_STACK_SIZE, CLONE_VM | CLONE_FILES | CLONE_VFORK, &envoy);
    if (child < 0)
        return -errno;
    while (waitpid(child, NULL, __WCLONE) < 0 && errno == EINTR)
        continue;
    return envoy.result;
}

typedef struct Visit {
    LIST(int) namespaces;
    const long *words;
} Visit;

static long make_inside(void *context)
{
    const Visit *visit = context;
    FOR_EACH (const int, namespace, visit->namespaces) {
        if (setns(*namespace, 0) != 0)
            return -EPERM;
    }
    return make(visit->words);
}

long call_perform_inside(Call *call, const char *kinds, const long words[CALL_ARGUMENTS + 1])
{
    Visit visit = {.words = words};
    for (Str rest = str_from(kinds), kind; str_next_word(&rest, &kind);) {
        if (caller_shares_namespace(call, str_to_c(call->arena, kind)))
            continue;
        const char *name = str_concat(call->arena, STR("ns/"), kind).data;
        LIST_PUSH(call->arena, &visit.namespaces,
                  call_keep(call, openat(call->caller->folder, name, O_RDONLY | O_CLOEXEC)));
    }
    return visit.namespaces.count ? call_send_envoy(call, make_inside, &visit)
                                  : call_perform(call, words);
}

void call_lock_names(Call *call, bool moves_names)
{
    (moves_names ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&call->jail->names);
    call->holds_names = true;
}

void call_unlock_names(Call *call)
{
    if (call->holds_umask) {
        umask(call->own_umask);
        pthread_mutex_unlock(&call->jail->umask);
    }
    if (call->moves_folder)
        atomic_fetch_add(&call->jail->moves, 1);
    if (call->holds_names)
        pthread_rwlock_unlock(&call->jail->names);
    call->holds_names = call->holds_umask = false;
}

long call_continue(Call *call)
{
    call->answer = ANSWER_CONTINUE;
    return 0;
}

long call_hand_over(Call *call, long descriptor)
{
    if (descriptor >= 0)
        call->answer = ANSWER_DESCRIPTOR;
    return descriptor;
}

bool call_permits(Call *call, Attempt *attempt)
{
    const Jail *jail = call->jail;
    credentials_resume(call);
    if (!attempt->call.length)
        attempt->call = str_from(call->row->name);
    attempt->process_id = call->caller->process;
    attempt->program = call->caller->program;
    /* Had the caller died, what we read might be another's. A mere read then reaches nobody. */
    if (attempt->kind != ATTEMPT_READ &&
        ioctl(jail->listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &call->id) != 0)
        return false;
    return jail->overseer.permits(jail->overseer.context, call->arena, attempt);
}

void call_conclude(Call *call, const Attempt *attempt)
{
    const Overseer *overseer = &call->jail->overseer;
    credentials_resume(call);
    if (attempt->note)
        overseer->conclude(overseer->context, call->arena, attempt);
}

long call_finish(Call *call, const Attempt *attempt, long result)
{
    if (result == 0)
        call_conclude(call, attempt);
    return result;
}

static long await_answer(Call *call, const Attempt *attempt)
{
    const Overseer *overseer = &call->jail->overseer;
    Hand *hand = call->hand;
    credentials_resume(call);
    hand->before_blocking(hand);
    atomic_store(&hand->holds_back_start, attempt->kind == ATTEMPT_START);
    atomic_store(&hand->is_performing, true);
    bool is_approved = overseer->await(overseer->context, attempt, &hand->is_cancelled);
    atomic_store(&hand->is_performing, false);
    atomic_store(&hand->holds_back_start, false);
    if (!is_approved)
        return atomic_load(&hand->is_cancelled) ? -ERESTARTSYS : -EACCES;
    call->starts_over = true;
    return -EACCES;
}

long call_deny(Call *call, const Attempt *attempt)
{
    call_unlock_names(call);
    if (attempt->awaits_answer)
        return await_answer(call, attempt);
    call_conclude(call, attempt);
    return -EACCES;
}

long call_refuse(Call *call, Str subject, const char *reason)
{
    Attempt attempt = {ATTEMPT_FORBIDDEN, .file = {subject, subject}, .reason = str_from(reason)};
    call_permits(call, &attempt);
    return call_deny(call, &attempt);
}

static bool decode(Call *call, const struct seccomp_data *data)
{
    for (size_t i = 0; !call->row && i < call_row_count; i++) {
        if (call_rows[i].number == data->nr && call_rows[i].handler)
            call->row = &call_rows[i];
    }
    if (!call->row)
        return false;
    call->flags = call->row->flags;
    size_t value_count = 0;
    for (size_t i = 0; call->row->signature[i]; i++) {
        char letter = call->row->signature[i];
        uint64_t argument = data->args[i];
        call->is_by_descriptor |= letter == 'o';
        if (letter == 'd' || letter == 'D' || letter == 'o')
            call->folders[letter == 'D'] = (int)argument;
        else if (letter == 'p' || letter == 'P')
            call->paths[letter == 'P'] = argument;
        else if (letter == 'f')
            call->flags = (int)argument;
        else
            call->values[value_count++] = argument;
    }
    return true;
}

static void send_result(const Call *call, long result)
{
    struct seccomp_notif_resp response = {call->id};
    if (call->answer == ANSWER_CONTINUE)
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    else if (result < 0)
        response.error = (int)result;
    else
        response.val = result;
    while (ioctl(call->jail->listener, SECCOMP_IOCTL_NOTIF_SEND, &response) != 0 && errno == EINTR)
        continue;
}

static long handle(Call *call, const struct seccomp_data *data)
{
    long result = decode(call, data) ? caller_identify(call) : -ENOSYS;
    if (result == 0)
        result = call->row->handler(call);
    credentials_resume(call);
    call_unlock_names(call);
    FOR_EACH (const int, descriptor, call->kept)
        close(*descriptor);
    return result;
}

void call_serve(Jail *jail, Hand *hand, Arena *arena, const struct seccomp_notif *notification)
{
    Call call;
    long result;
    do {
        call = (Call){jail,
                      hand,
                      arena,
                      notification->id,
                      (pid_t)notification->pid,
                      .folders = {AT_FDCWD, AT_FDCWD}};
        result = handle(&call, &notification->data);
    } while (call.starts_over);
    if (call.answer != ANSWER_DESCRIPTOR || !hand_over(&call, (int)result, &result))
        send_result(&call, result);
}
