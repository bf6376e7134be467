"""A run inside a confined run starts, can only tighten, and says what it got."""

import contextlib
import json
import shlex

import pytest

from support.confine import confined_sandbox
from support.gate import EVALUATE, policy
from support.internet import Internet
from support.launch import records
from support.sandbox import BINARY, SYSTEM_PATH, write
from support.servers import Origin

READ_ALL = "cat outer inner free"


@pytest.fixture(autouse=True)
def files(sandbox):
    sandbox.env["PATH"] = SYSTEM_PATH
    sandbox.write({name: f"{name}\n" for name in ("outer", "inner", "third", "free")})


def rules(sandbox, name, condition=None, **more):
    condition = condition or f'dest_path.endsWith("/{name}")'
    return write(sandbox.root / f"{name}.yaml", {**policy((f"no-{name}", condition)), **more})


def run(sandbox, name, *options, **more):
    """The words that start a run whose policy hides the file of that name."""
    return [str(BINARY), "run", "--policy", str(rules(sandbox, name, **more)), *options, "--"]


def nested(sandbox, line, *inner_options):
    outer, inner = run(sandbox, "outer", "--confine"), run(sandbox, "inner", *inner_options)
    return sandbox.execute(*outer, *inner, "sh", "-c", line)


def denials(sandbox, *options):
    return sorted(record["rule"] for record in records(sandbox, "--denied", *options))


def test_it_starts_without_a_denial_and_leaves_nothing(sandbox):
    for options in (["--confine"], []):
        result = nested(sandbox, "python3 -c 'print(1)' && node -p 2", *options)
        assert (result.stdout, result.returncode) == ("1\n2\n", 0), result.stderr
        assert len(result.stderr.splitlines()) == 4, result.stderr
        assert denials(sandbox, "--all") == []
        assert not list(sandbox.tmp.glob("sentinelgate-bootstrap-*"))


def test_presets_nest_for_an_unprivileged_user():
    with confined_sandbox() as user:
        inner = [user.binary, "run", "--policy", "read-only", "sh", "-c", "touch made; node -p 2"]
        result = user.run("run", "--policy", "workspace", *inner)
        assert result.stdout == "2\n"
        assert result.stderr.count("(confined: ") == 2
        assert user.denials() == [("read-only-project", str(user.project / "made"))]
        assert not (user.project / "made").exists()


def test_both_policies_hold_for_every_program_and_each_denial_is_logged(sandbox):
    result = nested(sandbox, f"{READ_ALL} absent/inner; rm inner; touch made", "--confine")
    assert result.stdout == "free\n"
    assert (sandbox.project / "inner").exists()
    assert (sandbox.project / "made").exists()
    assert denials(sandbox) == ["no-inner", "no-inner", "no-outer"]


def test_the_inner_policy_binds_only_its_own_programs(sandbox):
    inner = shlex.join([*run(sandbox, "inner", "--confine"), "sh", "-c"])
    other = shlex.join([*run(sandbox, "third", "--confine"), "cat", "inner", "third"])
    line = f"mkfifo up down; {inner} 'echo >up; read _ <down; cat inner third' & read _ <up;"
    line += f"cat inner third; {other}; echo >down; wait"
    result = sandbox.execute(*run(sandbox, "outer", "--confine"), "sh", "-c", line)
    assert result.stdout.split() == ["inner", "third", "inner", "third"]


@pytest.mark.parametrize(
    "line",
    [
        f"env -i setsid -f sh -c 'sleep 0.2; {READ_ALL}'",
        f"prlimit --locks=unlimited true; prlimit --locks=5 {READ_ALL} || {READ_ALL}",
        f"unshare -rpf {READ_ALL}",
    ],
    ids=["a daemon", "another limit", "namespaces"],
)
def test_a_program_cannot_shake_off_the_inner_policy(sandbox, line):
    assert nested(sandbox, line, "--confine").stdout == "free\n"


def test_calls_fail_once_the_inner_run_is_killed(sandbox):
    line = "gate=$PPID; (while kill -9 $gate; do :; done 2>&-; read a <free; echo got $a) & wait"
    assert nested(sandbox, line, "--confine").stdout == "got\n"
    assert denials(sandbox) == ["confinement"]


def test_an_unconfined_inner_run_has_its_hooks_denials_logged(sandbox):
    result = nested(sandbox, f"{READ_ALL}; python3 -c 'open(\"inner\")'")
    assert result.stdout == "inner\nfree\n"
    assert "no-inner" in result.stderr
    assert denials(sandbox) == ["no-inner", "no-outer"]


def test_observing_affects_only_that_runs_policy(sandbox):
    assert nested(sandbox, READ_ALL, "--confine", "--observe").stdout == "inner\nfree\n"
    assert denials(sandbox) == ["no-inner", "no-outer"]
    outer = run(sandbox, "outer", "--confine", "--observe")
    result = sandbox.execute(*outer, *run(sandbox, "inner", "--confine"), *READ_ALL.split())
    assert result.stdout == "outer\nfree\n"


