import concurrent.futures
import contextlib
import csv
import fcntl
import io
import json
import os
import pwd
import socket
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest

from support.gate import eventually, policy
from support.launch import records
from support.released import stored
from support.sandbox import BINARY, system_program, write

HERE = (pwd.getpwuid(os.geteuid()).pw_name, socket.gethostname())

CLIENT = """
for body; do
    "$CURL" -sS --noproxy '*' -H "Authorization: Bearer $SENTINELGATE_API_KEY" -d "$body" \
        "$SENTINELGATE_SERVER_ADDR/admin/api/v1/policy/evaluate"
done
"""


def reading(path):
    action = {"action_type": "file_access", "action_name": "open", "access": "read"}
    return {**action, "arguments": {"path": path}}


@pytest.fixture
def act(sandbox, policy_file):
    """One run that asks the gate about each action."""
    client = sandbox.script("client", CLIENT)

    def act(*actions, options=(), env=None):
        env = {"CURL": str(system_program("curl")), **(env or {})}
        return sandbox.run("run", *options, "--", client, *map(json.dumps, actions), env=env)

    return act


def targets(sandbox, *options):
    return [record["target"] for record in records(sandbox, *options)]


def change(log, statement):
    with contextlib.closing(sqlite3.connect(log)) as database, database:
        database.execute(statement)


def test_before_any_run_there_is_nothing_to_show_and_nothing_is_created(sandbox):
    assert sandbox.run("audit").stdout == "No actions to show.\n"
    assert list(sandbox.home.iterdir()) == []


def test_it_shows_the_last_run_unless_asked_for_more(sandbox, act, log):
    act(reading("/a"), reading("/a.env"))
    act(reading("/b"), reading("/b.env"))
    assert targets(sandbox) == ["/b", "/b.env"]
    assert targets(sandbox, "--all") == ["/a", "/a.env", "/b", "/b.env"]
    assert targets(sandbox, "--all", "--denied") == ["/a.env", "/b.env"]
    change(log, "UPDATE records SET time_us = time_us - 7200000000 WHERE target = '/a'")
    assert targets(sandbox, "--since", "90m") == ["/a.env", "/b", "/b.env"]
    assert targets(sandbox, "--since", "2999-01-01") == []
    assert sandbox.run("audit", "--since", "soon").returncode == 2
    act()
    assert targets(sandbox) == []
    assert {file.stat().st_mode & 0o777 for file in log.parent.glob("audit.db*")} == {0o600}


def test_a_record_has_the_documented_fields(sandbox, act):
    act(reading("/srv/.env"))
    (record,) = records(sandbox)
    assert time.strptime(record["time"], "%Y-%m-%dT%H:%M:%S.%fZ")
    assert len(record["agent_id"]) == 36
    expected = {"source": "sdk", "action_type": "file_access", "action_name": "open"}
    expected |= {"access": "read", "target": "/srv/.env", "arguments": {"path": "/srv/.env"}}
    assert record.items() >= {**expected, "decision": "deny", "rule": "no-env"}.items()


def test_no_rule_is_suggested_where_none_would_work(sandbox, act):
    broken = {"action_type": "command_exec", "action_name": "x", "command_line": "echo 'a"}
    act(reading("/srv/MARKER-value/.env"), broken, env={"SHOP_TOKEN": "MARKER-value"})
    assert sandbox.run("audit").stdout.endswith("0 allowed, 2 denied\n")


def test_the_text_shows_a_repeated_read_once_and_a_listing_as_such(sandbox, act, log):
    act(reading("/a"), reading("/a"), {**reading("/a"), "action_name": "listdir"})
    change(log, "UPDATE records SET time_us = (SELECT min(time_us) FROM records)")
    lines = [
        line.split()[3:] for line in sandbox.run("audit").stdout.splitlines() if " sdk " in line
    ]
    assert lines == [["read", "/a"], ["list", "/a"]]
    assert len(records(sandbox)) == 3


