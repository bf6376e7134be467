"""GOTOOLCHAIN, which can keep go from being the release that go.mod asks for."""

import pytest

from support.toolchain import check_after_fix, install, verdict


@pytest.mark.parametrize(
    ("installed", "setting", "status"),
    [
        ("1.21.0", "local", "block"),
        ("1.24.0", "local", "pass"),
        ("1.24.0", "go1.21.5", "block"),
        ("1.24.0", "go1.21.5+auto", "warn"),
        ("1.21.0", "go1.23.0", "pass"),
        ("1.19.8", "go1.23.0", "block"),
    ],
)
def test_the_release_that_would_run(sandbox, installed, setting, status):
    install(sandbox, "go", installed)
    assert verdict(sandbox.check(env={"GOTOOLCHAIN": setting}), "go")["status"] == status


def test_the_fix_lifts_an_older_setting(sandbox):
    sandbox.env["GOTOOLCHAIN"] = "go1.21.5"
    finding = verdict(sandbox.check(), "go")
    assert finding["found"] == "1.21.5"
    assert verdict(check_after_fix(sandbox, finding), "go")["status"] == "pass"
