/* Which system calls are stopped, and which are not available to a confined program. */
#include "platform/linux/confine/call.h"

#include <linux/fs.h>
#include <linux/fsverity.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>

#ifndef SYS_fchmodat2
#define SYS_fchmodat2 452 /* Linux 6.6 */
#endif

#define IS(index, number) .condition = {index, UINT32_MAX, number}
#define HAS(index, bits) .condition = {index, bits, bits}
#define FAILS(number) .fails = true, .error = number

#define CHANGING_FLAGS (O_ACCMODE | O_CREAT | O_TRUNC)

/* A descriptor for a path alone reads nothing, and a folder's only lists it. */
#define OPEN_ROWS(number, signature, index)                                              \
    {number, HAS(index, O_PATH)},                                                        \
        {number, .condition = {index, CHANGING_FLAGS | O_TMPFILE, O_DIRECTORY}},         \
        {number, .condition = {index, CHANGING_FLAGS, 0}, .proviso = IF_READS_ARE_FREE}, \
    {                                                                                    \
        number, handle_open, "open", signature                                           \
    }

enum { SOCKET_TYPE_MASK = 0xf };

const CallRow call_rows[] = {
    OPEN_ROWS(SYS_openat, "dpfv", 2),
    {SYS_openat2, handle_openat2, "open", "dpvv"},
    {SYS_mkdirat, handle_mkdir, "mkdir", "dpv"},
    {SYS_mknodat, handle_mknod, "mknod", "dpvv"},
    {SYS_symlinkat, handle_symlink, "symlink", "vdp"},
    {SYS_unlinkat, handle_unlink, "unlink", "dpf"},
    {SYS_renameat2, handle_rename, "rename", "dpDPf"},
    {SYS_linkat, handle_link, "link", "dpDPf"},
    {SYS_truncate, handle_truncate, "truncate", "pv"},
    {SYS_fchmod, handle_chmod, "chmod", "ov"},
    {SYS_fchmodat, handle_chmod, "chmod", "dpv"},
    {SYS_fchmodat2, handle_chmod, "chmod", "dpvf"},
    {SYS_fchown, handle_chown, "chown", "ovv"},
    {SYS_fchownat, handle_chown, "chown", "dpvvf"},
    {SYS_utimensat, handle_utimensat, "utime", "dpvf"},
    {SYS_setxattr, handle_setxattr, "xattr", "pvvvv"},
    {SYS_lsetxattr, handle_setxattr, "xattr", "pvvvv", AT_SYMLINK_NOFOLLOW},
    {SYS_fsetxattr, handle_setxattr, "xattr", "ovvvv"},
    {SYS_removexattr, handle_removexattr, "xattr", "pv"},
    {SYS_lremovexattr, handle_removexattr, "xattr", "pv", AT_SYMLINK_NOFOLLOW},
    {SYS_fremovexattr, handle_removexattr, "xattr", "ov"},
    {SYS_ioctl, handle_set_flags, "chmod", "ovv", IS(1, FS_IOC_SETFLAGS)},
    {SYS_ioctl, handle_set_flags, "chmod", "ovv", IS(1, FS_IOC_FSSETXATTR)},
    {SYS_ioctl, IS(1, FS_IOC_SETVERSION), FAILS(ENOTTY)},
    {SYS_ioctl, IS(1, FS_IOC_ENABLE_VERITY), FAILS(ENOTTY)},
#ifdef SYS_renameat
    {SYS_renameat, handle_rename, "rename", "dpDP"},
#endif
#ifdef SYS_open /* the older forms, which arm64 never had */
    OPEN_ROWS(SYS_open, "pfv", 1),
    {SYS_creat, handle_open, "open", "pv", O_CREAT | O_WRONLY | O_TRUNC},
    {SYS_mkdir, handle_mkdir, "mkdir", "pv"},
    {SYS_mknod, handle_mknod, "mknod", "pvv"},
    {SYS_symlink, handle_symlink, "symlink", "vp"},
    {SYS_unlink, handle_unlink, "unlink", "p"},
    {SYS_rmdir, handle_unlink, "unlink", "p", AT_REMOVEDIR},
    {SYS_rename, handle_rename, "rename", "pP"},
    {SYS_link, handle_link, "link", "pP"},
    {SYS_chmod, handle_chmod, "chmod", "pv"},
    {SYS_chown, handle_chown, "chown", "pvv"},
    {SYS_lchown, handle_chown, "chown", "pvv", AT_SYMLINK_NOFOLLOW},
    {SYS_utime, handle_utime, "utime", "pv"},
    {SYS_utimes, handle_utimes, "utime", "pv"},
    {SYS_futimesat, handle_utimes, "utime", "dpv"},
    {SYS_uselib, FAILS(ENOSYS)},
#endif

    {SYS_fstat, handle_stat, "stat", "ov", IS(0, MASK_DESCRIPTOR), .proviso = IF_MASKING},
    {SYS_newfstatat, handle_stat, "stat", "dpvf", IS(0, MASK_DESCRIPTOR), .proviso = IF_MASKING},

    /* The locks that belong to an open file, and so to every copy of its descriptor. */
    {SYS_flock, HAS(1, LOCK_UN)},
    {SYS_flock, handle_lock, "lock", ""},
    {SYS_fcntl, handle_lock, "lock", "", IS(1, F_OFD_SETLK)},
    {SYS_fcntl, handle_lock, "lock", "", IS(1, F_OFD_SETLKW)},

    {SYS_execve, handle_exec, "exec", "pv"},
    {SYS_execveat, handle_exec, "exec", "dpvvf"},

    /* Fast Open and SCTP can connect without `connect`. */
    {SYS_connect, handle_connect, "connect", "ovv"},
    {SYS_bind, handle_bind, "bind", "ovv"},
    {SYS_sendto, HAS(3, MSG_FASTOPEN), FAILS(EOPNOTSUPP)},
    {SYS_sendto, IS(5, 0)},
    {SYS_sendto, handle_sendto, "send", "ovvfvv"},
    {SYS_sendmsg, HAS(2, MSG_FASTOPEN), FAILS(EOPNOTSUPP)},
    {SYS_sendmsg, handle_sendmsg, "send", "ov"},
    {SYS_sendmmsg, HAS(3, MSG_FASTOPEN), FAILS(EOPNOTSUPP)},
    {SYS_sendmmsg, handle_sendmmsg, "send", "ovv"},
    {SYS_socket, IS(0, AF_UNIX)},
    {SYS_socket, .condition = {1, SOCKET_TYPE_MASK, SOCK_SEQPACKET}, FAILS(ESOCKTNOSUPPORT)},
    {SYS_socket, IS(2, IPPROTO_SCTP), FAILS(EPROTONOSUPPORT)},

    {SYS_ptrace, handle_trace, "ptrace", "fv", IS(0, PTRACE_ATTACH)},
    {SYS_ptrace, handle_trace, "ptrace", "fv", IS(0, PTRACE_SEIZE)},
    {SYS_process_vm_readv, handle_trace, "process_vm_readv", "v"},
    {SYS_process_vm_writev, handle_trace, "process_vm_writev", "v"},
    {SYS_prlimit64, IS(0, 0)},
    {SYS_prlimit64, handle_prlimit, "prlimit", "vvv"},
    {SYS_pidfd_getfd, handle_getfd, "pidfd_getfd", "ovv"},

    {SYS_mount, handle_mount, "mount", "vvp"},
    {SYS_fsopen, handle_mount, "mount", "p"},
    {SYS_umount2, handle_mount, "umount", ""},
    {SYS_move_mount, handle_mount, "mount", ""},
    {SYS_pivot_root, handle_mount, "pivot_root", ""},
    {SYS_open_tree, handle_new_view, "mount", ""},
    {SYS_fsmount, handle_new_view, "mount", ""},
    {SYS_chroot, handle_new_view, "chroot", ""},
    {SYS_setns, handle_new_view, "setns", ""},
    {SYS_unshare, handle_new_identity, "unshare", ""},
    {SYS_setuid, handle_new_identity, "setuid", "", .proviso = IF_PRIVILEGED},
    {SYS_setreuid, handle_new_identity, "setuid", "", .proviso = IF_PRIVILEGED},
    {SYS_setresuid, handle_new_identity, "setuid", "", .proviso = IF_PRIVILEGED},
    {SYS_setfsuid, handle_new_identity, "setuid", "", .proviso = IF_PRIVILEGED},
    {SYS_setgid, handle_new_identity, "setgid", "", .proviso = IF_PRIVILEGED},
    {SYS_setregid, handle_new_identity, "setgid", "", .proviso = IF_PRIVILEGED},
    {SYS_setresgid, handle_new_identity, "setgid", "", .proviso = IF_PRIVILEGED},
    {SYS_setfsgid, handle_new_identity, "setgid", "", .proviso = IF_PRIVILEGED},
    {SYS_setgroups, handle_new_identity, "setgroups", "", .proviso = IF_PRIVILEGED},
    {SYS_capset, handle_new_identity, "capset", "", .proviso = IF_PRIVILEGED},

    /* With us gone, the newest listener would get our calls, and could let them all through. */
    {SYS_seccomp, HAS(1, SECCOMP_FILTER_FLAG_NEW_LISTENER), FAILS(EBUSY)},
    {SYS_prctl, IS(0, PR_SET_MM), FAILS(EPERM)}, /* it can change what `program` is */
    /* We could not read the paths of a program that is not dumpable. */
    {SYS_prctl, IS(1, 1)},
    {SYS_prctl, IS(0, PR_SET_DUMPABLE), FAILS(0)},
    /* A program's own Landlock rules would not bind what we perform for it. */
    {SYS_landlock_create_ruleset, FAILS(ENOSYS)},
    {SYS_landlock_restrict_self, FAILS(ENOSYS)},
    /* Other ways to a file, which name no path that we could see. */
    {SYS_io_uring_setup, FAILS(ENOSYS)},
    {SYS_io_uring_enter, FAILS(ENOSYS)},
    {SYS_open_by_handle_at, FAILS(EPERM)},
    {SYS_acct, FAILS(EPERM)},
    {SYS_swapon, FAILS(EPERM)},
    /* Typing into the terminal would run a command outside. */
    {SYS_ioctl, IS(1, TIOCSTI), FAILS(EIO)},
    {SYS_ioctl, IS(1, TIOCLINUX), FAILS(EIO)},
};

const size_t call_row_count = COUNT_OF(call_rows);
