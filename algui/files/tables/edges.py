"""Finds where a table begins and ends among titles, a header and footnotes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from algui.pools.cells import LABEL, any_number, is_blank, is_missing, is_number, key
from algui.pools.items import Cell
from algui.pools.rows import Record

_HEADER_WORDS = {"id", "name", "label", "weight", LABEL}
_SUMMARY = re.compile(r"((grand )?totals?|sum|summe|gesamt|mean|average|avg|median)[.:]?")
_STATISTIC = re.compile(r"(s[de]|std|st\.? ?dev|variance|(min|max)(imum)?|count|n)[.:]?")
"""These may be names too, so they end a table only below a summary or an empty line."""
_CAPTION = re.compile(r"[^\W\d][\w ]*:( .*)?")
_UNIT = re.compile(r"\(\D.*\)|\[\D.*\]|%|°[cf]?|[kcmμn]?(m[23]?|g|s|l|v|w|hz|pa)(/[sh])?")
_MAX_DETAILS = 30
_YEARS = range(1800, 2200)


@dataclass(frozen=True)
class Profile:
    """What the data rows of a table look like."""

    width: int
    """How many columns hold anything."""
    numeric: frozenset[int]

    @classmethod
    def of(cls, records: list[Record]) -> "Profile":
        """Judge by the records that have the usual length, which titles seldom have."""
        rows = [cells for _, cells in records if filled(cells) > 1] or [c for _, c in records]
        if 4 * len(rows) < len(records):
            rows = [cells for _, cells in records]
        usual = Counter(map(len, reversed(rows))).most_common(1)[0][0]
        rows = [cells for cells in rows if len(cells) >= usual]
        rows = rows[len(rows) // 3 or len(rows) > 1 :][:40]
        columns: list[tuple[Cell, ...]] = list(zip_longest(*rows, fillvalue=""))
        counts = [filled(list(column)) for column in columns]
        del columns[table_end(counts, len(rows)) :]
        return cls(
            sum(count > 0 for count in counts[: len(columns)]),
            frozenset(place for place, column in enumerate(columns) if is_numeric(column)),
        )

    def tally(self, cells: list[Cell]) -> tuple[int, int]:
        """How many numbers and how many texts a row has in the numeric columns."""
        present = [c for n, c in enumerate(cells) if n in self.numeric and not is_missing(c)]
        numbers = sum(map(is_number, present))
        return numbers, len(present) - numbers

    def is_full(self, cells: list[Cell]) -> bool:
        return 2 * filled(cells) > self.width


def filled(cells: list[Cell]) -> int:
    return sum(not is_blank(cell) for cell in cells)


def table_end(counts: Sequence[int], rows: int) -> int:
    """By each column's filled cells, where odd notes to the right of an empty column begin."""
    dense = max((place for place, count in enumerate(counts) if 2 * count > rows), default=None)
    return counts.index(0, dense) if dense is not None and 0 in counts[dense:] else len(counts)


