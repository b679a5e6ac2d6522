"""Finds the rows whose items hold some words. Only what a person is shown of a row is searched."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain, islice
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from algui.arrays import Bools, Indices
from algui.pools.items import Items
from algui.pools.pool import Pool
from algui.progress import Progress, silent
from algui.views.item_lines import item_lines

Span = tuple[int, int]

_TERM = re.compile(r'["“”„]([^"“”„]+)["“”„]|([^\s"“”„]+)')
_ACCENTS = re.compile("[\u0300-\u036f]")
_MOST_SPANS = 100
"""Of one term in one text."""


@dataclass(frozen=True, eq=False)
class _Block:
    """The folded lines of some consecutive rows, as bytes.

    NumPy searches these without holding the interpreter's lock, so the window can paint meanwhile.
    """

    first_row: int
    text: NDArray[np.uint8]
    ends: Indices
    """Where each line's line break is."""

    def holds(self, term: str) -> Bools:
        """For each line, whether the term is in it."""
        wanted = _bytes(term)
        room = max(0, len(self.text) - len(wanted))
        # Two bytes at once leave few places to look at one by one.
        last = len(wanted) - 1
        places = np.flatnonzero(
            (self.text[:room] == wanted[0]) & (self.text[last : last + room] == wanted[last])
        )
        for offset in range(1, last):
            places = places[self.text[places + offset] == wanted[offset]]
        return np.diff(np.searchsorted(places, self.ends), prepend=0) > 0


_indexes: WeakKeyDictionary[Items, list[_Block]] = WeakKeyDictionary()


def search_terms(typed: str) -> tuple[str, ...]:
    """The words of a search, and its phrases in quotes. No other character has a special meaning.

    >>> search_terms('Café "LOST  card" a.*')
    ('cafe', 'lost card', 'a.*')
    """
    terms = (" ".join(_folded(phrase or word).split()) for phrase, word in _TERM.findall(typed))
    return tuple(filter(None, terms))


def matching_rows(pool: Pool, terms: Sequence[str], progress: Progress = silent) -> Bools:
    """For each row, whether it holds all the terms, whatever their letter case and accents."""
    found = np.full(len(pool), not terms)
    for block in _index(pool, progress) if terms else []:
        progress(block.first_row / len(pool))
        hits = np.all([block.holds(term) for term in terms], axis=0)
        found[block.first_row : block.first_row + len(hits)] = hits
    return found


def match_spans(text: str, terms: Sequence[str]) -> list[Span]:
    """Where the terms are in a text, in order.

    >>> match_spans("Straße, STRASSE", ["strasse"])
    [(0, 6), (8, 15)]
    """
    folded = _folded(text) if terms else ""
    matches = (islice(re.finditer(re.escape(term), folded), _MOST_SPANS) for term in terms)
    spans = sorted(match.span() for match in chain(*matches))
    if text.isascii() or not spans:
        return spans
    ends = list(accumulate(map(_folded_length, text)))
    return [(bisect_right(ends, start), bisect_right(ends, end - 1) + 1) for start, end in spans]


def _index(pool: Pool, progress: Progress) -> list[_Block]:
    """Each block of ``item_lines``, folded. It is made once."""
    if pool.items is None:
        return []
    if pool.items not in _indexes:
        blocks = []
        for lines in item_lines(pool, progress):
            progress(lines.first_row / len(pool))
            text = _bytes(_folded(lines.text) + "\n")
            blocks.append(_Block(lines.first_row, text, np.flatnonzero(text == ord("\n"))))
        _indexes[pool.items] = blocks
    return _indexes[pool.items]


def _bytes(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    plain = unicodedata.normalize("NFKD", text).casefold().replace("’", "'")
    return _ACCENTS.sub("", plain)


@cache
def _folded_length(letter: str) -> int:
    return len(_folded(letter))
