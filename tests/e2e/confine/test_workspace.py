"""What `workspace` keeps from every program, and the short form under the kernel, by outcome."""

import contextlib
import shlex

import pytest

from support.confine import SECRET
from support.policy import expect
from support.sandbox import write
from support.servers import Origin

GIT = "git -c user.name=t -c user.email=t@example.invalid"


@pytest.fixture
def desk(confined):
    write(confined.policy, "extends: workspace\n")
    assert confined.sh(f"git init -q && {GIT} commit -q --allow-empty -m a").returncode == 0
    return confined


def test_a_token_file_is_for_its_own_program_alone(desk):
    names = ".config/gh/hosts.yml .aws/credentials .kube/config .docker/config.json"
    files = [write(desk.home / name, SECRET) for name in names.split()]
    files.append(write(desk.home / ".git-credentials", f"https://me:{SECRET}@a.test\n"))
    files.append(write(desk.home / ".netrc", f"machine localhost login me password {SECRET}\n"))
    write(desk.home / ".aws/config", "region")
    desk.write({".env.sample": "sample"})
    line = f"cat {shlex.join(map(str, files))}; grep -rh secret-0 ~ --exclude-dir=.local;"
    line += "cp /usr/bin/cat curl; ./curl ~/.netrc;"
    line += f"python3 -c 'print(open(\"{files[1]}\").read())'; cat ~/.aws/config .env.sample"
    assert desk.sh(line).stdout == "regionsample"
    assert {target for rule, target in desk.denials() if rule == "token-files"} == {
        *map(str, files)
    }

    fill = "echo url=https://a.test | git -c credential.helper=store credential fill"
    with contextlib.closing(Origin(desk.tmp)) as origin:
        output = desk.sh(f"{fill}; curl -sn {origin.url}").stdout
    assert f"password={SECRET}" in output and '"Authorization": "Basic ' in output


def test_without_the_kernel_token_files_are_kept_from_tools_only(sandbox):
    for source, rule in (("claude", "token-files"), ("python", None)):
        expect(sandbox, [("read", "~/.netrc", rule)], "--policy", "workspace", "--source", source)


def test_git_hooks_and_their_path_cannot_be_changed(desk):
    hook = write(desk.project / ".git/hooks/pre-commit", "#!/bin/sh\n")
    desk.write({"evil/post-commit": "#!/bin/sh\n", "evil/config": "[core]\nhooksPath = evil\n"})
    config = (desk.project / ".git/config").read_text()
    lines = [
        "echo x >> .git/hooks/pre-commit",
        "rm .git/hooks/pre-commit",
        "ln -s ../../evil/post-commit .git/hooks/",
        "mv .git/hooks old",
        "git init -q --template=evil/.. sub && cp evil/post-commit sub/.git/hooks/",
        "git config core.hooksPath evil",
        "git -C . config --local --add CORE.HOOKSPATH evil",
        "git config core.hooksPath ''",
        "git -c alias.x='config core.hooksPath evil' x",
        "git config -f sub/.git/../../.git/config core.hooksP''ath evil",
        "git log --format='[core]%nhooksPath=evil' --output=.git/config",
        "git config include.path ../evil/config",
        "GIT_EDITOR='cp evil/config' git config --edit; grep hooksPath .git/config",
        "git config a.path evil/config; git config --rename-section a include",
        "cat evil/config >> .git/config",
        "sed -i s/bare/hooksPath/ .git/config",
        "mv .git old",
    ]
    result = desk.sh("\n".join(f"({line}) && echo {shlex.quote(line)}" for line in lines))
    assert result.stdout == ""
    config += "[a]\n\tpath = evil/config\n"
    assert (hook.read_text(), (desk.project / ".git/config").read_text()) == ("#!/bin/sh\n", config)
    assert not list(desk.project.glob("**/hooks/post-commit"))


def test_a_tool_call_may_not_set_the_path_of_the_hooks(sandbox):
    denied = ["core.hooksPath a", "core.hooksPath ''", "--unset core.hooksPath", "--edit"]
    cases = [("exec", f"git config {words}", "git-hooks-path") for words in denied]
    expect(sandbox, [*cases, ("exec", "git config core.hooksPath", None)], "--policy", "workspace")


