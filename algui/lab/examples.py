"""The example pools, and the text that names one: ``example:circle,m=16``."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from algui.errors import InputError
from algui.files.messages import unknown
from algui.lab import constructions, digits, generators
from algui.lab.gallery import gallery
from algui.lab.moons import moons
from algui.lab.parameters import Number, Parameter
from algui.pools.pool import MAX_ROWS, Pool

PREFIX = "example:"


class Group(StrEnum):
    """The headings under which examples are listed."""

    GENERATORS = "Generators"
    PAPER = "From the paper"
    DATA = "Real data"
    GALLERY = "Hard pools"


@dataclass(frozen=True)
class Example:
    """A named pool. ``make`` takes the parameters as keywords."""

    name: str
    title: str
    description: str
    group: Group
    make: Callable[..., Pool]
    parameters: tuple[Parameter, ...] = ()

    def spec(self, **given: Number | str) -> str:
        """The text that names this pool, with every parameter spelled out."""
        settings = (f",{name}={value}" for name, value in self._values(given).items())
        return PREFIX + self.name + "".join(settings)

    def pool(self, /, **given: Number | str) -> Pool:
        """Check the parameters and make the pool. It gets this title and note if it has none."""
        pool = self.make(**self._values(given))
        about = pool.about
        return pool.replace(
            about=replace(about, name=about.name or self.title, note=about.note or self.description)
        )

    def _values(self, given: dict[str, Number | str]) -> dict[str, Number]:
        names = [parameter.name for parameter in self.parameters]
        if extra := given.keys() - names:
            takes = ", ".join(names) or "none"
            raise InputError(
                f"The example {self.name} has no parameter {min(extra)!r}. It takes {takes}."
            )
        try:
            return {p.name: p.read(given.get(p.name, p.default)) for p in self.parameters}
        except InputError as error:
            raise InputError(f"In the example {self.name}, {error}") from None


def _points(default: int, high: int = MAX_ROWS) -> Parameter:
    return Parameter("m", "Points", default, 0, high)


_SEED = Parameter("seed", "Seed", 0, 0, 2**31 - 1)

_GENERATORS = (
    Example(
        "line",
        "Line",
        "Points on one line, where greedy is binary search.",
        Group.GENERATORS,
        generators.line,
        (_points(16),),
    ),
    Example(
        "circle",
        "Circle",
        "Points on a circle: a few labelings need every answer, but most need few.",
        Group.GENERATORS,
        generators.circle,
        (_points(12),),
    ),
    Example(
        "square",
        "Random square",
        "Uniform random points in a square.",
        Group.GENERATORS,
        generators.square,
        (_points(30), _SEED),
    ),
    Example(
        "grid",
        "Grid",
        "An n by n grid, where many points share a line.",
        Group.GENERATORS,
        generators.grid,
        (Parameter("n", "Points a side", 5, 0, 2_000),),
    ),
    Example(
        "rings",
        "Rings",
        "Points on concentric circles.",
        Group.GENERATORS,
        generators.rings,
        (
            _points(18),
            Parameter("k", "Rings", 2, 1, 1_000),
            Parameter("twist", "Turn between rings, in steps", 0.3, 0, 1),
        ),
    ),
    Example(
        "clusters",
        "Clusters",
        "Gaussian clusters with their centres on a circle.",
        Group.GENERATORS,
        generators.clusters,
        (
            _points(24),
            Parameter("k", "Clusters", 3, 1, 1_000),
            Parameter("spread", "Spread", 0.2, 0, 10),
            _SEED,
        ),
    ),
    Example(
        "near-collinear",
        "Nearly collinear",
        "Points close to one line, yet with as many labelings as any others.",
        Group.GENERATORS,
        generators.near_collinear,
        (_points(12), Parameter("noise", "Distance from the line", 0.05, 0, 10), _SEED),
    ),
    Example(
        "circle-inner",
        "Circle with inner points",
        "A circle around a few random points.",
        Group.GENERATORS,
        generators.circle_with_inner,
        (
            Parameter("m", "Points on the circle", 12, 0, MAX_ROWS // 2),
            Parameter("inner", "Points inside", 3, 0, MAX_ROWS // 2),
            Parameter("radius", "Reach of the inner points", 0.6, 0, 1),
            _SEED,
        ),
    ),
    Example(
        "moons",
        "Two moons",
        "An upper and a lower moon, which no line separates. The smooth class follows their curve.",
        Group.GENERATORS,
        moons,
        (_points(600, 1_000_000), Parameter("noise", "Noise", 0.1, 0, 10), _SEED),
    ),
)

_PAPER = (
    Example(
        "figure1",
        "Figure 1: thresholds",
        "Negatives, then positives: binary search finds the boundary.",
        Group.PAPER,
        constructions.figure1,
        (_points(15),),
    ),
    Example(
        "figure2a",
        "Figure 2(a): the circle",
        "Answer Negative every time: any point could be the only positive, so all are asked.",
        Group.PAPER,
        generators.circle,
        (_points(8),),
    ),
    Example(
        "sphere",
        "Figure 2(b): the sphere",
        "With the pole positive and the equator negative, the classes are balanced, "
        "and still every point of the equator is asked.",
        Group.PAPER,
        constructions.sphere,
        (Parameter("m", "Points on the equator", 8, 1, MAX_ROWS // 2),),
    ),
    Example(
        "claim2",
        "Claim 2: no strategy helps",
        "Exactly d of the m points are positive, and every order of asking costs the same.",
        Group.PAPER,
        constructions.claim2,
        (Parameter("m", "Points", 8, 1, 10_000), Parameter("d", "Positives", 2, 1, 10_000)),
    ),
    Example(
        "claim4",
        "Claim 4: greedy fooled, equal weights",
        "Greedy trims rows, where it could find the column first. That costs it more queries once "
        "there are many rows and columns. Of queries that tie, the tempting ones are listed first. "
        "At some sizes greedy loses even with its best ties.",
        Group.PAPER,
        constructions.claim4,
        (
            Parameter("n", "Hypotheses", 16, 4, MAX_ROWS),
            Parameter("k", "Columns, a divisor of n", 4, 2, MAX_ROWS),
        ),
    ),
    Example(
        "claim5",
        "Claim 5: greedy fooled, unequal weights",
        "Two queries settle the likeliest hypothesis, but greedy spends n. It is fooled only by "
        "unlucky ties, so the tempting queries are listed first.",
        Group.PAPER,
        constructions.claim5,
        (Parameter("n", "Levels", 4, 2, 200),),
    ),
)

_DATA = (
    Example(
        "digits",
        "Digits 1 and 7",
        "Pictures of handwritten digits to label by eye, placed by two principal components.",
        Group.DATA,
        digits.ones_and_sevens,
    ),
    Example(
        "digits64",
        "Digits 3 and 8",
        "Pictures of handwritten digits, with all 64 pixels as features.",
        Group.DATA,
        digits.threes_and_eights,
    ),
    Example(
        "digits10",
        "All ten digits",
        "Pictures of handwritten digits in ten classes, for the smooth class.",
        Group.DATA,
        digits.all_digits,
    ),
)

_GALLERY = tuple(
    Example(hard.name, hard.title, hard.description, Group.GALLERY, hard.pool) for hard in gallery()
)

EXAMPLES = {example.name: example for example in (*_GENERATORS, *_PAPER, *_DATA, *_GALLERY)}
"""In the order in which they are listed."""


def is_example(text: str) -> bool:
    """Whether a ``POOL`` argument names an example rather than a file."""
    return text.strip().casefold().startswith(PREFIX)


def example_pool(spec: str) -> Pool:
    """Make one of the example pools, which ``algui examples`` lists.

    Parameters
    ----------
    spec : str
        The example's name and any of its parameters, such as ``"circle,m=16"``. It may start
        with ``example:``, as it does in a command.

    Returns
    -------
    Pool
        The same pool on every call.

    Raises
    ------
    InputError
        If there is no such example or parameter, or a value is out of range.

    Examples
    --------
    >>> len(example_pool("circle,m=16"))
    16
    """
    name, *settings = (part.strip() for part in _bare(spec).split(","))
    if name not in EXAMPLES:
        raise unknown("example", name, EXAMPLES)
    example = EXAMPLES[name]
    given: dict[str, Number | str] = {}
    for setting in filter(None, settings):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(
                f"In the example {name}, {setting!r} is not name=value. "
                f"Write it as in {example.spec()}."
            )
        if key in given:
            raise InputError(f"In the example {name}, {key} is given twice.")
        given[key] = value
    return example.pool(**given)


def _bare(spec: str) -> str:
    return spec.strip().casefold().removeprefix(PREFIX)
