"""What one cell means: a number as people write it, a missing value, or text."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from algui.pools.items import Cell

ADDED_COLUMNS = ("algui_label", "algui_source", "algui_confidence", "algui_note", "algui_by")
"""The columns that an export may add."""
LABEL, SOURCE, CONFIDENCE, NOTE, BY = ADDED_COLUMNS

_MISSING = re.compile(
    r"|na|n/a|n\.a\.|[-+]?nan|<na>|null|none|nil|missing|\\n|[-–—?.]|--"
    r"|#n/a|#(div/0|value|ref|num|null)!|#name\?"
)
_VECTOR = re.compile(r'\s*\[\s*"?[-+.\d][-+.\deE,"\s]*\]\s*')
_FULL_WIDTH = str.maketrans("．，－＋％", ".,-+%")
_CURRENCY = r"\s?[$€£¥₹]\s?"
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@].)", re.DOTALL)
_SUSPECT = re.compile(r"\0(?!-\d+(?:\.\d+)?\0)[\s'=+\-@]")


def _spelling(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}'’\s]\d{{3}})+"
    if thousands == ",":
        grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # Lakhs and crores.
    return re.compile(
        rf"(?P<open>\()?(?P<sign>[-+−–])?(?:{_CURRENCY}(?P<late>-)?)?(?=[{decimal}]?\d)"
        rf"(?P<whole>{grouped}|\d*)(?:[{decimal}](?P<part>\d*))?"
        rf"(?:[eE](?P<power>[-+]?\d{{1,4}}))?(?:\s?(?P<percent>%)|{_CURRENCY})?(?(open)\))"
    )


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


def number(cell: Cell, decimal: str = ".") -> float | None:
    """The cell's value under this decimal mark; None if it is not a number.

    >>> number("1.234,5", ","), number(" −12% "), number("($1,000)"), number("1,5")
    (1234.5, -0.12, -1000.0, None)
    """
    if not isinstance(cell, str):
        return float(cell) if isinstance(cell, int | float) and type(cell) is not bool else None
    found = _SPELLINGS[decimal].fullmatch(cell.strip().translate(_FULL_WIDTH))
    if found is None:
        return None
    whole = "".join(filter(str.isdecimal, found["whole"]))
    power = int(found["power"] or 0) - 2 * bool(found["percent"])
    value = float(f"0{whole}.{found['part'] or 0}e{power}")
    return -value if found["open"] or found["late"] or found["sign"] not in (None, "+") else value


def any_number(cell: Cell) -> float | None:
    """The cell's value under a decimal point or, if it is no number then, under a comma."""
    value = number(cell)
    return number(cell, ",") if value is None else value


def is_number(cell: Cell) -> bool:
    """Whether the cell is a number under either decimal mark, or says that it is infinite."""
    return any_number(cell) is not None or is_infinite(cell)


def is_infinite(cell: Cell) -> bool:
    return isinstance(cell, str) and key(cell).lstrip("+-−") in ("inf", "infinity", "∞")


def is_blank(cell: Cell) -> bool:
    return isinstance(cell, str) and not cell.strip()


def is_missing(cell: Cell) -> bool:
    """Whether the cell is empty, or holds one of the usual marks for no value."""
    return isinstance(cell, str) and _MISSING.fullmatch(cell.strip().casefold()) is not None


def is_vector(cell: Cell) -> bool:
    """Whether the cell is a list of numbers in brackets, such as ``[1.5, 2]``."""
    return isinstance(cell, str) and _VECTOR.fullmatch(cell) is not None


def is_added(header: str) -> bool:
    """Whether a column is one of algui's own, which an export added."""
    return key(header).startswith("algui_")


@lru_cache(maxsize=4096, typed=True)
def key(cell: Cell) -> str:
    """What names and values are compared by: blind to letter case, spacing and composed accents."""
    return " ".join(unicodedata.normalize("NFKC", str(cell)).casefold().split())


def quoted(cell: Cell) -> str:
    """A cell as a message shows it."""
    text = str(cell)
    return repr(text if len(text) <= 60 else text[:59] + "…")


def guard(text: str) -> str:
    """Put a ``'`` before text that a spreadsheet would run, and before text that looks guarded.

    >>> guard("=1+1"), guard("-1.5"), guard("'=1"), unguard("''=1")
    ("'=1+1", '-1.5', "''=1", "'=1")
    """
    return "'" + text if _needs_guard(text) else text


def unguard(text: str) -> str:
    """Undo ``guard``."""
    return text[1:] if text[:1] == "'" and _needs_guard(text[1:]) else text


def may_need_guard(cells: Sequence[Any]) -> bool:
    """A quick look at a whole column: False only if it is text that ``guard`` leaves alone."""
    try:
        return _SUSPECT.search("\0" + "\0".join(cells) + "\0") is not None
    except TypeError:
        return True


def _needs_guard(text: str) -> bool:
    return _FORMULA.match(text) is not None and not is_number(text.lstrip("'"))
