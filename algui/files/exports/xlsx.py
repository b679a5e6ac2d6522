"""Writes rows as an xlsx workbook in which text stays text and numbers are numbers."""

import datetime
import io
import re
from functools import cache
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from algui.errors import TooLargeError
from algui.files.atomic import temporary_in
from algui.files.exports.table import LabeledTable
from algui.pools.cells import number
from algui.pools.items import Cell
from algui.pools.rows import Row

_ADVICE = "Export as CSV."
_MAX_TEXT = 32_767
_DECIMAL = {
    mark: re.compile(rf"-?(?:0|[1-9][0-9]{{0,14}})(?:[{mark}]([0-9]{{1,30}}))?") for mark in ".,"
}
_MOMENT_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


class _ExactFloat(float):
    """XlsxWriter would print 16 digits, and a float can need 17."""

    def __format__(self, _: str) -> str:
        return repr(float(self))


def check_fits(rows: int, columns: int) -> None:
    TooLargeError.check(rows, 1_048_575, "rows for an xlsx sheet", _ADVICE)
    TooLargeError.check(columns, 16_384, "columns for an xlsx sheet", _ADVICE)


def write_xlsx(path: Path, table: LabeledTable) -> None:
    numeric, features = table.may_be_numbers, table.features
    packed = io.BytesIO()  # The library leaves its archive open if the disk fills under it.
    try:
        with temporary_in(path.parent) as scratch:
            scratch.mkdir()
            options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
            with xlsxwriter.Workbook(packed, options) as book:
                sheet = _SheetWriter(book, table.header, table.items.decimal_mark)
                rows = (row for columns in table.blocks() for row in zip(*columns, strict=True))
                for line, row in enumerate(rows, 1):
                    for place, cell in enumerate(row):
                        sheet.write(line, place, cell, place in numeric, place in features)
    except FileCreateError as error:
        raise error.args[0] from None
    path.write_bytes(packed.getbuffer())


def _encodable(text: str) -> str:
    """Half of an emoji, which JSON can hold, becomes "?" as in the other formats."""
    return text.encode(errors="replace").decode()


class _SheetWriter:
    def __init__(self, book: Any, header: Row, mark: str) -> None:
        self._sheet, self._mark = book.add_worksheet("Labels"), mark
        self._format = cache(lambda code: book.add_format({"num_format": code}))
        self._sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for place, name in enumerate(map(str, header)):
            self._sheet.set_column(place, place, min(40, max(12, len(name) + 3)))
            self._sheet.write_string(0, place, _encodable(name), bold)

    def write(self, line: int, place: int, cell: Cell, numeric: bool, feature: bool) -> None:
        if isinstance(cell, str):
            if cell and not ((numeric or feature) and self._as_number(line, place, cell, feature)):
                TooLargeError.check(len(cell), _MAX_TEXT, "characters in an xlsx cell", _ADVICE)
                self._sheet.write_string(line, place, _encodable(cell))
        elif isinstance(cell, bool):
            self._sheet.write_boolean(line, place, cell)
        elif isinstance(cell, int | float):
            self._sheet.write_number(line, place, _ExactFloat(cell))
        else:
            self._sheet.write_datetime(line, place, cell, self._format(_MOMENT_FORMATS[type(cell)]))

    def _as_number(self, line: int, place: int, text: str, feature: bool) -> bool:
        """Write typed text as a number if the sheet can show it as typed; not 007 or 1E5."""
        if found := _DECIMAL[self._mark].fullmatch(text.strip()):
            pointed, decimals = found[0].replace(",", "."), len(found[1] or "")
            if feature or f"{float(pointed):.{decimals}f}" == pointed:
                shown = self._format("0." + "0" * decimals if decimals else "0")
                self._sheet.write_number(line, place, _ExactFloat(pointed), shown)
                return True
        # As text, a feature such as 3.750 would lose the decimal comma that explains it.
        value = number(text, self._mark)
        grouped = (self._mark == ",") or "," in text
        if value is not None and ((feature and grouped) or (value < 0 and "e-" in text.lower())):
            self._sheet.write_number(line, place, _ExactFloat(value))
            return True
        return False
