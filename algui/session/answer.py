"""One answer, and who gave it."""

from dataclasses import dataclass, field
from enum import StrEnum


class Origin(StrEnum):
    """Where an answer comes from."""

    PERSON = "person"
    IMPORT = "import"
    """A column of existing labels."""
    ORACLE = "oracle"
    """A column that answers in a person's place."""
    SIMULATION = "simulation"
    """A hidden line or an adversary, which says nothing about the real item."""


@dataclass(frozen=True, slots=True)
class Answer:
    """The class that was given to one row."""

    row: int
    label: int
    """The class's number. With two classes, 1 is positive."""
    time: float = field(default=0.0, compare=False)
    """Seconds since 1970."""
    confirmed: bool = False
    """The same answer was given twice in a row."""
    exception: bool = False
    """The row keeps this label, but nothing is learned from it."""
    origin: Origin = field(default=Origin.PERSON, compare=False)
    by: str = field(default="", compare=False)
    """The name of the person or the column, where it is known."""
    note: str = ""
    corrected: bool = field(default=False, compare=False)
    """The answer took the place of a different one."""

    @property
    def positive(self) -> bool:
        """Whether the class is the second of two."""
        return self.label == 1
