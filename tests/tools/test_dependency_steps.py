"""A plan's step for Bundler, Composer, Mix and pub installs the packages, and edits no file."""

import pytest

from support.plans import save, source
from support.real_tools import require
from support.sandbox import write


def sets_up_once(sandbox, command, proof):
    """Sourced twice, it leaves a clean checkout that works and needs no such step again."""
    sandbox.link("git", "sh")
    sandbox.git("init", "-q")
    sandbox.git("add", "-A")
    sandbox.git("commit", "-qm", "start")
    assert sandbox.shell(proof).returncode != 0
    script = save(sandbox)
    assert command in script.read_text()
    for _ in range(2):
        result = source(sandbox, script)
        assert "status=0" in result.stdout, result.stdout + result.stderr
    assert sandbox.shell(proof).returncode == 0
    assert sandbox.git("status", "--porcelain", "--untracked-files=no") == ""
    assert "dependencies" not in sandbox.plan().kinds


def must(sandbox, line, **options):
    result = sandbox.shell(line, **options)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("settings", [{}, {".bundle/config": 'BUNDLE_PATH: "vendor/gems"\n'}])
def test_bundler(sandbox, settings):
    require("bundle")
    sandbox.link("ruby", "bundle")
    sandbox.env["GEM_HOME"] = str(sandbox.home / "gems")
    fields = 's.name = "tally-2"; s.version = "1.0.0"; s.summary = "a"; s.authors = ["a"]'
    gem = sandbox.root / "gem"
    write(gem / "lib/tally.rb", "")
    write(gem / "a.gemspec", f'Gem::Specification.new {{ |s| {fields}; s.files = Dir["lib/*"] }}')
    index = f"file://{sandbox.tmp}/"
    lock = f"GEM\n  remote: {index}\n  specs:\n    tally-2 (1.0.0)\n\nPLATFORMS\n  ruby\n\n"
    sandbox.write(
        {
            "Gemfile": f'source "{index}"\nruby ">= 2"\ngem "tally-2"\n',
            "Gemfile.lock": f"{lock}DEPENDENCIES\n  tally-2\n",
            "vendor/cache/.keep": "",
            **settings,
        }
    )
    must(sandbox, f"gem build -o {sandbox.project}/vendor/cache/tally-2-1.0.0.gem", cwd=gem)
    proof = "BUNDLE_FROZEN=true bundle exec ruby -e 'require %(tally)'"
    sets_up_once(sandbox, "bundle install", proof)


@pytest.mark.parametrize("folder", ["vendor", "lib/third"])
def test_composer(sandbox, folder):
    require("composer")
    sandbox.link("php", "composer", "unzip")
    manifest = {
        "require": {"php": ">=7", "shop/util": "*"},
        "repositories": [{"type": "path", "url": "local"}, {"packagist.org": False}],
        "config": {"vendor-dir": folder},
    }
    util = {"name": "shop/util", "version": "1.0.0"}
    sandbox.write({"composer.json": manifest, "local/composer.json": util})
    must(sandbox, "composer update --no-interaction --no-install")
    sets_up_once(sandbox, "composer install", f"php {folder}/autoload.php")
    manifest["require"]["shop/more"] = "*"
    sandbox.write({"composer.json": manifest})
    assert sandbox.check().one("deps.incomplete")["message"] == f"{folder} lacks shop/more"


def mix_project(name, dependencies=""):
    settings = f'app: :{name}, version: "0.1.0", elixir: "~> 1.14", deps: [{dependencies}]'
    return f"defmodule {name.title()} do\nuse Mix.Project\ndef project, do: [{settings}]\nend\n"


def test_mix(sandbox, use):
    use("elixir")
    sandbox.link("dirname", "basename", "readlink", "sed")
    util = write(sandbox.root / "util/mix.exs", mix_project("util")).parent
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "start"]):
        sandbox.git("-C", util, *words)
    sandbox.write({"mix.exs": mix_project("shop", f'{{:util, git: "{util}"}}')})
    must(sandbox, "mix deps.get && rm -rf deps")
    sets_up_once(sandbox, "mix deps.get", "mix compile")


def test_pub(sandbox, use):
    use("dart")
    sdk = "environment:\n  sdk: ^3.0.0\n"
    write(sandbox.root / "util/pubspec.yaml", f"name: util\n{sdk}")
    dependencies = f"dependencies:\n  util:\n    path: {sandbox.root}/util\n"
    sandbox.write({"pubspec.yaml": f"name: shop\n{sdk}{dependencies}"})
    must(sandbox, "dart --disable-analytics; dart pub get --offline && rm -r .dart_tool")
    sets_up_once(sandbox, "dart pub get", "grep util .dart_tool/package_config.json")
