"""Splits delimited text into records, with the csv module."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TextIO

from algui.errors import InputError, TooLargeError
from algui.files.tables.options import NO_DELIMITER, SPACES, Layout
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


class DelimitedText:
    """A text file's bytes, with their encoding, delimiter and use of quotes settled."""

    def __init__(self, data: bytes, name: str, layout: Layout) -> None:
        self._data, self._name = data, name
        # Counting bytes refuses in a moment what reading would refuse only after many seconds.
        ends = data.count(b"\n") or data.count(b"\r")
        TooLargeError.check(ends, MAX_LINES, f"lines in {name}")
        self.line_count = ends + (data[-2:].rstrip(b"\0")[-1:] not in b"\r\n")
        self.encoding = layout.encoding or find_encoding(data, name)
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))
        self._skipped = (layout.header - 1 if layout.header else layout.skip) or 0
        self.delimiter = NO_DELIMITER
        head = list(islice(self._lines(self._stream()), 10 * _SAMPLE_LINES))
        if 20 * sum(line.count("\0") for line in head) > sum(map(len, head)):
            raise _not_text(name)
        hint = _HINT.fullmatch(head[0]) if head else None
        self._skipped += bool(hint)
        self.delimiter = layout.delimiter or (hint[1] if hint else _delimiter(head, layout.decimal))
        if self.delimiter != SPACES:
            cells = data.count(self.delimiter.encode(errors="replace")) + ends
            TooLargeError.check(cells, MAX_VALUES, f"cells in {name}", "Save the features as npy.")
        self._padded = self.delimiter == SPACES or _is_padded(head, self.delimiter)
        self._doubt = (0, "")
        """The first line with a quote that cannot be understood, and why not."""
        self.quotes = layout.quotes
        if self.quotes is None:
            plain = self.delimiter == NO_DELIMITER and name.casefold().endswith((".txt", ".txt.gz"))
            self.quotes = b'"' not in data or (not plain and self._quotes_enclose_cells(head))

    def records(self, progress: Progress) -> Iterator[Record]:
        """Every record after the skipped lines, the empty ones too."""
        stream, line = self._stream(), self._skipped + 1
        reader, guarded = self._reader(self._lines(stream)), b"'" in self._data
        try:
            for count, cells in enumerate(reader, 1):
                if line == self._doubt[0]:
                    raise InputError(
                        f"{self._name}, line {line}: a quote opens a cell and {self._doubt[1]}. "
                        "If quotes are only text, use --no-quotes."
                    )
                if not count % 1024:
                    progress(stream.buffer.tell() / len(self._data))
                yield line, [unguard(c) if c[:1] == "'" else c for c in cells] if guarded else cells
                line = self._skipped + reader.line_num + 1
        except csv.Error:
            raise TooLargeError(
                f"{self._name}, line {line}: a cell is past the limit of "
                f"{MAX_CELL_LENGTH:,} characters."
            ) from None

    def _stream(self) -> TextIO:
        return io.TextIOWrapper(io.BytesIO(self._data), self.encoding, newline="")

    def _lines(self, stream: TextIO) -> Iterator[str]:
        try:
            lines = (line.lstrip("\ufeff") for line in islice(stream, self._skipped, None))
            spaced = self.delimiter == SPACES
            yield from (s.strip().replace("\t", " ") + "\n" for s in lines) if spaced else lines
        except UnicodeError:
            raise InputError(
                f"{self._name} is not {self.encoding} text. Set another encoding (--encoding)."
            ) from None

    def _reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        quoting: Any = csv.QUOTE_NONE if self.quotes is False else csv.QUOTE_MINIMAL
        dialect: dict[str, Any] = {"delimiter": self.delimiter, "skipinitialspace": self._padded}
        return csv.reader(lines, quoting=quoting, strict=strict, **dialect)

    def _quotes_enclose_cells(self, head: list[str]) -> bool:
        """False if the file shows that its quotes are text. Notes the first doubt."""
        mark, width = self.delimiter, _usual_width(self._reader(head))[0]
        raw = mark in ("\t", NO_DELIMITER)  # Such files are often written without any quoting.
        lines: list[str] = []
        source = (lines.append(s) or s for s in self._lines(self._stream()))  # type: ignore[func-returns-value]
        reader = self._reader(source, strict=True)
        while True:
            lines.clear()
            try:
                if (cells := next(reader, None)) is None:
                    return True
                # Lines that are each a whole row, and that quotes would join or divide otherwise.
                if (len(lines) == 1 and len(cells) == width) or width == 1 or '"' not in lines[0]:
                    continue
                rows = [line.split(mark) for line in lines if line.strip()]
                if any(len(row) != width for row in rows):
                    continue
                numbers = any(all(map(is_number, column)) for column in zip(*rows, strict=True))
                if raw and (len(rows) != 2 or numbers):
                    return False
                problem = "joins what look like whole rows. If that is meant, use --quotes"
            except csv.Error:
                if raw and lines[0].count(mark) == width - 1:
                    return False
                if len(lines) == 1 and not lines[0].count('"') % 2:
                    continue  # Padding or words after a closing quote.
                problem = "does not close it"
            self._doubt = self._skipped + reader.line_num - len(lines) + 1, problem
            return True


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


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is not a table that algui can read: CSV or other text, JSON, a workbook, Parquet "
        "or npy. If it is text, set its encoding (--encoding), such as cp1251 or shift_jis."
    )


