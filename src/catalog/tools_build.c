#include "catalog/tool_tables.h"

/* Packages are in the order apt, dnf, pacman, apk, brew, winget, choco, npm. */
/* clang-format off */
const Tool build_tools[] = {
    {"cc", NULL,
     {"build-essential", "gcc", "base-devel", "build-base"},
     "https://gcc.gnu.org/install/binaries.html", .title = "C compiler"},
    {"c++", NULL,
     {"build-essential", "gcc-c++", "base-devel", "build-base"},
     "https://gcc.gnu.org/install/binaries.html", .title = "C++ compiler"},
    {"make", "--version",
     {"make", "make", "make", "make", "make", "ezwinports.make", "make"},
     "https://www.gnu.org/software/make/", .version_anchor = "Make ", .other_names = "gmake"},
    {"cmake", "--version",
     {"cmake", "cmake", "cmake", "cmake", "cmake", "Kitware.CMake", "cmake",
      [INSTALLER_PIPX] = "cmake"},
     "https://cmake.org/download/", .title = "CMake", .version_anchor = "version "},
    {"gcc", "--version",
     {"gcc", "gcc", "gcc", "gcc", "gcc", NULL, "mingw"},
     "https://gcc.gnu.org/install/binaries.html", .version_anchor = ") "},
    {"clang", "--version",
     {"clang", "clang", "clang", "clang", "llvm", "LLVM.LLVM", "llvm"},
     "https://releases.llvm.org/", .version_anchor = "version "},
    {"ninja", "--version",
     {"ninja-build", "ninja-build", "ninja", "samurai", "ninja", "Ninja-build.Ninja", "ninja",
      [INSTALLER_PIPX] = "ninja"},
     "https://ninja-build.org/"},
    {"meson", "--version",
     {"meson", "meson", "meson", "meson", "meson", [INSTALLER_PIPX] = "meson"},
     "https://mesonbuild.com/Getting-meson.html"},
    {"pkg-config", "--version",
     {"pkg-config", "pkgconf-pkg-config", "pkgconf", "pkgconf", "pkgconf", NULL, "pkgconfiglite"},
     "https://github.com/pkgconf/pkgconf"},
    {"protoc", "--version",
     {"protobuf-compiler", "protobuf-compiler", "protobuf", "protobuf", "protobuf",
      "Google.Protobuf", "protoc"},
     "https://protobuf.dev/installation/"},
};
/* clang-format on */

const size_t build_tool_count = COUNT_OF(build_tools);
