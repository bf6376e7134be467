"""The steps of a plan that make .env files and start services, really sourced."""

import json

import pytest

from support.sandbox import system_program

EXAMPLE = 'COLOUR=MARK\nLONG="MARK\nLAST=MARK"\nAUTH_SECRET=\nSENTRY_DSN=\nexport LAST=MARK'


@pytest.fixture(autouse=True)
def project(sandbox):
    sandbox.link("git")
    sandbox.write({".sentinel-env.toml": 'silence = ["system.*"]\n'})


@pytest.fixture(params=["dash", "bash"])
def source(request, sandbox):
    def run(script):
        (sandbox.home / "setup.sh").write_text(script)
        path = f"{sandbox.env['PATH']}:{sandbox.system_path}"
        line = "cd / && . ~/setup.sh; echo still here"
        result = sandbox.execute(system_program(request.param), "-c", line, env={"PATH": path})
        assert result.stdout.endswith("still here\n") and not result.stderr, result.stderr
        return result.stdout

    return run


def plan(sandbox, *arguments):
    result = sandbox.run("plan", *arguments)
    assert result.returncode == 0, result.stderr
    assert "MARK" not in result.stdout
    return result.stdout


def steps(sandbox, *arguments):
    """Those that make a file of variables or start a service."""
    listed = json.loads(plan(sandbox, "--format", "json", *arguments))["steps"]
    return [step for step in listed if step["kind"] in ("variables", "service")]


def read(sandbox, name):
    return (sandbox.project / name).read_text()


def test_the_example_is_copied_once_and_only_essential_keys_are_left(sandbox, source):
    sandbox.write({".env.example": EXAMPLE})
    script = plan(sandbox)
    left = script.split("For you to do")[1]
    assert "AUTH_SECRET" in left and "SENTRY_DSN" not in left and "COLOUR" not in left
    source(script)
    assert read(sandbox, ".env") == EXAMPLE
    assert not steps(sandbox)
    assert "Fill in AUTH_SECRET in" in plan(sandbox)

    sandbox.write({".env": EXAMPLE + "\nAUTH_SECRET=mine\n"})
    assert "READY" in source(script)
    assert read(sandbox, ".env").endswith("AUTH_SECRET=mine\n")


def test_appending_twice_adds_nothing_and_overrides_nothing(sandbox, source):
    sandbox.write({".env.example": EXAMPLE, ".env": "# AUTH_SECRET=\nCOLOUR=mine"})
    script = plan(sandbox)
    source(script)
    once = read(sandbox, ".env")
    assert once == "# AUTH_SECRET=\n" + EXAMPLE.replace("COLOUR=MARK", "COLOUR=mine") + "\n"
    assert not steps(sandbox)

    filled = once.replace("\nAUTH_SECRET=", "\nexport AUTH_SECRET = mine")
    sandbox.write({".env": filled})
    source(script)
    assert read(sandbox, ".env") == filled


def test_a_key_set_after_the_plan_was_made_is_kept_and_the_rest_are_added(sandbox, source):
    sandbox.write({".env.example": EXAMPLE, ".env": "COLOUR=mine\n"})
    script = plan(sandbox)
    sandbox.write({".env": "COLOUR=mine\r\nLONG=mine\r\n"})
    source(script)
    assert read(sandbox, ".env").split("\n\n")[1] == "AUTH_SECRET=\nSENTRY_DSN=\nexport LAST=MARK\n"


def test_a_key_that_the_example_repeats_is_appended_by_its_last_line(sandbox, source):
    sandbox.write({".env.example": 'A=1\nB="x\ny"\nA=2\n', ".env": ""})
    source(plan(sandbox))
    assert read(sandbox, ".env") == '\nB="x\ny"\nA=2\n'


