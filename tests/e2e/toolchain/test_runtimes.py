"""Judging runtimes against ranges and pins."""

import pytest

from support.python_machine import poetry_environment_name
from support.sandbox import system_program, write
from support.toolchain import (
    assume_absent,
    check_after_fix,
    findings,
    install,
    outcome,
    put_first_on_path,
    verdict,
)


def engines(text):
    return {"package.json": {"engines": {"node": text}}}


def requires_python(text):
    return {"pyproject.toml": f'[project]\nname = "shop"\nrequires-python = "{text}"\n'}


def cargo(text):
    return {"Cargo.toml": f'[package]\nname = "shop"\nrust-version = "{text}"\n'}


def nvmrc(text):
    return {"package.json": {}, ".nvmrc": text}


def python_version(text):
    return {"requirements.txt": "", ".python-version": text}


INHERITED = {
    "Cargo.toml": '[workspace]\nmembers = ["a"]\n[workspace.package]\nrust-version = "1.80"\n',
    "a/Cargo.toml": '[package]\nname = "a"\nrust-version.workspace = true\n',
}


@pytest.mark.parametrize(
    ("files", "program", "version", "status"),
    [
        (engines("^20.20.3"), "node", "20.20.2", "block"),
        (engines("^20.19.0 || >=22.12.0"), "node", "21.7.0", "block"),
        (engines("18 - 20"), "node", "20.20.2", "pass"),
        (engines(">=18"), "node", "23.0.0-nightly1", "pass"),
        (engines("<=20"), "node", "20.20.2", "pass"),
        (engines(">20"), "node", "20.20.2", "block"),
        (requires_python("<=3.11"), "python3", "3.11.7", "block"),
        (requires_python("==3.11"), "python3", "3.11.7", "block"),
        (requires_python("~=3.10.0"), "python3", "3.11.7", "block"),
        (requires_python(">3.11"), "python3", "3.11.7", "pass"),
        (requires_python("~=3.10"), "python", "3.11.7", "pass"),
        (requires_python("==3.11.*"), "python3", "3.11.7+", "pass"),
        (cargo("1.97"), "rustc", "1.97.0-nightly", "pass"),
        (INHERITED, "rustc", "1.79.0", "block"),
        ({"Gemfile": 'ruby "3.1.2"\n'}, "ruby", "3.1.2p20", "pass"),
        ({"Gemfile": 'ruby "~> 3.3"\n'}, "ruby", "3.1.2p20", "block"),
        (nvmrc("# why\r\nk=v\r\nv20 # line\r\n"), "node", "20.1.0", "pass"),
        (nvmrc("2"), "node", "20.1.0", "block"),
        (nvmrc("20.2.0"), "node", "20.1.0", "warn"),
        (nvmrc("lts/iron"), "node", "20.1.0", "pass"),
        (nvmrc("lts/iron"), "node", "22.1.0", "block"),
        (nvmrc("lts/*"), "node", "20.1.0", "warn"),
        (nvmrc("node"), "node", "20.1.0", "pass"),
        (nvmrc("system"), "node", "20.1.0", "pass"),
        (nvmrc("22") | engines(">=18"), "node", "20.1.0", "warn"),
        (python_version("# why\r\n3.12.1\r\n3.9.18\r\n"), "python3", "3.12.1", "pass"),
        (python_version("3.12"), "python3", "3.11.7", "block"),
        (python_version("3.13t"), "python3", "3.13.1", "pass"),
        (python_version("system"), "python3", "3.11.7", "pass"),
        ({".java-version": "8", "pom.xml": "<project/>"}, "java", "1.8.0_392", "pass"),
        ({".sdkmanrc": "java=21.0.2-tem", "pom.xml": "<project/>"}, "java", "21.0.2", "pass"),
    ],
)
def test_versions_are_judged_by_their_ecosystem(sandbox, files, program, version, status):
    sandbox.write(files)
    install(sandbox, program, version)
    finding = verdict(sandbox.check(), program.removesuffix("3"))
    assert outcome(finding) == (status, "runtime.version")
    assert bool(finding["fix"]) == (status != "pass")


