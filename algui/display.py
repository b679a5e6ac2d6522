"""Lets an object show itself in a notebook."""

from importlib import import_module


class Displayed:
    """A base for the public classes that notebooks draw."""

    def _repr_html_(self) -> str:
        # The drawing code stands above these classes, and loads only when a notebook asks.
        return str(import_module("algui.views.notebook").html(self))
