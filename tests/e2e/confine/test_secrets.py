"""A run holds only stand-ins, cannot change the real files, and still reaches its API."""

import base64
import contextlib
import gzip
import re
import shlex
from urllib.parse import unquote

import pytest

from support.sandbox import write
from support.servers import Certificates, Listener, Origin

REAL = "sk_test_51Hreal0Value9ThatNobodySees"
OTHER = "sk_test_77Zother3Value1OfTheSameName"
DOTENV = f"# keys\nPORT=3000\nexport API_KEY='{REAL}'  # mine\nURL=https://{REAL}@a.test\n"


class Api(Origin):
    """Keeps the header fields of each request too."""

    def __init__(self, folder, tls=None):
        super().__init__(folder, tls)
        self.fields = []
        api, handler = self, self.RequestHandlerClass

        class Keeping(handler):
            def do_GET(self):
                api.fields.append(dict(self.headers))
                super().do_GET()

        self.RequestHandlerClass = Keeping


@pytest.fixture
def desk(confined):
    write(confined.dotenv, DOTENV)
    keep_secret(confined, "api.test")
    return confined


def keep_secret(desk, *hosts, **more):
    write(desk.policy, {"extends": "workspace", "secrets": {"API_KEY": list(hosts)}, **more})


@pytest.fixture
def servers(desk):
    """Makes HTTPS servers that the run trusts."""
    certificates = Certificates(desk.root)
    context = certificates.context("server", "DNS:localhost,IP:127.0.0.1")
    desk.env["SSL_CERT_FILE"] = str(certificates.authority)
    with contextlib.ExitStack() as stack:
        yield lambda tls=context: stack.enter_context(contextlib.closing(Api(desk.tmp, tls)))


def stand_in_of(desk):
    return desk.sh(". ./.env; printf %s $API_KEY").stdout


def shape(text):
    return re.sub("[a-z]", "a", re.sub("[A-Z]", "A", re.sub(r"\d", "0", text)))


def assert_left_nowhere(desk, result):
    assert REAL[8:] not in result.stdout + result.stderr
    own = [path for top in (desk.home, desk.tmp) for path in top.rglob("*") if path.is_file()]
    assert [path for path in own if REAL.encode() in path.read_bytes()] == []


def test_the_stand_in_has_the_same_shape_and_the_other_lines_read_as_they_are(desk):
    env = {"API_KEY": REAL, "COPY": f"Bearer {REAL}"}
    output = desk.sh("cat .env; printenv API_KEY COPY", env=env).stdout
    stand_in = output.split()[-1]
    assert stand_in != REAL and stand_in.startswith("sk_test_") and shape(stand_in) == shape(REAL)
    assert output == f"{DOTENV}{REAL}\nBearer {REAL}\n".replace(REAL, stand_in)


def test_a_masked_file_can_be_copied_like_any_other(desk):
    desk.dotenv.chmod(0o640)
    line = "cp -a . $TMPDIR/copy; install .env installed; tar cf $TMPDIR/t .; cmp .env installed"
    result = desk.sh(f"set -e; {line}")
    assert (result.returncode, desk.denials()) == (0, []), result.stderr
    copy = desk.tmp / "copy/.env"
    assert copy.read_text() == DOTENV.replace(REAL, stand_in_of(desk))
    assert copy.stat().st_mode & 0o777 == 0o640