def test_an_old_node_is_fixed_with_nvm(sandbox):
    assume_absent("node")
    sandbox.write(engines(">=18.0.0"))
    install(sandbox, "node", "16.20.2")
    write(sandbox.home / ".nvm/nvm.sh", "")
    finding = verdict(sandbox.check(env={"NVM_DIR": str(sandbox.home / ".nvm")}), "node")
    assert finding["message"] == "Node.js 16.20.2 installed but >=18.0.0 required"
    assert finding["source"] == {"file": "package.json", "line": 3}
    assert finding["fix"] == ["nvm install 18", "nvm use 18"]
    assert verdict(sandbox.check(), "node")["fix"][1] == f". {sandbox.home}/.nvm/nvm.sh"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [("<16", "14"), (">=23", "24"), ("^19", "19"), ("~20.5.1", "20.5"), ("20.5.1", "20.5.1")],
)
def test_the_fix_names_a_version_that_meets_the_range(sandbox, text, wanted):
    assume_absent("node")
    sandbox.write(engines(text))
    install(sandbox, "node", "16.20.2")
    assert verdict(sandbox.check(), "node")["fix"].count(f"mise install node@{wanted}") == 1


def test_a_suitable_copy_that_is_not_selected_is_selected(sandbox):
    sandbox.write(engines(">=22"))
    install(sandbox, "node", "16.20.2")
    for version in ("18.0.0", "22.3.0"):
        install(sandbox, "node", version, sandbox.home / f".nvm/versions/node/v{version}/bin")
    finding = verdict(sandbox.check(), "node")
    assert verdict(check_after_fix(sandbox, finding), "node")["status"] == "pass"


@pytest.mark.parametrize(("alias", "version"), [("lts/*", "22.9.0"), ("lts/-1", "20.1.0")])
def test_floating_aliases_come_from_nvm(sandbox, alias, version):
    write(sandbox.home / ".nvm/alias/lts/*", "lts/jod\n")
    write(sandbox.home / ".nvm/alias/lts/jod", "v22.11.0\n")
    sandbox.write(nvmrc(alias))
    install(sandbox, "node", version)
    assert verdict(sandbox.check(), "node")["status"] == "pass"


@pytest.mark.parametrize(
    ("files", "subject", "rule"),
    [
        *[
            (nvmrc(text), "node", "runtime.pin")
            for text in ("lts", "20.x", ">=20", "18\n20", "", "lts/unobtainium")
        ],
        (python_version("myenv"), "python", "runtime.pin"),
        (python_version("pypy3.10"), "python", "runtime.pin"),
        (engines("newest, please"), "node", "runtime.range"),
    ],
)
def test_what_cannot_be_read_warns_and_never_blocks(sandbox, files, subject, rule):
    sandbox.write(files)
    install(sandbox, "node", "16.0.0")
    install(sandbox, "python3", "3.11.7")
    problems = [each for each in findings(sandbox.check(), subject) if each["status"] != "pass"]
    assert [outcome(each) for each in problems] == [("warn", rule)]


@pytest.mark.parametrize(
    ("files", "program", "version", "place"),
    [
        ({"package.json": {}}, "node", "20.1.0", "engines.node"),
        ({"requirements.txt": ""}, "python3", "3.11.7", ".python-version"),
        ({"Cargo.toml": '[package]\nname = "shop"\n'}, "rustc", "1.80.1", "rust-version"),
        ({"Gemfile": ""}, "ruby", "3.1.2p20", ".ruby-version"),
        ({"pom.xml": "<project/>"}, "java", "1.8.0_392", ".java-version"),
        ({"deno.json": {}, ".tool-versions": "# none"}, "deno", "2.1.0", ".tool-versions"),
    ],
)
def test_an_undeclared_runtime_warns_where_to_declare_it_and_guesses_no_version(
    sandbox, files, program, version, place
):
    sandbox.write(files)
    install(sandbox, program, version)
    finding = verdict(sandbox.check(), program.removesuffix("3"))
    assert outcome(finding) == ("warn", "runtime.unpinned")
    (advice,) = finding["fix"]
    assert advice.startswith("# If the project is yours") and place in advice
    assert not any(map(str.isdigit, advice))


