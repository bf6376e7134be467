"""Text and Markdown give one entry a cause, and text keeps to a screen."""

import contextlib
import random
import re
import shlex
import socket

import pytest

from support.sandbox import BINARY
from support.sysroot import Sysroot
from support.toolchain import assume_absent, install

SETTINGS = ".sentinel-env.toml"
SCREEN_LINES = 50
SCREEN_WIDTH = 100


@pytest.fixture
def shop(sandbox):
    sandbox.link("git")
    return sandbox


def text(sandbox, *arguments, **options):
    return sandbox.run("check", "--format", "text", *arguments, **options).stdout


def text_with_empty(sandbox, folder):
    if sandbox.shell(f"unshare -rm test -d {folder}").returncode != 0:
        pytest.skip(f"needs {folder} and user namespaces")
    check = shlex.join([str(BINARY), "check", "--format", "text"])
    script = f"mount -t tmpfs none {folder}; PATH={shlex.quote(str(sandbox.bin))} {check}"
    return sandbox.shell(f"unshare -rm sh -ec {shlex.quote(script)}").stdout


def markdown(sandbox, *arguments):
    return sandbox.run("check", "--format", "markdown", *arguments).stdout


def headlines(report, badge):
    unwrapped = re.sub(r"\n {9}", " ", report)
    return re.findall(rf"^. {badge} +(.*)", unwrapped, re.M)


def closing(report, label):
    return re.search(rf"^{label}: (.*)", re.sub(r"\n {9}", " ", report), re.M)[1]


def ids_in(report):
    """The numbers that Markdown's entries stand for, with their ranges spelt out."""
    lists = re.findall(r"^(?:- |  → (?:Also|With it): )\[(ENV-[^]]*)\]", report, re.M)
    ranges = re.findall(r"ENV-(\d+)(?:\.\.ENV-(\d+))?", " ".join(lists))
    return [n for first, last in ranges for n in range(int(first), int(last or first) + 1)]


def test_a_missing_runtime_carries_its_tools(shop):
    assume_absent("ruby", "bundle")
    shop.write({"Gemfile": ""})
    bundler = shop.check().one("tool.missing", "bundle")
    assert bundler["cause"] == "ruby"

    report = text(shop)
    (headline,) = headlines(report, "BLOCK")
    assert re.fullmatch(r"Ruby is not installed, nor (is|are) .*Bundler.* \(Gemfile\)", headline)
    assert report.count("    fix  ") == 1
    assert not re.search("9-tier|macOS|Windows|_BIN", report)

    report = markdown(shop)
    assert "- [ENV-001] Required tool 'ruby' not found (9-tier lookup exhausted)" in report
    assert f"  → With it: [{bundler['id']}] {bundler['message']}" in report
    assert report.count("→ Fix:") == 1
    assert "macOS: brew install ruby" in report


def test_a_tool_stands_alone_when_its_cause_is_silenced(shop):
    assume_absent("ruby", "bundle")
    shop.write({"Gemfile": "", SETTINGS: 'silence = ["ruby"]'})
    assert "Bundler is not installed (Gemfile)" in headlines(text(shop), "BLOCK")


def test_a_block_is_not_hidden_under_a_warning(shop):
    assume_absent("ruby", "bundle")
    shop.write({"Gemfile": "", SETTINGS: 'optional = ["ruby"]'})
    assert "Bundler is not installed (Gemfile)" in headlines(text(shop), "BLOCK")


def test_a_runtime_that_only_needs_selecting_is_not_called_uninstalled(shop):
    assume_absent("ruby")
    install(shop, "ruby", "3.3.0", shop.home / ".rbenv/versions/3.3.0/bin")
    shop.write({".ruby-version": "3.3.0\n"})
    assert headlines(text(shop), "BLOCK")[0].startswith("Ruby is not on PATH")


def test_many_missing_keys_are_one_entry_with_one_fix(shop):
    shop.write({".env.example": "".join(f"OPTION_{n}=1\n" for n in range(43))})
    assert len(shop.check().problems("env.missing")) == 43
    for report in (text(shop), markdown(shop)):
        match = re.search(
            r"43 env vars are missing: (.*) and (\d+) more \(\.env\.example\)", report
        )
        assert match[1].split(", ") == [f"OPTION_{n}" for n in range(43 - int(match[2]))]
        assert report.count("cp -n .env.example .env") == 1


