"""`audit --otlp`, with a stand-in for the answers that a real collector will not give on demand.
tests/collector holds the encodings to the real one."""

import contextlib
import email.utils
import json
import random
import re
import shutil
import sqlite3
import ssl
import threading
import time

import pytest

from support.gate import PATIENCE
from support.otlp import AS_JSON, Sink, add_records
from support.sandbox import BINARY, write
from support.servers import Certificates

OTLP = "OTEL_EXPORTER_OTLP_"
IMPATIENT = {"OTEL_BLRP_EXPORT_TIMEOUT": "1"}
PROTOBUF = {"Content-Type": "application/x-protobuf"}
JSON = {"Content-Type": "application/json"}
OK = (200, {}, b"")
HOUR_US = 3600 * 10**6


@pytest.fixture
def sink():
    with contextlib.closing(Sink()) as sink:
        yield sink


@pytest.fixture
def read(machine):
    def read(*paths):
        run = machine().begin()
        for path in paths:
            run.read(path)
        run.end()

    return read


@pytest.fixture
def export(sandbox, sink):
    def export(*options, url=sink.url, status=0, **env):
        result = sandbox.run("audit", "--otlp", url, *options, env=AS_JSON | env)
        assert result.returncode == status, result.stderr
        return result

    return export


@pytest.fixture
def follower(sandbox, sink):
    with contextlib.ExitStack() as closing:

        def start(**env):
            env |= {**AS_JSON, "OTEL_BLRP_SCHEDULE_DELAY": "20"}
            process = sandbox.start([BINARY, "audit", "--otlp", sink.url, "--follow"], env=env)
            closing.enter_context(process)
            closing.callback(process.kill)
            return process

        yield start


def test_each_record_is_sent_once_to_each_destination(read, export, sink):
    assert export().stdout.startswith("Sent 0 records") and not sink.requests
    read("/a", "/a.env")
    read("/b")
    assert export().stdout == f"Sent 3 records to {sink.url}/v1/logs\n"
    first = sink.take()
    assert [record["file.path"] for record in first] == ["/a", "/a.env", "/b"]
    read("/c")
    export(url=f"{sink.url}/v1/logs")
    assert sink.targets() == ["/c"]
    export(url=f"{sink.url}/other")
    ids = [record["log.record.uid"] for record in sink.take()]
    assert len(set(ids)) == 4 and ids[:3] == [record["log.record.uid"] for record in first]


def test_a_filter_makes_no_other_export_skip_anything(read, export, sink, machine):
    read("/a", "/a.env")
    run = machine().records()[0]["agent_id"]
    read("/b", "/b.env")
    for options, expected in [
        (["--denied"], ["/a.env", "/b.env"]),
        (["--run", run[:8]], ["/a", "/a.env"]),
        (["--run", run], []),
        (["--since", "2999-01-01"], []),
        (["--denied"], []),
        ([], ["/a", "/a.env", "/b", "/b.env"]),
    ]:
        export(*options)
        assert sink.targets() == expected, options


def test_a_log_begun_anew_is_sent_from_its_start(read, export, sink, log):
    for paths in (["/a", "/b"], ["/c", "/d", "/e"], ["/f"]):
        for file in log.parent.glob("audit.db*"):
            file.unlink()
        read(*paths)
        export()
        assert sink.targets() == paths


def test_a_gap_is_sent_and_then_only_its_growth(machine, export, sink, log):
    write(log, "not a database " * 100)
    run = machine().begin()
    counts = []
    for paths in (["/a", "/b"], [], ["/c"]):
        for path in paths:
            run.read(path)
        assert "the audit log is damaged" in export(status=2).stderr
        gaps = sink.take()
        assert all(gap["eventName"] == "sentinel_env.gap" and gap["host.name"] for gap in gaps)
        counts += [json.loads(gap["sentinel_env.arguments"])["allowed"] for gap in gaps]
    assert counts == [2, 1]


def test_following_outlasts_an_outage_and_the_state_folder(read, follower, export, sink, log):
    read("/a")
    sink.answers = [(503, {}, b"")]
    process = follower(**IMPATIENT)
    assert sink.next_target() == "/a"
    assert "will be tried again: it answered 503" in process.stderr.readline()
    assert "is another export" in export(status=2).stderr
    read("/b")
    assert sink.next_target() == "/b"
    shutil.rmtree(log.parent, ignore_errors=True)
    read("/c", "/d", "/e")
    assert [sink.next_target() for _ in range(3)] == ["/c", "/d", "/e"]


