"""One plan, sourced on a bare Debian, and then the project's own build in the same shell."""

import fcntl
import json
import socket

import pytest

from fresh.case import UPSTREAM, check_out
from fresh.mise import give_mise
from fresh.projects import c, go, mixed, node, other_languages, python, rust
from support.fresh_image import CACHE
from support.fresh_machine import HOMES

CASES = [
    case for module in (node, python, rust, go, c, other_languages, mixed) for case in module.CASES
]
# Each stage leaves its output and its status in /tmp/stages. Only the build has a subshell.
SESSION = """
mkdir /tmp/stages
stage() { "$2" >"/tmp/stages/$1" 2>&1; echo $? >"/tmp/stages/$1.status"; }
describe_shell() { echo "$- $PWD"; umask; trap; }
write_plan() { sentinel-env plan >~/setup.sh; }
source_plan() { . ~/setup.sh; }
plan_as_json() { sentinel-env plan --format json; }
build_project() ( set -e; eval "$FRESH_BUILD" )

stage shell-before describe_shell
stage plan write_plan
stage source source_plan
stage shell-after describe_shell
stage second-plan plan_as_json
stage build build_project
stage second-source source_plan
"""


def parameter(case):
    marks = [pytest.mark.ci] * case.in_ci + [pytest.mark.mise] * bool(case.mise_has)
    return pytest.param(case, id=case.name, marks=marks)


@pytest.fixture
def port(case):
    """Holds the case's port, which all copies share with this machine, until its server is gone."""
    if not case.port:
        yield
        return
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / f"port-{case.port}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            socket.create_server(("127.0.0.1", case.port)).close()
        except OSError:
            pytest.skip(f"the tree shares this machine's loopback, where port {case.port} is taken")
        yield


def move_in(case, sandbox, machine):
    """Give the machine the project and what its user already has. Returns the project's folder."""
    check_out(case, sandbox)
    folder = f"{HOMES[case.user]}/{case.folder}"
    machine.copy_in(sandbox.project, folder, case.user)
    if case.submodules:
        machine.copy_in(sandbox.root / "upstream", "/tmp/upstream", case.user)
        machine.must('mv /tmp/upstream "$1"', UPSTREAM, user="root")
        # Since 2.38.1, git clones a submodule from a folder only if the user allows it.
        machine.must("echo '[protocol \"file\"] allow = always' >~/.gitconfig", user=case.user)
    if case.mise_has:
        give_mise(machine, case.mise_has)
    if case.user == "root":
        machine.must("SUDO_FORCE_REMOVE=yes dpkg --purge sudo", user="root")
    return folder


def changed_files(sandbox, copy):
    """The tracked files that differ in the machine's copy of the project."""

    def state(path):
        return path.is_file() and (path.read_bytes(), path.lstat().st_mode)

    names = sandbox.git("ls-files", "-z").split("\0")
    return [name for name in names if state(sandbox.project / name) != state(copy / name)]


class Stages:
    def __init__(self, machine):
        self.folder = machine.path("/tmp/stages")

    def status(self, name):
        path = self.folder / f"{name}.status"
        return int(path.read_text()) if path.exists() else None

    def output(self, name):
        return (self.folder / name).read_text(errors="replace")

    def succeeded(self, name):
        """The output of a stage that has to succeed."""
        status, output = self.status(name), self.output(name)
        if status != 0:
            how = "the shell ended or hung" if status is None else f"status {status}"
            pytest.fail(f"{name}: {how}\n{output[-4000:]}", pytrace=False)
        return output


@pytest.mark.parametrize("case", map(parameter, CASES))
def test_a_project_builds_after_one_plan(case, port, sandbox, machine, request):
    folder = move_in(case, sandbox, machine)
    where = {"user": case.user, "cwd": folder}
    assert machine.run(f"set -e\n{case.build}", **where).returncode != 0, "it needs no plan"

    machine.run(SESSION, env={"FRESH_BUILD": case.build}, **where)
    stages = Stages(machine)
    stages.succeeded("plan")
    print(machine.must("cat ~/setup.sh", user=case.user))
    built = stages.status("build") == 0 and case.prints in stages.output("build").splitlines()
    request.node.user_properties.append(("built", built))

    stages.succeeded("source")
    assert stages.succeeded("shell-after") == stages.succeeded("shell-before")
    assert case.prints in stages.succeeded("build").splitlines()
    assert json.loads(stages.succeeded("second-plan"))["steps"] == []
    stages.succeeded("second-source")
    assert changed_files(sandbox, machine.path(folder)) == []
