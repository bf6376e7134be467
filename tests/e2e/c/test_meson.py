"""Meson projects, with the real Meson as the judge."""

import pytest

from support.c_builds import TOOLS, assert_agrees, subjects, table

SETUP = "rm -rf ../build; meson setup ../build"
NEED = "dependency('liba')\n"
TRY = "a = dependency('liba', required: false)\n"
OPTIONS = """
option('on', type: 'boolean')
option('off', type: 'boolean', value: false)
option('auto', type: 'feature')
option('wanted', type: 'feature', value: 'enabled')
"""

CASES = {
    "required": ("dependency('liba', version: '>= 1.2')", "liba"),
    "optional": (TRY, ""),
    "options": (
        f"if get_option('off')\n{NEED}elif get_option('on')\nfind_program('frob')\nendif",
        "frob",
    ),
    "features": (
        "dependency('liba', required: get_option('auto'))\n"
        "dependency('libb', required: get_option('wanted'))",
        "libb",
    ),
    "another system": (f"if host_machine.system() in ['windows', 'sunos']\n{NEED}endif", ""),
    "stops by hand": (f"{TRY}if not a.found()\nerror('no')\nendif", "liba"),
    "second choice": (f"{TRY}if not a.found()\ndependency('libb')\nendif", "liba"),
    "loop": ("foreach n : ['a', 'b']\ndependency('lib' + n)\nendforeach", "liba libb"),
    "after subdir_done": (f"subdir_done()\n{NEED}", ""),
    "subfolder": ("subdir('sub')", "libsub"),
    "subproject": ("dependency('libown', fallback: ['own', 'own_dep'])", ""),
}


@pytest.fixture
def project(sandbox):
    sandbox.link("meson", "ninja", *TOOLS)
    return sandbox


@table(CASES)
def test_agrees_with_meson(project, text, required):
    project.write(
        {
            "meson.build": f"project('shop')\n{text}\n",
            "meson_options.txt": OPTIONS,
            "sub/meson.build": "dependency('libsub')\n",
            "subprojects/own/meson.build": "project('own')\nown_dep = declare_dependency()\n",
        }
    )
    assert_agrees(project, SETUP, required)


@pytest.mark.parametrize(("version", "blocked"), [(">= 99.1", ["meson"]), (">=0.50", [])])
def test_its_minimum_version(project, version, blocked):
    project.write({"meson.build": f"project('shop', meson_version: '{version}')\n"})
    assert subjects(project.check()) == blocked
    assert project.shell(SETUP).returncode == len(blocked)
