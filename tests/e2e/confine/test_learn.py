"""A learnt policy lets the same session run again."""

import contextlib
import shutil

import pytest

from support.confine import SECRET
from support.internet import Internet
from support.policy import uncommented
from support.sandbox import BINARY, write

SESSION = """
mkdir -p ~/notes/2027 ~/.config/tool ~/.local/share/tool/store
for n in 1 2 3 4 5 6; do (cd ~/.local/share/tool/store; mkdir -p $n; echo > $n/$$); done
echo > ~/notes/2027/a; mv $(mktemp -p ~/notes) ~/notes/b; echo > ~/.config/tool/settings
echo > ~/.toolrc.$$; mv ~/.toolrc.$$ ~/.toolrc
echo > built; echo > $TMPDIR/a; mkdir -p ~/.cache/a
"""
LEARNT = """\
extends: workspace
files:
  writable:
    - ~/.config/tool
    - ~/.local/share/tool
    - ~/.toolrc
    - "~/.toolrc.*"
    - ~/notes
network:
  allow: []
"""


def learn(box, *arguments):
    result = box.run("policy", "learn", *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize(
    "options", [["--policy", "audit-only"], ["--policy", "workspace", "--observe"]]
)
def test_it_lists_folders_and_the_session_runs_again_in_a_new_home(confined, options):
    (confined.home / ".local/state").mkdir(parents=True)
    confined.run("run", "--confine", *options, "--", "sh", "-ec", SESSION)
    learnt = learn(confined)
    assert learnt.partition("\n")[2] == LEARNT
    write(confined.policy, learnt)
    assert confined.run("policy", "lint", "--strict", confined.policy).returncode == 0
    for name in ("notes", ".config", ".local/share"):
        shutil.rmtree(confined.home / name)
    assert (confined.sh("set -e" + SESSION).returncode, confined.denials()) == (0, [])
    assert confined.sh("touch ~/.config/other").returncode == 1


def test_it_lists_no_more_than_was_changed(confined):
    for name in ("code/one/.git/HEAD", "data/a/file", "target/file"):
        write(confined.home / name, "")
    write(confined.policy, "extends: workspace")
    line = "touch ~/code/log; chmod 700 ~/data/a; ln -s target/file ~/link; rm $(mktemp ~/t.XXXX)"
    confined.sh(line, flags=["--observe"])
    link, gone, code = learn(confined).partition("- ~/data/a\n")[2].splitlines()[:3]
    assert link == "    - ~/link" and gone.endswith(
        "# is gone, and may have another name next time"
    )
    assert code == "    # - ~/code  # SENSITIVE: it holds other repositories"


def test_sensitive_items_come_commented_out(confined):
    write(confined.policy, "extends: workspace")
    line = "cat ~/.ssh/id_ed25519; echo >> ~/.bashrc; echo >> ~/.gitconfig;"
    line += "npm publish --help"
    confined.sh(line, flags=["--observe"])
    learnt = learn(confined)
    for entry in ("~/.ssh/id_ed25519", "~/.bashrc", "~/.gitconfig", "npm publish --help"):
        assert f"    # - {entry}  # SENSITIVE: " in learnt
    write(confined.policy, learnt)
    assert SECRET not in confined.sh(line).stdout
    write(confined.policy, uncommented(learnt))
    assert SECRET in confined.sh(line).stdout
    assert confined.denials() == []


def test_a_run_is_chosen_by_the_start_of_its_id(confined):
    result = confined.run("policy", "learn")
    assert result.returncode == 2 and "no run yet" in result.stderr
    write(confined.policy, "extends: workspace\nnetwork: {allow: [], deny: [b.test]}")
    confined.sh(f"mkdir ~/first; curl -s http://a.test http://b.test; echo > {confined.policy}")
    first = confined.records()[0]["agent_id"]
    confined.sh("true")
    confined.write({"sentinel-gate.yaml": ""})  # as a shell leaves the file that it redirects to
    assert "first" not in learn(confined)
    learnt = learn(confined, first[:8])
    assert "- ~/first  # was denied\n" in learnt and "- a.test  # was denied\n" in learnt
    assert "# - b.test  # SENSITIVE" in learnt and "lift the denials by: protected-files" in learnt
    assert confined.run("policy", "learn", "zz").returncode == 2


def test_hosts_are_learnt_by_name_with_or_without_the_proxy(sandbox, tmp_path_factory):
    lines = [
        "curl -sSf https://listed.test/",
        "curl -sSf --noproxy '*' https://api.wild.test/",
        "git ls-remote git://pinned.test/shop",
        "node -e 'fetch(\"http://evil.test:8080\").then(r => r.text())'",
    ]
    script = write(sandbox.root / "script", "\n".join(lines))
    with contextlib.closing(Internet(tmp_path_factory.mktemp("internet"))) as internet:
        run = [BINARY, "run", "--policy"]
        first = internet.execute(sandbox, *run, "workspace", "--observe", "sh", script)
        learnt = learn(sandbox)
        hosts = "".join(f"    - {x}.test\n" for x in ("api.wild", "evil", "listed", "pinned"))
        assert learnt.endswith(f"network:\n  allow:\n{hosts}")
        again = internet.execute(
            sandbox, *run, write(sandbox.root / "p.yaml", learnt), "sh", script
        )
    assert again.stdout == first.stdout != "" and " 0 denied" in again.stderr
