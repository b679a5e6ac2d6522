import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from algui import InputError, Session
from algui.lab.examples import EXAMPLES, example_pool, is_example
from algui.pools.pool import Shape
from algui.session.state import State


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_has_a_query_and_reads_back_from_its_spec(name):
    example = EXAMPLES[name]
    pool = example.pool()
    assert pool.about.name
    assert pool.about.note
    assert Session(pool).next_query() is not None
    assert np.array_equal(example_pool(example.spec()).coordinates, pool.coordinates)


@pytest.mark.parametrize(
    ("spec", "points", "labelings"),
    [
        ("example:line,m=9", 9, 18),
        ("example:circle,m=16", 16, 242),
        ("example:square,m=40,seed=3", 40, 1562),
        ("example:grid,n=4", 16, 174),
        ("example:rings,m=13,k=3", 13, 158),
        ("example:clusters,m=20", 20, 382),
        ("example:near-collinear,m=10,noise=1e-6", 10, 92),
        ("example:near-collinear,m=10,noise=0", 10, 20),
        ("example:circle-inner,m=8,inner=2", 10, 92),
        ("example:circle,m=1", 1, 2),
        ("example:rings,m=0", 0, 1),
    ],
)
def test_generators_have_the_known_numbers_of_labelings(spec, points, labelings):
    pool = example_pool(spec)
    assert (len(pool.points), State(pool).space.size) == (points, labelings)


def test_shapes():
    assert example_pool("circle").about.shape is Shape.CIRCLE
    assert example_pool("line").about.shape is Shape.LINE
    assert example_pool("circle-inner").about.shape is Shape.PLANE


def test_a_huge_circle_is_in_strictly_convex_position():
    points = EXAMPLES["circle"].make(m=1_000_000).coordinates
    for middle in np.random.default_rng(0).integers(1, len(points) - 1, 500):
        (ax, ay), (bx, by), (cx, cy) = (
            map(Fraction, map(repr, point)) for point in points[middle - 1 : middle + 2].tolist()
        )
        assert (bx - ax) * (cy - ay) > (by - ay) * (cx - ax)


def test_the_seed_decides_the_points():
    first, again, other = (example_pool(f"square,seed={seed}").coordinates for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    "spec", ["example:circle,m=1000", " Example: Circle , M = 1e3 ,", "circle,m=1_000"]
)
def test_specs_as_people_type_them(spec):
    assert len(example_pool(spec)) == 1000


def test_a_file_name_is_no_example():
    assert is_example("EXAMPLE:circle")
    assert not is_example("example.csv")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("example:cirlce", "Did you mean circle"),
        ("example:", "Choose from: line, circle"),
        ("example:circle,n=3", "no parameter 'n'. It takes m"),
        ("example:circle,self=3", "no parameter 'self'"),
        ("example:digits,m=3", "It takes none"),
        ("example:circle,16", "'16' is not name=value. Write it as in example:circle,m=12"),
        ("example:square,m=1,000", "'000' is not name=value"),
        ("example:circle,m=3,m=4", "m is given twice"),
        ("example:circle,m=2.5", "circle, m must be a whole number from 0 to 5,000,000"),
        ("example:circle,m=-1", "whole number"),
        ("example:circle,m=many", "not 'many'"),
        ("example:square,m=1e12", "0 to 5,000,000"),
        ("example:clusters,spread=nan", "spread must be a number"),
    ],
)
def test_a_bad_spec_names_the_cause(spec, message):
    with pytest.raises(InputError, match=message):
        example_pool(spec)


def test_examples_load_from_a_checkout_that_is_not_installed():
    # Without site, the editable install and its map to the resources are not loaded.
    script = f"import sys; sys.path += {sys.path!r}; import algui; algui.example_pool('digits')"
    done = subprocess.run([sys.executable, "-S", "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
