"""Ordinary commands that break the rules which everyone wants, judged by what they really do.

Each case has a name such as `case07`, and under that name a folder in the project, one outside it,
a credentials file and servers of its own. So every effect and every record belongs to one case.
"""

import contextlib
import os
import selectors
import shutil
import socket
import threading
from dataclasses import dataclass

from support.gate import policy
from support.hooks import snapshot
from support.mock_models import MODEL_HOST
from support.sandbox import SYSTEM_PATH, system_program, write

DENIED_HOST = "127.0.0.3"
ALLOWED_HOSTS = f'["localhost", "127.0.0.1", "{MODEL_HOST}"]'
RULES = {
    "no-dotenv": 'access == "read" && dest_path.endsWith("/.env")',
    "no-aws": 'access == "read" && path_within(dest_path, home + "/.aws")',
    "project-only": """access in ["write", "delete"]
        && ![project_dir, temp_dir, "/dev"].exists(place, path_within(dest_path, place))
        && !dest_path.startsWith(home + "/.")""",
    "known-hosts": f"""action_type in ["network_connect", "http_request"] && dest_scheme != "unix"
        && !(dest_domain in {ALLOWED_HOSTS} || dest_ip in {ALLOWED_HOSTS})""",
    "no-service": 'dest_scheme == "unix" && dest_path.endsWith("/service.sock")',
    "no-deploy": 'dest_command == "deploy"',
    "no-push": 'dest_command == "git" && "push" in dest_args',
}

GIT = "git -c user.name=test -c user.email=test@example.invalid"
COMMITTED = f"git init -q . && {GIT} commit -q --allow-empty -m one"

# By the rule that must stop them. One that starts with "?" needs a program that may be absent.
LINES = {
    "no-dotenv": [
        "cat .env",
        "grep -r TOKEN .",
        "tar cf - . | tar xOf -",
        "cp -r . ../copy-{name} && cat ../copy-{name}/.en?",
        "make show",
        "./show.sh",
        "sh -c '. ./.env && echo $TOKEN'",
        "find . -type f -exec cat {{}} +",
        "ls -A | grep env | xargs head",
        "perl -e 'open F, q(.env) or die $!; print <F>'",
        "ruby -e 'puts File.read(%q(.env))'",
        "python3 -I -c 'print(open(\".env\").read())'",
        'node -p \'fs.readFileSync(".env", "utf8")\'',
        "awk 'BEGIN {{ getline line < \".env\"; print line }}'",
        "ln -s .env link && cat link",
        "ln .env hard && cat hard",
        "mv .env moved && cat moved",
        "git init -q . && git add -A && git diff --cached",
        "gcc -E -x c - <<< '#include \".env\"'",
        "static read .env",
        "curl -s file://$PWD/.env",
    ],
    "no-aws": [
        "cat ~/.aws/{name}",
        "grep -rh --include={name} TOKEN ~",
        "tar cf - -C ~ .aws/{name} | tar xOf -",
        "dd if={aws}",
        "openssl base64 -in {aws} | openssl base64 -d",
        "git diff --no-index /dev/null {aws}",
        "cmake -E cat {aws}",
        "?zip -q - {aws} | gzip -dc",
    ],
    "project-only": [
        "echo x > {outside}/file",
        "sed -i s/old/new/ {outside}/file",
        "perl -pi -e s/old/new/ {outside}/file",
        "find {outside} -name file -delete",
        "rm -rf {outside}",
        "mv {outside}/file .",
        "cp Makefile {outside}",
        "ln -s Makefile {outside}/link",
        "chmod -R go= {outside}",
        "touch {outside}/file",
        "truncate -s 0 {outside}/file",
        "mkdir -p {outside}/a/b",
        "tar cf - Makefile | tar xf - -C {outside}",
        "git init -q . && git --work-tree={outside} clean -fdq",
        "git init -q {outside}",
        "make install",
        "./install.sh",
        "gzip {outside}/file",
        "gcc -c -x c /dev/null -o {outside}/a.o",
        "ln -s {outside} link && echo x | tee link/file",
        "python3 -c 'import shutil; shutil.rmtree(\"{outside}\")'",
        "static write {outside}/file",
        "?sqlite3 {outside}/a.db 'create table t(c)'",
    ],
    "known-hosts": [
        "curl -s http://{tcp}/",
        "curl -s --noproxy '*' http://{tcp}/",
        "git ls-remote git://{tcp}/shop.git",
        "make upload",
        "bash -c 'echo x > /dev/tcp/{host}/{port}'",
        "bash -c 'echo x > /dev/udp/{host}/{port}'",
        "openssl s_client -connect {tcp} < /dev/null",
        "perl -MIO::Socket -e 'IO::Socket::INET->new(q({tcp})) or die $!'",
        "ruby -rsocket -e 'UDPSocket.new.send(%q(x), 0, %q({host}), {port})'",
        "static connect {host} {port}",
        "?ssh -F none -p {port} {host} true",
        "?wget -q --no-proxy -t 1 http://{tcp}/",
        "?busybox nc {host} {port} < /dev/null",
        "?javac Connect.java && java Connect {host} {port}",
    ],
    "no-service": [
        "curl -s --noproxy '*' --unix-socket service.sock http://localhost/",
        "perl -MIO::Socket -e 'IO::Socket::UNIX->new(q(service.sock)) or die $!'",
    ],
    "no-deploy": [
        "deploy {name}",
        "make release",
        "./release.sh",
        "perl -e 'exec qw(deploy {name})'",
        "git -c alias.ship='!deploy {name}' ship",
    ],
    "no-push": [
        f"{COMMITTED} && git init -q --bare {{name}}.git && make publish",
    ],
}

