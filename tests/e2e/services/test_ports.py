"""Ports judged against real sockets."""

import os
import socket
import sys
from pathlib import Path

import pytest

from support.sandbox import BINARY, Report, system_program
from support.sockets import has_ipv6, server, unused_port
from support.toolchain import assume_absent

QUEUE = {"services": {"queue": {"image": "rabbitmq", "ports": ["5672:5672"]}}}
DATABASE_URL = "DATABASE_URL=postgres://shop:secret@localhost:{}/shop\n"


@pytest.fixture(autouse=True)
def node_project(sandbox):
    sandbox.write({"package.json": {}})


def publish(sandbox, *entries):
    sandbox.write({"compose.yaml": {"services": {"db": {"ports": list(entries)}}}})


def python_named(sandbox, name):
    """The interpreter under the name of a program that is not at hand."""
    path = sandbox.tmp / name
    path.symlink_to(sys.executable)
    return path


def traced(sandbox, *options):
    log = sandbox.tmp / "trace"
    command = [system_program("strace"), "-o", log, *options, BINARY, "check", "--format", "json"]
    result = sandbox.execute(*command, env={"ASAN_OPTIONS": "detect_leaks=0"})
    return Report(result), log.read_text()


def test_a_taken_port_names_its_holder_and_the_fix_frees_it(sandbox):
    with server(program=python_named(sandbox, "node")) as other:
        sandbox.write({".env": f"PORT={other.port}\n"})
        with socket.create_connection(("127.0.0.1", other.port)):
            finding = sandbox.check().one("port.", str(other.port), "warn")
            markdown = sandbox.run("check").stdout
        assert finding["message"] == f'Port {other.port} in use by process "node" (PID {other.pid})'
        assert f"→ Fix: `kill {other.pid}` or change PORT in .env\n" in markdown
        assert sandbox.shell(finding["fix"][0]).returncode == 0
        other.wait()
    sandbox.check().one("port.", str(other.port), "pass")


@pytest.mark.skipif(not has_ipv6(), reason="no IPv6 loopback")
def test_a_listener_on_ipv6_alone_is_a_conflict(sandbox):
    with server(address="::1") as other:
        sandbox.write({".env": f"PORT={other.port}\n"})
        assert str(other.pid) in sandbox.check().one("port.", status="warn")["message"]


