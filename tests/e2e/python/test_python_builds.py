"""What Python dependencies and the project's own extension modules need of a bare machine."""

import platform

import pytest

from support.python_machine import machine, managers, troubles
from support.toolchain import assume_absent, check_after_fix, verdict

LINUX = f"manylinux_2_17_{platform.machine()}"
PROJECT = '[project]\nname = "shop"\ndependencies = ["a"]\n'
POETRY = '[tool.poetry]\nname = "shop"\n[tool.poetry.dependencies]\na = "*"\n'


def required(text):
    return {"requirements.txt": text}


def uv_package(name, *tags, source=True, more=""):
    wheels = "".join(f'    {{ url = "https://h/{name}-1.0-{tag}.whl" }},\n' for tag in tags)
    archive = f'sdist = {{ url = "https://h/{name}-1.0.tar.gz" }}\n' * source
    return f'[[package]]\nname = "{name}"\nversion = "1.0"\n{archive}wheels = [\n{wheels}]\n{more}'


def links(key, *items):
    return f"{key} = [\n" + "".join(f"    {{ name = {item} }},\n" for item in items) + "]\n"


def uv(root, *packages, settings=""):
    head = 'version = 1\n[[package]]\nname = "shop"\nsource = { editable = "." }\n'
    return {"pyproject.toml": PROJECT + settings, "uv.lock": head + root + "".join(packages)}


def uv_with(*tags, **options):
    return uv(links("dependencies", '"a"'), uv_package("a", *tags, **options))


def poetry(fields, settings=""):
    lock = f'[[package]]\nname = "psycopg2"\nversion = "2.9.10"\n{fields}\n'
    return {"pyproject.toml": POETRY + settings, "poetry.lock": lock}


def old_poetry(link):
    return poetry('[[package]]\nname = "a"\n[package.dependencies]\npsycopg2 = ' + link)


def setup(body):
    return {"setup.py": body}


def under(condition, before=""):
    return setup(
        f"{before}\nall = []\nif {condition}:\n    all = [{MODULE}]\nsetup(ext_modules=all)"
    )


def function(leaves):
    body = f"def all():\n    if {leaves}:\n        return []\n    return [{MODULE}]\n"
    return setup(body + "setup(ext_modules=all())")


def sources(file, text):
    return setup(f"setup(ext_modules=[{MODULE}])") | {"a/__init__.py": "", file: text}


def cffi(source):
    return setup('setup(cffi_modules=["a/b.py:ffi"])') | {
        "a/b.py": f'ffi.set_source("a", {source})'
    }


def backend(name, requires="[]"):
    return {"pyproject.toml": f'[build-system]\nbuild-backend = "{name}"\nrequires = {requires}\n'}


DRIVER = uv_package("psycopg2", "cp311-cp311-win_amd64")
GROUP = "[package.dev-dependencies]\n" + links("docs", '"psycopg2"')
EXTRA = uv_package("a", more="[package.optional-dependencies]\n" + links("pg", '"psycopg2"'))
FOLDER = {"requirements/local.txt": "-r base.txt", "requirements/base.txt": "uwsgi"}
MODULE = 'Extension("a", ["a.c"])'
HANDLER = f"setup(ext_modules=[{MODULE}])\ntry:\n    build()\nexcept CompileError:\n"

