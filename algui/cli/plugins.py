"""The ``--plugin`` option, and the choices that it extends."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from algui.lab.plugins import Plugin, PluginFunction, load_plugin

_KEY = "algui.plugin"


def current_plugin() -> Plugin:
    """The plugin that the running command was given; an empty one if there is none."""
    context = click.get_current_context(silent=True)
    plugin: Plugin = context.meta.get(_KEY, Plugin()) if context else Plugin()
    return plugin


def _load(context: click.Context, _: click.Parameter, file: Path | None) -> None:
    if file is not None:
        context.meta[_KEY] = load_plugin(file)


plugin_option = click.option(
    "--plugin",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE.py",
    is_eager=True,
    expose_value=False,
    callback=_load,
    help="Run this Python file, and offer its functions as strategies and objectives.",
)


class NameOrFunction(click.Choice[str]):
    """A built-in name, which stays a text, or the name of one of the plugin's functions."""

    def __init__(self, names: Iterable[str], *, case_sensitive: bool = True) -> None:
        super().__init__(list(names), case_sensitive)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if isinstance(value, PluginFunction):
            return value
        plugin = ctx.meta.get(_KEY, Plugin()) if ctx else Plugin()
        if value in plugin.functions and value not in self.choices:
            return plugin.functions[value]
        offered = click.Choice([*self.choices, *plugin.functions], self.case_sensitive)
        chosen = offered.convert(value, param, ctx)
        return chosen if chosen in self.choices else plugin.functions[chosen]
