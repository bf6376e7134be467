"""Judging a call of an agent framework's tool, and running the tool under its name."""

from __future__ import annotations

from .bindings import Any, Callable
from .decisions import decide, enforce
from .running_tool import InTool, follow_tools
from .tool_arguments import tool_arguments


def check_tool_call(given: Any, *names: str) -> str:
    action = {
        "action_type": "tool_call",
        "is_tool_call": True,
        "is_framework_call": True,
        "arguments": tool_arguments(given),
    }
    for name in dict.fromkeys(names):
        decide({**action, "action_name": name or "unnamed"}, "", None)
    return names[0]


async def await_in_tool(name: str, awaitable: Any) -> Any:
    with InTool(name):
        return await awaitable


def guarded_tool(
    function: Any, describe: Callable[..., Any], refuse: Callable[..., Any] | None = None
) -> Any:
    """A function of the same kind, whose calls are judged.

    `describe` is given a call's arguments, and returns the tool's input and then its names.
    `refuse` is given a denial's text before them, and returns the result for the model. Without it,
    a denial is raised.
    """
    import functools
    import inspect

    follow_tools()

    def judge(arguments: Any, options: Any) -> str:
        return str(enforce(lambda: check_tool_call(*describe(*arguments, **options)), ()))

    def call(*arguments: Any, **options: Any) -> Any:
        try:
            name = judge(arguments, options)
        except PermissionError as denial:
            if not refuse:
                raise
            return refuse(denial.strerror, *arguments, **options)
        with InTool(name):
            result = function(*arguments, **options)
        return await_in_tool(name, result) if inspect.iscoroutine(result) else result

    async def call_later(*arguments: Any, **options: Any) -> Any:
        result = call(*arguments, **options)
        return await result if inspect.iscoroutine(result) else result

    async def call_by_steps(*arguments: Any, **options: Any) -> Any:
        name = judge(arguments, options)
        steps = function(*arguments, **options)
        try:
            while True:
                yield await await_in_tool(name, steps.__anext__())
        except StopAsyncIteration:
            return
        finally:
            await await_in_tool(name, steps.aclose())

    if inspect.isasyncgenfunction(function):
        return functools.wraps(function)(call_by_steps)
    return functools.wraps(function)(call_later if inspect.iscoroutinefunction(function) else call)
