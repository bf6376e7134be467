"""Where each agent framework calls a tool, and how it takes a denial for the tool's result."""

from __future__ import annotations

from .bindings import Any, Callable, Seam, Wrap, modules
from .tool_calls import guarded_tool


def as_tool(describe: Callable[..., Any], refuse: Callable[..., Any] | None = None) -> Wrap:
    return lambda function: guarded_tool(function, describe, refuse)


def as_text(reason: str, /, *_: Any, **__: Any) -> str:
    return reason


# LangChain and LangGraph


def langchain_call(tool: Any, /, tool_input: Any, *_: Any, **__: Any) -> tuple[Any, ...]:
    if isinstance(tool_input, dict) and hasattr(tool, "_filter_injected_args"):
        tool_input = tool._filter_injected_args(tool_input)  # such as the graph's whole state
    return tool_input, tool.name


def langchain_refusal(reason: str, tool: Any, /, *_: Any, **options: Any) -> Any:
    call_id = options.get("tool_call_id")
    if call_id is None:
        return reason
    message = modules["langchain_core.messages.tool"].ToolMessage
    return message(reason, tool_call_id=call_id, name=tool.name, status="error")


# The OpenAI Agents SDK


def agents_call(*, function_tool: Any, arguments: str, **_: Any) -> tuple[Any, ...]:
    name = function_tool.name
    return arguments, name, getattr(function_tool, "qualified_name", name)


def agents_refusal(reason: str, /, **_: Any) -> Any:
    result = getattr(modules["agents.tool"], "_FunctionToolInvocationResult", None)
    return result(reason, is_sdk_generated_error=True) if result else reason


def fields_of(request: Any, names: str) -> dict[str, Any]:
    return {name: getattr(request, name, None) for name in names.split()}


class GuardedEditor:
    """The editor of an `ApplyPatchTool`."""

    def __init__(self, editor: Any, tool: Any) -> None:
        self.__wrapped__ = editor
        for name in ("create_file", "update_file", "delete_file"):
            if hasattr(editor, name):
                setattr(self, name, guarded_tool(getattr(editor, name), self.describe))
        self.tool_name = tool.name

    def describe(self, operation: Any) -> tuple[Any, ...]:
        return fields_of(operation, "type path diff move_to"), self.tool_name

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "__wrapped__"), name)


def guarded_executor(executor: Any, tool: Any) -> Any:
    names = "command commands env working_directory"

    def describe(request: Any) -> tuple[Any, ...]:
        fields = fields_of(request.data.action, names)
        return {name: value for name, value in fields.items() if value}, tool.name

    return guarded_tool(executor, describe, as_text)


def guarded_custom(handler: Any, tool: Any) -> Any:
    return guarded_tool(handler, lambda _, text: ({"input": text}, tool.name), as_text)


def guarding(field: str, guard: Callable[[Any, Any], Any]) -> Wrap:
    """For the constructor of a tool that holds the program's handler in a field."""

    def wrap(construct: Callable[..., None]) -> Callable[..., None]:
        import functools

        @functools.wraps(construct)
        def construct_guarded(tool: Any, /, *arguments: Any, **options: Any) -> None:
            construct(tool, *arguments, **options)
            if getattr(tool, field) is not None:  # as for a shell that the provider hosts
                setattr(tool, field, guard(getattr(tool, field), tool))

        return construct_guarded

    return wrap


def computer_call(_computer: object, call: Any) -> tuple[Any, ...]:
    return {"actions": getattr(call, "actions", None) or [call.action]}, "computer"


# CrewAI


def crewai_names(tool: Any) -> tuple[str, str]:
    """As the model calls it, and as the program does: "refund_order" and "Refund Order"."""
    strings = modules.get("crewai.utilities.string_utils")
    return getattr(strings, "sanitize_tool_name", str)(tool.name), tool.name


def crewai_run(tool: Any, /, *values: Any, **named: Any) -> tuple[Any, ...]:
    names = getattr(tool.args_schema, "model_fields", None) or ["input"]
    return ({**dict(zip(names, values)), **named}, *crewai_names(tool))


def crewai_invoke(tool: Any, /, input: Any, *_: Any, **__: Any) -> tuple[Any, ...]:
    return (input, *crewai_names(tool))


# AutoGen. From 0.4 on, it makes a tool's exception the result.


def autogen_call(tool: Any, /, args: Any, *_: Any, **__: Any) -> tuple[Any, ...]:
    return args, tool.name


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
        "ShellTool.__init__? LocalShellTool.__init__?",
        guarding("executor", guarded_executor),
    ),
    ("agents.tool", "ApplyPatchTool.__init__?", guarding("editor", GuardedEditor)),
    ("agents.tool", "CustomTool.__init__?", guarding("on_invoke_tool", guarded_custom)),
    (
        "agents.run_internal.tool_actions",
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
]
