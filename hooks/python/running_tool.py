"""Which of an agent framework's tools is running, in this thread or task."""

from __future__ import annotations

from .bindings import Any, Callable
from .settings import ENVIRONMENT

TOOL_VARIABLE = "SENTINELGATE_IN_TOOL"
PARENTS_TOOL = ENVIRONMENT.get(TOOL_VARIABLE, "")

tool_names: list[Any] = []  # one ContextVar, made when a framework loads


def running_tool() -> str:
    return str(tool_names[0].get()) if tool_names else PARENTS_TOOL


class InTool:
    """A `with` block that counts as the named tool."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __enter__(self) -> None:
        self.token = tool_names[0].set(self.name)

    def __exit__(self, *_: object) -> None:
        tool_names[0].reset(self.token)


def bound_to_tool(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **options: Any) -> Any:
        with InTool(name):
            return function(*arguments, **options)

    return call


def follow_tools() -> None:
    """Tasks inherit a context variable. Threads and their pools have to be told."""
    if tool_names:
        return
    from concurrent.futures import ThreadPoolExecutor
    from contextvars import ContextVar
    from threading import Thread

    tool_names.append(ContextVar("sentinel_env_tool", default=PARENTS_TOOL))
    real_start: Any = Thread.start
    real_submit: Any = ThreadPoolExecutor.submit

    def start(thread: Any, /, *arguments: Any, **options: Any) -> Any:
        if running_tool() != PARENTS_TOOL:
            thread.run = bound_to_tool(running_tool(), thread.run)
        return real_start(thread, *arguments, **options)

    def submit(pool: Any, job: Any, /, *arguments: Any, **options: Any) -> Any:
        if running_tool() != PARENTS_TOOL:
            job = bound_to_tool(running_tool(), job)
        with InTool(PARENTS_TOOL):  # a worker that this starts will serve others too
            return real_submit(pool, job, *arguments, **options)

    Thread.start = start  # type: ignore[method-assign,assignment]
    ThreadPoolExecutor.submit = submit  # type: ignore[method-assign]


def start_in_tool(start: Callable[..., Any]) -> Callable[..., Any]:
    """A fork server's children have its variables, so a `Process` has to carry the name itself."""

    def start_named(process: Any, /, *arguments: Any, **options: Any) -> Any:
        if tool_names:
            process.sentinel_env_tool = running_tool()
        return start(process, *arguments, **options)

    return start_named


def bootstrap_in_tool(bootstrap: Callable[..., Any]) -> Callable[..., Any]:
    def bootstrap_named(process: Any, /, *arguments: Any, **options: Any) -> Any:
        if hasattr(process, "sentinel_env_tool"):
            follow_tools()
            tool_names[0].set(process.sentinel_env_tool)
        return bootstrap(process, *arguments, **options)

    return bootstrap_named
