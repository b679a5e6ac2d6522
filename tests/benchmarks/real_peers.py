"""The peers on real data: margin sampling with scikit-learn's models, in up to six set-ups."""

import hashlib
import warnings
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from tests.benchmarks.real_jobs import cached

MODELS = {
    "logistic, C=10": partial(LogisticRegression, C=10, tol=1e-3),
    "logistic, C=300": partial(LogisticRegression, C=300, tol=1e-3),
    "RBF SVM": partial(SVC, C=10, gamma=0.5),
}
MOST_COLUMNS_FOR_SVM = 64
MOST_CLASSES_TO_REFIT_ALWAYS = 30


def score(wrong):
    """A run's mean share of wrong rows, without the first tenth of its answers."""
    return float(np.mean(wrong[len(wrong) // 10 :]))


def best_peer(job, seeds, cache):
    """The set-up with the least mean score, chosen with hindsight: its scores and its name."""
    rows = job.coordinates - job.coordinates.mean(axis=0)
    rows /= np.sqrt(rows.var(axis=0).sum())
    folder = cache / "peers" / f"{job.name}-{hashlib.sha256(rows.tobytes()).hexdigest()[:8]}"
    results = {}
    for number, model in enumerate(MODELS):
        if model == "RBF SVM" and rows.shape[1] > MOST_COLUMNS_FOR_SVM:
            continue
        for start in ("random", "typical"):
            run = partial(margin_sampling, job, rows, model, start, folder)
            runs = [cached(folder / f"{number}-{start}-{s}", partial(run, s)) for s in seeds]
            results[f"{model}, {start} start"] = [score(wrong) for wrong in runs]
    best = min(results, key=lambda name: np.mean(results[name]))
    return results[best], best


def margin_sampling(job, rows, model, start, folder, seed):
    """The share of wrong rows after each answer. An answered row counts as right."""
    truth, classes = job.truth, len(job.classes)
    opening = []
    if start == "typical":
        opening = cached(folder / f"typical-{seed}", partial(_typical, rows, 2 * classes, seed))
    margins = np.random.default_rng(seed).random(len(rows))
    asked, wrong = [], []
    for step in range(job.budget):
        margins[asked] = np.inf
        asked.append(opening[step] if step < len(opening) else int(np.argmin(margins)))
        if np.ptp(truth[asked]) == 0:
            guess = np.full(len(rows), truth[asked[0]])
        elif classes <= MOST_CLASSES_TO_REFIT_ALWAYS or step < 5 or step % 5 == 0:
            guess, margins = _fit_and_judge(MODELS[model](), rows, asked, truth[asked])
        guess[asked] = truth[asked]
        wrong.append(np.mean(guess != truth))
    return wrong


def _typical(rows, count, seed):
    from skactiveml.pool import TypiClust

    unlabeled = np.full(len(rows), np.nan)
    return TypiClust(random_state=seed).query(rows, unlabeled, batch_size=count).tolist()


def _fit_and_judge(model, rows, asked, labels):
    """Each row's class, and the gap between its two best classes."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        model.fit(rows[asked], labels)
    scores = model.decision_function(rows) if isinstance(model, SVC) else model.predict_proba(rows)
    if scores.ndim == 1:
        scores = np.column_stack([-scores, scores])
    two_best = np.partition(scores, -2, axis=1)[:, -2:]
    return model.classes_[scores.argmax(axis=1)], two_best[:, 1] - two_best[:, 0]
