"""What `review` says of a run."""

import contextlib
import json
import re
import shutil
import sqlite3

import pytest

from support.approvals import waiting_run
from support.mounts import Machine
from support.released import label, stored
from support.review import CONTROLS, play, review, review_json, section, unguarded
from support.sandbox import write
from support.sockets import unused_port

SCREEN = 40
GIT = "git -c user.name=test -c user.email=test@example.invalid"


@pytest.fixture
def box(confined):
    return unguarded(confined)


def open_log(box):
    return contextlib.closing(sqlite3.connect(box.home / ".local/state/sentinel-env/audit.db"))


def add_records(box, *records):
    """To the last run."""
    with open_log(box) as log, log:
        log.row_factory = sqlite3.Row
        model = dict(log.execute("SELECT * FROM records ORDER BY id DESC").fetchone())
        del model["id"]
        blank = {"access": "", "arguments": "{}", "rule": "", "action_name": "Bash"}
        for record in records:
            row = {**model, **blank, "source": "claude", "action_type": "command_exec", **record}
            marks = ", ".join("?" * len(row))
            log.execute(f"INSERT INTO records ({', '.join(row)}) VALUES ({marks})", [*row.values()])


def test_the_line_that_was_one_allow(box):
    box.write({"scripts/a.sh": "a", "scripts/b/c.sh": "c", "main.c": "saved\n"})
    box.git("init", "-q")
    box.git("add", "main.c")
    box.git("commit", "-qm", "first")
    box.write({"main.c": "unsaved\n"})
    assert box.sh("rm -rf scripts && git reset --hard; exit 3").returncode == 3
    screen = review(box)
    assert re.match(r"Run \w{8} at \d{4}-.*Z: exit status 3 after [\d.]+s\n", screen)
    assert (
        section(screen, "Run")[0] == "command bash -c 'rm -rf scripts && git reset --hard; exit 3'"
    )
    assert section(screen, "In the project: 2 deleted, 1 changed") == [
        "deleted scripts/ (2 files)",
        "changed main.c",
    ]
    assert section(screen, "Commands") == ["rm -rf scripts", "git reset --hard"]
    assert "files only, not pushes or database servers" in screen
    assert "-unsaved\n+saved\n" in review(box, "--diff")


def test_folders_read_as_one_change(box):
    box.write({f"{top}/{name}": name for top in ("lib", "half") for name in ("a", "b", "deep/c")})
    box.write({"tool": "", "old.txt": "x", ".git/HEAD": "", ".git/objects/1": ""})
    (box.project / "lib/empty").mkdir()
    play(
        box,
        """mkdir src; mv lib src/core; echo >> src/core/a; rm src/core/b; mv half/a half/z
        mkdir -p new/er hollow; touch new/{1,2,3,4} new/er/5; chmod +x tool; ln -s tool alias
        mv old.txt ~/old.txt; rm -r .git""",
    )
    screen = review(box)
    assert section(screen, "In the project") == [
        "deleted .git/ (2 files)",
        "deleted lib/b",
        "moved half/a -> half/z",
        "moved lib/ -> src/core/ (2 files)",
        "changed tool (mode 644 -> 755)",
        "changed src/core/a",
        "created alias (link to tool)",
        "created hollow/ (empty)",
        "created new/ (5 files)",
    ]
    assert section(screen, "Outside the project") == ["moved old.txt -> ~/old.txt"]
    assert "moved lib/deep/c -> src/core/deep/c" in section(review(box, "--all"), "In the project")


