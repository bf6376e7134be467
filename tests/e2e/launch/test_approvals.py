"""`run --wait-for-approval` and `approve`, with hooks and the proxy alone."""

import contextlib
import json
import shlex
import signal
import stat

import pytest

from support.agent_hooks import ruling, shell_payload
from support.approvals import answers, open_questions, waiting_run
from support.gate import EVALUATE, policy
from support.launch import Terminal, records
from support.policy import install
from support.sandbox import BINARY, write
from support.servers import Certificates, Origin
from support.team_server import VERSIONS, TeamServer

ASK_FILES = policy(("ask-first", 'dest_path.contains("/asked")', "approval_required"))
WRITE = """
import sys
for name in sys.argv[1:]:
    try:
        open(name, "a").write("x")
    except PermissionError as error:
        print(error.strerror, flush=True)
"""
NODE_WRITE = "try { fs.writeFileSync('asked', 'x') } catch (error) { console.log(error.message) }"
WRITERS = {"python": ["python3", "-c", WRITE, "asked"], "node": ["node", "-e", NODE_WRITE]}


@pytest.fixture
def shop(sandbox):
    sandbox.link("python3", "node", "curl", "sh", "env", "touch")
    sandbox.policy = write(sandbox.home / ".config/sentinel-env/policy.yaml", ASK_FILES)
    return sandbox


@pytest.fixture
def origin(shop):
    with contextlib.closing(Origin(shop.root)) as server:
        server.curl = f"curl -s --noproxy '' localhost:{server.port}"
        yield server


def writing(shop, *names):
    return waiting_run(shop, "python3", "-c", WRITE, *names)


def test_each_answer_has_its_effect_and_is_logged(shop):
    with writing(shop, *["asked"] * 5, "asked-too") as run:
        assert not (shop.project / "asked").exists()
        asked = run.answer("once", "no", "run", "no")
        output, notices = run.finish()
    assert (shop.project / "asked").read_text() == "xxxx"
    assert not (shop.project / "asked-too").exists()
    assert output.count("the user said no") == 2
    assert asked[0]["action"] == f"write {shop.project}/asked"
    assert (asked[0]["rule"], asked[0]["source"]) == ("ask-first", "python")
    assert f"python is waiting to {asked[0]['action']} (rule ask-first)" in notices
    assert all(question["id"] in notices for question in asked)
    log = records(shop)
    assert answers(log) == [
        ("allow", "once"),
        ("deny", "no"),
        *[("allow", "run")] * 3,
        ("deny", "no"),
    ]
    assert {record["rule"] for record in log if record["answer"]} == {"ask-first"}
    assert f"{len(log) - 2} allowed, 2 denied;" in notices


@pytest.mark.parametrize("runtime", WRITERS)
def test_silence_is_a_denial(shop, runtime):
    result = shop.run("run", "--wait-for-approval", "100ms", *WRITERS[runtime])
    assert "nobody answered in time" in result.stdout
    assert not (shop.project / "asked").exists()
    assert answers(records(shop)) == [("deny", "silence")]


def test_without_the_flag_nobody_is_asked(shop):
    result = shop.run("run", *WRITERS["python"])
    assert "nobody can be asked" in result.stdout
    assert "waiting" not in result.stderr
    assert answers(records(shop)) == []


@pytest.mark.parametrize("unset", [[], ["-u", "SENTINELGATE_CHANNELS"]], ids=["channel", "http"])
@pytest.mark.parametrize("runtime", WRITERS)
def test_losing_the_gate_meanwhile_does_not_fail_open(shop, runtime, unset):
    line = shlex.join(["env", *unset, *WRITERS[runtime]])
    with waiting_run(shop, "sh", "-c", f"{line}; :") as run:
        run.questions()
        run.process.kill()
        assert "lost while it waited" in run.finish()[0]
    assert not (shop.project / "asked").exists()


def test_a_question_ends_with_its_run(shop):
    line = shlex.join(WRITERS["python"])
    with waiting_run(shop, "sh", "-c", f"{line} & read -r _") as run:
        [question] = run.questions()
        assert "denied by sentinel-env" in run.finish()[0]
    assert not (shop.project / "asked").exists()
    assert answers(records(shop)) == [("deny", "silence")]
    late = shop.run("approve", question["id"])
    assert (late.returncode, late.stdout) == (1, "")


