"""Which ports and services a project's files ask for."""

import json

import pytest


def ports(sandbox, kind="port", **options):
    return sorted(need["subject"] for need in sandbox.needs(**options) if need["kind"] == kind)


def compose(*entries):
    return f"services:\n  web:\n    image: x\n    ports: [{', '.join(entries)}]\n"


@pytest.mark.parametrize(
    "name", ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"]
)
def test_each_compose_file_name_is_read(sandbox, name):
    sandbox.write({name: compose("8080:80"), "compose.prod.yaml": compose("9:9")})
    [need] = [need for need in sandbox.needs() if need["kind"] == "port"]
    assert (need["subject"], need["source"]) == ("8080", {"file": name, "line": 4})


def test_every_form_of_a_published_port_is_understood(sandbox):
    sandbox.write(
        {
            "compose.yaml": """
x-shared: &shared
  ports: ["7000:7000"]
services:
  anchored: {<<: *shared}
  web:
    ports:
      - 2222:22
      - "[::1]:6001:6001"
      - "::1:6002:6002"
      - 127.0.0.1:6003:80/tcp
      - 9090-9091:8080-8081
      - 8100-8110:82
      - 5353:53/udp
      - {target: 80, published: "8084"}
      - {target: 80, published: 8085, host_ip: "::1", protocol: tcp}
"""
        }
    )
    expected = "2222 5353 6001 6002 6003 7000 8084 8085 8100-8110 9090-9091"
    assert ports(sandbox) == expected.split()


def test_entries_without_a_fixed_host_port_ask_for_nothing(sandbox):
    sandbox.write(
        {
            "compose.yaml": """
services:
  web:
    ports: ["3000", 3001, "127.0.0.1::81", "0:80", {target: 80}, "${UNSET}:80", "3002-3005"]
    expose: ["4000"]
  debug: {profiles: [debug], ports: ["5000:5000"]}
  bare: {network_mode: host, ports: ["6000:6000"]}
  empty:
"""
        }
    )
    assert ports(sandbox) == []
    assert not sandbox.check().problems("project.")
    assert ports(sandbox, env={"COMPOSE_PROFILES": "other,debug"}) == ["5000"]


@pytest.mark.parametrize(
    ("files", "environment", "expected"),
    [
        ({}, {}, "8080"),
        ({".env": "WEB=8081"}, {}, "8081"),
        ({".env": "WEB="}, {}, "8080"),
        ({".env": "BASE=82\nWEB=80${BASE}"}, {}, "8082"),
        ({".env": "WEB=8081"}, {"WEB": "8083"}, "8083"),
        ({".env.local": "WEB=8084", ".env.example": "WEB=8085"}, {}, "8080"),
    ],
)
def test_a_port_is_interpolated_as_compose_does(sandbox, files, environment, expected):
    sandbox.write({"compose.yaml": compose('"${WEB:-8080}:83"'), **files})
    assert ports(sandbox, env=environment) == [expected]


def test_the_example_stands_in_for_a_variable_without_a_default(sandbox):
    sandbox.write({"compose.yaml": compose('"${WEB}:83"'), ".env.example": "WEB=8085"})
    assert ports(sandbox) == ["8085"]


@pytest.mark.parametrize(
    ("service", "expected"),
    [
        ("{ports: ['9000:80']}", ["8080", "9000"]),
        ("{ports: !override ['9000:80']}", ["9000"]),
        ("{ports: !reset []}", []),
        ("{ports: !reset null}", []),
        ("!reset null", []),
        ("{profiles: [off]}", []),
    ],
)
def test_the_override_file_is_merged(sandbox, service, expected):
    override = f"services:\n  web: {service}\n"
    sandbox.write({"compose.yaml": compose("8080:80"), "compose.override.yaml": override})
    assert ports(sandbox) == expected


