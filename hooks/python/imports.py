"""Adapting a library as soon as it has loaded, and no sooner."""

from __future__ import annotations

import sys

from .bindings import Any, Seam, Wrap, modules
from .settings import warn

# Programs have modules of these names too. The library's has this attribute.
COMMON_NAMES = {"agents.tool": "default_tool_error_function"}


def replace_function(module: Any, paths: str, wrap: Wrap) -> bool:
    for path in paths.rstrip("?").split("|"):
        class_name, _, name = path.rpartition(".")
        owner = getattr(module, class_name, None) if class_name else module
        if owner and hasattr(owner, name):
            setattr(owner, name, wrap(getattr(owner, name)))
            return True
    return paths.endswith("?")


class ImportWatcher:
    """Leads `sys.meta_path`, and leaves the finding and loading to the others."""

    def __init__(self) -> None:
        self.seams: list[Seam] = []
        self.endings: tuple[str, ...] = ()
        self.is_finding: set[str] = set()

    def adapt(self, module: Any) -> None:
        if vars(module).get("__sentinel_env__") is module.__spec__:  # a reload brings a new one
            return
        module.__sentinel_env__ = module.__spec__
        for name, functions, wrap in self.seams:
            is_meant = module.__name__.endswith(name) if name[0] == "." else module.__name__ == name
            if not is_meant or not hasattr(module, COMMON_NAMES.get(name, "__name__")):
                continue
            for paths in functions.split():
                if not replace_function(module, paths, wrap):
                    warn(f"this version of {module.__name__} is unknown; rules miss its calls")

    def find_spec(self, name: str, *arguments: Any, **options: Any) -> Any:
        # Other watchers ask the whole of `sys.meta_path` again.
        if not name.endswith(self.endings) or name in self.is_finding:
            return None
        self.is_finding.add(name)
        try:
            finders = [finder for finder in sys.meta_path if hasattr(finder, "find_spec")]
            specs = (finder.find_spec(name, *arguments, **options) for finder in finders)
            spec: Any = next(filter(None, specs), None)
        finally:
            self.is_finding.discard(name)
        if spec and hasattr(spec.loader, "exec_module"):
            spec.loader = WatchedLoader(spec.loader)
        return spec


class WatchedLoader:
    """Stands in for a module's loader until that has run it."""

    def __init__(self, loader: Any) -> None:
        self.loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "loader"), name)

    def exec_module(self, module: Any) -> None:
        module.__spec__.loader = module.__loader__ = self.loader
        self.loader.exec_module(module)
        WATCHER.adapt(module)


WATCHER = ImportWatcher()


def adapt_loaded_modules() -> None:
    """For what was loaded before the hook, or by a finder that has pushed in ahead of ours."""
    for name, _, _ in WATCHER.seams:
        spec = getattr(modules.get(name), "__spec__", None)
        if spec and not getattr(spec, "_initializing", False):
            WATCHER.adapt(modules[name])


def watch_imports(seams: list[Seam]) -> None:
    WATCHER.seams = seams
    WATCHER.endings = tuple({name for name, _, _ in seams})
    sys.meta_path.insert(0, WATCHER)
    adapt_loaded_modules()