CASES = {
    "no wheels": (required("psycopg2==2.9.10"), "cc libpq"),
    "its twin with wheels": (required("psycopg2-binary==2.9.10"), ""),
    "included": (required("-r more.txt") | {"more.txt": "PyAudio"}, "cc portaudio-2.0"),
    "the project's own": (required("-e .") | setup("setup(install_requires=['uWSGI'])"), "cc"),
    "in a folder": (FOLDER, "cc"),
    "a package's folder": (FOLDER | setup("setup()"), ""),
    "dynamic": (
        {"pyproject.toml": '[tool.setuptools.dynamic]\ndependencies = {file = ["a.in"]}'}
        | {"a.in": "uwsgi"},
        "cc",
    ),
    "beside the list": (required("pytest") | setup("setup(install_requires=['uWSGI'])"), "cc?"),
    "for this system": (required("uwsgi; os_name != 'nt' and python_version > '3.9'"), "cc"),
    "for another": (required("uwsgi; sys_platform == 'darwin' or python_version < '3.9'"), ""),
    "for who knows which": (required("uwsgi; platform_release > '5'"), "cc?"),
    "an extra": ({"pyproject.toml": '[project.optional-dependencies]\na = ["uwsgi"]'}, ""),
    "setup.cfg": ({"setup.cfg": "[options]\ninstall_requires =\n  uwsgi\n"}, "cc"),
    "built already": (
        required("psycopg2==2.9.10")
        | {".venv/pyvenv.cfg": "version = 3.11.2"}
        | {".venv/lib/python3.11/site-packages/psycopg2-2.9.10.dist-info/METADATA": ""},
        "",
    ),
    "loads a library": (required("psycopg==3.2.3"), "libpq?"),
    "brings it as an extra": (required("psycopg[binary,pool]==3.2.3"), ""),
    "brings it as a package": (required("psycopg==3.2.3\npsycopg-binary==3.2.3"), ""),
    "starts a program": (required("pytesseract"), "tesseract?"),
    "a floor": (required("Django==6.0"), "python"),
    "a floor of a range": (required("Django>=6"), "python"),
    "a range that reaches below it": (required("Django>=5.2"), ""),
    "too old for wheels": (required("pillow==8.4.0"), "cc libjpeg python? zlib"),
    "too old, and no source": (required("torch==1.12.1+cpu"), "python"),
    "capped too low": (required("tensorflow<2.11"), "python"),
    "new enough": (required("torch==2.0.1\npillow>=8\nnumpy~=1.21"), ""),
    "does not build": (required("PyYAML==5.4.1"), "python"),
    "frozen on Windows": (required("pywin32==306"), "pywin32"),
    "uv": (uv(links("dependencies", '"psycopg2"'), DRIVER), "cc libpq"),
    "uv, elsewhere": (
        uv(links("dependencies", '"psycopg2", marker = "os_name == \'nt\'"'), DRIVER),
        "",
    ),
    "uv, another group": (uv(GROUP, DRIVER), ""),
    "uv, a default group": (
        uv(GROUP, DRIVER, settings='[tool.uv]\ndefault-groups = ["docs"]'),
        "cc libpq",
    ),
    "uv, an extra": (uv(links("dependencies", '"a", extra = ["pg"]'), EXTRA, DRIVER), "cc libpq"),
    "uv, not that extra": (uv(links("dependencies", '"a"'), EXTRA, DRIVER), ""),
    "a wheel": (uv_with(f"cp311-cp311-{LINUX}"), ""),
    "a stable wheel": (uv_with(f"cp38-abi3-{LINUX}", source=False), ""),
    "source that may be pure": (uv_with(), ""),
    "older wheels": (uv_with(f"cp310-cp310-{LINUX}"), "cc? python?"),
    "only newer wheels": (uv_with(f"cp312-cp312-{LINUX}", source=False), "python"),
    "only foreign wheels": (uv_with("cp311-cp311-win_amd64", source=False), "a"),
    "Poetry": (poetry('groups = ["main"]'), "cc libpq"),
    "Poetry, elsewhere": (poetry('groups = ["main"]\nmarkers = "os_name == \\"nt\\""'), ""),
    "Poetry, an extra": (poetry('groups = ["main"]\noptional = true'), ""),
    "Poetry, an optional group": (
        poetry('groups = ["db"]', "[tool.poetry.group.db]\noptional = true"),
        "",
    ),
    "Poetry 1": (old_poetry('">=2"'), "cc libpq"),
    "Poetry 1, elsewhere": (old_poetry('{version = "*", markers = "os_name == \\"nt\\""}'), ""),
    "PDM": (
        {
            "pyproject.toml": PROJECT,
            "pdm.lock": '[[package]]\nname = "a"\nrequires_python = ">=3.19"\ngroups = ["default"]',
        },
        "python",
    ),
    "Pipenv": (
        {"Pipfile": "", "Pipfile.lock": {"default": {"uWSGI": {}}, "develop": {"psycopg2": {}}}},
        "cc libpq?",
    ),
    "pylock.toml": (
        {
            "pyproject.toml": PROJECT,
            "pylock.toml": '[[packages]]\nname = "cffi"\n[packages.sdist]\nname = "c.tar.gz"\n'
            '[[packages.wheels]]\nname = "cffi-1-cp311-cp311-win_amd64.whl"',
        },
        "cc libffi",
    ),
    "a module": (setup(f"setup(ext_modules=[{MODULE}])"), "cc"),
    "in C++": (setup('setup(ext_modules=[Pybind11Extension("a", glob("*"))])'), "c++"),
    "with libraries": (
        setup('setup(ext_modules=[Extension("a", ["a.c"], libraries=["z", "m", "ws2_32"])])'),
        "cc zlib",
    ),
    "with pg_config": (setup(f'run(["pg_config"])\nsetup(ext_modules=[{MODULE}])'), "cc libpq"),
    "on request": (setup(f"if wanted:\n    all = [{MODULE}]\nsetup(ext_modules=all)"), "cc?"),
    "only when asked": (under('os.environ.get("FAST") == "1"'), ""),
    "unless asked not to": (under("not PURE", 'PURE: bool = bool(os.getenv("PURE"))'), "cc"),
    "on another system": (under('sys.platform.startswith(("win", "darwin"))'), ""),
    "on this one": (under('(os.name != "nt" and\n  not hasattr(sys, "pypy_version_info"))'), "cc"),
    "by an imported name for this one": (under("POSIX and not WINDOWS"), "cc"),
    "by one for another": (under("NETBSD"), ""),
    "a known package, named in a dictionary": (
        setup(f'data = {{"name": "pycups"}}\nsetup(**data, ext_modules=[{MODULE}])'),
        "cc libcups",
    ),
    "after a probe of the compiler that may fail": (
        under("True", "try:\n    compiler.compile([test])\nexcept CompileError:\n    pass"),
        "cc",
    ),
    "a backend that only pip would run": (
        {"pyproject.toml": '[build-system]\nbuild-backend = "mesonpy"\n[tool.uv]\npackage = false'},
        "cc?",
    ),
    "a binding that loads libraries": (
        setup('setup(description="Bindings for a shop")')
        | {"shop/__init__.py": 'a = find_library("zbar")\nb = CDLL("libasound.so.2")\nCDLL("c")'},
        "alsa? zbar?",
    ),
    "one that only speaks of loading": (
        setup('setup(description="Bindings for a shop")') | {"a.py": '# find_library("zbar")'},
        "",
    ),
    "unless cleaning": (under('"clean" not in sys.argv'), "cc"),
    "by a switch that may change": (under("fast", "fast = True\nif x:\n  fast = False"), "cc?"),
    "in a function": (function('"clean" in sys.argv'), "cc"),
    "in one that may return": (function("slow()"), "cc?"),
    "in one that does return": (function('"FAST" not in os.environ'), ""),
    "made but not passed on": (
        setup(f'all = [{MODULE}]\nif os.getenv("FAST"):\n    more["ext_modules"] = all'),
        "",
    ),
    "each system's libraries": (
        setup(
            'if sys.platform == "darwin":\n    libraries = ["png"]\nelse:\n'
            '    libraries = ["z"]\n    libraries.append("yaml")\n'
            'setup(ext_modules=[Extension("a", libraries=libraries, depends=["jpeg"])])'
        ),
        "cc yaml-0.1 zlib",
    ),
    "a library that it may build": (
        setup('run(["make"])\nsetup(ext_modules=[Extension("a", libraries=["z"])])'),
        "cc make? zlib?",
    ),
    "asked of pkg-config": (
        setup(f'flags = pkgconfig.parse("cairo")\nsetup(ext_modules=[{MODULE}])'),
        "cairo? cc pkg-config?",
    ),
    "included by C": (sources("src/a/a.c", "#include <zlib.h>"), "cc zlib?"),
    "included by Cython": (sources("a/a.pxd", 'cdef extern from "zlib.h":'), "cc zlib?"),
    "included and bundled": (sources("a/a.c", "#include <zlib.h>") | {"z/zlib.h": ""}, "cc"),
    "by cffi": (cffi('"#include <zlib.h>", libraries=["z"]'), "cc zlib?"),
    "by cffi's ABI mode": (cffi("None"), ""),
    "by Poetry's script": (
        {
            "pyproject.toml": backend("poetry.core.masonry.api")["pyproject.toml"]
            + '[tool.poetry]\nbuild = "build.py"',
            "build.py": f"def build(options):\n    options.update(ext_modules=[{MODULE}])",
        },
        "cc",
    ),
    "a known package's clone": (setup(f'setup(name="h5py", ext_modules=[{MODULE}])'), "cc hdf5"),
    "one that loads a library": (setup('setup(name="pyzbar")'), "zbar?"),
    "another failure forgiven": (
        setup(
            "class b(build_ext):\n  def build_extensions(self):\n    try:\n      look()\n"
            f"    except OSError:\n      pass\nsetup(ext_modules=[{MODULE}])"
        ),
        "cc",
    ),
    "with a fallback": (
        {
            "pyproject.toml": backend("scikit_build_core.build")["pyproject.toml"]
            + "[[tool.scikit-build.overrides]]\nif.failed = true\nwheel.cmake = false"
        },
        "",
    ),
    "from another file": (
        setup("import setupinfo\nsetup(ext_modules=setupinfo.modules())")
        | {"setupinfo.py": f"def modules():\n    return [{MODULE}]"},
        "cc",
    ),
    "optional": (setup('setup(ext_modules=[Extension("a", ["a.c"], optional=True)])'), ""),
    "forgiven": (setup(HANDLER + "    warn()\n"), ""),
    "explained": (setup(HANDLER + '    print("""\nSee the manual.\n""")\n    raise\n'), "cc"),
    "commented out": (setup(f"# setup(ext_modules=[{MODULE}])"), ""),
    "declared": (
        {
            "pyproject.toml": "[[tool.setuptools.ext-modules]]\n"
            'sources = ["a.cc"]\nlibraries = ["z"]'
        },
        "c++ zlib",
    ),
    "maturin": (backend("maturin"), "cc rustc"),
    "scikit-build": (backend("scikit_build_core.build", '["nanobind"]'), "c++"),
    "a backend that ignores setup.py": (
        backend("hatchling.build") | setup(f"setup(ext_modules=[{MODULE}])"),
        "",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_bare_machine(sandbox, name):
    assume_absent("cc", "c++", "rustc", "tesseract")
    files, expected = CASES[name]
    machine(sandbox)
    managers(sandbox)
    sandbox.write(files)
    assert troubles(sandbox.check()) == expected


def test_a_stocked_machine_is_quiet(sandbox):
    machine(sandbox, compiler=True).install("libpq", "mysqlclient", "zlib")
    sandbox.fake("pg_config", "")
    sandbox.write(required("psycopg2==2.9.10\nmysqlclient==2.2.7\n"))
    sandbox.write(CASES["with libraries"][0])
    assert troubles(sandbox.check()) == ""


@pytest.mark.parametrize(
    ("package", "library", "program"),
    [
        ("psycopg2==2.9.10", "libpq", "pg_config"),
        ("psycopg[c]", "libpq", "pg_config"),
        ("mariadb==1.1.10", "libmariadb", "mariadb_config"),
        ("gdal", "gdal", "gdal-config"),
    ],
)
def test_headers_are_no_use_without_the_program_that_the_build_asks(
    sandbox, package, library, program
):
    system = machine(sandbox, compiler=True)
    system.install(library)
    sandbox.write(required(package))
    finding = sandbox.check().one("library.missing", library, "block")
    assert finding["fix"][-1].endswith("-dev")
    sandbox.fake(program, "", system.path / "bin")
    finding = sandbox.check().one("library.missing", library, "warn")
    assert check_after_fix(sandbox, finding).one("library.", library)["status"] == "pass"


def test_the_fix_chooses_a_python_that_every_dependency_takes(sandbox):
    machine(sandbox, "3.13.1")
    managers(sandbox)
    sandbox.write(required("torch==2.4.0\nnumpy==1.24.4\n"))
    finding = verdict(sandbox.check(), "python")
    assert (
        finding["message"]
        == "Python 3.13.1 installed but <3.13 required by the wheels of torch 2.4.0"
    )
    assert "uv venv --seed --python 3.11 .venv" in finding["fix"]


def test_uv_must_be_told_what_only_a_dependency_needs(sandbox):
    machine(sandbox)
    managers(sandbox)
    sandbox.fake("python3.12", "Python 3.12.1")
    sandbox.write(CASES["only newer wheels"][0])
    assert verdict(sandbox.check(), "python")["fix"] == ["uv sync --frozen --python 3.12"]


def test_a_lost_virtualenv_still_tells_what_its_packages_need(sandbox):
    machine(sandbox)
    record = ".venv/lib/python3.19/site-packages/a-1.0.dist-info/METADATA"
    sandbox.write(required("a==1.0") | {record: "Name: a\nRequires-Python: >=3.19\n"})
    sandbox.write({".venv/pyvenv.cfg": "home = /gone\nversion = 3.19.0\n"})
    assert verdict(sandbox.check(), "python")["required"] == ">=3.19"


@pytest.mark.parametrize(
    ("lock", "line", "cause"),
    [
        ("version = 1\n<<<<<<< HEAD\n", 2, "merge conflict"),
        ('[[package]]\nname = "a"\nwheels = [\n    { url = "', 3, "not closed"),
        ('version = 1\n[[package]]\nversion = "1"\n', 2, "no name"),
        ('[[package]]\nname = "a"\n' * 100_001, 200_001, "more than 100,000"),
    ],
    ids=["conflict", "cut short", "nameless", "too many"],
)
def test_a_bad_lockfile_is_named_and_the_manifest_still_counts(sandbox, lock, line, cause):
    machine(sandbox)
    sandbox.write({"pyproject.toml": PROJECT.replace('"a"', '"psycopg2"'), "uv.lock": lock})
    report = sandbox.check()
    finding = report.one("project.", "uv.lock")
    assert (finding["source"]["line"], cause in finding["message"]) == (line, True)
    report.one("library.missing", "libpq")


def test_the_fix_installs_from_the_requirements_folder(sandbox):
    machine(sandbox, compiler=True)
    sandbox.write(FOLDER)
    assert sandbox.check().one("deps.")["fix"][-1].endswith(" -r requirements/local.txt")


@pytest.mark.parametrize(
    "save",
    [str, lambda text: text.replace("\n", "\r\n"), "\ufeff".__add__, str.rstrip],
    ids=["plain", "CRLF", "BOM", "no final newline"],
)
def test_a_setup_script_reads_the_same_however_it_is_saved(sandbox, save):
    machine(sandbox, compiler=True)
    text = (
        '"""A\n\nshop"""\n\nif os.name == "posix" and \\\n  True:  # it\'s\n\n'
        '    all = [Extension("a",\n        libraries=["z"])]\nsetup(ext_modules=all)\n'
    )
    (sandbox.project / "setup.py").write_bytes(save(text).encode())
    finding = sandbox.check().one("library.missing", "zlib", "block")
    assert finding["source"] == {"file": "setup.py", "line": 9}