def test_include_and_extends_are_followed(sandbox):
    sandbox.write(
        {
            "compose.yaml": """
include: [infra/db.yaml, {path: [infra/cache.yaml]}, ../outside.yaml]
services:
  app: {extends: {file: infra/base.yaml, service: base}}
""",
            "infra/db.yaml": "include: [../compose.yaml]\nservices: {db: {ports: ['5433:1']}}",
            "infra/cache.yaml": "services: {cache: {ports: ['6380:1']}}",
            "infra/base.yaml": "services: {base: {extends: root}, root: {ports: ['8001:1']},"
            " unused: {ports: ['1:1']}}",
            "../outside.yaml": compose("2:2"),
        }
    )
    assert ports(sandbox) == ["5433", "6380", "8001"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (compose("99999:80", "nonsense"), 4),
        ("services:\n  web:\n    ports: 80\n  db:\n    ports: 81\n", 3),
        ("services: [web]\n", 1),
        ("services:\n  web:\n    ports: ['80:80\n", None),
        ("services:\n  a: {extends: a}\n", 2),
    ],
)
def test_a_malformed_compose_file_is_one_finding(sandbox, text, line):
    sandbox.write({"compose.yaml": text})
    [finding] = sandbox.check().problems("project.")
    assert finding["source"]["file"] == "compose.yaml"
    assert line in (None, finding["source"]["line"])


def test_scripts_name_ports_only_for_servers(sandbox):
    scripts = {
        "a": "next dev --port 4001",
        "b": "serve --port=4002 && serve -p 4003",
        "c": "cross-env PORT=4004 node server.js",
        "d": 'concurrently "psql -p 5432" "vite --port 4005" \'serve -p4006\'',
        "e": 'serve --port "${WEB:-4007}"',
        "f": "tsc -p tsconfig.json && mkdir -p 2024 && redis-cli -p 6379; prettier -p 4",
        "g": "DB_PORT=5433 TRANSPORT=4 kill-port --port 3000 | serve --port 0 --port 70000",
    }
    sandbox.write({"package.json": {"scripts": scripts}})
    assert ports(sandbox) == [str(port) for port in range(4001, 4008)]


def node(packages, scripts=None, section="dependencies"):
    manifest = {section: dict.fromkeys(packages.split(), "*"), "scripts": scripts or {}}
    return {"package.json": manifest}


VITE_CONFIG = "export default { server: {\n // port: 1,\n hmr: { port: 2 }, port: %s } }"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (node("next react", {"dev": "next dev"}), ["3000"]),
        (node("next", {"dev": "next dev -p 4000", "start": "next start"}), ["4000"]),
        ({**node("next"), ".env": "PORT=4000"}, ["4000"]),
        (node("react react-scripts"), ["3000"]),
        (node("react"), ["3000"]),
        (node("react react-native"), []),
        (node("react vite", {"dev": "vite"}), ["5173"]),
        (node("vite", section="devDependencies"), ["5173"]),
        (node("vite", {"build": "vite build"}), []),
        (node("vite vitest", {"test": "vitest"}, "devDependencies"), []),
        ({**node("vite"), "vite.config.ts": VITE_CONFIG % "4000"}, ["4000"]),
        ({**node("vite"), "vite.config.ts": VITE_CONFIG % "pick()"}, []),
        (node("express"), []),
        ({"requirements.txt": "Django>=5\n"}, ["8000"]),
        ({"requirements.txt": "django-stubs\n# django\n"}, []),
        ({"requirements.txt": "-r base.txt\n", "manage.py": ""}, ["8000"]),
        ({"pyproject.toml": '[project]\ndependencies = ["fastapi[all]>=0.1"]'}, ["8000"]),
    ],
)
def test_a_framework_brings_its_default_port(sandbox, files, expected):
    sandbox.write(files)
    assert ports(sandbox) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (node("pg ioredis"), ["5432", "6379"]),
        (node("pg redis", section="devDependencies"), []),
        (node("pg mysql2"), []),
        ({**node("pg"), ".env": "DATABASE_URL=postgres://db.example.com/a"}, []),
        ({"requirements.txt": "psycopg[binary]\nredis\n"}, ["5432", "6379"]),
    ],
)
def test_a_driver_connects_to_its_default_port_unless_told_otherwise(sandbox, files, expected):
    sandbox.write(files)
    assert ports(sandbox, "service") == expected


def pom(*artifacts):
    listed = "".join(f"<dependency><artifactId>{a}</artifactId></dependency>" for a in artifacts)
    return f"<project><dependencies>{listed}</dependencies></project>"


