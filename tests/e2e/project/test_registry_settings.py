"""Settings that stop a package manager. tests/tools/ compares some with the real ones."""

import json
import socket

import pytest

from support.sandbox import write
from support.sockets import unused_port

TOKEN = "//npm.shop.test/:_authToken=${SHOP_TOKEN}\n"
SCOPE = "@shop:registry=https://npm.shop.test/\n"
NODE = {"package.json": {"dependencies": {"@shop/cart": "1"}}}
PYTHON = {"requirements.txt": "six\n"}
RUST = {"Cargo.toml": '[package]\nname = "shop"\n'}
GO = {"go.mod": "module shop\n"}


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ({".npmrc": SCOPE + TOKEN}, "block"),
        ({".npmrc": "\ufeff" + (SCOPE + TOKEN).replace("\n", "\r\n")}, "block"),
        ({".npmrc": TOKEN}, "warn"),
        ({".npmrc": TOKEN, "yarn.lock": "# yarn lockfile v1\n"}, "block"),
        ({".yarnrc.yml": 'npmAuthToken: "${SHOP_TOKEN}"\n', "yarn.lock": ""}, "block"),
        ({"requirements.txt": "--index-url https://${SHOP_TOKEN}@shop.test/simple\n"}, "block"),
    ],
)
def test_an_unset_variable_is_named(sandbox, files, status):
    sandbox.write({**NODE, **files})
    finding = sandbox.check().one("installer.", "SHOP_TOKEN", status)
    assert finding["source"]["file"] == next(iter(files))
    entered = sandbox.shell(f"{finding['fix'][0]} && printenv SHOP_TOKEN", stdin="a b\n")
    assert entered.stdout == "SHOP_TOKEN: a b\n"
    assert sandbox.check(env={"SHOP_TOKEN": "x"}).select("installer.") == []


@pytest.mark.parametrize(
    "line",
    [f"# {TOKEN}", f"; {TOKEN}", "a=${SHOP_TOKEN?}", "a=${SHOP_TOKEN:-}", "a=\\${SHOP_TOKEN}"],
)
def test_an_optional_variable_is_quiet(sandbox, line):
    sandbox.write({**NODE, ".npmrc": line})
    assert sandbox.check().select("installer.") == []


MAVEN = {"pom.xml": "<project/>"}
M2 = "~/.m2/settings.xml"
PROXY = "<settings><proxies><proxy>{}<host>127.0.0.1</host></proxy></proxies></settings>"
MIRROR = """<settings><mirrors><mirror><id>shop</id><mirrorOf>{}</mirrorOf><url>{}</url></mirror>
</mirrors><servers><server><id>shop</id><password>{}</password></server>
<server><id>releases</id><password>{}</password></server></servers></settings>"""
ADDRESSES = [
    (MAVEN, M2, PROXY.format("<port>{}</port><password>hunter2</password>")),
    (MAVEN | {"mvnw": ""}, M2, MIRROR.format("*", "http://localhost:{}/", "hunter2", "")),
    (NODE, "~/.npmrc", "https-proxy=http://me:hunter2@127.0.0.1:{}"),
    (NODE, ".npmrc", "@shop:registry = http://localhost:{}/"),
    (PYTHON, "~/.config/pip/pip.conf", "[global]\nindex-url = http://127.0.0.1:{}/simple"),
    (RUST, ".cargo/config.toml", '[http]\nproxy = "127.0.0.1:{}"'),
    (GO, "GOPROXY", "http://localhost:{},direct"),
    (PYTHON, "HTTPS_PROXY", "http://me:hunter2@127.0.0.1:{}"),
]


def apply(sandbox, place, text):
    if place.isupper():
        sandbox.env[place] = text
    elif place.startswith("~/"):
        write(sandbox.home / place[2:], text)
    else:
        sandbox.write({place: text})


@pytest.mark.parametrize(("files", "place", "text"), ADDRESSES)
def test_a_dead_address_on_this_machine_is_named_without_its_password(sandbox, files, place, text):
    sandbox.write(files)
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        apply(sandbox, place, text.format(port))
        assert sandbox.check().select("installer.") == []
    report = sandbox.check()
    assert f":{port}, where nothing listens" in report.one("installer.proxy")["message"]
    assert "hunter2" not in json.dumps(report.data)


def test_only_the_settings_in_effect_for_this_project_count(sandbox):
    with unused_port() as port:
        write(sandbox.home / ".npmrc", f"registry=http://127.0.0.1:{port}\n")
        sandbox.write(PYTHON)
        assert sandbox.check().select("installer.") == []
        sandbox.write(NODE)
        sandbox.check().one("installer.proxy")
        sandbox.write({".npmrc": "registry=https://npm.shop.test\n"})
        assert sandbox.check().select("installer.") == []


@pytest.mark.parametrize(
    ("files", "place", "text", "expected"),
    [
        (PYTHON, "PIP_CERT", "{}", ("installer.file", "block")),
        (RUST, "~/.cargo/config.toml", '[http]\ncainfo = "{}" # ours', ("installer.file", "block")),
        (NODE, ".npmrc", "cafile={}", ("installer.file", "warn")),
        ({**NODE, "yarn.lock": ""}, ".yarnrc.yml", "yarnPath: {}", ("project.script", "block")),
    ],
)
def test_a_file_that_a_setting_names_must_be_there(sandbox, files, place, text, expected):
    path = sandbox.home / "a file"
    sandbox.write(files)
    apply(sandbox, place, text.format(path))
    rule, status = expected
    assert sandbox.check().one(rule, status=status)["path"] == str(path)
    path.touch()
    assert sandbox.check().select(rule) == []


def test_of_mavens_settings_only_what_every_build_uses_counts(sandbox):
    sandbox.write(MAVEN)
    apply(sandbox, M2, MIRROR.format("central", "https://shop.test", "${env.A}", "${env.B}"))
    finding = sandbox.check().one("installer.variable")
    assert (finding["subject"], finding["source"]["line"]) == ("A", 2)
    with unused_port() as port:
        for text in (
            MIRROR.format("*,!central", f"http://localhost:{port}", "${env.A}", ""),
            MIRROR.format("*", "https://shop.test", "${user}", ""),
            PROXY.format(f"<port>{port}</port><active>false</active>"),
        ):
            apply(sandbox, M2, text)
            assert sandbox.check().select("installer.") == []