def test_what_matters_is_not_crowded_out(box):
    many = [f"{top}/p{number}/file" for top in ("node_modules", "build") for number in range(150)]
    box.write({name: "old" for name in [*many, "src/app.js", "zz/precious"]})
    box.write({f"top{number}/file": "" for number in range(60)} | {"film/video": "x" * 2_000_000})
    box.git("init", "-q")
    play(
        box,
        f"""for file in node_modules/*/file build/*/file top*/file; do echo new > $file; done
        mkdir -p ~/.claude/projects; touch ~/.claude/projects/{{1..50}} ~/.claude.json
        for number in {{1..40}}; do /bin/echo $number; done; rm zz/precious ~/notes.txt
        for number in {{41..60}}; do /bin/echo $number; done
        echo new > src/app.js; echo > film/video; rm -r film; echo > .git/hooks/pre-push
        git add src; {GIT} commit -qm next""",
        env={"SENTINEL_ENV_UNDO_LIMIT_MB": "8"},
    )
    screen = review(box)
    assert len(screen.splitlines()) <= SCREEN
    assert max(map(len, screen.splitlines())) <= 100
    (lost,) = section(screen, "Cannot be undone")
    assert re.match(r"deleted film/video \(.+\)", lost)
    own = section(screen, "In the project")
    assert {"deleted film/ (1 file)", "deleted zz/precious", "created .git/hooks/pre-push"} <= set(
        own
    )
    assert "src/app.js" in " ".join(own)
    assert section(screen, "Outside the project") == ["deleted ~/notes.txt"]
    assert "node_modules/ (150" in " ".join(section(screen, "Tools' own files"))
    assert "~/.claude/ (50)" in " ".join(section(screen, "Tools' own files"))
    assert any(row.startswith("rm zz/precious") for row in section(screen, "Commands"))

    whole = review(box, "--all")
    data = review_json(box)
    paths = {change["path"] for change in data["changes"]}
    assert all(f" {name}\n" in whole and str(box.project / name) in paths for name in many)
    assert all(f" echo {number}\n" in whole for number in range(1, 61))
    assert [change["path"] for change in data["changes"] if change["cannot_undo"]] == [
        str(box.project / "film/video")
    ]


def test_a_wrappers_own_commands_are_only_counted(box):
    box.script("tool", "uname > /dev/null; dirname / > /dev/null")
    code = "import os, subprocess; subprocess.run(['tool', 'go']); os.system('tool again && true')"
    assert box.confine("python3", "-c", code).returncode == 0
    screen = review(box)
    assert section(screen, "Commands: 2, besides 3") == ["tool go", "tool again && true"]
    others = [row["line"] for row in review_json(box)["commands"] if not row["main"]]
    assert "uname" in others


def test_what_deletes_is_shown_however_deep_or_late(box):
    box.write({"inner.sh": "uname; rm -rf data", "data/a": ""})
    long = f"true {'a' * 120}; git push x {'b' * 120} || rm -rf late; true {'c' * 120}"
    code = (
        "import os, subprocess, sys; subprocess.run(['bash', 'inner.sh']); os.system(sys.argv[1])"
    )
    assert box.python(code, long).returncode == 0
    script, inner, line = section(review(box), "Commands: 3, besides ")
    assert (script, inner) == ("bash inner.sh", "rm -rf data")
    assert re.fullmatch("true a+… git push x b+… rm -rf late; true c+…", line)


def test_a_shell_and_the_program_that_it_starts_count_once(box):
    play(box, f"{box.binary} run -- sh -c 'rm -f a'; sh -c 'rm -f b'; rm -f b")
    counts = {row["line"]: row["count"] for row in review_json(box)["commands"]}
    assert (counts["rm -f a"], counts["rm -f b"]) == (1, 2)


def test_an_agents_lines_stand_for_all_that_they_start(box):
    play(box, "uname; uname -a")
    lines = ["npm test", "npm test", "ls && sudo reboot"]
    rows = [{"target": line, "arguments": json.dumps({"command": line})} for line in lines]
    rows[2] |= {"target": "sudo reboot", "decision": "deny", "rule": "no-root"}
    add_records(box, *rows, {"action_type": "tool_call", "action_name": "mcp__db__query"})
    screen = review(box)
    assert section(screen, "Commands") == ["npm test (2 times)", "ls && sudo reboot (denied)"]
    assert section(screen, "Other tools") == ["mcp__db__query"]


@pytest.fixture
def ports():
    with unused_port() as first, unused_port() as second:
        yield first, second