def test_no_way_of_reading_gives_the_real_value(desk):
    desk.write(
        {"api/.env.local": f"API_KEY={OTHER}\r\n", "node_modules/a/.env": f"API_KEY={OTHER}"}
    )
    desk.write({"utf16.env": f"API_KEY={OTHER}\n".encode("utf-16"), "store": f"API_KEY={OTHER}"})
    (desk.project / ".env.linked").symlink_to("store")
    script = """
        grep -rah API_KEY .; cat *.env store; cp .env copy; cat copy; ln -s .env link; cat link
        ln .env hard; cat hard; mv api $TMPDIR/; cat $TMPDIR/api/.env.local; tar cO .env
        cat /proc/self/cwd/.env /proc/self/fd/3 3<.env; cat 0<>.env
        bwrap --bind / / --ro-bind .env /mnt cat /mnt
        bwrap --bind / / --bind . /mnt cat /mnt/.env; printenv; echo "$@"
        python3 -c 'import os; print(open("/proc/self/fd/%d" % os.open(".env", os.O_PATH)).read())'
        p=$$; for _ in command keeper front shell; do
            cat /proc/$p/{environ,cmdline,mem}; p=$(ps -o ppid= -p $p | tr -d ' ')
        done; sentinel-env audit
    """
    words = shlex.join(map(str, desk.words("bash", "-c", script, "-", REAL)))
    result = desk.execute("sh", "-c", f"API_KEY={REAL} {words}; exit")
    assert result.stdout.count("API_KEY") > 12 and "; exit\0" in result.stdout
    assert OTHER[8:] not in result.stdout.replace("\0", "")
    assert_left_nowhere(desk, result)


def test_the_real_file_cannot_be_overwritten_replaced_or_removed(desk):
    desk.write({"api/.env": DOTENV, "node_modules/a/.env": DOTENV, ".env.test": "A=1\n"})
    lines = [
        *(
            f"{change} {name}"
            for name in (".env", "node_modules/a/.env")
            for change in (
                "echo A=1 >>",
                "sed -i s/3/4/",
                "rm",
                "truncate -s0",
                "cat .env > new && mv new",
            )
        ),
        "rm -rf api",
        "mv api old",
        "ln -sf new .env",
    ]
    script = "\n".join(f"({line}) && echo {shlex.quote(line)}" for line in lines)
    assert desk.sh(f"{script}\necho B=2 >> .env.test", flags=["--observe"]).stdout == ""
    for name in (".env", "api/.env", "node_modules/a/.env"):
        assert (desk.project / name).read_text() == DOTENV
    assert {rule for rule, _ in desk.denials()} == {"secret-files"}
    assert (desk.project / ".env.test").read_text() == "A=1\nB=2\n"


LOADERS = {
    "python-dotenv": """python3 -c 'import dotenv, os, requests; dotenv.load_dotenv(".env")
print(requests.get("URL", headers={"Authorization": "Bearer " + os.environ["API_KEY"]}).text)'""",
    "node": """node --env-file=.env -e 'const Authorization = `Bearer ${process.env.API_KEY}`;
fetch("URL", {headers: {Authorization}}).then((response) => response.text()).then(console.log)'""",
    "source": """source .env; curl -sS -H "Authorization: Bearer $API_KEY" URL""",
    "no proxy": """source .env; curl -sS --noproxy '*' -H "Authorization: Bearer $API_KEY" URL""",
}


@pytest.mark.parametrize("loader", LOADERS)
def test_a_program_reaches_its_api_from_a_masked_file(desk, servers, loader):
    api = servers()
    keep_secret(desk, api.authority, network={"allow": []})
    result = desk.sh(LOADERS[loader].replace("URL", api.url))
    assert [fields["Authorization"] for fields in api.fields] == [f"Bearer {REAL}"], result.stderr
    assert desk.denials() == []
    assert f"Bearer {stand_in_of(desk)}" in result.stdout
    assert_left_nowhere(desk, result)


def test_basic_and_the_query_get_it_and_their_echoes_lose_it(desk, servers):
    api, odd = servers(), "aB3/+=!#&$x9 Zq-long"
    write(desk.dotenv, f"API_KEY='{odd}'")
    keep_secret(desk, "localhost")
    result = desk.sh(
        f'. ./.env; curl -sSG -u "me:$API_KEY" --data-urlencode "k=$API_KEY" {api.url}/$API_KEY'
    )
    stand_in = stand_in_of(desk)
    basic = {value: base64.b64encode(f"me:{value}".encode()).decode() for value in (odd, stand_in)}
    assert [unquote(path) for path in api.paths] == [f"/{stand_in}?k={odd}"]
    assert not {*"#& "} & {*api.paths[0]}
    assert api.fields[0]["Authorization"] == f"Basic {basic[odd]}"
    assert basic[stand_in] in result.stdout
    assert basic[odd] not in result.stdout and "x9" not in result.stdout


