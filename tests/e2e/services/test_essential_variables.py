"""Which variables a project cannot start without, judged by what a plan leaves to a person."""

import json
import re

import pytest


@pytest.fixture(autouse=True)
def node_project(sandbox):
    sandbox.write({"package.json": {}})


def to_fill_in(sandbox, *arguments):
    """The names that fixes ask a person for, apart from choices."""
    findings = sandbox.check(*arguments).problems("env.")
    said = {line for finding in findings for line in finding["fix"] + finding["hints"]}
    asks = [line.rsplit(" in ", 1)[0] for line in said if re.match("(# )?Fill in [A-Z]", line)]
    return sorted(name for line in asks for name in re.findall(r"\b[A-Z][A-Z0-9_]+\b", line))


def copy_example(sandbox, text):
    sandbox.write({".env.example": text, ".env": text})


DEMANDS = [
    ("lib/a.py", 'import os\nvalue = os.environ["SHOP_TOKEN"]\n'),
    (
        "lib/a.py",
        "def start():\n    value = os.getenv('SHOP_TOKEN')\n    if not value:\n        raise E\n",
    ),
    ("lib/a.py", 'if os.environ.get("SHOP_TOKEN") is None:\n    sys.exit("no")\n'),
    ("config.py", "class Settings(BaseSettings):\n    shop_token: str\n"),
    ("lib/a.ts", "const value = process.env.SHOP_TOKEN!;\n"),
    ("lib/a.js", "if (!process.env.SHOP_TOKEN) {\n  throw new Error('no')\n}\n"),
    ("lib/a.js", "const value = process.env['SHOP_TOKEN']\r\nif (!value) process.exit(1)\r\n"),
    (
        "env.ts",
        "import { z } from 'zod'\nz.object({\n  SHOP_TOKEN: z\n    .string()\n    .min(1),\n})",
    ),
    ("config.js", "Joi.object({\n  SHOP_TOKEN: Joi.string().required(),\n})"),
    ("lib/a.rb", 'TOKEN = ENV.fetch("SHOP_TOKEN")\n'),
    ("lib/a.rb", 'raise "no" unless ENV["SHOP_TOKEN"]\n'),
    ("src/a.rs", 'fn a() {\n    let value = std::env::var("SHOP_TOKEN").expect("no");\n}\n'),
    ("src/a.rs", 'fn a() {\n    let value = env::var("SHOP_TOKEN").unwrap();\n}\n'),
    (
        "a.go",
        'func a() {\n\tv := os.Getenv("SHOP_TOKEN")\n\tif v == "" {\n\t\tlog.Fatal(1)\n\t}\n}\n',
    ),
    ("prisma/schema.prisma", 'datasource db {\n  url = env("SHOP_TOKEN")\n}\n'),
    ("src/main/resources/application.properties", "shop.token=${SHOP_TOKEN}\n"),
    ("compose.yaml", "services:\n  db:\n    image: postgres\n    command: ${SHOP_TOKEN:?}\n"),
]
NO_DEMANDS = [
    ("lib/a.py", '# os.environ["SHOP_TOKEN"]\n"""\nos.environ["SHOP_TOKEN"]\n"""\n'),
    ("lib/a.py", 'if wanted:\n    value = os.environ["SHOP_TOKEN"]\n'),
    ("lib/a.py", 'try:\n    value = os.environ["SHOP_TOKEN"]\nexcept KeyError:\n    pass\n'),
    ("lib/a.py", 'value = os.environ["SHOP_TOKEN"] if "SHOP_TOKEN" in os.environ else 1\n'),
    ("lib/a.py", 'os.environ.setdefault("SHOP_TOKEN", "a")\nvalue = os.environ["SHOP_TOKEN"]\n'),
    ("tests/a.py", 'value = os.environ["SHOP_TOKEN"]\n'),
    ("settings/production.py", 'value = os.environ["SHOP_TOKEN"]\n'),
    ("config.py", "class Settings(BaseSettings):\n    shop_token: str | None = None\n"),
    ("lib/a.ts", "if (wanted) {\n  use(process.env.SHOP_TOKEN!)\n}\n"),
    ("lib/a.js", "if (!process.env.SHOP_TOKEN) console.log('no')\nif (other) throw other\n"),
    ("lib/a.js", "if (process.env.SHOP_TOKEN != 'a') use()\n"),
    ("lib/a.ts", "const value = process.env.SHOP_TOKEN_TWO!\n"),
    (
        "env.ts",
        "import { z } from 'zod'\nz.object({\n  SHOP_TOKEN: z\n    .string()\n    .optional(),\n})",
    ),
    ("lib/a.rb", 'A = ENV.fetch("SHOP_TOKEN", nil)\nB = ENV.fetch("SHOP_TOKEN") { 1 }\n'),
    ("src/a.rs", 'fn a() {\n    let value = env::var("SHOP_TOKEN").ok();\n    b().unwrap();\n}\n'),
    ("prisma/schema.prisma", '// url = env("SHOP_TOKEN")\n'),
    ("src/main/resources/application.yml", "a: ${SHOP_TOKEN:none}\n---\nb: ${SHOP_TOKEN}\n"),
]


