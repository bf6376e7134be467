"""A real agent under `run`, driven by a scripted model in a loopback-only network."""

import contextlib
import json

from support.mock_models import FAREWELL, Model
from support.real_agents import Isolation, install_agents
from support.sandbox import BINARY, system_program


class GuardedAgent:
    def __init__(self, sandbox, api, isolation, model):
        self.sandbox, self.api, self.isolation, self.model = sandbox, api, isolation, model
        self.notices = ""

    def command(self, *arguments, options=(), program=BINARY):
        # A folder opened outside the namespace has no path inside it, which Codex cannot bear.
        enter = [system_program("env"), "--chdir", self.sandbox.project]
        return self.isolation.wrap(
            *enter, program, "run", *options, "--", self.api.name, *arguments
        )

    def unguarded(self, *arguments):
        """Run the agent itself, to ask it something."""
        enter = [system_program("env"), "--chdir", self.sandbox.project]
        return self.sandbox.execute(*self.isolation.wrap(*enter, self.api.name, *arguments))

    def play(self, script, *arguments, usual=None, **how):
        """Have the model make the calls of a dict, and return what it was told of each."""
        self.model.script = list(script.values())
        command = self.command(*arguments, *(usual or self.api.arguments), **how)
        result = self.sandbox.execute(*command, timeout=300)
        self.notices = result.stderr
        assert result.returncode == 0, result.stdout + result.stderr
        assert FAREWELL in result.stdout, result.stdout + result.stderr
        return dict(zip(script, self.model.results, strict=True))

    def log(self, source=None):
        """The last run's records from one source, the agent's hook by default."""
        lines = self.sandbox.run("audit", "--format", "jsonl").stdout.splitlines()
        records = map(json.loads, lines)
        return [record for record in records if record["source"] == (source or self.api.name)]


@contextlib.contextmanager
def guarded_agent(sandbox, api):
    install_agents(sandbox, api.name)
    sandbox.link(*["bash", "sh", "cat", "touch", "env", "python3", "git"])
    sandbox.env["SHELL"] = str(sandbox.bin / "bash")
    with Isolation() as isolation, Model(api, isolation.socket()) as model:
        api.configure(sandbox, model.url)
        yield GuardedAgent(sandbox, api, isolation, model)
