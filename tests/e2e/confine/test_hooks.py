"""In a confined run the Python and Node hooks leave files to the kernel, and no rule is lost."""

import os
import re
import time

import pytest

from support.confine import SECRET
from support.file_calls import (
    NODE_CHANGES,
    NODE_PRELUDE,
    NODE_READS,
    PYTHON_CHANGES,
    PYTHON_PRELUDE,
    PYTHON_READS,
    make_folders,
)
from support.hooks import records, run_cases, snapshot
from support.sandbox import REPOSITORY, write

LISTINGS = {"listdir", "readdir", "readdirSync", "opendir", "opendirSync"}
each_runtime = pytest.mark.parametrize("runtime", ["python", "node"])
each_file_call = pytest.mark.parametrize(
    ("language", "prelude", "reads", "changes"),
    [
        ("python", PYTHON_PRELUDE, PYTHON_READS, PYTHON_CHANGES),
        ("node", NODE_PRELUDE, NODE_READS, NODE_CHANGES),
    ],
    ids=["python", "node"],
)
COPY = {
    "python": ["python3", "-c", "open('copy', 'w').write(open('.env').read())"],
    "node": ["node", "-e", "fs.writeFileSync('copy', fs.readFileSync('.env'))"],
}
DOTENV = 'dest_path.endsWith("/.env")'


def sources(confined, ending):
    return [row["source"] for row in confined.records() if row["target"].endswith(ending)]


@each_file_call
def test_the_kernel_alone_denies_all_but_listings(sandbox, language, prelude, reads, changes):
    folders = make_folders(sandbox.project / "secret", reads)
    folders += make_folders(sandbox.project / "locked", changes)
    before = snapshot(sandbox.project / "locked")
    cases = [*reads, *(f"{case} " for case in changes)]  # some are in both lists

    outcomes = run_cases(sandbox, language, cases, prelude, folders, options=["--confine"])

    assert [
        case for case in cases if not re.search("EACCES|Errno 13|unable to open", outcomes[case])
    ] == []
    assert snapshot(sandbox.project / "locked") == before
    assert {row["action_name"] for row in records(sandbox) if row["source"] == language} <= LISTINGS


@each_file_call
def test_each_name_of_a_file_action_is_known(sandbox, language, prelude, reads, changes):
    """A rule that names one keeps the hooks at work, so hook_view.c must have them all."""
    cases = [*reads, *changes]
    run_cases(sandbox, language, cases, prelude, make_folders(sandbox.project, cases))
    names = {row["action_name"] for row in records(sandbox) if row["action_type"] == "file_access"}
    table = (REPOSITORY / "src/guard/policy/hook_view.c").read_text()
    known = re.findall(r"[\w.-]+", table.partition("calls[] = {")[2].partition("};")[0])
    assert len(names) > 10
    assert {name.removesuffix("Sync") for name in names - LISTINGS} - set(known) == set()


@each_runtime
def test_a_write_is_logged_once(confined, runtime):
    confined.use_rules()
    assert confined.confine(*COPY[runtime]).returncode == 0
    assert sources(confined, "/copy") == ["kernel"]
    assert sources(confined, "/.env") == []


@pytest.mark.parametrize("preset", ["default", "workspace", "read-only", "audit-only"])
def test_no_preset_needs_the_hooks(confined, preset):
    result = confined.run(
        "run", "--confine", "--policy", preset, "--", "python3", "-c", "open('.env')"
    )
    assert result.returncode == 0, result.stderr
    assert sources(confined, "/.env") == []


@pytest.mark.parametrize(
    "rule",
    [
        {"condition": f'action_name == "POST" && {DOTENV}'},
        {"condition": 'action_name.startsWith("mcp__")'},
        {"tool_match": "Web*"},
        {"condition": f'source == "claude" && {DOTENV}'},
        {"condition": 'action_type == "tool_call" && arguments.amount > 100'},
        {"condition": f'in_tool == "refund" && {DOTENV}'},
    ],
)
def test_a_rule_about_something_else_does_not_need_them(confined, rule):
    write(
        confined.policy,
        {"policies": [{"name": "a", "rules": [{"name": "b", "action": "deny", **rule}]}]},
    )
    assert confined.confine(*COPY["python"]).returncode == 0
    assert sources(confined, "/copy") == ["kernel"]


