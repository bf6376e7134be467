"""Raw calls and a sandbox, for the tests of how a supervisor judges files."""

BWRAP = "bwrap --ro-bind / / --dev /dev --proc /proc --unshare-all"
CALL = """
import ctypes, errno, os, struct
libc = ctypes.CDLL(None, use_errno=True)
def call(*words):
    result = libc.syscall(*[ctypes.c_long(w) if isinstance(w, int) else w for w in words])
    return result if result >= 0 else errno.errorcode[ctypes.get_errno()]
def openat2(folder, path, flags=0, resolve=0):
    return call(437, folder, path.encode(), struct.pack("QQQ", flags, 0, resolve), 24)
def tried(act, *arguments, **options):
    try:
        act(*arguments, **options)
        return "done"
    except OSError as error:
        return errno.errorcode[error.errno]
"""


def said(confined, code, **options):
    result = confined.python(CALL + code, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout.split()
