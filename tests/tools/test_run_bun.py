"""`run` with the real Bun, and with a program that it compiled."""

from support.current_packages import newest_bun
from support.launch import denying


def test_bun_and_its_programs_are_recognised_and_guarded(sandbox):
    bun = newest_bun()
    sandbox.write({"agent.js": "require('fs').writeFileSync('made', '')"})
    compiled = sandbox.execute(bun, "build", "--compile", "agent.js", "--outfile", "agent")
    assert compiled.returncode == 0, compiled.stderr

    rules = denying(sandbox, "no-making", 'dest_path.endsWith("/made")')
    for cache in ("plain", "a space", "a \"quote\" and 'another'"):
        for command in ([bun, "--no-install", "agent.js"], ["./agent"]):
            env = {"XDG_CACHE_HOME": str(sandbox.root / cache)}
            result = sandbox.run("run", "--policy", rules, *command, env=env)
            assert "(Bun hook" in result.stderr
            assert "rule no-making" in result.stderr, result.stderr
    assert not (sandbox.project / "made").exists()
