"""What counts as evidence that a project runs a program, and how much.

Each program's name says what is expected of it: `strong-*` blocks when it is missing, `weak-*`
warns, and `none-*` is not reported.
"""

import re

import pytest

from support.sandbox import driver

PYTHON = '''
import os, shutil, subprocess, sys
import subprocess as sp
from subprocess import check_output as output
PROGRAM = "strong-constant"
# subprocess.run(["none-comment"])
def documented():
    """subprocess.run(["none-docstring"])"""
    sp.run(["strong-alias", "none-argument"])
    output("cd x && LANG=C strong-line | strong-pipe > none-file", shell=True)
    subprocess.Popen([PROGRAM])
    subprocess.run([os.environ.get("TOOL", "strong-setting")])
    subprocess.run(["./none-relative"])
    runner.run(["none-method"])
def chosen():
    mode = os.getenv("TOOL", "none-mode")
    if mode != "none-mode":
        subprocess.run([mode])
def probe(path, cmd="strong-default"):
    args = [cmd, path]
    subprocess.run(args)
def guarded():
    try:
        subprocess.run(["weak-caught"])
    except OSError:
        pass
    try:
        subprocess.run(["strong-reraised"])
    except OSError:
        raise RuntimeError("missing")
def looked_up():
    if shutil.which("strong-raises") is None:
        raise SystemExit("missing")
    if shutil.which("weak-checked"):
        subprocess.run(["weak-checked"])
    path = shutil.which("strong-later")
    if not path:
        sys.exit(1)
    if not shutil.which("weak-one") and not shutil.which("weak-other"):
        sys.exit(1)
    for tool in ("strong-first", "strong-second"):
        if not shutil.which(tool):
            sys.exit(1)
def by_system():
    if sys.platform == "darwin":
        subprocess.run(["none-apple"])
    else:
        subprocess.run(["strong-here"])
    if sys.platform != "win32":
        return
    subprocess.run(["none-after-return"])
def launch(command):
    subprocess.run(command)
launch(["strong-wrapped"])
'''
JAVASCRIPT = """
import { execFile as run, execSync } from 'node:child_process';
import * as cp from "child_process";
import { execa } from 'execa';
const { spawn: start } = require('child_process');
const later = util.promisify(cp.exec);
/* execSync('none-comment') */
const text = `${a ? "`" : ""} execSync('none-template')`;
/'/.exec('none-pattern'); pattern.exec('none-method'); exec('none-unbound');
run('strong-renamed', ['x']);
cp.spawnSync("strong-namespace");
start(process.env.TOOL || 'strong-required');
await later(`strong-promised ${file}`);
require('child_process').execSync('strong-inline -v');
await execa('strong-execa');
new Deno.Command("strong-deno");
Bun.spawn(["strong-bun"]);
try { execSync('weak-caught') } catch { }
if (process.platform === 'win32') execSync('none-other-system');
execa('weak-promise').catch(() => null);
"""
GO = """package main
// exec.Command("none-comment")
const tool = "strong-constant"
func a() error { return exec.CommandContext(ctx, tool).Run() }
func b() string {
    out, err := exec.Command("weak-ignored").Output()
    if err != nil {
        return ""
    }
    if _, err := exec.LookPath("strong-fatal"); err != nil {
        log.Fatal(err)
    }
    if _, err := exec.LookPath("weak-found"); err == nil {
        use()
    }
    switch runtime.GOOS {
    case "darwin":
        exec.Command("none-apple").Run()
    }
}
"""
RUST = """use std::process::Command;
fn a<'a>(x: &'a str) -> Result<()> {
    /* /* nested */ Command::new("none-comment") */
    Command::new("strong-propagated").status()?;
    let _ = Command::new("weak-dropped").status();
    clap::Command::new("none-parser");
}
#[cfg(windows)]
fn b() { Command::new("none-other-system").status().unwrap(); }
#[cfg(test)]
mod checks { fn c() { Command::new("none-test").status().unwrap(); } }
"""
RUBY = """
# system("none-comment")
def a
  system "strong-bare", path
  text = <<~TEXT
    system("none-document")
  TEXT
  `strong-backticks #{path}`
  system("bundle exec none-bundled") if false
  abort "missing" unless system("which strong-checked")
end
def b
  Open3.capture2("weak-rescued")
rescue Errno::ENOENT
  nil
end
"""
SHELL = """#!/bin/sh
# command -v none-comment
command -v strong-or >/dev/null 2>&1 || { echo "missing"; exit 1; }
if ! which strong-if > /dev/null; then
  exit 1
fi
if command -v weak-found; then echo; fi
need() { command -v "$1" || exit 1; }
need strong-function
case "$(uname)" in
  Darwin) need none-apple ;;
  -u) need weak-option ;;
esac
cat <<END
which none-document
END
echo which none-echoed
"""
CALL = "import subprocess\nsubprocess.run(['{}'])\n"
PLACES = {
    "scripts/a.py": CALL.format("weak-script"),
    "tasks.py": "from invoke import task\n" + CALL.format("weak-invoke-task"),
    "src/tasks.py": "from celery import shared_task\n" + CALL.format("strong-celery-task"),
    "plugins/a.py": CALL.format("weak-plugin"),
    "side/go.mod": "",
    "side/a.py": CALL.format("weak-side-project"),
    "tests/a.py": CALL.format("none-test"),
    "src/a_test.py": CALL.format("none-test-file"),
    "examples/a.py": CALL.format("none-example"),
    "vendor/a.py": CALL.format("none-vendored"),
    "src/a_windows.py": CALL.format("none-other-system"),
    "src/_netsunos.py": CALL.format("none-solaris"),
    "src/made.py": "# Code generated. DO NOT EDIT.\n" + CALL.format("none-generated"),
    "src/.gitignore": "local*\n",
    "src/local/a.py": CALL.format("none-ignored"),
    "src/large.py": CALL.format("none-large") + "#" * 600_000,
    "src/own.py": CALL.format("none-own") + CALL.format("none-dependency"),
    "src/a.py": CALL.format("strong-shipped"),
    "pyproject.toml": '[project]\ndependencies = ["none-dependency>=1"]\n'
    '[project.scripts]\nnone-own = "a:b"\n',
}