@pytest.mark.parametrize(("file", "code"), DEMANDS + NO_DEMANDS)
def test_code_that_cannot_do_without_a_key_makes_it_essential_and_first(sandbox, file, code):
    sandbox.write({".env.example": "COLOUR=red\nSHOP_TOKEN=sample\n", file: code})
    first = sandbox.check().problems("env.")[0]
    if (file, code) in DEMANDS:
        assert (first["subject"], first["essential"]) == ("SHOP_TOKEN", True)
        assert first["hints"] == [f"Essential: SHOP_TOKEN (needed by {file})."]
    else:
        assert (first["subject"], first["hints"]) == ("COLOUR", [])


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("a.py", 'value = os.getenv("SHOP_TOKEN", "development")'),
        ("a.js", "const value = process.env.SHOP_TOKEN ?? 'development'"),
        ("a.js", "if (process.env.SHOP_TOKEN) connect()"),
        ("a.js", "const isOn = !!process.env.SHOP_TOKEN"),
        ("a.rb", 'connect if ENV["SHOP_TOKEN"].present?'),
        ("a.rs", 'fn a() { env::var("SHOP_TOKEN").unwrap_or("a".into()); }'),
    ],
)
def test_a_secret_that_the_code_does_without_may_stay_blank(sandbox, file, code):
    copy_example(sandbox, "SHOP_TOKEN=\n")
    sandbox.write({"b.js": "const value = process.env.SHOP_TOKEN || ''"})
    assert to_fill_in(sandbox) == ["SHOP_TOKEN"]
    sandbox.write({file: code})
    sandbox.check().one("env.", status="pass")


def test_a_key_that_only_has_to_be_set_may_be_blank_unless_it_is_a_secret(sandbox):
    copy_example(sandbox, "PREFIX=\nREGION=\nSHOP_TOKEN=\n")
    sandbox.write({"a.py": 'os.environ["PREFIX"]\nos.environ["SHOP_TOKEN"]\n'})
    sandbox.write({"a.js": "if (!process.env.REGION) throw 1"})
    assert to_fill_in(sandbox) == ["REGION", "SHOP_TOKEN"]


def test_a_key_in_no_example_counts_only_where_the_start_fails_without_it(sandbox):
    settings = 'A = os.environ["SHOP_TOKEN"]\nB = os.environ["HOME_DIR"]\n'
    sandbox.write({"shop/settings.py": settings + 'def later():\n    os.environ["LATER"]\n'})
    sandbox.write({"shop/feature.py": 'os.environ["FEATURE"]\n'})
    finding = sandbox.check().one("env.")
    assert (finding["rule"], finding["subject"]) == ("env.missing", "SHOP_TOKEN")
    assert finding["source"] == {"file": "shop/settings.py", "line": 1}
    assert not sandbox.check(env={"SHOP_TOKEN": "a"}).problems("env.")


MANY_SERVICES = "".join(f"{letter * 2}_API_KEY=\n" for letter in "ABCDEFGH")


@pytest.mark.parametrize(
    ("example", "essential"),
    [
        ("AUTH_SECRET=\nPOSTGRES_URL=****\nLOG_LEVEL=\n", ["AUTH_SECRET", "POSTGRES_URL"]),
        (
            "STRIPE_KEY=sk_test_***\nHMAC_KEY={random-string}\nA_KEY=real\n",
            ["HMAC_KEY", "STRIPE_KEY"],
        ),
        (
            "GITHUB_CLIENT_ID=\nGITHUB_CLIENT_SECRET=\n",
            ["GITHUB_CLIENT_ID", "GITHUB_CLIENT_SECRET"],
        ),
        ("SENTRY_DSN=\nSMTP_PASSWORD=\nREDIS_PASSWORD=\nAPP_KEY=\n", ["APP_KEY"]),
        ("OPENAI_API_KEY=\n\n# Optional\n# GROQ_API_KEY=\n", ["OPENAI_API_KEY"]),
        ("OPENAI_API_KEY=\nOPENAI_BASE_URL=\n", ["OPENAI_API_KEY"]),
        ("# Required if you sell things\nSHOP_KEY=\n\nMAP_KEY=\n", ["MAP_KEY"]),
        ("MAP_KEY=\n\n# ====\n# Optional\n# ====\n\n# The shop\nSHOP_KEY=\n", ["MAP_KEY"]),
        ("SHOP_ENABLED=false\nSHOP_KEY=\nMAP_ENABLED=true\nMAP_KEY=\n", ["MAP_KEY"]),
        ("DB_HOST=db\nDB_PASSWORD=\nDATABASE_URL=\n", ["DB_PASSWORD"]),
        ("DB_CONNECTION=sqlite\nDB_PASSWORD=\nSHOP_PASSWORD=null\n", []),
        (f"JWT_SECRET=\n{MANY_SERVICES}OPENAI_API_KEY=\nGROQ_API_KEY=\n", ["JWT_SECRET"]),
    ],
)
def test_only_essential_keys_are_left_to_fill_in(sandbox, example, essential):
    sandbox.write({".env.example": example})
    assert to_fill_in(sandbox) == essential
    copy_example(sandbox, example)
    report = sandbox.check()
    assert bool(report.select("env.complete")) == (not essential)
    assert not report.select("env.choice")
    said = " ".join(finding["message"] for finding in report.problems("env."))
    assert sorted(re.findall(r"\b[A-Z]+_[A-Z_]+\b", said)) == essential