def test_placeholders_in_one_file_open_it_once(shop):
    values = "".join(f"OPTION_{n}=changeme\n" for n in range(9))
    shop.write({".env.example": values, ".env": values})
    report = text(shop)
    assert "9 env vars still hold a placeholder" in report
    assert len(re.findall(r"EDITOR.* \.env$", report, re.M)) == 1


def test_one_command_installs_every_package(shop):
    assume_absent("jq", "ffmpeg", "cmake", "sqlite3")
    shop.link("pkg-config")
    Sysroot(shop)
    libraries = ["alsa", "bzip2", "zlib", "libpng"]
    shop.write({SETTINGS: f"tools = {['jq', 'ffmpeg', 'cmake', 'sqlite3']}\n{libraries = }"})
    report = text(shop)
    tools, missing = headlines(report, "BLOCK")
    assert tools.startswith("4 tools are not installed: jq, ffmpeg, ")
    assert missing.startswith("4 libraries were not found: alsa, bzip2, ")
    (merged,) = re.findall("apt-get install -y (.*)", report)
    assert {"jq", "ffmpeg", "cmake", "sqlite3", "libasound2-dev", "libbz2-dev"} <= set(
        re.findall(r"[\w.+-]+", merged)
    )
    assert "For jq: macOS: brew install jq" in markdown(shop)


def test_fixes_that_do_not_merge_are_cut_with_a_count(shop):
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(8)]
        ports = [server.getsockname()[1] for server in servers]
        tools = [f"absent-{n}" for n in range(9)]
        shop.write({SETTINGS: f"{ports = }\n{tools = }"})
        report = text(shop)
    assert f"8 ports are in use: {ports[0]}, {ports[1]}" in report
    assert "9 tools are not installed: absent-0, absent-1" in report
    assert "check --verbose has the fixes for 6 more" in report


def test_passes_and_optional_tools_take_a_line_each(shop):
    assume_absent("ffmpeg", "jq")
    install(shop, "node", "20.11.0")
    install(shop, "npm", "10.2.4")
    shop.write(
        {
            "package.json": {"engines": {"node": ">=20"}},
            SETTINGS: 'tools = ["ffmpeg", "jq"]\noptional = ["ffmpeg", "jq"]',
        }
    )
    report = text(shop)
    assert headlines(report, "WARN")[-1] == (
        "Optional, and not installed: ffmpeg, jq (see check --verbose)"
    )
    assert "apt-get" not in report
    assert headlines(report, "PASS")[0].startswith("Node.js 20.11.0, npm 10.2.4, ")
    assert len(headlines(report, "PASS")) == 1
    assert report.endswith(": sentinel-env plan --with-optional\n")
    assert shop.check().one("tool.missing", "jq")["optional"] is True
    assert "optional" not in shop.check().one("tool.version", "npm")


@pytest.mark.parametrize("style", [text, markdown])
def test_verbose_shows_each_finding_all_guidance_and_each_tier(shop, style):
    assume_absent("jq")
    keys = [f"OPTION_{n}" for n in range(70)]
    shop.write({SETTINGS: 'tools = ["jq"]', ".env.example": "".join(f"{k}=1\n" for k in keys)})
    report = style(shop, "--verbose")
    assert re.findall(r"Missing env var: (\w+)", report) == keys
    assert "macOS: brew install jq" in report
    assert f"{shop.bin}/git, tier 6: PATH" in re.sub(r"\n {9}", " ", report)
    assert "tier 6" not in style(shop)
    assert "tier 6" not in style(shop, "--verbose", "--quiet")


def test_the_end_says_what_was_and_was_not_covered(shop):
    shop.write(
        {
            "package.json": {"scripts": {"dev": "vite"}},
            "Dockerfile": "FROM scratch\n",
            "pyproject.toml": "[",
            "dune-project": "",
        }
    )
    report = text(shop)
    assert re.match(r"Node\.js, Python \(runtimes, tools, .*machine\)", closing(report, "Checked"))
    omitted = [
        "OCaml (recognised, but not read)",
        "pyproject.toml (not read in full)",
        "docker (only for --way docker)",
    ]
    for report in (text(shop), markdown(shop)):
        assert re.findall(r"^\**Not checked\**: (.*\))", report, re.M) == omitted
        assert "\nNothing of the project was built or run." in report
    assert closing(text(shop, "--way", "docker"), "Checked").startswith("Docker (")


