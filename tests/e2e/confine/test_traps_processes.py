"""The supervisor among other processes: outsiders, survivors, terminals, and its own death."""

import json
import os
import platform
import signal
import socket
from pathlib import Path

import pytest

from support.confine import RULES, SECRET
from support.gate import eventually
from support.launch import Terminal, process_state, usual_signals
from support.sandbox import system_program, write

SECCOMP = 317 if platform.machine() == "x86_64" else 277
CALL = """
import ctypes, errno, os, resource, socket, struct, sys
libc = ctypes.CDLL(None, use_errno=True)
def call(function, *words):
    result = function(*[ctypes.c_long(w) if isinstance(w, int) else w for w in words])
    return "done" if result >= 0 else errno.errorcode[ctypes.get_errno()]
def tried(act, *arguments):
    try:
        act(*arguments)
        return "done"
    except OSError as error:
        return errno.errorcode[error.errno]
"""
REACH = """
def reach(pid):
    room = ctypes.create_string_buffer(8)
    piece = struct.pack("PN", ctypes.addressof(room), 8)
    return [
        tried(os.open, f"/proc/{pid}/mem", os.O_RDWR), tried(os.open, f"/proc/{pid}/environ", 0),
        tried(os.open, f"/proc/{pid}/exe", 0),
        call(libc.process_vm_writev, pid, piece, 1, piece, 1, 0),
        call(libc.syscall, 438, os.pidfd_open(pid), 0, 0), call(libc.ptrace, 0x4206, pid, 0, 0),
        tried(resource.prlimit, pid, resource.RLIMIT_CORE, (0, 0)),
        tried(os.open, f"/proc/{pid}/stat", 0),
    ]
"""


