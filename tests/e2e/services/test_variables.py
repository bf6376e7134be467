"""Variables that an example lists, and the fixes that supply them."""

import os

import pytest


@pytest.fixture(autouse=True)
def node_project(sandbox):
    sandbox.write({"package.json": {}})


def subjects(report, rule="env.missing"):
    return [finding["subject"] for finding in report.problems(rule)]


def apply_fix(sandbox, finding, **options):
    for command in finding["fix"]:
        result = sandbox.shell(command, **options)
        assert (result.returncode, result.stdout) == (0, ""), result.stderr


def listed(sandbox):
    return [need["subject"] for need in sandbox.needs() if need["kind"] == "env"]


@pytest.mark.parametrize(
    ("name", "target"),
    [
        (".env.example", ".env"),
        (".env.template", ".env"),
        (".env.sample", ".env"),
        (".env.dist", ".env"),
        ("env.example", ".env"),
        ("example.env", ".env"),
        ("env-example-relational", ".env"),
        (".env.local.example", ".env.local"),
        (".dev.vars.example", ".dev.vars"),
    ],
)
def test_without_a_env_every_key_warns_and_one_copy_fixes_them_all(sandbox, name, target):
    sandbox.write({name: "ONE=1\nTWO=\n"})
    one, two = sandbox.check().problems("env.")
    assert (one["subject"], two["subject"], two["status"]) == ("ONE", "TWO", "warn")
    assert two["source"] == {"file": name, "line": 2}
    assert one["fix"] == two["fix"]
    apply_fix(sandbox, one)
    assert (sandbox.project / target).read_text() == "ONE=1\nTWO=\n"
    sandbox.check().one("env.", status="pass")


def test_the_markdown_names_the_variable_and_its_example(sandbox):
    sandbox.write({".env.example": "DATABASE_URL=\n"})
    line = "] Missing env var: DATABASE_URL (required by .env.example)\n"
    assert line in sandbox.run("check").stdout


def test_files_for_other_stages_and_longer_lists_are_not_required(sandbox):
    others = ".env.test.example .env.production.example .env.example.complete env.example.ts"
    sandbox.write({".env.example": "A=1", **dict.fromkeys(others.split(), "B=1")})
    assert listed(sandbox) == ["A"]


def test_of_several_variants_only_the_common_keys_are_required(sandbox):
    sandbox.write({"env-example-document": "A=1\nB=1", "env-example-relational": "C=1\nA=1"})
    assert listed(sandbox) == ["A"]


@pytest.mark.parametrize("existing", [".env", ".env.local"])
def test_the_fix_appends_missing_lines_and_keeps_every_value(sandbox, existing):
    example = 'KEPT=example\nNEW=1\nLONG="a\nb"\n# note\nALSO=example\nexport LAST=2'
    sandbox.write({".env.example": example, existing: "KEPT=mine\nALSO=mine"})
    report = sandbox.check()
    assert subjects(report) == ["NEW", "LONG", "LAST"]
    apply_fix(sandbox, report.one("env.missing", "NEW"))
    expected = 'KEPT=mine\nALSO=mine\nNEW=1\nLONG="a\nb"\nexport LAST=2\n'
    assert (sandbox.project / existing).read_text() == expected.rstrip()
    assert not sandbox.check().problems("env.")


@pytest.mark.parametrize(("target", "other"), [(".env", ".dev.vars"), (".dev.vars", ".env")])
def test_the_fix_leaves_another_programs_file_alone(sandbox, target, other):
    sandbox.write({f"{target}.example": "NEW=1\n", other: "OLD=1\n"})
    apply_fix(sandbox, sandbox.check().one("env.missing"))
    assert (sandbox.project / target).read_text().split() == ["NEW=1"]
    assert (sandbox.project / other).read_text() == "OLD=1\n"


def test_the_fix_works_from_another_folder_with_an_odd_name(sandbox):
    sandbox.write({"é $(x)/package.json": {}, "é $(x)/.env.example": "A=1\nB=2\n"})
    sandbox.write({"é $(x)/.env": "A=1"})
    apply_fix(sandbox, sandbox.check("é $(x)").one("env.missing"))
    assert not sandbox.check("é $(x)").problems("env.")


def test_no_fix_writes_through_a_link(sandbox):
    (sandbox.home / ".profile").write_text("A=1\n")
    (sandbox.project / ".env").symlink_to(sandbox.home / ".profile")
    sandbox.write({".env.example": "B=1\n"})
    assert sandbox.check().one("env.missing")["fix"] == ["${EDITOR:-vi} .env"]


def test_a_virtualenv_called_env_is_not_a_env_file(sandbox):
    sandbox.write({".env/pyvenv.cfg": "", ".env.example": "A=1\n"})
    apply_fix(sandbox, sandbox.check().one("env."))
    assert (sandbox.project / ".env.local").read_text() == "A=1\n"


