"""What a line that is typed in the terminal means."""

from collections.abc import Sequence

_COMMAND_WORDS = {"skip": "s", "undo": "u", "redo": "r", "quit": "q", "help": "?", "h": "?"}
_COMMAND_LETTERS = "suqradclmvtxgk?"
_SIDES = {"n": 0, "negative": 0, "no": 0, "-": 0, "p": 1, "positive": 1, "yes": 1, "y": 1, "+": 1}


def tidy(line: str) -> str:
    """A line without the spaces around and the case within it."""
    return " ".join(line.strip("\ufeff").casefold().split())


def command_of(word: str) -> str:
    """The letter of the command that a tidy line names. A slash in front changes nothing."""
    word = word.removeprefix("/")
    return _COMMAND_WORDS.get(word, word)


def class_of(word: str, classes: Sequence[str]) -> int | None:
    """The class that a tidy line names: by name, by its number in the list, or as p or n.

    With two classes a command's letter outranks a name, since p and n always serve. With more, the
    name comes first, and the command is typed with a slash.
    """
    names = [tidy(name) for name in classes]
    if len(classes) == 2 and len(word) == 1 and word in f"pn{_COMMAND_LETTERS}":
        return _SIDES.get(word)
    if word in names:
        return names.index(word)
    if len(classes) == 2:
        return _SIDES.get(word)
    keys = class_keys(classes)
    return keys.index(word) if word and word in keys else None


def class_keys(classes: Sequence[str]) -> list[str]:
    """What to type for each class besides its name; nothing where a number would be ambiguous."""
    if len(classes) == 2:
        return ["n", "p"]
    numbered = any(name.isdigit() for name in classes)
    return ["" if numbered else str(number + 1) for number in range(len(classes))]


def command_key(letter: str, classes: Sequence[str]) -> str:
    """What to type for a command: its letter, after a slash if a class has that name."""
    return f"/{letter}" if class_of(letter, classes) is not None else letter


def matching(word: str, classes: Sequence[str]) -> list[int]:
    """The classes whose names hold every word of a tidy line."""
    return [n for n, name in enumerate(classes) if all(w in name.casefold() for w in word.split())]