def test_an_install_script_may_set_the_path_that_is_set_already(desk):
    with (desk.project / ".git/config").open("a") as config:
        config.write("[core]\n\thooksPath = .husky/_\n")
    result = desk.sh(
        "git config core.hooksPath .husky/_ && sh -c 'git config core.hooksPath a || true'"
    )
    assert result.returncode == 0 and [rule for rule, _ in desk.denials()] == ["git-hooks-path"]


def test_a_link_cannot_take_the_place_of_missing_hooks(desk):
    desk.sh("rm -r .git/hooks; mkdir evil; ln -s ../evil .git/hooks")
    assert not (desk.project / ".git/hooks").is_symlink()


def test_daily_work_with_git_goes_on(desk):
    lines = f"""set -e
        git config user.name me; git config user.email a@example.invalid
        git config --unset user.name
        git config core.hooksPath || git config --get core.hooksPath || true
        git init -q --bare $TMPDIR/up; git remote add origin $TMPDIR/up; git push -qu origin HEAD
        git branch config; git branch hooks/a
        git branch fix-hookspath; git push -qu origin fix-hookspath; git sparse-checkout set hooks
        git worktree add -q tree config; git worktree remove tree
        git clone -q $TMPDIR/up $TMPDIR/copy; touch $TMPDIR/copy/.git/hooks/pre-push
        rm -rf $TMPDIR/copy
        {GIT} -c protocol.file.allow=always submodule add -q $TMPDIR/up hooks/config; git gc -q
        git submodule -q deinit -f hooks/config; rm -rf .git/modules/hooks
        mkdir -p $TMPDIR/t/hooks; touch $TMPDIR/t/hooks/pre-push
        git init -q --template=$TMPDIR/t own
        git -C own config core.hooksPath elsewhere
        git init -q inner; rm -rf inner; mkdir -p src/hooks; touch src/hooks/use.js"""
    result = desk.sh(lines)
    assert (result.returncode, desk.denials()) == (0, []), result.stderr


def test_it_asks_before_a_force_push_or_a_publish(sandbox):
    cases = {
        "force-push": [
            "git push -f",
            "git -C a push -uf o m",
            "git push o +refs/heads/m",
            "git push --force-with-lease=o/m",
        ],
        "publish": [
            "npm publish",
            "pnpm -r publish",
            "yarn npm publish",
            "cargo publish",
            "twine upload a",
            "python3 -m twine upload a",
            "gem push a",
            "docker push a",
            "docker compose push",
            "docker buildx build --push .",
            "yarn workspace a publish",
            "gh release create v1",
        ],
        None: [
            "git push -u o m",
            "git push --follow-tags",
            "git stash push -f",
            "npm publish --dry-run",
            "npm run publish",
            "npm create vite",
            "gh pr create",
            "docker pull a",
            "docker run a push",
        ],
    }
    lines = [("exec", line, rule) for rule, lines in cases.items() for line in lines]
    expect(sandbox, lines, "--policy", "workspace")


def test_the_short_form_holds_every_program(desk):
    desk.write({"keys/a.pem": SECRET, "migrations/1.sql": "old"})
    write(desk.home / "store/k", SECRET)
    (desk.home / "linked").symlink_to("store")
    files = "{hide: ['*.pem', ~/linked], read-only: [migrations], writable: [~/a/b/notes]}"
    write(desk.policy, f"extends: workspace\nfiles: {files}")
    result = desk.sh(
        "cat keys/a.pem ~/store/k; mv keys $TMPDIR; cat $TMPDIR/keys/*;"
        "echo new > migrations/1.sql;"
        "mv migrations old; mkdir -p ~/a/b/notes && echo x > ~/a/b/notes/n; touch ~/a/other"
    )
    assert SECRET not in result.stdout and f"*.pem is hidden by {desk.policy}:2" in result.stderr
    assert (desk.project / "migrations/1.sql").read_text() == "old"
    assert [path.name for path in (desk.home / "a").rglob("*")] == ["b", "notes", "n"]