def is_numeric(column: Sequence[Cell]) -> bool:
    """Whether at least half of the values are numbers, so that a stray word is an error."""
    present = [cell for cell in column if not is_missing(cell)]
    present = present[:: 1 + len(present) // 200]
    return bool(present) and 2 * sum(map(is_number, present)) >= len(present)


def find_start(head: list[Record], profile: Profile) -> tuple[int, bool]:
    """The place in ``head`` of the table's first record, and whether that is a header."""
    if (start := _below_details(head, profile)) is not None:
        return start, True
    first = next((n for n, (_, c) in enumerate(head) if _is_data(c, profile)), None)
    if first is None:
        full = (n for n, (_, cells) in enumerate(head) if profile.is_full(cells))
        return next(full, 0), True
    if _is_numbered_header(head[first:], profile):
        return first, True
    candidates = [n for n in range(first) if _could_be_header(head[n][1], profile)]
    if not candidates:
        # Names right above longer rows are a header that does not fit, and no title.
        line, names = head[first - 1]
        named = sum(not is_missing(cell) and not is_number(cell) for cell in names) > 1
        if first and named and line + 1 == head[first][0] and _is_too_short(names, profile):
            return first - 1, True
        return skip_titles(head, profile), False
    # An empty line ends a preamble. Below it, the fullest row is the header.
    group = candidates[-1]
    while group and head[group - 1][0] == head[group][0] - 1:
        group -= 1
    candidates = [n for n in candidates if n >= group]
    candidates = [n for n in candidates if not is_comment(head[n][1])] or candidates[-1:]
    return max(candidates, key=lambda n: filled(head[n][1])), True


def skip_titles(head: list[Record], profile: Profile) -> int:
    """The place of the first record that is not a title."""
    return next((n for n in range(len(head)) if not _is_remark(head, n, n + 1, profile)), 0)


def find_end(tail: list[Record], profile: Profile) -> int:
    """The place in ``tail`` of the first footnote or total. The first record is taken as data."""
    end = len(tail)
    for place in range(len(tail) - 1, 0, -1):
        cells = tail[place][1]
        if _is_named(cells, _SUMMARY) or _is_remark(tail, place, 0, profile):
            end = place
        elif _is_named(cells, _STATISTIC) or _is_caption(cells, profile):
            end = place if is_set_off(tail[max(0, place - 2) : place + 1]) else end
        else:
            break
    return end


def is_set_off(records: Sequence[Record]) -> bool:
    """Whether an empty line stands above the last of these records, and above no other."""
    *earlier, last = (
        below > line + 1 + sum(str(cell).count("\n") for cell in cells)
        for (line, cells), (below, _) in pairwise(records)
    )
    return last and not any(earlier)


def is_subheader(cells: list[Cell], profile: Profile) -> bool:
    """Whether the row below a header holds only units, or the dashes of a typed rule."""
    return len(cells) > 1 and all(
        not key(cell).strip("-=–—: ") or (place in profile.numeric and _UNIT.fullmatch(key(cell)))
        for place, cell in enumerate(cells)
    )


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


def _is_data(cells: list[Cell], profile: Profile) -> bool:
    numbers, texts = profile.tally(cells)
    return numbers > texts and profile.is_full(cells) and cells[0] != "#"


def _could_be_header(cells: list[Cell], profile: Profile) -> bool:
    numbers, texts = profile.tally(cells)
    if numbers and _HEADER_WORDS.isdisjoint(map(key, cells)):
        return texts > 2 * numbers
    return texts > 0 and (profile.is_full(cells) or len(cells) == profile.width == texts + 1)


def _below_details(head: list[Record], profile: Profile) -> int | None:
    """A header below an empty line and narrower rows, which may hold numbers: "Rows,3"."""
    widest = 0
    for place, ((above, details), (line, cells), (_, below)) in enumerate(
        zip(head[:_MAX_DETAILS], head[1:], head[2:], strict=False), 1
    ):
        widest = max(widest, filled(details))
        apart = line > above + 1 and widest < profile.width == filled(cells)
        if apart and _could_be_header(cells, profile) and _is_data(below, profile):
            return place
    return None


def _is_too_short(cells: list[Cell], profile: Profile) -> bool:
    return len(cells) < profile.width and not is_comment(cells)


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


def _is_remark(records: list[Record], place: int, data: int, profile: Profile) -> bool:
    """Whether a record is words beside the table, which goes on at ``records[data]``."""
    cells = records[place][1]
    words = [cell for cell in cells if not is_missing(cell)]
    if not words or is_number(words[0]):
        return False
    low, high = sorted((place, min(data, len(records) - 1)))
    apart = low < high and records[high][0] - records[high - 1][0] > 1
    if data < place:  # Footnotes may follow each other below one gap.
        last = max((n for n in range(place) if _is_data(records[n][1], profile)), default=place)
        apart = records[place][0] - records[last][0] > place - last
    numbers, texts = profile.tally(cells)
    if profile.width == 1:
        return texts > 0 and (apart or is_comment(cells))
    if numbers or not profile.numeric:
        return not profile.numeric and apart and len(words) == 1
    sentence = " " in str(words[0]).strip()
    lone = len(words) == 1 and (apart or len(cells) == 1 or (sentence and texts > 0))
    return lone or is_comment(cells) or (texts > 0 and (apart or len(cells) != profile.width))


def _is_caption(cells: list[Cell], profile: Profile) -> bool:
    """Whether a short row starts as "Source: ours, 2024" does."""
    first = next(cell for cell in cells if not is_blank(cell))
    short = filled(cells) < profile.width and profile.tally(cells)[0] < len(profile.numeric)
    return short and _CAPTION.fullmatch(key(first)) is not None


def _is_named(cells: list[Cell], name: re.Pattern[str]) -> bool:
    """Whether a row is numbers under one such name."""
    words = [cell for cell in cells if not is_missing(cell) and not is_number(cell)]
    return len(words) == 1 < filled(cells) and name.fullmatch(key(words[0])) is not None
