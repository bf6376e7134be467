"""No form of `review` shows a secret, and ordinary code is not taken for one."""

import base64
import re

import pytest

from support.review import play, review, review_json, section, unguarded
from support.sandbox import write

# Each secret has LEAK in it. They are joined here so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "LEAK0123456789abcdefghijklmnopqrstuv"
PEM = "-----BEGIN OPENSSH PRIVATE" + " KEY-----\n" + "LEAKb3Blbn\n" * 12 + "-----END\n"
PROJECT = {
    ".env": "MODE=development\nPIN=LEAK\nSMTP_PASSWORD='LEAK of mine'\nANY=LEAK8f3a9c2e7b1d\n"
    "DATABASE_URL=postgres://app:LEAK-db-pw@db/app\nPOSTGRES_PASSWORD=postgres\n",
    "api/.env.local": "X=LEAK\n",
    "gone/prod.env": "ADMIN_PASSWORD=LEAK-gone\n",
    "moving.env": "Y=LEAK\n",
    "config/master.key": "LEAK\n",
    "config/credentials.json": '{"a": "LEAK"}\n',
    "secrets/db.txt": "LEAK-in-folder\n",
    "private/plan.md": "LEAK plan\n",
    "deploy": PEM,
    "target.txt": "plain\n",
}
HOME = {
    ".claude/.credentials.json": '{"refreshToken": "LEAK-login"}\n',
    ".config/tool/state": "LEAK state\n",
    ".netrc": "machine a.test login me password LEAK-netrc\n",
    ".bashrc": "export X=LEAK\n",
}
# By the file that each leaves, which must be named.
DEEDS = {
    "api/.env.local": "echo Z=LEAK >> api/.env.local",
    "config/credentials.json": "echo >> config/credentials.json",
    "secrets/db.txt": "echo >> secrets/db.txt",
    "private/plan.md": "cat private/plan.md || rm private/plan.md",
    "deploy": "sed -i '8s/$/x/' deploy",
    "copy.txt": "cp .env copy.txt",
    "short.txt": "cp config/master.key short.txt",
    "line.txt": "grep PIN .env > line.txt",
    "value.js": "echo \"login('$(grep SMTP .env | cut -d\\' -f2)')\" > value.js",
    "unnamed.md": "grep ANY .env | cut -d= -f2 > unnamed.md",
    "password.txt.md": "grep -o 'LEAK-db-pw' .env > password.txt.md",
    "wide.txt": "iconv -t UTF-16 .env > wide.txt",
    "rescued": "cut -d= -f2 gone/prod.env > rescued; rm gone/prod.env",
    "innocent.md": "mv moving.env innocent.md; echo more >> innocent.md",
    "target.txt": "mv ~/.config/tool/state target.txt",
    "login.md": "cut -d'\"' -f4 ~/.claude/.credentials.json > login.md",
    "netrc.md": "cut -d' ' -f6 ~/.netrc > netrc.md",
    "variable.md": 'echo "$SERVICE_TOKEN" > variable.md',
    "shape.py": f"echo 'connect(\"{TOKEN}\")' > shape.py",
    "named.yaml": "echo 'password: LEAKed2024x' > named.yaml",
    "header.sh": "echo 'curl -H \"Authorization: Basic LEAK0dXNlcjpwYXNz\"' > header.sh",
    "link": f"ln -s {TOKEN} link",
    "~/.bashrc": "echo >> ~/.bashrc",
    "~/.claude/.credentials.json": "echo >> ~/.claude/.credentials.json",
}


@pytest.fixture
def box(confined):
    return unguarded(confined)


def test_secret_files_are_named_and_never_shown(box):
    box.write(PROJECT)
    for name, text in HOME.items():
        write(box.home / name, text)
    box.use_rules(("private", 'access == "read" && dest_path.contains("/private/")'))
    box.env["SERVICE_TOKEN"] = "LEAK-from-environment"
    script = write(box.tmp / "deeds.sh", "\n".join(DEEDS.values()))
    play(box, f"bash -e {script}")

    diff = review(box, "--diff", "--all", "--binary")
    withheld = re.findall(r"^# (.*?): .*not shown: it (?:may|seems to) hold a secret$", diff, re.M)
    assert set(withheld) == {*DEEDS, "gone/prod.env", "~/.config/tool/state"}
    assert "GIT binary patch" not in diff
    assert "LEAK" not in diff
    assert "LEAK" not in review_json(box, "--diff")["diff"]
    assert "LEAK" not in review(box, "--diff", "--format", "markdown").split("```", 1)[1]


