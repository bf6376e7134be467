"""Version managers that no test can install, laid out as they lay themselves out.

Their shims fail loudly: a check must get its answer from the files alone.
"""

import pytest

from support.sandbox import write
from support.toolchain import check_after_fix, install, outcome, put_first_on_path, verdict

TRIPLE = "x86_64-unknown-linux-gnu"


@pytest.fixture(autouse=True)
def no_shim_is_started(sandbox):
    yield
    assert not (sandbox.tmp / "ran").exists()


def shim(sandbox, folder, name, signature=""):
    if str(folder) not in sandbox.env["PATH"]:
        put_first_on_path(sandbox, folder)
    return sandbox.script(name, f"{signature}\necho > {sandbox.tmp}/ran", folder)


@pytest.fixture
def asdf(sandbox):
    home = sandbox.home / ".asdf"
    shim(sandbox, home / "shims", "node", "# asdf-plugin: nodejs 18.2.0")
    sandbox.fake("asdf", "")
    for version in ("18.2.0", "20.3.0"):
        install(sandbox, "node", version, home / f"installs/nodejs/{version}/bin")
    sandbox.write({"package.json": {"engines": {"node": ">=20"}}})


def test_asdf_obeys_the_nearest_file(sandbox, asdf):
    write(sandbox.home / ".tool-versions", "nodejs 18.2.0\n")
    finding = verdict(sandbox.check(), "node")
    assert (finding["status"], finding["found"]) == ("block", "18.2.0")
    assert verdict(check_after_fix(sandbox, finding), "node")["status"] == "pass"

    write(sandbox.project.parent / ".tool-versions", "nodejs 21.0.0 20.3.0 # or else\n")
    assert verdict(sandbox.check(), "node")["found"] == "20.3.0"


@pytest.mark.parametrize("version", ["20", "v20.3.0", "latest"])
def test_asdf_takes_no_prefix_or_alias(sandbox, asdf, version):
    sandbox.write({".tool-versions": f"nodejs {version}\n"})
    finding = verdict(sandbox.check(), "node")
    assert outcome(finding) == ("block", "runtime.missing")
    assert finding["message"] == f"asdf cannot start Node.js {version}: it needs a full version"
    assert f"{version} is not a full version" in sandbox.run("which", "node").stdout
    assert verdict(check_after_fix(sandbox, finding), "node")["status"] == "pass"


def test_asdf_knows_a_tool_only_by_its_plugins_name(sandbox, asdf):
    write(sandbox.home / ".tool-versions", "nodejs 18.2.0\n")
    sandbox.write({".tool-versions": "node 20.3.0\n"})
    assert verdict(sandbox.check(), "node")["found"] == "18.2.0"
    install(sandbox, "node", "20.3.0", sandbox.home / ".asdf/installs/node/20.3.0/bin")
    assert verdict(sandbox.check(), "node")["found"] == "20.3.0"


@pytest.mark.parametrize("name", ["TOOL_VERSIONS_FILENAME", "DEFAULT_TOOL_VERSIONS_FILENAME"])
def test_asdfs_file_may_have_another_name(sandbox, asdf, name):
    sandbox.write({".versions": "nodejs 20.3.0\n"})
    assert verdict(sandbox.check(env={f"ASDF_{name}": ".versions"}), "node")["status"] == "pass"


@pytest.mark.parametrize("fallback", ["20.3.0", "system"])
def test_a_fallback_that_the_pin_allows_does_not_block(sandbox, asdf, fallback):
    install(sandbox, "node", "20.3.0")
    sandbox.write({".tool-versions": f"nodejs 22.1.0 {fallback}\n"})
    finding = verdict(sandbox.check(), "node")
    assert (finding["status"], finding["found"]) == ("warn", "20.3.0")


def asdf_tool(sandbox, program, version, plugin=None):
    home = sandbox.home / ".asdf"
    shim(sandbox, home / "shims", program, f"# asdf-plugin: {plugin or program} {version}")
    folder = home / "installs" / (plugin or program) / version / "bin"
    install(sandbox, program, version.lstrip("abcdefghijklmnopqrstuvwxyz-"), folder)


def test_a_prefix_of_any_tool_is_completed_by_the_fix(sandbox):
    asdf_tool(sandbox, "pnpm", "9.1.0")
    sandbox.write({"package.json": {}, "pnpm-lock.yaml": "", ".tool-versions": "pnpm 9\n"})
    finding = verdict(sandbox.check(), "pnpm")
    assert finding["fix"] == ["export ASDF_PNPM_VERSION=9.1.0"]
    assert verdict(check_after_fix(sandbox, finding), "pnpm")["status"] == "pass"


def test_asdf_is_never_asked_to_install_a_prefix(sandbox, asdf):
    sandbox.write({".tool-versions": "nodejs 22\n"})
    assert "asdf install nodejs 22.0.0" in verdict(sandbox.check(), "node")["fix"]


