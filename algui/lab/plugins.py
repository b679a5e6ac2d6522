"""Loads the strategies and objectives in a user's Python file.

A file is run only when the user names it with ``--plugin``. Saved work and lessons never name one.
"""

import inspect
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

from algui.errors import InputError
from algui.files.atomic import explained
from algui.lab.objectives import OBJECTIVES
from algui.search.strategies import STRATEGIES

_modules: dict[Path, ModuleType] = {}


@dataclass(frozen=True)
class PluginFunction:
    """A function of a plugin. A worker process that receives it runs the file for itself."""

    path: Path
    name: str

    @property
    def __name__(self) -> str:
        return self.name

    def __str__(self) -> str:
        return self.name

    def __call__(self, argument: Any) -> Any:
        return getattr(_modules.get(self.path) or _run_file(self.path), self.name)(argument)


@dataclass(frozen=True)
class Plugin:
    """The public functions of one argument that a file defines, by name."""

    functions: dict[str, PluginFunction] = field(default_factory=dict)
    objectives: dict[str, PluginFunction] = field(default_factory=dict)
    """The functions whose argument is called ``pool``."""

    @property
    def strategies(self) -> dict[str, PluginFunction]:
        """The other functions."""
        return {name: f for name, f in self.functions.items() if name not in self.objectives}


def load_plugin(file: str | Path) -> Plugin:
    """Run a file and collect its functions; an ``InputError`` if it fails or offers none."""
    path = Path(file).resolve()
    if path.suffix.lower() != ".py":
        raise InputError(f"A plugin is a Python file that ends in .py, not {file}.")
    module, plugin = _run_file(path), Plugin()
    for name, function in vars(module).items():
        own = inspect.isfunction(inspect.unwrap(function)) if callable(function) else False
        if not own or name.startswith("_") or function.__module__ != module.__name__:
            continue
        if (argument := _only_argument(function)) is None:
            continue
        if name in (OBJECTIVES if argument == "pool" else STRATEGIES):
            raise InputError(f"{path.name} defines {name}, which is a built-in name. Rename it.")
        plugin.functions[name] = PluginFunction(path, name)
        if argument == "pool":
            plugin.objectives[name] = plugin.functions[name]
    if not plugin.functions:
        raise InputError(
            f"{path.name} defines no strategy and no objective. A strategy is a function such as "
            "mine(view), and an objective is one such as spread(pool)."
        )
    return plugin


def _only_argument(function: Callable[..., object]) -> str | None:
    """The name of the function's first argument, if it can be called with that one alone."""
    signature = inspect.signature(function)
    try:
        signature.bind(None)
    except TypeError:
        return None
    return next(iter(signature.parameters))


def _run_file(path: Path) -> ModuleType:
    with explained(path, "read"):
        source = path.read_bytes()
    module = ModuleType(f"algui_plugin_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # Dataclasses look their module up there.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # So that it can import the files beside it.
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        where = f" in line {lines[-1]}" if lines else ""
        raise InputError(
            f"The plugin {path.name} raised {type(error).__name__}{where}: {error}"
        ) from error
    _modules[path] = module
    return module
