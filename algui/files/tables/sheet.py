"""A file's table as a header and rows of cells, before any column has a meaning."""

from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from algui.errors import InputError, TooLargeError
from algui.files.atomic import explained
from algui.files.tables import edges
from algui.files.tables.options import SPACES, Layout
from algui.files.tables.text import Text
from algui.files.tables.totals import find_totals
from algui.pools.cells import is_blank, key, quoted
from algui.pools.items import Cell
from algui.pools.pool import MAX_ROWS, MAX_VALUES
from algui.pools.rows import Columns, PackedRows, Record, batches, by_column, pack
from algui.progress import Progress, silent

MAX_FILE_BYTES = 1_000_000_000
MAX_FILE_COLUMNS = 16_384
PASTED = "The pasted text"

Vetting = Callable[[Sequence[str], Sequence[int]], None]
"""Sees a table's header and numeric columns before its rows are read, and may raise."""

_HEAD = 200
_TAIL = 12


class SheetError(InputError):
    """A table cannot be read. If it is in a workbook, another of the ``sheets`` may do."""

    def __init__(
        self, message: str, sheets: tuple[str, ...] = (), sheet: str | int | None = None
    ) -> None:
        super().__init__(message)
        self.sheets, self.sheet = sheets, sheet


@dataclass(frozen=True, eq=False, kw_only=True)
class Sheet:
    """Every row is as long as the header."""

    name: str
    """What messages call it."""
    header: tuple[str, ...]
    rows: PackedRows
    lines: Sequence[int]
    """For each row, its line in the file."""
    layout: Layout
    """As given or found. The decimal mark is only here if it was given."""
    notes: tuple[str, ...] = ()
    """What was left out or filled in."""
    path: Path | None = None
    sheets: tuple[str, ...] = ()
    """All the sheets of its workbook."""

    @cached_property
    def sample(self) -> Columns:
        """Some cells of each column."""
        return self.rows.sample() or [[] for _ in self.header]

    @cached_property
    def numeric(self) -> tuple[int, ...]:
        """The columns that hold mostly numbers, but not odd cells beside the table."""
        counts = [edges.filled(cells) for cells in self.sample]
        end = edges.table_end(counts, len(self.sample[0]))
        return tuple(
            place
            for place, cells in enumerate(self.sample)
            if edges.is_numeric(cells)
            and (place < end or (self.layout.header and key(self.header[place])))
        )

    def place(self, row: int, column: int) -> str:
        """Where a cell is, for a message."""
        title = self.header[column].strip()
        named = f" ({title})" if title and self.layout.header else ""
        return f"{self.name}, line {self.lines[row]}, column {column + 1}{named}"


def read_sheet(
    path: str | Path, layout: Layout, progress: Progress = silent, vet: Vetting | None = None
) -> Sheet:
    """Read a text file or a workbook, whichever its first bytes say that it is."""
    name = str(path)
    with explained(path, "read"), Path(path).open("rb") as file:
        size = Path(path).stat().st_size
        TooLargeError.check(size, MAX_FILE_BYTES, f"bytes in {name}", "Save the features as npy.")
        data = file.read(size or MAX_FILE_BYTES + 1)  # A pipe has no size.
    TooLargeError.check(len(data), MAX_FILE_BYTES, f"bytes in {name}")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or password-protected workbook. Save it as plain xlsx.")
    if not data.startswith(b"PK\x03\x04"):
        return replace(_text_sheet(data, name, layout, progress, vet), path=Path(path).absolute())
    from algui.files.tables.workbook import Workbook

    book = Workbook(data, name, layout.sheet)
    layout = replace(layout, sheet=book.sheet or layout.sheet, encoding=None, delimiter=None)
    several = len(book.sheets) > 1 and book.sheet
    name += f", sheet {quoted(several)}" if several else ""
    try:
        sheet = _Cutter(name, layout).cut(book.records(progress), vet)
    except InputError as error:
        raise SheetError(str(error), book.sheets, layout.sheet) from None
    notes = sheet.notes
    if several:
        notes = (f"Read the sheet {quoted(several)}, one of {len(book.sheets)}.", *notes)
    return replace(sheet, path=Path(path).absolute(), sheets=book.sheets, notes=notes)


