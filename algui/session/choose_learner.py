"""Chooses the learner that serves a pool and its settings."""

from functools import partial
from weakref import WeakValueDictionary

import numpy as np

from algui.arrays import Floats
from algui.errors import InputError
from algui.learners.base import Learner
from algui.learners.exact import ExactLearner
from algui.pools.kinds import ColumnKind
from algui.pools.pool import Pool
from algui.session.settings import SMOOTH, Settings
from algui.spaces.base import AnySpace
from algui.spaces.build import hypotheses_of, version_space

FALLBACK_ERROR_RATE = 0.1
"""Answers that conflict still get a best guess: that of tolerant mode at this rate."""

_NUMBERS = (ColumnKind.NUMBER, ColumnKind.VECTOR)

Hints = tuple[tuple[str, bytes], ...]
"""Pairs of a class's name and its place among the pool's coordinates, as little-endian float32."""

# States that can share a learner's start do so, and with it all the work that it has cached.
_spaces: WeakValueDictionary[tuple[object, ...], AnySpace] = WeakValueDictionary()
_smooth_learners: WeakValueDictionary[tuple[object, ...], Learner] = WeakValueDictionary()


def hypotheses_in_force(pool: Pool, settings: Settings) -> str:
    """The class that the settings or the pool name, or else the one that suits them."""
    usual = hypotheses_of(pool, settings.hypotheses)
    chosen = settings.hypotheses or pool.about.hypotheses or usual == "table"
    needs_smooth = (
        settings.accuracy is not None
        or len(settings.classes_of(pool)) != 2
        or any(part.kind not in _NUMBERS for part in (pool.encoding.parts if pool.encoding else ()))
    )
    return SMOOTH if needs_smooth and not chosen else usual


def first_learner(pool: Pool, settings: Settings, hints: Hints) -> Learner:
    """The learner before any answer; an ``InputError`` if the settings do not go together."""
    hypotheses, classes = hypotheses_in_force(pool, settings), settings.classes_of(pool)
    # A function of the user's own picks in the strategy's place.
    strategy = settings.strategy if isinstance(settings.strategy, str) else "greedy"
    if hypotheses == SMOOTH:
        return _smooth(pool, settings, strategy, hints if settings.hints else ())
    if len(classes) != 2:
        raise InputError(
            f"The hypothesis class {hypotheses!r} tells exactly two classes apart, and there "
            f"{'is' if len(classes) == 1 else 'are'} {len(classes)}. The smooth class takes any "
            "number (--hypotheses smooth)."
        )
    build = partial(
        version_space, pool, hypotheses=hypotheses, prior=settings.prior, seed=settings.seed
    )
    key = (pool, hypotheses, settings.prior, settings.seed, settings.error_rate, settings.prove)
    space = _spaces.get(key) or _spaces.setdefault(
        key, build(error_rate=settings.error_rate, prove=settings.prove)
    )
    return ExactLearner(space, strategy, partial(build, error_rate=FALLBACK_ERROR_RATE))


def _smooth(pool: Pool, settings: Settings, strategy: str, hints: Hints) -> Learner:
    from algui.learners.smooth import STRATEGIES, smooth_learner

    if not pool.has_geometry:
        raise InputError("A table of hypotheses has no geometry, so it cannot use 'smooth'.")
    line_only = settings.line_options() + [f"The strategy {strategy}"] * (
        strategy not in STRATEGIES
    )
    if line_only:
        raise InputError(
            f"{line_only[0]} needs a line, and this run uses the smooth class. Leave it out, or "
            "choose a line between two classes (--hypotheses linear)."
        )
    known = dict(hints)
    meanings = tuple(known.get(name) for name in settings.classes_of(pool))
    key = (pool, meanings, strategy, settings.seed)
    if (learner := _smooth_learners.get(key)) is None:
        learner = _smooth_learners[key] = smooth_learner(
            pool,
            classes=len(meanings),
            hints=_hint_matrix(meanings, len(pool.columns)),
            strategy=strategy,
            seed=settings.seed,
        )
    return learner


def _hint_matrix(meanings: tuple[bytes | None, ...], width: int) -> Floats | None:
    if not any(meanings):
        return None
    unknown = np.full(width, np.nan)
    return np.array([np.frombuffer(m, "<f4") if m else unknown for m in meanings], np.float64)