def test_asdf_takes_a_version_under_the_name_it_was_installed_by(sandbox):
    asdf_tool(sandbox, "node", "v20.3.0", plugin="node")
    sandbox.write({"package.json": {"engines": {"node": "*"}}})
    report = sandbox.check(env={"ASDF_NODE_VERSION": "v20.3.0"})
    assert verdict(report, "node")["found"] == "20.3.0"


def test_a_script_gets_the_runtime_that_the_project_pins(sandbox):
    asdf_tool(sandbox, "java", "temurin-17.0.1")
    sandbox.script("mvn", "java -version >/dev/null && echo Apache Maven 3.9.0")
    sandbox.write({"pom.xml": "<project/>", ".tool-versions": "java temurin-21.0.1 temurin-17.0.1"})
    report = sandbox.check()
    assert verdict(report, "mvn")["status"] == "pass"
    assert verdict(report, "java")["status"] == "warn"


def test_a_fallback_in_a_mise_file_does_not_block(sandbox):
    install(sandbox, "node", "22.1.0")
    sandbox.write({"package.json": {}, "mise.toml": '[tools]\nnode = ["24.1.0", "22.1.0"]\n'})
    assert verdict(sandbox.check(), "node")["status"] == "warn"


def test_a_shim_with_nothing_behind_it_blocks(sandbox, asdf):
    assert outcome(verdict(sandbox.check(), "node")) == ("block", "runtime.missing")
    sandbox.write({".tool-versions": "nodejs 22.1.0\n"})
    finding = verdict(sandbox.check(), "node")
    assert finding["message"] == "Node.js 22.1.0 is selected in asdf but not installed"
    assert finding["fix"] == ["asdf plugin add nodejs", "asdf install nodejs 22.1.0"]


@pytest.mark.parametrize("version", ["path:{project}/own", "../../../../work/shop/own"])
def test_a_pin_cannot_lead_to_the_projects_own_program(sandbox, asdf, version):
    sandbox.script("node", f"echo > {sandbox.tmp}/ran", sandbox.project / "own/bin")
    sandbox.write({".tool-versions": f"nodejs {version.format(project=sandbox.project)}\n"})
    assert outcome(verdict(sandbox.check(), "node")) == ("warn", "runtime.unknown")


def test_volta_reads_its_pin_and_fetches_what_is_absent(sandbox):
    home = sandbox.home / ".volta"
    (home / "bin/node").symlink_to(shim(sandbox, home / "bin", "volta-shim"))
    write(home / "tools/user/platform.json", {"node": {"runtime": "20.3.0"}})
    for version in ("18.2.0", "20.3.0"):
        install(sandbox, "node", version, home / f"tools/image/node/{version}/bin")

    sandbox.write({"package.json": {"engines": {"node": "*"}}})
    assert verdict(sandbox.check(), "node")["found"] == "20.3.0"
    sandbox.write({"package.json": {"volta": {"node": "v18.2.0"}}})
    assert verdict(sandbox.check(), "node")["found"] == "18.2.0"
    sandbox.write({"package.json": {"volta": {"node": "14.15.0"}}})
    finding = verdict(sandbox.check(), "node")
    assert (finding["status"], finding["fix"]) == ("warn", ["volta fetch node@14.15.0"])
    sandbox.write({"package.json": {"volta": {"node": "18"}}})
    finding = verdict(sandbox.check(), "node")
    assert (finding["status"], finding["fix"]) == ("block", ["${EDITOR:-vi} +3 package.json"])


def test_rustup_tells_a_channel_from_its_dated_releases(sandbox):
    proxy = shim(sandbox, sandbox.home / ".cargo/bin", "rustup")
    for name in ("rustc", "cargo"):
        (proxy.parent / name).hardlink_to(proxy)
        folder = sandbox.home / f".rustup/toolchains/nightly-2025-01-01-{TRIPLE}/bin"
        install(sandbox, name, "1.85.0-nightly", folder)
    sandbox.write({"Cargo.toml": '[package]\nname = "a"\n', "rust-toolchain": "nightly-2025-01-01"})
    assert verdict(sandbox.check(), "rustc")["status"] == "pass"

    sandbox.write({"rust-toolchain": "nightly\n"})
    report = sandbox.check()
    finding = verdict(report, "rustc")
    assert (finding["status"], finding["fix"]) == ("warn", ["rustup toolchain install nightly"])
    assert not report.select(subject="cargo")


def test_without_rustup_a_toolchain_file_is_not_overridden(sandbox):
    sandbox.write({"Cargo.toml": '[package]\nname = "a"\n', "rust-toolchain": "1.70.0"})
    install(sandbox, "rustc", "1.63.0")
    fix = verdict(sandbox.check(), "rustc")["fix"]
    assert fix[-1] == "rustup toolchain install 1.70.0"
    assert "override" not in str(fix)


