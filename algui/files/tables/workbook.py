"""Reads a sheet of an xlsx workbook as records."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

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

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>/]*>')


class Workbook:
    """A workbook's bytes, with one sheet chosen: by default the first visible one with a table."""

    def __init__(self, data: bytes, name: str, sheet: str | int | None) -> None:
        try:
            _check_size(data, name)
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            tables = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            self.sheets = tuple(table.name for table in tables)
            visible = [table.name for table in tables if table.visible == SheetVisibleEnum.Visible]
            wanted = visible or self.sheets if sheet is None else [self._named(sheet, name)]
            self._cells = _first_table(map(book.get_sheet_by_name, wanted))
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(f"{name} is damaged, or is not an xlsx workbook ({error}).") from None
        self.sheet = self._cells.name if self._cells else None

    def records(self, progress: Progress) -> Iterator[Record]:
        """Every row, numbered as the spreadsheet shows it."""
        if self._cells is None:
            return
        for number, cells in enumerate(self._cells.iter_rows(), 1):
            if not number % 1024:
                progress(number / (self._cells.total_height + 1))
            yield number, [_as_shown(cell) for cell in cells]

    def _named(self, sheet: str | int, name: str) -> str:
        numbered = {str(number): title for number, title in enumerate(self.sheets, 1)}
        named = {} if isinstance(sheet, int) else {key(title): title for title in self.sheets}
        found = (numbered | named).get(key(sheet))
        if found is None:
            listed = ", ".join(map(quoted, self.sheets))
            raise InputError(f"{name} has no sheet {quoted(sheet)}. Its sheets are: {listed}.")
        return found


def _first_table(sheets: Iterator[CalamineSheet]) -> CalamineSheet | None:
    """The first sheet with rows of numbers, which a sheet of notes lacks; else the first in use."""
    first = None
    for sheet in (sheet for sheet in sheets if sheet.height):
        if sum(any(map(is_number, row)) for row in sheet.to_python(nrows=50)) > 1:
            return sheet
        first = first or sheet
    return first


def _as_shown(cell: Cell) -> Cell:
    """A workbook stores 3 as 3.0."""
    return int(cell) if type(cell) is float and cell.is_integer() and abs(cell) < 2**53 else cell


def _check_size(data: bytes, name: str) -> None:
    """The reader fills a sheet's whole rectangle at once, so one far-off cell could sink it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        TooLargeError.check(unpacked, MAX_UNPACKED_BYTES, f"bytes in {name} when it is unpacked")
        if not any(part.startswith("xl/") for part in archive.namelist()):
            raise InputError(f"{name} is not an xlsx workbook. Save the table as xlsx or CSV.")
        for part in archive.namelist():
            if "worksheets/" in part and part.endswith(".xml"):
                with archive.open(part) as sheet:
                    TooLargeError.check(
                        _area(sheet),
                        MAX_WORKBOOK_CELLS,
                        f"cells from A1 to the last used cell in a sheet of {name}",
                        "Clear stray cells, or save the table as CSV.",
                    )


def _area(sheet: IO[bytes]) -> int:
    height, columns, tail = 0, set(), b""
    while piece := sheet.read(2**20):
        if found := _FILLED_CELL.findall(tail + piece):
            columns |= {column for column, _ in found}
            height = max(height, int(found[-1][1]))
        tail = piece[-100:]
    widths = (sum((c - 64) * 26**n for n, c in enumerate(reversed(name))) for name in columns)
    return height * max(widths, default=0)
