"""What a line that is typed in the terminal means."""

from collections.abc import Sequence

_COMMAND_WORDS = {"skip": "s", "undo": "u", "redo": "r", "quit": "q", "help": "?", "h": "?"}
_ALWAYS_COMMANDS = ("s", "u", "q", "?")
_SIDES = {"n": 0, "negative": 0, "no": 0, "-": 0, "p": 1, "positive": 1, "yes": 1, "y": 1, "+": 1}


def tidy(line: str) -> str:
    """A line in lower case, trimmed, and with single spaces between its words."""
    return " ".join(line.strip("\ufeff").casefold().split())


def command_of(word: str) -> str:
    """The letter of the command that a tidy line names. A slash in front changes nothing."""
    word = word.removeprefix("/")
    return _COMMAND_WORDS.get(word, word)


def class_of(word: str, classes: Sequence[str], *, piped: bool = False) -> int | None:
    """The class that a tidy line names: by name, by its key, or with two classes as yes or no.

    A name outranks a command, which is then typed with a slash. With two classes, the commands
    that every prompt shows keep their letters.
    """
    names, keys, two = list(map(tidy, classes)), class_keys(classes), len(classes) == 2
    if not word or (two and word in _ALWAYS_COMMANDS):
        return None
    if word in names:
        return names.index(word)
    if word in keys:
        return keys.index(word)
    # Scripts write p and n for the second and the first class, whatever those are called.
    by_place = piped and not {"p", "n"} & set(names)
    return _SIDES.get(word) if _has_sides(classes) or (two and by_place) else None


def class_keys(classes: Sequence[str]) -> list[str]:
    """What to type for each class besides its name; nothing where a number would be ambiguous."""
    if _has_sides(classes):
        return ["n", "p"]
    numbered = any(name.isdigit() for name in classes)
    return ["" if numbered else str(number + 1) for number in range(len(classes))]


def _has_sides(classes: Sequence[str]) -> bool:
    """Whether n and p suit the classes. In the order yes, no, they would say the opposite."""
    sides = [_SIDES.get(tidy(name), place) for place, name in enumerate(classes[:3])]
    return sides == [0, 1]


def command_key(letter: str, classes: Sequence[str]) -> str:
    """What to type for a command: its letter, after a slash if a class has that name."""
    return f"/{letter}" if class_of(letter, classes) is not None else letter


def matching(word: str, classes: Sequence[str]) -> list[int]:
    """The classes whose names hold every word of a tidy line."""
    return [n for n, name in enumerate(classes) if all(w in name.casefold() for w in word.split())]