def test_one_round_serves_two_examples_and_an_oddly_named_member(sandbox, source):
    member = "apps/a=b $(touch x) 'c'"
    sandbox.write({"package.json": {"workspaces": ["apps/*"]}, f"{member}/package.json": {}})
    sandbox.write(
        {".env.example": "A=1\n", ".env.sample": "B=1\n", f"{member}/.env.example": "C=1"}
    )
    sandbox.write({f"{member}/.env": "D=1\n"})
    sandbox.write({".sentinel-env.toml": 'silence = ["runtime.*", "tool.*", "system.*"]\n'})
    source(plan(sandbox))
    assert not sandbox.check().problems("env.")
    assert not list(sandbox.root.rglob("x"))


@pytest.mark.parametrize("name", [".env", ".env.development"])
def test_a_tracked_file_is_never_written(sandbox, source, name):
    sandbox.write({f"{name}.example": "A=1\nB=1\n", name: "A=1\n"})
    sandbox.git("init")
    sandbox.git("add", ".")
    sandbox.git("commit", "-m", "Start")
    source(plan(sandbox))
    assert not sandbox.git("status", "--porcelain", "--untracked-files=no")


@pytest.mark.parametrize("files", [{}, {".env": "A=1\n"}])
def test_a_link_that_appears_later_is_not_written_through(sandbox, source, files):
    sandbox.write({".env.example": "A=1\nB=1\n", **files})
    script = plan(sandbox)
    (sandbox.project / ".env").unlink(missing_ok=True)
    (sandbox.project / ".env").symlink_to(sandbox.home / "elsewhere")
    source(script)
    assert not (sandbox.home / "elsewhere").exists()


def compose(sandbox, **database):
    """A database that only Compose provides, and a Docker that notes how it is called."""
    service = {"image": "postgres", "ports": ["1:5432"], **database}
    sandbox.write({"compose.yaml": {"services": {"db": service}}, "package.json": {}})
    sandbox.write(
        {".sentinel-env.toml": 'silence = ["runtime.*", "tool.*", "docker.*", "system.*"]\n'}
    )
    body = 'case "$*" in *" up "*) test -e .env && echo "$*" >>"$HOME/calls";; esac'
    sandbox.script("docker", body)
    return sandbox.home / "calls"


def test_the_service_that_the_copy_will_name_is_started_after_it(sandbox, source):
    calls = compose(sandbox, env_file=".env", command="${DB_NAME:?}")
    sandbox.write({".env.example": "DATABASE_URL=postgres://localhost:1/a\nDB_NAME=MARK\n"})
    script = plan(sandbox)
    assert "For you to do" not in script
    source(script)
    source(script)
    assert calls.read_text() == "compose up -d db\n" * 2


def test_a_service_waits_for_a_value_that_only_a_person_has(sandbox, source):
    calls = compose(sandbox, command="${DB_PASSWORD:?}")
    sandbox.write({".env.example": "DATABASE_URL=postgres://localhost:1/a\nDB_PASSWORD=\n"})
    script = plan(sandbox)
    source(script)
    assert not calls.exists()
    assert script.index("Fill in DB_PASSWORD") < script.index("compose up -d db")


def test_compose_is_not_run_without_docker(sandbox):
    compose(sandbox)
    sandbox.write({".env": "DATABASE_URL=postgres://localhost:1/a\n"})
    assert steps(sandbox)
    (sandbox.bin / "docker").unlink()
    assert not steps(sandbox)


def test_an_optional_service_is_started_only_when_asked(sandbox):
    compose(sandbox)
    text = "DATABASE_URL=postgres://localhost:1/a # optional\n"
    sandbox.write({".env.example": text, ".env": text})
    assert not steps(sandbox)
    assert steps(sandbox, "--with-optional")


@pytest.mark.parametrize("path", ["../outside/db.env", "link/db.env", ".git/hooks/pre-push"])
def test_no_file_is_made_for_compose_outside_the_checkout(sandbox, source, path):
    compose(sandbox, env_file=path)
    (sandbox.root / "outside").mkdir()
    (sandbox.project / "link").symlink_to(sandbox.root / "outside")
    sandbox.write({f"{path}.sample": "A=1\n", ".env": "DATABASE_URL=postgres://localhost:1/a\n"})
    script = plan(sandbox)
    assert f"{path.split('/')[-1]}.sample" in script
    source(script)
    assert not (sandbox.project / path).exists()
