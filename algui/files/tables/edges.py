"""Finds where a table begins and ends among titles, a header and footnotes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from algui.files.tables.columns import is_picture_name
from algui.pools.cells import LABEL, any_number, is_blank, is_missing, is_number, is_vector, key
from algui.pools.items import Cell
from algui.pools.rows import Record

TAIL_ROWS = 12
"""How many of the last rows may be footnotes or statistics."""

_HEADER_WORDS = {"id", "name", "label", "weight", "text", "image", LABEL}
_CAPTION = re.compile(r"[^\W\d][\w ]*:( .*)?")
_MAX_DETAILS = 30
_YEARS = range(1800, 2200)


@dataclass(frozen=True)
class Profile:
    """What the data rows of a table look like."""

    width: int
    """How many columns hold anything."""
    numeric: frozenset[int]
    prose: bool
    """Whether rows start with a sentence, so that a lone sentence may be a row."""

    @classmethod
    def of(cls, records: list[Record]) -> "Profile":
        """Judge by the records that have the usual length, which titles seldom have."""
        rows = [cells for _, cells in records if filled(cells) > 1]
        if 4 * len(rows) < len(records):
            rows = [cells for _, cells in records]
        usual = Counter(map(len, reversed(rows))).most_common(1)[0][0]
        rows = [cells for cells in rows if len(cells) >= usual]
        rows = rows[len(rows) // 3 or len(rows) > 1 :][:40]
        columns: list[tuple[Cell, ...]] = list(zip_longest(*rows, fillvalue=""))
        counts = [filled(column) for column in columns]
        del columns[table_end(counts, len(rows)) :]
        return cls(
            sum(count > 0 for count in counts[: len(columns)]),
            frozenset(place for place, column in enumerate(columns) if is_numeric(column)),
            2 * sum(len(str(cells[0]).split()) > 2 for cells in rows) > len(rows),
        )

    def tally(self, cells: list[Cell]) -> tuple[int, int]:
        """How many numbers and how many texts a row has in the numeric columns."""
        present = [c for n, c in enumerate(cells) if n in self.numeric and not is_missing(c)]
        numbers = sum(map(is_number, present))
        return numbers, len(present) - numbers

    def is_full(self, cells: list[Cell]) -> bool:
        return 2 * filled(cells) > self.width

    def is_data(self, cells: list[Cell]) -> bool:
        numbers, texts = self.tally(cells)
        return numbers > texts and self.is_full(cells) and cells[0] != "#"

    def could_be_header(self, cells: list[Cell]) -> bool:
        numbers, texts = self.tally(cells)
        if numbers and _HEADER_WORDS.isdisjoint(map(key, cells)):
            return texts > 2 * numbers
        return texts > 0 and (self.is_full(cells) or len(cells) == self.width == texts + 1)


def filled(cells: Sequence[Cell]) -> int:
    return sum(not is_blank(cell) for cell in cells)


def table_end(counts: Sequence[int], rows: int) -> int:
    """The table's width, given how many cells each column has filled.

    An empty column to the right of all the mostly filled ones ends the table. What lies beyond it
    is taken for notes.
    """
    dense = max((place for place, count in enumerate(counts) if 2 * count > rows), default=None)
    return counts.index(0, dense) if dense is not None and 0 in counts[dense:] else len(counts)


def is_numeric(column: Sequence[Cell]) -> bool:
    """Whether at least half of the values are numbers, so that a stray word is an error."""
    present = [cell for cell in column if not is_missing(cell)]
    present = present[:: 1 + len(present) // 200]
    return bool(present) and 2 * sum(map(is_number, present)) >= len(present)


def find_start(head: list[Record], profile: Profile, *, txt: bool) -> tuple[int, bool]:
    """The place in ``head`` of the table's first record, and whether that is a header."""
    if (start := _below_details(head, profile)) is not None:
        return start, True
    first = next((n for n, (_, cells) in enumerate(head) if profile.is_data(cells)), None)
    if first is None:
        start = next((n for n, (_, cells) in enumerate(head) if profile.is_full(cells)), 0)
        if profile.numeric or _names_texts([cells for _, cells in head[start:]], txt):
            return start, True
    elif _is_numbered_header(head[first:], profile):
        return first, True
    elif above := [n for n in range(first) if profile.could_be_header(head[n][1])]:
        # An empty line or a comment ends a preamble. Below it, the fullest row is the header.
        ends = [n for n in range(above[-1]) if has_gap(*head[n : n + 2]) or is_comment(head[n][1])]
        below = (n for n in above if n > max(ends, default=-1))
        return max(below, key=lambda n: filled(head[n][1])), True
    elif first and not has_gap(*head[first - 1 : first + 1]):
        # Names right above longer rows are a header that does not fit, and no title.
        names = head[first - 1][1]
        named = sum(not is_missing(cell) and not is_number(cell) for cell in names) > 1
        if named and len(names) < profile.width and not is_comment(names):
            return first - 1, True
    return skip_titles(head, profile), False


def skip_titles(head: list[Record], profile: Profile) -> int:
    """The place of the first record that is not a title."""
    for place, (above, below) in enumerate(pairwise(head)):
        if not _is_remark(above[1], profile, apart=has_gap(above, below)):
            return place
    return len(head) - 1