SPRING = "src/main/resources/application.properties"
GO_MOD = "module shop\n\ngo 1.22\n\nrequire (\n\tgithub.com/jackc/pgx/v5 v5.7.1\n)\n"
SQLX = '[dependencies]\nsqlx = {version = "0.8", features = ["mysql"]}\nh2 = "0.4"\n'
MIX = 'defp deps do\n  [\n    {:postgrex, ">= 0.0.0"},\n    {:redix, "~> 1", only: :test}\n'
BUILT = '[build-system]\n[project]\nname = "shop"\ndependencies = ["pymongo"]\n'

# The manifest, the file that makes it an application, and the port.
APPLICATIONS = {
    "Node.js": (
        {"package.json": {"dependencies": {"mongoose": "8"}, "types": "a"}},
        "Procfile",
        27017,
    ),
    "Python": ({"pyproject.toml": BUILT}, "app.py", 27017),
    "Ruby": ({"Gemfile": "gem 'pg'\ngroup :test do\n  gem 'redis'\nend\n"}, "config.ru", 5432),
    "PHP": ({"composer.json": {"require": {"ext-pdo_mysql": "*"}}}, "public/index.php", 3306),
    "Go": ({"go.mod": GO_MOD}, "cmd/shop/main.go", 5432),
    "Rust": ({"Cargo.toml": SQLX}, "src/main.rs", 3306),
    "Maven": ({"pom.xml": pom("postgresql")}, SPRING, 5432),
    "Gradle": (
        {"build.gradle": "dependencies {\n  runtimeOnly 'com.mysql:mysql-connector-j'\n}"},
        SPRING,
        3306,
    ),
    "Elixir": ({"mix.exs": MIX, "Makefile": ""}, "config/dev.exs", 5432),
}


@pytest.mark.parametrize("name", APPLICATIONS)
def test_an_applications_only_driver_needs_its_server_and_a_librarys_does_not(sandbox, name):
    files, entry_point, port = APPLICATIONS[name]
    sandbox.write(files)
    assert ports(sandbox, "service") == []
    sandbox.write({entry_point: ""})
    assert ports(sandbox, "service") == [str(port)]


@pytest.mark.parametrize(
    "files",
    [
        {
            "requirements.txt": "psycopg",
            "manage.py": "",
            "hc/settings.py": "'django.db.backends.sqlite3'\n'django.db.backends.postgresql'",
        },
        {"requirements.txt": "psycopg", "config.py": "URI = get('URL') or 'sqlite:///app.db'"},
        {"Gemfile": "gem 'pg'\ngem 'sqlite3', group: :development\n", "config.ru": ""},
        {"pom.xml": pom("h2", "postgresql"), SPRING: ""},
        {"pom.xml": pom("postgresql"), SPRING: "url=jdbc:postgresql://db.example.com/shop"},
        {"go.mod": GO_MOD.replace("v5.7.1", "v5.7.1 // indirect"), "main.go": ""},
        {"composer.json": {"require": {"predis/predis": "*"}}, "artisan": ""},
        node("pg mysql2 redis"),
        {**node("pg"), ".env": "DB_CLIENT=better-sqlite3\nDB_PORT=5432"},
        {**node("ioredis"), ".env": "REDIS_ENABLED=false\nREDIS_PORT=6379"},
    ],
)
def test_a_driver_that_is_not_the_default_needs_no_server(sandbox, files):
    sandbox.write(files)
    assert ports(sandbox, "service") == []


@pytest.mark.parametrize(
    ("manifests", "cuts"),
    [
        ("package.json", True),
        ("Gemfile", True),
        ("composer.json artisan", True),
        ("requirements.txt", False),
        ("requirements.txt package.json", False),
    ],
)
def test_a_hash_ends_a_value_only_where_the_projects_loader_says_so(sandbox, manifests, cuts):
    sandbox.write({name: "{}" * name.endswith("json") for name in manifests.split()})
    sandbox.write({".env.example": "DB=shop\nB=1\n", ".env": 'PORT=4000#dev\nDB=#todo\nB="#1"\n'})
    assert ports(sandbox) == ["4000"] * cuts
    assert [finding["subject"] for finding in sandbox.check().select("env.empty")] == ["DB"] * cuts