def test_only_that_request_waits_and_an_answer_for_the_run_settles_its_like(shop, origin):
    install(shop, policy(("ask", 'dest_path.startsWith("/asked")', "approval_required")))
    line = f"for n in 1 2 3; do {origin.curl}/asked$n & done; read -r _; {origin.curl}/free; wait"
    with waiting_run(shop, "sh", "-c", line) as run:
        first = run.questions(3)[0]
        assert first["program"].endswith("/curl") and first["source"] == "proxy"
        run.go_on()
        run.process.stdout.read(1)
        assert origin.paths == ["/free"]
        assert shop.run("approve", first["id"], "--for", "run").returncode == 0
        run.finish()
    assert sorted(origin.paths) == ["/asked1", "/asked2", "/asked3", "/free"]


def test_once_holds_for_a_tunnel_and_the_first_request_in_it(shop):
    install(shop, "network: {ask: [localhost]}")
    certificates = Certificates(shop.root)
    tls = certificates.context("server", "DNS:localhost")
    with contextlib.closing(Origin(shop.root, tls)) as origin:
        options = ["--inspect-tls", "--ca-cert", certificates.authority]
        curl = ["curl", "-s", "--noproxy", "", f"{origin.url}/a", f"{origin.url}/b"]
        with waiting_run(shop, *options, *curl) as run:
            asked = run.answer("once", "no")
            run.finish()
    assert asked[1]["action"] == f"GET {origin.url}/b"
    assert origin.paths == ["/a"]


def test_an_approved_name_does_not_open_a_denied_address(shop, origin):
    install(shop, "network: {ask: [shop.localhost], deny: [127.0.0.0/8, '::1/128']}")
    line = origin.curl.replace("localhost", "shop.localhost")
    with waiting_run(shop, "sh", "-c", line) as run:
        run.answer("once")
        assert json.loads(run.finish()[0])["rule"] == "network.deny"
    assert origin.paths == []


def test_a_client_that_gives_up_takes_its_question_with_it(shop, origin):
    install(shop, "network: {ask: [localhost]}")
    with waiting_run(shop, "sh", "-c", f"{origin.curl} & read -r _; kill $!; read -r _") as run:
        run.questions()
        run.go_on()
        run.questions(0)
        run.finish()
    assert answers(records(shop)) == [("deny", "silence")]


def hook_of(agent, shop, line):
    return f"echo {shlex.quote(shell_payload(agent, shop.project, line))} | {BINARY} hook {agent}"


def test_an_agent_that_cannot_ask_waits_but_not_past_its_hooks_timeout(shop):
    install(shop, "commands: {ask: [touch a, touch b]}")
    then = "python3 -c 'import os; os.system(\"touch a; touch b\")'"
    with waiting_run(
        shop, "sh", "-c", f"{hook_of('codex', shop, 'touch a; touch b')}; {then}"
    ) as run:
        [question] = run.questions()
        listed = shop.run("approve", "--list").stdout
        assert shop.run("approve", "--all").stdout == "Approved once: start touch a; touch b\n"
        output, notices = run.finish()
    assert output == ""
    assert "within 24s" in notices
    assert [covered["subject"] for covered in question["covers"]] == ["touch a", "touch b"]
    assert "codex" in listed and "commands.ask" in listed
    assert (shop.project / "a").exists() and (shop.project / "b").exists()


def test_an_agents_hook_denies_when_its_gate_is_lost_meanwhile(shop):
    install(shop, "commands: {ask: [touch]}")
    with waiting_run(shop, "sh", "-c", f"{hook_of('codex', shop, 'touch a')}; :") as run:
        run.questions()
        run.process.send_signal(signal.SIGKILL)
        assert ruling("codex", run.finish()[0])[0] == "deny"


