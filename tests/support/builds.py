"""What the tests of compiled projects share."""

from support.sysroot import Sysroot
from support.toolchain import assume_absent

SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "a BOM": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
}


def compiling_machine(sandbox):
    """A C compiler, pkg-config and the C library, and no other library or build tool."""
    assume_absent("protoc", "cmake", "c++", "make", "mold", "clang")
    sandbox.link("cc", "gcc", "git", "pkg-config")
    return Sysroot(sandbox)


def lacking(sandbox, **options):
    """The missing libraries and programs, in order; those that only warn end in "?"."""
    report = sandbox.check(**options)
    found = report.problems("tool.missing") + report.problems("library.")
    names = {finding["subject"] + "?" * (finding["status"] == "warn") for finding in found}
    return " ".join(sorted(names))
