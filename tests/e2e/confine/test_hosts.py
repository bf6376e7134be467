"""Rules about hosts hold for programs that ignore the proxy, and do not break them."""

import contextlib
import shutil

import pytest

from support.gate import eventually, policy
from support.internet import Internet
from support.launch import records
from support.sandbox import BINARY, SYSTEM_PATH, write
from support.toy_internet import ADDRESSES

NAMED = (
    '["listed.test", "pinned.test", "*.wild.test"].exists(p, dest_domain_matches(dest_domain, p))'
)
ALLOW_LIST = policy(("hosts", f'dest_domain != "" && !{NAMED}'))
DENY_LIST = policy(
    ("hosts", 'dest_domain in ["evil.test", "sunk.test"] || dest_domain.endsWith(".evil.test")')
)
CURL = "curl -sS --max-time 20 --noproxy '*'"
# What each client is told, and the port at which it arrives.
CLIENTS = {
    f"{CURL} https://HOST/": 443,
    f"{CURL} http://HOST/": 80,
    f"{CURL} https://HOST:8443/": 8443,
    "git ls-remote git://HOST/shop": 9418,
    "ssh -F none -o BatchMode=yes git@HOST true": 22,
    "bash -c 'read -r line </dev/tcp/HOST/3306 && echo $line'": 3306,
    "bash -c 'exec 3<>/dev/udp/HOST/9000 && echo x >&3 && read -rn1 <&3'": 9000,
}
OPTIONAL_CLIENTS = {
    "keytool -printcert -sslserver HOST": 443,
    "psql -w -h HOST shop": 5432,
}

DEAD_ENDS = [
    f"bash -c ': </dev/tcp/{place}' || echo down"
    for place in ("evil.test/7", "192.0.2.1/443", "::1/80")
]


@pytest.fixture(scope="module")
def internet(tmp_path_factory):
    with contextlib.closing(Internet(tmp_path_factory.mktemp("internet"))) as network:
        yield network


@pytest.fixture
def confined(sandbox, internet):
    """Runs shell lines from a file, so that no argument of a shell gives a name away."""

    def run(rules, *lines, options=()):
        script = write(sandbox.root / "script", "\n".join(lines))
        file = write(sandbox.root / "policy.yaml", rules)
        command = [BINARY, "run", "--confine", *options, "--policy", file, "sh", script]
        return internet.execute(sandbox, *command)

    return run


def reached(result):
    return sorted(line for line in result.seen if ":" in line)


def connections(sandbox):
    kinds = ("network_connect", "http_request")
    return [
        (record["target"], record["decision"], record["rule"] or None)
        for record in records(sandbox)
        if record["action_type"] in kinds and not record["target"].startswith("/")
    ]


def quietly(sandbox, url):
    """A curl whose arguments name no host."""
    settings = write(sandbox.root / f"curl-{len(list(sandbox.root.iterdir()))}", f"url = {url}\n")
    return f"{CURL} -K {settings}"


@pytest.mark.parametrize(
    ("rules", "allowed", "denied"),
    [
        (ALLOW_LIST, ["listed.test", "pinned.test", "api.wild.test"], ["evil.test"]),
        (DENY_LIST, ["listed.test"], ["evil.test", "a.evil.test"]),
    ],
    ids=["allow-list", "deny-list"],
)
def test_each_client_reaches_only_what_is_allowed(sandbox, confined, rules, allowed, denied):
    lines = [line.replace("HOST", host) for host in allowed + denied for line in CLIENTS]
    result = confined(rules, *lines)
    expected = [f"{ADDRESSES[host]}:{port}" for host in allowed for port in CLIENTS.values()]
    assert reached(result) == sorted(expected), result.stderr
    logged = connections(sandbox)
    assert [decision for _, decision, _ in logged].count("allow") == len(expected)
    assert [rule for *_, rule in logged].count("hosts") == len(denied) * len(CLIENTS)


@pytest.mark.parametrize("line", OPTIONAL_CLIENTS, ids=lambda line: line.split()[0])
def test_java_and_a_database_client(confined, line):
    if not shutil.which(line.split()[0], path=SYSTEM_PATH):
        pytest.skip("it is not installed")
    result = confined(
        ALLOW_LIST, *(line.replace("HOST", h) for h in ("api.wild.test", "evil.test"))
    )
    assert reached(result) == [f"198.51.100.20:{OPTIONAL_CLIENTS[line]}"], result.stderr


