"""A user's strategy as a session uses it. It is defined where trees can use it too."""

from algui.search.own_strategy import OwnStrategy, labelings_by_row, own_query, strategy_name

__all__ = ["OwnStrategy", "labelings_by_row", "own_query", "strategy_name"]