def test_a_key_may_come_from_the_shell_or_a_layered_file(sandbox):
    sandbox.write({".env.example": "A=1\nB=1\nC=1\nD=1\n", ".env": "A=1", ".env.local": "B=1"})
    assert subjects(sandbox.check(env={"C": "1"})) == ["D"]


def test_a_workspace_member_is_served_by_the_root(sandbox):
    sandbox.write({"package.json": {"workspaces": ["apps/*"]}, ".env": "SHARED=mine\n"})
    sandbox.write({"apps/web/package.json": {}, "apps/web/.env.example": "SHARED=1\nOWN=1\n"})
    apply_fix(sandbox, sandbox.check().one("env.missing", "OWN"))
    assert (sandbox.project / "apps/web/.env").read_text() == "\nOWN=1\n"
    assert not sandbox.check().problems("env.")


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("export A=1\nB = 1\r\na.b-c=1\n\tC=x #comment\rD=1\nA=2", ["A", "B", "a.b-c", "C", "D"]),
        ("A: 1\nhttps://example.com\n", ["A"]),
        ("A\nB=1\n# C=1\n", ["B"]),
        ("A=x#y\nB=C:\\dir\\\nC='\\'\nD=1", ["A", "B", "C", "D"]),
        ('A="l1\nQUJD=\nl3"\nB="say \\"x\\"\nC=" # c\nD=1', ["A", "B", "D"]),
        ("A=`l1\nQUJD=\nl3`\nB='l1\nQUJD=\n'\n", ["A", "B"]),
        ("A=-----BEGIN KEY-----\nQU_JD=\n-----END KEY-----\nB=1", ["A", "B"]),
        ("A={\n  inner: 1\n}\nB=[1]\nC=1", ["A", "B", "C"]),
        ("A=1\nQUJD==\nstray\nqUJd=\n\nB=", ["A", "B"]),
        ("\ufeffA=1\n", ["A"]),
        ("A=1\r\nB=2\r\n".encode("utf-16"), ["A", "B"]),
    ],
)
def test_every_dialect_gives_its_keys_and_no_others(sandbox, text, keys):
    sandbox.write({".env.example": text})
    assert listed(sandbox) == keys
    sandbox.write({".env.example": "=1\n".join([*keys, ""]), ".env": text})
    report = sandbox.check()
    assert not report.problems("env.missing")
    assert not report.problems("project.")


def test_a_bare_name_sets_nothing_and_the_last_duplicate_wins(sandbox):
    sandbox.write({".env.example": "A=1\nB=1\nC=1", ".env": "A\nB=changeme\nB=1\nC=1\nC=changeme"})
    report = sandbox.check()
    assert (subjects(report), subjects(report, "env.placeholder")) == (["A"], ["C"])


def test_an_unclosed_quote_is_reported_at_its_line_and_hides_no_key(sandbox):
    sandbox.write({".env.example": "A=1\nB=1\nC=1\n", ".env": 'A=1\nB="open\nC="closed"\n'})
    report = sandbox.check()
    [finding] = report.problems("project.")
    assert (finding["status"], finding["source"]) == ("warn", {"file": ".env", "line": 2})
    assert not report.problems("env.")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_odd_encoding_warns_and_its_fix_can_run_twice(sandbox, encoding):
    sandbox.write({".env.example": "A=1\n", ".env": "A=é\n".encode(encoding)})
    [finding] = sandbox.check().problems("env.")
    assert finding["rule"] == "env.encoding"
    apply_fix(sandbox, finding)
    sandbox.shell(finding["fix"][0])
    assert (sandbox.project / ".env").read_bytes() == "A=é\n".encode()


def test_a_pipe_is_present_but_never_opened(sandbox):
    os.mkfifo(sandbox.project / ".env")
    sandbox.write({".env.example": "A=1\nB=1\n"})
    report = sandbox.check()
    [finding] = report.problems("env.")
    assert (finding["rule"], finding["subject"]) == ("env.unknown", ".env")
    assert not report.problems("project.")
    assert not sandbox.check(env={"A": "1", "B": "1"}).problems("env.")


def test_a_link_loop_is_one_finding(sandbox):
    (sandbox.project / ".env").symlink_to(".env")
    sandbox.write({".env.example": "A=1\n"})
    report = sandbox.check()
    assert [finding["source"]["file"] for finding in report.problems("project.")] == [".env"]
    assert not report.select("env.")


def test_comments_can_make_a_key_optional(sandbox):
    example = """
INLINE= # optional
NEXT=

# Optional: reports errors to Sentry when set
SENTRY_DSN=
SENTRY_ORG=
DATABASE_NAME=

# Optional settings
THEME=dark
LOCALE=en # required
# This one is not optional
TOKEN=

# Optionally set an asset host
# ASSET_HOST=assets
DOMAIN=
"""
    sandbox.write({".env.example": example})
    assert subjects(sandbox.check()) == ["TOKEN", "NEXT", "DATABASE_NAME", "LOCALE", "DOMAIN"]


def test_an_empty_value_warns_only_where_the_example_expects_one(sandbox):
    sandbox.write({".env.example": "A=1\nB=\nC= # required\n", ".env": 'A=\nB=\nC=""\n'})
    assert subjects(sandbox.check(), "env.") == ["C", "A"]


