"""Package managers, Docker and build tools."""

import pytest

from support.sandbox import system_program, write
from support.toolchain import assume_absent, check_after_fix, install, outcome, verdict

YARN_1_LOCK = "# yarn lockfile v1\n"
COMPOSE = {"compose.yaml": "services:\n  web:\n    image: nginx\n"}


@pytest.fixture
def node(sandbox):
    assume_absent("pnpm", "yarn", "bun", "corepack")
    install(sandbox, "node", "20.1.0")
    install(sandbox, "npm", "10.0.0")
    sandbox.write({"package.json": {}})


@pytest.mark.parametrize(
    ("lockfile", "manager"),
    [("yarn.lock", "yarn"), ("pnpm-lock.yaml", "pnpm"), ("bun.lock", "bun"), ("bun.lockb", "bun")],
)
def test_a_lockfile_of_a_manager_that_is_not_installed_warns(sandbox, node, lockfile, manager):
    sandbox.write({lockfile: YARN_1_LOCK})
    finding = verdict(sandbox.check(), manager)
    assert outcome(finding) == ("warn", "tool.lockfile")
    assert finding["message"] == f"{lockfile} is for {manager}, but only npm is installed"
    assert f"npm install -g {manager}@" in finding["fix"][0]
    assert f"apt-get install -y {manager}" not in str(finding)


def test_a_matching_manager_names_its_lockfile(sandbox, node):
    install(sandbox, "pnpm", "9.1.0")
    sandbox.write({"pnpm-lock.yaml": "lockfileVersion: '9.0'\n"})
    assert "pnpm 9.1.0 ✓ (matches pnpm-lock.yaml)" in sandbox.run("check").stdout


def test_a_stray_lockfile_warns_and_its_manager_is_not_probed(sandbox, node):
    install(sandbox, "pnpm", "9.1.0")
    sandbox.script("yarn", f"echo > {sandbox.tmp}/ran; exit 1")
    sandbox.write({"package.json": {"packageManager": "pnpm@9.1.0"}, "yarn.lock": YARN_1_LOCK})
    finding = verdict(sandbox.check(), "yarn")
    assert finding["message"] == "yarn.lock is for yarn, but package.json names pnpm"
    assert not (sandbox.tmp / "ran").exists()
    assert not check_after_fix(sandbox, finding).select("tool.lockfile")
    assert (sandbox.project / "yarn.lock.bak").read_text() == YARN_1_LOCK


def test_two_lockfiles_warn_once(sandbox, node):
    install(sandbox, "yarn", "1.22.22")
    sandbox.write({"yarn.lock": YARN_1_LOCK, "package-lock.json": {}})
    assert sandbox.check().one("tool.lockfile")["source"]["file"] == "package-lock.json"


@pytest.mark.parametrize(
    ("manifest", "installed", "status"),
    [
        ({"packageManager": "pnpm@9.15.0"}, "9.1.0", "warn"),
        ({"packageManager": "pnpm@9.15.0", "engines": {"pnpm": "^9"}}, "10.1.0", "warn"),
        ({"engines": {"pnpm": "^9"}}, "8.1.0", "block"),
    ],
)
def test_another_pnpm_blocks_only_when_it_cannot_switch(sandbox, node, manifest, installed, status):
    install(sandbox, "pnpm", installed)
    sandbox.write({"package.json": manifest, "pnpm-lock.yaml": ""})
    assert outcome(verdict(sandbox.check(), "pnpm")) == (status, "tool.version")


@pytest.mark.parametrize("has_corepack", [True, False])
def test_yarn_1_cannot_serve_a_berry_project(sandbox, node, has_corepack):
    install(sandbox, "yarn", "1.22.22")
    if has_corepack:
        install(sandbox, "corepack", "0.31.0")
    sandbox.write({"package.json": {"packageManager": "yarn@4.5.0"}})
    finding = verdict(sandbox.check(), "yarn")
    assert finding["status"] == "block"
    assert finding["fix"] == ["npm install -g --force @yarnpkg/cli-dist@4.5.0"]


def test_yarn_1_hands_over_to_the_release_that_a_project_carries(sandbox, node):
    install(sandbox, "yarn", "1.22.22")
    release = ".yarn/releases/yarn-4.5.0.cjs"
    sandbox.write({"package.json": {"packageManager": "yarn@4.5.0"}, release: "//"})
    sandbox.write({".yarnrc.yml": f'yarnPath: "{release}"\n'})
    finding = verdict(sandbox.check(), "yarn")
    assert (finding["status"], finding["found"]) == ("pass", "4.5.0")