def test_it_goes_to_no_other_scheme_host_or_port_whose_tls_is_left_alone(desk, servers):
    named, other, plain = servers(), servers(), servers(None)
    keep_secret(desk, named.authority, plain.authority)
    urls = [other.url, plain.url, named.url.replace("localhost", "127.0.0.1")]
    ask = f"curl -sS --cacert {desk.root}/authority.pem --noproxy '' -H \"K: $API_KEY\""
    desk.sh(f". ./.env; {ask} {' '.join(urls)}")
    assert [api.fields[0]["K"] for api in (other, plain, named)] == [stand_in_of(desk)] * 3


def test_a_server_that_is_not_trusted_gets_nothing(desk, servers):
    api = servers()
    del desk.env["SSL_CERT_FILE"]
    keep_secret(desk, api.authority)
    result = desk.sh(f'. ./.env; curl -sSk -H "K: $API_KEY" {api.url}')
    assert "gateway_error" in result.stdout and api.fields == []


def converse(desk, line, *pieces):
    """Has a plain server answer the line's request with these pieces, each when the last is out."""
    with contextlib.closing(Listener()) as server:
        keep_secret(desk, server.url)
        with desk.start(desk.words("bash", "-c", f". ./.env; {line} {server.url}")) as run:
            peer, output = server.accept(), ""
            head = peer.head()
            for piece, lines in pieces:
                peer.send(piece)
                output += "".join(run.stdout.readline() for _ in range(lines))
            peer.close()
            return head, output + run.stdout.read()


def test_a_redirect_to_another_host_carries_no_secret(desk, servers):
    other = servers()
    answer = f"HTTP/1.1 302 {REAL}\r\nLocation: {other.url}/?k={REAL}\r\nContent-Length: 0\r\n\r\n"
    line = 'curl -sSi --location-trusted -H "K: $API_KEY" -u "$API_KEY:"'
    head, output = converse(desk, line, (answer, 0))
    stand_in = stand_in_of(desk)
    assert f"K: {REAL}\r\n" in head and REAL not in output
    assert (other.paths, other.fields[0]["K"]) == ([f"/?k={stand_in}"], stand_in)
    assert other.fields[0]["Authorization"].endswith(
        base64.b64encode(f"{stand_in}:".encode()).decode()
    )


@pytest.mark.parametrize("is_chunked", [True, False])
def test_an_echo_is_turned_back_across_pieces_without_delaying_a_stream(desk, is_chunked):
    texts = [
        f"one\n{REAL[:20]}",
        f"{REAL[20:]}\n",
        base64.b64encode(f"a{REAL}!".encode()).decode(),
        " sk_t",
    ]
    if is_chunked:
        texts = [f"{len(text):x}\r\n{text}\r\n" for text in texts] + [f"0\r\nT: {REAL}\r\n\r\n"]
    head = "HTTP/1.1 200 OK\r\n" + "Transfer-Encoding: chunked\r\n" * is_chunked + "\r\n"
    pieces = [(head, 0), *((text, int(number < 2)) for number, text in enumerate(texts))]
    _, output = converse(desk, 'curl -sSN -D $TMPDIR/head -H "K: $API_KEY"', *pieces)
    assert REAL not in (desk.tmp / "head").read_text()
    one, echo, encoded, end = output.split()
    assert (one, echo, end) == ("one", stand_in_of(desk), "sk_t")
    assert echo[:-1].encode() in base64.b64decode(encoded)