def test_declarations_that_exclude_each_other_are_a_finding(sandbox):
    sandbox.write({"package.json": {"workspaces": ["*"], "engines": {"node": ">=16"}}})
    for member, text in (("a", "^18"), ("b", "^18"), ("c", ">=20")):
        sandbox.write({f"{member}/package.json": {"engines": {"node": text}}})
    install(sandbox, "node", "20.1.0")
    report = sandbox.check()
    conflict = report.one("runtime.conflict", "node", "warn")
    assert conflict["message"] == "No version of Node.js can meet ^18 (a/package.json:3) and >=20"
    assert report.one("runtime.version", "node")["source"]["file"] == "a/package.json"


def test_members_may_pin_different_versions(sandbox):
    for member, line in (("backend", "18"), ("frontend", "20")):
        sandbox.write({f"{member}/package.json": {}, f"{member}/.nvmrc": line})
    install(sandbox, "node", "20.1.0")
    assert outcome(verdict(sandbox.check(), "node")) == ("warn", "runtime.version")


@pytest.mark.parametrize(
    ("go_mod", "installed", "setting", "status"),
    [
        ("go 1.21", "1.22.0", "auto", "pass"),
        ("go 1.99.0", "1.22.0", "auto", "warn"),
        ("go 1.99.0", "1.22.0", "local", "block"),
        ("go 1.22", "1.19.8", "auto", "block"),
        ("go 1.21\ntoolchain go1.99.0", "1.22.0", "auto", "warn"),
        ("go 1.21\ntoolchain go1.99.0", "1.22.0", "local", "pass"),
    ],
)
def test_go_may_switch_toolchains(sandbox, go_mod, installed, setting, status):
    assume_absent("go")
    sandbox.write({"go.mod": f"module shop\n{go_mod}\n"})
    install(sandbox, "go", installed)
    write(sandbox.home / ".config/go/env", f"GOTOOLCHAIN={setting}\n")
    assert outcome(verdict(sandbox.check(), "go")) == (status, "runtime.version")


def test_uv_supplies_python_and_needs_no_pip(sandbox):
    sandbox.write(requires_python(">=3.19") | {"uv.lock": "version = 1\n"})
    install(sandbox, "python3", "3.11.7")
    install(sandbox, "uv", "0.9.5")
    report = sandbox.check()
    assert not report.select(subject="pip")
    finding = verdict(report, "python")
    assert (finding["status"], finding["fix"]) == ("warn", ["uv python install 3.19"])

    sandbox.fake("python3.19", "Python 3.19.1")
    finding = verdict(sandbox.check(), "python")
    assert (finding["status"], finding["found"]) == ("pass", "3.19.1")


@pytest.mark.parametrize("is_active", [False, True])
def test_a_virtualenv_is_read_and_never_run(sandbox, is_active):
    sandbox.write(requires_python(">=3.12"))
    sandbox.write({".venv/pyvenv.cfg": "home = /usr/bin\nversion_info = 3.12.4.final.0\n"})
    for name in ("python3", "pip"):
        sandbox.script(name, f"echo > {sandbox.tmp}/ran", sandbox.project / ".venv/bin")
    install(sandbox, "python3", "3.9.0")
    if is_active:
        put_first_on_path(sandbox, sandbox.project / ".venv/bin")
    report = sandbox.check()
    assert (verdict(report, "python")["status"], verdict(report, "python")["found"]) == (
        "pass",
        "3.12.4",
    )
    assert not (sandbox.tmp / "ran").exists()


