"""Installing the hook, and running the `sitecustomize` that it shadows."""

from __future__ import annotations

import os
import sys

from .bindings import Any, Callable, modules
from .codec import JSON
from .events import audit
from .files import library_folders
from .frameworks import FRAMEWORK_SEAMS
from .http_clients import HTTP_SEAMS
from .imports import watch_imports
from .paths import absolute, exists, resolve
from .settings import ADDRESS, HOOK_FOLDER, HOOK_FOLDERS, IS_WINDOWS, give_up
from .tables import WRAPPERS


class StandIn:
    """Passes for a built-in function: unlike a `def`, it does not become a method in a class."""

    def __init__(self, function: Callable[..., Any], wrapper: Callable[..., Any]) -> None:
        self.__wrapped__ = function
        self.sentinel_env_wrapper = wrapper
        for name in ("__name__", "__qualname__", "__module__", "__doc__"):
            setattr(self, name, getattr(function, name))

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        return self.sentinel_env_wrapper(self.__wrapped__, *arguments, **options)

    def __reduce__(self) -> str:
        return self.__wrapped__.__name__

    def __repr__(self) -> str:
        return repr(self.__wrapped__)


def replace(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
    function = getattr(owner, name)
    stand_in = StandIn(function, wrapper)
    # A .pth file may have imported modules that keep the function under a name of their own.
    for holder in (owner, *map(modules.get, (os.name, "socket", "subprocess"))):
        for alias in (name, f"_{name}"):
            if getattr(holder, alias, None) is function:
                setattr(holder, alias, stand_in)
    for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        if function in abilities:
            abilities.add(stand_in)


def install() -> None:
    JSON.start()
    watch_imports([*HTTP_SEAMS, *FRAMEWORK_SEAMS])
    standard = os.path.dirname(os.__file__)
    kinds = ("site-packages", "dist-packages", "DLLs" if IS_WINDOWS else "lib-dynload")
    packages = [path for path in sys.path if os.path.basename(path) in kinds]
    for folder in (HOOK_FOLDER, standard, *packages):
        library_folders.append(resolve(absolute(folder)) + "/")
    sys.addaudithook(audit)
    for owner, names, wrapper in WRAPPERS:
        for name in names.split():
            if hasattr(owner, name):
                replace(owner, name, wrapper)


def keep_own_bytecode() -> None:
    """PYTHONDONTWRITEBYTECODE would have this file compiled again at every start."""
    spec = modules[__name__].__spec__
    if (
        sys.dont_write_bytecode
        and spec
        and not sys.pycache_prefix
        and not exists(spec.cached or "")
    ):
        loader: Any = spec.loader
        sys.dont_write_bytecode = False
        try:
            loader.get_code(__name__)
        finally:
            sys.dont_write_bytecode = True


def load_shadowed_module() -> None:
    """Runs the `sitecustomize` that Python would have found without us, and gives it our place."""
    later = sys.path[sys.path.index(HOOK_FOLDER) + 1 :] if HOOK_FOLDER in sys.path else []
    spec = modules["_frozen_importlib_external"].PathFinder.find_spec(__name__, later)
    if spec and spec.origin:
        module = modules[__name__] = modules["_frozen_importlib"].module_from_spec(spec)
        spec.loader.exec_module(module)


sys.path[:] = [folder for folder in sys.path if folder not in HOOK_FOLDERS[1:]]
# A run inside a run may put two copies of this file on the path.
if ADDRESS and not hasattr(os.open, "sentinel_env_wrapper"):
    try:
        keep_own_bytecode()
        install()
    except Exception as failure:
        give_up(failure)
load_shadowed_module()
