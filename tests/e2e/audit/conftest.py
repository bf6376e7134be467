import contextlib

import pytest

from support.gate import policy
from support.mounts import Machine
from support.sandbox import write


@pytest.fixture
def log(sandbox):
    return sandbox.home / ".local/state/sentinel-env/audit.db"


@pytest.fixture
def policy_file(sandbox):
    rules = policy(("no-env", 'dest_path.endsWith(".env")'))
    return write(sandbox.home / ".config/sentinel-env/policy.yaml", rules)


@pytest.fixture
def machine(sandbox, policy_file):
    """Makes a Machine, whose runs deny reading a file that ends in .env."""
    with contextlib.ExitStack() as closing:
        yield lambda *arguments: Machine(sandbox, closing, *arguments)
