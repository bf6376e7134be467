"""Holding what `check` says of a C build against the build tool itself.

The cases ask for things that no machine has: pkg-config modules named lib*, and programs named
frob*. Each names those without which the build stops.
"""

import pytest

from support.sysroot import Prefix

TOOLS = ["cc", "c++", "git", "make", "pkg-config"]


def table(cases):
    """Parametrize `text` and `required` from a dict by name."""
    return pytest.mark.parametrize(("text", "required"), cases.values(), ids=cases.keys())


def subjects(report, rule=""):
    """What blocks."""
    return sorted(finding["subject"] for finding in report.select(rule, status="block"))


def assert_agrees(sandbox, command, required):
    """`check` blocks on just `required`, and `command` works once those are there, not before."""
    prefix = Prefix(sandbox.root / "prefix")
    sandbox.env["PKG_CONFIG_LIBDIR"] = str(prefix.path / "lib/pkgconfig")
    sandbox.link(*TOOLS)
    assert subjects(sandbox.check()) == sorted(required.split())
    for name in required.split():
        assert sandbox.shell(command).returncode != 0, f"it builds without {name}"
        if name.startswith("lib"):
            prefix.module(name, "9.0")
        else:
            sandbox.script(name, "")
    result = sandbox.shell(command)
    assert result.returncode == 0, result.stdout + result.stderr
    assert subjects(sandbox.check()) == []


def required_tools(sandbox):
    """Less git, which every project needs."""
    needs = [need for need in sandbox.needs() if need["kind"] == "tool" and not need["optional"]]
    return sorted({need["subject"] for need in needs} - {"git"})
