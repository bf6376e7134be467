"""A loopback registry with one package, `gift`, for five languages, and clients for it."""

import base64
import functools
import hashlib
import http.server
import io
import json
import tarfile
import zipfile

from support import cargo
from support.real_tools import real_tool
from support.sandbox import write
from support.servers import Server
from support.toolchain import put_first_on_path

WHEEL = "gift-1.0.0-py3-none-any.whl"
MAVEN_GIFT = "<groupId>test</groupId><artifactId>gift</artifactId><version>1.0.0</version>"


def tarball(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def npm_files(url):
    manifest = {"name": "gift", "version": "1.0.0"}
    package = tarball({"package/package.json": json.dumps(manifest)})
    integrity = "sha512-" + base64.b64encode(hashlib.sha512(package).digest()).decode()
    release = {**manifest, "dist": {"tarball": f"{url}/npm/gift.tgz", "integrity": integrity}}
    index = {"name": "gift", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": release}}
    index["time"] = {"1.0.0": "2020-01-01T00:00:00.000Z"}
    return {"npm/gift": index, "npm/gift.tgz": package}


def pypi_files():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wheel:
        for name, text in {
            "METADATA": "Metadata-Version: 2.1\nName: gift\nVersion: 1.0.0\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "RECORD": "",
        }.items():
            wheel.writestr(f"gift-1.0.0.dist-info/{name}", text)
    link = f'<a href="{WHEEL}#sha256={hashlib.sha256(packed.getvalue()).hexdigest()}">{WHEEL}</a>'
    return {"pypi/gift/index.html": link, f"pypi/gift/{WHEEL}": packed.getvalue()}


def cargo_files(url):
    manifest = '[package]\nname = "gift"\nversion = "1.0.0"\n'
    crate = tarball({"gift-1.0.0/Cargo.toml": manifest, "gift-1.0.0/src/lib.rs": ""})
    release = {"name": "gift", "vers": "1.0.0", "deps": [], "features": {}}
    return {
        "cargo/config.json": {"dl": f"{url}/crates"},
        "cargo/gi/ft/gift": json.dumps({**release, "cksum": hashlib.sha256(crate).hexdigest()}),
        "crates/gift/1.0.0/download": crate,
    }


def go_files():
    module = "module example.test/gift\n"
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("example.test/gift@v1.0.0/go.mod", module)
        archive.writestr("example.test/gift@v1.0.0/gift.go", "package gift\nconst Size = 7\n")
    files = {"info": {"Version": "v1.0.0"}, "mod": module, "zip": packed.getvalue()}
    return {f"go/example.test/gift/@v/v1.0.0.{ending}": each for ending, each in files.items()}


def maven_project(body):
    return f"<project><modelVersion>4.0.0</modelVersion>{body}</project>"


def maven_files():
    """A parent project, which Maven fetches without needing any plugin."""
    pom = maven_project(f"{MAVEN_GIFT}<packaging>pom</packaging>")
    name = "maven/test/gift/1.0.0/gift-1.0.0.pom"
    return {name: pom, f"{name}.sha1": hashlib.sha1(pom.encode()).hexdigest()}


class Handler(http.server.SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass


class Registry(Server):
    def __init__(self, folder, tls=None):
        super().__init__(functools.partial(Handler, directory=folder), tls)
        files = npm_files(self.url) | pypi_files() | cargo_files(self.url)
        for name, contents in (files | go_files() | maven_files()).items():
            write(folder / name, contents)


def fetching_command(sandbox, tool, url):
    """Makes a project that needs `gift`, and gives the command by which a real tool fetches it."""
    if tool == "cargo":
        programs = next((real_tool("rustup") / "toolchains").iterdir()) / "bin"
        put_first_on_path(sandbox, programs)
        manifest = cargo.depending_on('gift = { version = "1", registry = "ours" }')
        sandbox.write({"Cargo.toml": manifest, "src/lib.rs": ""})
        sandbox.env["CARGO_REGISTRIES_OURS_INDEX"] = f"sparse+{url}/cargo/"
        sandbox.env["CARGO_NET_RETRY"] = "0"
        return ["cargo", "fetch"]
    if tool in ("pip", "uv"):
        put_first_on_path(sandbox, real_tool("python-3.12") / "bin")
        install = ["install", "--index-url", f"{url}/pypi", "--target", "packages", "gift"]
        if tool == "uv":
            return [real_tool("uv") / "bin/uv", "pip", *install]
        return ["pip", "--disable-pip-version-check", "--retries=0", *install]

    put_first_on_path(sandbox, real_tool(tool) / "bin")
    settings = f"registry={url}/npm/\nfetch-retries=0\nupdate-notifier=false\naudit=false\n"
    sandbox.write({"package.json": {"dependencies": {"gift": "1.0.0"}}, ".npmrc": settings})
    sandbox.env["pnpm_config_fetch_retries"] = "0"
    if tool == "yarn-1":
        sandbox.env["FAKEROOTKEY"] = "1"  # or, for root, it takes /usr/local/share as the home
        sandbox.write({".yarnrc": f'registry "{url}/npm/"\ndisable-self-update-check true\n'})
    if tool == "yarn-4":
        settings = {"npmRegistryServer": f"{url}/npm", "unsafeHttpWhitelist": ["localhost"]}
        sandbox.write({".yarnrc.yml": {**settings, "enableTelemetry": False, "httpRetry": 0}})
    return [tool.partition("-")[0], "install"]
