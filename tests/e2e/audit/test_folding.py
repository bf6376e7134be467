"""The text counts imports and uses of caches, and lists all else."""

import re

import pytest

from support.gate import policy
from support.sandbox import system_program, write

PYTHON = """
import os, helper
cache = os.path.expanduser("~/.cache")
open(f"{cache}/kept", "w").close()
open("result.py", "w").close()
os.rename(f"{cache}/kept", "taken-out")
"""
NODE = """
require('./helper.js');
const fs = require('fs'), cache = `${process.env.HOME}/.cache`;
fs.writeFileSync(`${cache}/kept`, '');
fs.readFileSync('helper.py');
fs.renameSync(`${cache}/kept`, 'taken-out');
"""


def lines(sandbox, *options):
    """Each action's outcome, verb and file name."""
    text = sandbox.run("audit", *options).stdout
    found = re.findall(r"^\S+Z  (.+?) +\w+ +(\w+) +\S*/(\S+)", text, re.M)
    return [" ".join(line) for line in found if line[1] != "list"]


@pytest.mark.parametrize(
    ("program", "script", "listed"),
    [("python3", PYTHON, "allow write result.py"), ("node", NODE, "allow read helper.py")],
    ids=["python", "node"],
)
def test_a_real_program(sandbox, program, script, listed):
    main = "main.py" if script == PYTHON else "main.js"
    sandbox.write({main: script, "helper.py": "", "helper.js": ""})
    (sandbox.home / ".cache").mkdir()
    assert sandbox.run("run", "--", system_program(program), main).returncode == 0
    assert lines(sandbox) == [listed, "allow rename kept"]
    assert {f"allow read {main}", "allow write kept", listed} < set(lines(sandbox, "--verbose"))

    text = sandbox.run("audit").stdout
    counts = re.search(r"allow  (\d+) imports and (\d+) uses? of .* \(--verbose lists them\)", text)
    total = len(sandbox.run("audit", "--format", "jsonl").stdout.splitlines())
    assert f"Shown: {total} allowed" in text
    assert int(counts[1]) + int(counts[2]) + text.count("Z  allow") == total


@pytest.mark.parametrize("options", [[], ["--observe"]])
def test_no_denial_and_nothing_that_a_tool_did_is_folded(sandbox, machine, policy_file, options):
    write(policy_file, policy(("no", 'dest_path.contains("denied")')))
    run = machine().begin(*options)
    for folder, ending in [(sandbox.project, ".py"), (sandbox.home / ".cache", "")]:
        run.read(folder / f"folded{ending}", source="python")
        run.read(folder / f"denied{ending}", source="python")
        run.read(folder / f"in-tool{ending}", source="python", in_tool="look")
        run.read(folder / f"asked{ending}", source="claude", action_name="Read")
    denial = "WOULD DENY" if options else "DENY"
    listed = [f"{denial} read denied", "allow read in-tool", "allow read asked"]
    assert lines(sandbox) == [f"{line}.py" for line in listed] + listed
    assert "allow  1 import and 1 use of a cache (" in sandbox.run("audit").stdout


def test_a_project_inside_a_cache_is_no_cache(sandbox, machine):
    elsewhere = sandbox.project
    sandbox.project = write(sandbox.home / ".cache/clone/file", "").parent
    machine().begin().read(sandbox.project / "file")
    sandbox.project = elsewhere
    assert lines(sandbox) == lines(sandbox, "--all") == ["allow read file"]


def test_each_run_has_its_own_count_also_when_followed(machine):
    here = machine()
    for count in (2, 3):
        run = here.begin()
        for number in range(count):
            run.read(f"/{number}.py", source="python")
    assert re.findall(r"^Run|\d imports", here.run("audit", "--all").stdout, re.M) == [
        *("Run", "2 imports", "Run", "3 imports")
    ]
    follower = here.start("audit", "--follow")
    assert "3 imports" in [follower.stdout.readline() for _ in range(4)][-1]