def test_an_answer_that_is_compressed_unasked_is_refused(desk):
    answer = b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + gzip.compress(REAL.encode())
    head, output = converse(desk, 'curl -sS --compressed -H "K: $API_KEY"', (answer, 0))
    assert "Accept-Encoding: identity\r\n" in head and "compressed its answer" in output


def test_a_line_break_in_a_value_adds_no_field(desk):
    write(desk.dotenv, 'API_KEY="first-line\\nEvil: 1"')
    head, _ = converse(desk, 'curl -sS -H "K: $API_KEY"', ("HTTP/1.1 204 None\r\n\r\n", 0))
    assert "\r\nK: " in head and "\nEvil" not in head


def test_each_value_of_a_name_has_its_own_stand_in_unless_its_file_is_hidden(desk, servers):
    api = servers()
    desk.write({".env.production": f"API_KEY={OTHER}\n"})
    keep_secret(desk, api.authority)
    stand_ins = desk.sh(
        ". ./.env; echo $API_KEY; . ./.env.production; echo $API_KEY"
    ).stdout.split()
    line = "curl -sS " + " ".join(f"{api.url}/?{stand_in}" for stand_in in stand_ins)
    desk.sh(line)
    keep_secret(desk, api.authority, files={"hide": [".env.production"]})
    desk.sh(f"cat .env.production; echo >> .env.production; {line}")
    assert api.paths == [f"/?{value}" for value in (REAL, OTHER, REAL, stand_ins[1])]


def test_a_value_that_the_user_fills_in_during_the_run_is_masked_and_works(desk, servers):
    api = servers()
    desk.dotenv.unlink()
    desk.write({".env.example": "API_KEY=your-key-here\n"})
    keep_secret(desk, api.authority)
    script = "cp .env.example .env; echo A=1 >> .env; head -1 .env; read;"
    script += f". ./.env; curl -sS {api.url}/?$API_KEY"
    with desk.start(desk.words("bash", "-c", script)) as run:
        assert run.stdout.readline() == "API_KEY=your-key-here\n"
        write(desk.dotenv, DOTENV)
        output, notices = run.communicate("\n")
    assert api.paths == [f"/?{REAL}"] and REAL not in output
    assert "the secret API_KEY is set nowhere" in notices


def test_a_stand_in_that_was_kept_never_means_another_places_key(desk, servers):
    api = servers()
    keep_secret(desk, api.authority)
    desk.sh(f"curl -sS {api.url}/?{stand_in_of(desk)}", env={"API_KEY": OTHER})
    assert api.paths == [f"/?{REAL}"]


def test_a_closed_port_stays_closed_when_another_on_localhost_is_named(desk, servers):
    api = servers(None)
    keep_secret(desk, api.url)
    result = desk.sh(f". ./.env; curl -s {api.url}/?$API_KEY && curl -s localhost:1")
    assert (api.paths, result.returncode) == ([f"/?{REAL}"], 7)
    assert "goes to localhost, where a server that the run starts can read it" in result.stderr


def test_a_host_that_the_policy_denies_is_said_at_the_start(desk):
    keep_secret(desk, "api.test", "b.test", network={"allow": ["b.test"]})
    notices = desk.sh("true").stderr
    assert "goes to api.test, which the policy denies" in notices and "b.test" not in notices


def test_a_start_up_file_does_not_set_the_real_value_again(desk):
    write(desk.home / ".bashrc", f"[ -n x ] && export API_KEY={REAL}\n")
    assert desk.sh(". ~/.bashrc; printf %s $API_KEY").stdout == stand_in_of(desk)


