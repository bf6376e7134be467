"""Every tool that a fix installs with mise, against the registry in a real mise."""

import json
import subprocess

import pytest

from support.catalog import catalog
from support.real_tools import real_tool

# These download a finished program, but for Erlang, which has a row in catalog/prerequisites.c.
PREBUILT_BACKENDS = ("aqua:", "core:", "github:", "http:")
# Plugins that only unpack their maker's archive.
UNPACKING_PLUGINS = {"1password-cli", "ant", "clojure", "gcloud", "sbt"}


@pytest.fixture(scope="module")
def backends(tmp_path_factory):
    """The backend that mise takes for each name."""
    home = tmp_path_factory.mktemp("home")
    command = [real_tool("mise") / "bin/mise", "registry", "--json"]
    listing = subprocess.check_output(command, cwd=home, env={"HOME": home, "MISE_OFFLINE": "1"})
    return {row["short"]: row["backends"][0] for row in json.loads(listing) if row["backends"]}


def is_prebuilt(backends, plugin):
    if plugin not in backends:
        return False
    return plugin in UNPACKING_PLUGINS or backends[plugin].startswith(PREBUILT_BACKENDS)


def test_mise_has_a_build_of_each_managed_tool(backends):
    plugins = [row["plugin"] for row in catalog()["tools"] if row["is_managed"]]
    assert {"terraform", "opentofu", "maven", "flutter"} <= set(plugins)
    assert [plugin for plugin in plugins if not is_prebuilt(backends, plugin)] == []


@pytest.mark.parametrize("plugin", ["mvn", "make", "ansible"])
def test_a_name_that_mise_lacks_or_builds_is_noticed(backends, plugin):
    assert not is_prebuilt(backends, plugin)