def test_observed_actions_go_ahead_and_join_the_history(sandbox, act, policy_file):
    rules = policy(("after", "session_write_count > 0"), ("no-tee", 'dest_command == "tee"'))
    write(policy_file, rules)
    lines = ["tee a", "ls", "echo 'a"]
    actions = [
        {"action_type": "command_exec", "action_name": "x", "command_line": x} for x in lines
    ]
    act(*actions, options=["--observe"])
    seen = [(record["rule"], record["observed"]) for record in records(sandbox)]
    assert seen == [("no-tee", True), ("after", True), ("unreadable-request", True)]
    assert "3 allowed, 0 denied, 3 would have been denied\n" in sandbox.run("audit").stdout


@pytest.mark.parametrize("options", [[], ["--observe"]])
def test_run_and_audit_give_one_count(sandbox, act, policy_file, options):
    asking = ("ask", 'dest_path == "/ask"', "approval_required")
    write(policy_file, policy(("no-env", 'dest_path.endsWith(".env")'), asking))
    actions = [reading("/a")] * 3 + [reading("/.env")] + [{**reading("/ask"), "can_ask": True}] * 2
    counts = "3 allowed, 1 denied, 2 left to the agent to ask"
    if options:
        counts = "6 allowed, 0 denied, 3 would have been denied"
    assert f"sentinel-env: {counts};" in act(*actions, options=options).stderr
    assert f"\nShown: {counts}\n" in sandbox.run("audit").stdout


@pytest.mark.parametrize(
    ("source", "kind", "name", "arguments", "shown"),
    [
        (
            "claude",
            "tool_call",
            "mcp__fs__read_file",
            {"path": "/a"},
            "call mcp__fs__read_file: /a",
        ),
        ("claude", "tool_call", "mcp__db__query", {}, "call mcp__db__query"),
        ("claude", "file_access", "Grep", {"path": "/a"}, "read Grep: /a"),
        ("claude", "file_access", "Read", {"path": "/a"}, "read /a"),
        ("python", "tool_call", "search", {}, "call search"),
        ("python", "tool_call", "get", {"url": "http://a.test/"}, "call get: http://a.test/"),
        ("python", "file_access", "open", {"path": "/a"}, "read /a"),
        ("node", "tool_call", "read_file", {"path": "/.env"}, "read read_file: /.env (matched"),
    ],
)
def test_a_tool_is_named_where_that_adds_something(
    sandbox, act, policy_file, source, kind, name, arguments, shown
):
    write(policy_file, policy(("r", 'action_type == "file_access" && dest_path == "/.env"')))
    action = {"action_type": kind, "action_name": name, "arguments": arguments, "source": source}
    act({**action, "access": "read"})
    words = sandbox.run("audit").stdout.splitlines()[3].split()
    assert " ".join(words[2:]).removesuffix(" rule r)") == f"{source} {shown}"


def test_the_tool_that_was_running_is_shown_in_every_format(sandbox, act):
    act(reading("/a"), {**reading("/a"), "in_tool": "=look\x1b"})
    assert [record["in_tool"] for record in records(sandbox)] == ["", "=look\x1b"]
    rows = csv.DictReader(io.StringIO(sandbox.run("audit", "--format", "csv").stdout))
    assert [row["in_tool"] for row in rows] == ["", "'=look\\x1b"]
    lines = sandbox.run("audit").stdout.splitlines()[3:5]
    assert [line.partition("/a")[2] for line in lines] == ["", "  [in =look\\x1b]"]


def test_the_first_release_can_share_the_log(sandbox, act, log):
    """It refuses another format, and names the columns that it knows."""
    with contextlib.closing(sqlite3.connect(write(log, ""))) as released:
        released.executescript(stored("audit.sql")[0].read_text())
        released.executescript(f"UPDATE records SET time_us = {int(time.time() * 1e6)}")
        known = ", ".join(row[1] for row in released.execute("PRAGMA table_info(records)"))[4:]
        copying = f"INSERT INTO records ({known}) SELECT {known} FROM records LIMIT 1"
        before = [record["in_tool"] for record in records(sandbox, "--all")]
        assert {(each["user"], each["host"]) for each in records(sandbox, "--all")} == {HERE}
        released.execute(copying)  # prepared before the columns are added, and used again after
        released.commit()
        act({**reading("/a"), "in_tool": "look"})
        released.execute(copying)
        released.commit()
        assert released.execute("PRAGMA user_version").fetchone() == (1,)
    assert before and not any(before)
    after = records(sandbox, "--all")
    assert [record["in_tool"] for record in after] == [*before, "", "look", ""]
    assert {(record["user"], record["host"]) for record in after} == {HERE}


