"""The receiving end of OTLP over HTTP, and a log to send to it."""

import contextlib
import gzip
import http.server
import json
import queue
import sqlite3
import types

from support.gate import PATIENCE
from support.servers import Server

AS_JSON = {"OTEL_EXPORTER_OTLP_PROTOCOL": "http/json"}


def attributes(holder):
    pairs = [(each["key"], *each["value"].values()) for each in holder["attributes"]]
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


def flatten(message):
    """Each log record, with its attributes and its resource's as members."""
    return [
        {**record, **attributes(logs["resource"]), **attributes(record)}
        for logs in message["resourceLogs"]
        for scope in logs["scopeLogs"]
        for record in scope["logRecords"]
    ]


class SinkHandler(http.server.BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        sink = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        request = types.SimpleNamespace(path=self.path, headers=self.headers, size=len(body))
        if self.headers["Content-Encoding"] == "gzip":
            body = gzip.decompress(body)
        request.body = body
        sink.requests.append(request)
        answer = sink.answers.pop(0) if sink.answers else (200, {}, b"")
        if callable(answer):
            answer = answer()
        if not answer:
            return
        status, fields, reply = answer
        if status == 200 and self.headers["Content-Type"] == "application/json":
            for record in flatten(json.loads(body.decode())):
                sink.records.put(record)
        self.send_response(status)
        for field in {"Content-Length": len(reply), **fields}.items():
            self.send_header(*field)
        self.end_headers()
        self.wfile.write(reply)


class Sink(Server):
    """Keeps the records that come as JSON. It first gives its `answers`: each a status, fields and
    a body, or None to hang up, or a function that returns one of those."""

    def __init__(self, tls=None):
        self.requests, self.answers, self.records = [], [], queue.Queue()
        super().__init__(SinkHandler, tls, "127.0.0.1")

    def take(self):
        """The records that have come since the last call."""
        return [self.records.get() for _ in range(self.records.qsize())]

    def targets(self):
        return [record.get("sentinel_env.target") for record in self.take()]

    def next_target(self):
        return self.records.get(timeout=PATIENCE).get("sentinel_env.target")


def add_records(log, targets):
    """Copies of the last record, with these targets as bytes."""
    with contextlib.closing(sqlite3.connect(log)) as database, database:
        names = [row[1] for row in database.execute("PRAGMA table_info(records)")][1:]
        values = ["CAST(? AS TEXT)" if name == "target" else name for name in names]
        database.executemany(
            f"INSERT INTO records ({', '.join(names)}) SELECT {', '.join(values)} FROM records"
            " ORDER BY id DESC LIMIT 1",
            [(target,) for target in targets],
        )