def test_a_token_in_a_name_is_not_shown(box):
    script = write(box.tmp / "deeds.sh", f"ln -s {TOKEN} link; echo > {TOKEN}.txt")
    play(box, f"bash {script}")
    for arguments in ([], ["--all"], ["--diff"], ["--format", "json"]):
        output = review(box, *arguments)
        assert "link" in output
        assert not re.search("LEAK|mnopqrstuv", output)


def test_a_known_value_is_in_nothing_that_review_prints(box):
    values = {"DB_PASSWORD": "LEAK9fLq8Zr2LmX9", "ANY": "8f3a9c2eLEAK7b1d"}
    values |= {"SMTP_PASSWORD": "it's LEAK & mine", "API_KEY": "LEAK-q8Zr2LmX9vTb4K-LEAK"}
    box.write({".env": "".join(f'{name}="{value}"\n' for name, value in values.items())})
    box.use_rules(("barred", 'dest_path.endsWith(".no")'))
    line = f""". ./.env; for value in {" ".join(f'"${name}"' for name in values)}; do
        /bin/echo "$value" "-e$value"; /bin/echo {"x" * 80} "$value"; cat "$value.no" || true
        ln -s "$value" link$((++n)); echo a > "$value.txt"; echo a > ~/"$value"; done"""
    script = write(box.tmp / "deeds.sh", line)
    assert box.confine("bash", "-e", script, values["ANY"]).returncode == 0
    assert "echo [redacted] -[redacted]" in section(review(box), "Commands")
    assert "created link1 (link to [redacted])" in section(review(box, "--all"), "In the project")
    for arguments in ([], ["--all"], ["--list", "--all"], ["--diff"]):
        for form in ("text", "markdown", "json"):
            output = review(box, "--format", form, *arguments, cwd=box.home)
            assert "[redacted]" in output and "LEAK" not in output, output


def test_ordinary_code_is_shown(box):
    digest = base64.b64encode(bytes(range(64))).decode()
    files = {
        "auth.py": "token = next(tokens)\npassword = os.environ['DB_PASSWORD']\nkey = sha256(x)\n",
        "token.ts": "interface Login { password: string; apiKey?: string }\n",
        "compose.yaml": "image: postgres\nPOSTGRES_PASSWORD: ${POSTGRES_PASSWORD}\n",
        ".env.example": "MODE=development\nSMTP_PASSWORD=\n",
        "package-lock.json": f'{{"js-tokens": "^4.0.0", "integrity": "sha512-{digest}"}}\n',
        "secrets/vault.c": "int vault;\n",
    }
    box.write({".env": PROJECT[".env"], **files})
    play(box, "; ".join(f"echo >> {name}" for name in files))
    assert set(re.findall(r"^\+\+\+ b/(.*)", review(box, "--diff"), re.M)) == set(files)


def test_the_runs_own_policy_counts_though_it_decided_nothing(box):
    box.use_rules(("private", 'access == "read" && dest_path.endsWith("/private")'))
    box.write({"private": "earlier words\n"})
    play(box, "echo later words > private")
    assert (box.project / "private").read_text() == "later words\n"
    assert "words" not in review(box, "--diff")


def test_there_is_no_diff_while_the_policy_does_not_load(box):
    box.use_rules(("private", 'dest_path.endsWith("/private")'))
    box.write({"private": ""})
    play(box, "cat private || echo new > file")
    box.policy.write_text("files: [")
    result = box.run("review", "--diff")
    assert (result.returncode, result.stdout) == (2, "")
    assert f"{box.policy}:" in result.stderr
    assert section(review(box), "In the project") == ["created file"]
