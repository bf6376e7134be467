"""`audit --otlp` against the real OpenTelemetry Collector, which passes on as JSON what it got."""

import contextlib
import datetime
import os
import pwd
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from support.gate import PATIENCE, policy
from support.mounts import Machine
from support.otlp import Sink, add_records
from support.real_tools import CACHE, fetch, installed_once, require
from support.sandbox import BINARY, write
from support.servers import Certificates

OTLP = "OTEL_EXPORTER_OTLP_"
MODULES = [
    f"go.opentelemetry.io/collector/{module}"
    for module in (
        "otelcol@v0.165.0",
        "service@v0.165.0",
        "receiver/otlpreceiver@v0.165.0",
        "exporter/otlphttpexporter@v0.165.0",
        "confmap/provider/fileprovider@v1.71.0",
    )
]
MAIN = Path(__file__).with_name("main.go")


def install(prefix):
    prefix.mkdir()
    shutil.copy(MAIN, prefix)
    go = [require("env"), f"GOPATH={CACHE}/go-modules", f"GOCACHE={CACHE}/go-builds"]
    go += ["GOFLAGS=-modcacherw", "CGO_ENABLED=0", require("go")]
    subprocess.run([*go, "mod", "init", "collector"], cwd=prefix, check=True)
    fetch(*go, "get", *MODULES, cwd=prefix)
    subprocess.run([*go, "build", "-mod=mod", "-o", "otelcol"], cwd=prefix, check=True)