def _delimiter(head: list[str], decimal: str | None) -> str:
    from clevercsv import Detector  # It takes a third of a second to import.

    lines = [line.rstrip("\r\n").replace("\0", "")[:_SAMPLE_LENGTH] for line in head]
    filled = [line for line in lines if line.strip(" \t`+-")]
    uncommented = [line for line in filled if not line.startswith("#")]
    sample = (uncommented if len(uncommented) > 1 else filled)[:_SAMPLE_LINES]
    if not sample or _is_one_column_of_decimals(lines, sample, decimal):
        return NO_DELIMITER
    sample = sample[: max(10, _SAMPLE_LENGTH // max(map(len, sample)))]
    text, found = "\n".join(sample), NO_DELIMITER
    if marks := [mark for mark in ",;\t|" if _divides(sample, mark)]:
        dialect = Detector().detect(text, delimiters=marks) if marks[1:] else None
        found = (dialect and dialect.delimiter) or max(marks, key=text.count)
        # Tabs are seldom part of a text, so as many on every line settle it.
        if (
            len({line.count("\t") for line in sample}) == 1
            and "\t" in marks
            and '"' not in sample[0]
        ):
            found = "\t"
    return SPACES if _is_spaced(sample, found) else found


def _usual_width(rows: Iterable[list[str]]) -> tuple[int, int]:
    """The commonest number of cells, and how many rows have it."""
    return next(iter(Counter(len(row) for row in rows if row).most_common(1)), (1, 0))


def _divides(lines: list[str], mark: str) -> bool:
    """Whether a mark separates cells, and is not the punctuation of one text on each line."""
    rows = list(csv.reader(lines, delimiter=mark))
    width, count = _usual_width(rows)
    later = [cell for row in rows for cell in row[1:]]
    if count == len(rows):
        return width > 1
    sentences = mark in ",;" and 2 * sum(cell[:1] == " " for cell in later) > len(later)
    if sentences and not any(2 * sum(map(is_number, c)) > len(rows) for c in _columns(rows, width)):
        return False
    return len(rows[0]) > 1 or sum(len(row) > 1 for row in rows) >= max(2, len(rows) / 10)


def _columns(rows: list[list[str]], width: int) -> Iterator[tuple[str, ...]]:
    return zip(*(row for row in rows if len(row) == width), strict=True)


def _is_padded(head: list[str], mark: str) -> bool:
    """Whether spaces stand between the delimiter and the quote that opens a cell."""
    padded = re.compile(f'{re.escape(mark)} +"[^"]')
    outside = (re.sub(f'(^|{re.escape(mark)})"([^"]|"")*"?', "", line) for line in head)
    return mark != "\t" and any(map(padded.search, outside))


def _is_one_column_of_decimals(lines: list[str], sample: list[str], decimal: str | None) -> bool:
    """Whether lines such as ``1,5`` are one number each. A lone name right above them says so."""
    start = next((n for n, line in enumerate(sample) if _DECIMAL_COMMA.fullmatch(line)), None)
    divided = [line for line in sample[start:] if re.search("[,;\t|]", line)]
    if start is None or decimal == "." or not divided:
        return False
    name = lines[lines.index(sample[start]) - 1].strip() if start else ""
    named = bool(name) and "," not in name
    return all(map(_DECIMAL_COMMA.fullmatch, divided)) and (named if start else decimal == ",")


def _is_spaced(lines: list[str], delimiter: str) -> bool:
    """Whether runs of white space divide the lines into columns of numbers."""
    rows = [re.findall(r'"[^"]*"|\S+', line) for line in lines]
    width, count = _usual_width(rows)
    if delimiter == "\t" and count <= _usual_width(s.strip().split("\t") for s in lines)[1]:
        return False
    columns = list(_columns(rows, width))
    if any(delimiter in word and not is_number(word) for c in columns for word in c[1:]):
        return False
    numeric = sum(2 * sum(map(is_number, column)) >= count for column in columns)
    enough = numeric > 1 or (numeric == 1 and width <= 3 and delimiter == NO_DELIMITER)
    return width > 1 and enough and 2 * count >= len(rows)
