"""Which files and lines get a stand-in, and which are left for ordinary work."""

import os
import threading

import pytest

from support.sandbox import write

REAL = "sk_test_51Hreal0Value9ThatNobodySees"
GIT = "git -c user.name=t -c user.email=t@example.invalid"


@pytest.fixture
def desk(confined):
    write(confined.policy, {"extends": "workspace", "secrets": {"API_KEY": ["api.test"]}})
    write(confined.dotenv, f"API_KEY={REAL}\n")
    return confined


@pytest.mark.parametrize(
    "text",
    [
        "API_KEY=${API_KEY:-@}",
        "export A=1 API_KEY=@ B=2",
        'declare -x API_KEY="@";',
        "'API_KEY' = @",
        "API_KEY: @",
        ': "${API_KEY:=@}" ${API_KEY:-${OTHER}}',
        "API_KEY=@;",
        "API_KEY=@#prod\nURL=https://@/",
        "# API_KEY: the key\n# API_KEY='@'\n[ \"$API_KEY\" = a ]",
    ],
)
def test_only_the_value_changes_however_it_is_assigned(desk, text):
    write(desk.dotenv, text.replace("@", REAL))
    result = desk.sh("cat .env")
    stand_in = result.stdout[text.index("@") :][: len(REAL)]
    assert stand_in != REAL and result.stdout == text.replace("@", stand_in)
    assert ".env:" not in result.stderr


def test_a_password_is_masked_with_a_dollar_in_it_and_where_it_is_encoded(desk):
    write(desk.dotenv, 'API_KEY="ab3$(9/hidden"\nURL=https://u:ab3%24%289%2Fhidden@a.test')
    result = desk.sh("cat .env")
    assert "URL=" in result.stdout and "hidden" not in result.stdout
    assert ".env:1: loaders read this secret in different ways" in result.stderr


def test_a_template_that_has_the_real_value_is_masked_too(desk):
    text = "API_KEY=Xy7-pQ2_mN9-aB3_kL5\n"
    desk.write({".env": f"{text}#API_KEY=k7#Pq9!zR2_kL5\n", ".env.example": text})
    output = desk.sh("cat .env .env.example; echo A=1 > .env").stdout
    assert output.count("API_KEY=") == 3 and "kL5" not in output
    assert text in desk.dotenv.read_text()


def test_a_file_that_git_has_is_left_to_git(desk):
    committed = "API_KEY=sk_test_4dummy0value0for0ci\n"
    desk.write({".env.test": committed, ".gitignore": ".env\n", "a": ""})
    policy = desk.policy.read_text()
    write(desk.policy, "extends: workspace")
    assert desk.sh(f"git init -q; git add -A; {GIT} commit -qm a").returncode == 0
    write(desk.policy, policy)
    line = f"touch .env.test; echo > a; {GIT} stash -q; echo > a; {GIT} commit -qam b;"
    line += "git reset -q --hard; git show HEAD:.env.test; cat .env"
    result = desk.sh(f"set -e; {line}", env={"API_KEY": committed[8:-1]})
    assert result.stdout.startswith(f"{committed}API_KEY=sk_test_") and REAL not in result.stdout
    assert ".env.test: git has this file, so the secret in it is not masked" in result.stderr


def test_so_is_one_that_arrives_by_a_merge_in_an_inner_repository_with_crlf(desk):
    desk.write({"inner/.gitattributes": "* text eol=crlf\n", "stored": f"API_KEY={REAL}2\n"})
    script = f"""set -e; cd inner; git init -q; git add -A; {GIT} commit -qm a; git checkout -qb b
        git update-index --add --cacheinfo 100644,$(git hash-object -w ../stored),.env.test
        {GIT} commit -qm b; git checkout -qf -; git merge -q b; touch .env.test
        git status --short; cat .env.test; cd ..; rm -rf inner"""
    result = desk.sh(script)
    assert (result.returncode, result.stdout.strip()) == (0, f"API_KEY={REAL}2"), result.stderr


def test_the_runs_own_fixtures_are_its_own(desk):
    line = (
        "mkdir t; echo API_KEY=dummy-for-tests > t/.env; echo A=1 >> t/.env; sed -i s/1/2/ t/.env"
    )
    result = desk.sh(f"set -e; {line}; cat t/.env; rm -r t")
    assert (result.returncode, result.stdout) == (0, "API_KEY=dummy-for-tests\nA=2\n")


def test_a_file_that_is_filled_while_it_is_opened_is_masked(desk):
    desk.dotenv.write_text("")
    done = threading.Event()

    def rewrite():
        while not done.is_set():
            desk.dotenv.write_text(f"API_KEY={REAL}\n")

    script = "echo; read; for n in $(seq 2000); do read line < .env; echo $line; done"
    with desk.start(desk.words("bash", "-c", script)) as run:
        run.stdout.readline()
        writer = threading.Thread(target=rewrite)
        writer.start()
        output = run.communicate("\n")[0]
        done.set()
        writer.join()
    assert "API_KEY=" in output and REAL not in output


def test_a_folder_cannot_be_moved_once_a_late_file_in_it_was_masked(desk):
    script = "mkdir api; echo; read; cat api/.env; mv api $TMPDIR/; cat $TMPDIR/api/.env"
    with desk.start(desk.words("bash", "-c", script)) as run:
        run.stdout.readline()
        write(desk.project / "api/.env", f"API_KEY={REAL}2\n")
        output = run.communicate("\n")[0]
    assert output.count("API_KEY=") == 1 and REAL not in output


def test_the_file_above_a_project_without_git_is_masked(desk):
    desk.dotenv.rename(desk.project.parent / ".env")
    output = desk.sh("cat ../.env").stdout
    assert output.startswith("API_KEY=sk_test_") and REAL not in output


def test_what_is_no_small_text_is_refused_only_if_it_may_hold_a_secret(desk):
    desk.write({"sky.env": "x" * 2**21, "big.env": "x" * 2**21 + f"\nAPI_KEY={REAL}"})
    os.mkfifo(desk.project / ".env.pipe")
    result = desk.sh("cat big.env .env.pipe; wc -c < sky.env; rm sky.env")
    assert (result.returncode, result.stdout) == (0, f"{2**21}\n")
    assert result.stderr.count("it is no text file of up to 1 MiB") == 2
