"""Rules about a request's method or path hold for today's Python SDKs and HTTP libraries."""

import contextlib
import re

import pytest

from support.current_packages import python_packages
from support.hooks import records, run_cases
from support.servers import Certificates, Origin

RULES = [
    ("no-admin", 'action_type == "http_request" && dest_path.startsWith("/admin")'),
    ("loopback-only", '!(dest_domain in ["", "localhost", "127.0.0.1"])'),
]
PRELUDE = """
from importlib import import_module as load
async def awaited(make, call):
    async with make() as client: await call(client)
async def with_mcp(url):
    async with load("mcp").Client(url, read_timeout_seconds=2): pass  # no MCP server will answer
async def with_tornado(url):
    await load("tornado.httpclient").AsyncHTTPClient().fetch(url)
def with_genai(url):
    client = load("google.genai").Client(api_key="dummy", http_options={"base_url": url})
    client.files.delete(name="files/a")
SDK = {"api_key": "dummy", "max_retries": 0}
"""
CALLS = {
    "sdks": [
        "load('openai').OpenAI(base_url=URL, **SDK).files.delete('a')",
        "asyncio.run(load('openai').AsyncOpenAI(base_url=URL, **SDK).files.delete('a'))",
        "load('anthropic').Anthropic(base_url=URL, **SDK).messages.batches.delete('a')",
        "asyncio.run(load('anthropic').AsyncAnthropic(base_url=URL, **SDK).models.retrieve('a'))",
        "asyncio.run(with_mcp(URL))",
        "with_genai(URL)",
        "load('httpx').delete(URL)",
        "load('httpx2').delete(URL)",
        "load('requests').delete(URL)",
        "asyncio.run(awaited(load('aiohttp').ClientSession, lambda client: client.delete(URL)))",
        "asyncio.run(with_tornado(URL))",
        "load('websockets.sync.client').connect(URL.replace('http', 'ws'))",
        "asyncio.run(awaited(lambda: load('websockets').connect(URL.replace('http', 'ws')), id))",
        "load('websocket').create_connection(URL.replace('http', 'ws'))",
    ],
    "others": [
        "load('niquests').delete(URL, verify=os.environ['SSL_CERT_FILE'])",
        "asyncio.run(load('niquests').adelete(URL, verify=os.environ['SSL_CERT_FILE']))",
    ],
}


@pytest.mark.parametrize("packages", CALLS)
def test_each_client_reaches_only_the_allowed_path(sandbox, packages):
    certificates = Certificates(sandbox.root)
    env = {"PYTHONPATH": str(python_packages(packages))}
    env |= dict.fromkeys(["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"], str(certificates.authority))
    tls = certificates.context("origin", "DNS:localhost")
    with contextlib.closing(Origin(sandbox.root, tls)) as origin:
        cases = [
            call.replace("URL", repr(f"{origin.url}/{place}/{number}"))
            for number, call in enumerate(CALLS[packages])
            for place in ("admin", "open")
        ]
        outcomes = run_cases(sandbox, "python", cases, PRELUDE, rules=RULES, env=env)
    reached = {re.match(r"/\w+/\d+", path)[0] for path in origin.paths}
    assert reached == {f"/open/{number}" for number in range(len(CALLS[packages]))}, outcomes
    denied = {record["target"] for record in records(sandbox) if record["rule"] == "no-admin"}
    assert len(denied) >= len(CALLS[packages])


# Each package of those environments that speaks HTTP by itself, or connects in native code.
ADAPTED = "aiohttp httpcore httpcore2 tornado urllib3_future websocket websockets"
SENDS_THROUGH_ANOTHER = "anthropic google httpx httpx2 niquests openai requests_toolbelt urllib3"
SENDS_NOTHING = "cryptography h11 uvicorn"
SIGNS = {
    "*.py": rb"(?m)^\s*(import|from) (h11|h2|jh2|httptools)\b|HTTP/1\.1(\\r|[\"'])",
    "*.so": rb"\0connect\0",
}


def test_each_package_that_could_send_a_request_is_classified():
    found = {
        path.relative_to(folder).parts[0]
        for folder in map(python_packages, CALLS)
        for pattern, sign in SIGNS.items()
        for path in folder.rglob(pattern)
        if re.search(sign, path.read_bytes())
    }
    assert found - {*f"{ADAPTED} {SENDS_THROUGH_ANOTHER} {SENDS_NOTHING}".split()} == set()
    assert {"httpcore2", "cryptography"} <= found
