"""Error messages that name the place of a mistake, and suggest what may have been meant."""

import difflib
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from algui.errors import InputError


@contextmanager
def blamed(place: str) -> Iterator[None]:
    """Put a place before the message of an ``InputError``, from work that does not know it."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def unknown(what: str, name: str, known: Collection[str]) -> InputError:
    """The error for a name that is not among the known ones."""
    close = difflib.get_close_matches(name, known, n=1)
    advice = f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(known)}."
    return InputError(f"There is no {what} {name!r}. {advice if known else ''}".strip())
