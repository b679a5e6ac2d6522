"""Real examples that a person can label by eye: UCI's handwritten digits."""

from dataclasses import replace

import numpy as np

from algui.arrays import Floats, frozen
from algui.assets import RESOURCES
from algui.pools.items import Cell, Items
from algui.pools.pool import About, Pool
from algui.spaces.projection import principal_axes

CREDIT = "Digits by E. Alpaydin and C. Kaynak, UCI Machine Learning Repository, CC BY 4.0."
_SIDE = 8
_FULL_INK = 16


def ones_and_sevens() -> Pool:
    """Digits 1 and 7 in their first two principal components, where a line separates them."""
    _, table = _read(1, 7)
    centred = table[:, 2:] - table[:, 2:].mean(axis=0)
    # Rounding gives every machine the same pool, and cells that read well.
    components = np.round(centred @ principal_axes(centred)[0], 3)
    note = "Handwritten 1s and 7s, placed by their first two principal components."
    return _pool((1, 7), table, components, ["component 1", "component 2"], note)


def threes_and_eights() -> Pool:
    """Digits 3 and 8 in all 64 columns, where a hyperplane separates them."""
    header, table = _read(3, 8)
    note = "Handwritten 3s and 8s, learned from all 64 pixels."
    return _pool((3, 8), table, table[:, 2:], header[2:], note)


def all_digits() -> Pool:
    """All ten digits in all 64 columns, for the smooth class."""
    header, table = _read(*range(10))
    note = "Handwritten digits in ten classes, learned from all 64 pixels."
    pool = _pool(tuple(range(10)), table, table[:, 2:], header[2:], note)
    return pool.replace(about=replace(pool.about, name="All ten digits", hypotheses="smooth"))


def _read(*digits: int) -> tuple[list[str], Floats]:
    """The header and the rows of these digits: the image's number, the digit, then the pixels."""
    text = (RESOURCES / "data" / "digits.csv").read_text(encoding="ascii")
    header, *lines = text.splitlines()
    table = np.loadtxt(lines, delimiter=",")
    return header.split(","), table[np.isin(table[:, 1], digits)]


def _pool(
    digits: tuple[int, ...], table: Floats, features: Floats, columns: list[str], note: str
) -> Pool:
    rows: list[tuple[Cell, ...]] = [
        tuple(f"{value:g}" for value in row) for row in np.hstack([table[:, :2], features]).tolist()
    ]
    ink = np.round(table[:, 2:] * (255 / _FULL_INK)).astype(np.uint8)
    items = Items(
        header=("image", "digit", *columns),
        rows=rows,
        features=tuple(range(2, 2 + len(columns))),
        id_column=0,
        label_column=1,
        pictures=frozen(ink.reshape(-1, _SIDE, _SIDE)),
    )
    classes = tuple(map(str, digits))
    about = About(
        name=f"Digits {' and '.join(classes)}",
        note=f"{note} {CREDIT}",
        classes=classes,
    )
    return Pool(features, columns=columns, about=about, items=items)
