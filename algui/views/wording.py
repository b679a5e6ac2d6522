"""Numbers and names as the window writes them."""

from fractions import Fraction

from algui.files.items import has_item, row_id
from algui.pools.pool import Pool
from algui.session.settings import SMOOTH
from algui.session.state import State

_LARGE = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"))


def counted(count: int, noun: str) -> str:
    """As in "1 point" and "1,200 points"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def amount(count: int, exact: bool = True) -> str:
    """An exact count in full, or an estimate as in "about 3.2 million"."""
    if exact:
        return f"{count:,}"
    rounded = int(float(f"{count:.2g}"))
    for unit, name in _LARGE:
        if rounded >= unit:
            return f"about {rounded / unit:,g} {name}"
    return f"about {rounded:,}"


def percent(share: float | Fraction) -> str:
    """A share, which reads 0% or 100% only if it is exactly that."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{float(share) * 100:.1f}".removesuffix(".0") + "%"


def named_class(state: State, label: int) -> str:
    """A class's name. Under a line it has its sign too, so that colour is never the only cue."""
    name = state.classes[label]
    if state.hypotheses == SMOOTH:
        return name
    sign = "+" if label else "−"
    # In front of a number, the sign would read as part of it.
    return f"{sign} {name}" if name[:1].isalpha() else f"{name} ({sign})"


def row_name(pool: Pool, row: int) -> str:
    """As in "point 17" for a drawn pool and "row 17" for an imported one.

    A table's query has its own name, or else is "query 17".
    """
    if not pool.has_geometry and (name := row_id(pool, row)):
        return name
    noun = "query" if not pool.has_geometry else "point" if pool.items is None else "row"
    return f"{noun} {row}"


def has_words(pool: Pool) -> bool:
    """Whether a row's one-line summary is worth showing, which a picture's pixels are not."""
    items = pool.items
    return pool.has_geometry and items is not None and items.pictures is None and has_item(pool)
