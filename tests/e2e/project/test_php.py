"""What composer.lock asks of PHP. The real Composer is asked too, where it is installed."""

import json
import shutil

import pytest

from support.sandbox import SYSTEM_PATH
from support.toolchain import as_on_windows, verdict


def php(sandbox, version="8.2.7", modules="json zip"):
    listing = f"printf '%s\\n' {modules}"
    sandbox.script("php", f'if [ "$1" = -m ]; then {listing}; else echo "PHP {version} (cli)"; fi')


def package(name, require=None, **fields):
    return {"name": name, "version": "1.0.0", "require": require or {}, **fields}


def project(*packages, dev=(), **manifest):
    lock = {"packages": packages, "packages-dev": dev, "plugin-api-version": "2.9.0"}
    return {"composer.json": {"name": "a/shop", **manifest}, "composer.lock": lock}


def ranges(sandbox, subject="php"):
    needs = [each for each in sandbox.needs() if each["subject"] == subject and each["checked"]]
    return [each["constraint"] for each in needs if each["constraint"]]


WANTS = package("a/xml", {"ext-frob": "*"})
PRETENCE = {"platform": {"php": "8.1.0"}}
CASES = {
    "extension": (project(WANTS), True),
    "for development": (project(dev=[WANTS]), True),
    "provided": (project(WANTS, package("a/polyfill", provide={"ext-frob": "*"})), False),
    "replaced by the project": (project(WANTS, replace={"ext-frob": "*"}), False),
    "pretended": (project(WANTS, config={"platform": {"ext-frob": "1.0"}}), False),
    "suggested": (project(package("a/b", suggest={"ext-frob": "for speed"})), False),
    "a package's own tests": (project(package("a/b", **{"require-dev": {"ext-frob": "*"}})), False),
    "floor": (project(package("a/b", {"php": ">=99"})), True),
    "ceiling": (project(package("a/b", {"php": "^5.6"})), True),
    "ceiling, pretended": (project(package("a/b", {"php": "~8.1.0"}), config=PRETENCE), False),
}


@pytest.mark.parametrize("name", CASES)
def test_it_blocks_where_composer_refuses(sandbox, name):
    files, is_refused = CASES[name]
    sandbox.write(files)
    php(sandbox)
    assert bool(sandbox.check().select("runtime.", status="block")) == is_refused

    if composer := shutil.which("composer", path=SYSTEM_PATH):
        overrides = files["composer.json"].get("config", {}).get("platform", {})
        sandbox.write({"composer.lock": files["composer.lock"] | {"platform-overrides": overrides}})
        env = {"PATH": SYSTEM_PATH, "COMPOSER_DISABLE_NETWORK": "1"}
        result = sandbox.execute(composer, "install", "--dry-run", "--no-interaction", env=env)
        assert ("compatible set of packages" in result.stderr) == is_refused, result.stderr


def test_a_missing_extension_names_its_package(sandbox):
    sandbox.write(project(package("a/xml", {"ext-DOM": "*", "lib-icu": ">=60", "ext-json": "*"})))
    php(sandbox)
    report = sandbox.check()
    assert [each["subject"] for each in report.select("runtime.ext")] == ["ext-dom", "ext-intl"]
    finding = report.one("runtime.extension", "ext-dom", "block")
    assert finding["message"] == "PHP extension dom is not loaded, but a/xml requires it"
    assert finding["source"] == {"file": "composer.lock", "line": 7}
    php(sandbox, modules="dom intl json zip")
    assert not sandbox.check().select("runtime.extension")


def test_many_missing_extensions_are_one_finding(sandbox):
    names = ["dom", "gd", "intl", "xml"]
    sandbox.write(project(package("a/b", {f"ext-{name}": "*" for name in names})))
    php(sandbox)
    assert sandbox.check().one("runtime.extension")["message"].endswith(": dom, gd, intl, xml")