def test_the_outer_run_asks_for_an_inner_one_which_cannot_ask_in_its_place(shop):
    inner = [BINARY, "run", "--policy", "audit-only", "--wait-for-approval", "5m"]
    assert "nobody can be asked" in shop.run("run", *inner, *WRITERS["python"]).stdout
    with waiting_run(shop, *inner, *WRITERS["python"]) as run:
        run.answer("once")
        run.finish()
    assert (shop.project / "asked").read_text() == "x"


def test_a_team_servers_question_waits_only_for_a_client_that_takes_interim_answers(shop):
    call = {"action_type": "tool_call", "action_name": "deploy", "arguments": {"to": "shop"}}
    key = '"Authorization: Bearer $SENTINELGATE_API_KEY"'
    post = f"curl -s -H {key} $SENTINELGATE_SERVER_ADDR{EVALUATE}"
    line = "; ".join(
        f"{post} -d '{json.dumps(body)}'" for body in (call, call | {"silence_ms": 9000})
    )
    with (
        contextlib.closing(TeamServer(VERSIONS[-1], shop.root / "server")) as server,
        waiting_run(shop, "--server-addr", server.url, "sh", "-c", line) as run,
    ):
        [question] = run.answer("once")
        replies = run.finish()[0].splitlines()
    assert [json.loads(reply)["decision"] for reply in replies] == ["deny", "allow"]
    assert (question["action"], question["arguments"]) == ("call deploy", '{"to":"shop"}')
    assert question["rule"] == "server:ask-first" and question["why_not_always"]


def test_a_process_of_the_run_is_turned_away(shop):
    line = f"{shlex.join(WRITERS['python'])} & read -r _; env -i HOME=$HOME {BINARY} approve --all"
    with waiting_run(shop, "sh", "-c", line) as run:
        run.questions()
        assert "a process of a run cannot answer" in run.finish()[1]
    assert not (shop.project / "asked").exists()


def test_what_is_shown_is_inert_and_has_no_secret(shop):
    install(shop, "commands: {ask: [touch]}")
    shop.env["SHOP_TOKEN"] = secret = "Zx81kQp0vT7mLw2b"
    words = "['touch', '\\x1b[2J\\n\\u202e', os.environ['SHOP_TOKEN']]"
    code = f"import os, subprocess; subprocess.run({words})"
    before = shop.policy.read_text()
    with waiting_run(shop, "python3", "-c", code) as run:
        shown = (
            json.dumps(run.questions(), ensure_ascii=False) + shop.run("approve", "--list").stdout
        )
        refused = shop.run("approve", "--all", "--for", "always")
        shown += shop.run("approve", "--all", "--deny").stdout + run.finish()[1].splitlines()[1]
    assert "[2J" in shown
    assert not any(text in shown for text in (secret, "\x1b", "\u202e"))
    assert refused.returncode == 2 and "would hold a secret" in refused.stderr
    assert shop.policy.read_text() == before