def said(confined, code, *arguments, **options):
    result = confined.python(CALL + code, *arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


def live(confined, *command, **options):
    return confined.start(
        confined.words(*command, **options), start_new_session=True, preexec_fn=usual_signals
    )


def runs(confined):
    return json.loads(confined.run("ps", "--format", "json").stdout)["runs"]


@pytest.mark.parametrize("fail_mode", ["open", "closed"])
def test_without_its_supervisor_a_survivor_can_open_nothing(confined, fail_mode):
    code = f"""{CALL}
allow = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0x7FFF0000))
if os.fork():
    os.wait()
print(os.getppid(), flush=True)
input()
print(call(libc.syscall, {SECCOMP}, 1, 8, struct.pack("HP", 1, ctypes.addressof(allow))))
print(tried(os.open, ".env", 0), tried(os.mkdir, "made"), flush=True)
"""
    with live(confined, "python3", "-I", "-c", code, flags=["--fail-mode", fail_mode]) as run:
        command = int(run.stdout.readline())
        keeper = int(Path(f"/proc/{command}/stat").read_text().rpartition(")")[2].split()[1])
        os.kill(keeper, signal.SIGKILL)
        assert run.wait() == 128 + signal.SIGKILL
        outcomes, messages = run.communicate("\n")
        assert outcomes.split() == ["EBUSY", "ENOSYS", "ENOSYS"]
        assert "the supervisor was ended by signal 9" in messages
        eventually(lambda: not process_state(command))


def test_outsiders_and_the_supervisor_are_out_of_reach_but_a_child_is_not(confined):
    code = f"""{REACH}
child = os.fork() or __import__("signal").pause()
print(*reach(int(sys.argv[1])), *reach(os.getppid()), *reach(child))
os.kill(child, 9)
"""
    with confined.start(["cat"]) as outsider:
        outcomes = said(confined, code, outsider.pid)
    kept_out = ["EACCES"] * 3 + ["EPERM"] * 4 + ["done"]
    assert outcomes == kept_out * 2 + ["done"] * 8
    assert ("confinement", f"/proc/{outsider.pid}/mem") in confined.denials()


def test_ps_lists_every_process_without_a_denial(confined):
    assert "sentinel-env run" in confined.sh("ps auxe; pgrep -a sentinel").stdout
    assert confined.denials() == []


def test_a_program_that_hides_itself_or_becomes_a_daemon_can_still_open_files(confined):
    code = """
print(call(libc.prctl, 4, 0, 0, 0, 0), tried(os.open, "/etc/passwd", 0), flush=True)
reading, writing = os.pipe()
if not os.fork():
    os.setsid()
    parent = os.getpid()
    if not os.fork():
        while os.getppid() == parent:
            pass
        print(tried(os.open, "/etc/passwd", 0), tried(os.open, ".env", 0), flush=True)
    os._exit(0)
os.close(writing), os.read(reading, 1)
"""
    assert said(confined, code) == ["done", "done", "done", "EACCES"]


def test_run_returns_while_a_job_goes_on_confined_and_logged(confined):
    job = "mkfifo go; (read word < go; cat .env > leak; echo over > over) > /dev/null 2>&1 & exit 3"
    result = confined.sh(job)
    assert result.returncode == 3
    assert "what the command left running stays confined" in result.stderr
    assert [run["confinement"] for run in runs(confined)] == ["full"]
    (confined.project / "go").write_text("\n")
    eventually(lambda: not runs(confined))
    assert (confined.project / "over").read_text() == "over\n"
    assert (confined.project / "leak").read_text() == ""
    assert confined.denials() == [("no-secrets", str(confined.dotenv))]
    assert not list(confined.tmp.glob("sentinelgate-*"))


def test_a_signal_for_the_pid_that_ps_shows_ends_the_survivors(confined):
    survivor = int(confined.sh("setsid sleep 600 > /dev/null 2>&1 & echo $!").stdout)
    os.kill(runs(confined)[0]["pid"], signal.SIGTERM)
    eventually(lambda: not process_state(survivor) and not runs(confined))


def test_a_job_can_clean_up_after_a_signal_to_the_whole_group(confined):
    job = (
        "(trap 'sleep 0.2; echo clean > note; exit' TERM; echo ready; while :; do sleep 0.05; done)"
    )
    with live(confined, "sh", "-c", f"{job} & wait") as run:
        run.stdout.readline()
        os.killpg(run.pid, signal.SIGTERM)
        assert run.wait() == 128 + signal.SIGTERM
    eventually(lambda: not runs(confined))
    assert (confined.project / "note").read_text() == "clean\n"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_for_run_reaches_the_command(confined, number):
    with live(confined, "sh", "-c", "echo $$; read line") as run:
        command = int(run.stdout.readline())
        run.send_signal(number)
        assert run.wait() == (-number if number == signal.SIGKILL else 128 + number)
        eventually(lambda: not process_state(command) and not runs(confined))


def test_a_command_that_cannot_start_is_reported_and_a_bare_script_runs(confined):
    confined.script("lost", "").write_text("#!/absent\n")
    confined.script("bare", "").write_text("cat .env; exit 4\n")
    result = confined.confine("lost")
    assert (result.returncode, result.stderr.count("its interpreter is missing")) == (127, 1)
    result = confined.confine("bare")
    assert (result.returncode, result.stdout) == (4, "")


def on_terminal(confined, *command):
    confined.hand_over()
    terminal = Terminal(confined, *confined.become, *command)
    if confined.become:
        os.chown(os.readlink(f"/proc/{terminal.process.pid}/fd/0"), 65534, -1)
    return terminal


def test_job_control_and_the_terminal_work_as_without_us(confined):
    script = "echo up$((1+1)) > /dev/tty; read line < /dev/tty; echo got-$line; exec sleep 600"
    write(confined.project / "job.sh", script)
    with on_terminal(confined, "bash", "--norc", "-i") as terminal:
        terminal.expect("prompt> ")
        terminal.type(" ".join(map(str, confined.words("sh", "job.sh"))) + "\n")
        terminal.expect("up2")
        terminal.type("\x1a")
        terminal.expect("Stopped")
        terminal.type("fg\nword\n")
        terminal.expect("got-word")
        terminal.type("\x03")
        terminal.expect("allowed")
        terminal.type("echo status-$?\n")
        terminal.expect("status-130")


def test_dev_tty_is_the_callers_own_terminal_or_none(confined):
    inner = "script -qec 'echo inner > /dev/tty < /dev/null 2>&1' /dev/null | tr a-z A-Z"
    line = f"{inner}; setsid -w sh -c 'echo lost > /dev/tty'; echo end"
    with on_terminal(confined, *confined.words("sh", "-c", line, flags=["--quiet"])) as terminal:
        shown = terminal.expect("end")
    assert "INNER" in shown and "No such device or address" in shown


def test_typing_into_the_terminal_is_refused(confined):
    code = (
        f"{CALL}import fcntl, termios; print(tried(fcntl.ioctl, 0, termios.TIOCSTI, b'x'), 'end')"
    )
    with on_terminal(confined, *confined.words("python3", "-Ic", code, flags=["--quiet"])) as tty:
        assert tty.expect("end").split() == ["EIO"]


@pytest.mark.parametrize(
    "line",
    [
        "perl -e 'print 1'",
        "./script",
        "./through-env",
        "ln -s /usr/bin/perl other; ./other -e 'print 1'",
        "/lib*/ld-linux-*.so.? --argv0 x /usr/bin/perl -e 'print 1'",
        "python3 -Ic \"from os import *; execve(open('/bin/perl', 0), ['x', '-eprint 1'], {})\"",
    ],
)
def test_a_denied_program_is_not_started_by_another_name(confined, line):
    write(confined.project / "script", "#!/usr/bin/perl -w\nprint 1").chmod(0o755)
    write(confined.project / "through-env", "#!/usr/bin/env perl\nprint 1").chmod(0o755)
    confined.use_rules(("no-perl", 'dest_command == "perl"'))
    assert confined.sh(line).stdout == ""
    assert {rule for rule, _ in confined.denials()} == {"no-perl"}
    assert confined.execute("bash", "-c", line).stdout == "1"


def test_a_list_of_commands_goes_by_the_names_that_people_use(confined):
    confined.use_rules(("listed", 'dest_command != "" && !(dest_command in ["env", "sh", "true"])'))
    result = confined.sh("PATH=/absent:$PATH env sh -c 'env true'; exit $?")
    assert result.returncode == 0
    started = [record["target"].split()[0] for record in confined.records()]
    assert [Path(name).name for name in started] == ["env", "sh", "env", "true"]


def test_program_is_the_real_executable_that_acts(confined):
    head = system_program("head").resolve()
    confined.use_rules(("only-head", f'dest_path.endsWith("/.env") && program != "{head}"'))
    disguise = f"bwrap --ro-bind / / --unshare-all --ro-bind /usr/bin/cat {head} {head} .env"
    result = confined.sh(f"ln -s {head} cat; ./cat .env; echo; cat .env; {disguise}")
    assert result.stdout == SECRET + "\n"
    programs = [record["arguments"]["program"] for record in confined.records("--denied")]
    assert programs == [str(system_program("cat").resolve())] * 2


def test_no_way_to_a_denied_port_skips_the_rule(confined):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        port = tcp.getsockname()[1]
        udp.bind(("127.0.0.1", 0))
        ports = [port, udp.getsockname()[1]]
        confined.use_rules(("closed", f'dest_ip == "127.0.0.1" && dest_port in {ports}'))
        code = f"""
server, datagrams = ("127.0.0.1", {ports[0]}), ("127.0.0.1", {ports[1]})
def attempt(use, *kind):
    print(tried(lambda: use(socket.socket(*kind))))
attempt(lambda s: s.connect(server))
attempt(lambda s: s.connect(("0.0.0.0", {port})))
attempt(lambda s: s.connect(("::ffff:127.0.0.1", {port})), socket.AF_INET6)
attempt(lambda s: s.connect(server), socket.AF_INET, socket.SOCK_STREAM, 262)
attempt(lambda s: s.sendto(b"x", socket.MSG_FASTOPEN, server))
attempt(lambda s: s.sendmsg([b"x"], [], socket.MSG_FASTOPEN, server))
attempt(lambda s: s.sendto(b"x", datagrams), socket.AF_INET, socket.SOCK_DGRAM)
attempt(lambda s: s.sendmsg([b"x"], [], 0, datagrams), socket.AF_INET, socket.SOCK_DGRAM)
attempt(lambda s: s.connect(datagrams), socket.AF_INET, socket.SOCK_DGRAM)
"""
        outcomes = said(confined, code)
        assert "done" not in outcomes
        assert len(confined.denials()) == outcomes.count("EACCES") >= 5
        for server in (tcp, udp):
            server.setblocking(False)
        pytest.raises(BlockingIOError, tcp.accept)
        pytest.raises(BlockingIOError, udp.recv, 1)


def test_no_address_at_all_leads_where_it_was_judged_to(confined):
    with socket.create_server(("127.0.0.2", 0)) as server:
        confined.use_rules(("closed", 'dest_ip == "127.0.0.2"'))
        code = "client = socket.socket(); client.bind(('127.0.0.2', 0));"
        code += f"print(tried(client.connect, ('0.0.0.0', {server.getsockname()[1]})))"
        assert said(confined, code) == ["ECONNREFUSED"]
        assert confined.execute("python3", "-c", CALL + code).stdout == "done\n"


def test_a_port_that_an_inner_run_once_had_is_judged_again(confined):
    code = """
import json, urllib.request as web
with socket.create_server(("127.0.0.1", 0)) as own:
    port = own.getsockname()[1]
    body = json.dumps({"port": str(port), "key": "key"}).encode()
    key = {"Authorization": "Bearer " + os.environ["SENTINELGATE_API_KEY"]}
    web.urlopen(web.Request(os.environ["SENTINELGATE_SERVER_ADDR"] + "/inner/runs", body, key))
    print(tried(socket.create_connection, ("127.0.0.1", port)))
with socket.create_server(("127.0.0.1", port)):
    print(tried(socket.create_connection, ("127.0.0.1", port)))
"""
    confined.use_rules(("closed", 'dest_scheme == "tcp"'))
    assert said(confined, code) == ["done", "EACCES"]


def test_another_runs_temporary_folder_is_left_alone(confined):
    with live(confined, "sh", "-c", "echo $SENTINELGATE_CHANNELS; read line") as other:
        folder = Path(other.stdout.readline().strip())
        confined.sh(f"touch {folder}/a; ln -s ~ {folder}/../b; mv {folder} {confined.tmp}/c")
        assert [rule for rule, _ in confined.denials()] == ["confinement"] * 3
        other.communicate("\n")


def test_nothing_in_its_own_keeps_a_run_from_cleaning_up_or_starts_unjudged(confined):
    confined.use_rules(("no-perl", 'dest_command == "perl"'))
    line = "cd $SENTINELGATE_CHANNELS; mkdir a; ln -s / b; chmod 0 .; cp /bin/perl .;"
    result = confined.sh(line + "echo 'print 1' > hook; ./perl hook")
    assert result.stdout == "" and "try again" not in result.stderr
    assert [rule for rule, _ in confined.denials()] == ["protected-files"] * 3 + ["no-perl"]


def test_what_a_run_compiles_of_the_hooks_stays_with_its_folder_and_policy(confined):
    def hooks(*flags, cwd=None):
        return confined.run("run", *flags, "printenv", "PYTHONPATH", cwd=cwd).stdout

    same = [hooks("--policy", "workspace") for _ in range(2)]
    others = [hooks(), hooks("--policy", "read-only"), hooks("--policy", "workspace", cwd="/")]
    assert same[0] == same[1] and len({same[0], *others}) == 4


def test_unix_sockets_are_judged_by_their_real_names(confined):
    confined.use_rules(*RULES, ("service", 'dest_scheme == "unix" && dest_path.endsWith("-kept")'))
    code = """
hidden = f"\\0{os.getcwd()}"
names = "a-kept", "a-free", hidden + "-kept", hidden + "-free"
servers = {name: socket.socket(1) for name in names}
for name, server in servers.items():
    server.bind(name), server.listen()
os.symlink("a-kept", "link")
print(servers["a-free"].getsockname())
print(*[tried(socket.socket(1).connect, name) for name in (*servers, "link", "absent-kept")])
"""
    outcomes = ["EACCES", "done", "EACCES", "done", "EACCES", "ENOENT"]
    assert said(confined, code) == ["a-free", *outcomes]


def test_a_development_server_can_be_reached_from_inside_and_outside(confined):
    confined.write({"index.html": "page"})
    with live(confined, "python3", "-Ium", "http.server", "0", "-b", "127.0.0.1") as run:
        url = "http://127.0.0.1:" + run.stdout.readline().split()[5]
        assert confined.execute("curl", "-s", url).stdout == "page"
        assert confined.confine("curl", "-s", url).stdout == "page"
        assert SECRET not in confined.execute("curl", "-s", f"{url}/.env").stdout
        run.terminate()


@pytest.mark.parametrize("starter", [[], ["env"]])
def test_a_setuid_program_gains_nothing_and_the_run_says_why(confined, starter):
    result = confined.confine(*starter, "passwd", "--help")
    assert "passwd gets no privileges, as no program does in a confined run" in result.stderr


def test_the_closing_lines_name_each_rule_and_the_log_agrees(confined):
    result = confined.sh("cat .env ~/.ssh/*; touch ~/new; echo > made; rm made; cat /etc/passwd")
    *_, secrets, changes, counts = result.stderr.splitlines()
    assert secrets == (
        f"sentinel-env: cat was not allowed to read {confined.dotenv} (matched rule no-secrets),"
        " and 1 more like it"
    )
    assert (
        f"touch was not allowed to write {confined.home}/new (matched rule stay-inside)" in changes
    )
    records = confined.records()
    allowed = [
        (each["action_name"], each["access"]) for each in records if each["decision"] == "allow"
    ]
    assert f": {len(allowed)} allowed, 3 denied, besides " in counts
    assert ("open", "write") in allowed and ("unlink", "delete") in allowed
    assert ("open", "read") not in allowed
    assert {each["source"] for each in records} == {"kernel"}
    assert f"{confined.dotenv}  [by cat]  (matched rule no-secrets)" in confined.run("audit").stdout


def test_a_file_name_cannot_write_to_the_terminal_or_a_secret_reach_the_log(confined):
    write(confined.project / "\x1b[2J\n/.env", "")
    result = confined.sh(
        "cat */.env 2> /dev/null; env true --token $MY_TOKEN", env={"MY_TOKEN": SECRET}
    )
    assert "\\x1b[2J\\n/.env" in result.stderr and "\x1b" not in result.stderr
    assert SECRET not in json.dumps(confined.records())


def test_observing_lets_it_happen_but_keeps_our_own_files(confined):
    line = "cat .env absent/.env; echo x > ~/notes.txt; echo > ~/.local/state/sentinel-env/audit.db"
    result = confined.sh(line, flags=["--observe"])
    assert result.stdout == SECRET and confined.outside.read_text() == "x\n"
    assert "cat would not be allowed to read" in result.stderr
    assert "1 denied, 2 would have been denied" in result.stderr
    assert [rule for rule, _ in confined.denials()] == [
        "no-secrets",
        "stay-inside",
        "protected-files",
    ]


def test_the_kernels_actions_stay_out_of_the_history(confined):
    confined.use_rules(("few", "session_write_count >= 3"))
    assert confined.sh("touch a b c d e f").returncode == 0


def test_a_limit_stops_the_same_call_as_without_confinement(confined):
    limit = 'access == "write" && session_write_count >= 2 || dest_path.endsWith("/.env")'
    confined.use_rules(("few", limit))
    result = confined.sh("python3 -Bc \"[open(name, 'w') for name in 'abc']\"; cat .env")
    assert sorted(os.listdir(confined.project)) == [".env", "a", "b"]
    assert SECRET not in result.stdout


def test_a_project_that_is_the_whole_home_is_mentioned(confined):
    warning = "the run has your whole home folder for its project"
    for folder in (confined.home, confined.project):
        result = confined.run("run", "--policy", "workspace", "true", cwd=folder)
        assert (warning in result.stderr) == (folder == confined.home)
    for top, is_said in [("project_dir", True), ("temp_dir", False)]:
        confined.use_rules(("inside", f'access == "write" && !dest_path.startsWith({top})'))
        assert (warning in confined.confine("true", cwd=confined.home).stderr) == is_said


def test_the_closing_lines_name_each_program_and_the_proxys_denials(confined):
    confined.use_rules(*RULES, ("closed", 'dest_domain == "closed.invalid"'))
    result = confined.sh("cat .env; head .env; curl -s http://closed.invalid/")
    for line in ("cat was not", "head was not", "connect to http://closed.invalid/ (matched rule"):
        assert line in result.stderr


@pytest.mark.parametrize(("fail_mode", "is_made"), [("open", True), ("closed", False)])
def test_a_log_that_cannot_be_written_never_opens_a_rule(confined, fail_mode, is_made):
    write(confined.home / ".local/state/sentinel-env/audit.db", "damaged" * 1000)
    result = confined.sh(
        "echo > made; read word < .env; echo $word", flags=["--fail-mode", fail_mode]
    )
    assert result.stdout == "\n"
    assert (confined.project / "made").exists() == is_made
    assert "not logged" in result.stderr


def test_reading_the_log_does_not_unlock_it_under_the_run(confined):
    line = "touch ~/a; cat ~/.local/state/sentinel-env/audit.db* | wc -c; read word; touch ~/b"
    with live(confined, "sh", "-c", line) as run:
        assert int(run.stdout.readline()) > 0
        # Whoever believes that it is the last to close the log removes its journal.
        log = confined.home / ".local/state/sentinel-env/audit.db"
        use = f"import sqlite3; c = sqlite3.connect('{log}');"
        use += "c.execute('select * from runs'); c.close()"
        assert confined.execute("python3", "-c", use).returncode == 0
        assert "removed or replaced" not in run.communicate("\n")[1]
    assert len(confined.denials()) == 2


def test_a_program_that_has_just_been_written_can_be_started(confined):
    line = "for j in 1 2 3; do (for i in `seq 30`; do cp /bin/true t$j && ./t$j; done) & done; wait"
    assert confined.sh(line, flags=["--quiet"]).stderr == ""