def test_only_the_ranges_that_decide_are_declared(sandbox):
    texts = [">=7.4", "^8.1", ">=8.2.4", ">=8.2", "^7.4 || ^8.0", ">=7.1 <8.4"]
    packages = [package(f"a/p{i}", {"php": text}) for i, text in enumerate(texts)]
    sandbox.write(project(*packages, require={"php": ">=8.1"}))
    assert sorted(ranges(sandbox)) == [">=7.1 <8.4", ">=8.1", ">=8.2.4"]
    php(sandbox, "8.2.3")
    assert verdict(sandbox.check(), "php")["message"].endswith(">=8.2.4 required by a/p2")


def test_composers_api_sets_its_floor(sandbox):
    apis = [{"composer-plugin-api": "^1.1 || ^2.0"}, {"composer-runtime-api": "^2.2"}]
    sandbox.write(project(*(package("a/b", api) for api in apis)))
    assert ranges(sandbox, "composer") == [">=2.2.0"]


def test_without_a_lockfile_well_known_packages_speak(sandbox):
    manifest = {"require-dev": {"phpunit/phpunit": "^11"}}
    sandbox.write({"composer.json": manifest})
    php(sandbox, modules="xmlwriter zip")
    assert sandbox.check().one("runtime.extension", "ext-dom", "block")
    sandbox.write(project(package("phpunit/phpunit"), **manifest))
    assert not sandbox.check().select("runtime.extension")


def test_a_package_that_starts_a_program_warns(sandbox):
    sandbox.write(project(package("thiagoalessio/tesseract_ocr")))
    need = next(each for each in sandbox.needs() if each["subject"] == "tesseract")
    assert need["optional"]


@pytest.mark.parametrize(("modules", "warns"), [("json", True), ("zip", False)])
def test_composer_wants_something_to_unpack_with(sandbox, modules, warns):
    sandbox.write(project())
    php(sandbox, modules=modules)
    assert bool(sandbox.check().problems(subject="unzip")) == warns


def test_composer_comes_from_where_php_does(sandbox):
    sandbox.write({"composer.json": {"require": {"php": ">=8.4", "ext-gd": "*"}}})
    php(sandbox)
    report = sandbox.check()
    fix = verdict(report, "php")["fix"]
    assert verdict(report, "composer")["fix"] == verdict(report, "ext-gd")["fix"] == fix


def test_a_broken_lockfile_is_named_and_the_rest_goes_on(sandbox):
    text = json.dumps({"packages": [WANTS]}, indent=1).replace('"version"', '<<<<<<< "version"')
    sandbox.write({"composer.json": {"require": {"php": ">=9"}}, "composer.lock": text})
    php(sandbox)
    report = sandbox.check()
    assert report.one("project.malformed")["source"] == {"file": "composer.lock", "line": 5}
    assert verdict(report, "php")["status"] == "block"


@pytest.mark.parametrize(
    ("versions", "config", "expected"),
    [
        ("^12.1", {}, [">=8.3"]),
        ("^10.5 || ^12", {}, [">=8.1"]),
        ("^9", {}, []),
        ("dev-main", {}, []),
        ("^12.1", {"platform": {"php": "8.3.0"}}, []),
    ],
)
def test_without_a_lockfile_the_oldest_release_sets_the_floor(sandbox, versions, config, expected):
    sandbox.write(
        {"composer.json": {"require-dev": {"phpunit/phpunit": versions}, "config": config}}
    )
    assert ranges(sandbox) == expected


def test_a_lockfile_saved_on_windows_says_the_same(sandbox):
    text = json.dumps({"packages": [WANTS]}, indent=1)
    sandbox.write({"composer.json": {"name": "a/shop"}, "composer.lock": as_on_windows(text)})
    php(sandbox)
    finding = sandbox.check().one("runtime.extension", "ext-frob", "block")
    assert finding["source"] == {"file": "composer.lock", "line": 7}
