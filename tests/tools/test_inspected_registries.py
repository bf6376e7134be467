"""Real package managers that are told of a private authority, under `run --inspect-tls`."""

import contextlib

import pytest

from support.launch import records
from support.registry import Registry, fetching_command
from support.sandbox import write
from support.servers import Certificates

# The registry is on localhost, which clients would otherwise reach directly.
THROUGH_PROXY = ["env", "no_proxy=", "NO_PROXY="]
# Yarn 4.5 reads no other variable for its proxy.
YARN_THROUGH_PROXY = ["sh", "-c", 'YARN_HTTPS_PROXY=$https_proxy exec "$@"', "sh"]


@pytest.fixture
def certificates(sandbox):
    return Certificates(sandbox.root)


@pytest.fixture
def assert_inspected(sandbox, node, certificates):
    def fetch(tool):
        tls = certificates.context("registry", "DNS:localhost")
        with contextlib.closing(Registry(sandbox.root / "registry", tls)) as registry:
            command = fetching_command(sandbox, tool, registry.url)
            lead = THROUGH_PROXY + (YARN_THROUGH_PROXY if tool == "yarn-4" else [])
            result = sandbox.run("run", "--inspect-tls", *lead, *command)
        assert result.returncode == 0, result.stdout + result.stderr
        seen = [row["target"] for row in records(sandbox) if row["source"] == "proxy"]
        assert any(url.endswith((".tgz", ".whl", "/download")) for url in seen), seen

    return fetch


@pytest.mark.parametrize(
    ("tool", "variable"),
    [
        ("npm", "npm_config_cafile"),
        ("npm", "NPM_CONFIG_CAFILE"),
        ("pnpm-10", "npm_config_cafile"),
        ("yarn-1", "YARN_CAFILE"),
        ("yarn-4", "YARN_HTTPS_CA_FILE_PATH"),
        ("cargo", "CARGO_HTTP_CAINFO"),
        ("pip", "PIP_CERT"),
        ("uv", "SSL_CERT_FILE"),
    ],
)
def test_an_authority_in_a_variable(sandbox, certificates, assert_inspected, tool, variable):
    sandbox.env[variable] = str(certificates.authority)
    assert_inspected(tool)


@pytest.mark.parametrize(
    ("tool", "file", "text"),
    [
        ("npm", ".npmrc", "cafile={}"),
        ("pnpm-11", ".npmrc", "cafile={}"),
        ("yarn-1", ".npmrc", "cafile={}"),
        ("yarn-1", ".yarnrc", 'cafile "{}"'),
        ("yarn-4", ".yarnrc.yml", 'httpsCaFilePath: "{}"'),
        ("cargo", ".cargo/config.toml", '[http]\ncainfo = "{}"'),
        ("pip", ".config/pip/pip.conf", "[global]\ncert = {}"),
    ],
)
def test_an_authority_in_the_users_settings(
    sandbox, certificates, assert_inspected, tool, file, text
):
    write(sandbox.home / file, text.format(certificates.authority) + "\n")
    assert_inspected(tool)


def test_a_projects_authority_still_serves_a_host_that_is_not_inspected(
    sandbox, node, certificates
):
    tls = certificates.context("registry", "DNS:localhost")
    with contextlib.closing(Registry(sandbox.root / "registry", tls)) as registry:
        command = fetching_command(sandbox, "npm", registry.url)
        with open(sandbox.project / ".npmrc", "a") as settings:
            settings.write(f"cafile={certificates.authority}\n")
        options = ["--inspect-tls", "--no-inspect", "localhost"]
        result = sandbox.run("run", *options, *THROUGH_PROXY, *command)
    assert result.returncode == 0, result.stdout + result.stderr
