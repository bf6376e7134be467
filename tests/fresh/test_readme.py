"""The README's first example is what a bare Debian prints. `...` stands for any text."""

import re

import pytest

from support.fresh_image import USER
from support.fresh_machine import HOMES
from support.sandbox import REPOSITORY


@pytest.mark.ci
def test_check_and_plan_print_what_the_readme_shows(machine):
    home = HOMES[USER]
    machine.must("mkdir shop; echo pycairo==1.27.0 >shop/requirements.txt", cwd=home)
    session = re.search(r"```console\n(.*?)```", (REPOSITORY / "README.md").read_text(), re.S)[1]
    check, plan = re.split(r"^\$ .*\n", session, flags=re.M)[1:]
    for command, shown in (("check --format text", check), ("plan", plan)):
        printed = machine.run(f"sentinel-env {command}", cwd=f"{home}/shop").stdout
        pattern = ".*".join(map(re.escape, shown.split("...\n")))
        assert re.fullmatch(pattern, printed.replace(home, "/home/me"), re.S), printed