def test_the_pointer_to_plan_names_the_same_project(shop):
    shop.write({"-a shop/package.json": {}, "-a shop/Dockerfile": "FROM scratch\n"})
    shop.write({"-a shop/.env.example": "OPTION=1\n"})
    report = text(shop, "--way=native", "--node-bin", "my node", "--", "-a shop")
    assert shlex.split(closing(report, "For one script that sets this up")) == [
        *("sentinel-env", "plan", "./-a shop"),
        *("--way", "native", "--node-bin", "my node"),
    ]


def test_plan_is_not_mentioned_where_it_has_nothing_to_run(shop):
    install(shop, "node", "20.11.0")
    install(shop, "npm", "10.2.4")
    shop.write({"package.json": {}})
    shop.check().one("runtime.unpinned")
    assert "sentinel-env plan" not in text(shop) + markdown(shop)


LANGUAGES = {
    "Gemfile": "",
    "Cargo.toml": '[package]\nname = "shop"\nrust-version = "1.85"\n',
    "go.mod": "module shop\ngo 1.24\n",
    "composer.json": {"require": {"php": ">=8.4"}},
    "pom.xml": "<project/>",
    "mix.exs": "",
    "pubspec.yaml": "name: shop\n",
    "deno.json": {},
    "build.zig": "",
    "Package.swift": "",
    "shop.csproj": "<Project/>",
    "main.tf": "",
    "pyproject.toml": '[project]\nrequires-python = ">=3.13"\ndependencies = ["a"]\n',
}
ODD = ["", "", "\x1b[2J", " ::error::x", "\n::error::x", "`id`<img src=x>", "é" * 70, " word" * 90]


def write_troubles(sandbox, seed):
    chance = random.Random(seed)

    def names(stem, least, most):
        return [f"{stem}{n}" for n in range(chance.randint(least, most))]

    files = dict(chance.sample(sorted(LANGUAGES.items()), chance.choice([0, 3, len(LANGUAGES)])))
    files["package.json"] = {"workspaces": ["web/*"], "engines": {"node": chance.choice(ODD)}}
    for member in names("web/part", 5, 40):
        folder = member + chance.choice(ODD)[:100]
        files[f"{folder}/package.json"] = chance.choice(["{", {"dependencies": {"a": "1"}}])
        files[f"{folder}/.env.example"] = "".join(f"{key}=1\n" for key in names("PART_", 0, 9))
    files[".env.example"] = "".join(f"{key}=1\n" for key in names("OPTION_", 200, 400))
    files[".env"] = "".join(
        f"{key}={chance.choice(['', 'changeme'])}\n" for key in names("OPTION_", 0, 90)
    )
    tools = names("absent-", 0, 60)
    files[SETTINGS] = (
        f"{tools = }\noptional = {tools[::3]}\nlibraries = {names('rare', 0, 20)}\n"
        f"services = {[int(port) for port in names('1', 0, 9)]}\n"
    )
    sandbox.write(files)


@pytest.mark.parametrize("seed", range(8))
def test_hundreds_of_problems_fit_a_screen_and_none_is_lost(shop, seed):
    write_troubles(shop, seed)
    findings = shop.check().findings
    assert len(findings) > 200

    report = text(shop)
    assert len(report.splitlines()) <= SCREEN_LINES
    assert len(text(shop, "--quiet").splitlines()) <= SCREEN_LINES
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", report)
    assert not re.search(r"^\s*::", report, re.M)
    for line in report.splitlines():
        is_command = line.startswith(("    fix  ", "   then  ", "   also  "))
        is_one_word = " " not in line[9:].replace(" :", "")
        assert is_command or is_one_word or len(line) <= SCREEN_WIDTH, line
    runtimes = [f for f in findings if (f["rule"], f["status"]) == ("runtime.missing", "block")]
    blocks = "\n".join(headlines(report, "BLOCK"))
    assert len(re.findall("is not (installed|on PATH)", blocks)) >= len(runtimes)

    report = markdown(shop)
    assert sorted(ids_in(report)) == list(range(1, len(findings) + 1))
    assert not re.search(r"(?<!\\)(`id|<img)", re.sub(r"→ Fix: .*", "", report))
    assert ids_in(markdown(shop, "--verbose")) == list(range(1, len(findings) + 1))


