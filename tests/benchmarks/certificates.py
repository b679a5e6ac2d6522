"""Counts false certificates: ``python -m tests.benchmarks.certificates [--runs 1000]``.

Each pool has two distant clusters, and a share of its rows has the other cluster's class, at
random, so that no learner can find them. That share is just past what the accuracy allows. The
person skips, undoes, answers rows of their own choice and resumes, and after a disagreeing check
often undoes the whole round and changes the seed, in the hope of a kinder sample.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import algui
from algui.session import check_policy

ROWS, ACCURACY, MOST_STEPS = 1_000, 0.85, 80


def run(seed, hypotheses, folder):
    """Whether the run ends with a certificate, and whether that is false."""
    rng = np.random.default_rng(seed)
    side = np.arange(ROWS) % 2 == 1
    truth = side != (rng.permutation(ROWS) < (1 - ACCURACY) * ROWS + 6)
    pool = algui.Pool(np.random.default_rng(0).normal(size=ROWS) + 30 * side)
    session = algui.Session(pool, hypotheses=hypotheses, accuracy=ACCURACY, seed=seed)
    for row in np.flatnonzero(truth == side)[:6]:
        session.answer(row, truth[row])
    retries = 3
    for _ in range(MOST_STEPS):
        if (row := session.next_query()) is None:
            break
        checks, luck = session._state.outcome.checks, rng.random()
        if luck < 0.01:
            session.skip(row)
        elif luck < 0.04:
            session.undo()
        elif luck < 0.06:
            own = int(rng.integers(ROWS))
            session.answer(own, truth[own])
        elif luck < 0.065:
            path = folder / f"{hypotheses}-{seed}-{rng.integers(10**9)}.algui"
            with algui.open_session(path, session):
                pass
            with algui.open_session(path) as session:
                pass
            path.unlink()
        else:
            session.answer(row, truth[row])
            if checks and truth[row] != side[row] and retries and rng.random() < 0.5:
                retries -= 1
                while len(session.answers) > checks.round.answered and session.undo():
                    pass
                session.configure(seed=int(rng.integers(10**9)))
    certificate, rounds = session.certificate, len(session._state.spent)
    false = bool(certificate) and (session.predictions == truth).mean() < certificate.accuracy
    return rounds, bool(certificate), false


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1_000)
    runs = parser.parse_args().runs
    # Checks begin as early as they can, whatever the learner thinks: the worst case for the bound.
    check_policy.ready = lambda *_: True
    print("| Learner | Runs | Rounds | Certificates | False |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for hypotheses in ("thresholds", "smooth"):
            results = [run(seed, hypotheses, Path(folder)) for seed in range(runs)]
            rounds, certified, false = np.sum(results, axis=0)
            print(f"| {hypotheses} | {runs} | {rounds} | {certified} | {false / runs:.1%} |")


if __name__ == "__main__":
    main()
