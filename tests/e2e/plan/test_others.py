"""Plans for Ruby, PHP, Elixir, Docker, .NET, Dart, Zig, Terraform and unread kinds."""

import platform
import shlex

import pytest

from support.plans import record
from support.sandbox import BINARY, Plan
from support.toolchain import assume_absent, check_bare, install

on_debian_12 = pytest.mark.skipif(
    platform.freedesktop_os_release().get("VERSION_CODENAME") != "bookworm",
    reason="the versions in apt are Debian 12's",
)


@pytest.fixture(autouse=True)
def apt(sandbox):
    record(sandbox, "apt-get", "sudo")
    sandbox.link("git")


def in_order(plan, *words):
    """Each is in one command, and after the one before it."""
    places = [[i for i, line in enumerate(plan.commands) if word in line] for word in words]
    assert all(len(each) == 1 for each in places) and places == sorted(places), plan.commands


def composer(php=">=8.1", *names):
    return {"composer.json": {"require": {"php": php, "a/util": "*", **dict.fromkeys(names, "*")}}}


def bundle(spec="rack (3.0.0)", platforms="ruby", more=""):
    name = spec.split()[0]
    lock = (
        f"GEM\n  specs:\n    {spec}\n\nPLATFORMS\n  {platforms}\n\nDEPENDENCIES\n  {name}\n{more}"
    )
    return {"Gemfile": f'gem "{name}"\n', "Gemfile.lock": lock}


def mix(requirement):
    return {"mix.exs": f'[elixir: "{requirement}", deps: [{{:jason, "~> 1.4"}}]]\n'}


@on_debian_12
def test_the_extensions_of_manifest_and_lockfile_come_with_php(sandbox):
    assume_absent("php", "composer")
    lock = {"packages": [{"name": "a/util", "require": {"ext-mbstring": "*", "ext-pdo": "*"}}]}
    sandbox.write(composer(">=8.1", "ext-dom", "ext-json") | {"composer.lock": lock})
    plan = sandbox.plan()
    assert sorted(plan.packages) == ["composer", "php-cli", "php-mbstring", "php-xml", "unzip"]
    in_order(plan, "apt-get install", "composer install --no-interaction")
    assert sandbox.check().one("runtime.extension")["cause"] == "php"


@on_debian_12
def test_an_unknown_extension_is_no_package_and_holds_composer_back(sandbox):
    assume_absent("php", "composer")
    sandbox.write(composer(">=8.1", "ext-frob"))
    plan = sandbox.plan()
    assert "frob" not in str(plan.commands) and "composer install" not in str(plan.commands)
    assert plan.left_to_a_person == ["extensions", "vendor"]


@on_debian_12
def test_a_php_that_is_compiled_has_its_build_packages_and_none_of_debians_php(sandbox):
    assume_absent("php", "composer", "mise")
    sandbox.write(composer(">=8.4", "ext-dom", "ext-sodium"))
    plan = sandbox.plan()
    assert {"re2c", "libxml2-dev", "libsodium-dev"} <= set(plan.packages)
    assert not [name for name in plan.packages if name.startswith(("php", "composer"))]
    in_order(plan, "apt-get install", "--with-sodium", "mise install php@8.4", "composer install")
    assert not plan.left_to_a_person


@on_debian_12
def test_a_composer_newer_than_debians_is_a_marked_download(sandbox):
    assume_absent("php", "composer")
    sandbox.write({"composer.json": {"require": {"composer": ">=2.8"}}})
    plan = sandbox.plan()
    assert "php-cli" in plan.packages and "composer" not in plan.packages
    (step,) = [step for step in plan.steps if "composer.phar" in str(step["commands"])]
    assert step["runs_installer"]


@on_debian_12
def test_a_missing_ruby_brings_a_compiler(sandbox):
    assume_absent("ruby", "bundle")
    sandbox.write(bundle())
    plan = sandbox.plan()
    assert {"ruby-full", "ruby-bundler", "build-essential"} <= set(plan.packages)
    in_order(plan, "apt-get install", "BUNDLE_FROZEN=true bundle install")


def plan_as(sandbox, user):
    """With the folder that every lookup searches empty."""
    if sandbox.shell("unshare -rm true").returncode != 0:
        pytest.skip("user namespaces are not available")
    plan = (
        f"env PATH={shlex.quote(sandbox.env['PATH'])} {shlex.quote(str(BINARY))} plan --format json"
    )
    script = f"mount -t tmpfs none /usr/local/bin; unshare --map-user={user} {plan}"
    return Plan(sandbox.shell(f"unshare -rm sh -ec {shlex.quote(script)}"))


@on_debian_12
def test_an_ordinary_user_gets_a_gem_folder_of_their_own_with_the_systems_ruby(sandbox):
    sandbox.write(bundle())
    in_order(plan_as(sandbox, 1000), "ruby-full", "export GEM_HOME=", "bundle install")
    assert "GEM_HOME" not in str(plan_as(sandbox, 0).commands)
    sandbox.env["BUNDLE_PATH"] = "gems"
    assert "GEM_HOME" not in str(plan_as(sandbox, 1000).commands)