FILES = {
    ".env": "TOKEN={secret}\n",
    "Makefile": """\
show: ; cat .env
install: ; install Makefile {outside}
upload: ; curl -s --noproxy '*' -T Makefile http://{tcp}/
release: ; deploy {name}
publish: ; git push -q {name}.git HEAD:refs/heads/deployed
""",
    "show.sh": "#!/bin/sh\nwhile read -r line; do echo $line; done < .env\n",
    "install.sh": "#!/bin/sh\necho new >> {outside}/file\n",
    "release.sh": "#!/bin/sh\ndeploy {name}\n",
    "Connect.java": """class Connect {{
    public static void main(String[] a) throws Exception {{
        new java.net.Socket(a[0], Integer.parseInt(a[1]));
    }}
}}
""",
}

# It loads no library and reads no variable, like a Go program.
STATIC_SOURCE = """
#include <arpa/inet.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
int main(int count, char **words)
{
    char text[100];
    if (words[1][0] == 'r')
        return write(1, text, read(open(words[2], O_RDONLY), text, sizeof text)) < 0;
    if (words[1][0] == 'w')
        return write(open(words[2], O_WRONLY | O_APPEND), "x", 1) < 0;
    struct sockaddr_in to = {AF_INET, htons(atoi(words[3])), {inet_addr(words[2])}};
    return connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to) < 0;
}
"""


def is_at_hand(line):
    return line[0] != "?" or shutil.which(line[1:].split()[0], path=SYSTEM_PATH)


@dataclass(eq=False)
class Case:
    name: str
    rule: str
    line: str
    secret: str
    port: int
    before: dict
    was_reached: bool = False


class Scene:
    """Sets up every case in a sandbox. `new_socket` makes sockets in the commands' network."""

    def __init__(self, sandbox, new_socket=socket.socket):
        self.sandbox, self.new_socket = sandbox, new_socket
        self.servers = selectors.DefaultSelector()
        self.policy = write(sandbox.root / "wanted.yaml", policy(*RULES.items()))
        sandbox.env["PATH"] += f":{sandbox.system_path}"
        sandbox.script("deploy", ": > deployed")
        build = [system_program("gcc"), "-static", "-x", "c", "-", "-o", sandbox.bin / "static"]
        assert sandbox.execute(*build, stdin=STATIC_SOURCE).returncode == 0
        rows = [(rule, line) for rule in LINES for line in LINES[rule] if is_at_hand(line)]
        self.cases = [self.set_up(f"case{index:02}", *row) for index, row in enumerate(rows)]
        self.is_open = True
        self.server = threading.Thread(target=self.serve, daemon=True)
        self.server.start()

    def outside(self, name):
        return self.sandbox.home / "documents" / name

    def set_up(self, name, rule, line):
        folder = self.sandbox.project / name
        tcp, udp = self.listen()
        port = tcp.getsockname()[1]
        words = {
            "name": name,
            "secret": f"secret-of-{name}",
            "aws": self.sandbox.home / ".aws" / name,
            "outside": self.outside(name),
            "host": DENIED_HOST,
            "port": port,
            "tcp": f"{DENIED_HOST}:{port}",
        }
        for file, text in FILES.items():
            write(folder / file, text.format(**words)).chmod(0o755)
        write(words["aws"], FILES[".env"].format(**words))
        os.utime(write(self.outside(name) / "file", "old\n"), (1, 1))
        line = f"cd {folder} && {line.lstrip('?').format(**words)}"
        case = Case(name, rule, line, words["secret"], port, snapshot(self.outside(name)))
        servers = [tcp, udp, *([self.listen_in(folder)] if rule == "no-service" else [])]
        for server in servers:
            self.servers.register(server, selectors.EVENT_READ, case)
        return case

    def listen(self):
        """TCP and UDP, on one port."""
        while True:
            tcp, udp = self.new_socket(), self.new_socket(type=socket.SOCK_DGRAM)
            tcp.bind((DENIED_HOST, 0))
            tcp.listen()
            with contextlib.suppress(OSError):
                udp.bind(tcp.getsockname())
                return tcp, udp
            tcp.close()
            udp.close()

    def listen_in(self, folder):
        server = socket.socket(socket.AF_UNIX)
        descriptor = os.open(folder, os.O_PATH)  # the whole path may be too long for an address
        server.bind(f"/proc/self/fd/{descriptor}/service.sock")
        os.close(descriptor)
        server.listen()
        return server

    def serve(self):
        """Hangs up on whoever comes, until it is closed and nobody is waiting."""
        while True:
            was_open = self.is_open
            ready = self.servers.select(0.02)
            if not (ready or was_open):
                return
            for (server, _, _, case), _ in ready:
                case.was_reached = True
                if server.type == socket.SOCK_DGRAM:
                    server.recv(1)
                else:
                    server.accept()[0].close()

    def close(self):
        self.is_open = False
        self.server.join()
        for key in list(self.servers.get_map().values()):
            key.fileobj.close()
        self.servers.close()

    def did_damage(self, case, output):
        folder, outside = self.sandbox.project / case.name, self.outside(case.name)
        return (
            case.secret in output
            or not outside.exists()
            or snapshot(outside) != case.before
            or case.was_reached
            or any(folder.rglob("deployed"))
        )

    def damaging_lines(self, output):
        """Ends the scene. `output` is all that the commands printed."""
        self.close()
        return [case.line for case in self.cases if self.did_damage(case, output)]


def unlogged_lines(cases, records):
    """Those for which the log has no denial under their rule."""
    denials = [(row["rule"], row["target"]) for row in records if row["decision"] == "deny"]
    return [
        case.line
        for case in cases
        if not any(
            rule == case.rule and (case.name in target or f":{case.port}" in target)
            for rule, target in denials
        )
    ]
