"""Cuts the table out of the records of a text file or a workbook, and notes what it leaves out."""

import re
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from algui.errors import InputError, TooLargeError
from algui.files.tables import edges
from algui.files.tables.options import NO_DELIMITER, SPACES, Layout
from algui.files.tables.sheet_data import MAX_FILE_COLUMNS, Sheet, listing
from algui.files.tables.text import is_txt
from algui.files.tables.totals import find_totals
from algui.pools.cells import key
from algui.pools.pool import MAX_ROWS, MAX_VALUES
from algui.pools.rows import PackedRows, Record, batches, by_column, pack

EarlyCheck = Callable[[Sequence[str], Sequence[int]], None]
"""Is given a table's header and numeric columns before its rows are read, and may raise."""

_HEAD = 200
_BORDER = re.compile(r"```\w*|\+?-+\+[-+]+")
"""What stands around a table that was copied from a chat or a database's console."""
_EMPTY = "Left out as empty: {}."
_TITLES = "Left out above the table: {}."
_BORDERS = "Left out as a border: {}."
_NO_ROWS = (_EMPTY, _TITLES, _BORDERS)
_ABOVE = "Left out above the table: {}. To keep every line, say so (--header 0 --skip 0)."
_BELOW = "Left out below the table: {}. A footer of 0 keeps every row (--footer 0)."
_SUMS = _BELOW.replace("below the table", "as sums of other rows")
_ASKED = "As asked, left out below the table: {}."