def test_warnings_give_way_before_any_block_loses_its_fix(shop):
    shop.write({**LANGUAGES, ".env.example": "OPTION=1\n"})
    report = text(shop)
    assert len(report.splitlines()) <= SCREEN_LINES
    assert re.fullmatch(r"More about .* \(see check --verbose\)", headlines(report, "WARN")[0])
    assert "check --verbose has the other fixes" in report
    assert re.search(r"^✗ BLOCK.*\n    fix  ", report, re.M)
    assert "cp -n .env.example" not in report
    assert "cp -n .env.example" in text(shop, "--verbose")


def test_a_long_command_is_never_cut(shop):
    name = "part " * 40 + "end"
    shop.write({"package.json": {"workspaces": ["*"]}, f"{name}/package.json": "{"})
    (command,) = shop.check().one("project.malformed")["fix"]
    assert f"\n    fix  {command}\n" in text(shop)


def test_one_runtimes_many_faults_are_one_entry(shop):
    install(shop, "node", "20.11.0")
    shop.write({"package.json": {"workspaces": ["*"]}})
    shop.write({f"part{n}/package.json": {"engines": {"node": f"what{n}"}} for n in range(30)})
    assert len(shop.check().problems("runtime.range")) == 30
    (headline,) = [line for line in headlines(text(shop), "WARN") if "range" in line]
    assert headline.endswith("and 29 more like it)")


def test_libraries_that_only_warn_are_not_said_to_be_needed(shop):
    shop.link("pkg-config")
    Sysroot(shop)
    libraries = ["alsa", "bzip2", "zlib", "libpng"]
    shop.write({SETTINGS: f"{libraries = }\noptional = {libraries}"})
    assert "4 libraries may be missing: alsa, bzip2, " in text(shop)


def test_a_tool_that_an_earlier_fix_installs_shares_that_fix(shop):
    assume_absent("uv", "python3", "python")
    shop.write({"pyproject.toml": '[project]\nrequires-python = ">=3.12"\n', "uv.lock": ""})
    report = text(shop)
    assert [line.split()[0] for line in headlines(report, "BLOCK")] == ["Python", "uv"]
    assert report.count("pipx install uv") == 1


def test_an_empty_package_index_is_updated_once(shop):
    assume_absent("jq")
    shop.write({SETTINGS: 'tools = ["jq"]\nlibraries = ["alsa"]\noptional = ["alsa"]'})
    shop.link("pkg-config")
    Sysroot(shop)
    report = text_with_empty(shop, "/var/lib/apt/lists")
    assert re.findall(r"apt-get (\w+)", report) == ["update", "install", "install"]


def test_essential_variables_are_the_ones_named(shop):
    options = "".join(f"OPTION_{n}=1\n" for n in range(20))
    shop.write(
        {
            "package.json": {"workspaces": ["web"]},
            ".env.example": options + "SESSION_SECRET=\n",
            "web/package.json": {},
            "web/.env.example": "COLOUR=red\nDATABASE_URL=\n",
        }
    )
    essential = [each["subject"] for each in shop.check().findings if each.get("essential")]
    assert essential == ["SESSION_SECRET", "DATABASE_URL"]
    headline = "23 env vars are missing, 2 of them essential: SESSION_SECRET, DATABASE_URL ("
    assert any(line.startswith(headline) for line in headlines(text(shop), "WARN"))
    assert headline in markdown(shop)


def test_a_missing_program_does_not_name_itself_among_what_it_carries(shop):
    shop.write({"compose.yaml": "services:\n  web:\n    image: shop\n"})
    (headline,) = headlines(text_with_empty(shop, "/usr/local/bin"), "BLOCK")
    assert headline == "Docker is not installed, nor is Docker Compose (compose.yaml)"
