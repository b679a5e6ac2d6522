import numpy as np
import pytest

from algui.pools.pool import Pool
from algui.spaces.frame import Frame
from algui.spaces.projection import SAMPLE, project


def test_the_frame_follows_its_definition():
    points = np.random.default_rng(0).normal(size=(70_000, 3)) * [1, 0, 500] + [3, 4, 1e6]
    scaled = points[:, [0, 2]] / np.ptp(points[:, [0, 2]], axis=0)
    scaled -= scaled.mean(axis=0)
    scaled /= np.sqrt((scaled**2).sum(axis=1).mean())
    assert np.allclose(Frame(points).lift(points), np.c_[scaled, np.full(len(points), 0.5)])


@pytest.mark.parametrize("unit", [1e-320, 1e-200, 1e200, 3e307])
def test_units_do_not_matter(unit):
    points = np.random.default_rng(1).integers(-5, 6, (30, 4)).astype(float)
    assert np.allclose(project(Pool(points * unit)).points, project(Pool(points)).points)


@pytest.mark.parametrize("rows", [200, 2 * SAMPLE])
def test_it_finds_the_plane_of_most_variance(rows):
    rng = np.random.default_rng(2)
    points = rng.normal(size=(rows, 2)) @ rng.normal(size=(2, 9)) + rng.normal(0, 0.2, (rows, 9))
    variances = np.linalg.svd(Frame(points).lift(points)[:, :-1], compute_uv=False) ** 2 / rows
    projection = project(Pool(points))
    assert projection.points.var(axis=0) == pytest.approx(variances[:2], rel=0.01)
    assert projection.shown == pytest.approx(variances[:2].sum(), rel=0.01)
    assert (project(Pool(points)).points == projection.points).all()


@pytest.mark.parametrize(
    "points", [np.empty((0, 3)), [[1, 2, 3]], [[1, 2, 3], [1, 5, 3]], [[1, None, 3]]]
)
def test_degenerate_pools_have_a_picture(points):
    pool = Pool(points)
    flat = project(pool).points
    assert flat.shape == (len(pool.points), 2)
    assert len(np.unique(flat[np.isfinite(flat[:, 0]), 0])) == len(flat)
