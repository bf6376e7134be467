"""The projects' results mean something only if the machine is bare and stays so."""

import pytest

from support.fresh_machine import FreshMachine

pytestmark = pytest.mark.ci


def test_the_machine_is_bare(machine):
    tools = ["curl", "wget", "git", "cc", "make", "python3", "node", "pkg-config", "sudo"]
    assert machine.run("for tool; do command -v $tool; done", *tools).stdout == "/usr/bin/sudo\n"
    assert machine.must("ls /var/lib/apt/lists") == ""
    assert machine.must("id -u; sudo id -u") == "1000\n0\n"


def test_nothing_reaches_another_copy(machine):
    machine.must("sudo touch /usr/bin/left; sleep 600 &")
    leftovers = "ls /usr/bin | grep -x left; grep -hx sleep /proc/[0-9]*/comm"
    assert machine.run(leftovers).stdout == "left\nsleep\n"
    with FreshMachine() as other:
        assert other.run(leftovers).stdout == ""