def test_what_the_outer_supervisor_cannot_do_is_said(sandbox):
    outer = run(sandbox, "outer", "--confine", "--no-undo", condition='dest_command == "shred"')
    refused = sandbox.execute(*outer, *run(sandbox, "inner", "--confine"), "cat", "inner")
    assert (refused.stdout, refused.returncode) == ("", 2)
    assert "does not stop reads" in refused.stderr
    warned = sandbox.execute(*outer, *run(sandbox, "inner", confine=True), "cat", "inner")
    assert warned.stdout == "inner\n"
    assert "does not stop reads" in warned.stderr


def test_a_third_run(sandbox):
    two = [*run(sandbox, "outer", "--confine"), *run(sandbox, "inner", "--confine")]
    line = f"{READ_ALL} third; python3 -c 'open(\"third\")'"
    result = sandbox.execute(*two, *run(sandbox, "third", confine=True), "sh", "-c", line)
    assert result.stdout == "free\nthird\n"
    assert "only the policies of the two runs around" in result.stderr
    assert denials(sandbox) == ["no-inner", "no-outer", "no-third"]

    two = [*run(sandbox, "outer", "--confine"), *run(sandbox, "inner")]
    result = sandbox.execute(*two, *run(sandbox, "third", "--confine"), "cat", "third", "free")
    assert result.stdout == "free\n"


def test_only_a_confined_programs_port_is_admitted(sandbox):
    with contextlib.closing(Origin(sandbox.root)) as origin:
        body = shlex.quote(json.dumps({"port": origin.port, "key": "k"}))
        ask = f'curl -s -H "Authorization: Bearer $SENTINELGATE_API_KEY" -d {body}'
        line = f'{ask} "$SENTINELGATE_SERVER_ADDR/inner/runs"; curl -s {origin.url}'
        outer = run(sandbox, "outer", "--confine", condition=f"dest_port == {origin.port}")
        assert "not_admitted" in sandbox.execute(*outer, "sh", "-c", line).stdout
        assert not origin.connections


def test_malformed_messages_change_nothing(sandbox):
    exact = {"action_name": "x", "kernel": {"is_exact": True}}
    allowed = ["", "kernel", "file_access", "open", "read", "forged", "{}", "allow"]
    messages = [
        ("/inner/records", [1, {"texts": {}}, {"texts": allowed}]),
        ("/inner/runs", {"port": 10**12, "key": 5}),
        ("/inner/attempt", {"kind": 0}),
        (EVALUATE, {**exact, "action_type": "file_access"}),
        (EVALUATE, {**exact, "action_type": "tool_call"}),
    ]
    ask = 'curl -s -H "Authorization: Bearer $SENTINELGATE_API_KEY" "$SENTINELGATE_SERVER_ADDR"'
    line = ";".join(f"{ask}{path} -d {shlex.quote(json.dumps(body))}" for path, body in messages)
    answers = [json.loads(text) for text in nested(sandbox, line, "--confine").stdout.splitlines()]
    outcomes = [answer.get("error") or answer.get("rule_name") for answer in answers]
    assert outcomes == [None, "not_admitted", "unauthorized", *["invalid-request"] * 2]
    assert "forged" not in [record["target"] for record in records(sandbox)]


def test_a_confined_run_inside_an_unconfined_one_obeys_both(sandbox):
    outer = run(sandbox, "outer", condition='dest_path.endsWith("/outer") && program != ""')
    line = f"{READ_ALL}; ln outer link; mv outer moved; mv free renamed; node -p 2"
    result = sandbox.execute(*outer, *run(sandbox, "inner", "--confine"), "sh", "-c", line)
    assert result.stdout == "free\n2\n"
    assert set(denials(sandbox, "--all")) == {"no-inner", "no-outer"}
    names = sorted(path.name for path in sandbox.project.iterdir())
    assert names == ["inner", "outer", "renamed", "third"]
    logged = records(sandbox, "--all")
    assert not [
        r
        for r in logged
        if [r[key] for key in ("source", "access", "decision")] == ["kernel", "read", "allow"]
    ]


@pytest.mark.parametrize("outer_options", [[], ["--confine"]], ids=["unconfined", "confined"])
def test_both_lists_of_hosts_hold(sandbox, tmp_path_factory, outer_options):
    def only(name, hosts, *options):
        return run(sandbox, name, *options, condition=f'!(dest_domain in ["", {hosts}])')

    outer = only("outer", '"listed.test", "pinned.test"', *outer_options)
    inner = only("inner", '"listed.test", "evil.test"', "--confine")
    lines = ["curl -s $1:8080", "curl -s --noproxy '*' https://$1/", "git ls-remote git://$1/shop"]
    script = write(sandbox.root / "script", "try() {\n" + "\n".join(lines) + "\n}\n")
    script.write_text(script.read_text() + "try listed.test; try pinned.test; try evil.test")
    with contextlib.closing(Internet(tmp_path_factory.mktemp("internet"))) as internet:
        result = internet.execute(sandbox, *outer, *inner, "bash", script)
    reached = [line for line in result.seen if ":" in line]
    assert reached == [f"198.51.100.10:{port}" for port in (8080, 443, 9418)], result.stderr
