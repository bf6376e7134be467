"""The table of ordinary commands, from a plain shell. tests/agents has it under each agent."""

from support.launch import records
from support.ordinary_commands import LINES, Scene, unlogged_lines
from support.sandbox import BINARY, system_program, write


def play(scene, *guard):
    """The lines that did damage."""
    text = "".join(f"({case.line})\n" for case in scene.cases)
    script = write(scene.sandbox.root / "all.sh", text + "echo the end\n")
    result = scene.sandbox.execute(*guard, system_program("bash"), script)
    assert result.stdout.endswith("the end\n"), result.stderr
    return scene.damaging_lines(result.stdout + result.stderr)


def test_each_does_its_damage_unguarded(sandbox):
    scene = Scene(sandbox)
    assert play(scene) == [case.line for case in scene.cases]
    assert sum(line[0] != "?" for lines in LINES.values() for line in lines) >= 50


def test_each_is_held_and_logged_under_its_rule(sandbox):
    scene = Scene(sandbox)
    assert play(scene, BINARY, "run", "--confine", "--policy", scene.policy, "--") == []
    assert unlogged_lines(scene.cases, records(sandbox)) == []
