"""Reads delimited text as records: charset-normalizer decodes, and the csv module splits."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, TextIO

from algui.errors import InputError, TooLargeError
from algui.files.tables.options import NO_DELIMITER, SPACES, Layout
from algui.files.tables.quotes import checked_records, plain_records
from algui.pools.cells import is_number, unguard
from algui.pools.pool import MAX_ROWS, MAX_VALUES
from algui.pools.rows import Record
from algui.progress import Progress

MAX_CELL_LENGTH = 10_000_000
MAX_LINES = MAX_ROWS + 1_000

_SAMPLE_LINES = 100
_SAMPLE_LENGTH = 10_000
_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"\s*[-+−]?\d+(\.\d{3})*(,\d+([eE][-+]?\d+)?)?\s*")


def find_encoding(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 with a byte-order mark, or Windows-1252."""
    from charset_normalizer import from_bytes

    # A table is not prose: the library must not go by how it looks, nor by what a cell declares.
    looks: dict[str, Any] = {"threshold": math.inf, "steps": 1, "chunk_size": 1}
    encodings = ["utf_8", "utf_16", "cp1252"]
    best = from_bytes(data, cp_isolation=encodings, preemptive_behaviour=False, **looks).best()
    if best is None:
        raise _not_text(name)
    return best.encoding


def is_txt(name: str) -> bool:
    """Whether a file's name suggests plain lines, without quoting or a header."""
    return name.casefold().endswith((".txt", ".txt.gz"))


class DelimitedText:
    """A text file's bytes, whose ``layout`` has the encoding and now the delimiter too."""

    def __init__(self, data: bytes, name: str, layout: Layout) -> None:
        self._data, self._name, self.layout = data, name, layout
        # Counting bytes refuses in a moment what reading would refuse only after many seconds.
        ends = data.count(b"\n") or data.count(b"\r")
        TooLargeError.check(ends, MAX_LINES, f"lines in {name}")
        self.line_count = ends + (data[-2:].rstrip(b"\0")[-1:] not in b"\r\n")
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))
        self._skipped = (layout.header - 1 if layout.header else layout.skip) or 0
        head = list(islice(self._lines(self._stream()), 10 * _SAMPLE_LINES))
        if 20 * sum(line.count("\0") for line in head) > sum(map(len, head)):
            raise _not_text(name)
        hint = _HINT.fullmatch(head[0]) if head else None
        self._skipped += bool(hint)
        mark = layout.delimiter or (hint[1] if hint else _delimiter(head, layout, is_txt(name)))
        cells = data.count(mark.encode(errors="replace")) * (mark != SPACES) + ends
        TooLargeError.check(cells, MAX_VALUES, f"cells in {name}", "Save the features as npy.")
        plain = layout.quotes is None and mark == NO_DELIMITER and is_txt(name)
        self.layout = replace(layout, delimiter=mark, quotes=False if plain else layout.quotes)
        outside = re.sub(f'(?m)(^|{re.escape(mark)})"(?:[^"]|"")*+"?', "", "".join(head))
        padded = mark != "\t" and bool(re.search(f'{re.escape(mark)} +"[^"]', outside))
        self._dialect = {"delimiter": mark, "skipinitialspace": padded or mark == SPACES}

    def records(self, progress: Progress) -> Iterator[Record]:
        """Every record after the skipped lines, the empty ones too."""
        stream, guarded, quotes = self._stream(), b"'" in self._data, self.layout.quotes
        lines, first = self._lines(stream), self._skipped + 1
        if quotes is False or b'"' not in self._data:
            records = plain_records(lines, first, self._dialect)
        else:
            records = checked_records(lines, first, self._dialect, self._name, trusted=bool(quotes))
        try:
            for count, (line, cells) in enumerate(records, 1):
                if not count % 1024:
                    progress(stream.buffer.tell() / len(self._data))
                yield line, [unguard(c) if c[:1] == "'" else c for c in cells] if guarded else cells
        except csv.Error:
            raise TooLargeError(
                f"{self._name} has a cell past the limit of {MAX_CELL_LENGTH:,} characters."
            ) from None

    def _stream(self) -> TextIO:
        return io.TextIOWrapper(io.BytesIO(self._data), self.layout.encoding, newline="")

    def _lines(self, stream: TextIO) -> Iterator[str]:
        try:
            lines = (line.lstrip("\ufeff") for line in islice(stream, self._skipped, None))
            spaced = self.layout.delimiter == SPACES
            yield from (s.strip().replace("\t", " ") + "\n" for s in lines) if spaced else lines
        except UnicodeError:
            raise wrong_encoding(self._name, self.layout) from None


