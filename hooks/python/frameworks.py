"""Where each agent framework calls a tool, and how it takes a denial for the tool's result."""

from __future__ import annotations

from .bindings import Any, Callable, Seam, Wrap, _getframe, modules
from .running_tool import bootstrap_in_tool, start_in_tool
from .tool_arguments import typed_arguments
from .tool_calls import guarded_tool


def as_tool(describe: Callable[..., Any], refuse: Callable[..., Any] | None = None) -> Wrap:
    return lambda function: guarded_tool(function, describe, refuse)


def as_text(reason: str, /, *_: Any, **__: Any) -> str:
    return reason


# LangChain and LangGraph


def langchain_call(tool: Any, /, tool_input: Any, *_: Any, **__: Any) -> tuple[Any, ...]:
    if isinstance(tool_input, dict) and hasattr(tool, "_filter_injected_args"):
        tool_input = tool._filter_injected_args(tool_input)  # such as the graph's whole state
    if isinstance(tool_input, dict):
        tool_input = typed_arguments(tool_input, getattr(tool, "tool_call_schema", None))
    return tool_input, tool.name


def langchain_refusal(reason: str, tool: Any, /, *_: Any, **options: Any) -> Any:
    call_id = options.get("tool_call_id")
    if call_id is None:
        return reason
    message = modules["langchain_core.messages.tool"].ToolMessage
    return message(reason, tool_call_id=call_id, name=tool.name, status="error")


# The OpenAI Agents SDK

AGENTS_ACTIONS = "agents.run_internal.tool_actions"


def agents_call(*, function_tool: Any, arguments: str, **_: Any) -> tuple[Any, ...]:
    name = function_tool.name
    arguments = typed_arguments(arguments, function_tool.params_json_schema)
    return arguments, name, getattr(function_tool, "qualified_name", name)


def agents_refusal(reason: str, /, **_: Any) -> Any:
    result = getattr(modules["agents.tool"], "_FunctionToolInvocationResult", None)
    return result(reason, is_sdk_generated_error=True) if result else reason


def fields_of(request: Any, names: str) -> dict[str, Any]:
    return {name: getattr(request, name, None) for name in names.split()}


class GuardedEditor:
    def __init__(self, editor: Any, tool: Any) -> None:
        self.editor, self.tool = editor, tool

    def describe(self, operation: Any) -> tuple[Any, ...]:
        return fields_of(operation, "type path diff move_to"), self.tool.name

    def __getattr__(self, name: str) -> Any:
        return guarded_tool(getattr(self.editor, name), self.describe)


def guarded_executor(executor: Any, tool: Any) -> Any:
    names = "command commands env working_directory"

    def describe(request: Any) -> tuple[Any, ...]:
        fields = fields_of(request.data.action, names)
        return {name: value for name, value in fields.items() if value}, tool.name

    return guarded_tool(executor, describe, as_text)


def guarded_custom(handler: Any, tool: Any) -> Any:
    return guarded_tool(handler, lambda _, text: ({"input": text}, tool.name), as_text)


def guarding(field: str, guard: Callable[[Any, Any], Any]) -> Wrap:
    """For a class of tools that hold the program's handler in a field.

    Only the code that runs tools finds it guarded, so the program keeps the object that it gave.
    """

    def read(tool: Any) -> Any:
        handler = vars(tool).get(field)
        is_to_run = _getframe(1).f_globals.get("__name__") == AGENTS_ACTIONS
        return guard(handler, tool) if is_to_run and handler is not None else handler

    def wrap(kind: Any) -> Any:
        setattr(kind, field, property(read, lambda tool, value: vars(tool).update({field: value})))
        return kind

    return wrap


def computer_call(_computer: object, call: Any) -> tuple[Any, ...]:
    return {"actions": getattr(call, "actions", None) or [call.action]}, "computer"


# CrewAI


def crewai_invoke(tool: Any, /, input: Any, *_: Any, **__: Any) -> tuple[Any, ...]:
    """The model calls it "refund_order", the program "Refund Order", and an MCP server "refund"."""
    strings = modules.get("crewai.utilities.string_utils")
    for_model = getattr(strings, "sanitize_tool_name", str)(tool.name)
    original = getattr(tool, "_original_tool", None) or tool
    for_server = getattr(original, "original_tool_name", tool.name)
    return typed_arguments(input, tool.args_schema), for_model, tool.name, for_server


def crewai_run(tool: Any, /, *values: Any, **named: Any) -> tuple[Any, ...]:
    names = getattr(tool.args_schema, "model_fields", None) or ["input"]
    return crewai_invoke(tool, {**dict(zip(names, values)), **named})


# AutoGen. From 0.4 on, it makes a tool's exception the result.


def autogen_call(tool: Any, /, args: Any, *_: Any, **__: Any) -> tuple[Any, ...]:
    return typed_arguments(args, tool.args_type()), tool.name


def workbench_call(_: Any, /, name: str, arguments: Any = None, *__: Any, **___: Any) -> Any:
    return arguments, name


def workbench_refusal(reason: str, _: Any, /, name: str, *__: Any, **___: Any) -> Any:
    tools = modules["autogen_core.tools"]
    parts = [tools.TextResultContent(content=reason)]
    return tools.ToolResult(name=name, result=parts, is_error=True)


def classic_call(_: Any, /, func_call: Any, *__: Any, **___: Any) -> tuple[Any, ...]:
    return func_call.get("arguments"), func_call.get("name", "")


def classic_refusal(reason: str, _: Any, /, func_call: Any, *__: Any, **___: Any) -> Any:
    return False, {"name": func_call.get("name", ""), "role": "function", "content": reason}


FRAMEWORK_SEAMS: list[Seam] = [
    (
        "langchain_core.tools.base",
        "BaseTool.run BaseTool.arun",
        as_tool(langchain_call, langchain_refusal),
    ),
    (
        "agents.tool",
        "_invoke_function_tool_with_metadata|invoke_function_tool",
        as_tool(agents_call, agents_refusal),
    ),
    (
        "agents.tool",
        "ShellTool? LocalShellTool?",
        guarding("executor", guarded_executor),
    ),
    ("agents.tool", "ApplyPatchTool?", guarding("editor", GuardedEditor)),
    ("agents.tool", "CustomTool?", guarding("on_invoke_tool", guarded_custom)),
    (
        AGENTS_ACTIONS,
        "ComputerAction._execute_action_and_capture",
        lambda method: staticmethod(guarded_tool(method, computer_call)),
    ),
    (
        "crewai.tools.base_tool",
        "BaseTool.run BaseTool.arun? Tool.run Tool.arun?",
        as_tool(crewai_run, as_text),
    ),
    (
        "crewai.tools.structured_tool",
        "CrewStructuredTool.invoke CrewStructuredTool.ainvoke?",
        as_tool(crewai_invoke, as_text),
    ),
    (
        "autogen_core.tools._base",
        "BaseTool.run_json BaseStreamTool.run_json_stream?",
        as_tool(autogen_call),
    ),
    (
        "autogen_ext.tools.mcp._workbench",
        "McpWorkbench.call_tool",
        as_tool(workbench_call, workbench_refusal),
    ),
    (
        "autogen.agentchat.conversable_agent",
        "ConversableAgent.execute_function ConversableAgent.a_execute_function",
        as_tool(classic_call, classic_refusal),
    ),
    ("multiprocessing.process", "BaseProcess.start", start_in_tool),
    ("multiprocessing.process", "BaseProcess._bootstrap", bootstrap_in_tool),
]