def scan(sandbox, system="linux", limit=60_000):
    result = sandbox.execute(driver("scan"), sandbox.project, system, limit)
    assert result.returncode == 0, result.stderr
    return [line.split() for line in result.stdout.splitlines()]


def strengths(sandbox, system="linux"):
    return {row[1]: row[0] for row in scan(sandbox, system)[1:] if row[1] != "bundle"}


@pytest.mark.parametrize(
    "files",
    [
        {"app.py": PYTHON},
        {"app.py": PYTHON.replace("\n", "\r\n")},
        {"app.ts": JAVASCRIPT},
        {"app.go": GO},
        {"app.rs": RUST},
        {"app.rb": RUBY},
        {"bin/app": SHELL},
        PLACES,
    ],
    ids=["python", "crlf", "javascript", "go", "rust", "ruby", "shell", "places"],
)
def test_each_mention_counts_as_its_name_says(sandbox, files):
    sandbox.write(files)
    named = re.findall(r"((strong|weak)-[a-z-]+)", "".join(files.values()))
    assert strengths(sandbox) == dict(named)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("This project requires ffmpeg installed.", {"ffmpeg": "strong"}),
        (
            "It depends on [Graphviz](https://graphviz.org) and jq.",
            {"dot": "strong", "jq": "strong"},
        ),
        ("Make sure you have `frob` installed and on your PATH.", {"frob": "strong"}),
        ("Make sure `tshark` is in your `PATH`.", {"tshark": "strong"}),
        ("Make sure the data is in the search path.", {}),
        ("## Prerequisites\n- Pandoc 3\n- jq (optional)", {"pandoc": "strong", "jq": "weak"}),
        ("It requires the external programs jq and pandoc.", {"jq": "strong", "pandoc": "strong"}),
        ("This tool requires `frob` installed.", {"frob": "strong"}),
        ("Requires frob to be installed.", {"frob": "strong"}),
        ("PDF export requires `frob` installed.", {"frob": "weak"}),
        ("PDF export requires pandoc.", {"pandoc": "weak"}),
        ("Requires curl or wget.", {"curl": "weak", "wget": "weak"}),
        ("It does not require ffmpeg.", {}),
        ("It depends on numpy, needs just one file and requires patience.", {}),
        ("It depends on OpenSSL and requires the `left-pad` package installed.", {}),
        ("## macOS\nRequires ffmpeg installed.", {}),
        ("```\nrequires ffmpeg\n```", {}),
    ],
)
def test_readme(sandbox, text, expected):
    sandbox.write({"README.md": f"# Shop\n\n{text}\n"})
    assert strengths(sandbox) == expected


def test_the_system_decides_which_tools_count(sandbox):
    sandbox.write({"a.py": "".join(map(CALL.format, ["pbcopy", "xclip", "tasklist", "echo"]))})
    assert strengths(sandbox, "linux") == {"xclip": "weak"}
    assert strengths(sandbox, "macos") == {"pbcopy": "weak"}
    assert strengths(sandbox, "windows") == {"tasklist": "weak"}


def test_alternatives_name_each_other(sandbox):
    sandbox.write({"a.py": "\ntool = shutil.which('one') or shutil.which('two')\n"})
    assert scan(sandbox)[1:] == [["weak", "one", "a.py:2", "two"], ["weak", "two", "a.py:2", "one"]]


LOOP = "for name in ['one', 'two']:\n    "
SHELL_LOOP = "for name in one two; do\n"


