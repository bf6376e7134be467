"""Whether a project is checked for this machine itself or for containers."""

import json

import pytest

VITE = {"package.json": {"devDependencies": {"vite": "5"}, "scripts": {"dev": "vite"}}}
FLASK = {
    "requirements.txt": "psycopg2==2.9.10\nredis\n",
    "app.py": 'import subprocess\nsubprocess.run(["gnuplot"], check=True)\n',
}
BUILT = {"build": ".", "ports": ["5173:80"]}
DATABASE = {"image": "postgres", "ports": ["5432:5432"]}
REDIS = {"image": "redis", "ports": ["6379:6379"]}
WIRED = {**BUILT, "environment": ["DATABASE_URL=postgres://u:${PASSWORD}@db/shop"]}
LOCAL = {".env.example": "DATABASE_URL=postgres://localhost/shop\n"}


def compose(**services):
    return {"compose.yaml": {"services": services}}


STACK = {**FLASK, **compose(web=WIRED, db=DATABASE, redis=REDIS)}
PLAIN = {**FLASK, **compose(web=BUILT, db=DATABASE)}

WAYS = {
    "only builds the app": ({**VITE, **compose(web=BUILT)}, "native", "another way"),
    "only services": ({**FLASK, **compose(db=DATABASE)}, "native", "only the project's services"),
    "a database built here": ({**FLASK, **compose(db={"build": "."})}, "native", "services"),
    "a published image": (
        {**FLASK, **compose(web={"image": "ghcr.io/a/shop:1"}, db=DATABASE)},
        "native",
        "published",
    ),
    "only tests": ({**FLASK, **compose(test=BUILT)}, "native", "does not run the app"),
    "an app behind a profile": (
        {**FLASK, **compose(web={**WIRED, "profiles": ["all"]}, db=DATABASE)},
        "native",
        "services",
    ),
    "a malformed file": ({**FLASK, "compose.yaml": "services: ["}, "native", "could be read"),
    "a Dockerfile": ({**VITE, "Dockerfile": ""}, "native", "packages"),
    "hosts in compose": (STACK, "docker", "all its services"),
    "hosts in the example": ({**PLAIN, ".env.example": "DB_HOST=db\n"}, "docker", "as hosts"),
    "hosts changed in .env": (
        {**PLAIN, ".env.example": "DB_HOST=db\n", ".env": "DB_HOST=localhost\nDB_PORT=5432\n"},
        "native",
        "this machine",
    ),
    "services out of reach": (
        {**FLASK, **compose(web=BUILT, db={"image": "postgres"})},
        "docker",
        "all its services",
    ),
    "a library": ({"go.mod": "module a\n", **compose(web=WIRED, db=DATABASE)}, "native", "another"),
    "only parts": (
        {
            ".git/HEAD": "ref: refs/heads/main\n",
            "vote/requirements.txt": "",
            "result/package.json": {},
            **compose(vote={"build": "vote"}, result={"build": {"context": "./result"}}),
        },
        "docker",
        "as a whole",
    ),
    "a local example": ({**STACK, **LOCAL}, "native", "this machine"),
    "a pin file": ({**STACK, ".python-version": "3.12\n"}, "native", "another way"),
    "a native guide": (
        {**STACK, "docs/development.md": "    pip install -r requirements.txt\n"},
        "native",
        "documentation",
    ),
    "a guide for compose": (
        {
            **FLASK,
            **compose(web={"image": "python", "volumes": [".:/app"]}),
            "README.md": "    docker compose run web pip install .\r\n    docker compose up\r\n",
        },
        "docker",
        "documentation",
    ),
}


@pytest.mark.parametrize("name", WAYS)
def test_the_way_that_a_project_means(sandbox, name):
    files, way, reason = WAYS[name]
    sandbox.write(files)
    project = json.loads(sandbox.run("needs", "--format", "json").stdout)["project"]
    assert project["way"] == way
    assert reason in project["way_reason"]


def checked(sandbox, *arguments):
    return {need["subject"] for need in sandbox.needs(*arguments) if need["checked"]} - {"git"}


@pytest.mark.parametrize("files", [compose(web={**BUILT, "env_file": "no"}), {"Dockerfile": ""}])
def test_docker_as_an_alternative_is_not_mentioned(sandbox, files):
    sandbox.write({**VITE, **files, "README.md": "## Prerequisites\n\n- Docker is required.\n"})
    assert checked(sandbox) == {"node", "npm", "5173"}
    report = sandbox.check()
    assert report.select("compose.") + report.select(subject="docker") == []
    [docker] = [need for need in sandbox.needs() if need["subject"] == "docker"]
    assert docker["reason"] == "only for --way docker"


def test_with_everything_in_compose_only_docker_is_asked_of_the_host(sandbox):
    sandbox.write(STACK)
    assert checked(sandbox) == {"docker", "docker-compose", "5173", "5432", "6379"}
    report = sandbox.check()
    topics = ("runtime.", "library.", "deps.", "tool.wrapped", "port.service")
    assert [finding for topic in topics for finding in report.select(topic)] == []

    assert checked(sandbox, "--way", "native") >= {"python", "gnuplot"}
    report = sandbox.check("--way", "native")
    assert all(report.select(topic) for topic in ("runtime.", "deps.", "port.service"))


@pytest.mark.parametrize("app", [{}, {"web": WIRED}])
def test_docker_for_services_alone_only_warns(sandbox, app):
    sandbox.script("docker", "exit 1")
    sandbox.write({**FLASK, **LOCAL, **compose(db=DATABASE, **app)})
    assert "5173" not in checked(sandbox)
    sandbox.check().one("tool.broken", "docker", "warn")
    sandbox.check("--way", "docker").one("tool.broken", "docker", "block")


def test_settings_hold_for_either_way(sandbox):
    sandbox.write({**STACK, ".sentinel-env.toml": 'tools = ["jq"]'})
    assert "jq" in checked(sandbox)


@pytest.mark.parametrize("command", ["check", "needs"])
@pytest.mark.parametrize(
    ("files", "has", "lacks"), [(VITE, "native", "docker"), (compose(db=REDIS), "docker", "native")]
)
def test_a_way_that_the_project_lacks_is_an_error(sandbox, command, files, has, lacks):
    sandbox.write(files)
    result = sandbox.run(command, "--way", lacks)
    assert (result.returncode, result.stdout) == (2, "")
    assert f"--way {lacks}: " in result.stderr
    project = json.loads(sandbox.run(command, "--way", has, "--format", "json").stdout)["project"]
    assert (project["way"], "way_reason" in project) == (has, False)


@pytest.mark.parametrize("form", ["check text", "check markdown", "check github", "needs text"])
def test_a_report_names_the_way_only_where_there_was_a_choice(sandbox, form):
    command, name = form.split()
    sandbox.write(VITE)
    assert "Way" not in sandbox.run(command, "--format", name).stdout
    sandbox.write({"Dockerfile": ""})
    assert ": native, because a Dockerfile" in sandbox.run(command, "--format", name).stdout