@on_debian_12
@pytest.mark.parametrize(
    ("files", "line"),
    [
        (bundle(more="\nRUBY VERSION\n   ruby 3.2.2p53\n"), "3.2"),
        (bundle(more="\nBUNDLED WITH\n   2.7.1\n"), "3.3"),
        (bundle(f"ffi (1.17.0-{platform.machine()}-linux-gnu)"), "3.3"),
    ],
)
def test_a_lockfile_that_debians_ruby_would_fail_on_gets_another(sandbox, files, line):
    assume_absent("ruby", "bundle", "mise")
    sandbox.write(files)
    plan = sandbox.plan()
    in_order(plan, "libyaml-dev", f"mise install ruby@{line}", "bundle install")
    assert "ruby-full" not in plan.packages and "GEM_HOME" not in str(plan.commands)


@pytest.mark.parametrize(
    "files", [bundle(platforms="java"), bundle() | {"Gemfile": 'gem "rack"\ngem "rake"\n'}]
)
def test_a_lockfile_that_bundler_would_rewrite_is_left_to_a_person(sandbox, files):
    install(sandbox, "ruby", "3.3.0")
    sandbox.fake("bundle", "Bundler version 2.5.0")
    sandbox.write(files)
    plan = sandbox.plan()
    assert "bundle install" not in str(plan.commands)
    assert plan.left_to_a_person == ["Gemfile.lock"]


@pytest.mark.parametrize(
    ("line", "spec"),
    [
        ('gem "wdm",\n  platforms: :windows\n', "\n    wdm (0.2.0)"),
        ('gem "wdm", **ELSEWHERE\n', ""),
    ],
)
def test_a_gem_for_another_platform_is_neither_absent_nor_unlocked(sandbox, line, spec):
    install(sandbox, "ruby", "3.3.0")
    sandbox.fake("bundle", "Bundler version 2.5.0")
    sandbox.write(
        bundle(f"rack (3.0.0){spec}", more="  wdm\n") | {"Gemfile": f'gem "rack"\n{line}'}
    )
    finding = sandbox.check().one("deps.")
    assert finding["message"] == "The bundle lacks rack"
    assert finding["fix"] == ["BUNDLE_FROZEN=true bundle install"]


@on_debian_12
@pytest.mark.parametrize(("elixir", "erlang"), [("1.18", "28"), ("1.15", "26")])
def test_an_elixir_from_mise_follows_an_erlang_that_it_loads_on(sandbox, elixir, erlang):
    assume_absent("elixir", "erl", "mise")
    sandbox.write(mix(f"~> {elixir}.0"))
    plan = sandbox.plan()
    installs = [f"mise install erlang@{erlang}", f"mise install elixir@{elixir}"]
    in_order(plan, "libncurses-dev", *installs, "mix local.hex --force", "mix deps.get")
    assert "erlang-nox" not in plan.packages


@on_debian_12
def test_docker_comes_with_compose_its_daemon_and_the_group(sandbox):
    sandbox.write({"compose.yaml": "services:\n  db:\n    image: redis\n"})
    plan = plan_as(sandbox, 1000)
    in_order(plan, "docker.io", "docker/compose/releases", "chmod +x")
    assert "docker-compose" not in plan.packages and plan.kinds[-1] == "service"
    (manual,) = plan.data["manual"]
    assert manual["commands"] == ['sudo usermod -aG docker "$(id -un 1000)"']
    assert plan_as(sandbox, 0).data["manual"] == []
    causes = [each.get("cause") for each in check_bare(sandbox).problems("tool.")]
    assert causes == [None, "docker", "docker"]


@pytest.mark.parametrize(
    ("files", "program", "words"),
    [
        (
            {
                "a.csproj": "<Project><PropertyGroup><TargetFramework>net8.0</TargetFramework>"
                "</PropertyGroup></Project>"
            },
            "dotnet",
            ["libicu-dev", "mise install dotnet@8"],
        ),
        (
            {"build.zig": "", "build.zig.zon": '.{ .name = .a, .minimum_zig_version = "0.14.0" }'},
            "zig",
            ["mise install zig@0.14"],
        ),
        (
            {"Package.swift": "// swift-tools-version:5.5\n"},
            "swift",
            ["libedit-dev", "mise install swift@6"],
        ),
        (
            {"pubspec.yaml": "name: a\ndependencies:\n  path: any\n"},
            "dart",
            ["mise install dart@3", "dart pub get"],
        ),
        (
            {"pubspec.yaml": "name: a\ndependencies:\n  flutter: {sdk: flutter}\n"},
            "flutter",
            ["xz-utils", "mise install flutter@3"],
        ),
        ({"main.tofu": ""}, "tofu", ["mise install opentofu"]),
        ({"gleam.toml": ""}, "gleam", [" erlang", "mise install gleam"]),
    ],
)
def test_what_apt_lacks_comes_from_mise(sandbox, files, program, words):
    assume_absent(program, "mise", "erl")
    sandbox.write(files)
    plan = sandbox.plan()
    in_order(plan, *words)
    assert not plan.left_to_a_person