@pytest.mark.parametrize(
    ("name", "text", "are_alternatives"),
    [
        ("a.py", LOOP + "if not which(name): print(name)\n", False),
        ("a.py", LOOP + "if which(name): print(name)\n", False),
        ("a.py", LOOP + "if which(name): break\n", True),
        ("a.py", LOOP + "if not which(name): continue\n    break\n", True),
        ("a.py", "tool = next(name for name in ['one', 'two'] if which(name))\n", True),
        ("a.py", "if which('one') and which('two'): print()\n", False),
        ("a.py", "if not which('one') or not which('two'): print()\n", False),
        ("a.py", "if not which('one') and not which('two'): print()\n", True),
        ("a.sh", SHELL_LOOP + 'if command -v "$name"; then echo; else echo; fi\ndone\n', False),
        ("a.sh", SHELL_LOOP + 'command -v "$name" || return 1\ndone\n', False),
        ("a.sh", SHELL_LOOP + 'command -v "$name" && break\ndone\n', True),
    ],
)
def test_programs_stand_in_for_each_other_only_where_one_will_do(
    sandbox, name, text, are_alternatives
):
    sandbox.write({name: text})
    found = {row[1]: row[3:] for row in scan(sandbox)[1:]}
    assert found == (
        {"one": ["two"], "two": ["one"]} if are_alternatives else {"one": [], "two": []}
    )


def test_beside_a_full_readme_one_features_program_only_warns(sandbox):
    sandbox.write({f"shop/m{n}.py": "" for n in range(3)})
    sandbox.write({"shop/export.py": CALL.format("frob") + CALL.format("pandoc")})
    sandbox.write({"shop/__main__.py": CALL.format("first")})
    assert set(strengths(sandbox).values()) == {"strong"}
    sandbox.write({"README.md": "Export requires pandoc.\n\n" + "It sells things. " * 64})
    assert strengths(sandbox) == {"frob": "weak", "pandoc": "strong", "first": "strong"}


def test_a_tool_for_development_blocks_only_from_an_entry_point(sandbox):
    sandbox.write({"shop/tasks.py": CALL.format("flake8") + CALL.format("pkg-config")})
    sandbox.write({"shop/__main__.py": CALL.format("cmake"), "shop/a.py": CALL.format("frob")})
    sandbox.write({"src/codec/autogen.sh": "command -v mill || exit 1\n"})
    found = strengths(sandbox)
    assert {name for name in found if found[name] == "strong"} == {"cmake", "frob"}
    assert len(found) == 5


@pytest.mark.parametrize(
    ("neighbour", "expected"),
    [
        ("src/bin/other.rs", "strong"),
        ("src/main.rs", "weak"),
        ("src/bin/shop.rs", "weak"),
        ("src/bin/till.rs", "weak"),
    ],
)
def test_a_secondary_commands_program_only_warns(sandbox, neighbour, expected):
    code = 'use std::process::Command;\nfn main() { Command::new("frob").status().unwrap(); }\n'
    sandbox.write({"src/bin/till-picker.rs": code, neighbour: ""})
    assert strengths(sandbox) == {"frob": expected}


def test_yarns_second_name_is_yarn(sandbox):
    sandbox.write({"a.py": CALL.format("yarnpkg")})
    assert strengths(sandbox) == {"yarn": "strong"}


def test_a_members_readme_blocks_only_when_the_root_links_to_it(sandbox):
    sandbox.write({"core/README.md": "Requires pandoc.\n"})
    assert strengths(sandbox) == {"pandoc": "weak"}
    (sandbox.project / "README.md").symlink_to("core/README.md")
    assert strengths(sandbox) == {"pandoc": "strong"}


def test_a_large_tree_cites_the_strongest_evidence_and_counts_folders(sandbox):
    sandbox.write({f"src/{n % 5}/m{n}.py": CALL.format("frob") for n in range(1000)})
    sandbox.write({"scripts/a.py": CALL.format("frob"), "node_modules/a/a.js": ""})
    assert scan(sandbox) == [["folders", "8"], ["strong", "frob", "src/0/m0.py:2"]]


def test_links_and_pipes_are_left_alone(sandbox):
    (sandbox.home / "a.py").write_text(CALL.format("outside"))
    (sandbox.project / "a.py").symlink_to(sandbox.home / "a.py")
    (sandbox.project / "src").symlink_to(sandbox.home)
    assert sandbox.shell("mkfifo b.py .gitignore").returncode == 0
    assert scan(sandbox) == [["folders", "1"]]


def test_running_out_of_time_is_reported(sandbox):
    assert "the source scan stopped" in " ".join(scan(sandbox, limit=0)[1])


def test_needs_lists_a_wrapped_program(sandbox):
    sandbox.write({"requirements.txt": "", "app.py": CALL.format("frob")})
    [need] = [need for need in sandbox.needs() if need["subject"] == "frob"]
    assert (need["kind"], need["source"]) == ("tool", {"file": "app.py", "line": 2})