@pytest.mark.parametrize(
    ("lockfile", "folder", "variable"),
    [
        *((None, f"work/shop/{name}", None) for name in (".venv", "venv", "env", ".env")),
        (None, "work/shop/tools/py", "VIRTUAL_ENV"),
        ("uv.lock", "work/shop/.uv-env", "UV_PROJECT_ENVIRONMENT"),
        ("poetry.lock", "home/.cache/pypoetry/virtualenvs/{}", None),
        ("Pipfile.lock", "home/.local/share/virtualenvs/shop-Ab3_x-9Z", None),
    ],
)
def test_python_is_judged_by_the_virtualenv_of_its_dependencies(
    sandbox, lockfile, folder, variable
):
    sandbox.write(requires_python(">=3.12") | ({lockfile: ""} if lockfile else {}))
    install(sandbox, "python3", "3.9.0")
    name = poetry_environment_name("shop", sandbox.project, "3.12")
    environment = sandbox.root / folder.format(name)
    write(environment / ".project", str(sandbox.project))
    if variable:
        sandbox.env[variable] = str(environment)

    write(environment / "pyvenv.cfg", "version = 3.11.4\n")
    assert verdict(sandbox.check(), "python")["status"] == "block"
    write(environment / "pyvenv.cfg", "version = 3.12.4\n")
    finding = verdict(sandbox.check(), "python")
    assert (finding["status"], finding["found"]) == ("pass", "3.12.4")


@pytest.mark.parametrize("name", [".venv", "venv", "env", ".env"])
def test_a_tool_in_any_usual_virtualenv_counts(sandbox, name):
    sandbox.write(requires_python(">=3") | {".sentinel-env.toml": 'tools = ["frob"]\n'})
    sandbox.write({f"{name}/pyvenv.cfg": "version = 3.12.4\n", f"{name}/bin/frob": ""})
    assert outcome(verdict(sandbox.check(), "frob")) == ("pass", "tool.version")


def test_an_active_virtualenv_that_is_too_old_is_rebuilt(sandbox):
    sandbox.write(requires_python(">=3.9") | {".venv/pyvenv.cfg": "version = 3.8.0\n"})
    sandbox.script("python3", "exit 1", sandbox.project / ".venv/bin")
    (sandbox.bin / "python3").symlink_to(system_program("python3"))
    put_first_on_path(sandbox, sandbox.project / ".venv/bin")
    finding = verdict(sandbox.check(), "python")
    assert finding["message"] == "Python 3.8.0 in .venv but >=3.9 required"
    finding["fix"][0] += " --without-pip"  # which saves seconds
    assert verdict(check_after_fix(sandbox, finding), "python")["status"] == "pass"


@pytest.mark.parametrize(
    ("files", "program", "body", "found"),
    [
        (requires_python(">=2.7"), "python", "echo Python 2.7.18 >&2", "2.7.18"),
        (
            {".java-version": "21", "pom.xml": "<project/>"},
            "java",
            """echo 'Picked up JAVA_TOOL_OPTIONS: -Dx=1.2.3\nopenjdk version "21" 2023-09' >&2""",
            "21",
        ),
        (engines(">=18"), "node", "echo 'warning: glibc 2.17 is old'; echo v20.1.0", "20.1.0"),
    ],
)
def test_the_version_is_found_among_noise(sandbox, files, program, body, found):
    sandbox.write(files)
    sandbox.script(program, body)
    finding = verdict(sandbox.check(), program)
    assert (finding["status"], finding["found"]) == ("pass", found)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("echo 'v22.0.0 SECRET is not installed' >&2; exit 127", ("block", "runtime.broken")),
        ("kill -SEGV $$", ("block", "runtime.broken")),
        ("echo hello", ("warn", "runtime.unknown")),
        ("exec /usr/bin/yes v20.0.0", ("warn", "runtime.unknown")),
    ],
)
def test_a_runtime_that_gives_no_answer(sandbox, body, expected):
    sandbox.write(engines(">=18"))
    sandbox.script("node", body)
    report = sandbox.check()
    assert outcome(verdict(report, "node")) == expected
    assert "SECRET" not in str(report.data)


@pytest.mark.parametrize(("found", "status"), [("3.18.2", "warn"), ("3.17.2", "block")])
def test_any_line_of_a_python_version_file_will_do(sandbox, found, status):
    sandbox.write({"requirements.txt": "", ".python-version": "3.19\n# for tox\n3.18\n"})
    install(sandbox, "python3", found)
    assert outcome(verdict(sandbox.check(), "python")) == (status, "runtime.version")


