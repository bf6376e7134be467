import contextlib
import socket

import pytest

from support.gate import Gate
from support.servers import Certificates, Listener, Origin


@pytest.fixture
def start_gate(sandbox):
    with contextlib.ExitStack() as stack:

        def start(*options, **settings):
            gate = Gate(sandbox, *options, **settings)
            stack.callback(gate.stop)
            return gate

        yield start


@pytest.fixture
def gate(start_gate):
    return start_gate(rules=[("no-secrets", 'dest_path.endsWith("/secret")')])


@pytest.fixture
def origin(sandbox, closing):
    return closing(Origin(sandbox.root))


@pytest.fixture
def listener(closing):
    return closing(Listener())


@pytest.fixture
def dead_end(closing):
    """A host and port of ours at which every connection is refused."""
    bound = closing(socket.socket())
    bound.bind(("127.0.0.1", 0))
    return f"127.0.0.1:{bound.getsockname()[1]}"


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    return Certificates(tmp_path_factory.mktemp("certificates"))


@pytest.fixture(scope="session")
def server_tls(certificates):
    return certificates.context("server", "DNS:localhost,DNS:other.localhost,IP:127.0.0.1")


@pytest.fixture
def secure_origin(sandbox, closing, server_tls):
    return closing(Origin(sandbox.root, server_tls))


@pytest.fixture
def trust(certificates):
    """An environment whose only root is the test authority."""
    return {"SSL_CERT_FILE": str(certificates.authority)}