RULE = "{name: ask-first, condition: 'dest_path.contains(\"/asked\")', action: approval_required}"
RULES = f"policies:  # mine\n  - name: mine\n    rules: [{RULE}]"
LAYOUTS = {
    "no final newline": f"# Why\n{RULES}",
    "Windows": f"\ufeff{RULES}\napproved:\n# none yet\n".replace("\n", "\r\n"),
    "a list": f"approved:  # old\n- {{rule: a, host: b}}\n{RULES}\n",
    "brackets": f"approved: [{{rule: a, host: b}}]\n{RULES}\n",
    "JSON": json.dumps(ASK_FILES),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_always_adds_one_entry_and_the_next_run_does_not_ask(shop, layout):
    before = LAYOUTS[layout].encode()
    real = shop.root / "dotfiles.yaml"
    real.write_bytes(before)
    real.chmod(0o640)
    shop.policy.unlink()
    shop.policy.symlink_to(real)
    name = "asked*'\"}, #\n- é: x "
    with writing(shop, name, name) as run:
        run.answer("always")
        run.finish()
    after = real.read_bytes()
    kept = next((at for at, byte in enumerate(before) if after[at] != byte), len(before))
    assert after.endswith(before[kept:])
    assert b"\r" not in before or after.count(b"\n") == after.count(b"\r\n")
    assert shop.policy.is_symlink() and stat.S_IMODE(real.stat().st_mode) == 0o640
    assert answers(records(shop)) == [("allow", "always")] * 2

    shown = json.loads(shop.run("policy", "show", "--format", "json").stdout.splitlines()[0])
    assert str(shop.project / name) in [entry.get("write") for entry in shown["approved"]]
    again = shop.run("run", "python3", "-c", WRITE, name, "asked-other")
    assert again.stdout.count("nobody can be asked") == 1
    assert {path.name: path.read_text() for path in shop.project.iterdir()} == {name: "xxx"}


def test_always_for_a_host_leaves_the_others_as_they_were(shop, origin):
    install(shop, "network:\n  ask: [localhost, '*.localhost']\n")
    with waiting_run(shop, "sh", "-c", origin.curl.replace("localhost", "a.localhost")) as run:
        run.answer("always")
        run.finish()
    assert shop.policy.read_text().endswith(
        f'approved:\n  - {{rule: network.ask, host: "a.localhost:{origin.port}"}}\n'
    )
    lines = [origin.curl.replace("localhost", f"{name}.localhost") + f"/{name}" for name in "ab"]
    shop.run("run", "sh", "-c", "; ".join(lines))
    assert origin.paths == ["/", "/a"]
    assert shop.run("policy", "test", "--url", "http://a.localhost:1/").returncode == 1
    assert shop.run("policy", "test", "--url", "https://other.test/").returncode == 0


def test_an_entry_lifts_no_denial_and_no_other_policys_question(shop):
    entry = {"rule": "ask-first", "write": f"{shop.project}/asked"}
    install(shop, ASK_FILES | {"approved": [entry], "files": {"read-only": ["asked"]}})
    assert "files.read-only" in shop.run("run", *WRITERS["python"]).stdout
    install(shop, ASK_FILES | {"approved": [entry]})
    shop.write({"sentinel-gate.yaml": ASK_FILES})
    with writing(shop, "asked") as run:
        run.questions()
        refused = shop.run("approve", "--all", "--for", "always")
        assert refused.returncode == 2
        assert "sentinel-gate.yaml, which your own policy cannot loosen" in refused.stderr
        run.answer("once")
        run.finish()
    assert (shop.project / "asked").exists()


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("{host: a}", "'rule' is missing"),
        ("{rule: a}", "needs one of: command, host"),
        ("{rule: a, hots: b}", "did you mean 'host'"),
        ("git push", "the key 'approved' is ignored"),
    ],
)
def test_a_wrong_entry_is_reported(shop, entry, cause):
    install(shop, f"approved:\n  - {entry}\n")
    result = shop.run("policy", "lint")
    assert "policy.yaml:2:" in result.stdout + result.stderr
    assert cause in result.stdout + result.stderr


def test_at_a_terminal_it_watches_and_takes_no_key_typed_ahead(shop):
    line = f"read -r _; {shlex.join(WRITERS['python'])} asked-too"
    with waiting_run(shop, "sh", "-c", line) as run:
        run.process.stderr.readline()
        with Terminal(shop, BINARY, "approve") as terminal:
            terminal.expect("Waiting for a question")
            terminal.type("a\n")
            terminal.expect("a\r\n")
            run.go_on()
            shown = terminal.expect("[o]nce, for this [r]un, [a]lways, or [n]o: ")
            terminal.type("\nyes\nO\n")
            terminal.expect("Approved once")
            terminal.expect("[n]o: ")
            terminal.type("no\n")
            terminal.expect("No live run")
        run.finish()
    assert "python" in shown and "rule ask-first" in shown
    assert answers(records(shop)) == [("allow", "once"), ("deny", "no")]


@pytest.mark.parametrize(
    "words",
    [
        "approve --deny",
        "approve --list --all",
        "approve 1 --all",
        "approve 1 --deny --for run",
        "run --wait-for-approval soon env",
        "run --wait-for-approval 25h env",
    ],
)
def test_misuse_is_refused(shop, words):
    result = shop.run(*words.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert open_questions(shop) == []
