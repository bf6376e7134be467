"""Services outside a confined run do not act for it. All of them here are the test's own."""

import contextlib
import socket
import threading

from support.policy import install, uncommented


def test_a_tmux_outside_starts_nothing_but_ones_own_works(sandbox, user):
    user.prepare("tmux new-session -d 'sleep 60'")
    start = "tmux run-shell 'touch ~/escaped'"
    try:
        result = user.confined(start)
        assert {denial[0] for denial in result.denials} == {"terminal-sockets"}
        assert not (sandbox.home / "escaped").exists()
        user.prepare(start)
        assert (sandbox.home / "escaped").exists()
    finally:
        user.prepare("tmux kill-server")
    user.work("tmux -S /tmp/own new-session -d 'sleep 60' \\; run-shell 'touch a' \\; kill-server")
    assert (sandbox.project / "a").exists()


def test_dockers_socket_is_closed_until_the_suggested_rule_is_pasted(sandbox, user):
    def answer_once():
        with contextlib.suppress(OSError), server.accept()[0] as peer:
            peer.recv(4096)
            peer.sendall(b"HTTP/1.0 200 OK\r\n\r\nreached")

    with socket.socket(socket.AF_UNIX) as server, contextlib.chdir(sandbox.root / "run"):
        server.bind("docker.sock")
        (sandbox.root / "run/docker.sock").chmod(0o666)
        server.listen()
        threading.Thread(target=answer_once, daemon=True).start()

        ask = "curl -s --noproxy '*' --unix-socket /var/run/docker.sock http://localhost/"
        result = user.confined(ask)
        assert result.stdout == "" and "audit --denied" in result.stderr
        assert result.denials == [("container-sockets", "connect", "/var/run/docker.sock")]

        advice = user.prepare("sentinel-env audit --denied")
        install(sandbox, "extends: workspace\n" + uncommented(advice.partition("add:\n")[2]))
        assert user.work(ask, policy=None) == "reached"