def pasted_sheet(text: str, layout: Layout, progress: Progress = silent) -> Sheet:
    """Read text from the clipboard."""
    TooLargeError.check(len(text), MAX_FILE_BYTES, "characters in the pasted text")
    data = text.encode(errors="replace")
    return _text_sheet(data, PASTED, replace(layout, encoding="utf_8"), progress)


def _text_sheet(
    data: bytes, name: str, layout: Layout, progress: Progress, vet: Vetting | None = None
) -> Sheet:
    text = Text(data, name, layout)
    found = replace(layout, encoding=text.encoding, delimiter=text.delimiter, sheet=None)
    sheet = _Cutter(name, found).cut(text.records(progress), vet)
    if layout.encoding is None and text.encoding == "cp1252":
        note = (
            "Read as Western European text. If letters look wrong, set the encoding (--encoding)."
        )
        return replace(sheet, notes=(note, *sheet.notes))
    return sheet


class _Cutter:
    """Cuts the table out of a file's records, in one pass, and notes what it leaves out."""

    def __init__(self, name: str, layout: Layout) -> None:
        self._name, self._layout = name, layout
        self._skipped: dict[str, list[int]] = {}
        self._empty: list[int] = []
        """The lines that have cells, all of them blank."""

    def cut(self, records: Iterator[Record], vet: Vetting | None) -> Sheet:
        records = self._filled(records)
        head = self._head(records)
        profile = edges.Profile.of(head)
        start, headed = self._start(head, profile)
        for line, _ in head[:start]:
            self._note("Left out above the table", line)
        line, top = head[start]
        if headed and self._layout.delimiter == SPACES and top[0] == "#":
            top = top[len(top) > len(head[-1][1]) :]
        body = head[start + headed :]
        if headed and body and edges.is_subheader(body[0][1], profile):
            self._note("Left out as units or a rule below the header", body.pop(0)[0])
        if headed and self._layout.delimiter in (SPACES, "\t") and edges.has_row_names(top, body):
            top = ["", *top]
        widths = (len(cells) for _, cells in body if edges.filled(cells) > 1)
        width = len(top) if headed else max(len(top), min(widths, default=0))
        names = [str(cell) for cell in top] if headed else [""] * width
        if vet:
            vet(names, sorted(place for place in profile.numeric if place < width))
        data = self._fitted(self._without_footer(chain(body, records), profile), names, width)
        header, rows, lines = self._packed(data, names)
        if not headed:
            header = [f"column {place + 1}" for place in range(len(header))]
        for empty in self._empty:
            if lines and lines[0] < empty < lines[-1]:
                self._note("Left out as empty", empty)
        notes = [f"{why}: {listing('line', at)}." for why, at in self._skipped.items()]
        if self._layout.header is None and not headed:
            notes.append(f"Found no header. If line {line} is one, say so (--header).")
        elif self._layout.header is None and profile.tally(top)[0]:
            notes.append(f"Took line {line} for the header. If it is data, say so (--header 0).")
        sheet = Sheet(
            name=self._name,
            header=tuple(header),
            rows=rows,
            lines=lines,
            layout=replace(self._layout, header=line if headed else 0),
            notes=tuple(notes),
        )
        return _without_totals(sheet) if self._layout.footer is None else sheet

    def _filled(self, records: Iterator[Record]) -> Iterator[Record]:
        for record in records:
            cells = record[1]
            if cells and (str(cells[0]).strip() or not _is_empty(cells)):
                yield record
            elif len(cells) > 1:
                self._empty.append(record[0])

    def _head(self, records: Iterator[Record]) -> list[Record]:
        head, cells = [], 0
        for record in islice(records, _HEAD + (self._layout.header or 0)):
            TooLargeError.check(len(record[1]), MAX_FILE_COLUMNS, f"columns in {self._name}")
            head.append(record)
            cells += len(record[1])
            if cells > 200_000 and record[0] > (self._layout.header or 0):
                break
        if not head:
            raise InputError(f"{self._name} is empty.")
        return head

    def _start(self, head: list[Record], profile: edges.Profile) -> tuple[int, bool]:
        line = self._layout.header
        if line is None:
            return edges.find_start(head, profile)
        if not line:
            return edges.skip_titles(head, profile), False
        lines = [number for number, _ in head]
        if line not in lines:
            raise InputError(f"{self._name} has nothing on line {line}, so that is no header.")
        return lines.index(line), True

    def _without_footer(
        self, records: Iterable[Record], profile: edges.Profile
    ) -> Iterator[Record]:
        footer = self._layout.footer
        held = _TAIL if footer is None else footer
        tail: deque[Record] = deque()
        for record in records:
            tail.append(record)
            if len(tail) > held:
                yield tail.popleft()
        last = list(tail)
        end = edges.find_end(last, profile) if footer is None else 0
        yield from last[:end]
        for line, _ in last[end:]:
            self._note("Left out below the table", line)

    def _fitted(self, records: Iterable[Record], names: list[str], width: int) -> Iterator[Record]:
        """The records at the table's width, without comments and repeats of the header."""
        spaced = self._layout.delimiter == SPACES
        for line, cells in records:
            if (spaced or len(cells) != width) and edges.is_comment(cells):
                self._note("Left out as a comment", line)
                continue
            if cells == names and width > 1:
                self._note("Left out as a repeat of the header", line)
                continue
            if len(cells) != width:
                if not _is_empty(cells[width:]) or (spaced and len(cells) < width):
                    raise InputError(
                        f"{self._name}, line {line} has {len(cells)} cells where the table has "
                        f"{width}. Put quotes around cells that hold the delimiter, or set the "
                        "delimiter (--delimiter) or the header's line (--header)."
                    )
                if len(cells) < width and names[-1]:
                    self._note("Filled up with empty cells", line)
                cells = cells[:width] + [""] * (width - len(cells))
            yield line, cells

    def _packed(
        self, records: Iterable[Record], names: list[str]
    ) -> tuple[list[str], PackedRows, Sequence[int]]:
        """The header, rows and lines, without the blank columns to the table's left and right."""
        lines, blocks, width = array("q"), [], len(names)
        blank = {place for place, name in enumerate(names) if not key(name)}
        for batch in batches(records, width):
            numbers, rows = zip(*batch, strict=True)
            lines.extend(numbers)
            if len(lines) > MAX_ROWS or len(lines) * width > MAX_VALUES:
                raise TooLargeError(
                    f"{self._name} is past the limit of {MAX_ROWS:,} rows or {MAX_VALUES:,} cells."
                )
            columns = by_column(rows)
            blank = {place for place in blank if _is_empty(columns[place])}
            blocks.append(pack(columns))
        packed = PackedRows(blocks)
        used = [place for place in range(width) if place not in blank] or [0]
        kept = slice(used[0], used[-1] + 1)
        if len(names[kept]) < width:
            packed = PackedRows(pack(columns[kept]) for _, columns in packed.chunks())
        return names[kept], packed, lines

    def _note(self, why: str, line: int) -> None:
        self._skipped.setdefault(why, []).append(line)


def _without_totals(sheet: Sheet) -> Sheet:
    totals, doubtful = find_totals(sheet.rows, sheet.lines, sheet.numeric)
    notes = [
        note.format(listing("line", [sheet.lines[row] for row in rows]))
        for rows, note in (
            (totals, "Left out as sums of other rows: {}. A footer of 0 keeps them (--footer 0)."),
            (doubtful, "Kept as data, though like a total or a footer: {}."),
        )
        if rows
    ]
    if totals:
        kept = sorted(set(range(len(sheet.rows))).difference(totals))
        rows = PackedRows.of((sheet.rows[row] for row in kept), len(sheet.header))
        sheet = replace(sheet, rows=rows, lines=[sheet.lines[row] for row in kept])
    return replace(sheet, notes=(*sheet.notes, *notes)) if notes else sheet


def listing(noun: str, numbers: Sequence[int]) -> str:
    """A few numbers in words.

    >>> listing("row", [3]), listing("row", range(9))
    ('row 3', 'rows 0, 1, 2, 3, 4 and 4 more')
    """
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"{noun}{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}"


def _is_empty(cells: list[Cell]) -> bool:
    return all(map(is_blank, cells))
