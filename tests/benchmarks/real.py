"""The smooth class on real data, beside its peers.

    python -m tests.benchmarks.real FOLDER [PART ...] [--seeds 5] [--jobs NAME,NAME]

FOLDER holds penguins.csv, titanic.csv, data_banknote_authentication.txt, yelp_labelled.txt,
sms.tsv, clinc_travel.csv and banking77_test.csv. The pictures come from Debian's package
dataset-fashion-mnist. Encoded rows and the peers' runs are kept in the --cache folder: the first
run takes about half an hour to make them. algui's own results are never cached.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
import platformdirs
from threadpoolctl import threadpool_limits

from algui import Pool, Session
from tests.benchmarks import real_speed
from tests.benchmarks.measure import markdown
from tests.benchmarks.real_jobs import FURTHER, MAIN, load_job
from tests.benchmarks.real_peers import best_peer, score

CERTIFIED = MAIN[:8]
FLIPPED = 0.05


def wrong_shares(job, seed, names=None):
    """The share of wrong rows after each answer. Given ``names``, they serve as hints."""
    session = Session(
        job.pool,
        classes=names or job.classes,
        hypotheses="smooth",
        hints=names is not None,
        budget=job.budget,
        seed=seed,
    )
    wrong = []
    while (row := session.next_query()) is not None:
        session.answer(row, int(job.truth[row]))
        wrong.append(np.mean(session.predictions != job.truth))
    return wrong


def plain_score(job, seed):
    return 100 * score(wrong_shares(job, seed))


def hinted_score(job, seed, kind):
    names = {
        "true": job.classes,
        "meaningless": [f"class {number}" for number in range(len(job.classes))],
        "shuffled": np.random.default_rng(seed).permutation(job.classes).tolist(),
    }[kind]
    return 100 * score(wrong_shares(job, seed, names))


def certify(pool, truth, seed):
    """The answers until 95% is certified, and the accuracy that the labels then have."""
    classes = range(truth.max() + 1)
    session = Session(pool, classes=classes, accuracy=0.95, hints=False, seed=seed)
    while (row := session.next_query()) is not None:
        session.answer(row, int(truth[row]))
    assert session.certificate is not None
    return len(session.answers), np.mean(session.predictions == truth)


def certify_job(job, seed):
    return certify(job.pool, job.truth, seed)


def certify_clusters(seed):
    rng = np.random.default_rng(seed)
    truth = rng.integers(6, size=20_000)
    return certify(Pool(10 * np.eye(10)[truth] + rng.normal(size=(len(truth), 10))), truth, seed)


def slips_found(job, seed):
    """Of the flipped answers, how many are in the worst-ranked tenth, and how many there are."""
    rng, classes = np.random.default_rng(seed), len(job.classes)
    turns = rng.choice(job.budget, round(FLIPPED * job.budget), replace=False)
    session = Session(job.pool, classes=range(classes), hints=False, budget=job.budget, seed=seed)
    slips = set()
    for turn in range(job.budget):
        row = session.next_query()
        shift = rng.integers(1, classes) if turn in turns else 0
        session.answer(row, int(job.truth[row] + shift) % classes)
        slips |= {row} if shift else set()
    return len(slips.intersection(session.doubtful_answers()[: job.budget // 10])), len(slips)


_job = cache(load_job)


def _on_job(work, where, seed):
    return work(_job(*where), seed)


class Benchmark:
    """Each part prints its details, and returns rows of (measure, result, target, aim)."""

    def __init__(self, options, workers):
        self.options, self.workers, self.seeds = options, workers, range(options.seeds)
        self.scores = cache(partial(self.each_seed, plain_score))

    def chosen(self, names):
        return [name for name in names if name in (self.options.jobs or names)]

    def each_seed(self, work, name):
        where = name, self.options.folder, self.options.cache
        _job(*where)  # Encoded once, before the workers want it.
        return np.array(list(self.workers.map(partial(_on_job, work, where), self.seeds)))

    def ratios(self, names):
        table, ratios = [], {}
        for name in self.chosen(names):
            job, ours = _job(name, self.options.folder, self.options.cache), self.scores(name)
            theirs, peer = best_peer(job, self.seeds, self.options.cache)
            theirs = 100 * np.array(theirs)
            ratios[name] = ours.mean() / theirs.mean()
            sizes = f"{len(job.pool):,}", len(job.classes), job.budget
            verdict = f"{ratios[name]:.2f}" + " (a loss)" * bool(ratios[name] > 1)
            table.append([name, *sizes, spread(ours), spread(theirs), verdict, peer])
        header = ["Job", "Rows", "Classes", "Answers", "algui, % wrong", "Best peer", "Ratio"]
        show([*header, "That peer"], table)
        return ratios

    def wrong(self):
        ratios = self.ratios(MAIN)
        worst = max(ratios, key=ratios.get)
        return [
            (f"Wrong rows over the best peer's, {len(ratios)} jobs", mean_of(ratios), 0.7, 0.5),
            (f"The same on the worst job, {worst}", ratios[worst], 1.15, 1),
        ]

    def further(self):
        ratios = self.ratios(FURTHER)
        return [(f"The same mean on {len(ratios)} further jobs", mean_of(ratios), 0.9, 0.7)]

    def certify(self):
        runs = {name: self.each_seed(certify_job, name) for name in self.chosen(CERTIFIED)}
        show_certified(runs)
        total = sum(run[:, 0].mean() for run in runs.values())
        return [(f"Answers to certify 95%, summed over {len(runs)} jobs", total, 2000, 1600)]

    def clusters(self):
        runs = np.array(list(self.workers.map(certify_clusters, self.seeds)))
        show_certified({"six clusters": runs})
        return [("Answers to certify 95% of six distant clusters", runs[:, 0].mean(), 150, 100)]

    def slips(self):
        runs = {name: self.each_seed(slips_found, name) for name in ("digits", "travel")}
        missed = {name: 100 - 100 * run[:, 0].sum() / run[:, 1].sum() for name, run in runs.items()}
        measure = "% of slips outside the worst-ranked tenth, "
        return [(measure + name, share, 10, None) for name, share in missed.items()]

    def hints(self):
        targets = {"true": 0.8, "meaningless": 1.1, "shuffled": 1.1}
        runs = {k: self.each_seed(partial(hinted_score, kind=k), "banking") for k in targets}
        plain = self.scores("banking")
        show(["Names", "% wrong"], [[k, spread(v)] for k, v in ({"none": plain} | runs).items()])
        measure = "Wrong rows on banking with {} names over those without"
        return [
            (measure.format(kind), runs[kind].mean() / plain.mean(), target, None)
            for kind, target in targets.items()
        ]

    def step(self):
        return real_speed.step(self.seeds, show)

    def growth(self):
        return real_speed.growth(show)


PARTS = ("wrong", "further", "certify", "clusters", "slips", "hints", "step", "growth")


def mean_of(ratios):
    """The geometric mean."""
    return np.exp(np.mean(np.log(list(ratios.values()))))


def spread(values):
    """The mean, and its standard error over the seeds."""
    error = np.std(values) / np.sqrt(max(1, len(values) - 1))
    return f"{np.mean(values):.2f} ± {error:.2f}"


def show(header, table):
    print(markdown(header, table), end="\n\n", flush=True)


def show_certified(runs):
    table = [
        [
            name,
            f"{answers.mean():.0f}",
            f"{answers.min():.0f} to {answers.max():.0f}",
            f"{min(right):.1%}",
            f"{np.sum(right < 0.95)} of {len(right)}",
        ]
        for name, (answers, right) in ((name, run.T) for name, run in runs.items())
    ]
    header = ["Job", "Answers to certify 95%", "Range", "Lowest true accuracy"]
    show([*header, "False certificates"], table)


def summary_line(measure, result, target, aim):
    reached = "missed" if result > target else "aim met" if aim and result <= aim else "target met"
    return [
        measure,
        f"{result:,.0f}" if result > 50 else f"{result:.2f}",
        target,
        aim or "",
        reached,
    ]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--jobs", type=lambda names: names.split(","), help="only these")
    parser.add_argument("--workers", type=int, help="processes; by default one for each core")
    parser.add_argument("--cache", type=Path, default=platformdirs.user_cache_path("algui-real"))
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS) | set(options.jobs or ()) - {*MAIN, *FURTHER}:
        parser.error(f"There is no part or job called {min(unknown)}.")
    start, results = time.monotonic(), []
    with ProcessPoolExecutor(
        options.workers, initializer=threadpool_limits, initargs=[1]
    ) as workers:
        benchmark = Benchmark(options, workers)
        for part in options.parts or PARTS:
            results += getattr(benchmark, part)()
    lines = [summary_line(*row) for row in results]
    shown = 2 if options.jobs else None  # The targets are for all the jobs together.
    show(["Measure", "Result", "At most", "Aim", ""][:shown], [line[:shown] for line in lines])
    print(f"{options.seeds} seeds, {time.monotonic() - start:.0f} seconds.")


if __name__ == "__main__":
    main()
