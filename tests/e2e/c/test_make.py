"""Projects with only a Makefile."""

import pytest

from support.c_builds import TOOLS, assert_agrees, subjects, table
from support.sysroot import Sysroot

MAIN = {"main.c": "int main(void) { return 0; }\n"}
LINK = "shop: main.c\n\t$(CC) main.c $(LIBS)\n"
SUB = "all: shop\npng:\n\t$(CC) main.c $(LIBS)\n"
STOP = "ifneq ($(shell pkg-config --exists liba && echo yes),yes)\n$(error no)\nendif\n"

CASES = {
    "plain": (LINK, ""),
    "stops by hand": (STOP + LINK, "liba"),
    "stops by status": (
        "A := $(shell pkg-config --exists liba; echo $$?)\n"
        f"ifeq ($(A),1)\n$(error no)\nendif\n{LINK}",
        "liba",
    ),
    "stops only when asked": (f"ifdef WITH_A\n{STOP}endif\n{LINK}", ""),
}


@pytest.mark.parametrize(
    ("files", "blocked"),
    [
        ({}, ["zlib"]),
        ({"DESCRIPTION": "Package: shop\n"}, []),
        ({"Makefile": "all:\n\t@for d in doc src; do $(MAKE) -C $$d || exit 1; done\n"}, ["zlib"]),
        ({"Makefile": "all:\n\t@for d in doc; do $(MAKE) -C $$d || exit 1; done\n"}, []),
    ],
)
def test_a_makefile_in_a_subfolder(sandbox, files, blocked):
    system = Sysroot(sandbox)
    sandbox.write(files | {"src/Makefile": f"LIBS = -lz\n{LINK}", "src/main.c": ""})
    assert subjects(sandbox.check(), "library.") == blocked
    system.install(*blocked)
    assert not sandbox.check().problems("library.")


@pytest.mark.parametrize(("rule", "is_needed"), [("", True), ("x:\n", False)])
def test_the_parser_generator_that_make_knows(sandbox, rule, is_needed):
    sandbox.write(MAIN | {"Makefile": f"{rule}a.c: a.y\n\t$(YACC) -d $<\n"})
    assert ("yacc" in [need["subject"] for need in sandbox.needs()]) == is_needed


@table(CASES)
def test_agrees_with_make(sandbox, text, required):
    sandbox.write(MAIN | {"Makefile": text})
    assert_agrees(sandbox, "make", required)


@pytest.mark.parametrize(
    ("text", "blocked"),
    [
        (f"LIBS = -lm -lz\n{LINK}", ["zlib"]),
        (f"{LINK}LIBS := $(shell pkg-config --libs alsa)\n", ["alsa"]),
        (f"LIBS = $(shell pkg-config --libs zlib 2>/dev/null || echo -lz)\n{LINK}", ["zlib"]),
        (f"LIBS = $(shell pkg-config alsa --libs | sed s/a/b/)\n{LINK}", ["alsa"]),
        (f"LIBS = $(shell pkg-config alsa --libs-only-L)\n{LINK}", []),
        ("png:\n\t$(MAKE) -f config.mk $@\n", ["libpng"]),
        ("LIBS = -lz\nall: shop$X\n" + LINK, ["zlib"]),
        (f"LIBS = -L. -lpng -lz\n{LINK}libpng.a:\n", ["zlib"]),
        (f"include config.mk\n{LINK}", ["libpng"]),
        (f"ZIP ?= 1\nifeq ($(ZIP),1)\nLIBS += -lz\nendif\n{LINK}", ["zlib"]),
        (f"ZIP ?= 0\nifeq ($(ZIP),1)\nLIBS += -lz\nendif\n{LINK}", []),
        (f"ifeq ($(shell uname -s),SunOS)\nLIBS = -lz\nendif\n{LINK}", []),
        (f"{LINK}test:\n\t$(CC) test.c -lz\n", []),
        (f"LIBS = -Ldeps/zlib -lz\n{LINK}", []),
    ],
)
def test_what_the_default_goal_links(sandbox, text, blocked):
    system = Sysroot(sandbox)
    sandbox.link(*TOOLS)
    sandbox.write(MAIN | {"Makefile": text, "config.mk": "LIBS = -lpng\n" + SUB})
    assert subjects(sandbox.check(), "library.") == blocked
    system.install(*blocked)
    assert not sandbox.check().problems("library.")


def test_libraries_of_targets_that_cannot_be_worked_out_warn(sandbox):
    Sysroot(sandbox)
    sandbox.write(MAIN | {"Makefile": "LIBS = -lz\nall: $(shell cat programs)\n" + LINK})
    sandbox.check().one("library.", "zlib", "warn")
