"""The choices that shape a run."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from numbers import Integral, Real

from algui.errors import InputError, TooLargeError
from algui.pools.pool import Pool
from algui.search.own_strategy import OwnStrategy
from algui.search.strategies import STRATEGIES
from algui.spaces import build
from algui.spaces.build import PRIORS, Prior

SMOOTH = "smooth"
HYPOTHESES = (*build.HYPOTHESES, SMOOTH)
MAX_CLASSES = 200


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Always valid. None means the pool's default, or no such stopping rule."""

    strategy: str | OwnStrategy = "greedy"
    hypotheses: str | None = None
    prior: Prior | None = None
    error_rate: float = 0.0
    budget: int | None = None
    within: int | None = None
    confidence: float | None = None
    prove: bool = False
    seed: int = 0
    classes: tuple[str, ...] | None = None
    accuracy: float | None = None
    hints: bool = True

    def __post_init__(self) -> None:
        if not callable(self.strategy):
            _check_choice("strategy", self.strategy, STRATEGIES)
        if self.classes is not None:
            object.__setattr__(self, "classes", class_names(self.classes))
        if self.hypotheses is not None:
            _check_choice("hypothesis class", self.hypotheses, HYPOTHESES)
        if isinstance(self.prior, str):
            _check_choice("prior", self.prior, PRIORS)
        for name in ("budget", "within", "seed"):
            value = getattr(self, name)
            if value is None and name != "seed":
                continue
            if not isinstance(value, Integral) or int(value) < 0:
                raise InputError(f"{name} must be a whole number, 0 or more, not {value!r}.")
            object.__setattr__(self, name, int(value))
        for name in ("prove", "hints"):
            if (value := getattr(self, name)) not in (True, False):
                raise InputError(f"{name} is True or False, not {value!r}.")
            object.__setattr__(self, name, bool(value))
        if not _is_real(self.error_rate) or not 0 <= self.error_rate < 0.5:
            raise InputError(
                f"The error rate must be at least 0 and below 0.5, not {self.error_rate!r}."
            )
        object.__setattr__(self, "error_rate", float(self.error_rate))
        for name in ("confidence", "accuracy"):
            if (value := getattr(self, name)) is None:
                continue
            if not _is_real(value) or not 0 < value <= 1:
                raise InputError(
                    f"The {name} must be above 0 and at most 1, not {value!r}. For 95%, give 0.95."
                )
            object.__setattr__(self, name, float(value))
        if self.error_rate and (self.within is not None or self.prove):
            raise InputError(
                "Tolerant mode rules no labeling out, so it can neither prove labels nor stop "
                "within a number of rows. Use a budget or a confidence."
            )

    def classes_of(self, pool: Pool) -> tuple[str, ...]:
        """The names of the classes: these settings', or else the pool's own."""
        return pool.about.classes if self.classes is None else self.classes

    def line_options(self) -> list[str]:
        """The options in use that the smooth class cannot serve, as a message names them."""
        options = {
            "A prior (--prior, --weights)": self.prior is not None,
            "Tolerant mode (--error-rate)": self.error_rate > 0,
            "Stopping within a number of rows (--within)": self.within is not None,
            "Proving labels (--prove)": self.prove,
        }
        return [name for name, used in options.items() if used]


def class_names(names: Iterable[object]) -> tuple[str, ...]:
    """Check and trim the names of the classes."""
    if isinstance(names, str | set | frozenset) or not isinstance(names, Iterable):
        raise InputError(f"The classes are a list of names, not {names!r}.")
    given = list(names)
    TooLargeError.check(len(given), MAX_CLASSES, "classes")
    seen: dict[str, str] = {}
    for place, name in enumerate(given):
        # An answer may be a class's index, so the class 1 in first place would be ambiguous.
        if not isinstance(name, str) and not (isinstance(name, Integral) and name == place):
            raise InputError(f"A class's name is a text: write {str(name)!r}, not {name}.")
        text = str(name).strip()
        if not text:
            raise InputError("A class needs a name.")
        if text.casefold() in seen:
            raise InputError(f"There is a class {seen[text.casefold()]!r} already.")
        seen[text.casefold()] = text
    return tuple(seen.values())


def _is_real(value: object) -> bool:
    return isinstance(value, Real)


def _check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"There is no {what} {value!r}. Choose from: {', '.join(choices)}.")
