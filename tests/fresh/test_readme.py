"""The README's first finding is what a bare Debian prints."""

import re

import pytest

from support.fresh_image import USER
from support.fresh_machine import HOMES
from support.sandbox import REPOSITORY


@pytest.mark.ci
def test_check_prints_what_the_readme_shows(machine):
    """For a project that asks for Python on the same line as the README's does."""
    manifest = "\n" * 7 + '[project]\nrequires-python = ">=3.9"\n'
    line = 'mkdir shop; printf %s "$1" >shop/pyproject.toml; echo idna >shop/requirements.txt'
    machine.must(line, manifest, cwd=HOMES[USER])
    session = re.search(r"```console\n(.*?)```", (REPOSITORY / "README.md").read_text(), re.S)[1]
    shown = re.search(r"^✗ BLOCK .*\n", session, re.M)[0]
    printed = machine.run("sentinel-env check --format text", cwd=f"{HOMES[USER]}/shop").stdout
    assert shown in printed
