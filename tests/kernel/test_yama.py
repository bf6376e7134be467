"""Where Yama keeps a program from its children's memory. Only ./dev test-kernel sets that up."""

import json
from pathlib import Path

import pytest

from support.confine import SECRET
from support.sandbox import write

REASON = (
    "cannot be had: a program may not read its child's memory here; see kernel.yama.ptrace_scope"
)


@pytest.fixture(autouse=True)
def strict_yama():
    assert Path("/proc/sys/kernel/yama/ptrace_scope").read_text() == "2\n"


def test_the_flag_refuses(confined):
    result = confined.confine("cat", ".env")
    assert (result.returncode, result.stdout) == (2, "")
    assert REASON in result.stderr


def test_a_policy_that_only_asks_warns(confined):
    write(confined.policy, {**json.loads(confined.policy.read_text()), "confine": True})
    result = confined.run("run", "--policy", confined.policy, "--", "cat", ".env")
    assert (result.returncode, result.stdout) == (0, SECRET)
    assert REASON in result.stderr
    assert "; not confined: " in result.stderr


def test_root_is_confined_all_the_same(confined):
    confined.become = []
    result = confined.confine("cat", ".env")
    assert (result.returncode, result.stdout) == (1, "")
    assert confined.denials() == [("no-secrets", str(confined.dotenv))]
