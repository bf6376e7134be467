/* A socket reports the very path that it was bound by, and servers hand that to their clients. But
 * `bind` takes no folder's descriptor, so the path is followed a second time. That is done only
 * where nothing can change it: no name moves, the mounts are ours, and no link leads to a process.
 */
#include "platform/linux/confine/socket_file.h"

#include "platform/path.h"

#include <linux/nsfs.h>
#include <linux/openat2.h>
#include <sched.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/un.h>

enum { LEADS_ELSEWHERE = 1 };

typedef struct Binding {
    int socket;
    Str path;
    const char *above; /* the path's folder */
    const char *start; /* the name of the caller's working folder */
    int folder;        /* what was judged */
    int mounts;        /* the caller's namespace, and the user namespace that owns it */
    int owner;
} Binding;

static long bind_by(int socket, Str path)
{
    struct sockaddr_un address = {AF_UNIX};
    memcpy(address.sun_path, path.data, path.length);
    return outcome_of(bind(socket, (struct sockaddr *)&address,
                           offsetof(struct sockaddr_un, sun_path) + path.length));
}

static long bind_if_same(const Binding *binding)
{
    if (!path_is_absolute(binding->path) && chdir(binding->start) != 0)
        return LEADS_ELSEWHERE;
    struct open_how how = {O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_MAGICLINKS};
    int folder = (int)syscall(SYS_openat2, AT_FDCWD, binding->above, &how, sizeof how);
    if (folder < 0)
        return LEADS_ELSEWHERE;
    bool is_same = descriptors_are_same_file(folder, binding->folder);
    close(folder);
    return is_same ? bind_by(binding->socket, binding->path) : LEADS_ELSEWHERE;
}

static long bind_in_copy(void *context)
{
    const Binding *binding = context;
    (void)setns(binding->owner, CLONE_NEWUSER); /* fails if it is ours already */
    if (setns(binding->mounts, CLONE_NEWNS) != 0 || unshare(CLONE_NEWNS) != 0 ||
        mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0)
        return LEADS_ELSEWHERE;
    return bind_if_same(binding);
}

/* In a copy of the sandbox's mounts, which it cannot change. */
static long bind_in_sandbox(Call *call, Binding *binding)
{
    credentials_resume(call);
    binding->mounts = call_keep(call, openat(call->caller->folder, "ns/mnt", O_RDONLY | O_CLOEXEC));
    binding->owner = call_keep(call, ioctl(binding->mounts, NS_GET_USERNS));
    return call_send_envoy(call, bind_in_copy, binding);
}

long socket_file_bind(Call *call, int socket, Str path, const Place *place)
{
    Str above = str_slice(path, 0, path.length - strlen(place->name));
    Str start = STR_EMPTY;
    int working = caller_file(call, AT_FDCWD);
    if (working < 0)
        return working;
    descriptor_link(call, working, &start);
    Binding binding = {socket, path, str_concat(call->arena, above, STR(".")).data,
                       str_to_c(call->arena, start), place->folder};
    long result = caller_lend_umask(call);
    if (result < 0)
        return result;
    if (!credentials_adopt(call))
        return -EPERM;
    result = LEADS_ELSEWHERE;
    /* Another mount of the folder may be writable where the caller's is not. */
    if (above.length &&
        PERFORM(call, SYS_faccessat2, place->folder, (long)".", W_OK, AT_EACCESS) == 0) {
        result = bind_if_same(&binding);
        if (result == LEADS_ELSEWHERE && !call->caller->is_at_home)
            result = bind_in_sandbox(call, &binding);
    }
    if (result == LEADS_ELSEWHERE)
        result = fchdir(place->folder) == 0 ? bind_by(socket, str_from(place->name)) : -errno;
    return fchdir(call->jail->root) == 0 || result < 0 ? result : 0;
}
