"""The plan for Windows, in the real PowerShell. Only winget and npm are stand-ins."""

import pytest

from support.plans import calls, record
from support.real_tools import real_tool
from support.sandbox import driver, write
from support.toolchain import install


@pytest.fixture
def shop(sandbox):
    sandbox.project = sandbox.project.rename(sandbox.project.with_name("it’s $(mkdir owned) [1]"))
    sandbox.write(
        {
            "package.json": {"dependencies": {"left-pad": "1"}},
            ".env.example": "GREETING=hello\n",
            ".sentinel-env.toml": "tools = ['jq']\n",
        }
    )
    for name, version in (("node", "v22.1.0"), ("npm", "10.9.0"), ("git", "git version 2.50.0")):
        install(sandbox, f"{name}.exe", version)
    plan = sandbox.execute(driver("check_as"), "windows", "plan").stdout
    write(sandbox.home / "setup.ps1", plan)

    installed = sandbox.root / "installed"
    sandbox.script(
        "winget",
        f'[ "$1" = list ] && exec cat {installed}; echo "winget $*" >> {sandbox.root}/calls\n'
        f'grep -qx "$4" {installed} && exit 43; echo "$4" >> {installed}',
    )
    write(installed, "")
    record(sandbox, "sentinel-env", "git")
    return sandbox


def source(sandbox):
    """What the session prints after the plan: where it is."""
    prefix = real_tool("powershell")
    env = {
        "PATH": f"{sandbox.bin}:{sandbox.system_path}:{prefix}/bin",
        "DOTNET_ROOT": str(prefix / "lib/dotnet"),
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
    }
    line = ". ./setup.ps1; Write-Output $PWD.Path"
    result = sandbox.execute(
        prefix / "bin/pwsh", "-NoProfile", "-Command", line, env=env, cwd=sandbox.home
    )
    assert result.stderr == ""
    return result.stdout.strip()


def test_it_can_be_sourced_twice(shop):
    shop.script("npm", f"test -f package.json && echo npm >> {shop.root}/calls")
    assert source(shop) == str(shop.home)
    write(shop.project / ".env", (shop.project / ".env").read_text() + "MINE=1\n")
    assert source(shop) == str(shop.home)
    rest = ["npm", "sentinel-env check"]
    done = [call for call in calls(shop) if not call.startswith("git")]
    assert done == ["winget install --exact --id jqlang.jq", *rest, *rest]
    assert (shop.project / ".env").read_text() == "GREETING=hello\nMINE=1\n"
    assert not list(shop.root.rglob("owned"))


def test_it_stops_at_the_first_failure_and_comes_back(shop):
    record(shop, "npm", status=1)
    assert source(shop) == str(shop.home)
    assert calls(shop)[-1].startswith("npm")
    assert not (shop.project / ".env").exists()
