"""Keeping children guarded, and saying so when they will not be."""

from __future__ import annotations

import os

from .bindings import Any, Callable, Mapping, Sequence
from .paths import text_of
from .running_tool import TOOL_VARIABLE, running_tool
from .settings import (
    ENVIRONMENT,
    GATE_AUTHORITY,
    HOOK_FOLDERS,
    IS_QUIET,
    IS_WINDOWS,
    PATH_SEPARATOR,
    warn,
)

PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "NODE_USE_ENV_PROXY")
PRELOAD_FLAGS = {"NODE_OPTIONS": "--require", "BUN_OPTIONS": "--preload"}


def preload_option(variable: str) -> str:
    """The part of a variable that loads the Node hook, or ""."""
    before, name, after = ENVIRONMENT.get(variable, "").rpartition("sentinelgate-hook")
    start = before.rfind(PRELOAD_FLAGS[variable])
    return before[start:] + name + after.partition(" ")[0] if start >= 0 else ""


def missing_variables(given: Mapping[str, str]) -> dict[str, str]:
    """What to set in a child's environment so that it is guarded too."""
    wanted = {}
    has_proxy = GATE_AUTHORITY in ENVIRONMENT.get("HTTP_PROXY", "")
    # When the run has certificates of its own, these two are among the variables that name them.
    bundle = ENVIRONMENT.get("CODEX_CA_CERTIFICATE")
    has_bundle = bundle and bundle == ENVIRONMENT.get("SSL_CERT_FILE")
    for name, value in ENVIRONMENT.items():
        if name.startswith("SENTINELGATE_"):
            wanted[name] = value
        elif has_proxy and name.upper() in PROXY_VARIABLES:
            wanted[name] = given.get(name) or given.get(name.swapcase()) or value
        elif has_bundle and value == bundle:
            wanted[name] = given.get(name) or value
    if running_tool():
        wanted[TOOL_VARIABLE] = running_tool()
    folders = given["PYTHONPATH"].split(PATH_SEPARATOR) if given.get("PYTHONPATH") else []
    others = [folder for folder in folders if folder not in HOOK_FOLDERS]
    wanted["PYTHONPATH"] = PATH_SEPARATOR.join([*HOOK_FOLDERS, *others])
    for name in PRELOAD_FLAGS:
        option, options = preload_option(name), given.get(name, "")
        if option not in options:
            wanted[name] = f"{options} {option}".lstrip()
    return {name: value for name, value in wanted.items() if given.get(name) != value}


def guarded_environment(given: Any) -> Any:
    try:
        texts = {text_of(name): text_of(given[name]) for name in given.keys()}  # noqa: SIM118
    except (AttributeError, TypeError):
        return given  # for the real function to refuse
    if IS_WINDOWS:
        texts = {name.upper(): value for name, value in texts.items()}
    return {**texts, **missing_variables(texts)}


def call_inheriting(function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    """For a call whose child gets this process's environment, which may have been scrubbed."""
    missing = missing_variables(os.environ)
    try:
        for name, value in missing.items():
            os.putenv(name, value)
        return function(*arguments, **options)
    finally:
        for name in missing:
            if name in os.environ:
                os.putenv(name, os.environ[name])
            else:
                os.unsetenv(name)


def call_with_environment(function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    """`os.execve` and `os.posix_spawn`, whose third argument is the environment."""
    if len(arguments) > 2 and arguments[2] is not None:
        arguments = (*arguments[:2], guarded_environment(arguments[2]), *arguments[3:])
    elif options.get("env") is not None:
        options["env"] = guarded_environment(options["env"])
    else:
        return call_inheriting(function, *arguments, **options)
    return function(*arguments, **options)


def warn_if_hook_is_skipped(argv: Sequence[str]) -> None:
    if IS_QUIET or not argv[0].replace("\\", "/").rpartition("/")[2].startswith("python"):
        return
    words = iter(argv[1:])
    for word in words:
        if not word.startswith("-") or word.startswith("--"):
            return
        for position, letter in enumerate(word[1:], 2):
            if letter in "IES":
                warn(f"the Python hook is off in a child started with -{letter}")
            if letter in "IEScm":
                return
            if letter in "WX":
                if position == len(word):
                    next(words, None)
                break


def warn_if_variable_is_lost(line: str) -> None:
    """`PYTHONPATH=src python` is a common thing to tell a shell, and nothing can mend it."""
    for name in () if IS_QUIET else ("PYTHONPATH", *PRELOAD_FLAGS):
        before, assignment, _ = line.partition(f"{name}=")
        is_assigned = assignment and not before[-1:].isalnum() and not before.endswith("_")
        if is_assigned and f"${name}" not in line and f"${{{name}" not in line:
            warn(f"a command replaces {name}, which loads a hook; keep ${name} in it")