def test_an_export_killed_before_the_answer_loses_nothing(read, follower, export, sink):
    read("/a", "/b")
    was_asked, was_killed = threading.Event(), threading.Event()
    sink.answers = [OK, lambda: was_asked.set() or was_killed.wait(PATIENCE) and None]
    process = follower(OTEL_BLRP_MAX_EXPORT_BATCH_SIZE="1")
    assert was_asked.wait(PATIENCE)
    process.kill()
    process.wait()
    was_killed.set()
    export()
    assert sink.targets() == ["/a", "/b"]


@pytest.mark.parametrize("status", [429, 502, 503, 504, None])
def test_a_passing_failure_is_tried_again(read, export, sink, status):
    read("/a")
    sink.answers = [status and (status, {}, b"")]
    export()
    assert sink.targets() == ["/a"] and sink.requests[0].body == sink.requests[1].body


def test_any_other_failure_stops_it_and_loses_nothing(read, export, sink):
    read("/a")
    for answer, told in [
        ((400, PROTOBUF, b"\x08\x03\x12\x04bad\x1b"), "it answered 400: bad\\x1b;"),
        ((401, JSON, b'{"message": "who?"}'), "it answered 401: who?;"),
        ((413, {}, b""), "it answered 413;"),
        ((500, {}, b""), "it answered 500;"),
        ((307, {"Location": "/elsewhere"}, b""), "it answered 307;"),
        ((203, {"Content-Type": "text/html"}, b"<h1>Log in</h1>"), "not as a collector"),
        ((203, PROTOBUF, b"\x0a\x7f"), "not as a collector"),
    ]:
        sink.answers, sink.requests = [answer], []
        assert told in export(status=2).stderr and len(sink.requests) == 1
    export()
    assert sink.targets() == ["/a"]


def test_an_age_keeps_the_start_that_it_first_meant(read, export, sink, log):
    def move_back(path, hours):
        with contextlib.closing(sqlite3.connect(log)) as database, database:
            change = "UPDATE records SET time_us = time_us - ? WHERE target = ?"
            database.execute(change, (hours * HOUR_US, path))

    read("/old", "/a")
    move_back("/old", 5)
    sink.answers = [(503, {}, b"")]
    export("--since", "1h", status=2, **IMPATIENT)

    (path,) = log.parent.glob("exports/*/cursor.json")  # two hours pass
    cursor = json.loads(path.read_text())
    write(path, cursor | {"since_us": cursor["since_us"] - 2 * HOUR_US})
    move_back("/a", 2)
    export("--since", "1h")
    assert sink.targets() == ["/a"]


def test_a_refused_record_is_named_and_only_it_is_skipped(sandbox, read, export, sink):
    read("/a", "/bad1", "/b", "/bad2", "/c")
    sink.answers = [lambda: (400, {}, b"") if b"/bad" in sink.requests[-1].body else OK] * 99
    hint = re.compile(r"the record of \d{4}-\S+Z is at fault, add --skip (\S+)")
    (first,) = hint.findall(export(status=2).stderr)
    assert hint.findall(export("--skip", "other", status=2).stderr) == [first]
    (second,) = hint.findall(export("--skip", first, status=2).stderr)
    assert "rejected 1 of 1 records" in export("--skip", second, status=1).stderr
    export()
    assert sink.targets() == ["/a", "/b", "/c"]
    assert "--skip needs --otlp" in sandbox.run("audit", "--skip", first).stderr


def test_it_does_not_come_back_sooner_than_it_was_asked(read, export, sink):
    read("/a")
    for wait in ("120", email.utils.formatdate(time.time() + 600, usegmt=True), "9" * 18):
        sink.answers = [(429, {"Retry-After": wait}, b"")]
        assert "cannot send" in export(status=2).stderr
    times = []
    sink.answers = [
        lambda: times.append(time.monotonic()) or (503, {"Retry-After": "1"}, b""),
        lambda: times.append(time.monotonic()) or OK,
    ]
    export()
    assert times[1] - times[0] >= 1 and sink.targets() == ["/a"]