@pytest.mark.parametrize(
    ("runtime", "rules"),
    [
        ("python", [("it", f'source == "python" && {DOTENV}')]),
        ("node", [("it", f'source != "kernel" && {DOTENV}')]),
        ("node", [("it", f'action_name == "readFileSync" && {DOTENV}')]),
        ("node", [("it", f'action_name in ["POST", "readFileSync"] && {DOTENV}')]),
        ("node", [("it", f'action_name.endsWith("Sync") && {DOTENV}')]),
        ("python", [("it", f'action_arg(arguments, "mode") == "r" && {DOTENV}')]),
        ("python", [("it", f'protocol == "runtime" && {DOTENV}')]),
        ("python", [("it", f"session_write_count > 0 && {DOTENV}")]),
        ("python", [("trusted", 'source == "kernel"', "allow"), ("it", DOTENV)]),
        ("python", [("trusted", f'source != "python" && {DOTENV}', "allow"), ("it", DOTENV)]),
        (
            "node",
            [("trusted", f'!(action_name == "readFileSync") && {DOTENV}', "allow"), ("it", DOTENV)],
        ),
    ],
)
def test_a_rule_that_needs_the_hooks_view_still_holds(confined, runtime, rules):
    confined.use_rules(*rules)
    assert confined.confine(*COPY[runtime]).returncode == 1
    assert confined.denials() == [("it", str(confined.dotenv))]


def test_default_deny_still_keeps_python_from_what_the_kernel_spares(confined):
    confined.use_rules(("all-else", 'dest_path != "/etc/passwd"', "allow"), default="deny")
    assert (
        "denied by sentinel-env" in confined.confine("python3", "-c", "open('/etc/passwd')").stderr
    )


@each_runtime
def test_what_a_frameworks_tool_does_stays_with_the_hook(confined, runtime):
    confined.use_rules(("it", f'in_tool == "refund" && {DOTENV}'))
    assert confined.confine(*COPY[runtime], env={"SENTINELGATE_IN_TOOL": "refund"}).returncode == 1
    assert confined.denials() == [("it", str(confined.dotenv))]


@each_runtime
def test_the_hooks_of_an_inner_run_judge_files(confined, runtime):
    inner = confined.root / "inner.yaml"
    confined.use_rules(("it", f'source == "{runtime}" && {DOTENV}'))
    confined.policy.rename(inner)
    confined.use_rules()
    result = confined.confine(confined.binary, "run", "--policy", inner, "--", *COPY[runtime])
    assert result.returncode == 1
    assert "matched rule it" in result.stderr


def compiled_files(confined):
    found = [*confined.root.rglob("sitecustomize.*.pyc"), *confined.root.rglob("compiled.v*")]
    return {path: path.stat().st_mtime_ns for path in found}


def test_the_hooks_are_compiled_once_and_nothing_is_denied(confined):
    both = "python3 -c '' && node -e ''"
    assert confined.sh(both).returncode == 0
    assert confined.denials() == []
    first = compiled_files(confined)
    assert len(first) == 2
    assert confined.sh(both).returncode == 0
    assert compiled_files(confined) == first


def test_copies_of_the_hooks_go_when_their_folder_has_had_no_run_for_a_week(confined):
    def start_in(name):
        """Returns the copies that the run has made."""
        (confined.project / name).mkdir(exist_ok=True)
        before = set(confined.home.rglob("*-confined-*"))
        assert confined.confine("true", cwd=confined.project / name).returncode == 0
        return set(confined.home.rglob("*-confined-*")) - before

    idle, busy = start_in("idle"), start_in("busy")
    for copy in idle | busy:
        os.utime(copy, (0, time.time() - 8 * 24 * 3600))
    assert len(idle) == 2 and start_in("busy") == set()
    assert start_in("new") | busy == set(confined.home.rglob("*-confined-*"))


def test_confined_code_cannot_reach_what_an_unconfined_run_loads(confined):
    confined.use_rules()
    both = "python3 -c '' && node -e ''"
    assert confined.run("run", "--", "bash", "-c", both).returncode == 0
    loaded = {path: path.read_bytes() for path in compiled_files(confined)}
    assert len(loaded) == 2
    confined.sh(both)
    sources = [*confined.root.rglob("sitecustomize.py"), *confined.root.rglob("sentinelgate-*.js")]
    loaded |= {path: path.read_bytes() for path in sources}

    confined.sh(f"find {confined.home} -type f -exec sh -c 'echo planted > $0' {{}} ';'")

    assert confined.outside.read_text() == "planted\n"
    assert {path: path.read_bytes() for path in loaded} == loaded
    assert confined.run("run", "--", "bash", "-c", both).returncode == 0


def test_a_secret_cannot_be_brought_into_the_hooks_own_folders(confined):
    line = """python3 -c ''; for to in $SENTINELGATE_CHANNELS ${PYTHONPATH%%:*}/__pycache__; do
        echo writable > $to/plain; ln .env $to/a; ln -s $PWD/.env $to/b; mv .env $to/c
        cat $to/plain $to/[abc]; done"""
    output = confined.sh(line).stdout
    assert output.count("writable") == 2
    assert SECRET not in output
