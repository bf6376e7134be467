"""A setting blocks where the real package manager stops at it. None of these needs a registry."""

import pytest

from support.sandbox import system_program

TOKEN = "//npm.shop.test/:_authToken=${SHOP_TOKEN}\n"
YARN_1 = {"yarn.lock": "# yarn lockfile v1\n"}
YARN_4 = {"yarn.lock": "__metadata:\n  version: 8\n"}


@pytest.mark.parametrize(
    ("tool", "files", "stops"),
    [
        ("npm", {".npmrc": TOKEN}, False),
        ("npm", {".npmrc": "cafile=absent.pem\n"}, False),
        ("pnpm-10", {"pnpm-lock.yaml": "lockfileVersion: '9.0'\n", ".npmrc": TOKEN}, False),
        ("yarn-1", YARN_1 | {".npmrc": TOKEN}, True),
        ("yarn-4", YARN_4 | {".yarnrc.yml": 'npmAuthToken: "${SHOP_TOKEN}"\n'}, True),
        ("yarn-4", YARN_4 | {".yarnrc.yml": "yarnPath: absent.cjs\n"}, True),
    ],
)
def test_node_package_managers(sandbox, node, use, tool, files, stops):
    use(tool)
    sandbox.env |= {"YARN_ENABLE_TELEMETRY": "0", "YARN_DISABLE_SELF_UPDATE_CHECK": "true"}
    sandbox.env["npm_config_update_notifier"] = "false"
    sandbox.write({"package.json": {"name": "shop"}, **files})
    report = sandbox.check()
    [finding] = report.select("installer.") + report.select("project.script")
    offline = "" if tool == "yarn-4" else "--offline"
    result = sandbox.shell(f"{tool.partition('-')[0]} install {offline}")
    assert (finding["status"] == "block") == (result.returncode != 0) == stops, result.stderr


def test_pip_stops_without_its_certificate(sandbox):
    sandbox.write({"requirements.txt": "--index-url https://127.0.0.1:1/simple\nshop\n"})
    sandbox.env["PIP_CERT"] = str(sandbox.home / "absent.pem")
    sandbox.check().one("installer.file", status="block")
    pip = [system_program("python3"), "-m", "pip", "download", "--retries=0"]
    assert "absent.pem" in sandbox.execute(*pip, "-r", "requirements.txt").stderr