def test_a_blank_in_the_environment_is_no_value(sandbox):
    sandbox.write({".env.example": "AUTH_SECRET=\n", ".env": "AUTH_SECRET=mine\n"})
    finding = sandbox.check(env={"AUTH_SECRET": ""}).one("env.")
    assert (finding["rule"], finding["fix"]) == ("env.empty", ["unset AUTH_SECRET"])


def test_what_compose_gives_the_app_need_not_be_filled_in(sandbox):
    app = {"build": ".", "environment": ["DATABASE_URL=postgres://db/a", "APP_KEY=${APP_KEY}"]}
    sandbox.write({"compose.yaml": {"services": {"app": app}}})
    sandbox.write({".env.example": "DATABASE_URL=\nAPP_KEY=\n"})
    assert to_fill_in(sandbox, "--way", "docker") == ["APP_KEY"]
    assert to_fill_in(sandbox, "--way", "native") == ["APP_KEY", "DATABASE_URL"]


@pytest.mark.parametrize(
    ("example", "chosen"),
    [
        ("OPENAI_API_KEY=\nANTHROPIC_API_KEY=\nGOOGLE_API_KEY=\n", "GOOGLE_API_KEY"),
        ("OPENAI_API_KEY=your-key\nGROQ_API_KEY=your-key\n", "GROQ_API_KEY"),
        ("OPENAI_API_KEY=\n# ANTHROPIC_API_KEY=\n", "ANTHROPIC_API_KEY"),
        ("OPENAI_API_KEY=\nOLLAMA_HOST=\n", "OLLAMA_HOST"),
        (
            "GITHUB_CLIENT_SECRET=\nGOOGLE_CLIENT_ID=\nGOOGLE_CLIENT_SECRET=\n",
            "GITHUB_CLIENT_SECRET",
        ),
        ("RESEND_API_KEY=\nSENDGRID_API_KEY=\n", "SENDGRID_API_KEY"),
    ],
)
def test_several_providers_are_one_finding_until_any_is_set(sandbox, example, chosen):
    sandbox.write({".env.example": example})
    report = sandbox.check()
    assert len(report.problems("env.missing")) == len(re.findall("^[A-Z]", example, re.M))
    assert report.problems("env.")[0]["rule"] == "env.choice"
    assert not sandbox.check(env={chosen: "MARK"}).problems("env.")

    copy_example(sandbox, example)
    finding = sandbox.check().one("env.")
    assert (finding["rule"], finding["status"]) == ("env.choice", "warn")
    assert "set at least one of" in finding["message"] and chosen in finding["message"]

    sandbox.write({".env": f"{example}{chosen}=MARK\n"})
    report = sandbox.check()
    assert not report.problems("env.")
    assert "MARK" not in json.dumps(report.data)


def test_a_provider_that_the_start_needs_is_no_choice(sandbox):
    copy_example(sandbox, "OPENAI_API_KEY=\nGROQ_API_KEY=\n")
    sandbox.write({"main.py": 'key = os.environ["GROQ_API_KEY"]\n'})
    assert (
        sandbox.check(env={"OPENAI_API_KEY": "a"}).one("env.")["message"].endswith(": GROQ_API_KEY")
    )


def test_a_comment_above_the_first_provider_excuses_them_all(sandbox):
    copy_example(
        sandbox, "# Optional: users may also enter their own\nOPENAI_API_KEY=\nGROQ_API_KEY=\n"
    )
    assert not sandbox.check().problems("env.")
