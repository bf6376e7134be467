import pytest

from support.ordinary_user import OrdinaryUser
from support.real_tools import real_tool
from support.toolchain import put_first_on_path, traced_check
from support.trace import side_effects


@pytest.fixture
def node(sandbox):
    """Node.js 22 on PATH, without the npm and corepack that came with it."""
    (sandbox.bin / "node").symlink_to(real_tool("node-22") / "bin/node")
    sandbox.link("env", "sh")


@pytest.fixture
def user(sandbox):
    return OrdinaryUser(sandbox)


@pytest.fixture
def use(sandbox):
    """Puts a real tool's programs first on PATH, and returns its prefix."""

    def use(name):
        prefix = real_tool(name)
        put_first_on_path(sandbox, prefix / "bin")
        return prefix

    return use


@pytest.fixture
def check_both_ways(sandbox):
    """Checks quickly and thoroughly. Both must agree, write nothing and connect to no host."""

    def check():
        reports = []
        for arguments in ([], ["--thorough"]):
            report, calls = traced_check(sandbox, *arguments)
            assert side_effects(calls, writable=("/dev/null", "/dev/tty", "/proc/self/")) == []
            reports.append(report)
        fast, thorough = (each.select("runtime.") + each.select("tool.") for each in reports)
        assert fast == thorough
        return reports[0]

    return check