def find_end(tail: list[Record], profile: Profile) -> int:
    """The place in ``tail`` of the first footnote. A row with usable values is never one."""
    gaps = [has_gap(above, below) for above, below in pairwise(tail)]
    end = len(tail)
    while end > 1:
        data = max((n for n in range(end - 1) if profile.is_data(tail[n][1])), default=end - 2)
        apart = any(gaps[data : end - 1]) and not all(gaps[:data] or [False])
        if not _is_remark(tail[end - 1][1], profile, apart=apart):
            break
        end -= 1
    # Many short rows that follow the table without a gap are rows with empty last cells.
    return end if len(tail) - end <= 3 or any(gaps[end - 1 :]) else len(tail)


def count_subheaders(body: list[Record], profile: Profile) -> int:
    """How many rows below a header hold only units, types or the dashes of a typed rule."""
    top, below = ([*(cells for _, cells in body[:2]), [], []])[:2]
    numbers, texts = profile.tally(top)
    rule = not any(key(cell).strip("-=–—: ") for cell in top)
    if len(top) < 2 or numbers or not (rule or texts > 1 or texts == filled(top)):
        return 0
    # Orange writes the columns' types, and below them their roles.
    roles = bool(below) and key(below[0]) in ("", "class", "meta")
    return 1 + (roles and not any(profile.tally(below)))


def has_row_names(header: list[Cell], body: list[Record]) -> bool:
    """Whether rows start with a name or count that the header has no place for, as R writes."""
    return bool(body) and all(
        len(cells) == len(header) + 1
        and not is_blank(cells[-1])
        and (cells[0] == str(count) or not is_number(cells[0]))
        for count, (_, cells) in enumerate(body, 1)
    )


def is_comment(cells: list[Cell]) -> bool:
    return isinstance(cells[0], str) and cells[0].startswith("#")


def is_plain_header(cells: list[Cell], profile: Profile) -> bool:
    """Whether a header is beyond doubt: it has words above numbers, or a usual name."""
    if profile.numeric:
        return not profile.tally(cells)[0]
    return not _HEADER_WORDS.isdisjoint(map(key, cells))


def has_gap(above: Record, below: Record) -> bool:
    breaks = sum(len(re.findall(r"\r\n?|\n", str(cell))) for cell in above[1])
    return below[0] > above[0] + 1 + breaks


def _names_texts(rows: list[list[Cell]], txt: bool) -> bool:
    """Whether the first row of a table without numbers is a header, and not like the others."""
    top, words = rows[0], max(len(str(cell).split()) for cell in rows[0])
    recurs = any(a == b != "" for cells in rows[1:] for a, b in zip(top, cells, strict=False))
    if _HEADER_WORDS & {*map(key, top)} and (not recurs or (top[1:] and words < 4)):
        return True
    if recurs or any(is_picture_name(cell) or is_vector(cell) for cell in top):
        return False
    return words < 4 or len(top) > 2 if top[1:] else str(top[0]).isidentifier() and not txt


def _below_details(head: list[Record], profile: Profile) -> int | None:
    """A header below an empty line and narrower rows, which may hold numbers: "Rows,3"."""
    widest = 0
    for place, (above, (line, cells)) in enumerate(pairwise(head[:_MAX_DETAILS]), 1):
        widest = max(widest, filled(above[1]))
        apart = has_gap(above, (line, cells)) and widest < profile.width == filled(cells)
        if apart and (profile.could_be_header(cells) or _HEADER_WORDS & {*map(key, cells)}):
            return place
    return None


def _is_numbered_header(records: list[Record], profile: Profile) -> bool:
    """Whether a row of numbers is a header: ``id,1,2``, years, or ``0,1,2`` over decimals."""
    first, *rest = (cells for _, cells in records[:10])
    words = {key(cell) for cell in first} & _HEADER_WORDS
    if words and words.isdisjoint(key(cell) for cells in rest for cell in cells):
        return True

    def wholes(cells: list[Cell]) -> list[int]:
        return [int(text) for text in map(key, cells) if text.isdecimal() and len(text) < 5]

    def has_fraction(cells: list[Cell]) -> bool:
        return any((any_number(cell) or 0) % 1 for cell in cells)

    values = wholes(first)
    steps = {after - before for before, after in pairwise(values)}
    if not rest or has_fraction(first) or len(values) < len(profile.numeric) - 1:
        return False
    if len(steps) == 1 and 0 not in steps and all(value in _YEARS for value in values):
        return not any(value in _YEARS for cells in rest for value in wholes(cells))
    enough = len(values) > 2 or is_blank(first[0])
    return enough and steps == {1} and all(has_fraction(cells) for cells in rest)


def _is_remark(cells: list[Cell], profile: Profile, *, apart: bool) -> bool:
    """Whether a record is words beside the table; ``apart`` if an empty line is between them."""
    words = [cell for cell in cells if not is_missing(cell)]
    if not words or is_number(words[0]):
        return False
    numbers, texts = profile.tally(cells)
    if profile.width == 1:
        return texts > 0 and (apart or is_comment(cells))
    if numbers:  # "Source: ours, 2024"
        short = len(words) < profile.width and numbers < len(profile.numeric)
        return apart and short and _CAPTION.fullmatch(key(words[0])) is not None
    if not profile.numeric:
        return apart and len(words) == 1 and (len(cells) == 1 or not profile.prose)
    sentence = " " in str(words[0]).strip()
    lone = len(words) == 1 and (apart or (sentence and texts > 0))
    lone |= len(cells) == 1 and not profile.prose
    return lone or (texts > 0 and (apart or is_comment(cells) or len(cells) != profile.width))
