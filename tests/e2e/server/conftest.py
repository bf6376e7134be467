import pytest

from support.team_run import Front, Run
from support.team_server import VERSIONS, TeamServer


@pytest.fixture(params=VERSIONS)
def each_server(request, sandbox, closing):
    return closing(TeamServer(request.param, sandbox.root / "server"))


@pytest.fixture
def server(sandbox, closing):
    """For what no version changes."""
    return closing(TeamServer(VERSIONS[-1], sandbox.root / "server"))


@pytest.fixture
def front(server, closing):
    return closing(Front(server))


@pytest.fixture
def start(sandbox, closing):
    return lambda server, *options, **more: closing(Run(sandbox, server.url, *options, **more))
