"""TLS inspection from end to end: each client finds the proxy and the authority by itself."""

import contextlib
import json

import pytest

from support.hooks import run_guarded
from support.launch import child_environment, denying, records
from support.sandbox import system_program, write
from support.servers import Certificates, Origin

# The server is on localhost, which clients would otherwise reach directly.
THROUGH_PROXY = ["env", "no_proxy=", "NO_PROXY="]

PYTHON = """
import sys, {0}
try:
    print({0}.get(sys.argv[1]).text)
except Exception as error:
    print(error)
"""

# Before version 24 Node leaves the tunnel to libraries, which do this.
NODE = """
const proxy = new URL(process.env.https_proxy), url = new URL(process.argv[1]);
const headers = { "Proxy-Authorization": "Basic " + btoa(`sg:${proxy.password}`) };
const tunnel = { host: proxy.hostname, port: proxy.port, method: "CONNECT", path: url.host };
require("http").request({ ...tunnel, headers }).end().on("connect", (_, socket) => {
  require("tls").connect({ socket, servername: url.hostname }).on("data", (answer) => {
    console.log(String(answer));
    process.exit();
  }).write(`GET ${url.pathname} HTTP/1.1\\r\\nHost: ${url.host}\\r\\n\\r\\n`);
});
"""

CLIENTS = {
    "curl": ["curl", "--silent", "--show-error"],
    "git": ["git", "ls-remote"],
    "requests": ["python3", "-c", PYTHON.format("requests")],
    "httpx": ["python3", "-c", PYTHON.format("httpx")],
    "node": ["node", "-e", NODE],
}


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    return Certificates(tmp_path_factory.mktemp("certificates"))


@pytest.fixture(scope="module")
def server_tls(certificates):
    return certificates.context("site", "DNS:localhost")


@pytest.fixture
def origin(sandbox, server_tls):
    sandbox.link("curl", "git", "python3", "node", "env")
    with contextlib.closing(Origin(sandbox.root, server_tls)) as server:
        yield server


@pytest.mark.parametrize("client", CLIENTS)
def test_a_path_rule_holds_inside_https(sandbox, certificates, origin, client):
    rules = denying(sandbox, "no-admin", 'dest_path.startsWith("/admin")')
    options = ["--policy", rules, "--inspect-tls", "--ca-cert", certificates.authority]
    command = ["run", *options, *THROUGH_PROXY, *CLIENTS[client]]

    allowed = sandbox.run(*command, f"{origin.url}/page")
    inspected = [row["target"] for row in records(sandbox) if row["source"] == "proxy"]
    assert any(target.startswith(f"{origin.url}/page") for target in inspected), allowed.stderr
    assert origin.paths[0].startswith("/page")

    sandbox.run(*command, f"{origin.url}/admin")
    assert {row["rule"] for row in records(sandbox, "--denied")} == {"no-admin"}
    assert not any("admin" in path for path in origin.paths)


def test_a_server_that_nobody_vouches_for_is_a_502(sandbox, origin):
    result = sandbox.run("run", "--inspect-tls", *THROUGH_PROXY, *CLIENTS["curl"], origin.url)
    answer = json.loads(result.stdout)
    assert answer["error"] == "gateway_error"
    assert "certificate" in answer["message"]
    assert not origin.paths


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", "import subprocess\nsubprocess.run(['{}'], env={{}})"),
        ("node", "require('child_process').spawnSync('{}', {{ env: {{}}, stdio: 'inherit' }})"),
    ],
    ids=["python", "node"],
)
def test_the_hooks_pass_on_every_variable_that_names_the_bundle(sandbox, language, source):
    mine = {"YARN_CAFILE": "/mine.pem"}
    given = child_environment(sandbox, "--inspect-tls", env=mine)
    names = {name for name, value in given.items() if value == given["SSL_CERT_FILE"]}
    assert {"PIP_CERT", "AWS_CA_BUNDLE", "YARN_CAFILE"} <= names
    assert "YARN_HTTPS_CA_FILE_PATH" not in given

    source = source.format(system_program("env"))
    lines = run_guarded(sandbox, language, source, "--inspect-tls", env=mine).stdout.splitlines()
    assert {line.partition("=")[0] for line in lines if line.endswith(".pem")} == names
    mine = {"SSL_CERT_FILE": "/mine.pem"}
    assert ".pem" not in run_guarded(sandbox, language, source, env=mine).stdout


@pytest.mark.parametrize(
    ("file", "text", "is_trusted"),
    [
        ("home/.gitconfig", "[http]\n\tsslcainfo = ~/mine.pem", True),
        ("cargo/config.toml", "[http]\ncainfo = '{}' # ours", True),
        ("home/.cargo/config.toml", "[http]\ncainfo = '{}'", False),
        ("home/.npmrc", "; cafile={}", False),
        ("home/.npmrc", "cafile=mine.pem", False),
        ("work/shop/.npmrc", "cafile={}", False),
    ],
)
def test_only_the_users_own_settings_add_roots(sandbox, certificates, file, text, is_trusted):
    authority = certificates.authority.read_text()
    sandbox.write({"mine.pem": authority})
    write(sandbox.root / file, text.format(write(sandbox.home / "mine.pem", authority)))
    sandbox.link("sh", "cat")
    command = ["run", "--inspect-tls", "sh", "-c", 'cat "$SSL_CERT_FILE"']
    bundle = sandbox.run(*command, env={"CARGO_HOME": str(sandbox.root / "cargo")}).stdout
    assert "CERTIFICATE" in bundle
    assert (authority in bundle) == is_trusted


@pytest.mark.parametrize("is_inspected", [False, True])
def test_a_node_client_with_its_own_roots_gains_only_the_runs(
    sandbox, certificates, origin, is_inspected
):
    other = json.dumps(certificates.create("other").read_text())
    source = NODE.replace("{ socket, ", f"{{ socket, ca: {other}, ")
    options = ["--ca-cert", certificates.authority, *(["--inspect-tls"] if is_inspected else [])]
    result = sandbox.run("run", *options, "node", "-e", source, f"{origin.url}/page")
    assert origin.paths == (["/page"] if is_inspected else []), result.stderr
    assert ("unable to verify" in result.stderr) != is_inspected
