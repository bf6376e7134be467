"""Real tools under the confined `workspace` preset, for an unprivileged user with a new home."""

import contextlib

import pytest

from support import cargo
from support.real_tools import real_tool, require
from support.registry import MAVEN_GIFT, Registry, maven_project
from support.sandbox import write


@pytest.fixture
def registry(sandbox):
    with contextlib.closing(Registry(sandbox.root / "registry")) as registry:
        yield registry.url


def assert_filled(sandbox, pattern):
    assert any(path.is_file() for path in sandbox.home.glob(pattern)), pattern


@pytest.mark.parametrize(
    ("tool", "store"),
    [("npm", ".npm/_cacache/**/*"), ("pnpm-11", ".local/share/pnpm/store/**/*")],
)
def test_node(sandbox, user, registry, tool, store):
    user.provide(real_tool("node-22"))
    user.provide(real_tool(tool))
    scripts = {"test": "node -p \"require('gift/package.json').version\""}
    settings = f"registry={registry}/npm/\nupdate-notifier=false\naudit=false\n"
    manifest = {"dependencies": {"gift": "1.0.0"}, "scripts": scripts}
    sandbox.write({"package.json": manifest, ".npmrc": settings})
    user.env["pnpm_config_update_notifier"] = "false"
    program = tool.partition("-")[0]
    assert user.work(f"{program} install; {program} test").endswith("\n1.0.0\n")
    assert_filled(sandbox, store)


def test_pip_uv_and_pytest(sandbox, user, registry):
    user.provide(real_tool("uv"))
    test = """
import importlib.metadata, multiprocessing

def test_gift(tmp_path):
    (tmp_path / "a").write_text(importlib.metadata.version("gift"))
    with multiprocessing.Manager() as manager:
        assert manager.list([(tmp_path / "a").read_text()])[0] == "1.0.0"
"""
    project = '[project]\nname = "shop"\nversion = "1"\ndependencies = ["gift"]\n'
    sandbox.write({"test_gift.py": test, "pyproject.toml": project})
    output = user.work(f"""
        export UV_DEFAULT_INDEX={registry}/pypi PIP_INDEX_URL={registry}/pypi
        uv sync --python /usr/bin/python3; ls .venv/lib/*/*/gift-1.0.0.dist-info
        python3 -m venv --system-site-packages --without-pip venv
        venv/bin/python -m pip install gift
        venv/bin/python -m pytest -q test_gift.py
    """)
    assert "1 passed" in output
    assert_filled(sandbox, ".cache/uv/**/METADATA")


@pytest.mark.parametrize("cargo_home", [".cargo", "moved/cargo"])
def test_cargo(sandbox, user, registry, cargo_home):
    user.provide(next((real_tool("rustup") / "toolchains").iterdir()).resolve())
    manifest = cargo.depending_on('gift = { version = "1", registry = "ours" }')
    sandbox.write(
        {"Cargo.toml": manifest, "src/main.rs": 'use gift as _; fn main() { print!("7") }'}
    )
    user.env["CARGO_REGISTRIES_OURS_INDEX"] = f"sparse+{registry}/cargo/"
    if cargo_home != ".cargo":
        user.env["CARGO_HOME"] = str(user.home / cargo_home)
    assert user.work("cargo run") == "7"
    assert_filled(sandbox, f"{cargo_home}/registry/src/*/gift-1.0.0/Cargo.toml")


def test_go(sandbox, user, registry):
    user.provide(real_tool("go"))
    main = 'package main\nimport "example.test/gift"\nfunc main() { println(gift.Size) }\n'
    sandbox.write({"go.mod": "module shop\ngo 1.21\n", "main.go": main})
    user.env |= {"GOPROXY": f"{registry}/go", "GOSUMDB": "off", "CGO_ENABLED": "0"}
    assert user.work("go get example.test/gift@v1.0.0; go build; ./shop 2>&1") == "7\n"
    assert_filled(sandbox, "go/pkg/mod/example.test/gift@v1.0.0/gift.go")
    assert_filled(sandbox, ".cache/go-build/*/*")


def test_maven(sandbox, user, registry):
    require("mvn")
    mirror = f"<mirror><id>ours</id><mirrorOf>*</mirrorOf><url>{registry}/maven</url></mirror>"
    write(sandbox.home / ".m2/settings.xml", f"<settings><mirrors>{mirror}</mirrors></settings>")
    own = f"<parent>{MAVEN_GIFT}<relativePath/></parent><artifactId>shop</artifactId>"
    sandbox.write({"pom.xml": maven_project(own)})
    assert "BUILD SUCCESS" in user.work("mvn --batch-mode validate")
    assert_filled(sandbox, ".m2/repository/test/gift/1.0.0/gift-1.0.0.pom")


def test_make_cmake_and_gdb(sandbox, user):
    sandbox.write(
        {
            "main.c": "int size(int);\nint main(void) { return size(3); }\n",
            "size.c": "int size(int n) { return n; }\n",
            "Makefile": "CFLAGS = -g\nmain: main.o lib.a(size.o)\n\t$(CC) -o $@ main.o lib.a\n",
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.16)\nproject(shop C)\n"
            "add_executable(main main.c size.c)\n",
        }
    )
    output = user.work("""
        make -j2; cmake -B build; cmake --build build; build/main || echo "built $?"
        gdb -batch -ex 'break size' -ex run -ex 'set var n = 5' -ex continue ./main
    """)
    assert "built 3" in output and "exited with code 05" in output


def test_chromium_with_its_sandbox(sandbox, user):
    require("chromium")
    sandbox.write({"index.html": "<script>document.write(6 * 7, ' apples')</script>"})
    script = """
        python3 -m http.server -b 127.0.0.1 8000 & trap "kill $!" EXIT
        curl -s --retry 20 --retry-connrefused --retry-delay 1 -o /dev/null 127.0.0.1:8000
        chromium --headless --disable-gpu --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync \
            --screenshot=page.png --dump-dom http://127.0.0.1:8000/
    """
    result = user.confined(script, is_offline=True)
    assert result.returncode == 0 and "42 apples" in result.stdout, result.stderr
    # Chromium 156 tries this at every start, and the folder's permissions would refuse it too.
    assert [row for row in result.denials if row[2] != "/usr/lib/chromium/extensions"] == []
    assert (sandbox.project / "page.png").read_bytes().startswith(b"\x89PNG")