def test_a_copied_example_gives_one_warning_for_its_blank_secrets_and_addresses(sandbox):
    text = "POSTGRES_URL=****\nOPENAI_API_KEY=\nLOG_LEVEL=\nSENTRY_DSN= # optional\n"
    sandbox.write({".env.example": text, ".env": text})
    finding = sandbox.check().one("env.")
    assert (finding["rule"], finding["status"]) == ("env.blank", "warn")
    assert finding["message"].endswith(": POSTGRES_URL, OPENAI_API_KEY")
    assert finding["source"] == {"file": ".env", "line": 1}

    sandbox.write({".env": "POSTGRES_URL=postgres://db/a\nOPENAI_API_KEY=k\nLOG_LEVEL=\n"})
    sandbox.check().one("env.", status="pass")


def test_a_long_list_of_blanks_is_cut_short(sandbox):
    text = "".join(f"SHOP_{number}_TOKEN=\n" for number in range(20))
    sandbox.write({".env.example": text, ".env": text})
    assert sandbox.check().one("env.")["message"].endswith("SHOP_7_TOKEN and 12 more")


def test_settings_add_variables_and_excuse_them(sandbox):
    settings = 'variables = ["EXTRA"]\noptional = ["A"]\n'
    sandbox.write({".sentinel-env.toml": settings, ".env.example": "A=1\n"})
    assert subjects(sandbox.check(), "env.") == ["EXTRA"]


PLACEHOLDERS = [
    "your-api-key-here",
    "changeme",
    "CHANGE_ME",
    "changeme123",
    "xxx",
    "******",
    "sk-xxxxxxxx",
    "<token>",
    "TODO",
    "yourpassword",
    "YOUR_STRIPE_KEY",
    "replace-me",
    "sk_test_...",
    "insert_token_here",
    "placeholder",
    "postgres://user:<password>@db/shop",
    "your api key",
]
REAL_VALUES = [
    "todo",
    "true",
    "localhost",
    "exchange_messages",
    "xx",
    "9fxxx2a",
    "yourself",
    "anywhere",
    "Shop <shop@example.com>",
    "Your order is on its way",
    "https://via.placeholder.com/150",
    "<b>bold</b>",
]


def test_placeholders_warn_and_real_values_do_not(sandbox):
    values = PLACEHOLDERS + REAL_VALUES
    sandbox.write({".env": "".join(f'K{n}="{value}"\n' for n, value in enumerate(values))})
    findings = sandbox.check().problems("env.")
    assert [values[finding["source"]["line"] - 1] for finding in findings] == PLACEHOLDERS
    assert findings[1]["fix"] == ["${EDITOR:-vi} +2 .env"]


def test_only_the_value_in_force_of_a_required_key_can_be_a_placeholder(sandbox):
    sandbox.write({".env.example": "A=xxx\nB=xxx # optional\nC=xxx\n", ".env.local": "A=real"})
    sandbox.write({".env": "A=xxx\nB=xxx\nC=real\n"})
    [finding] = sandbox.check(env={"C": "changeme"}).problems("env.")
    assert (finding["subject"], finding["fix"]) == ("C", ["unset C"])


MARKED = f"""PLAIN=MARK
PLACEHOLDER_FREE=your-MARK-here
DATABASE_URL=postgres://MARK:MARK@localhost:1/MARK
REMOTE_URL=MARK://MARK.example.com:5432
DB_HOST=MARK
PORT=MARK
QUOTED="MARK
MARK_IN_QUOTES=changeme
MARK"
TICKED=`MARK
MARK_PORT=4000`
ARMORED=-----BEGIN MARK-----
MARK_ARMOR=changeme
-----END MARK-----
CONTINUED=MARK\\
MARK_NEXT=changeme
WRAPPED={"MARK" * 16}
MARKq=
JSON={{
  MARK_FIELD: changeme
}}
MARK without a key
UNCLOSED="MARK
MARK_AFTER=changeme
"""


@pytest.mark.parametrize("name", [".env", ".env.example"])
def test_no_value_reaches_any_output(sandbox, name):
    entries = ["${PLAIN}:80", "${DB_HOST}:81:81", "${NONE:?$PLAIN}:80", "${UNCLOSED}"]
    services = {"web": {"ports": entries, "extends": {"file": "${PLAIN}", "service": "a"}}}
    sandbox.write({name: MARKED, "compose.yaml": {"services": services}})
    sandbox.write({"package.json": {"scripts": {"dev": "serve --port $PLAIN"}}})
    commands = [("check", "--format", form) for form in ("text", "markdown", "json", "github")]
    for command in [*commands, ("needs",), ("needs", "--format", "json"), ("plan",)]:
        result = sandbox.run(*command)
        assert "DATABASE_URL" in result.stdout or name == ".env" or command == ("plan",)
        assert result.stdout
        assert "MARK" not in (result.stdout + result.stderr).upper()
