"""Finds columns by header or by number, and gives them their default roles."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from algui.errors import InputError
from algui.files.tables.options import Column, Roles
from algui.pools.cells import LABEL, is_added, key, quoted
from algui.pools.encoders.pictures import PICTURE_SUFFIXES
from algui.pools.items import Cell

_USUAL_HEADERS = {
    "id_column": ("id", "#", "index", "unnamed: 0", "__index_level_0__"),
    "text_column": ("text", "data.text"),
    "image_column": ("image", "data.image"),
    "label_column": (LABEL,),
}
_ID = re.compile(r"(.+[ _.-])?id|no\.|nr\.?")
_DATE = re.compile(r"date|datum|datetime|timestamp")


def is_picture_name(cell: Cell) -> bool:
    """Whether a cell names a picture file. A web address does not count."""
    name = str(cell).strip().casefold()
    return name.endswith(tuple(PICTURE_SUFFIXES)) and not name.startswith(("http:", "https:"))


@dataclass(frozen=True)
class Header:
    """The column names of a table, and the table's name for messages."""

    names: Sequence[str]
    owner: str

    def title(self, place: int) -> str:
        """A column's name, also where the header has none."""
        return self.names[place].strip() or f"column {place + 1}"

    def matches(self, name: str) -> list[int]:
        """The columns of this name: as it is spelled or, failing that, in any letter case."""
        exact = [place for place, other in enumerate(self.names) if other.strip() == name.strip()]
        wanted = key(name)
        # numpy writes its header as a comment.
        loose = (key(other).removeprefix("# ") for other in self.names)
        return exact or [place for place, other in enumerate(loose) if other == wanted]

    def named(self, name: str) -> int | None:
        """The first column of this name, if there is one."""
        return next(iter(self.matches(name)), None)

    def find(self, column: Column) -> int:
        """The place, from 0, of the one column that is meant."""
        found = self.matches(column) if isinstance(column, str) else []
        if len(found) > 1:
            numbers = " and ".join(str(place + 1) for place in found)
            raise InputError(
                f"{self.owner} has the header {quoted(column)} in columns {numbers}. "
                "Choose one by its number."
            )
        if found:
            return found[0]
        text = key(column).removeprefix("column ")
        if text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(self.names):
            return int(text) - 1
        shown = ", ".join(map(self.title, range(min(len(self.names), 30))))
        raise InputError(
            f"{self.owner} has no column {quoted(column)}. Its {len(self.names):,} columns, "
            f"numbered from 1, are: {shown}{' …' * (len(self.names) > 30)}."
        )

    def find_all(self, columns: Sequence[Column]) -> list[int]:
        """The places of several columns, given as a list or as one text with commas."""
        if isinstance(columns, str):
            columns = self._split(columns)
        elif not hasattr(columns, "__iter__"):
            raise InputError(f"The columns must be a list of headers or numbers, not {columns!r}.")
        places = [self.find(column) for column in columns]
        if not places:
            raise InputError("Choose at least one column as a feature (--columns).")
        if len(set(places)) < len(places):
            twice = next(place for place in places if places.count(place) > 1)
            raise InputError(f"{self.owner}: {quoted(self.title(twice))} is chosen twice.")
        return places

    def assign(self, roles: Roles) -> dict[str, int | None]:
        """The id, text, image and label columns, as keywords for ``Items``."""
        given = {role: getattr(roles, role) for role in _USUAL_HEADERS}
        places = {r: None if c in (None, "") else self.find(c) for r, c in given.items()}
        for role, usual in _USUAL_HEADERS.items():
            if given[role] is None:
                found = (place for name in usual for place in self.matches(name))
                places[role] = next((p for p in found if p not in places.values()), None)
        if given["id_column"] is None and places["id_column"] is None and 0 not in places.values():
            # pandas and R leave the index without a header.
            first = key(self.names[0])
            places["id_column"] = 0 if not first or _ID.fullmatch(first) else None
        return places

    def default_features(self, numeric: Sequence[int], taken: Sequence[int | None]) -> list[int]:
        """``x`` and ``y`` if both are there, else every numeric column that has no other role."""
        pair = [self.named("x"), self.named("y")]
        if all(place is not None and place not in taken for place in pair):
            return self.find_all(["x", "y"])
        free = (p for p in numeric if p not in taken and not is_added(self.names[p]))
        return [place for place in free if not self.is_date(place)]

    def is_date(self, place: int) -> bool:
        """Whether the header says that a column's numbers, such as 45352, stand for dates."""
        return _DATE.fullmatch(key(self.names[place])) is not None

    def _split(self, text: str) -> list[str]:
        """Split at commas, apart from those inside a header."""
        parts, names = text.split(","), []
        while parts:
            spans = range(min(len(parts), 1 + max(n.count(",") for n in self.names)), 1, -1)
            span = next((n for n in spans if self.matches(",".join(parts[:n]))), 1)
            names.append(",".join(parts[:span]))
            parts = parts[span:]
        return [name for name in names if name.strip()]