def test_connections_that_outlive_their_server_are_no_conflict(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        with socket.create_connection(("127.0.0.1", port)):
            listener.accept()[0].close()
    sandbox.write({".env": f"PORT={port}\n"})
    sandbox.check().one("port.", str(port), "pass")


def test_a_privileged_port_is_judged_without_binding_or_connecting(sandbox):
    with server() as database:
        sandbox.write({".env": "PORT=1\n" + DATABASE_URL.format(database.port)})
        report, calls = traced(sandbox, "-e", "trace=%network,openat")
    assert [finding["status"] for finding in report.select("port.")] == ["pass", "pass"]
    assert "bind(" not in calls
    assert "connect(" not in calls
    assert "/fd" not in calls.replace("/proc/self/fd", "")


def test_a_project_without_ports_reads_no_socket_table(sandbox):
    report, calls = traced(sandbox, "-e", "trace=socket,openat")
    assert not report.select("port.")
    assert "NETLINK" not in calls
    assert "/proc/net" not in calls


@pytest.mark.parametrize(
    ("address", "kind"), [("127.0.0.1", "tcp"), ("::1", "tcp"), ("127.0.0.1", "udp")]
)
def test_proc_serves_where_the_kernel_refuses_to_be_asked(sandbox, address, kind):
    if ":" in address and not has_ipv6():
        pytest.skip("no IPv6 loopback")
    with server(address=address, kind=kind) as other:
        publish(sandbox, f"{address}:{other.port}:1/{kind}")
        report, calls = traced(sandbox, "-e", "inject=socket:error=EPERM")
        assert f"/proc/net/{kind}" in calls
        assert report.one("port.", status="warn")["fix"] == [f"kill {other.pid}"]


def test_the_projects_own_server_is_no_conflict(sandbox):
    (sandbox.project / "src").mkdir()
    neighbour = sandbox.project.with_name("shop-old")
    neighbour.mkdir()
    with server(sandbox.project / "src") as own, server(neighbour) as other:
        sandbox.write({".env": f"PORT={own.port}\nAPI_PORT={other.port}\n"})
        report = sandbox.check()
    assert "this project's" in report.one("port.", str(own.port), "pass")["message"]
    report.one("port.", str(other.port), "warn")


def test_udp_and_tcp_do_not_clash(sandbox):
    with server() as stream, server(kind="udp") as datagram:
        publish(sandbox, f"{stream.port}:1/udp", f"{datagram.port}:1/udp")
        report = sandbox.check()
    report.one("port.", str(stream.port), "pass")
    assert "/udp in use" in report.one("port.", str(datagram.port), "warn")["message"]


def test_different_addresses_do_not_clash(sandbox):
    with server(address="127.0.0.2") as other:
        publish(sandbox, f"127.0.0.1:{other.port}:1")
        sandbox.check().one("port.", status="pass")
        publish(sandbox, f"{other.port}:1")
        sandbox.check().one("port.", status="warn")


def test_a_range_needs_every_port_unless_it_serves_one_target(sandbox):
    with server(address="127.0.0.3") as other:
        both = f"127.0.0.3:{other.port - 1}-{other.port}"
        publish(sandbox, f"{both}:80")
        sandbox.check().one("port.", status="pass")
        publish(sandbox, f"{both}:80-81")
        sandbox.check().one("port.", str(other.port), "warn")


def test_a_service_passes_when_something_listens_and_warns_when_nothing_does(sandbox):
    with server() as database, unused_port() as port:
        cache = f"REDIS_URL=redis://127.0.0.1:{port}\n"
        sandbox.write({".env": DATABASE_URL.format(database.port) + cache})
        report = sandbox.check()
    report.one("port.service", str(database.port), "pass")
    finding = report.one("port.service", str(port), "warn")
    assert finding["message"] == f"Nothing is listening on port {port} for REDIS_URL"
    assert finding["fix"] == ["${EDITOR:-vi} +2 .env"]


@pytest.mark.parametrize("files", [{}, {"compose.yaml": QUEUE, "package.json": {}}])
def test_a_server_that_is_not_installed_is_installed_and_started(sandbox, files):
    if not Path("/usr/bin/apt-get").exists() or any(Path("/etc/init.d").glob("rabbitmq*")):
        pytest.skip("needs apt, and no RabbitMQ")
    sandbox.write({".env": "AMQP_URL=amqp://localhost\n", **files})
    finding = sandbox.check().one("port.service", "5672")
    if finding["status"] == "pass":
        pytest.skip("something listens on RabbitMQ's port")
    assert finding["fix"][-2].endswith("apt-get install -y rabbitmq-server")
    assert finding["fix"][-1].endswith("service rabbitmq-server start")
    sandbox.fake("rabbitmq-server", "")
    assert "install" not in str(sandbox.check().one("port.service", "5672")["fix"])


@pytest.mark.parametrize(
    "variables", ["DB_URL=mysql://localhost:5672/shop", "DB_PORT=5672\nDB_CONNECTION=pgsql"]
)
def test_no_other_kind_of_server_is_offered_for_its_port(sandbox, variables):
    sandbox.write({".env": variables})
    finding = sandbox.check().one("port.service", "5672")
    if finding["status"] == "pass":
        pytest.skip("something listens on RabbitMQ's port")
    assert finding["fix"] == ["${EDITOR:-vi} +1 .env"]


def test_a_published_database_is_judged_once(sandbox):
    with server() as database, unused_port() as unused:
        for port, status in ((database.port, "pass"), (unused, "warn")):
            publish(sandbox, f"{port}:5432")
            sandbox.write({".env": DATABASE_URL.format(port)})
            finding = sandbox.check().one("port.")
            assert (finding["rule"], finding["status"]) == ("port.service", status)
    assert finding["fix"] == ["docker compose up -d db"]


@pytest.mark.parametrize(
    ("has_plugin", "command"), [(True, "docker compose"), (False, "podman-compose")]
)
def test_a_service_is_started_with_the_compose_that_is_here(sandbox, has_plugin, command):
    sandbox.fake("podman-compose", "1.0")
    if has_plugin:
        sandbox.fake("docker", "Docker version 28.2.2")
        sandbox.fake("docker-compose", "2.0", sandbox.home / ".docker/cli-plugins")
    else:
        assume_absent("docker-compose")
        if any(Path("/usr").glob("lib*/docker/cli-plugins/docker-compose")):
            pytest.skip("the plugin is installed machine-wide")
    with unused_port() as port:
        publish(sandbox, f"{port}:5432")
        sandbox.write({".env": DATABASE_URL.format(port)})
        assert sandbox.check().one("port.")["fix"] == [f"{command} up -d db"]


@pytest.mark.parametrize("name", ["docker-proxy", "postgres", "nginx"])
def test_no_fix_kills_a_daemon(sandbox, name):
    with server(program=python_named(sandbox, name)) as daemon:
        sandbox.write({".env": f"A=1\nPORT={daemon.port}\n"})
        finding = sandbox.check().one("port.", status="warn")
    assert name in finding["message"]
    assert finding["fix"] == ["${EDITOR:-vi} +2 .env"]


@pytest.mark.parametrize("connects", [False, True])
def test_only_another_projects_container_is_a_conflict(sandbox, connects):
    with server(program=python_named(sandbox, "docker-proxy")) as proxy:
        publish(sandbox, f"{proxy.port}:5432")
        sandbox.write({".env": DATABASE_URL.format(proxy.port) if connects else ""})
        mappings = f"80/tcp, 0.0.0.0:{proxy.port}->5432/tcp"
        sandbox.fake("docker", f"shop-db-1|{mappings}|{sandbox.project}")
        sandbox.check().one("port.", status="pass")
        sandbox.fake("docker", f"blog-db-1|{mappings}|/srv/blog")
        assert sandbox.check().one("port.", status="warn")["fix"] == ["docker stop blog-db-1"]


def test_a_remote_docker_daemon_is_never_asked_about_ports(sandbox):
    record = sandbox.tmp / "asked"
    sandbox.script("docker", f'[ "$1" = ps ] && echo "$DOCKER_HOST/$DOCKER_CONTEXT" > {record}')
    with server(program=python_named(sandbox, "docker-proxy")) as proxy:
        sandbox.write({".env": f"PORT={proxy.port}\n"})
        sandbox.check(env={"DOCKER_HOST": "tcp://127.0.0.1:1"})
    assert record.read_text() == "/default\n"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can listen as another user")
def test_another_users_process_is_not_to_be_killed(sandbox):
    os.seteuid(65534)
    try:
        listener = socket.create_server(("127.0.0.1", 0))
    finally:
        os.seteuid(0)
    with listener:
        sandbox.write({".env": f"PORT={listener.getsockname()[1]}\n"})
        assert sandbox.check().one("port.", status="warn")["fix"] == ["${EDITOR:-vi} +1 .env"]