def test_members_get_their_own_pyenv_version(sandbox):
    home = sandbox.home / "snakes"
    shim(sandbox, home / "shims", "python3", f'export PYENV_ROOT="{home}"')
    for version in ("3.9.2", "3.9.18", "3.12.1"):
        install(sandbox, "python3", version, home / f"versions/{version}/bin")
    for member, pin in (("backend", "3.12"), ("frontend", "3.9")):
        sandbox.write({f"{member}/requirements.txt": "", f"{member}/.python-version": pin})
    found = {(each["status"], each["found"]) for each in sandbox.check().select(subject="python")}
    assert found == {("pass", "3.12.1"), ("pass", "3.9.18")}


def test_sdkman_selects_what_it_holds(sandbox):
    home = sandbox.home / ".sdkman"
    write(home / "bin/sdkman-init.sh", "")
    install(sandbox, "java", "17.0.1")
    install(sandbox, "java", "99.0.2", home / "candidates/java/99.0.2-tem/bin")
    sandbox.write({"pom.xml": "<project/>", ".sdkmanrc": "java=99.0.2-tem\n"})
    sandbox.env["SDKMAN_DIR"] = str(home)
    finding = verdict(sandbox.check(), "java")
    assert verdict(check_after_fix(sandbox, finding), "java")["status"] == "pass"

    put_first_on_path(sandbox, home / "candidates/java/current/bin")
    finding = verdict(sandbox.check(), "java")
    assert finding["fix"] == ["sdk use java 99.0.2-tem"]
    assert f"first load sdk: . {home}/bin/sdkman-init.sh" in finding["hints"][-1]


def test_hints_for_a_missing_runtime_name_the_version(sandbox):
    def hints():
        return "\n".join(sandbox.check().one("runtime.missing", "rustc")["hints"])

    manifest = '[package]\nname = "shop"\n'
    sandbox.write({"Cargo.toml": manifest})
    assert "suits the project" not in hints()
    sandbox.write({"rust-toolchain": "1.96.0\n"})
    assert "Version 1.96.0 suits the project" in hints()


def test_a_hostile_pin_stays_text_in_the_fix(sandbox):
    home = sandbox.home / ".pyenv"
    shim(sandbox, home / "shims", "python3", f'export PYENV_ROOT="{home}"')
    sandbox.script("pyenv", 'printf "%s\\n" "$@"')
    pin = "3.9;`id`$(id){run}"
    sandbox.write({"requirements.txt": "", ".python-version": pin})
    finding = sandbox.check().one("runtime.missing", "python")
    assert sandbox.shell(finding["fix"][-1]).stdout.splitlines() == ["install", "-s", pin]


@pytest.fixture
def goenv(sandbox):
    home = sandbox.home / "elsewhere/goenv"
    shim(sandbox, home / "shims", "go", f'export GOENV_ROOT="{home}"')
    sandbox.env["GOENV_ROOT"] = str(home)
    sandbox.script("goenv", '[ "$1" = local ] && echo "$2" > .go-version')
    for version in ("1.19.2", "1.22.1", "1.22.10"):
        install(sandbox, "go", version, home / f"versions/{version}/bin")
    write(home / "version", "1.19.2\n")
    sandbox.write({"go.mod": "module shop\n\ngo 1.19\n"})


@pytest.mark.parametrize(
    ("files", "variables", "found"),
    [
        ({}, {}, "1.19.2"),
        ({".go-version": "1.22.1\n"}, {}, "1.22.1"),
        ({".go-version": "# why\r\n1.22\r\n"}, {}, "1.22.10"),
        ({"../.go-version": "1.22.1"}, {}, "1.22.1"),
        ({}, {"GOENV_VERSION": "1.22.1"}, "1.22.1"),
    ],
)
def test_goenv_selects_by_variable_file_and_default(sandbox, goenv, files, variables, found):
    sandbox.write(files)
    finding = verdict(sandbox.check(env=variables), "go")
    assert (finding["status"], finding["found"]) == ("pass", found)


def test_goenv_is_told_to_select_or_install(sandbox, goenv):
    sandbox.write({"go.mod": "module shop\n\ngo 1.22.5\n"})
    finding = verdict(sandbox.check(), "go")
    assert (finding["status"], finding["fix"]) == ("block", ["export GOENV_VERSION=1.22.10"])
    assert verdict(check_after_fix(sandbox, finding), "go")["status"] == "pass"

    sandbox.write({".go-version": "1.23.4\n1.22.10\n"})
    finding = verdict(sandbox.check(), "go")
    assert (finding["status"], finding["fix"]) == ("block", ["goenv install -s 1.23.4"])