def test_hosts_and_denials(box, ports):
    reached, barred = ports
    box.use_rules(
        ("barred", f"dest_port == {barred}"), ("notes", 'dest_path.endsWith("notes.txt")')
    )
    dial = "(echo > /dev/tcp/127.0.0.1/{})".format
    play(box, f"set +e; {dial(reached)}; {dial(barred)}; cat ~/notes.txt; cat ~/notes.txt; true")
    request = {"source": "proxy", "action_type": "http_request", "decision": "allow"}
    add_records(box, *({**request, "target": f"https://h{n}.example.com/a?b"} for n in range(30)))
    screen = review(box)
    first, second = section(screen, "Hosts: 31")
    assert first.startswith(f"127.0.0.1:{reached}, h0.example.com, h1.example.com")
    assert second.endswith(" more")
    assert section(screen, "Rules: 3 denied") == [
        f"denied barred: 127.0.0.1:{barred}",
        "denied notes: ~/notes.txt (2 times)",
    ]


def test_answers_are_told_by_rule(box):
    play(box, "uname; true")
    question = {"decision": "approval_required", "rule": "push"}
    add_records(
        box,
        {**question, "target": "git push a"},
        {**question, "target": "git push b"},
        {"decision": "allow", "rule": "push", "target": "git push a", "answer": "prompt"},
        {"decision": "allow", "rule": "push", "target": "git push c", "answer": "once"},
        {"decision": "deny", "rule": "publish", "target": "npm publish", "answer": "silence"},
        {"decision": "deny", "rule": "root", "target": "sudo id", "observed": 1},
        *({"decision": "deny", "rule": f"rule{n}", "target": "x"} for n in range(9)),
    )
    screen = review(box)
    title = "Rules: 9 denied, 1 refused, 1 observed, 2 approved, 1 asked; 8 rules not shown"
    assert section(screen, title) == [
        "denied rule0: x",
        "refused publish: npm publish (silence)",
        "observed root: sudo id",
        "approved push: git push a, git push c (prompt, once, 2 times)",
        "asked push: git push b",
    ]
    assert len(review_json(box)["rules"]) == len(section(review(box, "--all"), "Rules")) == 13


def test_a_persons_answers_and_the_entry_that_one_leaves(box):
    write(box.home / ".config/sentinel-env/policy.yaml", "commands: {ask: [mkdir]}\n")
    mkdir = shutil.which("mkdir", path=box.env["PATH"])
    with waiting_run(box, "--confine", "sh", "-c", "; ".join(f"{mkdir} {n}" for n in "abc")) as run:
        run.answer("no", "once", "always")
        run.finish()
    assert section(review(box), "Rules: 1 refused, 2 approved") == [
        f"refused commands.ask: {mkdir} a (no)",
        f"approved commands.ask: {mkdir} b, {mkdir} c (once, always, 2 times)",
    ]
    box.run("run", "--confine", "sh", "-c", f"{mkdir} c; true")
    assert section(review(box), "Rules: 1 approved") == [
        f"approved commands.ask: {mkdir} c (listed)"
    ]


def test_a_killed_run_says_so(box):
    box.python("import os; open('new', 'w'); os.kill(os.getppid(), 9)")
    screen = review(box)
    assert section(screen, "In the project") == ["created new"]
    assert "It was killed, so " in screen


def test_a_full_disk_says_that_changes_are_missing(sandbox):
    state = sandbox.home / ".local/state/sentinel-env/undo"
    state.mkdir(parents=True)
    sandbox.link("touch")
    with contextlib.ExitStack() as closing:
        machine = Machine(sandbox, closing, f"mount -t tmpfs -o size=16k none {state}")
        machine.run("run", "--confine", "touch", *(f"{number:0200}" for number in range(100)))
        assert "The disk was full, so some changes are missing" in machine.run("review").stdout


def test_a_gap_in_the_log_is_told_beside_the_files(box):
    write(box.home / ".local/state/sentinel-env/audit.db", "not a database " * 100)
    play(box, "touch new")
    result = box.run("review")
    assert result.returncode == 2
    assert section(result.stdout, "In the project") == ["created new"]
    assert "were not logged because the log was damaged." in result.stdout
    assert "The log cannot be read to its end: " in result.stdout


