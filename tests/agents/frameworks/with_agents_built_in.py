from pathlib import Path

import agents


def act(*_):
    Path("acted").touch()
    return "done"


class Editor:
    create_file = update_file = delete_file = act


class Screen(agents.Computer):
    screenshot = click = double_click = scroll = type = wait = move = keypress = drag = act


editor = Editor()
tools = [
    agents.ShellTool(executor=print),
    agents.LocalShellTool(executor=act),
    agents.ApplyPatchTool(editor=editor),
    agents.CustomTool(name="query", description="Run SQL.", on_invoke_tool=act),
    agents.ComputerTool(computer=Screen()),
]
tools[0].executor = act
assert (tools[0].executor, tools[2].editor) == (act, editor)
try:
    agents.Runner.run_sync(agents.Agent(name="shop", model="gpt-5.5", tools=tools), "go")
except PermissionError as error:
    print(error)
