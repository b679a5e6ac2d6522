"""Reads a sheet of an xlsx, xls or ods workbook as records."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO
from xml.parsers import expat

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from algui.errors import InputError, TooLargeError
from algui.pools.cells import is_number, key, quoted
from algui.pools.items import Cell
from algui.pools.rows import Record
from algui.progress import Progress

MAX_WORKBOOK_CELLS = 30_000_000
MAX_UNPACKED_BYTES = 1_500_000_000

_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s(?:[^>]*\s)?r\s*=\s*["']([A-Za-z]+)(\d+)["'][^>]*(?<!/)>"""
)
_CAUSES = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, expat.ExpatError)


class Workbook:
    """A workbook's bytes, with one sheet chosen: by default the first visible one with a table."""

    def __init__(self, data: bytes, name: str, sheet: str | int | None) -> None:
        problem = (
            f"{name} is damaged, has a password, or is not an xlsx workbook, nor xls or ods. "
            "Save it as plain xlsx or CSV."
        )
        with _failing_with(problem, *_CAUSES):
            if data.startswith(b"PK"):
                _check_size(data, name)
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            tables = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            self.sheets = tuple(table.name for table in tables)
            visible = [table.name for table in tables if table.visible == SheetVisibleEnum.Visible]
            wanted = visible or self.sheets if sheet is None else [self._named(sheet, name)]
            self._cells = _first_table(map(book.get_sheet_by_name, wanted), name)
        self.sheet = self._cells.name if self._cells else None

    def records(self, name: str, progress: Progress) -> Iterator[Record]:
        """Every row, numbered as the spreadsheet shows it."""
        if self._cells is None:
            return
        for number, cells in _records(self._cells, name):
            if not number % 1024:
                progress(number / (self._cells.total_height + 1))
            yield number, cells

    def _named(self, sheet: str | int, name: str) -> str:
        numbered = {str(number): title for number, title in enumerate(self.sheets, 1)}
        named = {} if isinstance(sheet, int) else {key(title): title for title in self.sheets}
        found = (numbered | named).get(key(sheet))
        if found is None:
            listed = ", ".join(map(quoted, self.sheets))
            raise InputError(f"{name} has no sheet {quoted(sheet)}. Its sheets are: {listed}.")
        return found


@contextmanager
def _failing_with(message: str, *causes: type[Exception]) -> Iterator[None]:
    """A panic in calamine's Rust is no ``Exception``, and its class cannot be imported."""
    try:
        yield
    except BaseException as error:
        if isinstance(error, causes) or type(error).__name__ == "PanicException":
            raise InputError(message) from None
        raise


def _records(sheet: CalamineSheet, name: str) -> Iterator[Record]:
    number = 0
    try:
        with _failing_with("", OverflowError, ValueError):
            for number, cells in enumerate(sheet.iter_rows(), 1):
                yield number, [_as_shown(cell) for cell in cells]
    except InputError:
        raise InputError(
            f"{name}, line {number + 1}: a cell is formatted as a date or a time, but its number "
            "is too large for one. Format it as a number."
        ) from None


def _first_table(sheets: Iterator[CalamineSheet], name: str) -> CalamineSheet | None:
    """The first sheet with rows of numbers, which a sheet of notes lacks; else the longest."""
    used = []
    for sheet in (sheet for sheet in sheets if sheet.height):
        top = (cells for _, cells in _records(sheet, f"{name}, sheet {quoted(sheet.name)}"))
        if sum(any(map(is_number, row)) for row in islice(filter(any, top), 50)) > 1:
            return sheet
        used.append(sheet)
    return max(used, key=lambda sheet: sheet.height, default=None)


def _as_shown(cell: Cell) -> Cell:
    """A workbook stores 3 as 3.0."""
    return int(cell) if type(cell) is float and cell.is_integer() and abs(cell) < 2**53 else cell


def _check_size(data: bytes, name: str) -> None:
    """The reader fills a sheet's whole rectangle at once, so one far-off cell could sink it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        TooLargeError.check(unpacked, MAX_UNPACKED_BYTES, f"bytes in {name} when it is unpacked")
        for part in archive.namelist():
            if part == "content.xml" or ("worksheets/" in part and part.endswith(".xml")):
                with archive.open(part) as sheet:
                    TooLargeError.check(
                        _ods_area(sheet) if part == "content.xml" else _xlsx_area(sheet),
                        MAX_WORKBOOK_CELLS,
                        f"cells from A1 to the last used cell in a sheet of {name}",
                        "Clear stray cells, or save the table as CSV.",
                    )


def _xlsx_area(sheet: IO[bytes]) -> int:
    height, columns, tail = 0, set(), b""
    while piece := sheet.read(2**20):
        if found := _FILLED_CELL.findall(tail + piece):
            columns |= {column.upper() for column, _ in found}
            height = max(height, *(int(row[:12]) for _, row in found))
        tail = piece[-300:]
    widths = (sum((c - 64) * 26**n for n, c in enumerate(reversed(name))) for name in columns)
    return height * max(widths, default=0)


def _ods_area(content: IO[bytes]) -> int:
    """The largest sheet's. Rows and cells say how often they repeat, and not where they are."""
    row = column = width = area = 0

    def count(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, width, area
        times = next((v for name, v in attributes.items() if name.endswith("-repeated")), "1")
        repeats = int(times[:12]) if times.isdecimal() else 1
        if tag == "table:table":
            row = width = 0
        elif tag == "table:table-row":
            row, column = row + repeats, 0
        elif tag.endswith("table-cell"):
            column += repeats
            if "office:value-type" in attributes:
                width = max(width, column)
                area = max(area, row * width)

    parser = expat.ParserCreate()
    parser.StartElementHandler = count
    parser.ParseFile(content)
    return area