def wrong_encoding(name: str, layout: Layout) -> InputError:
    return InputError(f"{name} is not {layout.encoding} text. Set another encoding (--encoding).")


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is not a table that algui can read: CSV or other text, JSON, a workbook, Parquet "
        "or npy. If it is text, set its encoding (--encoding), such as cp1251 or shift_jis."
    )


def _delimiter(head: list[str], layout: Layout, txt: bool) -> str:
    """CleverCSV chooses among the marks that divide the lines into columns."""
    lines = [line.rstrip("\r\n").replace("\0", "")[:_SAMPLE_LENGTH] for line in head]
    filled = [line for line in lines if line.strip(" \t`+-")]
    uncommented = [line for line in filled if not line.startswith("#")]
    sample = (uncommented if len(uncommented) > 1 else filled)[:_SAMPLE_LINES]
    if not sample or _are_decimals(lines, sample, layout.decimal):
        return NO_DELIMITER
    marks = [mark for mark in "\t,;|" if _divides(sample, mark, layout.quotes, txt)]
    if marks[1:]:
        from clevercsv import Detector  # It takes a third of a second to import.

        text = "\n".join(sample[: max(10, _SAMPLE_LENGTH // max(map(len, sample)))])
        dialect = Detector().detect(text, delimiters=marks)
        marks.sort(key=lambda mark: not dialect or mark != dialect.delimiter)
    found = marks[0] if marks else NO_DELIMITER
    return SPACES if _is_spaced(sample, found) else found


def _columns(rows: Iterable[list[str]]) -> tuple[list[tuple[str, ...]], int, int]:
    """Of the rows with the usual number of cells: their columns, count and numeric columns."""
    divided = [row for row in rows if len(row) > 1]
    width, count = next(iter(Counter(map(len, divided)).most_common(1)), (0, 0))
    columns = list(zip(*(row for row in divided if len(row) == width), strict=True))
    return columns, count, sum(2 * sum(map(is_number, column)) >= count for column in columns)


def _divides(lines: list[str], mark: str, quotes: bool | None, txt: bool) -> bool:
    """Whether a mark separates cells, and is not the punctuation of one text on each line."""
    quoting: Any = csv.QUOTE_NONE if mark == "\t" or quotes is False else csv.QUOTE_MINIMAL
    rows = list(csv.reader(lines, delimiter=mark, quoting=quoting))
    _, count, numeric = _columns(rows)
    later = [cell for row in rows for cell in row[1:]]
    prose = mark in ",;" and 2 * sum(cell[:1] == " " for cell in later) > len(later)
    if (numeric and count > 1) or (
        count == len(rows) and not (prose and (txt or "\t" in lines[0]))
    ):
        return True
    return not prose and (2 * count >= len(rows) or (len(rows[0]) > 1 and not txt))


def _are_decimals(lines: list[str], sample: list[str], decimal: str | None) -> bool:
    """Whether lines such as ``1,5`` are one number each. A lone name right above them says so."""
    start = next((n for n, line in enumerate(sample) if _DECIMAL_COMMA.fullmatch(line)), None)
    divided = [line for line in sample[start:] if re.search("[,;\t|]", line)]
    if start is None or decimal == "." or not divided:
        return False
    name = lines[lines.index(sample[start]) - 1].strip()
    named = bool(name) and "," not in name if start else decimal == ","
    return named and all(map(_DECIMAL_COMMA.fullmatch, divided))


def _is_spaced(lines: list[str], mark: str) -> bool:
    """Whether runs of white space divide the lines into columns of numbers."""
    columns, count, numeric = _columns(re.findall(r'"[^"]*"|\S+', line) for line in lines)
    _, tabbed, numbers = _columns(line.strip().split("\t") for line in lines)
    if mark == "\t" and (count <= tabbed or '"' in "".join(lines)) and (numbers or numeric < 3):
        return False
    words = (word for column in columns for word in column[1:] if mark in word)
    if any(word.endswith(mark) or not is_number(word) for word in words):
        return False
    # Sentences such as "Order 7 has 3 items" repeat their words.
    repeated = sum(len(set(column)) == 1 and not is_number(column[0]) for column in columns)
    return numeric > max(repeated, mark != NO_DELIMITER) and 2 * count >= len(lines)