@pytest.mark.parametrize("folder", [".local/bin", "elsewhere"])
def test_a_tool_that_only_lacks_its_runtime_gets_the_runtimes_fix(sandbox, folder):
    assume_absent("node")
    sandbox.write(engines(">=18"))
    install(sandbox, "node", "20.3.0", sandbox.home / folder)
    if folder == "elsewhere":
        sandbox.env["NODE_BIN"] = str(sandbox.home / folder / "node")
    sandbox.script("npm", "node --version >/dev/null && echo 10.1.0")
    finding = verdict(sandbox.check(), "npm")
    assert finding["message"] == "npm is installed but cannot start Node.js"
    assert verdict(check_after_fix(sandbox, finding), "npm")["status"] == "pass"


def test_a_java_home_without_java_is_named_as_what_stops_maven(sandbox):
    sandbox.write({"pom.xml": "<project/>"})
    install(sandbox, "java", "17.0.1")
    starts_java = '"${JAVA_HOME:+$JAVA_HOME/bin/}java" -version >/dev/null'
    sandbox.script("mvn", f"{starts_java} && echo Apache Maven 3.9.0")
    home = sandbox.home / "jdk"
    sandbox.env["JAVA_HOME"] = str(home)
    report = sandbox.check()
    assert report.one("runtime.home", "java", "warn")["fix"] == ["unset JAVA_HOME"]
    assert verdict(check_after_fix(sandbox, verdict(report, "mvn")), "mvn")["status"] == "pass"

    install(sandbox, "java", "17.0.1", home / "bin")
    assert not sandbox.check().select("runtime.home")


def test_the_java_in_java_home_must_suit_too(sandbox):
    release = "<maven.compiler.release>17</maven.compiler.release>"
    sandbox.write({"pom.xml": f"<project><properties>{release}</properties></project>"})
    install(sandbox, "java", "17.0.1")
    sandbox.script("mvn", "echo Apache Maven 3.9.0")
    for version in ("11.0.2", "21.0.1"):
        install(sandbox, "java", version, sandbox.home / version / "bin")
    sandbox.env["JAVA_HOME"] = str(sandbox.home / "21.0.1")
    assert not sandbox.check().select("runtime.home")

    sandbox.env["JAVA_HOME"] = str(sandbox.home / "11.0.2")
    finding = sandbox.check().one("runtime.home", "java", "warn")
    assert (finding["found"], finding["source"]["file"]) == ("11.0.2", "pom.xml")
    assert not check_after_fix(sandbox, finding).select("runtime.home")

    sandbox.env["JAVA_HOME"] = str(sandbox.home / "11.0.2")
    (sandbox.project / "pom.xml").unlink()
    sandbox.write({".java-version": "17"})
    assert not sandbox.check().select("runtime.home")


TOOLCHAINS_POM = """<project><properties><java.version>21</java.version></properties>
<build><plugins><plugin><artifactId>maven-toolchains-plugin</artifactId></plugin></plugins></build>
</project>"""


@pytest.mark.parametrize(
    "files",
    [
        {"pom.xml": TOOLCHAINS_POM},
        {
            "build.gradle": "sourceCompatibility = 21",
            "gradle.properties": "org.gradle.java.home=/a",
        },
    ],
    ids=["maven", "gradle"],
)
def test_a_build_that_chooses_its_own_jdk_does_not_block(sandbox, files):
    sandbox.write(files)
    install(sandbox, "java", "17.0.1")
    assert outcome(verdict(sandbox.check(), "java")) == ("warn", "runtime.version")


def test_a_java_home_inside_the_project_is_never_run(sandbox):
    sandbox.write({"pom.xml": "<project/>", "jdk/bin/java": f"#!/bin/sh\n: >{sandbox.home}/ran\n"})
    (sandbox.project / "jdk/bin/java").chmod(0o755)
    sandbox.check(env={"JAVA_HOME": str(sandbox.project / "jdk")})
    assert not (sandbox.home / "ran").exists()


