"""What gems need of a machine."""

import platform
from pathlib import Path

import pytest

from support.sandbox import write
from support.sysroot import Sysroot
from support.toolchain import as_on_windows, check_bare, install, verdict

HERE = f"{platform.machine()}-linux"


@pytest.fixture
def ruby(sandbox):
    """The prefix of a Ruby 3.1 without its headers."""
    prefix = sandbox.root / "ruby"
    (sandbox.bin / "ruby").symlink_to(install(sandbox, "ruby", "3.1.2", prefix / "bin"))
    write(prefix / "lib/ruby/3.1.0/mkmf.rb", "x")
    return prefix


@pytest.fixture
def system(sandbox):
    return Sysroot(sandbox)


def bundle(gemfile, *specs, platforms=("ruby",), ending=""):
    """A spec is "name (version)", and then the names of its dependencies."""
    lines = ["GEM", "  specs:"]
    for spec in specs:
        head, dependencies = spec.split(")")
        lines += [f"    {head})", *(f"      {name} (>= 0)" for name in dependencies.split())]
    lines += ["", "PLATFORMS", *(f"  {each}" for each in platforms), "", ending]
    return {"Gemfile": gemfile, "Gemfile.lock": "\n".join(lines)}


def missing(sandbox):
    report = sandbox.check()
    found = report.problems("library.") + report.problems("runtime.incomplete")
    return {each["subject"]: each["status"] for each in found}


PG = "pg (1.5.9)"
BOTH = {"libpq": "block", "ruby": "block"}
CASES = {
    "locked": (bundle("gem 'pg'", PG), BOTH),
    "indirect": (bundle("gem 'a'", "a (1.0) b", "b (1.0) pg", PG), BOTH),
    "from a loop": (bundle("names.each { gem _1 }", PG, ending="DEPENDENCIES\n  pg\n"), BOTH),
    "no lockfile": ({"Gemfile": 'gem("pg", "~> 1.5.0")'}, BOTH),
    "gemspec": (
        {
            "Gemfile": "gemspec",
            "a.gemspec": "Gem::Specification.new do |s|\n s.add_dependency 'pg', '1.2'\nend",
        },
        BOTH,
    ),
    "newest is prebuilt": ({"Gemfile": "gem 'pg', '~> 1.1'"}, {}),
    "published build": (bundle("gem 'pg'", "pg (1.6.2)"), {}),
    "locked build": (bundle("gem 'pg'", "pg (1.6.2)", f"pg (1.6.2-{HERE})", platforms=[HERE]), {}),
    "locked without its build": (bundle("gem 'pg'", "pg (1.6.2)", platforms=[HERE]), BOTH),
    "forced": (bundle("gem 'pg', force_ruby_platform: true", f"pg (1.6.2-{HERE})"), BOTH),
    "plain group": (bundle("group :production do\n  gem 'pg'\nend", PG), BOTH),
    "optional group": (
        bundle("group :db, optional: true do\n  gem 'a'\nend", "a (1.0) pg", PG),
        {},
    ),
    "after an optional group": (bundle("group :a, :optional => true do\nend\ngem 'pg'", PG), BOTH),
    "without": (
        bundle("gem 'pg', group: :db", PG) | {".bundle/config": '---\nBUNDLE_WITHOUT: "ci:db"\n'},
        {},
    ),
    "other platform": (bundle("platforms :jruby do\n  gem 'pg'\nend", PG), {}),
    "this platform": (bundle("gem 'pg', platforms: %i[mri windows]", PG), BOTH),
    "comment": ({"Gemfile": "# gem 'mysql2'\ngem 'rake' # gem 'mysql2'"}, {}),
    "condition": (
        bundle("if ENV['DB']\n  gem 'pg'\nend", PG),
        {"libpq": "warn", "ruby": "warn"},
    ),
    "only a compiler": (bundle("gem 'bcrypt'", "bcrypt (3.1.20)"), {"ruby": "block"}),
    "own extension": ({"a.gemspec": "s.extensions = ['ext/a/extconf.rb']"}, {"ruby": "block"}),
    "a dependency's, unlocked": ({"Gemfile": "gem 'activerecord'"}, {"ruby": "block"}),
    "before it had that": ({"Gemfile": "gem 'activerecord', '~> 6.1'"}, {}),
    "saved on Windows": (
        {name: as_on_windows(text) for name, text in bundle("gem 'a'", "a (1.0) pg", PG).items()},
        BOTH,
    ),
    "pure Ruby": (bundle("gem 'rake'", "rake (13.0.6)"), {}),
}


@pytest.mark.parametrize("name", CASES)
@pytest.mark.usefixtures("ruby", "system")
def test_what_has_to_be_compiled(sandbox, name):
    files, expected = CASES[name]
    sandbox.write(files)
    assert missing(sandbox) == expected


