"""Which class a key, or a few typed letters, stand for."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from algui.session.state import State

_DIGITS = "0123456789"
_LEAST_LIKENESS = 0.8


def class_keys(state: State) -> dict[str, int]:
    """The class of each key, in lower case. A class's first key is the one to show.

    The person's own keys come first. A class named by one digit gets that digit, and the first
    nine classes get 1 to 9.
    """
    classes = state.classes
    chosen = [(key.lower(), classes.index(name)) for name, key in state.keys if name in classes]
    named = [(name, index) for index, name in enumerate(classes) if name in set(_DIGITS)]
    counted = [(str(i + 1), i) for i, name in enumerate(classes[:9]) if name not in set(_DIGITS)]
    keys: dict[str, int] = {}
    for key, index in (*chosen, *named, *counted):
        keys.setdefault(key, index)
    return keys


def find_classes(classes: Sequence[str], typed: str) -> list[int]:
    """The classes that match typed text, the best first.

    Letter case and punctuation do not count, and words may be shortened or in any order. Only if
    nothing matches in that way is a typing mistake allowed for.
    """
    ranked = [
        (rank, len(name), index)
        for index, name in enumerate(classes)
        if (rank := _rank(name, typed)) is not None
    ]
    if ranked:
        return [index for *_, index in sorted(ranked)]
    wanted = " ".join(_words(typed))
    likeness = [SequenceMatcher(None, wanted, " ".join(_words(name))).ratio() for name in classes]
    close = (index for index, ratio in enumerate(likeness) if wanted and ratio >= _LEAST_LIKENESS)
    return sorted(close, key=lambda index: -likeness[index])


def _rank(name: str, typed: str) -> int | None:
    literal, words, wanted = typed.strip().casefold(), _words(name), _words(typed)
    if not wanted:
        return int(literal != name.casefold()) if literal in name.casefold() else None
    whole = " ".join(words)
    tests = (
        literal == name.casefold(),
        wanted == words,
        whole.startswith(" ".join(wanted)),
        all(any(word.startswith(part) for word in words) for part in wanted),
        all(part in whole for part in wanted),
    )
    return tests.index(True) if any(tests) else None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
