from fresh.case import Case

ZLIB = """\
#include <stdio.h>
#include <zlib.h>
int main(void) { printf("%lx\\n", crc32(0, (const Bytef *)"123456789", 9)); }
"""
CRC = "cbf43926"
YAML = """\
#include <stdio.h>
#include <yaml.h>
int main(void) {
    yaml_parser_t parser;
    printf("parser %d\\n", yaml_parser_initialize(&parser));
}
"""
EXPAT = """\
#include <expat.h>
#include <stdio.h>
int main(void) { puts(XML_ErrorString(XML_ERROR_SYNTAX)); }
"""
FMT = """\
#include <fmt/core.h>
#include <openssl/evp.h>
int main() { fmt::print("{:04}\\n", EVP_MD_get_size(EVP_sha256())); }
"""
MAKE_WITH_ZLIB = {"Makefile": "LDLIBS = -lz\n\nshop: shop.c\n", "shop.c": ZLIB}

CASES = [
    Case("make", MAKE_WITH_ZLIB, "make && ./shop", CRC),
    Case("make-as-root", MAKE_WITH_ZLIB, "make && ./shop", CRC, user="root", in_ci=True),
    Case(
        "cmake",
        {
            "CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.16)
project(shop CXX)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED)
add_executable(shop shop.cpp)
target_link_libraries(shop fmt::fmt OpenSSL::Crypto)
""",
            "shop.cpp": FMT,
        },
        "cmake -B build && cmake --build build && build/shop",
        "0032",
    ),
    Case(
        "meson",
        {
            "meson.build": """\
project('shop', 'c')
executable('shop', 'shop.c', dependencies: dependency('yaml-0.1'))
""",
            "shop.c": YAML,
        },
        "meson setup build && meson compile -C build && build/shop",
        "parser 1",
    ),
    Case(
        "autotools",
        {
            "configure.ac": """\
AC_INIT([shop], [1.0])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
LT_INIT
PKG_CHECK_MODULES([EXPAT], [expat])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
""",
            "Makefile.am": "bin_PROGRAMS = shop\nshop_LDADD = $(EXPAT_LIBS)\n",
            "shop.c": EXPAT,
        },
        "autoreconf --install && ./configure && make && ./shop",
        "syntax error",
    ),
    Case(
        "submodule",
        {
            "Makefile": "shop: shop.c\n\t$(CC) -Ideps/answer -o $@ $<\n",
            "shop.c": """\
#include <stdio.h>
#include "answer.h"
int main(void) { printf("%d\\n", ANSWER); }
""",
        },
        "make && ./shop",
        "42",
        submodules={"deps/answer": {"answer.h": "#define ANSWER (6 * 7)\n"}},
    ),
]