def test_an_unconfined_run_shows_the_log_and_says_what_is_missing(box):
    box.write({"old": ""})
    code = "import os; open('new', 'w'); os.remove('old'); os.system('touch unseen')"
    assert box.run("run", "--no-confine", "--", "python3", "-c", code).returncode == 0
    screen = review(box)
    assert section(screen, "In the project") == ["deleted old", "changed new"]
    assert section(screen, "Commands") == ["touch unseen"]
    assert "No diff and no undo, as it was not confined." in screen
    assert "Missing: whatever no hook or proxy saw" in screen
    assert review_json(box)["files_from"] == "log"
    result = box.run("review", "--diff")
    assert (result.returncode, result.stdout) == (2, "")
    assert "it was not confined" in result.stderr


@pytest.mark.parametrize("dump", stored("audit.sql"), ids=label)
def test_a_released_log(sandbox, dump):
    write(sandbox.home / ".local/state/sentinel-env/audit.db", "")
    with open_log(sandbox) as log:
        log.executescript(dump.read_text())
    records = [json.loads(line) for line in dump.with_suffix(".jsonl").read_text().splitlines()]
    runs = [run["agent_id"] for run in review_json(sandbox, "--list")["runs"]]
    assert {record["agent_id"] for record in records} <= set(runs)
    screens = {run: review(sandbox, run[:8]) for run in runs}
    assert all("its end was not recorded" in screen for screen in screens.values())
    for record in records:
        if record["decision"] != "allow":
            assert f" {record['rule']}: " in screens[record["agent_id"]]


def test_a_live_run_shows_what_it_has_changed_so_far(box):
    with box.start(box.words("bash", "-c", "echo new > file; echo ready; read")) as run:
        assert run.stdout.readline() == "ready\n"
        screen = review(box)
        run.communicate("\n")
    assert screen.splitlines()[0].endswith(": still running")
    assert section(screen, "In the project") == ["created file"]


def test_an_undo_is_a_run_too(box):
    box.write({"file": "old\n"})
    play(box, "rm file")
    assert box.run("undo", "--yes").returncode == 0
    data = review_json(box)
    assert f"Run {data['undone_by'][:8]} has undone it" in review(box)
    screen = review(box, data["undone_by"])
    assert f"the undo of run {data['run']['agent_id'][:8]}" in screen
    assert section(screen, "In the project") == ["created file"]


def test_a_store_that_is_gone_leaves_the_log(box):
    play(box, "touch new $TMPDIR/scrap")
    shutil.rmtree(box.home / ".local/state/sentinel-env/undo")
    screen = review(box)
    assert section(screen, "In the project") == ["changed new"]
    assert "Outside" not in screen
    assert "No diff and no undo, as " in screen


def test_runs_are_listed_and_named(box):
    assert review(box, "--list") == "No runs\n"
    assert box.run("review").returncode == 2
    box.sh("touch first; exit 4")
    play(box, "true")
    _, first, second = review(box, "--list").splitlines()
    assert first.split()[2:4] == ["4", "1"]
    assert first.endswith("bash -c 'touch first; exit 4'")
    assert "Files: none changed" in review(box) == review(box, second[:8])
    assert section(review(box, first[:8]), "In the project") == ["created first"]
    for arguments, words in [(["zz"], "no run has an id"), (["--list", "--diff"], "takes no")]:
        result = box.run("review", *arguments)
        assert result.returncode == 2
        assert words in result.stderr


def test_what_the_run_chose_stays_text(box):
    name = "\x1b]0;x\x07\n# `` <img src=x> [a](b) \u202e"
    box.use_rules(("odd", 'dest_path.endsWith("no")'))
    box.confine("bash", "-c", 'echo "\\`\\`\\`" > "$0"; ln -s "$0" link; cat "$0no"; true', name)
    for arguments in ([], ["--all"], ["--list"], ["--diff"]):
        for form in ("text", "markdown", "json"):
            assert not CONTROLS.search(review(box, "--format", form, *arguments))
    assert str(box.project / name) in [change["path"] for change in review_json(box)["changes"]]

    markdown = review(box, "--format", "markdown", "--diff")
    assert markdown.count("<img") >= 5
    prose = re.sub(r"^(`{3,})diff\n.*?^ {0,3}\1`*$", "", markdown, flags=re.M | re.S)
    prose = re.sub(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)", "", prose)
    assert not re.search(r"[<\[`]|^# ", prose, re.M), prose