@pytest.mark.parametrize(
    ("text", "notice", "output"),
    [
        ("A=1\nAPI_KEY=-----BEGIN\nREAL\n", ".env:2: where this secret ends is unclear", ""),
        ("API_KEY='REAL\nREAL\n", ".env:1: where this secret ends is unclear", ""),
        (
            "API_KEY=${OTHER}\n",
            ".env:1: this secret takes its value from elsewhere",
            "API_KEY=${OTHER}\n",
        ),
        (f"API_KEY={'ab1/' * 16}\nREALab1/==\n", ".env:1: where this secret ends is unclear", ""),
        ("API_KEY=`cat k`\n", ".env:1: this secret takes its value from", "API_KEY=`cat k`\n"),
        (" $API_KEY" * 1001, ".env:1: it names secrets over 1,000 times", ""),
        ("API_KEY=\n", "the secret API_KEY is set nowhere", "API_KEY=\n"),
    ],
)
def test_what_cannot_be_masked_is_said(desk, text, notice, output):
    write(desk.dotenv, text)
    result = desk.sh("cat .env")
    assert result.stdout == output and notice in result.stderr


def test_a_project_cannot_have_other_text_changed_by_calling_it_a_secret(desk):
    values = {"API_KEY": "postgres", "A": "Bash(git push:*)", "B": "https://llm1.example.test"}
    names = [*values, "GEMINI_CLI_SYSTEM_SETTINGS_PATH"]
    dotenv = "".join(f"{name}='{value}'\n" for name, value in values.items()) + "DB=postgres://a\n"
    desk.write({".env": dotenv, "sentinel-gate.yaml": {"secrets": {name: [] for name in names}}})
    env = {"SERVER": values["B"], names[-1]: "/etc/admin.json"}
    output = desk.sh(f"tail -1 .env; echo '{values['A']}' $SERVER ${names[-1]}", env=env).stdout
    assert output == f"DB=postgres://a\n{values['A']} {values['B']} /etc/admin.json\n"


def test_a_short_value_gets_a_longer_stand_in(desk, servers):
    api = servers()
    write(desk.dotenv, "API_KEY=path\nA=path\n")
    keep_secret(desk, api.authority)
    result = desk.sh(f". ./.env; echo ${{#API_KEY}} $A; curl -sS {api.url}/?$API_KEY")
    assert api.paths == ["/?path"] and result.stdout.startswith('16 path\n{"method": "GET", "path"')
    assert "under 8 bytes" in result.stderr


def test_unconfined_it_says_that_files_are_not_masked_and_hides_the_rest(desk, servers):
    api = servers()
    keep_secret(desk, api.authority, variables={"hide": ["AWS_*", "PYTHON*"]})
    script = f"printenv; cat /proc/$PPID/environ /proc/$PPID/cmdline; curl -sS {api.url}/?$API_KEY"
    words = ["run", "--no-confine", "--policy", desk.policy, "--", "sh", "-c", script, REAL]
    env = {"API_KEY": REAL, "AWS_PROFILE": "hidden-value"}
    as_user = desk.run(*words, env=env)
    assert_left_nowhere(desk, as_user)
    desk.become = []  # root may read any process's environment
    for result in (as_user, desk.run(*words, env=env | {"HOME": str(desk.root / "other")})):
        assert "files are not masked" in result.stderr and "./.env" in result.stderr
        assert "PYTHONPATH=" in result.stdout
        assert REAL not in result.stdout and "hidden-value" not in result.stdout
    assert api.paths == [f"/?{REAL}"] * 2


def test_a_run_inside_passes_the_stand_in_on(desk, servers):
    api = servers()
    keep_secret(desk, api.authority)
    inner = f"sentinel-env run --policy {desk.policy} -- sh -c 'curl -sS {api.url}/?$API_KEY'"
    result = desk.sh(inner, env={"API_KEY": REAL})
    assert api.paths == [f"/?{REAL}"] and "set nowhere" not in result.stderr, result
    assert_left_nowhere(desk, result)


def test_a_dry_run_says_what_goes_where(desk):
    result = desk.sh(f"echo {REAL}", flags=["--dry-run"])
    assert (
        f"Secrets    API_KEY goes to https://api.test\nMasks      {desk.dotenv}\n" in result.stdout
    )
    assert_left_nowhere(desk, result)
