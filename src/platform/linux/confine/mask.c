/* Giving a reader other contents than its file has, as a sealed file in memory.
 *
 * GNU's cp and install (9.1) refuse a file whose descriptor has another inode than its path. So
 * they get it as MASK_DESCRIPTOR, the one number for which `fstat` is stopped, and are told the
 * real file's identity, which the mask carries in its name.
 */
#include "platform/linux/confine/place.h"

#include "platform/path.h"

#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>

#define MASK_NAME "masked "

static bool compares_identities(Call *call)
{
    const Caller *caller = call->caller;
    const char *entry = str_format(call->arena, "fd/%d", MASK_DESCRIPTOR).data;
    struct rlimit limit;
    return str_is_one_of(path_name(caller->program), "cp install coreutils") && caller->is_alone &&
           prlimit(call->thread, RLIMIT_NOFILE, NULL, &limit) == 0 &&
           limit.rlim_cur > MASK_DESCRIPTOR &&
           faccessat(caller->folder, entry, F_OK, AT_SYMLINK_NOFOLLOW) != 0;
}

long mask_open(Call *call, int real, Str contents)
{
    enum { SEALS = F_SEAL_SEAL | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE };
    struct stat status;
    credentials_resume(call);
    if (fstat(real, &status) != 0)
        return -errno;
    Str name = str_format(call->arena, MASK_NAME "%llu %llu", (unsigned long long)status.st_dev,
                          (unsigned long long)status.st_ino);
    int mask =
        call_keep(call, outcome_of(memfd_create(name.data, MFD_CLOEXEC | MFD_ALLOW_SEALING)));
    if (mask < 0)
        return mask;
    if (write(mask, contents.data, contents.length) != (ssize_t)contents.length ||
        fcntl(mask, F_ADD_SEALS, SEALS) != 0)
        return -EIO;
    long file = outcome_of(open(descriptor_path(call->arena, mask), O_RDONLY | O_CLOEXEC));
    fchmod(mask, status.st_mode & ACCESSPERMS);
    futimens(mask, (struct timespec[]){status.st_atim, status.st_mtim});
    call->gives_mask_descriptor = compares_identities(call);
    return file;
}

long handle_stat(Call *call)
{
    Str text = STR_EMPTY;
    struct stat status;
    if (call->paths[0] &&
        (caller_read_text(call, call->paths[0], 1, &text) < 0 || !(call->flags & AT_EMPTY_PATH)))
        return call_continue(call);
    int file = caller_file(call, MASK_DESCRIPTOR);
    if (file < 0 || descriptor_link(call, file, &text) < 0 ||
        !str_take_prefix(&text, "/memfd:" MASK_NAME) || fstat(file, &status) != 0)
        return call_continue(call);
    status.st_dev = proc_next_number(&text, 10);
    status.st_ino = proc_next_number(&text, 10);
    struct iovec ours = {&status, sizeof status};
    struct iovec theirs = {(void *)(uintptr_t)call->values[0], sizeof status};
    bool is_written = ioctl(call->jail->listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &call->id) == 0 &&
                      process_vm_writev(call->thread, &ours, 1, &theirs, 1, 0) == sizeof status;
    return is_written ? 0 : -EFAULT;
}
