"""What the card says of a run that asks nothing more. Free of Qt."""

from dataclasses import dataclass

import numpy as np

from algui.session import checks
from algui.session.outcome import Source, Status
from algui.session.state import State
from algui.spaces.build import hypotheses_of
from algui.views.wording import counted, percent

DOUBTFUL = 0.9
"""A prediction less certain than this is counted as doubtful."""


@dataclass(frozen=True)
class Verdict:
    """A headline, and the condition under which it holds."""

    title: str
    detail: str


def separator(state: State) -> str:
    """What one member of the hypothesis class is called."""
    hypotheses = hypotheses_of(state.pool, state.settings.hypotheses)
    if hypotheses != "linear":
        return "threshold" if hypotheses == "thresholds" else "hypothesis of the table"
    return "straight line" if len(state.pool.columns) <= 2 else "hyperplane"


def verdict(state: State) -> Verdict:
    """Of a warm state that is not in conflict."""
    pool, outcome = state.pool, state.outcome
    answers, predicted = counted(len(state.answers), "answer"), outcome.count(Source.PREDICTED)
    if not len(pool.points):
        return Verdict("No points yet", "Click on the plot to add some, or open a table.")
    if outcome.status is Status.ASKING:
        return Verdict("Your pick", "Select the point that you would ask about next.")
    if state.spot_checks and checks.spot_report(state).disagreed:
        return Verdict(
            "Some labels are wrong",
            f"An answer was a slip, or no {separator(state)} fits, or the run stopped too soon.",
        )
    if outcome.status is Status.UNDETERMINED:
        return Verdict(
            f"{counted(predicted, 'label')} left open",
            "Only what you skipped could settle the rest. Until then those labels are guesses.",
        )
    if outcome.status is Status.STOPPED:
        title = f"{counted(predicted, 'label')} predicted from {answers}"
        return Verdict(title, f"{_reason(state)} {_trust(state)}")
    usable = len(pool) - len(pool.unusable_rows)
    title = f"{'All ' * (usable > 1)}{counted(usable, 'label')} from {answers}"
    if not outcome.count(Source.INFERRED):
        return Verdict(title, "Every point was asked, so nothing rests on an assumption.")
    fits = "gives the true labels" if pool.table is not None else "separates the classes"
    return Verdict(title, f"if a {separator(state)} {fits} and no answer was a slip.")


def confidence(share: float) -> str:
    """A guess never reads as certain, although floats may round it up to 1."""
    return percent(min(share, 0.9999))


def likelihood(chance: float) -> str:
    """The chance of an answer, which never reads as certain or as impossible."""
    if 0.01 <= chance <= 0.99:
        return f"about {chance:.0%} likely"
    return "over 99% likely" if chance > 0.5 else "under 1% likely"


def tally(state: State) -> tuple[str, str]:
    """How many rows each class has, the negative first."""
    predictions, names = state.outcome.predictions, state.pool.about.classes
    rows = [counted(int(np.count_nonzero(predictions == side)), "row") for side in (0, 1)]
    return f"{names[0]} ({rows[0]})", f"{names[1]} ({rows[1]})"


def spot_finding(state: State) -> tuple[str, bool]:
    """What the spot checks show, and whether all of them agree."""
    report = checks.spot_report(state)
    drawn = counted(report.checked, "spot check")
    text = f"{drawn}, and none disagrees."
    if report.disagreed:
        text = f"{report.disagreed:,} of {drawn} disagree{'s' * (report.disagreed == 1)}."
    if report.unchecked:
        text += (
            f" With {percent(report.level)} confidence, at most {report.most_wrong:,} of the "
            f"{counted(report.unchecked, 'unchecked row')} are wrong."
        )
    return text, not report.disagreed


def _reason(state: State) -> str:
    if state.outcome.stopped_by == "budget":
        return "The budget is spent."
    if state.outcome.stopped_by == "within":
        rows = counted(state.settings.within or 0, "row")
        return f"Every labeling that still fits is within {rows} of the predictions."
    return "The likely labelings now largely agree."


def _trust(state: State) -> str:
    outcome = state.outcome
    guessed = outcome.confidences[outcome.sources == Source.PREDICTED]
    if not len(guessed):
        return ""
    doubtful = int(np.count_nonzero(guessed < DOUBTFUL))
    return (
        f"These are guesses, not proofs. Under the prior their mean confidence is "
        f"{confidence(guessed.mean())}, with {f'{doubtful:,}' if doubtful else 'none'} below "
        f"{percent(DOUBTFUL)}."
    )