def test_php_extensions_are_looked_up(sandbox):
    required = {"php": ">=8.1", "ext-zend-opcache": "*", "ext-pdo": "*", "ext-gd": "*"}
    sandbox.write({"composer.json": {"require": required}})
    modules = "printf '[PHP Modules]\\nPDO\\nZend OPcache\\n'"
    sandbox.script("php", f'if [ "$1" = -m ]; then {modules}; else echo "PHP 8.2.7 (cli)"; fi')
    statuses = {each["subject"]: each["status"] for each in sandbox.check().select("runtime.ext")}
    assert statuses == {"ext-zend-opcache": "pass", "ext-pdo": "pass", "ext-gd": "block"}


def test_a_uv_that_is_not_installed_supplies_nothing(sandbox):
    assume_absent("uv")
    sandbox.write(requires_python(">=3.19") | {"uv.lock": "version = 1\n"})
    install(sandbox, "python3", "3.11.7")
    finding = verdict(sandbox.check(), "python")
    assert (finding["status"], finding["fix"][-1]) == ("block", "uv python install 3.19")


@pytest.mark.parametrize(
    ("is_active", "rule"), [(False, "deps.interpreter"), (True, "runtime.version")]
)
def test_a_wrong_virtualenv_is_reported_once(sandbox, is_active, rule):
    sandbox.write(requires_python(">=3.19") | {".venv/pyvenv.cfg": "version = 3.8.0\n"})
    sandbox.script("python3", "exit 1", sandbox.project / ".venv/bin")
    install(sandbox, "python3", "3.19.0")
    if is_active:
        put_first_on_path(sandbox, sandbox.project / ".venv/bin")
    assert [each["rule"] for each in sandbox.check().findings if "3.8.0" in each["message"]] == [
        rule
    ]


def test_a_virtualenv_is_not_rebuilt_with_a_python_that_is_too_old(sandbox):
    sandbox.write(requires_python(">=3.19") | {".venv/pyvenv.cfg": "version = 3.8.0\n"})
    install(sandbox, "python3", "3.9.0")
    install(sandbox, "uv", "0.9.5")
    fix = sandbox.check().one("deps.interpreter")["fix"]
    assert [step for step in fix if " venv " in step and "--python 3.19" in step]


def test_a_malformed_manifest_is_not_said_to_declare_nothing(sandbox):
    sandbox.write({"package.json": '{"engines": {"node": ">=18"},}'})
    install(sandbox, "node", "20.1.0")
    assert outcome(verdict(sandbox.check(), "node")) == ("pass", "runtime.version")


@pytest.mark.parametrize(
    ("installed", "files", "steps"),
    [
        ("brew", engines(">=18"), ["brew install mise", "mise install node@18"]),
        ("curl", engines(">=18"), ["curl -fsSL https://mise.run", "mise install node@18"]),
        ("git", engines(">=20"), [" curl ca-certificates", "curl -fsSL", "mise install node@20"]),
        ("curl", nvmrc("20"), ["/nvm/", "/nvm.sh", "nvm install 20", "nvm use 20"]),
    ],
)
def test_a_first_version_manager_is_the_projects_own_or_mise(sandbox, installed, files, steps):
    assume_absent("node", "fnm", "mise", "volta", "asdf")
    sandbox.write(files)
    install(sandbox, "node", "14.0.0")
    sandbox.fake(installed, "1.0")
    fix = verdict(sandbox.check(), "node")["fix"]
    fix = [step for step in fix if "get update" not in step and not step.startswith("export")]
    assert all(part in step for part, step in zip(steps, fix, strict=True)), fix


def test_a_rust_channel_without_rustup_is_installed_with_it(sandbox):
    sandbox.write({"Cargo.toml": '[package]\nname = "a"\n', "rust-toolchain": "nightly-2025-01-01"})
    install(sandbox, "rustc", "1.63.0")
    fix = sandbox.check().one("runtime.pin", "rustc", "warn")["fix"]
    assert fix[-1] == "rustup toolchain install nightly-2025-01-01"


def test_an_unpacked_go_is_put_on_path(sandbox):
    sandbox.write({"go.mod": "module shop\ngo 1.99\n"})
    install(sandbox, "go", "1.99.2", sandbox.home / "sdk/go1.99.2/bin")
    finding = verdict(sandbox.check(), "go")
    assert verdict(check_after_fix(sandbox, finding), "go")["found"] == "1.99.2"