def test_columns_are_added_while_the_first_release_writes(sandbox, act, log):
    with contextlib.closing(sqlite3.connect(write(log, ""), check_same_thread=False)) as released:
        released.executescript(stored("audit.sql")[0].read_text() + "PRAGMA journal_mode = WAL;")
        released.executescript(f"UPDATE records SET time_us = {int(time.time() * 1e6)}")
        known = ", ".join(row[1] for row in released.execute("PRAGMA table_info(records)"))[4:]
        before = targets(sandbox, "--all")
        written = []
        with concurrent.futures.ThreadPoolExecutor() as pool:
            runs = [
                pool.submit(act, reading(path), options=["--fail-mode=closed"])
                for path in ("/a", "/b", "/c")
            ]
            while not all(run.done() for run in runs):
                with released:
                    released.execute(
                        f"INSERT INTO records ({known}) SELECT {known} FROM records LIMIT 1"
                    )
                    time.sleep(0.002)
                written.append(before[0])
                time.sleep(0.002)
    assert written and sorted(targets(sandbox, "--all")) == sorted(
        [*before, *written, "/a", "/b", "/c"]
    )


def test_a_column_that_another_run_added_meanwhile_is_not_added_again(sandbox, act, log):
    act()
    lock = os.open(log.parent, os.O_RDONLY)
    with contextlib.closing(sqlite3.connect(log)) as other:
        other.execute("ALTER TABLE records DROP COLUMN host")
        fcntl.flock(lock, fcntl.LOCK_EX)
        run = sandbox.start([BINARY, "run", "--quiet", "--", system_program("true")])
        descriptors = Path(f"/proc/{run.pid}/fd")
        eventually(lambda: {log, log.parent} <= {each.resolve() for each in descriptors.iterdir()})
        other.execute("ALTER TABLE records ADD COLUMN host TEXT NOT NULL DEFAULT ''")
    os.close(lock)
    assert run.communicate() == ("", "")


def test_a_rule_named_like_a_secret_keeps_its_description(sandbox, act, policy_file):
    rule = {"name": "api-token", "description": "ask first", "condition": "true", "action": "deny"}
    write(policy_file, {"policies": [{"name": "mine", "rules": [rule]}]})
    act(reading("/a"))
    assert [each["reason"] for each in records(sandbox)] == ["matched rule api-token: ask first"]


def test_secrets_and_file_contents_never_reach_the_disk(sandbox, act, log):
    request = {
        "url": "https://me:MARKER@example.test/?token=MARKER",
        "headers": {"Authorization": "MARKER"},
    }
    act(
        {"action_type": "http_request", "action_name": "GET", "arguments": request},
        {
            "action_type": "command_exec",
            "action_name": "x",
            "argv": ["x", "--password", "a MARKER"],
        },
        {"action_type": "command_exec", "action_name": "x", "command_line": "x --token 'a MARKER'"},
        {"action_type": "tool_call", "action_name": "w", "arguments": {"content": "MARKER"}},
        reading("/srv/MARKER-from-a-variable"),
        env={"SHOP_TOKEN": "MARKER-from-a-variable"},
    )
    assert len(records(sandbox)) == 5
    assert "MARKER" not in json.dumps(records(sandbox))


def test_what_an_agent_wrote_stays_text(sandbox, act):
    name = '=cmd|"x",\n\x1b[2J'
    act({"action_type": "tool_call", "action_name": name})
    (row,) = csv.DictReader(io.StringIO(sandbox.run("audit", "--format", "csv").stdout))
    assert row["action_name"] == '\'=cmd|"x",\\n\\x1b[2J'
    assert records(sandbox)[0]["action_name"] == name
    assert "\x1b" not in sandbox.run("audit").stdout


def test_follow_shows_later_runs(sandbox, act):
    act(reading("/before"))
    command = [BINARY, "audit", "--follow", "--format", "jsonl"]
    with subprocess.Popen(command, env=sandbox.env, stdout=subprocess.PIPE) as follower:
        try:
            assert json.loads(follower.stdout.readline())["target"] == "/before"
            act(reading("/after"))
            assert json.loads(follower.stdout.readline())["target"] == "/after"
        finally:
            follower.kill()