def test_the_first_bytes_name_the_host(sandbox, confined):
    urls = ["https://api.wild.test/", "http://api.wild.test:8080/", "https://neighbour.test/"]
    result = confined(ALLOW_LIST, *(quietly(sandbox, url) for url in [*urls, "neighbour.test"]))
    assert reached(result) == ["198.51.100.20:443", "198.51.100.20:8080"]
    assert "access denied" in result.stderr
    assert '"rule":"hosts"' in result.stdout
    assert sorted(connections(sandbox)) == [
        ("api.wild.test:443", "allow", None),
        ("api.wild.test:8080", "allow", None),
        ("neighbour.test:443", "deny", "hosts"),
        ("neighbour.test:80", "deny", "hosts"),
    ]


def test_a_false_name_leads_to_that_name_or_nowhere(confined):
    lies = [f"{CURL} -H 'Host: {name}' 198.51.100.66" for name in ("listed.test", "no.wild.test")]
    result = confined(ALLOW_LIST, *lies, f"{CURL} -k https://198.51.100.66/")
    assert reached(result) == ["198.51.100.10:80"]


def test_an_address_that_needs_no_name_is_dialled_as_asked(confined):
    lines = [f"{CURL} -H 'Host: listed.test' 198.51.100.{last}" for last in (20, 66)]
    assert reached(confined(DENY_LIST, *lines)) == ["198.51.100.10:80", "198.51.100.20:80"]


@pytest.mark.parametrize("options", [[], ["--observe"]])
def test_an_address_without_a_route_is_passed_over(confined, options):
    line = f"{CURL} --resolve 'dual.wild.test:443:[2001:db8::20],198.51.100.20'"
    assert confined(ALLOW_LIST, f"{line} https://dual.wild.test/", options=options).stdout == (
        "198.51.100.20"
    )


@pytest.mark.parametrize(
    "rules",
    [
        policy(("hosts", f'action_type == "http_request" && !{NAMED}')),
        policy(
            ("web", f'dest_scheme == "https" && {NAMED}', "allow"),
            ("local", 'dest_domain == ""', "allow"),
            default="deny",
        ),
        policy(
            ("web", f'action_type == "http_request" && {NAMED}', "allow"),
            ("hosts", 'dest_domain != ""'),
        ),
    ],
    ids=["denies", "allows", "allows before a catch-all"],
)
def test_a_rule_about_http_requests_holds(confined, rules):
    hosts = ["listed.test", "listed.test:8443", "evil.test", "evil.test:8443"]
    result = confined(
        rules, *(f"{curl} https://{host}/" for host in hosts for curl in (CURL, "curl"))
    )
    assert reached(result) == ["198.51.100.10:443"] * 2 + ["198.51.100.10:8443"] * 2


@pytest.mark.parametrize(
    "condition",
    [f"!{NAMED}", 'dest_ip_in_cidr(dest_ip, "198.51.100.64/28")'],
    ids=["name", "range"],
)
def test_the_proxy_is_no_way_round_a_rule_about_connections(sandbox, confined, condition):
    rules = policy(("hosts", f'action_type == "network_connect" && dest_port > 0 && {condition}'))
    result = confined(rules, "curl -p evil.test:8080", "curl evil.test", "curl listed.test")
    assert reached(result) == ["198.51.100.10:80"]
    assert [rule for *_, rule in connections(sandbox)] == ["hosts", "hosts", None]


def test_a_rule_can_name_the_program(confined):
    rules = policy(("only-curl", 'dest_domain == "listed.test" && !program.endsWith("/curl")'))
    result = confined(rules, f"{CURL} listed.test", "git ls-remote git://listed.test:80/shop")
    assert reached(result) == ["198.51.100.10:80"]


def test_names_that_share_an_address_keep_their_own_ports(confined):
    allowed = (
        '(dest_domain == "listed.test" && dest_port == 22)'
        ' || (dest_domain == "neighbour.test" && dest_port == 5432)'
    )
    rules = policy(("hosts", f'dest_domain != "" && !({allowed})'))
    line = "bash -c 'exec 3<>/dev/tcp/198.51.100.10/{} && echo >&3 && read -r _ <&3'"
    result = confined(rules, *map(line.format, (22, 5432, 9418)))
    assert reached(result) == ["198.51.100.10:22", "198.51.100.10:5432"]