def test_a_silent_collector_is_given_up(read, export, sink):
    read("/a")
    has_ended = threading.Event()
    sink.answers = [lambda: has_ended.wait(5) and None]
    assert "timed out" in export(status=2, **IMPATIENT, **{f"{OTLP}TIMEOUT": "50"}).stderr
    has_ended.set()


@pytest.mark.parametrize(
    ("fields", "body", "status"),
    [
        (PROTOBUF, b"\x0a\x07\x08\x01\x12\x03old", 1),
        (JSON, b'{"partialSuccess": {"rejectedLogRecords": "1", "errorMessage": "old"}}', 1),
        (JSON, b'{"partialSuccess": {"errorMessage": "old"}}', 0),
    ],
)
def test_a_partial_success_is_told_and_not_repeated(read, export, sink, fields, body, status):
    read("/a", "/b")
    sink.answers = [(200, fields, body)]
    assert f"rejected {status} of 2 records: old\n" in export(status=status).stderr
    export()
    assert len(sink.requests) == 1


def test_many_records_go_in_compressed_batches_that_shrink_to_fit(read, export, sink, log):
    read("/a")
    choose = random.Random(1)
    words = ["".join(choose.choices("abcé€/", k=choose.randrange(1, 300))) for _ in range(400)]
    targets = [choose.choice(words) * choose.randrange(1, 4) for _ in range(1100)]
    add_records(log, [target.encode() for target in targets])
    sink.answers = [(413, {}, b"")]
    export(**{f"{OTLP}COMPRESSION": "GZIP"})
    assert sink.targets() == ["/a", *targets]
    assert [each.body.count(b'"timeUnixNano"') for each in sink.requests] == [
        500,
        250,
        250,
        500,
        101,
    ]
    assert all(each.size < len(each.body) / 3 for each in sink.requests)


def test_the_variables_name_the_endpoint(read, export, sink):
    read("/a")
    for env, path in [
        ({"ENDPOINT": ""}, "/v1/logs"),
        ({"ENDPOINT": "/base/"}, "/base/v1/logs"),
        ({"ENDPOINT": "/v1/logs"}, "/v1/logs/v1/logs"),
        ({"ENDPOINT": "/base", "LOGS_ENDPOINT": ""}, "/"),
        ({"LOGS_ENDPOINT": "/just/so/?key=MARKER"}, "/just/so/?key=MARKER"),
    ]:
        result = export(url="env", **{OTLP + name: sink.url + end for name, end in env.items()})
        assert sink.requests.pop().path == path
        assert result.stderr == "" and "MARKER" not in result.stdout


def test_headers_are_sent_and_never_shown_or_stored(read, export, sink, log):
    read("/a")
    sink.answers = [(403, {"Content-Type": "text/plain"}, b"MARKER+= has expired")]
    env = {f"{OTLP}HEADERS": "general=1"}
    env[f"{OTLP}LOGS_HEADERS"] = " Authorization = Bearer%20MARKER+= ,team=a%2Cb,"
    assert "403: [redacted]= has expired" in export(status=2, **env).stderr
    headers = sink.requests[0].headers
    assert (headers["Authorization"], headers["team"]) == ("Bearer MARKER+=", "a,b")
    assert "general" not in headers and headers["User-Agent"].startswith("sentinel-env/")
    assert b"MARKER" not in next(log.parent.glob("exports/*/cursor.json")).read_bytes()


def test_no_part_of_a_key_is_quoted(read, export, sink):
    read("/a")
    for query, header, quote in [
        ("", "Bearer 123:SeCrEtPart99", "SeCrEtPart99"),
        ("", "Bearer abcdSeCrEtPart99", "'abcdsec...'"),
        ("", "Basic bWU6aHVudGVyMg==", "hunter2"),
        ("?key=%41%42%43%44", "none", "ABCD"),
    ]:
        sink.answers = [(401, {"Content-Type": "text/plain"}, f"bad: {quote} here".encode())]
        env = {f"{OTLP}HEADERS": f"Authorization={header}"}
        errors = export(url=f"{sink.url}/{query}", status=2, **env).stderr
        assert "401: bad: [redacted] here;" in errors


