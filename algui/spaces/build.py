"""Chooses the kind of version space that suits a pool and its settings."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from algui.errors import InputError, TooLargeError
from algui.geometry.halfspaces import halfspace_labelings, most_points
from algui.pools.labelings import Table, exact_weights
from algui.pools.pool import Pool
from algui.spaces.base import AnySpace
from algui.spaces.estimated import EstimatedFamily, EstimatedSpace
from algui.spaces.plane import PlaneFamily, PlaneSpace
from algui.spaces.priors import by_margin, by_volume
from algui.spaces.table import TableFamily, TableSpace
from algui.spaces.thresholds import ThresholdFamily, ThresholdSpace

HYPOTHESES = ("linear", "thresholds", "table")
PRIORS = ("uniform", "volume", "margin")

Prior = str | tuple[Fraction, ...]
"""One of ``PRIORS``, or a weight for each labeling in the order of ``labelings()``."""


def hypotheses_of(pool: Pool, hypotheses: str | None) -> str:
    """The hypothesis class to use: the one asked for, or else the pool's own."""
    return hypotheses or pool.about.hypotheses or ("linear" if pool.table is None else "table")


def prior_of(pool: Pool, prior: Prior | None) -> Prior:
    """The prior to use: the one asked for, or else a table's weights or the pool's default."""
    if prior is not None:
        return prior
    if pool.table is not None and len(set(pool.table.weights.tolist())) > 1:
        return tuple(map(Fraction, pool.table.weights.tolist()))
    return pool.about.prior or ("uniform" if len(pool.columns) <= 2 else "volume")


def version_space(
    pool: Pool,
    *,
    hypotheses: str | None = None,
    prior: Prior | None = None,
    error_rate: float = 0.0,
    seed: int = 0,
    prove: bool = False,
) -> AnySpace:
    """The version space before any answer. ``prove`` makes an estimated space infer labels too."""
    hypotheses, prior = hypotheses_of(pool, hypotheses), prior_of(pool, prior)
    if pool.table is None and hypotheses == "table":
        raise InputError("This pool holds points, not a table of hypotheses.")
    if pool.table is not None and hypotheses != "table":
        raise InputError(f"A table of hypotheses has no geometry, so it cannot use {hypotheses!r}.")
    columns = len(pool.columns)
    if hypotheses == "linear" and columns <= 2 and prior == "uniform":
        return PlaneSpace(PlaneFamily(pool, error_rate=error_rate, seed=seed))
    if hypotheses == "thresholds" and prior == "uniform":
        return ThresholdSpace(ThresholdFamily(pool, error_rate=error_rate, seed=seed))
    if hypotheses == "linear" and columns > 2 and prior == "volume" and not _listable(pool):
        return EstimatedSpace(EstimatedFamily(pool, error_rate=error_rate, seed=seed, prove=prove))
    table = _weighted(pool, hypotheses, prior, seed)
    linear = hypotheses != "table"
    return TableSpace(TableFamily(pool, table, linear=linear, error_rate=error_rate, seed=seed))


def _listable(pool: Pool) -> bool:
    return len(pool.points) <= most_points(len(pool.columns))


def _enumerated(pool: Pool, hypotheses: str) -> Table:
    if pool.table is not None:
        return pool.table
    points, columns = pool.points.shape
    if hypotheses == "thresholds" or columns <= 2:
        try:
            return version_space(pool, hypotheses=hypotheses, prior="uniform").table()
        except TooLargeError as error:
            raise TooLargeError(
                f"{error} The uniform prior can label a pool of any size."
            ) from None
    TooLargeError.check(
        points,
        most_points(columns),
        f"points to list their labelings in {columns:,} columns",
        "Use fewer points or columns. The volume prior can label a pool without listing them.",
    )
    return Table.uniform(halfspace_labelings(pool.points))


def _weighted(pool: Pool, hypotheses: str, prior: Prior, seed: int) -> Table:
    table = _enumerated(pool, hypotheses)
    if not isinstance(prior, str):
        return replace(table, weights=exact_weights(prior, len(table)))
    if prior != "uniform" and pool.table is not None:
        raise InputError(f"A table of hypotheses has no geometry, so it has no {prior} prior.")
    if prior == "uniform" or len(pool.points) < 2:
        return replace(table, weights=np.ones(len(table), np.int64))
    matrix = table.matrix
    if hypotheses == "thresholds":
        # Thresholds are half of the lines' labelings, and the priors need all of those.
        matrix = np.vstack([matrix, ~matrix[1:-1]])
    whole = (
        by_margin(pool.points, matrix)
        if prior == "margin"
        else by_volume(pool.points, matrix, seed)
    )
    return replace(table, weights=whole.weights[: len(table)], exact=whole.exact)
