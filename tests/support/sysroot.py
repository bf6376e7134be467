"""A system whose libraries a test chooses, whatever this machine has installed.

It works through what real toolchains honour: `--sysroot` in CFLAGS, and PKG_CONFIG_LIBDIR.

    system = Sysroot(sandbox)  # the C library and nothing else
    system.install("alsa")  # a row of the catalog, or any other .pc name
"""

import functools
import re

from support.sandbox import REPOSITORY, write

LIBC_HEADERS = ["stdio.h", "stdlib.h", "string.h", "unistd.h", "features.h", "linux/errno.h"]
ROW = re.compile(r'^    \{"([^"]+)",\s+(?:NULL|"([^"]*)"),\s+(?:NULL|"([^"]*)")([^}]*)', re.M)


@functools.cache
def library_files():
    """By name, the .pc files, headers and link names that the catalog gives each library."""
    text = "".join(path.read_text() for path in REPOSITORY.glob("src/catalog/libraries/*.c"))
    files = {}
    for name, headers, links, rest in ROW.findall(text):
        modules = [] if "NO_PC" in rest else [name]
        for others in re.findall(r'\.modules =((?:\s*"[^"]*")+)', rest):
            modules += others.replace('"', " ").split()
        files[name] = (modules, headers.replace(":", "/").split(), links.split())
    return files


class Prefix:
    """A folder that libraries are installed under, as /usr is."""

    def __init__(self, path):
        self.path = path

    def header(self, name):
        return write(self.path / "include" / name, "")

    def module(self, name, version="1.0.0", requires=""):
        text = f"Name: {name}\nDescription: d\nVersion: {version}\nRequires: {requires}\n"
        return write(self.path / "lib/pkgconfig" / f"{name}.pc", text)

    def binary(self, name):
        return write(self.path / "lib" / name, "")

    def cmake_package(self, name, version="1.0.0"):
        folder = self.path / "lib/cmake" / name
        write(folder / f"{name}ConfigVersion.cmake", f'set(PACKAGE_VERSION "{version}")\n')
        return write(folder / f"{name}Config.cmake", "")

    def install_runtime(self, name):
        """What a package of the shared library alone supplies."""
        _, _, links = library_files()[name]
        self.binary(f"lib{links[0]}.so.1")

    def install(self, *names, version="99.0.0"):
        """What each library's development package supplies."""
        for name in names:
            modules, headers, links = library_files().get(name, ([name], [], []))
            for module in modules:
                self.module(module, version)
            for header in headers:
                self.header(header)
            for link in links:
                self.binary(f"lib{link}.so")
                self.binary(f"lib{link}.so.1")


class Sysroot(Prefix):
    """Takes the place of /usr for everything that the sandbox runs from now on."""

    def __init__(self, sandbox, *names, has_libc=True):
        self.root = sandbox.root / "sysroot"
        super().__init__(self.root / "usr")
        sandbox.env["CFLAGS"] = f"--sysroot={self.root}"
        sandbox.env["PKG_CONFIG_LIBDIR"] = str(self.path / "lib/pkgconfig")
        for header in LIBC_HEADERS if has_libc else []:
            self.header(header)
        self.install(*names)
