"""Splits delimited text into records."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, TextIO

from algui.errors import InputError, TooLargeError
from algui.files.tables.options import SPACES, Layout
from algui.pools.cells import is_number, unguard
from algui.pools.pool import MAX_ROWS, MAX_VALUES
from algui.pools.rows import Record
from algui.progress import Progress

MAX_LINE_LENGTH = 10_000_000
MAX_LINES = MAX_ROWS + 1_000

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_ONE_COLUMN = "\x1f"
"""A delimiter that no text holds."""
_BORDER = re.compile(r"```|\+?-+\+[-+]+\s*$")
"""What stands around a table that was copied from a chat or a database's console."""
_SAMPLE_LINES = 100
_SAMPLE_LENGTH = 10_000
_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"\s*[-+−]?\d+(\.\d{3})*(,\d+([eE][-+]?\d+)?)?\s*")


class Text:
    """A text file's bytes, with their encoding and delimiter settled."""

    def __init__(self, data: bytes, name: str, layout: Layout) -> None:
        self._data, self._name = data, name
        # Counting bytes refuses in a moment what reading would refuse only after many seconds.
        lines = data.count(b"\n") or data.count(b"\r")
        TooLargeError.check(lines, MAX_LINES, f"lines in {name}")
        self.encoding = layout.encoding or _encoding(data, name)
        head = list(islice(self._lines(self._stream()), 10 * _SAMPLE_LINES))
        if 20 * sum(line.count("\0") for line in head) > sum(map(len, head)):
            raise _not_text(name)
        self._hint = _HINT.fullmatch(head[0]) if head else None
        hinted = self._hint[1] if self._hint else None
        self._separator = layout.delimiter or hinted or _delimiter(head, layout.decimal)
        if self._separator != SPACES:
            cells = data.count(self._separator.encode(errors="replace")) + lines
            TooLargeError.check(cells, MAX_VALUES, f"cells in {name}", "Save the features as npy.")

    @property
    def delimiter(self) -> str | None:
        """None if the text has only one column."""
        return None if self._separator == _ONE_COLUMN else self._separator

    def records(self, progress: Progress) -> Iterator[Record]:
        """Every record, the empty ones too."""
        stream = self._stream()
        lines = enumerate(self._lines(stream), 1)
        separator = None if self._separator == SPACES else self._separator
        if self._hint:
            next(lines)
        for number, line in lines:
            if _BORDER.match(line):
                continue
            if '"' in line:
                cells = self._unquoted(number, line, lines)
            else:
                cells = line.rstrip("\r\n").split(separator)
            if "'" in line or '"' in line:
                cells = [unguard(cell) for cell in cells]
            if not number % 1024:
                progress(stream.buffer.tell() / len(self._data))
            yield number, cells  # type: ignore[misc]

    def _stream(self) -> TextIO:
        return io.TextIOWrapper(io.BytesIO(self._data), self.encoding, newline="")

    def _lines(self, stream: TextIO) -> Iterator[str]:
        try:
            line = stream.readline(MAX_LINE_LENGTH).lstrip("\ufeff")
            while line:
                if len(line) >= MAX_LINE_LENGTH - 1:
                    raise TooLargeError(
                        f"{self._name} has a line past the limit of {MAX_LINE_LENGTH:,} characters."
                    )
                yield line
                line = stream.readline(MAX_LINE_LENGTH)
        except UnicodeError:
            raise InputError(
                f"{self._name} is not {self.encoding} text. Set another encoding (--encoding)."
            ) from None

    def _unquoted(self, number: int, line: str, rest: Iterator[tuple[int, str]]) -> list[str]:
        """The cells of a record that holds quotes. It may go on over further lines."""
        separator = self._separator
        if separator == SPACES:
            line = line.lstrip().replace("\t", " ")
        padded = separator == SPACES or re.search(f'{re.escape(separator)} +"[^"]', line)
        dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": bool(padded)}
        reader = csv.reader(chain([line], (more for _, more in rest)), strict=True, **dialect)
        try:
            cells = next(reader)
        except csv.Error:
            if reader.line_num > 1 or line.count('"') % 2 or len(line) > csv.field_size_limit():
                raise InputError(
                    f"{self._name}, line {number}: a quote opens a cell and does not close it, "
                    f"or the cell is longer than {csv.field_size_limit():,} characters."
                ) from None
            # Text follows a closing quote. Between tabs that is prose; elsewhere it is padding.
            prose = separator in ("\t", _ONE_COLUMN)
            quoting: Any = csv.QUOTE_NONE if prose else csv.QUOTE_MINIMAL
            cells = next(csv.reader([line], quoting=quoting, **dialect))
        return cells[:-1] if separator == SPACES and line.rstrip("\r\n").endswith(" ") else cells


