"""under_filter.py SYSTEM COMMAND...: runs the command under a seccomp filter that imitates one."""

import ctypes
import errno
import os
import platform
import struct
import sys

# On x86-64 and on arm64.
NUMBERS = {
    "clone": (56, 220),
    "clone3": (435, 435),
    "io_uring_setup": (425, 425),
    "kcmp": (312, 272),
    "landlock_create_ruleset": (444, 444),
    "mount": (165, 40),
    "pidfd_getfd": (438, 438),
    "seccomp": (317, 277),
    "setns": (308, 268),
    "unshare": (272, 97),
}
NAMESPACE_FLAGS = 0x7E020000
NEW_LISTENER, WAIT_KILLABLE_RECV = 1 << 3, 1 << 5
# Rows of call, error and, if it fails only with one of them, an argument's index and bits.
REFUSALS = {
    # What concerns us of Docker's default profile.
    "docker": [
        *[
            (name, errno.EPERM)
            for name in ["pidfd_getfd", "unshare", "setns", "mount", "kcmp", "io_uring_setup"]
        ],
        ("clone", errno.EPERM, 0, NAMESPACE_FLAGS),
        ("clone3", errno.ENOSYS),
    ],
    "old-kernel": [("seccomp", errno.EINVAL, 1, WAIT_KILLABLE_RECV)],
    "no-landlock": [("landlock_create_ruleset", errno.ENOSYS)],
    "occupied": [],
}
LOAD, IF_EQUAL, IF_ANY_BIT, RETURN = 0x20, 0x15, 0x45, 0x06
FAIL, ALLOW = 0x00050000, 0x7FFF0000
NO_NEW_PRIVS, SET_MODE_FILTER, ARGUMENTS_OFFSET = 38, 1, 16


def number_of(name):
    return NUMBERS[name][platform.machine() == "aarch64"]


def steps_of(name, error, argument=None, bits=0):
    rest = [(RETURN, 0, 0, FAIL | error)]
    if bits:
        rest = [(LOAD, 0, 0, ARGUMENTS_OFFSET + 8 * argument), (IF_ANY_BIT, 0, 1, bits), *rest]
    return [(LOAD, 0, 0, 0), (IF_EQUAL, 0, len(rest), number_of(name)), *rest]


def install(system):
    steps = [step for row in REFUSALS[system] for step in steps_of(*row)] + [(RETURN, 0, 0, ALLOW)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    flags = NEW_LISTENER if system == "occupied" else 0
    libc = ctypes.CDLL(None, use_errno=True)
    libc.prctl(NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    listener = libc.syscall(number_of("seccomp"), SET_MODE_FILTER, flags, program)
    assert listener >= 0, os.strerror(ctypes.get_errno())
    if flags:
        os.set_inheritable(listener, True)


if __name__ == "__main__":
    install(sys.argv[1])
    os.execv(sys.argv[2], sys.argv[2:])
