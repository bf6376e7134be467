"""Which SDK `dotnet` picks, and whether it builds, against the real one."""

import os
import shutil

import pytest

from support.real_tools import real_tool
from support.toolchain import check_after_fix, put_first_on_path, verdict

# 8.0.408 and 10.0.100 are real. The host goes by folder names, so the others link to the first.
SDKS = ["8.0.100", "8.0.104", "8.0.408", "8.1.100", "9.0.100-rc.1.2", "10.0.100"]


def project(framework, more=""):
    group = f"<PropertyGroup><TargetFramework>{framework}</TargetFramework>{more}</PropertyGroup>"
    return {"shop.csproj": f'<Project Sdk="Microsoft.NET.Sdk">{group}</Project>'}


def link_or_copy(source, destination):
    try:
        os.link(source, destination)
    except FileExistsError:
        pass
    except OSError:
        shutil.copy(source, destination)


@pytest.fixture(scope="module")
def dotnet(tmp_path_factory):
    """One installation with SDKs 8 and 10 side by side."""
    home = tmp_path_factory.mktemp("dotnet")
    for name in ("dotnet-10", "dotnet-8"):
        source = real_tool(name) / "lib/dotnet"
        shutil.copytree(source, home, copy_function=link_or_copy, dirs_exist_ok=True)
    for version in SDKS:
        if not (home / "sdk" / version).exists():
            (home / "sdk" / version).symlink_to("8.0.408")
    return home


@pytest.fixture(autouse=True)
def offline(sandbox):
    sandbox.env |= {
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
        "DOTNET_GENERATE_ASPNET_CERTIFICATE": "0",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    }
    sources = "<packageSources><clear/></packageSources>"
    sandbox.write({"nuget.config": f"<configuration>{sources}</configuration>"})


def picked_by_dotnet(sandbox, dotnet):
    trace = sandbox.execute(dotnet / "dotnet", "--version", env={"COREHOST_TRACE": "1"}).stderr
    lines = [line for line in trace.splitlines() if line.startswith("SDK path resolved to")]
    return lines[0].rstrip("]").rsplit("/", 1)[1] if lines else None


POLICIES = "patch feature minor major latestPatch latestFeature latestMinor latestMajor disable"


@pytest.mark.parametrize("policy", [None, *POLICIES.split()])
def test_we_pick_the_sdk_that_dotnet_picks(sandbox, dotnet, policy):
    put_first_on_path(sandbox, dotnet)
    sandbox.write(project("netstandard2.0"))
    versions = ["7.0.100", "8.0.100", "8.0.101", "8.0.200", "8.0.500", "9.0.100-rc.1.1", "11.0.100"]
    requests = [{"version": version} for version in versions]
    requests += [{"version": "8.2.100", "allowPrerelease": allows} for allows in (True, False)]
    for sdk in requests:
        sandbox.write({"global.json": {"sdk": sdk | ({"rollForward": policy} if policy else {})}})
        finding = verdict(sandbox.check(), "dotnet")
        ours = finding["found"] if finding["status"] == "pass" else None
        assert ours == picked_by_dotnet(sandbox, dotnet), sdk


@pytest.mark.parametrize(
    "sdk",
    [
        {"version": "8.0"},
        {"version": "8.0.x"},
        {"version": "8.0.100", "rollForward": ""},
        {"version": "8.0.100", "rollForward": "latest"},
        {"version": "8.0.100", "allowPrerelease": "false"},
    ],
)
def test_a_global_json_that_dotnet_ignores_is_pointed_out(sandbox, dotnet, sdk):
    put_first_on_path(sandbox, dotnet)
    sandbox.write(project("net8.0") | {"global.json": {"sdk": sdk}})
    report = sandbox.check()
    assert verdict(report, "dotnet")["found"] == picked_by_dotnet(sandbox, dotnet) == "10.0.100"
    assert "dotnet ignores this file" in report.one("project.", status="warn")["message"]


@pytest.mark.parametrize(
    ("framework", "sdk", "builds"),
    [("net10.0", None, True), ("net8.0", "8.0.400", True), ("net10.0", "8.0.400", False)],
)
def test_ready_means_that_it_builds(sandbox, dotnet, check_both_ways, framework, sdk, builds):
    put_first_on_path(sandbox, dotnet)
    sandbox.write(project(framework) | ({"global.json": {"sdk": {"version": sdk}}} if sdk else {}))
    finding = check_both_ways().one("runtime.version", "dotnet")
    result = sandbox.execute(dotnet / "dotnet", "build", "--disable-build-servers")
    assert (finding["status"] == "pass") == (result.returncode == 0) == builds, result.stdout


def test_the_fix_puts_an_installed_sdk_on_path(sandbox, dotnet):
    put_first_on_path(sandbox, real_tool("dotnet-8") / "lib/dotnet")
    (sandbox.home / ".dotnet").symlink_to(dotnet)
    sandbox.write(project("net10.0"))
    finding = verdict(sandbox.check(), "dotnet")
    assert (finding["status"], finding["found"]) == ("block", "8.0.408")
    assert verdict(check_after_fix(sandbox, finding), "dotnet")["found"] == "10.0.100"


def test_a_runtime_without_an_sdk_is_named_as_that(sandbox, dotnet):
    home = sandbox.root / "runtime"
    shutil.copytree(dotnet, home, copy_function=link_or_copy, ignore=shutil.ignore_patterns("sdk*"))
    put_first_on_path(sandbox, home)
    sandbox.write(project("net8.0"))
    finding = verdict(sandbox.check(), "dotnet")
    assert finding["status"] == "block"
    assert "without an SDK" in finding["message"]


def test_the_sdks_behind_a_wrapper_script_are_asked_for(sandbox, dotnet, check_both_ways):
    sandbox.script("dotnet", f'exec {dotnet}/dotnet "$@"')
    sandbox.write(project("net8.0") | {"global.json": {"sdk": {"version": "8.0.400"}}})
    finding = verdict(check_both_ways(), "dotnet")
    assert (finding["status"], finding["found"]) == ("pass", "8.0.408")


def test_a_program_without_its_own_runtime_does_not_start(sandbox, dotnet):
    put_first_on_path(sandbox, dotnet)
    sandbox.write(project("net8.0", "<OutputType>Exe</OutputType>") | {"Shop.cs": "return 0;"})
    sandbox.write({"global.json": {"sdk": {"version": "8.0.400"}}})
    assert sandbox.shell("dotnet build --disable-build-servers -o out").returncode == 0
    (sandbox.project / "global.json").unlink()
    assert sandbox.check().select("runtime.incomplete") == []

    put_first_on_path(sandbox, real_tool("dotnet-10") / "lib/dotnet")
    [fix] = sandbox.check().one("runtime.incomplete", "dotnet", "warn")["fix"]
    assert "You must install or update .NET" in sandbox.shell("dotnet out/shop.dll").stderr
    assert sandbox.shell(f"{fix} && dotnet out/shop.dll").returncode == 0


def test_a_windows_desktop_project_does_not_build_here(sandbox, dotnet):
    put_first_on_path(sandbox, dotnet)
    sandbox.write(project("net10.0-windows", "<UseWPF>true</UseWPF>"))
    sandbox.check().one("project.platform", status="block")
    assert "EnableWindowsTargeting" in sandbox.shell("dotnet build --disable-build-servers").stdout
    assert sandbox.check(env={"EnableWindowsTargeting": "true"}).select("project.platform") == []