def _encoding(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # A table is not prose, so these settings stop the library from ranking by how a text looks.
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, steps=1, chunk_size=1)
    if (best := match.best()) is None:
        raise _not_text(name)
    return best.encoding


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is not a table that algui can read: CSV or other text, xlsx or npy. "
        "If it is text, set its encoding (--encoding)."
    )


def _delimiter(head: list[str], decimal: str | None) -> str:
    from clevercsv import Detector  # It takes a third of a second to import.

    lines = [line.rstrip("\r\n").replace("\0", "") for line in head if not _BORDER.match(line)]
    filled = [line for line in lines if line.strip()]
    uncommented = [line for line in filled if not line.startswith("#")]
    sample = (uncommented if len(uncommented) > 1 else filled)[:_SAMPLE_LINES]
    if not sample:
        return _ONE_COLUMN
    if _is_one_column(lines, sample, decimal):
        return _ONE_COLUMN
    sample = sample[: max(3, _SAMPLE_LENGTH // max(map(len, sample)))]
    text = "\n".join(line[:_SAMPLE_LENGTH] for line in sample)
    found = None
    if marks := [mark for mark in ",;\t|" if _divides(text, mark)]:
        dialect = Detector().detect(text, delimiters=marks)
        found = dialect.delimiter if dialect else max(marks, key=text.count)
    return SPACES if _is_spaced(sample, found or _ONE_COLUMN) else found or _ONE_COLUMN


def _divides(text: str, mark: str) -> bool:
    """Whether a mark stands outside quotes on more than the odd line, which prose may have."""
    divided = [len(cells) > 1 for cells in csv.reader(io.StringIO(text), delimiter=mark)]
    return divided[0] or sum(divided) >= max(2, len(divided) / 10)


def _is_one_column(lines: list[str], sample: list[str], decimal: str | None) -> bool:
    """Whether lines such as ``1,5`` are one number each. A lone name right above them says so."""
    start = next((n for n, line in enumerate(sample) if _DECIMAL_COMMA.fullmatch(line)), None)
    if start is None or decimal == ".":
        return False
    if any("," in line and not _DECIMAL_COMMA.fullmatch(line) for line in sample[start:]):
        return False
    if any(mark in line for line in sample[start:] for mark in ";\t|"):
        return False
    if start:
        named = lines[lines.index(sample[start]) - 1]
        return bool(named.strip()) and "," not in named and "," in "".join(sample[start:])
    return decimal == "," and "," in "".join(sample)


def _is_spaced(lines: list[str], delimiter: str) -> bool:
    """Whether runs of white space divide the lines better than the delimiter does."""
    words = [line.split() for line in lines]
    if delimiter == "\t":
        cells = [line.strip().split("\t") for line in lines]
        quoted = any(line.startswith('"') or '\t"' in line for line in lines)
        return not quoted and _regularity(words) > _regularity(cells)

    def numeric(row: list[str]) -> bool:
        whole = all(is_number(word) for word in row if delimiter in word)
        needed = 1 if delimiter == _ONE_COLUMN else 2
        return whole and len(row) > 1 and sum(map(is_number, row)) >= needed

    return 2 * sum(map(numeric, words)) >= len(lines)


def _regularity(rows: list[list[str]]) -> int:
    return max(Counter(map(len, rows)).values())