class Collector:
    """Holds its port even while it is stopped: bound, but not listening."""

    def __init__(self, sandbox, closing):
        self.sandbox, self.closing = sandbox, closing
        wanted = " ".join(MODULES) + MAIN.read_text()
        self.program = installed_once(CACHE / "collector", wanted, install) / "otelcol"
        self.sink = closing.enter_context(contextlib.closing(Sink()))
        holder = closing.enter_context(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        self.authority = f"127.0.0.1:{holder.getsockname()[1]}"
        self.url = f"http://{self.authority}"

    def start(self, **receiving):
        passing_on = {"endpoint": self.sink.url, "encoding": "json"}
        passing_on |= {"sending_queue": {"enabled": False}, "retry_on_failure": {"enabled": False}}
        settings = {
            "receivers": {
                "otlp": {"protocols": {"http": {"endpoint": self.authority, **receiving}}}
            },
            "exporters": {"otlp_http": passing_on},
            "service": {
                "telemetry": {"metrics": {"level": "none"}},
                "pipelines": {"logs": {"receivers": ["otlp"], "exporters": ["otlp_http"]}},
            },
        }
        file = write(self.sandbox.root / "collector.yaml", settings)
        self.process = self.sandbox.start([self.program, "--config", file])
        self.closing.enter_context(self.process)
        self.closing.callback(self.process.kill)
        said = []
        while not any("Everything is ready" in line for line in said):
            said.append(self.process.stderr.readline())
            assert said[-1], said

    def stop(self):
        self.process.kill()
        self.process.wait(PATIENCE)


@pytest.fixture
def closing():
    with contextlib.ExitStack() as closing:
        yield closing


@pytest.fixture
def collector(sandbox, closing):
    return Collector(sandbox, closing)


@pytest.fixture
def here(sandbox, closing):
    rules = policy(("no-env", 'dest_path.endsWith(".env")'))
    write(sandbox.home / ".config/sentinel-env/policy.yaml", rules)
    return Machine(sandbox, closing)


@pytest.mark.parametrize("compression", ["none", "gzip"])
@pytest.mark.parametrize("protocol", ["", "http/json"])
def test_it_gets_every_record_whole(sandbox, here, collector, protocol, compression):
    run = here.begin()
    run.read("/a.env", in_tool="look")
    run.read("/a")
    run.end()
    odd = [b"/bad\xff\xed\xa0\x80", '/é€😀"\\\n\x1b\0end'.encode(), b"/" + b"long" * 5000]
    targets = odd + [b"/%d" % number for number in range(1200)]
    add_records(sandbox.home / ".local/state/sentinel-env/audit.db", targets)
    collector.start()
    env = {f"{OTLP}PROTOCOL": protocol, f"{OTLP}COMPRESSION": compression}
    env |= {"OTEL_RESOURCE_ATTRIBUTES": "team=a%2Cb,service.name=x", "OTEL_SERVICE_NAME": "agents"}
    result = sandbox.run("audit", "--otlp", collector.url, env=env)
    assert (result.returncode, result.stderr) == (0, "")

    got = collector.sink.take()
    expected = ["/a.env", "/a", *(target.decode(errors="replace") for target in targets)]
    assert [record["file.path"] for record in got] == expected
    assert len({record["log.record.uid"] for record in got}) == len(expected)
    listed = here.records()[0]
    time = datetime.datetime.fromisoformat(listed["time"]).timestamp()
    assert int(got[0]["timeUnixNano"]) // 10**6 == round(time * 1000)
    assert int(got[0]["observedTimeUnixNano"]) > int(got[0]["timeUnixNano"])
    assert got[1]["severityNumber"] == 9
    denial = {
        "severityNumber": 13,
        "severityText": "WARN",
        "eventName": "sentinel_env.decision",
        "body": {"stringValue": "deny read /a.env"},
        "service.name": "agents",
        "team": "a,b",
        "host.name": socket.gethostname(),
        "user.name": pwd.getpwuid(os.geteuid()).pw_name,
        "session.id": listed["agent_id"],
        "security_rule.name": "no-env",
        "sentinel_env.decision": "deny",
        "sentinel_env.in_tool": "look",
        "sentinel_env.observed": False,
        "sentinel_env.reason": listed["reason"],
    }
    assert {name: got[0].get(name) for name in denial} == denial


def test_an_outage_loses_nothing(sandbox, here, collector, closing):
    run = here.begin()
    run.read("/before-it-started")
    command = [BINARY, "audit", "--otlp", collector.url, "--follow"]
    follower = closing.enter_context(sandbox.start(command, env={"OTEL_BLRP_SCHEDULE_DELAY": "20"}))
    closing.callback(follower.kill)

    def recover(target, cause, mend):
        told = follower.stderr.readline()
        assert "will be tried again" in told and cause in told
        mend()
        assert collector.sink.next_target() == target
        assert "takes records again" in follower.stderr.readline()

    recover("/before-it-started", "refused", collector.start)
    collector.stop()
    run.read("/while-it-was-down")
    recover("/while-it-was-down", "refused", collector.start)
    collector.sink.answers = [(503, {}, b"")]
    run.read("/while-its-backend-was-down")
    recover("/while-its-backend-was-down", "it answered 503: ", lambda: None)
    assert collector.sink.take() == []


def test_its_refusal_is_passed_on(sandbox, here, collector):
    here.begin().read("/a")
    collector.start()
    result = sandbox.run("audit", "--otlp", f"{collector.url}/wrong")
    assert result.returncode == 2 and "404 page not found" in result.stderr


@pytest.mark.parametrize("compression", ["none", "gzip"])
def test_batches_shrink_to_its_limit(sandbox, here, collector, compression):
    run = here.begin()
    paths = [f"/{number}" for number in range(20)]
    for path in paths:
        run.read(path)
    collector.start(max_request_body_size=4000)
    result = sandbox.run("audit", "--otlp", collector.url, env={f"{OTLP}COMPRESSION": compression})
    assert result.returncode == 0, result.stderr
    assert collector.sink.targets() == paths


def test_it_accepts_a_client_certificate(sandbox, here, collector):
    here.begin().read("/a")
    pki = Certificates(sandbox.project)
    pki.context("server", "IP:127.0.0.1")
    pki.context("client", "DNS:client")
    files = {"cert_file": "server.pem", "key_file": "server.key", "client_ca_file": "authority.pem"}
    collector.start(tls=files)
    env = {f"{OTLP}ENDPOINT": f"https://{collector.authority}", "OTEL_BLRP_EXPORT_TIMEOUT": "1"}
    env[f"{OTLP}CERTIFICATE"] = "authority.pem"
    assert sandbox.run("audit", "--otlp", "env", env=env).returncode == 2
    env |= {f"{OTLP}CLIENT_CERTIFICATE": "client.pem", f"{OTLP}CLIENT_KEY": "client.key"}
    assert sandbox.run("audit", "--otlp", "env", env=env).returncode == 0
    assert collector.sink.targets() == ["/a"]