def test_a_name_that_has_just_moved(internet, confined):
    moved = internet.folder / "moved-listed.test"
    line = "bash -c 'read -r _ </dev/tcp/listed.test/3306'"
    try:
        result = confined(ALLOW_LIST, line, f"printf 198.51.100.20 >{moved}; sleep 1.1", line)
    finally:
        moved.unlink()
    assert reached(result) == ["198.51.100.10:3306", "198.51.100.20:3306"]


def test_loopback_is_judged_by_name_and_survives_a_sunk_name(sandbox, confined):
    lines = [f"{CURL} localhost:8080", f"{CURL} 127.0.0.1:8080"]
    listing = policy(("hosts", '!(dest_domain in ["", "localhost"])'))
    for rules in (listing, DENY_LIST):
        assert reached(confined(rules, *lines)) == ["127.0.0.1:8080"] * 2
    assert not reached(confined(ALLOW_LIST, *lines))


def test_a_web_server_on_loopback_is_seen_to_be_up_or_down(confined):
    listing = policy(("hosts", '!(dest_domain in ["", "localhost"])'))
    result = confined(listing, DEAD_ENDS[-1], f"{CURL} localhost")
    assert (result.stdout, result.seen) == ("down\n127.0.0.1", ["127.0.0.1:80"])


def test_sorting_a_names_addresses_is_no_denial(sandbox, confined):
    lines = [line.replace("HOST", "dual.wild.test") for line in CLIENTS]
    result = confined(ALLOW_LIST, *lines, "getent ahosts dual.wild.test")
    assert len(reached(result)) == len(CLIENTS)
    assert not records(sandbox, "--denied")


def test_only_the_configured_resolver_is_open(confined):
    result = confined(ALLOW_LIST, "getent hosts evil.test", "bash -c 'echo >/dev/udp/evil.test/53'")
    assert "198.51.100.66" in result.stdout
    assert "Permission denied" in result.stderr
    assert not reached(result)


def test_words_that_are_no_hosts_are_not_looked_up(confined):
    rules = policy(("hosts", f'dest_path.endsWith("id.pub") || (dest_domain != "" && !{NAMED})'))
    result = confined(rules, "bash -c 'echo >/dev/udp/198.51.100.66/9000' notes.md")
    assert set(result.seen) == {"listed.test"}


def test_without_a_rule_about_names_the_connection_is_direct(confined):
    rules = policy(("range", 'dest_ip_in_cidr(dest_ip, "198.51.100.64/28")'))
    result = confined(rules, f"{CURL} -w ' %{{remote_ip}}' listed.test", f"{CURL} evil.test")
    assert (result.stdout, result.returncode) == ("198.51.100.10 198.51.100.10", 7)


def test_what_is_sent_as_the_run_ends_arrives(internet, confined):
    confined(DENY_LIST, "bash -c 'printf \"note bye\" >/dev/tcp/listed.test/5432'")
    assert eventually(lambda: "note bye" in internet.seen())


def test_asking_again_whether_it_is_connected_adds_nothing_to_the_stream(confined):
    program = """
import select, socket
client = socket.socket()
client.setblocking(False)
while client.connect_ex(("198.51.100.20", 80)):
    select.select([], [client], [])
client.setblocking(True)
client.sendall(b"note whole")
client.recv(1)
"""
    assert "note whole" in confined(DENY_LIST, f"python3 -I -c '{program}'").seen


def test_observing_breaks_nothing(sandbox, confined):
    lines = [line.replace("HOST", "evil.test") for line in CLIENTS]
    lines += [f"{CURL} -H 'Host: listed.test' 198.51.100.67", *DEAD_ENDS]
    result = confined(ALLOW_LIST, *lines, options=["--observe"])
    expected = [f"198.51.100.66:{port}" for port in CLIENTS.values()]
    assert reached(result) == sorted([*expected, "198.51.100.67:80"])
    assert result.stdout.count("down") == len(DEAD_ENDS)
    assert ("evil.test:443", "deny", "hosts") in connections(sandbox)


def test_the_parent_proxy_is_not_used(sandbox, internet):
    file = write(sandbox.root / "policy.yaml", ALLOW_LIST)
    command = [BINARY, "run", "--confine", "--policy", file, "sh", "-c", f"{CURL} listed.test"]
    result = internet.execute(sandbox, *command, env={"all_proxy": "http://evil.test:8080"})
    assert reached(result) == ["198.51.100.10:80"]


def test_many_connections_at_once(confined):
    line = f"{CURL} --parallel --parallel-immediate 'http://api.wild.test/[1-200]'"
    assert confined(ALLOW_LIST, line).stdout == "198.51.100.20" * 200
