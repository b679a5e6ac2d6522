"""What each version of the ``.algui`` file holds, and how an older one becomes the newest.

Only the fields that are named here are stored. A released version never changes: to store anything
else, add a version and a migration to it. docs/saved-work.md describes the format.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

VERSION = 3
SUFFIX = ".algui"
APPLICATION_ID = b"algu"

Record = dict[str, Any]


@dataclass(frozen=True)
class Schema:
    """One version of the file."""

    fields: Mapping[str, tuple[str, ...]]
    """The keys of each kind of record. Those of "answer" are columns of the table ``answers``."""
    migrations: Mapping[str, Callable[[Record], Record]]
    """For each kind of record that changed, what turns the previous version's into this one's."""


_FIELDS_1 = {
    "answer": ("position", "row", "positive", "time", "confirmed", "exception", "spot_check"),
    "settings": (
        *("strategy", "hypotheses", "prior", "error_rate"),
        *("budget", "within", "confidence", "prove", "seed"),
    ),
    "about": ("name", "note", "shape", "classes", "hypotheses", "prior", "source", "columns"),
    "items": (
        *("header", "features", "id_column", "text_column", "image_column", "label_column"),
        *("folder", "delimiter", "decimal_mark", "counts"),
    ),
    "table": ("weights", "names", "exact"),
    "array": ("shape",),
}
_FIELDS_2 = _FIELDS_1 | {
    "answer": (*_FIELDS_1["answer"], "label", "origin", "by", "note", "corrected"),
    "settings": (*_FIELDS_1["settings"], "classes", "accuracy", "hints"),
    "about": (*_FIELDS_1["about"], "notes"),
    "array": ("shape", "type"),
    "encoding": ("fields", "arrays"),
    "run": ("rounds", "round", "keys", "disagreements"),
    "round": ("number", "seed", "answered"),
    "disagreement": (
        *("row", "label", "time", "confirmed", "exception"),
        *("origin", "by", "note", "corrected"),
    ),
    "hints": ("names",),
}
_FIELDS_3 = _FIELDS_2 | {"round": (*_FIELDS_2["round"], "risk", "goal")}


def _answer_1_to_2(answer: Record) -> Record:
    origin = "person" if answer["time"] else "import"  # Only imported answers had no time.
    added = {"label": answer["positive"], "origin": origin, "by": "", "note": "", "corrected": 0}
    return answer | added


def _round_2_to_3(old: Record) -> Record:
    number = old["number"]
    share = 0.85 if number == 0 else (1 - 0.85) / (number * (number + 1))
    return old | {"risk": (1 - 0.95) * share, "goal": None}


SCHEMAS = {
    1: Schema(_FIELDS_1, {}),
    2: Schema(
        _FIELDS_2,
        {
            "answer": _answer_1_to_2,
            "settings": lambda old: old | {"classes": None, "accuracy": None, "hints": True},
            "about": lambda old: old | {"notes": []},
            "array": lambda old: old | {"type": None},
        },
    ),
    3: Schema(_FIELDS_3, {"round": _round_2_to_3}),
}
FIELDS = SCHEMAS[VERSION].fields

CREATE_PARTS = """CREATE TABLE parts (
    name TEXT NOT NULL, piece INTEGER NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (name, piece)
)"""
CREATE_SKIPS = "CREATE TABLE skips (row INTEGER PRIMARY KEY)"
CREATE_ANSWERS = """CREATE TABLE answers (
    position INTEGER PRIMARY KEY, row INTEGER NOT NULL, positive INTEGER NOT NULL,
    time REAL NOT NULL, confirmed INTEGER NOT NULL, exception INTEGER NOT NULL,
    spot_check INTEGER NOT NULL, label INTEGER NOT NULL, origin TEXT NOT NULL, by TEXT NOT NULL,
    note TEXT NOT NULL, corrected INTEGER NOT NULL, checksum INTEGER NOT NULL
)"""


def record(kind: str, value: object = None, **given: Any) -> Record:
    """A record of the newest version: the ``given`` fields, and the rest from ``value``."""
    return {name: given[name] if name in given else getattr(value, name) for name in FIELDS[kind]}


def upgraded(kind: str, stored: Record, version: int) -> Record:
    """Check a record of that version, and migrate it to the newest."""
    if odd := set(stored) ^ set(SCHEMAS[version].fields[kind]):
        raise ValueError(f"the field {min(odd)!r} of the {kind} is missing or unknown")
    for later in range(version + 1, VERSION + 1):
        if migrate := SCHEMAS[later].migrations.get(kind):
            stored = migrate(stored)
    return stored
