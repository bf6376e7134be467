"""Libraries that are only loaded, and the verdicts on other systems."""

import pytest

from support.sandbox import Report, driver, write
from support.sysroot import Sysroot


def check_as(sandbox, system, *libraries):
    sandbox.write({".sentinel-env.toml": f"libraries = {list(libraries)}"})
    return Report(sandbox.execute(driver("check_as"), system)).select("library.")


def test_macos_has_its_sdk_and_does_without_linuxs_own(sandbox):
    Sysroot(sandbox)
    (finding,) = check_as(sandbox, "macos", "zlib", "libcurl", "alsa", "openssl")
    assert (finding["subject"], finding["status"]) == ("openssl", "block")
    assert finding["fix"] == ["brew install openssl@3"]
    assert "https://brew.sh" in finding["hints"][0], "Homebrew is not here"


def test_windows_says_that_it_cannot_tell(sandbox):
    Sysroot(sandbox)
    (finding,) = check_as(sandbox, "windows", "openssl", "alsa")
    assert finding["status"] == "warn"
    assert finding["message"].startswith("Cannot tell on Windows")


@pytest.mark.parametrize(
    ("file", "is_found"),
    [
        ("usr/lib/libmagic.so.1", True),
        ("opt/listed/libmagic.so.1", True),
        ("opt/unlisted/libmagic.so.1", False),
        ("usr/lib/libmagic.a", False),
        ("usr/lib/libmagical.so.1", False),
    ],
)
def test_library_that_is_only_loaded_needs_no_headers(sandbox, file, is_found):
    system = Sysroot(sandbox)
    sandbox.link("python3")
    write(system.root / "etc/ld.so.conf.d/a.conf", "# a\n/opt/listed\n")
    write(system.root / file, "")
    sandbox.write({"requirements.txt": "python-magic\n"})
    finding = sandbox.check().one("library.", "libmagic")
    assert (finding["status"] == "pass") == is_found
    assert is_found or finding["fix"][-1].endswith("install -y libmagic1")


def test_apt_is_not_asked_again_for_its_own_library_that_is_too_old(sandbox):
    sandbox.link("pkg-config")
    sandbox.write({".sentinel-env.toml": "libraries = ['yaml-0.1 >=99']"})
    assert sandbox.check().one("library.version", status="block")["fix"][0].startswith("# Install")
    assert "libyaml-dev" not in sandbox.plan().packages