@pytest.mark.parametrize(
    "ageing",
    [
        "UPDATE records SET time_us = time_us - 91 * 86400000000 WHERE target = '/old'",
        "UPDATE records SET id = 2048 * 1000 - 1 WHERE target = '/kept'",
    ],
)
def test_old_and_surplus_records_are_dropped(sandbox, act, log, ageing):
    act(reading("/old"), reading("/kept"))
    change(log, ageing)
    act(reading("/new"))
    assert targets(sandbox, "--all") == ["/kept", "/new"]


def test_a_damaged_log_is_reported_kept_and_follows_the_fail_mode(sandbox, act, log):
    damage = write(log, "not a database " * 100).read_bytes()
    result = sandbox.run("audit")
    assert result.returncode == 2 and f"{log}: the audit log is damaged" in result.stderr
    allowed = act(reading("/a"))
    assert '"decision":"allow"' in allowed.stdout and "damaged" in allowed.stderr
    assert '"decision":"allow"' not in act(reading("/a"), options=["--fail-mode=closed"]).stdout
    assert log.read_bytes() == damage


def test_a_log_from_a_later_release_is_refused(sandbox, act, log):
    act(reading("/a"))
    change(log, "PRAGMA user_version = 99")
    result = sandbox.run("audit")
    assert result.returncode == 2 and "format 99" in result.stderr


def test_a_run_is_chosen_by_the_start_of_its_id(sandbox, act, log):
    for path in ("/a", "/b", "/c"):
        act(reading(path), reading(f"{path}.env"))
    for number, name in enumerate(["ab-1", "ab-2", "cd-3"], start=1):
        change(log, f"UPDATE runs SET agent_id = '{name}' WHERE id = {number}")
        change(log, f"UPDATE records SET agent_id = '{name}' WHERE (id + 1) / 2 = {number}")
    assert targets(sandbox, "--run", "ab-1") == ["/a", "/a.env"]
    assert targets(sandbox, "--run", "c", "--denied") == ["/c.env"]
    assert sandbox.run("audit", "--run", "ab-2").stdout.startswith("Run ab-2, ")
    for options, told in [
        (["ab"], "several runs, such as ab-1 and ab-2"),
        (["b"], "no run 'b'"),
        ([""], "needs the start"),
        (["c", "--all"], "cannot be used together"),
    ]:
        result = sandbox.run("audit", "--run", *options)
        assert (result.returncode, result.stdout) == (2, "") and told in result.stderr


def test_following_one_run_keeps_to_it(sandbox, machine):
    here = machine()
    followed, other = here.begin(), here.begin()
    followed.read("/first")
    wanted = records(sandbox, "--all")[0]["agent_id"]
    follower = here.start("audit", "--follow", "--format", "jsonl", "--run", wanted)
    assert json.loads(follower.stdout.readline())["target"] == "/first"
    for path in ("/second", "/third"):
        other.read("/other")
        followed.read(path)
        assert json.loads(follower.stdout.readline())["target"] == path


def test_records_and_runs_name_the_account_and_the_host(sandbox, act, log):
    act(reading("/a"), env={"USER": "other", "LOGNAME": "other", "HOSTNAME": "other"})
    assert [(each["user"], each["host"]) for each in records(sandbox)] == [HERE]
    with contextlib.closing(sqlite3.connect(log)) as database:
        for table in ("records", "runs"):
            assert database.execute(f"SELECT user, host FROM {table}").fetchall() == [HERE]
    change(log, "UPDATE records SET user = 'ann', host = 'far', answer = 'once'")
    assert sandbox.run("audit", "--format", "csv").stdout.endswith(',"once","ann","far"\n')
    assert "/a  [answer: once]\n" in sandbox.run("audit").stdout


def test_the_end_of_a_run_is_stored_unless_the_log_is_locked(sandbox, machine, log):
    assert sandbox.run("run", "--", system_program("sh"), "-c", "exit 3").returncode == 3
    run = machine().begin()
    run.read("/a")
    with contextlib.closing(sqlite3.connect(log)) as database:
        database.execute("BEGIN IMMEDIATE")
        run.end()
        ends = database.execute("SELECT ended_us > started_us, exit_status FROM runs").fetchall()
    assert ends == [(1, 3), (0, 0)]
