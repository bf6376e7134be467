import contextlib
import os
import signal
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support.confine import confined_sandbox  # noqa: E402
from support.sandbox import Sandbox  # noqa: E402

# A test run started in the background or under nohup ignores these, and so would every child.
for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


@pytest.fixture
def sandbox(tmp_path):
    return Sandbox(tmp_path.resolve())


@pytest.fixture
def confined():
    with confined_sandbox() as box:
        yield box


@pytest.fixture
def closing():
    """Closes what it is given when the test ends."""
    with contextlib.ExitStack() as stack:
        yield lambda thing: stack.enter_context(contextlib.closing(thing))


@pytest.fixture(scope="session")
def vectors():
    """The folder of outside conformance data, which is not part of the repository."""
    folder = os.environ.get("SENTINEL_ENV_VECTORS")
    if not folder:
        pytest.skip("SENTINEL_ENV_VECTORS is not set")
    return Path(folder)
