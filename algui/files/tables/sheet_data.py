"""A file's table as a header and rows of cells, before any column has a meaning."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from algui.errors import InputError
from algui.files.tables import edges
from algui.files.tables.options import Layout
from algui.pools.cells import is_missing, is_number, key
from algui.pools.items import Cell
from algui.pools.rows import Columns, PackedRows

MAX_FILE_BYTES = 1_000_000_000
MAX_FILE_COLUMNS = 16_384


class SheetError(InputError):
    """A table cannot be read. If it is in a workbook, another of the ``sheets`` may do."""

    def __init__(
        self, message: str, sheets: tuple[str, ...] = (), sheet: str | int | None = None
    ) -> None:
        super().__init__(message)
        self.sheets, self.sheet = sheets, sheet


@dataclass(frozen=True, eq=False, kw_only=True)
class Sheet:
    """A table as it was read, and how it was read. Every row is as long as the header."""

    name: str
    """What messages call it."""
    header: tuple[str, ...]
    rows: PackedRows
    lines: Sequence[int]
    """For each row, its line in the file or, if the sheet is ``keyed``, its record's number."""
    layout: Layout
    """As given or found. The decimal mark is only here if it was given."""
    notes: tuple[str, ...] = ()
    """What was left out, filled in or guessed."""
    warnings: tuple[str, ...] = ()
    """Those of the notes that a script must not miss."""
    footer: int = 0
    """How many rows were left out below the table."""
    path: Path | None = None
    folder: Path | None = None
    """Where the paths of pictures start."""
    sheets: tuple[str, ...] = ()
    """All the sheets of its workbook."""
    keyed: bool = False
    """Whether the format names its columns, as JSON does, so that no layout had to be found."""

    @cached_property
    def sample(self) -> Columns:
        """Some cells of each column."""
        return self.rows.sample() or [[] for _ in self.header]

    @cached_property
    def used(self) -> tuple[int, ...]:
        """The columns that are not empty, nor odd cells beside the table."""
        counts = [edges.filled(cells) for cells in self.sample]
        end = edges.table_end(counts, len(self.sample[0]))
        named = [self.is_headed and key(name) for name in self.header]
        return tuple(p for p, count in enumerate(counts) if count and (p < end or named[p]))

    @cached_property
    def numeric(self) -> tuple[int, ...]:
        """The columns that hold mostly numbers."""
        return tuple(place for place in self.used if edges.is_numeric(self.sample[place]))

    @cached_property
    def stray_words(self) -> dict[int, list[Cell]]:
        """For each numeric column, the cells of its sample that are words."""
        return {place: _words(self.sample[place]) for place in self.numeric}

    @cached_property
    def mixed(self) -> dict[int, Cell]:
        """The numeric columns that also hold codes, as ticket numbers do, each with an example."""
        slips = max(1, len(self.sample[0]) // 100)
        mixed = {place: words[0] for place, words in self.stray_words.items() if words[slips:]}
        # Among whole numbers, even one word may be a code, such as 12A. Elsewhere it is a slip.
        whole = [p for p in self.numeric if not any(map(_has_fraction, self.sample[p][:200]))]
        coded = {place: word for place in whole for word in self.stray_words[place][:1]}
        long = [place for place in whole if len(str(self.sample[place][0])) > 3]
        if long and len(self.rows) > len(self.sample[0]):
            for _, columns in self.rows.chunks():
                coded |= {place: word for place in long for word in _words(columns[place])[:1]}
        clean = any(p not in coded and not words for p, words in self.stray_words.items())
        return coded | mixed if clean else mixed

    @property
    def is_headed(self) -> bool:
        """Whether the file gives the columns their names."""
        return self.keyed or bool(self.layout.header)

    def place(self, row: int, column: int) -> str:
        """Where a cell is, for a message."""
        title = self.header[column].strip()
        named = f" ({title})" if title and self.is_headed else ""
        unit = "record" if self.keyed else "line"
        return f"{self.name}, {unit} {self.lines[row]}, column {column + 1}{named}"


def _has_fraction(cell: Cell) -> bool:
    return not str(cell).isdecimal() and any(mark in str(cell) for mark in ".,") and is_number(cell)


def _words(cells: list[Cell]) -> list[Cell]:
    if "".join(map(str, cells)).isdecimal():
        return []
    unusual = (cell for cell in cells if not str(cell).lstrip("-").replace(".", "", 1).isdecimal())
    return [cell for cell in unusual if not is_missing(cell) and not is_number(cell)]


def listing(noun: str, numbers: Sequence[int]) -> str:
    """A few numbers in words.

    >>> listing("row", [3]), listing("row", range(9))
    ('row 3', 'rows 0, 1, 2, 3, 4 and 4 more')
    """
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"{noun}{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}"
