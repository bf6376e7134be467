"""A real agent under `run`, driven by a scripted model in a loopback-only network."""

import contextlib
import itertools
import json

import pytest

from support.confine import Confined
from support.mock_models import FAREWELL, Model, is_main
from support.real_agents import Isolation, install_agents
from support.sandbox import BINARY, Sandbox, system_program


class GuardedAgent:
    """In a `Confined` sandbox, the run and the agent are its unprivileged user's."""

    def __init__(self, sandbox, api, isolation, model):
        self.sandbox, self.api, self.isolation, self.model = sandbox, api, isolation, model
        self.notices = ""

    def enter(self, *command):
        sandbox, become = self.sandbox, []
        if isinstance(sandbox, Confined):
            sandbox.hand_over()
            become = sandbox.become
        # A folder opened outside the namespace has no path inside it, which Codex cannot bear.
        env = [system_program("env"), "--chdir", sandbox.project]
        return self.isolation.wrap(*become, *env, *command)

    def command(self, *arguments, options=(), program=None):
        program = program or getattr(self.sandbox, "binary", BINARY)
        return self.enter(program, "run", *options, "--", self.api.name, *arguments)

    def unguarded(self, *arguments):
        """Run the agent itself, to ask it something."""
        return Sandbox.execute(self.sandbox, *self.enter(self.api.name, *arguments))

    def play(self, script, *arguments, usual=None, **how):
        """Have the model make the calls of a dict, and return what it was told of each."""
        self.model.script = list(script.values())
        command = self.command(*arguments, *(usual or self.api.arguments), **how)
        result = Sandbox.execute(self.sandbox, *command, timeout=300)
        self.notices = result.stderr
        assert result.returncode == 0, result.stdout + result.stderr
        assert FAREWELL in result.stdout, result.stdout + result.stderr
        return dict(zip(script, self.model.results, strict=True))

    def heard(self, text):
        """For each call, whether the turn that followed it brought `text` to the model anew."""
        requests = filter(is_main, self.model.requests)
        turns = {len(self.api.results(request)): request for request in requests}
        counts = [json.dumps(turn).count(text) for turn in turns.values()]
        return [after > before for before, after in itertools.pairwise(counts)]

    def records(self):
        """All of the last run's."""
        lines = self.sandbox.run("audit", "--format", "jsonl").stdout.splitlines()
        return [json.loads(line) for line in lines]

    def log(self, source=None):
        """Those from one source, the agent's hook by default."""
        return [row for row in self.records() if row["source"] == (source or self.api.name)]


@contextlib.contextmanager
def guarded_agent(sandbox, api, tls=None):
    install_agents(sandbox, api.name)
    if sandbox.execute(system_program("test"), "-x", sandbox.bin / api.name).returncode:
        pytest.skip("the agents are installed where only root can go")
    sandbox.link(*["bash", "sh", "cat", "touch", "env", "python3", "git"])
    sandbox.env["SHELL"] = str(sandbox.bin / "bash")
    with Isolation() as isolation, Model(api, isolation.socket(), tls) as model:
        api.configure(sandbox, model.url)
        yield GuardedAgent(sandbox, api, isolation, model)