@pytest.mark.parametrize(
    ("text", "bound", "services"),
    [
        ("PORT=4000\nHOST=localhost\nAPP_PORT=4001\nAPP_HOST=localhost", ["4000", "4001"], []),
        ("TRANSPORT=4000\nSMTP_PORT=587\nTEST_PORT=1\nPORT=none", [], []),
        ("DATABASE_URL=postgresql+asyncpg://u:p@w/d@localhost/shop", [], ["5432"]),
        ("A=redis://[::1]:6380/0\nB=jdbc:mysql://127.0.0.1/a", [], ["3306", "6380"]),
        ("A=postgres://db:5432/a\nB=postgres:///a\nC=http://localhost:3000", [], []),
        ("A=postgres://localhost:1234/5@db.example.com/a", [], []),
        ("H=localhost\nP=5433\nA=postgres://${H}:${P}/a", [], ["5433"]),
        ("DB_HOST=127.0.0.1\nDB_PORT=3307\nREDIS_HOST=localhost", [], ["3307", "6379"]),
        ("DB_HOST=db\nDB_PORT=3306\nMAIL_HOST=localhost\nMAIL_PORT=1025", [], ["1025"]),
        ("DB_CONNECTION=sqlite\nDB_HOST=127.0.0.1\nDB_PORT=3306", [], []),
        ("A=$B\nB=$A\nPORT=$A", [], []),
    ],
)
def test_variables_name_ports_to_bind_and_local_services(sandbox, text, bound, services):
    sandbox.write({"package.json": {}, ".env": text})
    needs = sandbox.needs()
    for kind, expected in (("port", bound), ("service", services)):
        assert sorted(need["subject"] for need in needs if need["kind"] == kind) == expected


def test_laravel_needs_redis_only_when_a_driver_uses_it(sandbox):
    sandbox.write({"composer.json": {}, "artisan": "", ".env": "REDIS_HOST=127.0.0.1\n"})
    assert ports(sandbox, "service") == []
    assert ports(sandbox, "service", env={"CACHE_STORE": "redis"}) == ["6379"]


def test_variants_of_the_example_name_a_port_only_when_they_agree(sandbox):
    sandbox.write({"package.json": {}, "env-example-a": "PORT=4000\nAPI_PORT=4001"})
    sandbox.write({"env-example-b": "PORT=4000\nAPI_PORT=4002"})
    assert ports(sandbox) == ["4000"]


def test_the_real_value_hides_the_example(sandbox):
    sandbox.write({"package.json": {}, ".env.example": "PORT=4000\nAPI_PORT=4001"})
    sandbox.write({".env": "PORT=4002"})
    assert ports(sandbox) == ["4001", "4002"]


def test_compose_ports_of_real_repositories(sandbox, vectors):
    rows = [line.split("\t") for line in (vectors / "repos.tsv").read_text().splitlines()]
    entries = [row[5] for row in rows if row[3] == "compose-port-raw"]
    expected = {row[5].split("/")[0] for row in rows if row[3] == "compose-port"} - {"unresolved"}
    listed = [json.loads(entry) if entry.startswith("{") else entry for entry in entries]
    sandbox.write({"compose.yaml": {"services": {"all": {"ports": listed}}}})
    assert set(ports(sandbox)) == expected


def test_a_file_that_only_compose_file_names_asks_for_docker(sandbox):
    sandbox.write(
        {"package.json": {}, "ops/a.yml": compose("1:1"), ".env": "COMPOSE_FILE=ops/a.yml"}
    )
    sources = {need["subject"]: need.get("source") for need in sandbox.needs()}
    assert sources["docker"] == sources["docker-compose"] == {"file": ".env", "line": 1}


def test_compose_file_chooses_the_files(sandbox):
    files = {"compose.yaml": "1111:1", "compose.override.yaml": "2222:2", "ops/hush.yml": "3333:3"}
    sandbox.write({name: compose(entry) for name, entry in files.items()})
    chosen = "compose.yaml:ops/hush.yml:../outside.yml"
    assert ports(sandbox, env={"COMPOSE_FILE": chosen}) == ["1111", "3333"]

    sandbox.write({".env": f"COMPOSE_FILE={chosen}\n"})
    assert ports(sandbox) == ["1111", "3333"]
    assert "hush" not in json.dumps(sandbox.needs())

    sandbox.write({"ops/hush.yml": "services: ["})
    report = sandbox.check()
    assert report.one("project.", status="warn")["source"] == {"file": ".env", "line": 1}
    assert "hush" not in json.dumps(report.data)
