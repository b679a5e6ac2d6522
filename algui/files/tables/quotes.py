"""Splits lines with the csv module, and notices where a stray quote would swallow rows."""

import csv
from collections.abc import Iterable, Iterator
from typing import Any

from algui.errors import InputError
from algui.files.tables.options import NO_DELIMITER
from algui.pools.cells import is_number

Records = Iterator[tuple[int, list[Any]]]


class StrayQuotesError(InputError):
    """The file shows that its quotes are text, as in most files that are joined with tabs."""


def plain_records(lines: Iterable[str], first: int, dialect: dict[str, Any]) -> Records:
    """One record for each line, numbered from ``first``."""
    return enumerate(csv.reader(lines, quoting=csv.QUOTE_NONE, **dialect), first)


def checked_records(
    lines: Iterable[str], first: int, dialect: dict[str, Any], name: str, *, trusted: bool
) -> Records:
    """Records whose cells may be quoted. Unless ``trusted``, no quote may join whole rows."""
    mark, taken = dialect["delimiter"], []
    often_raw = not trusted and mark in ("\t", NO_DELIMITER)
    source = (taken.append(text) or text for text in lines)  # type: ignore[func-returns-value]
    reader = csv.reader(source, strict=True, **dialect)
    width, doubt, quoting_seen = 0, (0, 0), False
    while True:
        first += len(taken)
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            break
        except csv.Error:
            if often_raw and not quoting_seen and taken[0].count(mark) + 1 >= width:
                raise StrayQuotesError from None
            if taken[1:] or taken[0].count('"') % 2:
                raise _refusal(name, first, "does not close it") from None
            cells = next(csv.reader(taken, **dialect))  # Spaces or words follow a closing quote.
        if not trusted and (taken[1:] or (not quoting_seen and '"' in taken[0])):
            signs = _signs_of_rows(taken, mark, {width, len(cells)}, len(cells))
            if signs > 1 and often_raw and not quoting_seen:
                raise StrayQuotesError
            doubt = max(doubt, (signs, -first))
            # Quotes are meant if they enclose a delimiter or a line break, or cell after cell.
            enclosed = taken[0].count("," if mark == NO_DELIMITER else mark) >= len(cells)
            quoting_seen |= not signs and bool(taken[1:] or enclosed or f'"{mark}"' in taken[0])
        width = len(cells) or width
        yield first, cells
    if doubt[0] > quoting_seen:
        problem = "joins what look like whole rows. If that is meant, use --quotes"
        raise _refusal(name, -doubt[1], problem)


def _signs_of_rows(lines: list[str], mark: str, widths: set[int], cells: int) -> int:
    """How many signs say that a record's lines are each a whole row: 0 to 3."""
    rows = [line.split(mark) for line in lines if line.strip()]
    if mark == NO_DELIMITER:
        return len(rows) > 1
    whole = max(([row for row in rows if len(row) == width > 1] for width in widths), key=len)
    if 5 * len(whole) < 4 * len(rows) or (len(rows) == 1 and len(rows[0]) == cells):
        return 0
    numbers = any(all(map(is_number, column)) for column in zip(*whole, strict=True))
    if mark == "\t":
        return 1 + (len(rows) > 2) + numbers
    # In a sentence, a space follows the comma.
    return (len(rows) > 1 and (numbers or f"{mark} " not in "".join(lines))) + (len(rows) > 2)


def _refusal(name: str, line: int, problem: str) -> InputError:
    return InputError(
        f"{name}, line {line}: a quote opens a cell and {problem}. "
        "If quotes are only text, say so (--no-quotes)."
    )