@pytest.mark.parametrize(
    ("url", "env", "told"),
    [
        ("{}", {"HEADERS": "a=1,b=MARKER%0D%0Ac: d"}, f"entry 2 of {OTLP}HEADERS"),
        ("{}", {"HEADERS": "a%3A MARKER=1"}, "entry 1 of"),
        ("{}", {"HEADERS": "Authorization: MARKER"}, "is not NAME=VALUE"),
        ("{}", {"HEADERS": "Content-Length=0"}, "cannot set Content-Length"),
        ("{}", {"LOGS_PROTOCOL": "grpc"}, "only HTTP is spoken"),
        ("env", {}, f"neither {OTLP}ENDPOINT nor"),
        ("", {}, "--otlp must be a URL"),
        ("{}/a b", {}, "--otlp must be a URL"),
        ("{0.authority}", {}, "--otlp must be a URL"),
        ("http://me:MARKER@{0.authority}", {}, "no user or password"),
        ("https://{0.authority}", {"CLIENT_KEY": "a"}, "must be set together"),
        ("https://{0.authority}", {"CERTIFICATE": "absent.pem"}, "absent.pem"),
    ],
)
def test_bad_settings_are_refused(export, sink, url, env, told):
    url = url.replace("{}", sink.url).format(sink)
    errors = export(url=url, status=2, **{OTLP + name: env[name] for name in env}).stderr
    assert told in errors and "MARKER" not in errors


def test_variables_that_have_no_effect_are_named(read, export, sink):
    read("/a")
    env = {f"{OTLP}TIMEOUT": "10s", f"{OTLP}COMPRESSION": "zstd", f"{OTLP}INSECURE": "true"}
    env |= {f"{OTLP}CERTIFICATE": "a", "OTEL_RESOURCE_ATTRIBUTES": "a=1,b"}
    errors = export(**env, OTEL_TRACES_SAMPLER="always_on").stderr
    assert all(name in errors for name in env) and "TRACES" not in errors
    (record,) = sink.take()
    assert "a" not in record and record["service.name"] == "sentinel-env"


def test_certificates_are_checked_both_ways(sandbox, read, export):
    read("/a")
    pki = Certificates(sandbox.project)
    context = pki.context("server", "IP:127.0.0.1")
    context.verify_mode = ssl.CERT_REQUIRED
    context.load_verify_locations(pki.authority)
    pki.context("client", "DNS:client")
    trust = {f"{OTLP}CERTIFICATE": "authority.pem"}
    identity = {f"{OTLP}CLIENT_CERTIFICATE": "client.pem", f"{OTLP}CLIENT_KEY": "client.key"}
    with contextlib.closing(Sink(context)) as sink:
        for env, told in [
            (identity, "verified TLS connection"),
            (trust, "cannot send"),
            (trust | identity | {f"{OTLP}CLIENT_KEY": "server.key"}, "not the certificate's"),
            (trust | identity | {f"{OTLP}CLIENT_KEY": "client.pem"}, "the key is not in PEM"),
        ]:
            assert told in export(url=sink.url, status=2, **IMPATIENT, **env).stderr
        assert not sink.requests
        export(url=sink.url, **trust, **identity)
        assert sink.targets() == ["/a"]


def test_a_cursor_that_cannot_be_read_is_named_and_kept(read, export, sink, log):
    read("/a")
    export()
    (cursor,) = log.parent.glob("exports/*/cursor.json")
    good = cursor.read_text()
    for text, told in [
        (good.replace('"schema": 1', '"schema": 2'), ": it has format 2"),
        (good.replace('"record"', '"other"'), ":5:17: expected the numbers"),
        ("", ":1:1: "),
    ]:
        write(cursor, text)
        assert f"{cursor}{told}" in export(status=2).stderr and cursor.read_text() == text
    assert len(sink.requests) == 1


def test_records_past_keeping_do_not_make_it_lose_its_place(read, export, sink, log):
    read("/a")
    export()
    read("/b")
    with contextlib.closing(sqlite3.connect(log)) as database, database:
        database.execute("DELETE FROM records WHERE target = '/a'")
    export()
    assert sink.targets() == ["/a", "/b"]
