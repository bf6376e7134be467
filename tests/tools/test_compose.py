"""Our reading of Compose and its files, against the real one. No daemon is needed."""

import json

import pytest

from support.real_tools import real_tool, require
from support.toolchain import verdict


def service(ports, **fields):
    return {"services": {"web": {"image": "x", "ports": ports, **fields}}}


PROJECTS = {
    "short forms": {
        "compose.yaml": service(
            ["4001:80", "127.0.0.1:4002:80", "[::1]:4003:80", "4004:80/udp", 4005, "127.0.0.1::80"]
        )
    },
    "ranges": {"compose.yaml": service(["4001-4003:81-83"])},
    "long form": {"compose.yml": service([{"target": 80, "published": "4001"}, {"target": 81}])},
    "variables": {
        ".env": "A=4001\nEMPTY=\nexport B='4005' # why\nC=${A}\n",
        "docker-compose.yml": service(
            ["$A:1", "${EMPTY:-4002}:2", "${NO-4003}:3", "${NO:-${NONE:-4004}}:4", "${B?}:5"]
        ),
    },
    "alternatives": {".env": "A=1\n", "compose.yaml": service(["${A:+4001}:1", "${NO:+4002}:2"])},
    "override": {"compose.yaml": service(["4001:1"]), "compose.override.yaml": service(["4002:2"])},
    "replacing override": {
        "compose.yaml": service(["4001:1"]),
        "compose.override.yaml": "services:\n  web:\n    ports: !override ['4002:2']\n",
    },
    "reset": {
        "compose.yaml": service(["4001:1"]),
        "compose.override.yaml": "services:\n  web:\n    ports: !reset []\n",
    },
    "preferred name": {
        "compose.yaml": service(["4001:1"]),
        "docker-compose.yml": service(["4002:2"]),
    },
    "profiles": {"compose.yaml": service(["4001:1"], profiles=["debug"])},
    "chosen profile": {
        ".env": "COMPOSE_PROFILES=debug\n",
        "compose.yaml": service(["4001:1"], profiles=["debug"]),
    },
    "chosen files": {
        ".env": "COMPOSE_FILE=compose.yaml:dev.yaml\n",
        "compose.yaml": service(["4001:1"]),
        "compose.override.yaml": service(["4002:2"]),
        "dev.yaml": service(["4003:3"]),
    },
    "merge key": {"compose.yaml": "x-a: &a {image: x, ports: ['4001:1']}\nservices: {b: {<<: *a}}"},
    "include": {"compose.yaml": {"include": ["db/base.yaml"]}, "db/base.yaml": service(["4001:1"])},
    "an included file's .env": {
        ".env": "A=4001\n",
        "compose.yaml": {"include": ["db/base.yaml"]},
        "db/.env": "A=4002\nB=4003\n",
        "db/base.yaml": service(["$A:1", "${B:-4004}:2"]),
    },
    "extends": {
        "compose.yaml": service(["4002:2"], extends={"file": "base.yaml", "service": "web"}),
        "base.yaml": service(["4001:1"]),
    },
}


@pytest.fixture
def compose(sandbox):
    return real_tool("compose") / "bin/docker-compose"


@pytest.mark.parametrize("name", PROJECTS)
def test_we_list_the_ports_that_compose_would_publish(sandbox, compose, name):
    sandbox.write(PROJECTS[name])
    result = sandbox.execute(compose, "config", "--format", "json")
    assert result.returncode == 0, result.stderr
    services = json.loads(result.stdout)["services"].values()
    published = {port.get("published") for each in services for port in each.get("ports", [])}
    ranges = [need["subject"].split("-") for need in sandbox.needs() if need["kind"] == "port"]
    listed = {str(port) for ends in ranges for port in range(int(ends[0]), int(ends[-1]) + 1)}
    assert listed == published - {None}


def test_the_plugin_is_found_through_docker(sandbox, compose, check_both_ways):
    (sandbox.bin / "docker").symlink_to(require("docker"))
    plugins = sandbox.home / ".docker/cli-plugins"
    plugins.mkdir(parents=True)
    (plugins / "docker-compose").symlink_to(compose)
    sandbox.write({"compose.yaml": service([])})
    report = check_both_ways()
    assert verdict(report, "docker-compose")["status"] == "pass"
    assert report.one("tool.daemon")["message"] == "The Docker daemon is not reachable"


def web(**fields):
    return {"compose.yaml": service([], **fields)}


NEEDS_A = service([], environment={"X": "${A:?}"})
OTHER = {"services": {"other": {"image": "x"}}}

# Whether compose takes each is its own to say.
STARTS = {
    "env_file absent": web(env_file="a.env"),
    "env_file present": {**web(env_file=["a.env"]), "a.env": ""},
    "env_file not required": web(env_file=[{"path": "a.env", "required": False}]),
    "env_file of another profile": web(env_file="a.env", profiles=["debug"]),
    "env_file by default": web(env_file="${FILE:-a.env}"),
    "env_file reset": {
        **web(env_file="a.env"),
        "compose.override.yaml": "services: {web: {env_file: !reset []}}",
    },
    "include absent": {"compose.yaml": {"include": ["db.yaml"], **OTHER}},
    "extends absent": web(extends={"file": "base.yaml", "service": "web"}),
    "env_file beside the extended file": {
        **web(extends={"file": "ops/base.yaml", "service": "web"}),
        "ops/base.yaml": service([], env_file="a.env"),
        "ops/a.env": "",
    },
    "env_file beside the wrong file": {
        "compose.yaml": {"include": ["db/db.yaml"]},
        "db/db.yaml": service([], env_file="a.env"),
        "a.env": "",
    },
    "project_directory": {
        "compose.yaml": {"include": [{"path": "db/db.yaml", "project_directory": "."}]},
        "db/db.yaml": service([], env_file="a.env"),
        "a.env": "",
    },
    "unset": {"compose.yaml": NEEDS_A},
    "empty": {"compose.yaml": NEEDS_A, ".env": "A=\n"},
    "set to a hash": {"compose.yaml": NEEDS_A, ".env": "A=#todo\n"},
    "set only in .env.local": {"compose.yaml": NEEDS_A, ".env.local": "A=1\n"},
    "set only in the example": {"compose.yaml": NEEDS_A, ".env.example": "A=1\n"},
    "set only in env_file": {**web(env_file="a.env", user="${A:?}"), "a.env": "A=1\n"},
    "empty but allowed": {**web(user="${A?}"), ".env": "A=\n"},
    "escaped": web(command="echo $${A:?}"),
    "after a plain one": web(user="${NO}:${A:?}"),
    "unset in another profile": web(user="${A:?}", profiles=["debug"]),
    "an included file's .env": {
        "compose.yaml": {"include": ["db/db.yaml"]},
        "db/db.yaml": NEEDS_A,
        "db/.env": "A=1\n",
    },
    "an included file's .env is its own": {
        "compose.yaml": {"include": ["db/db.yaml"], **NEEDS_A},
        "db/db.yaml": OTHER,
        "db/.env": "A=1\n",
    },
    "an include's env_file": {
        "compose.yaml": {"include": [{"path": "db.yaml", "env_file": "db.env"}]},
        "db.yaml": NEEDS_A,
        "db.env": "A=1\n",
    },
}


@pytest.mark.parametrize("name", STARTS)
def test_we_block_just_where_compose_refuses(sandbox, compose, name):
    sandbox.write(STARTS[name])
    refuses = sandbox.execute(compose, "config").returncode != 0
    assert bool(sandbox.check().select("compose.", status="block")) == refuses