def test_pip_may_be_a_module_only(sandbox):
    assume_absent("pip", "pip3")
    sandbox.link("python3")
    sandbox.write({"requirements.txt": ""})
    assert verdict(sandbox.check(), "pip")["status"] == "pass"


def test_a_build_tool_blocks_only_where_it_is_the_only_way(sandbox, node):
    assume_absent("make")
    sandbox.write({"Makefile": "all:\n"})
    assert outcome(verdict(sandbox.check(), "make")) == ("warn", "tool.missing")
    (sandbox.project / "package.json").unlink()
    assert outcome(verdict(sandbox.check(), "make")) == ("block", "tool.missing")


def test_a_wrapped_tool_passes_on_any_tier(sandbox, node):
    assume_absent("ffmpeg")
    code = 'const { execFileSync } = require("child_process");\nexecFileSync("ffmpeg", []);\n'
    sandbox.write({"index.js": code})
    finding = verdict(sandbox.check(), "ffmpeg")
    assert outcome(finding) == ("block", "tool.wrapped")
    assert finding["source"] == {"file": "index.js", "line": 2}

    sandbox.fake("ffmpeg", "ffmpeg version 6.1.1", sandbox.home / ".local/bin")
    finding = verdict(sandbox.check(), "ffmpeg")
    assert (*outcome(finding), finding["tier"]) == ("pass", "tool.wrapped", 8)


def docker(sandbox, info, version="Docker version 28.2.2, build e6534b4"):
    sandbox.write(COMPOSE)
    sandbox.script(
        "docker",
        f'echo "$1" >> {sandbox.tmp}/asked\ncase $1 in\n--version) echo "{version}";;\n'
        f"compose) echo 'Docker Compose version v2.29.1';;\ninfo) {info};;\nesac",
    )


@pytest.mark.parametrize(
    ("info", "status", "words"),
    [
        ("echo 28.2.2", "pass", "Docker daemon"),
        ("echo 'Cannot connect' >&2; exit 1", "warn", "not reachable"),
        ("echo; echo 'Cannot connect' >&2", "warn", "not reachable"),
        ("echo 'permission denied' >&2; exit 1", "warn", "closed to this user"),
        ("exec /bin/sleep 60", "warn", "unknown"),
    ],
)
def test_the_docker_daemon(sandbox, info, status, words):
    docker(sandbox, info)
    report = sandbox.check()
    assert words in report.one("tool.daemon", "docker", status)["message"]
    assert verdict(report, "docker-compose")["status"] == "pass"


@pytest.mark.parametrize("by_context", [False, True])
def test_a_daemon_behind_tcp_is_not_contacted(sandbox, by_context):
    docker(sandbox, "echo 28.2.2")
    endpoint = "tcp://127.0.0.1:2375"
    if by_context:
        del sandbox.env["DOCKER_HOST"]
        write(sandbox.home / ".docker/config.json", {"currentContext": "far"})
        meta = {"Name": "far", "Endpoints": {"docker": {"Host": endpoint}}}
        write(sandbox.home / ".docker/contexts/meta/0123/meta.json", meta)
    else:
        sandbox.env["DOCKER_HOST"] = endpoint
    assert "not checked" in sandbox.check().one("tool.daemon")["message"]
    assert "info" not in (sandbox.tmp / "asked").read_text()


def test_podman_under_dockers_name_needs_no_daemon(sandbox):
    docker(sandbox, "exit 1", version="docker version 5.0.3")
    finding = verdict(sandbox.check(), "docker")
    assert (finding["status"], finding["found"]) == ("pass", "5.0.3")


def test_compose_is_never_asked_to_read_the_project(sandbox):
    sandbox.write(COMPOSE | {".env": 'A="unclosed\n'})
    sandbox.script("docker", f'echo "$@" >> {sandbox.tmp}/asked; echo Docker version 28.2.2')
    sandbox.check("--thorough")
    asked = (sandbox.tmp / "asked").read_text().splitlines()
    assert [line for line in asked if line.startswith("compose")] == ["compose version"]


def test_missing_compose_is_named_as_it_is_typed(sandbox):
    assume_absent("docker-compose", "podman-compose")
    sandbox.write(COMPOSE)
    sandbox.script("docker", '[ "$1" = --version ] && echo Docker version 28.2.2')
    finding = verdict(sandbox.check(), "docker-compose")
    assert finding["message"].startswith("Required tool 'docker compose' not found")


def test_a_broken_package_is_installed_again(sandbox):
    assume_absent("git")
    sandbox.write({"package.json": {}})
    sandbox.fake("apt-get", "")
    (sandbox.bin / "git").symlink_to(system_program("false"))
    [command] = sandbox.check().one("tool.broken", "git")["fix"]
    assert command.endswith("apt-get install --reinstall -y git")
