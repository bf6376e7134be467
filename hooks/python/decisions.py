"""Turning answers into denials, the fail mode, and the cache of allows."""

from __future__ import annotations

from .asking import ask
from .bindings import Action, Any, Callable, Iterable, OrderedDict, modules
from .codec import JSON, to_json
from .extensions import EACCES, EMFILE, ENFILE, monotonic
from .running_tool import running_tool
from .settings import (
    CACHE_SIZE,
    CACHE_TTL,
    ENVIRONMENT,
    FAILS_OPEN,
    IS_QUIET,
    RUN_ID,
    SILENCE_MS,
    warn,
)
from .transport import Unreachable, is_from_hook

# A module that shows each framework to be in use. Some import LangChain, so it comes last.
FRAMEWORKS = (
    ("crewai", "crewai"),
    ("autogen", "autogen"),
    ("autogen_core", "autogen"),
    ("autogen_agentchat", "autogen"),
    ("agents.models.openai_responses", "openai-agents-sdk"),
    ("langchain", "langchain"),
    ("langchain_core", "langchain"),
)
CONTEXT = {
    "source": "python",
    "protocol": "runtime",
    "gateway": "runtime",
    "identity_name": "runtime-" + RUN_ID,
    "identity_roles": ["agent"],
    "silence_ms": SILENCE_MS,
}
CACHEABLE_ALLOW = b'{"decision":"allow","cacheable":true'

expiry_by_question: OrderedDict[tuple[str, str | None], float] = OrderedDict()


def current_framework() -> str:
    for module, framework in FRAMEWORKS:
        if module in modules:
            return framework
    return ENVIRONMENT.get("SENTINELGATE_FRAMEWORK", "")


def denial(reason: str, target: str | None = None) -> PermissionError:
    message = f"denied by sentinel-env: {reason}"
    return PermissionError(EACCES, message, *([target] if target else []))


def read_answer(answer: bytes, target: str) -> bool:
    """Whether an allow may be reused. Anything but an allow raises."""
    if answer.startswith(CACHEABLE_ALLOW):
        return True
    try:
        verdict = dict(JSON.scan(answer.decode().strip(), 0)[0])
    except (StopIteration, SystemError, TypeError, ValueError):
        raise denial("the gate's answer is malformed", target) from None
    if verdict.get("decision") == "allow":
        return verdict.get("cacheable") is True
    reason = str(verdict.get("reason") or "no reason was given")
    rule = str(verdict.get("rule_name") or "")
    if verdict.get("decision") == "approval_required":
        reason += ", and nobody can approve it here"
    raise denial(reason if rule in reason else f"rule {rule}: {reason}", target)


def decide(action: Action, target: str, cache_key: str | None = "") -> None:
    """Returns only if the action may go ahead.

    `cache_key` is whatever else the answer depends on, or None if that cannot be known.
    """
    body = to_json(
        {**action, **CONTEXT, "framework": current_framework(), "in_tool": running_tool()}
    )
    question = (body, cache_key)
    expiry = expiry_by_question.pop(question, 0.0)
    if expiry <= monotonic():
        try:
            answer = ask(body)
        except Unreachable as cause:
            if not FAILS_OPEN:
                reason = f"the gate cannot be reached ({cause}) and the fail mode is closed"
                raise denial(reason, target) from None
            if not IS_QUIET:
                warn("the gate cannot be reached; this process goes on unguarded (fail mode open)")
            return
        if not read_answer(answer, target) or cache_key is None or CACHE_TTL <= 0:
            return
        expiry = monotonic() + CACHE_TTL
    expiry_by_question[question] = expiry
    if len(expiry_by_question) > CACHE_SIZE:
        expiry_by_question.popitem(last=False)


def enforce(check: Callable[..., Any], arguments: Iterable[Any]) -> Any:
    """Runs a check. A fault in it is a denial, whatever the fail mode."""
    try:
        return check(*arguments)
    except (PermissionError, RecursionError, MemoryError):
        raise
    except Exception as error:
        is_exhausted = isinstance(error, OSError) and error.errno in (EMFILE, ENFILE)
        if is_exhausted or not is_from_hook(error):
            raise
        reason = f"the Python hook could not check an action ({error!r})"
        warn(f"{reason}, so it is denied")
        raise denial(reason) from error
