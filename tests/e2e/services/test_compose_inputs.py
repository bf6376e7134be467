"""The files, variables and version that Compose cannot start without."""

import json

import pytest

from support.toolchain import assume_absent

PASSWORD = {"environment": {"A": "${DB_PASSWORD:?}"}}


def compose(top=None, **fields):
    return {"compose.yaml": {**(top or {}), "services": {"db": {"image": "postgres", **fields}}}}


ABSENT = {
    "env file": (compose(env_file="db.env"), "db.env"),
    "included file": (compose({"include": ["ops/a.yaml"]}), "ops/a.yaml"),
    "extended file": (compose(extends={"file": "a.yaml", "service": "a"}), "a.yaml"),
    "secret file": (compose({"secrets": {"a": {"file": "./a.txt"}}}, secrets=["a"]), "a.txt"),
    "config file": (compose({"configs": {"a": {"file": "a"}}}, configs=[{"source": "a"}]), "a"),
    "build context": ({"compose.yaml": {"services": {"a": {"build": "../api"}}}}, "../api"),
}


@pytest.mark.parametrize("what", ABSENT)
def test_an_absent_input_blocks_until_it_is_there(sandbox, what):
    files, path = ABSENT[what]
    sandbox.write(files)
    finding = sandbox.check().one("compose.file", path, "block")
    assert what in finding["message"]
    assert finding["source"]["line"] > 1
    sandbox.write({path: ""})
    assert sandbox.check().select("compose.") == []


@pytest.mark.parametrize("context", ["https://example.com/a.git", "ci@example.com:a.git"])
def test_inputs_that_compose_does_without_are_quiet(sandbox, context):
    unused = {"secrets": {"a": {"file": "a.txt"}}}
    optional = [{"path": "a.env", "required": False}]
    sandbox.write(compose(unused, env_file=optional, build=context))
    assert sandbox.check().select("compose.") == []


@pytest.mark.parametrize(
    ("fields", "example"),
    [({"env_file": "my db.env"}, "my db.env.sample"), (PASSWORD, ".env.example")],
)
def test_the_fix_copies_the_example(sandbox, fields, example):
    sandbox.write({**compose(**fields), example: "DB_PASSWORD=a\n"})
    [command] = sandbox.check().one("compose.", status="block")["fix"]
    assert sandbox.shell(command).returncode == 0
    assert sandbox.check().select("compose.") == []


def test_a_variable_that_compose_insists_on(sandbox):
    sandbox.write(compose(user="${DB_PASSWORD:?again}", **PASSWORD))
    assert "unset" in sandbox.check().one("compose.variable", "DB_PASSWORD", "block")["message"]
    assert sandbox.check(env={"DB_PASSWORD": "a"}).select("compose.") == []
    sandbox.write({".env": "A=1\nDB_PASSWORD=\n"})
    assert sandbox.check().one("compose.variable")["fix"] == ["${EDITOR:-vi} +2 .env"]


def test_for_services_beside_a_native_app_they_only_warn(sandbox):
    sandbox.write({**compose(env_file="db.env", **PASSWORD), "package.json": {}})
    assert [finding["status"] for finding in sandbox.check().select("compose.")] == ["warn"] * 2


def test_no_value_is_shown(sandbox):
    sandbox.write(compose(env_file="${STAGE}.env", user="${NESTED}?"))
    sandbox.write({".env": "STAGE=hush\nNESTED=${hush:?}\n"})
    report = sandbox.check()
    report.one("compose.", "${STAGE}.env")
    assert "hush" not in json.dumps(report.data) + sandbox.run("check", "--trace").stderr


def docker(sandbox, plugin=None, standalone=None):
    answer = f"echo Docker Compose version v{plugin}" if plugin else "exit 1"
    sandbox.script("docker", f"case $1 in compose) {answer};; *) echo Docker version 28.2.2;; esac")
    if standalone:
        sandbox.fake("docker-compose", f"docker-compose version {standalone}, build unknown")


@pytest.mark.parametrize(
    ("top", "installed", "status"),
    [
        ({}, {"standalone": "1.29.2"}, "pass"),
        ({"name": "shop"}, {"standalone": "1.29.2"}, "block"),
        ({"name": "shop"}, {"standalone": "1.29.2", "plugin": "2.19.0"}, "pass"),
        ({"name": "shop", "include": []}, {"plugin": "2.19.0"}, "block"),
        ({"name": "shop", "include": []}, {"plugin": "2.20.0"}, "pass"),
    ],
)
def test_the_syntax_sets_the_oldest_compose(sandbox, top, installed, status):
    assume_absent("docker-compose")
    docker(sandbox, **installed)
    sandbox.write(compose(top))
    finding = sandbox.check().one("tool.version", "docker-compose", status)
    if status == "block":
        assert finding["message"].endswith(f"required by the key `{list(top)[-1]}`")


@pytest.mark.parametrize(
    ("line", "floors"),
    [
        ("ports: []", []),
        ("ports: !override []", [">=2.24.4"]),
        ("depends_on: {a: {restart: true}}", [">=2.17.0"]),
        ("labels: {restart: a, develop: b}", []),
    ],
)
def test_a_services_keys_and_tags_set_it_too(sandbox, line, floors):
    sandbox.write({"compose.yaml": f"services:\n  db:\n    {line}\n"})
    assert [need["constraint"] for need in sandbox.needs() if need["constraint"]] == floors


@pytest.mark.parametrize("standalone", [None, "1.29.2"])
def test_apts_compose_1_is_never_offered(sandbox, standalone):
    assume_absent("docker-compose")
    docker(sandbox, standalone=standalone)
    sandbox.fake("apt-get", "")
    sandbox.write(compose({"name": "shop"}))
    finding = sandbox.check().one("tool.", "docker-compose", "block")
    assert not [
        line for line in finding["fix"] + finding["hints"] if line.endswith(" docker-compose")
    ]
    assert "cli-plugins" in finding["fix"][-1] or "docker-compose-" in finding["fix"][-1]
