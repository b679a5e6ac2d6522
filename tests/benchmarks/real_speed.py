"""The smooth class's time and memory on large pools. Each run has a process of its own."""

import json
import sys
import time

import numpy as np
from threadpoolctl import threadpool_limits

from tests.benchmarks.measure import cost

CLASSES = 10
STEPS = 64
"""So many steps hold at least one of those in which algui learns from scratch."""
PEER_STEPS = 3


def step(seeds, show):
    """The mean step on 100,000 x 384, against scikit-activeml's margin sampling."""
    table, results, peaks = [], [], []
    for answers in (100, 1000):
        ours, _, peak = _apart("algui_steps", answers, len(seeds))
        theirs, _, their_peak = _apart("peer_steps", answers, len(seeds))
        times = [f"{1000 * seconds:.0f}" for seconds in (ours, theirs)]
        table.append([answers, *times, f"{peak:,.0f}", f"{their_peak:,.0f}"])
        measure = f"Mean step on 100,000 x 384 over the peer's, after {answers:,} answers"
        results.append((measure, ours / theirs, 1, 0.5))
        peaks.append(peak)
    show(["Answers", "algui, ms", "scikit-activeml, ms", "algui, MB", "scikit-activeml, MB"], table)
    return [*results, ("Peak memory in MB on 100,000 x 384", max(peaks), 2000, 1000)]


def growth(show):
    """A whole run of 100 answers, with every row's label, at two sizes."""
    runs = {rows: _apart("whole_run", rows) for rows in (100_000, 1_000_000)}
    table = [[f"{rows:,}", f"{run[0]:.1f}", f"{run[2]:,.0f}"] for rows, run in runs.items()]
    show(["Rows of 20 columns", "Seconds", "MB"], table)
    small, large = runs.values()
    return [
        ("Time at 1,000,000 rows over that at 100,000", large[0] / small[0], 12, None),
        ("Memory likewise", large[2] / small[2], 12, None),
    ]


def _apart(function, *arguments):
    output, seconds, peak = cost("-m", __name__, function, *map(str, arguments))
    return json.loads(output), seconds, peak


def _clouds(rows, columns):
    """Classes that overlap, so that no learner is ever done."""
    rng = np.random.default_rng(0)
    truth, points = rng.integers(CLASSES, size=rows), rng.normal(size=(rows, columns))
    points[np.arange(rows), truth] += 4
    return points, truth


def _first_rows(truth, answers, seed):
    return np.random.default_rng(seed).choice(len(truth), answers, replace=False).tolist()


def _session(pool, seed):
    from algui import Session

    return Session(pool, classes=range(CLASSES), budget=len(pool), seed=seed)


def algui_steps(answers, seeds):
    from algui import Pool

    points, truth = _clouds(100_000, 384)
    pool, seconds = Pool(points), 0
    del points
    for seed in range(seeds):
        session = _session(pool, seed)
        for row in _first_rows(truth, answers, seed):
            session.answer(row, int(truth[row]))
        row, start = session.next_query(), time.process_time()
        for _ in range(STEPS):
            session.answer(row, int(truth[row]))
            row = session.next_query()
        seconds += time.process_time() - start
    assert np.mean(session.predictions == truth) > 2 / CLASSES  # Their memory counts too.
    return seconds / seeds / STEPS


def peer_steps(answers, seeds):
    from skactiveml.classifier import SklearnClassifier
    from skactiveml.pool import UncertaintySampling
    from sklearn.linear_model import LogisticRegression

    points, truth = _clouds(100_000, 384)
    model = SklearnClassifier(LogisticRegression(), classes=range(CLASSES))
    seconds = 0
    for seed in range(seeds):
        labels, given = np.full(len(truth), np.nan), _first_rows(truth, answers, seed)
        labels[given] = truth[given]
        sampler = UncertaintySampling(method="margin_sampling", random_state=seed)
        start = time.process_time()
        for _ in range(PEER_STEPS):
            row = sampler.query(points, labels, model)
            labels[row] = truth[row]
        seconds += time.process_time() - start
    return seconds / seeds / PEER_STEPS


def whole_run(rows):
    import sklearn.neighbors  # noqa: F401  The time of imports would flatter the ratio.

    from algui import Pool

    points, truth = _clouds(rows, 20)
    start = time.process_time()
    session = _session(Pool(points), 0)
    for _ in range(100):
        row = session.next_query()
        session.answer(row, int(truth[row]))
    assert np.mean(session.predictions == truth) > 2 / CLASSES
    return time.process_time() - start


if __name__ == "__main__":
    with threadpool_limits(1):
        print(globals()[sys.argv[1]](*map(int, sys.argv[2:])))
