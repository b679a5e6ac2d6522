"""What a lesson file says, checked for its form but not yet played."""

import re
import sys
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from algui.assets import RESOURCES
from algui.errors import InputError, TooLargeError
from algui.files.atomic import explained
from algui.files.messages import blamed, unknown

MAX_BYTES = 1_000_000
MAX_STEPS = 200
VOICES = ("say", "ask", "reveal")
"""The keys that hold a step's text: a statement, a question for the class, and its answer."""
SETTINGS = ("hypotheses", "prior", "strategy", "error_rate", "budget", "accuracy")
VIEWS = (
    "tree", "whole tree", "analysis", "dual", "labelings", "scores", "progress", "canvas", "layout",
    "generalization",
)  # fmt: skip

_QUOTING = "Put text in straight quotes, or between ''' if it has several lines or a backslash."
_STEP_HEADER = re.compile(r"[ \t]*\[\[[ \t]*step[ \t]*\]\]")


@dataclass(frozen=True)
class LessonStep:
    """One step: what it does, and the text that it then says, asks or reveals."""

    place: str
    """As in "circle.toml, step 3 (line 21)"."""
    voice: str
    text: str
    keys: Mapping[str, Any]


@dataclass(frozen=True)
class Lesson:
    """A parsed lesson file. Its first step has a pool, and a reveal follows each question."""

    path: Path
    title: str
    summary: str
    steps: tuple[LessonStep, ...]


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and "\0" not in value


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 0


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= sys.float_info.max


def _list_of(fits: Callable[[Any], object], length: int | None = None) -> Callable[[Any], bool]:
    return lambda value: (
        isinstance(value, list) and length in (None, len(value)) and all(map(fits, value))
    )


def _is_answer(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[+-][0-9]{1,9}", value))


_Form = tuple[Callable[[Any], object], str]
_TEXT: _Form = _is_text, "some text in quotes"
_SWITCH: _Form = lambda value: isinstance(value, bool), "true or false"
_LESSON_KEYS: dict[str, _Form] = {
    "title": _TEXT,
    "summary": _TEXT,
    "step": (_list_of(lambda step: isinstance(step, dict)), "written as [[step]]"),
}
_STEP_KEYS: dict[str, _Form] = {
    **dict.fromkeys((*VOICES, "formula", "hypotheses", "prior", "strategy"), _TEXT),
    **dict.fromkeys(("restart", "slip", "recheck", "hide_query"), _SWITCH),
    "name": (lambda v: _is_text(v) and re.fullmatch(r"\w+", v), "one word in quotes"),
    "pool": (
        lambda v: _is_text(v) or _list_of(_is_number)(v) or _list_of(_list_of(_is_number))(v),
        'a name such as "example:circle,m=12" or "birds.csv", or points as in [[0, 1], [2, 3]]',
    ),
    "columns": (_list_of(_is_text), 'a list of column names, as in ["x", "y"]'),
    "error_rate": (_is_number, "a number"),
    "accuracy": (_is_number, "a number"),
    "highlight": (
        lambda v: v in ("essential", "wrong") or _list_of(_is_count)(v),
        'a list of rows, "essential" or "wrong"',
    ),
    "budget": (_is_count, "a whole number"),
    "target": (
        lambda v: v in ("adversary", "labels") or _list_of(_is_count)(v),
        'the list of the positive rows, "adversary" or "labels"',
    ),
    "line": (_list_of(_list_of(_is_number, 2), 2), "two points, as in [[0, 1], [2, 3]]"),
    "answers": (_list_of(_is_answer), 'a list of signed rows, as in ["+3", "-7"]'),
    "play": (lambda v: v == "end" or _is_count(v), 'a number of queries, or "end"'),
    "select": (_is_count, "a row"),
    "show": (lambda v: v in VIEWS, "one of " + ", ".join(f'"{view}"' for view in VIEWS)),
}


@cache
def built_in_lessons() -> tuple[Lesson, ...]:
    """The lessons that ship with algui, in the order of the numbers that their files start with."""
    paths = (RESOURCES / "lessons").glob("*.toml")
    in_order = sorted(paths, key=lambda path: int(path.stem.partition("-")[0]))
    return tuple(map(read_lesson, in_order))


def read_lesson(path: Path) -> Lesson:
    """Read a lesson file. Any fault in its form is an ``InputError`` that names the place."""
    with explained(path, "read"), path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    with blamed(path.name):
        source, top = _parse(data)
        _check_keys(top, _LESSON_KEYS)
        if "title" not in top:
            raise InputError('The lesson needs a title = "…" above its first step.')
        if not top.get("step"):
            raise InputError("The lesson needs at least one [[step]].")
        TooLargeError.check(len(top["step"]), MAX_STEPS, "steps")
    lines = [n for n, line in enumerate(source.split("\n"), 1) if _STEP_HEADER.match(line)]
    steps: list[LessonStep] = []
    for index, keys in enumerate(top["step"]):
        line = f" (line {lines[index]})" if len(lines) == len(top["step"]) else ""
        steps.append(_step(f"{path.name}, step {index + 1}{line}", keys))
    _check_order(steps)
    return Lesson(path, top["title"], top.get("summary", ""), tuple(steps))


def _parse(data: bytes) -> tuple[str, dict[str, Any]]:
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"A lesson file may have at most {MAX_BYTES:,} bytes.")
    try:
        source = data.decode("utf-8-sig")
        return source, tomllib.loads(source)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {line} is not UTF-8. Save the file in that encoding.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid TOML. {error}. {_QUOTING}") from None


def _check_keys(keys: Mapping[str, Any], forms: Mapping[str, _Form]) -> None:
    for key, value in keys.items():
        if key not in forms:
            raise unknown("key", key, forms)
        fits, expected = forms[key]
        if not fits(value):
            raise InputError(f"{key} must be {expected}.")


def _step(place: str, keys: dict[str, Any]) -> LessonStep:
    with blamed(place):
        _check_keys(keys, _STEP_KEYS)
        voices = [voice for voice in VOICES if voice in keys]
        if len(voices) != 1:
            raise InputError("A step has exactly one of say, ask and reveal.")
        if "target" in keys and "line" in keys:
            raise InputError("A step has either a target or a line, not both.")
        if "columns" in keys and not isinstance(keys.get("pool"), str):
            raise InputError("columns belongs with a pool that is read from a file.")
    paragraphs = re.split(r"\n\s*\n", keys[voices[0]].strip())
    return LessonStep(place, voices[0], "\n".join(" ".join(p.split()) for p in paragraphs), keys)


def _check_order(steps: list[LessonStep]) -> None:
    voices, names = [step.voice for step in steps], set()
    for step, before, after in zip(steps, ["", *voices], [*voices[1:], ""], strict=False):
        with blamed(step.place):
            if not before and "pool" not in step.keys:
                raise InputError("The first step needs a pool.")
            if step.voice == "ask" and after != "reveal":
                raise InputError("The step after an ask must be its reveal.")
            if step.voice == "reveal" and before != "ask":
                raise InputError("A reveal must come just after an ask.")
            if (name := step.keys.get("name")) in names:
                raise InputError(f"An earlier step is named {name!r} too.")
        if name:
            names.add(name)
