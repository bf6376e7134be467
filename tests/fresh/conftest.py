import pytest

from support.fresh_image import why_unavailable
from support.fresh_machine import FreshMachine
from support.sandbox import REPOSITORY


def pytest_configure(config):
    config.addinivalue_line("markers", "ci: one of the few cases that CI has time for")
    config.addinivalue_line("markers", "mise: the runtime is put in place, so it is counted apart")


@pytest.fixture
def machine():
    """A bare Debian with the Release binary on PATH."""
    if reason := why_unavailable():
        pytest.skip(reason)
    with FreshMachine() as machine:
        machine.copy_in(REPOSITORY / "build/sentinel-env", "/usr/local/bin/sentinel-env")
        yield machine


def pytest_terminal_summary(terminalreporter):
    outcomes = ("passed", "failed", "error", "skipped")
    reports = [report for name in outcomes for report in terminalreporter.stats.get(name, [])]
    projects = [report for report in reports if "test_projects.py::" in report.nodeid]
    for title, has_mise in (("From a bare machine", False), ("With a runtime put in mise", True)):
        group = {each.nodeid: each for each in projects if ("mise" in each.keywords) == has_mise}
        tried = [report for report in group.values() if not report.skipped]
        built = sum(("built", True) in report.user_properties for report in tried)
        if group:
            skipped = len(group) - len(tried)
            terminalreporter.write_line(
                f"{title}: {built} of {len(tried)} built, {skipped} skipped"
            )
