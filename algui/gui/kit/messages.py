"""Rewords messages that were written for the command line."""

import re

_ASIDE = re.compile(r" \(--[a-z]+[^)]*\)")
_IN_THE_WINDOW = {
    "is taken for a feature": "is learned from",
    (
        ", but looks like a class. If so, leave it out of the features, or name it as existing "
        "labels or as the true answers"
    ): ". If it holds your classes, choose it as Existing labels",
    "leave it out of the features": "untick it",
    "is one, say so": "is one, set Header under More options",
    "use --labels": "choose it as Existing labels",
    "use --missing fill": "set Missing values under More options",
    "use --quotes": "set Quotes under More options",
    "use --hypotheses smooth, or choose features": "tick them",
    "Try --encoder words": "Try the encoder “words”",
}
_SKIP = re.compile(r"--skip (\d+)")


def without_options(message: str) -> str:
    """The message with the window's controls in the place of command-line options.

    >>> without_options("Set the decimal mark (--decimal).")
    'Set the decimal mark.'
    """
    message = _ASIDE.sub("", message)
    for typed, clicked in _IN_THE_WINDOW.items():
        message = message.replace(typed, clicked)
    return _SKIP.sub(r"Lines to skip: \1", message)
