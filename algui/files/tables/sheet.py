"""Reads any file or folder as a sheet. A file's first bytes tell its format."""

import gzip
import io
import zlib
from dataclasses import replace
from pathlib import Path

from algui.errors import InputError, TooLargeError
from algui.files.atomic import explained
from algui.files.tables.cutting import Cutter, EarlyCheck
from algui.files.tables.folder import folder_sheet
from algui.files.tables.options import Layout
from algui.files.tables.quotes import StrayQuotesError
from algui.files.tables.records import is_json, json_sheet, parquet_sheet
from algui.files.tables.sheet_data import MAX_FILE_BYTES, Sheet, SheetError
from algui.files.tables.text import DelimitedText, find_encoding
from algui.pools.cells import quoted
from algui.progress import Progress, silent

__all__ = ["MAX_FILE_BYTES", "Sheet", "SheetError", "pasted_sheet", "read_sheet"]

PASTED = "The pasted text"

_WESTERN = (
    "Read as Western European text (cp1252), since it is not UTF-8. If letters look wrong, set the "
    "encoding (--encoding), such as cp1251 for Russian."
)
_QUOTES_AS_TEXT = "Read quotes as text, since they do not enclose cells. If they do, use --quotes."


def read_sheet(
    path: str | Path, layout: Layout, progress: Progress = silent, check: EarlyCheck | None = None
) -> Sheet:
    """Read a folder of pictures, or a file of any format but npy. Nothing is encoded."""
    name, place = str(path), Path(path).absolute()
    with explained(path, "read"):
        if place.is_dir():
            return folder_sheet(place, name)
        with place.open("rb") as file:
            size = place.stat().st_size
            TooLargeError.check(size, MAX_FILE_BYTES, f"bytes in {name}", "Save features as npy.")
            data = file.read(size or MAX_FILE_BYTES + 1)  # A pipe has no size.
    TooLargeError.check(len(data), MAX_FILE_BYTES, f"bytes in {name}")
    if data.startswith(b"\x1f\x8b"):
        data = _unpacked(data, name)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        sheet = _workbook_sheet(data, name, layout, progress, check)
    elif data.startswith(b"PAR1") and b"\0" in data:
        sheet = parquet_sheet(data, name, layout, progress)
    else:
        sheet = _text_sheet(data, name, layout, progress, check)
    return replace(sheet, path=place, folder=place.parent)


def pasted_sheet(text: str, layout: Layout, progress: Progress = silent) -> Sheet:
    """Read text from the clipboard."""
    TooLargeError.check(len(text), MAX_FILE_BYTES, "characters in the pasted text")
    data = text.encode(errors="replace")
    return _text_sheet(data, PASTED, replace(layout, encoding="utf_8"), progress, None)


def _unpacked(data: bytes, name: str) -> bytes:
    """The size is counted first, so that a file past the limit takes no memory."""
    try:
        with gzip.open(io.BytesIO(data)) as file:
            if file.seek(MAX_FILE_BYTES + 1) > MAX_FILE_BYTES:
                raise TooLargeError(
                    f"{name} is past the limit of {MAX_FILE_BYTES:,} bytes when it is unpacked."
                )
            file.seek(0)
            return file.read()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file ({error}).") from None


def _text_sheet(
    data: bytes, name: str, layout: Layout, progress: Progress, check: EarlyCheck | None
) -> Sheet:
    found = replace(layout, encoding=layout.encoding or find_encoding(data, name), sheet=None)
    if layout.delimiter is None and is_json(data, name, found):
        sheet = json_sheet(data, name, found, progress)
    else:
        text = DelimitedText(data, name, found)
        try:
            sheet = Cutter(name, text.layout, text.line_count).cut(text.records(progress), check)
        except StrayQuotesError:
            sheet = _text_sheet(data, name, replace(found, quotes=False), progress, check)
            sheet = replace(sheet, notes=(_QUOTES_AS_TEXT, *sheet.notes))
    assumed = (_WESTERN,) * (layout.encoding is None and found.encoding == "cp1252")
    return replace(sheet, notes=assumed + sheet.notes, warnings=assumed + sheet.warnings)


def _workbook_sheet(
    data: bytes, name: str, layout: Layout, progress: Progress, check: EarlyCheck | None
) -> Sheet:
    from algui.files.tables.workbook import Workbook

    book = Workbook(data, name, layout.sheet)
    layout = replace(layout, sheet=book.sheet or layout.sheet, encoding=None, delimiter=None)
    chosen = quoted(book.sheet) if book.sheet and len(book.sheets) > 1 else ""
    name += f", sheet {chosen}" if chosen else ""
    try:
        sheet = Cutter(name, layout).cut(book.records(name, progress), check)
    except InputError as error:
        raise SheetError(str(error), book.sheets, layout.sheet) from None
    notes = (f"Read the sheet {chosen}, one of {len(book.sheets)}.",) if chosen else ()
    return replace(sheet, sheets=book.sheets, notes=notes + sheet.notes)
