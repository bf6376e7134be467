"""Programs run under `sentinel-env run`, and what its log says about them."""

import json
import os
import textwrap

from support.gate import policy
from support.sandbox import BUILD, system_program, write

PYTHON = os.environ.get("SENTINEL_ENV_PYTHON") or system_program("python3")
NODE = os.environ.get("SENTINEL_ENV_NODE") or system_program("node")
PYTHON_HOOK = BUILD / "hooks" / "python" / "sitecustomize.py"
NODE_HOOK = BUILD / "hooks" / "node" / "sentinelgate-hook.js"

RULES = [
    ("no-secrets", 'access == "read" && dest_path.contains("/secret")'),
    ("no-changes", 'access in ["write", "delete"] && dest_path.contains("/locked/")'),
    ("no-touch", 'dest_command == "touch"'),
    ("no-posts", 'action_name == "POST"'),
    ("no-admin", 'action_type == "http_request" && dest_path == "/admin"'),
    ("no-host", 'dest_domain == "denied.localhost"'),
]


def script(sandbox, language, source, runtime=None):
    """The command that runs this source."""
    interpreter, name = {
        "python": (PYTHON, "main.py"),
        "node": (NODE, "main.cjs"),
        "esm": (NODE, "main.mjs"),
    }[language]
    return [runtime or interpreter, write(sandbox.project / name, textwrap.dedent(source))]


def run_guarded(sandbox, language, source, *options, rules=RULES, env=None, runtime=None):
    rules_file = write(sandbox.root / "policy.yaml", policy(*rules))
    command = script(sandbox, language, source, runtime)
    result = sandbox.run(
        "run", "--quiet", "--policy", rules_file, *options, "--", *command, env=env
    )
    assert result.returncode == 0, result.stderr
    return result


def records(sandbox, ending=""):
    """The last run's records, of the targets that end so."""
    lines = sandbox.run("audit", "--format", "jsonl").stdout.splitlines()
    return [record for record in map(json.loads, lines) if record["target"].endswith(ending)]


def snapshot(folder):
    """Everything about a tree that a denied action must leave alone."""
    return {
        path: (status.st_mode, status.st_size, status.st_mtime_ns, status.st_nlink)
        for path in [folder, *folder.rglob("*")]
        for status in [path.lstat()]
    }


PYTHON_CASES = """
import asyncio, json, os, pathlib, shutil, socket, sqlite3, subprocess, sys
{prelude}
outcomes = {{}}
if __name__ == "__main__":
    for case, folder in {cases}:
        os.chdir(folder)
        try:
            exec(case)
            outcome = "done"
        except Exception as error:
            outcome = f"{{type(error).__name__}} {{error}}"
        outcomes[case] = outcome
    print(json.dumps(outcomes))
"""

# A case is an expression. `thrown`, `called`, `rejected` and `emitted` each insist on one way of
# delivering an error.
NODE_CASES = """
const fs = require('fs'), util = require('util');
const describe = (error) => error ? `${{error.code}} ${{error.message}}` : 'done';
const thrown = (call) => {{ try {{ call(); return 'done'; }} catch (e) {{ return describe(e); }} }};
const called = (call) => {{
  let finish;
  const promise = new Promise((resolve) => (finish = resolve));
  let hasReturned = false;
  call((error) => finish(hasReturned ? describe(error) : 'called back too early'));
  hasReturned = true;
  return promise;
}};
const rejected = (promise) => promise.then(() => 'done', (error) => describe(error.cause ?? error));
const emitted = (emitter, success) => new Promise((resolve) => {{
  emitter.on('error', (error) => resolve(describe(error))).on(success, () => resolve('done'));
}});
{prelude}
(async () => {{
  const outcomes = {{}};
  for (const [source, folder] of {cases}) {{
    process.chdir(folder);
    try {{
      outcomes[source] = await eval(source);
    }} catch (error) {{
      outcomes[source] = `delivered wrongly: ${{error.name}} ${{error.message.slice(0, 20)}}`;
    }}
  }}
  fs.writeSync(1, JSON.stringify(outcomes));
  process.exit();
}})();
"""


def run_cases(sandbox, language, cases, prelude="", folders=None, options=(), **settings):
    """Each case's outcome, from one process: "done", or its error."""
    template = PYTHON_CASES if language == "python" else NODE_CASES
    placed = list(zip(cases, map(str, folders or [sandbox.project] * len(cases)), strict=True))
    source = template.format(prelude=textwrap.dedent(prelude), cases=json.dumps(placed))
    return json.loads(run_guarded(sandbox, language, source, *options, **settings).stdout)


def require(outcomes, rule_by_case):
    """Each outcome must be a denial by the given rule, or "done" where that is None."""

    def is_expected(outcome, rule):
        if rule is None:
            return outcome == "done"
        return rule in outcome and ("EACCES" in outcome or "[Errno 13]" in outcome)

    wrong = [case for case, rule in rule_by_case.items() if not is_expected(outcomes[case], rule)]
    assert not wrong, "".join(f"\n{case} -> {outcomes[case]}" for case in wrong)
