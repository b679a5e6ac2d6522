"""The hardest known pools, which ship with their proofs in ``resources/gallery``."""

import tomllib
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np

from algui.assets import RESOURCES
from algui.lab.objectives import OBJECTIVES, Objective, found_note
from algui.pools.pool import About, Pool


@dataclass(frozen=True)
class GalleryPool:
    """A pool with a large gap under the uniform prior. It is also the example of its name."""

    name: str
    title: str
    objective: Objective
    text: str
    """The sums of leaf depths of the greedy and the optimal tree, as in "350/342"."""
    points: tuple[tuple[int, int], ...]

    @property
    def value(self) -> Fraction:
        return Fraction(self.text)

    @property
    def description(self) -> str:
        return found_note(self.objective.title, self.text, "uniform")

    @property
    def commands(self) -> tuple[str, str]:
        """The first prints greedy's Q, and the second proves the optimal Q."""
        tree = f"algui tree example:{self.name}"
        return f"{tree} --ties {self.objective.ties}", f"{tree} --strategy optimal"

    @property
    def proof_command(self) -> str:
        """Writes a folder in which ``python check.py`` proves the value."""
        return f"algui tree example:{self.name} --strategy optimal --proof {self.name}"

    def pool(self) -> Pool:
        return Pool(
            self.points, about=About(name=f"Hard pool: {self.title}", note=self.description)
        )


def gap_ties(pool: Pool, otherwise: str = "first") -> str:
    """The ties that make a gallery pool's gap; ``otherwise`` for any other pool."""
    for hard in gallery():
        if np.array_equal(pool.points, hard.points) and hard.objective.ties:
            return hard.objective.ties
    return otherwise


@cache
def gallery() -> tuple[GalleryPool, ...]:
    """The pools, in the order of their file."""
    text = (RESOURCES / "gallery" / "pools.toml").read_text(encoding="utf-8")
    return tuple(
        GalleryPool(
            name,
            entry["title"],
            OBJECTIVES[entry["objective"]],
            entry["value"],
            tuple(map(tuple, entry["points"])),
        )
        for name, entry in tomllib.loads(text).items()
    )