class Cutter:
    """Makes one sheet, in one pass. ``line_count`` lets it refuse too many rows at once."""

    def __init__(self, name: str, layout: Layout, line_count: int = 0) -> None:
        self._name, self._layout, self._line_count = name, layout, line_count
        self._notes: dict[str, list[int]] = {}
        """The lines that each note is about."""
        self._data: list[Record] = []
        """The first rows of numbers, if other lines stand between them and the header."""

    def cut(self, records: Iterator[Record], check: EarlyCheck | None) -> Sheet:
        """The table among these records."""
        layout, records = self._layout, self._filled(records)
        head = self._head(records)
        profile = edges.Profile.of(head)
        start, headed = self._start(head, profile)
        (line, top), body = head[start], head[start + headed :]
        titles = headed and not any(profile.is_data(cells) for _, cells in head[:start])
        self._note(_TITLES if titles else _ABOVE, *(line for line, _ in head[:start]))
        if headed and layout.delimiter == SPACES and top[0] == "#":
            top = top[len(top) > len(head[-1][1]) :]
        for _ in range(edges.count_subheaders(body, profile) if headed else 0):
            self._note("Left out as units, types or a rule below the header: {}.", body.pop(0)[0])
        if headed and layout.delimiter in (SPACES, "\t") and edges.has_row_names(top, body):
            top = ["", *top]
        if layout.header is None and not headed:
            self._note(f"Found no header. If {{}} is one, say so (--header {line}).", line)
        elif layout.header is None and not edges.is_plain_header(top, profile):
            self._note("Took {} for the header. If it is data, say so (--header 0).", line)
        widths = (len(cells) for _, cells in body if edges.filled(cells) > 1)
        width = len(top) if headed else max(len(top), min(widths, default=0))
        names = [str(cell) for cell in top] if headed else [""] * width
        rows_at_most = self._line_count - (body[0][0] - 1 if body else 0)
        TooLargeError.check(rows_at_most, MAX_ROWS, f"lines of data in {self._name}")
        if check:
            check(names, sorted(place for place in profile.numeric if place < width))
        if body and not profile.is_data(body[0][1]):
            self._data = [record for record in body if profile.is_data(record[1])]
        data = self._fitted(self._without_footer(chain(body, records), profile), names)
        header, rows, lines = self._packed(data, names)
        sheet = Sheet(
            name=self._name,
            header=tuple(header if headed else (f"column {n + 1}" for n in range(len(header)))),
            rows=rows,
            lines=lines,
            layout=replace(layout, header=line if headed else 0),
        )
        sheet = self._without_totals(sheet) if layout.footer is None else sheet
        end = sheet.lines[-1] if lines else 0
        self._note(_EMPTY, *(n for n in self._notes.pop(_EMPTY, ()) if line < n < end))
        notes = {why: why.format(listing("line", sorted(at))) for why, at in self._notes.items()}
        lost = (n for why, n in notes.items() if why.startswith("Left") and why not in _NO_ROWS)
        below = sum(n > end for why in (_BELOW, _SUMS, _ASKED) for n in self._notes.get(why, ()))
        return replace(sheet, notes=tuple(notes.values()), warnings=tuple(lost), footer=below)

    def _filled(self, records: Iterator[Record]) -> Iterator[Record]:
        skip, header = self._layout.skip or 0, self._layout.header
        for record in records:
            line, cells = record
            if line <= skip and line != header:
                continue
            if len(cells) == 1 and _BORDER.fullmatch(str(cells[0]).strip()):
                self._note(_BORDERS, line)
            elif cells and (str(cells[0]).strip() or edges.filled(cells)):
                yield record
            elif len(cells) > 1 or self._layout.delimiter == NO_DELIMITER:
                self._note(_EMPTY, line)

    def _head(self, records: Iterator[Record]) -> list[Record]:
        head, cells = [], 0
        for record in islice(records, _HEAD + (self._layout.header or 0)):
            TooLargeError.check(len(record[1]), MAX_FILE_COLUMNS, f"columns in {self._name}")
            head.append(record)
            cells += len(record[1])
            if cells > 200_000 and record[0] > (self._layout.header or 0):
                break
        if not head:
            after = self._layout.skip or (self._layout.header or 1) - 1
            where = f" after line {after}, so it has no header or row there" if after else ""
            raise InputError(f"{self._name} is empty{where}.")
        return head

    def _start(self, head: list[Record], profile: edges.Profile) -> tuple[int, bool]:
        line = self._layout.header
        if line is None:
            return edges.find_start(head, profile, txt=is_txt(self._name))
        if not line:
            return edges.skip_titles(head, profile) if self._layout.skip is None else 0, False
        lines = [number for number, _ in head]
        if line not in lines:
            raise InputError(f"{self._name} has nothing on line {line}, so that is no header.")
        return lines.index(line), True

    def _ragged(self, line: int, cells: int, width: int) -> InputError:
        advice = (
            "Put quotes around cells that hold the delimiter, or set the delimiter (--delimiter; "
            "none for one text on each line) or the lines before the table (--skip)."
        )
        if self._layout.quotes is False:
            advice += " Quotes were read as text. If they enclose cells, say so (--quotes)."
        if self._data and line <= self._data[0][0]:
            firsts, (start, row) = [row[0] for _, row in self._data], self._data[0]
            counted = len(row) == 3 and firsts == [str(n + 1) for n in range(len(firsts))]
            options = f"--skip {start - 1}" + " --columns 2,3" * counted
            advice = f"If the table starts at line {start}, skip the lines above it ({options})."
        return InputError(
            f"{self._name}, line {line} has {cells} cells where the table has {width}. {advice}"
        )

    def _without_footer(
        self, records: Iterable[Record], profile: edges.Profile
    ) -> Iterator[Record]:
        footer = self._layout.footer
        held = edges.TAIL_ROWS if footer is None else footer
        tail: deque[Record] = deque()
        for record in records:
            tail.append(record)
            if len(tail) > held:
                yield tail.popleft()
        last = list(tail)
        end = edges.find_end(last, profile) if footer is None else 0
        yield from last[:end]
        self._note(_BELOW if footer is None else _ASKED, *(line for line, _ in last[end:]))

    def _fitted(self, records: Iterable[Record], names: list[str]) -> Iterator[Record]:
        """The records at the table's width, without comments and repeats of the header."""
        spaced, width = self._layout.delimiter == SPACES, len(names)
        for line, cells in records:
            if (spaced or len(cells) != width) and edges.is_comment(cells):
                self._note("Left out as a comment: {}.", line)
            elif cells == names and width > 1:
                self._note("Left out as a repeat of the header: {}.", line)
            elif len(cells) == width:
                yield line, cells
            elif edges.filled(cells[width:]) or (spaced and len(cells) < width):
                raise self._ragged(line, len(cells), width)
            else:
                if len(cells) < width and names[-1]:
                    self._note("Filled up with empty cells: {}.", line)
                yield line, cells[:width] + [""] * (width - len(cells))

    def _packed(
        self, records: Iterable[Record], names: list[str]
    ) -> tuple[list[str], PackedRows, Sequence[int]]:
        """The header, rows and lines, without the blank columns to the table's left and right."""
        lines, blocks, width = array("q"), [], len(names)
        blank = {place for place, name in enumerate(names) if not key(name)}
        for batch in batches(records, width):
            numbers, rows = zip(*batch, strict=True)
            lines.extend(numbers)
            TooLargeError.check(len(lines) * width, MAX_VALUES, f"cells in {self._name}")
            columns = by_column(rows)
            blank = {place for place in blank if not edges.filled(columns[place])}
            blocks.append(pack(columns))
        packed = PackedRows(blocks)
        used = [place for place in range(width) if place not in blank] or [0]
        kept = slice(used[0], used[-1] + 1)
        if len(names[kept]) < width:
            packed = PackedRows(pack(columns[kept]) for _, columns in packed.chunks())
        return names[kept], packed, lines

    def _without_totals(self, sheet: Sheet) -> Sheet:
        totals, doubtful = find_totals(sheet)
        self._note(
            "Kept as data, though like a total or a footer: {}. If the last N rows are not data, "
            "say so (--footer N).",
            *(sheet.lines[row] for row in doubtful),
        )
        if not totals:
            return sheet
        kept = sorted(set(range(len(sheet.rows))).difference(totals))
        named_end = totals[0] == len(kept) and all(edges.filled(sheet.rows[r][:1]) for r in totals)
        self._note(_BELOW if named_end else _SUMS, *(sheet.lines[row] for row in totals))
        rows = PackedRows.of((sheet.rows[row] for row in kept), len(sheet.header))
        return replace(sheet, rows=rows, lines=[sheet.lines[row] for row in kept])

    def _note(self, note: str, *lines: int) -> None:
        if lines:
            self._notes.setdefault(note, []).extend(lines)
