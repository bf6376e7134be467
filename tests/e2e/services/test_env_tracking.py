"""Whether git tracks or ignores the files that hold secrets."""

import os

import pytest


@pytest.fixture
def repository(sandbox):
    sandbox.link("git")
    sandbox.git("init", "-q")
    sandbox.write({"package.json": {}, ".env": "TOKEN=1\n"})
    return sandbox


def apply_fix(sandbox, finding):
    for command in finding["fix"]:
        assert sandbox.shell(command).returncode == 0


@pytest.mark.parametrize("index_version", ["2", "4"])
def test_a_tracked_env_blocks_even_when_ignored_and_the_fix_keeps_it(repository, index_version):
    repository.git("add", ".env")
    repository.git("commit", "-qm", "add")
    repository.git("update-index", "--index-version", index_version)
    repository.write({".gitignore": ".env"})
    apply_fix(repository, repository.check().one("env.tracked", ".env", "block"))
    repository.check().one("env.", ".env", "pass")
    assert (repository.project / ".env").read_text() == "TOKEN=1\n"


@pytest.mark.parametrize("rules", ["dist", ".env*\n!.env\n"])
def test_a_env_that_is_not_ignored_warns_until_it_is(repository, rules):
    repository.write({".gitignore": rules})
    apply_fix(repository, repository.check().one("env.ignored", ".env", "warn"))
    repository.check().one("env.ignored", ".env", "pass")


def test_the_users_own_ignore_rules_count(repository):
    (repository.home / ".config/git").mkdir(parents=True)
    (repository.home / ".config/git/ignore").write_text(".env\n")
    repository.check().one("env.ignored", ".env", "pass")


def test_a_project_below_the_root_of_its_repository(repository):
    repository.write({"my [app]/package.json": {}, "my [app]/.env.local": "A=1\n"})
    repository.git("add", ".")
    apply_fix(repository, repository.check("my [app]").one("env.tracked", ".env.local", "block"))
    repository.check("my [app]").one("env.", ".env.local", "pass")


@pytest.mark.parametrize(
    "files",
    [
        {"composer.json": {"require": {"symfony/framework-bundle": "^7"}}},
        {".env": 'DOTENV_PUBLIC_KEY="03"\nTOKEN="encrypted:BD"\n'},
        {".env": "VITE_TITLE=Shop\n"},
        {".env": "PUBLIC_TITLE=Shop\n"},
    ],
)
def test_a_env_that_is_committed_by_design_only_warns(repository, files):
    repository.write({**files, ".env.development": "A=1\n"})
    repository.git("add", ".")
    assert repository.check().one("env.")["status"] == "warn"


DEFAULTS = """# Development only
DB_PASSWORD=password
SECRET_KEY=changethis
API_TOKEN=
DATABASE_URL=postgres://shop:${DB_PASSWORD}@db:5432/shop
"""


def commit(repository, text, is_pushed=True):
    repository.write({".env": text})
    repository.git("add", ".")
    repository.git("commit", "-qm", "add")
    if is_pushed:
        repository.git("init", "-q", "--bare", repository.tmp / "upstream")
        repository.git("remote", "add", "origin", repository.tmp / "upstream")
        repository.git("push", "-q", "origin", "HEAD")


def test_upstreams_own_defaults_only_warn_until_they_are_changed(repository):
    commit(repository, DEFAULTS)
    repository.check().one("env.tracked", ".env", "warn")
    repository.write({".env": DEFAULTS + "DEBUG=1\n"})
    repository.check().one("env.tracked", ".env", "block")
    commit(repository, DEFAULTS + "DEBUG=1\n", is_pushed=False)
    repository.check().one("env.tracked", ".env", "block")


@pytest.mark.parametrize(
    "line",
    [
        "ADMIN_PASSWORD=Tr0ub4dor",
        "# ADMIN_PASSWORD=Tr0ub4dor",
        "CACHE=redis://:Tr0ub4dor@cache",
        "STRIPE=sk_live_4eC39HqLyjWDarj",
    ],
)
def test_a_real_secret_blocks_though_upstream_commits_it(repository, line):
    commit(repository, f"{DEFAULTS}{line}\n")
    repository.check().one("env.tracked", ".env", "block")


def test_comparing_with_upstream_runs_no_filter(repository):
    commit(repository, DEFAULTS)
    marker = repository.tmp / "ran"
    repository.write({".gitattributes": ".env filter=mark diff=mark\n"})
    for setting in ("filter.mark.clean", "filter.mark.smudge", "diff.mark.textconv"):
        repository.git("config", setting, f": > {marker}; cat")
    os.utime(repository.project / ".env", (1, 1))
    repository.check().one("env.tracked", ".env", "warn")
    assert not marker.exists()
    repository.git("diff")
    assert marker.exists()


def test_git_runs_no_configured_program_and_writes_nothing(repository):
    marker = repository.tmp / "ran"
    hook = repository.script("monitor", f": > {marker}", repository.project)
    repository.git("add", ".env")
    repository.git("config", "core.fsmonitor", str(hook))

    def snapshot():
        return {path: path.stat().st_mtime_ns for path in repository.root.rglob("*")}

    before = snapshot()
    environment = {"GIT_INDEX_FILE": "/no/such/index"}
    repository.check(env=environment).one("env.tracked", status="block")
    assert snapshot() == before
    repository.git("ls-files")
    assert marker.exists()


def test_git_is_not_asked_without_a_env(repository):
    (repository.project / ".env").unlink()
    (repository.bin / "git").unlink()
    log = repository.tmp / "log"
    repository.script("git", f'echo "$@" >> {log}; echo git version 2.39.5')
    log.touch()
    repository.check()
    assert "ls-files" not in log.read_text()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_another_users_checkout_is_unknown_until_it_is_trusted(repository):
    repository.git("add", ".env")
    os.chown(repository.project, 65534, 65534)
    finding = repository.check().one("env.", ".env", "warn")
    assert "another user" in finding["message"]
    apply_fix(repository, finding)
    repository.check().one("env.tracked", status="block")


def test_a_damaged_index_or_a_missing_git_is_unknown(repository):
    repository.write({".git/index": "nonsense"})
    assert "git failed" in repository.check().one("env.unknown", status="warn")["message"]
    (repository.bin / "git").unlink()
    assert "not found" in repository.check().one("env.unknown", status="warn")["message"]


def test_outside_a_repository_only_a_gitignore_is_judged(sandbox):
    sandbox.write({"package.json": {}, ".env": "A=1\n"})
    assert not sandbox.check().select("env.")
    sandbox.write({".gitignore": "dist\n"})
    apply_fix(sandbox, sandbox.check().one("env.ignored", status="warn"))
    assert not sandbox.check().select("env.")