def test_a_machine_that_has_it_all_is_quiet(sandbox, ruby, system):
    sandbox.write(bundle("gem 'pg'", PG))
    finding = sandbox.check().one("runtime.incomplete", "ruby")
    assert finding["message"] == "Ruby's headers are not installed, but installing pg needs them"
    assert finding["source"] == {"file": "Gemfile.lock", "line": 3}
    system.install("libpq")
    write(ruby / "include/ruby-3.1.0/ruby/ruby.h", "x")
    assert missing(sandbox) == {}


@pytest.mark.parametrize("home", ["ruby/lib/ruby/gems/3.1.0", "work/shop/vendor/bundle/ruby/3.1.0"])
@pytest.mark.usefixtures("ruby", "system")
def test_an_installed_gem_is_not_compiled_again(sandbox, home):
    sandbox.write(bundle("gem 'pg'", PG))
    write(sandbox.root / home / "specifications/pg-1.5.8.gemspec", "")
    assert missing(sandbox) == BOTH
    write(sandbox.root / home / "specifications/pg-1.5.9.gemspec", "")
    assert missing(sandbox) == {}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (bundle("gem 'rails'", "rails (8.0.1)"), "rails 8.0.1"),
        (bundle("gem 'a'", "a (1.0) zeitwerk", "zeitwerk (2.7.1)"), "zeitwerk 2.7.1"),
        ({"Gemfile": "gem 'rails', '~> 8.0'"}, "rails 8.0.0"),
        (bundle("gem 'rails'", "rails (7.2.2)"), None),
        ({"Gemfile": "gem 'rails', '>= 7.0'"}, None),
    ],
)
@pytest.mark.usefixtures("ruby")
def test_gems_set_a_floor(sandbox, files, reason):
    sandbox.write(files)
    blocks = [
        each["message"] for each in sandbox.check().select("runtime.version", "ruby", "block")
    ]
    assert blocks == [f"Ruby 3.1.2 installed but >= 3.2 required by {reason}"] * bool(reason)


@pytest.mark.parametrize(("version", "status"), [("1.17.3", "block"), ("2.3.15", "pass")])
@pytest.mark.usefixtures("ruby")
def test_bundler_1_refuses_a_later_lockfile(sandbox, version, status):
    sandbox.write(bundle("", ending="BUNDLED WITH\n   2.6.2\n"))
    sandbox.fake("bundle", f"Bundler version {version}")
    assert verdict(sandbox.check(), "bundle")["status"] == status


@pytest.mark.usefixtures("ruby")
def test_a_conflict_in_the_lockfile_is_named(sandbox):
    sandbox.write({"Gemfile": "", "Gemfile.lock": "GEM\r\n  specs:\r\n<<<<<<< HEAD\r\n"})
    assert sandbox.check().one("project.malformed")["source"] == {"file": "Gemfile.lock", "line": 3}


def test_a_binstub_that_cannot_start_warns(sandbox):
    sandbox.write({"Gemfile": "", "bin/rails": "#!/usr/bin/env ruby\n"})
    assert sandbox.check().one("project.script", "bin/rails", "warn")["fix"] == [
        "chmod +x bin/rails"
    ]
    (sandbox.project / "bin/rails").chmod(0o755)
    assert not sandbox.check().select("project.script")


@pytest.mark.parametrize(
    ("builds", "version", "statuses"),
    [
        ([f"-{HERE}-gnu"], "3.3.15", ["block"]),
        ([f"-{HERE}-gnu", ""], "3.3.15", ["warn"]),
        ([f"-{HERE}-gnu"], "3.3.22", []),
        ([f"-{HERE}"], "3.3.15", []),
    ],
)
@pytest.mark.usefixtures("ruby")
def test_a_build_for_one_c_library_needs_a_rubygems_that_knows_them(
    sandbox, builds, version, statuses
):
    sandbox.write(
        bundle("gem 'ffi'", *(f"ffi (1.17.1{each})" for each in builds), platforms=[HERE])
    )
    sandbox.fake("gem", version)
    assert [each["status"] for each in sandbox.check().problems(subject="gem")] == statuses


def test_debians_ruby_gets_its_headers_from_apt_though_a_link_leads_to_it(sandbox):
    headers = list(Path("/usr/include").glob("ruby-*"))
    if len(headers) != 1 or not Path("/usr/bin/apt-get").exists():
        pytest.skip("Debian's ruby-dev is not installed")
    sandbox.link("ruby", "apt-get")
    sandbox.write(bundle("gem 'pg'", PG))
    assert not sandbox.check().select("runtime.incomplete")
    finding = check_bare(sandbox, emptied=headers[0]).one("runtime.incomplete", "ruby", "block")
    assert finding["fix"][-1].endswith("apt-get install -y ruby-dev")
