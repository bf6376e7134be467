"""A Debian whose Python, compiler and libraries a test chooses."""

import base64
import hashlib
import io
import zipfile

from support.sandbox import write
from support.sysroot import Sysroot
from support.toolchain import install


def debian_python(sandbox, version="3.11.2", venv=True, headers=True, usual=True):
    """The files of `python3`, and optionally those of `python3-venv` and `python3-dev`."""
    prefix = sandbox.root / "python"
    line = "python" + version.rsplit(".", 1)[0]
    program = sandbox.fake(line, f"Python {version}", prefix / "bin")
    for folder in [sandbox.bin, prefix / "bin"] if usual else [sandbox.bin]:
        (folder / "python3").unlink(missing_ok=True)
        (folder / "python3").symlink_to(program)
    for name in ["os.py", "EXTERNALLY-MANAGED"] + ["ensurepip/__init__.py"] * venv:
        write(prefix / "lib" / line / name, "")
    if headers:
        write(prefix / "include" / line / "Python.h", "")


def machine(sandbox, version="3.11.2", compiler=False, **parts):
    """No library but libc."""
    sandbox.link("git", "apt-get")
    debian_python(sandbox, version, **parts)
    system = Sysroot(sandbox)
    if compiler:
        sandbox.link("cc", "make", "pkg-config", "ld")
        system.binary("crt1.o")
    return system


def managers(sandbox):
    install(sandbox, "uv", "0.9.5")
    for name in ("poetry", "pdm", "pipenv"):
        sandbox.fake(name, f"{name} (version 2.2.1)")


def wheel(name, version):
    """A real package with one empty module, as a file to write."""
    data = io.BytesIO()
    record = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(f"{name}.py", "")
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        archive.writestr(f"{record}/METADATA", metadata)
        archive.writestr(f"{record}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{record}/RECORD", "")
    return {f"{name}-{version}-py3-none-any.whl": data.getvalue()}


def troubles(report):
    """What is said of the machine, as "subject" for a BLOCK and "subject?" for a WARN."""
    return " ".join(
        sorted(
            finding["subject"] + "?" * (finding["status"] == "warn")
            for finding in report.problems()
            if not finding["rule"].startswith(("deps.", "port.", "system."))
            and finding["rule"] not in ("runtime.unpinned", "tool.ambiguous")
        )
    )


def poetry_environment_name(name, project, minor):
    digest = base64.urlsafe_b64encode(hashlib.sha256(bytes(project)).digest()).decode()
    return f"{name}-{digest[:8]}-py{minor}"
