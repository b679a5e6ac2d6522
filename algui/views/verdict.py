"""What is said of where a run stands, in the window, in the terminal and in notebooks."""

import math
from dataclasses import dataclass

import numpy as np

from algui.arrays import UNKNOWN
from algui.session import checks
from algui.session.answer import Origin
from algui.session.certificate import Certificate
from algui.session.outcome import MOST_CONFIDENT, Source, Status
from algui.session.questions import unseen_count
from algui.session.settings import SMOOTH
from algui.session.state import State
from algui.views.wording import counted, percent

DOUBTFUL = 0.9
"""A prediction less certain than this is counted as doubtful."""
USUAL_ACCURACY = 0.95
"""What is offered to a person who has not said how accurate the labels must be."""
NOT_MEASURED = "Accuracy not measured"

_NAMED_CLASSES = 5


@dataclass(frozen=True)
class Verdict:
    """A headline, and what it rests on."""

    title: str
    detail: str

    def __str__(self) -> str:
        return f"{self.title}{', ' if self.detail[:1].islower() else '. '}{self.detail}".strip()


def separator(state: State) -> str:
    """What one member of the hypothesis class is called."""
    names = {"thresholds": "threshold", "table": "hypothesis of the table", SMOOTH: "boundary"}
    line = "straight line" if len(state.pool.columns) <= 2 else "hyperplane"
    return names.get(state.hypotheses, line)


def is_unmeasured(state: State) -> bool:
    """Whether the labels are of real data, and nothing has measured how many of them are right."""
    imported = state.pool.is_real_data
    claimed = imported or state.hypotheses == SMOOTH or state.settings.accuracy is not None
    return claimed and unseen_count(state) > 0 and state.outcome.certificate is None


def verdict(state: State) -> Verdict:
    """The result so far. On real data its headline is a measurement, or says that there is none."""
    outcome = state.outcome
    if outcome.status is Status.CONFLICT:
        return _conflict(state)
    if len(state.pool.points) and outcome.certificate:
        return _certified(state, outcome.certificate)
    standing = _standing(state)
    return Verdict(NOT_MEASURED, str(standing)) if is_unmeasured(state) else standing


def caveats(state: State) -> list[str]:
    """What else a reader of the result must know, a sentence each."""
    sentences = []
    simulated = sum(answer.origin is Origin.SIMULATION for answer in state.answers)
    if simulated and state.pool.items is not None:
        sentences.append(
            f"{simulated:,} of the answers came from a simulation, which knows nothing of the "
            "real items."
        )
    if unlabeled := len(state.pool) - state.labeled_rows:
        verb = "has" if unlabeled == 1 else "have"
        sentences.append(f"{counted(unlabeled, 'row')} {verb} no label, for lack of a feature.")
    if state.outcome.certificate and (rare := _rare_classes(state, state.outcome.certificate)):
        more = f" and {len(rare) - _NAMED_CLASSES} more" * (len(rare) > _NAMED_CLASSES)
        names = ", ".join(f"“{name}”" for name in rare[:_NAMED_CLASSES])
        sentences.append(
            f"The accuracy says little about {names}{more}: "
            f"{'that class has' if len(rare) == 1 else 'each has'} fewer rows than may be wrong."
        )
    if state.disagreements:
        rows = len({answer.row for answer in state.disagreements})
        sentences.append(f"A colleague disagrees about {counted(rows, 'row')}.")
    return sentences


def goal_progress(state: State) -> str:
    """How far a run that is still asking has come towards its accuracy; empty if it has none."""
    if state.settings.accuracy is None or state.outcome.status is not Status.ASKING:
        return ""
    if audit := state.outcome.checks:
        left = min(audit.checks_left(), unseen_count(state) - audit.allowed)
        # A count that jumps would tell the person that their last answer disagreed.
        least = 10 * (left // 10) if left > 10 else max(1, left)
        return f"Measuring. Roughly {least:,} or more answers to go"
    rows = state.labeled_rows
    allowed = max(1.0, (1 - state.settings.accuracy) * rows)
    checks_needed = min(3 * rows / allowed, max(0, unseen_count(state) - allowed))
    needed = _rounded(checks_needed)
    return f"Learning. Then roughly {needed:,} or more answers to measure the accuracy"


def confidence(share: float) -> str:
    """A guess never reads as certain, although floats may round it up to 1."""
    return percent(min(share, MOST_CONFIDENT))


def likelihood(chance: float) -> str:
    """The chance of an answer, which never reads as certain or as impossible."""
    if 0.01 <= chance <= 0.99:
        return f"about {chance:.0%} likely"
    return "over 99% likely" if chance > 0.5 else "under 1% likely"


def class_sizes(state: State) -> list[int]:
    """How many rows are predicted to be in each class."""
    predictions = state.outcome.predictions
    sizes = np.bincount(predictions[predictions != UNKNOWN], minlength=len(state.classes))
    return list(sizes.tolist())


def tally(state: State) -> tuple[str, ...]:
    """Each class with its number of rows."""
    sizes = zip(state.classes, class_sizes(state), strict=True)
    return tuple(f"{name} ({counted(size, 'row')})" for name, size in sizes)


def double_check_offer(state: State) -> str:
    """What the double-check would cost, and what it asks."""
    answers = counted(len(checks.unconfirmed_rows(state)), "answer")
    if state.learner.can.draw_line:
        return f"Ask again the {answers} that the result rests on"
    return f"Ask again the {answers} most likely to be a slip"


def double_check_finding(state: State) -> str:
    """What a finished double-check found; empty if there is none."""
    if not checks.double_checked(state):
        return ""
    changed = [answer.row for answer in state.answers if answer.corrected]
    if not changed:
        return "The double-check passed."
    rows = ", ".join(map(str, changed[:10])) + " …" * (len(changed) > 10)
    noun = "row" if len(changed) == 1 else "rows"
    return f"The double-check passed after {counted(len(changed), 'change')} ({noun} {rows})."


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


def _certified(state: State, certificate: Certificate) -> Verdict:
    answers = counted(len(state.said), "answer")
    if not unseen_count(state):
        return Verdict(f"All {counted(certificate.rows, 'row')} answered", "Nothing is predicted.")
    # Rounded down, so that the words never claim more than is proven.
    share = f"{math.floor(certificate.accuracy * 1000 + 1e-9) / 10:g}%"
    if float(share[:-1]) < 100 * (state.settings.accuracy or 0) - 1e-9:
        share = f"{100 * (state.settings.accuracy or 0):.10g}%"
    title = f"At least {share} of {counted(certificate.rows, 'label')} are right"
    if not certificate.checked:
        how = f"Only {counted(unseen_count(state), 'row')} went unasked."
        return Verdict(f"{title}, from {answers}", f"{how} The answers are taken as the truth.")
    return Verdict(
        f"{title} ({percent(certificate.level)} confidence), from {answers}",
        f"Measured on {counted(len(certificate.checked), 'row')} drawn at random. "
        "The answers are taken as the truth.",
    )


def _rare_classes(state: State, certificate: Certificate) -> list[str]:
    sizes = zip(state.classes, class_sizes(state), strict=True)
    return [name for name, size in sizes if certificate.most_wrong >= max(1, size)]


def _conflict(state: State) -> Verdict:
    count = len(state.outcome.conflict)
    these = f"these {counted(count, 'answer')}" if count > 1 else "this answer"
    detail = "Undo, pick the wrong one, or allow for mistakes."
    if state.audit and state.audit.failed:
        detail = "The random checks failed. The smooth class needs no line, and keeps every answer."
    return Verdict(f"No {separator(state)} fits {these}", detail)


def _standing(state: State) -> Verdict:
    pool, outcome = state.pool, state.outcome
    answers, predicted = counted(len(state.answers), "answer"), outcome.count(Source.PREDICTED)
    if not len(pool.points):
        return Verdict("No points yet", "Click on the plot to add some, or open a table.")
    if outcome.status is Status.ASKING:
        return Verdict("The run is not finished", "Predicted labels are only guesses.")
    if state.spot_checks and checks.spot_report(state).disagreed:
        return Verdict(
            "Some labels are wrong",
            f"An answer was a slip, or no {separator(state)} fits, or the run stopped too soon.",
        )
    if outcome.status is Status.UNDETERMINED:
        return Verdict(
            f"{counted(predicted, 'label')} left open",
            "Only skipped rows could settle the rest. Until then those labels are guesses.",
        )
    if outcome.status is Status.STOPPED:
        title = f"{counted(predicted, 'label')} predicted from {answers}"
        return Verdict(title, f"{_reason(state)} {_trust(state)}".strip())
    usable = state.labeled_rows
    title = f"{'All ' * (usable > 1)}{counted(usable, 'label')} from {answers}"
    if predicted:
        return Verdict(title, "Each row that was not asked has the features of one that was.")
    if not outcome.count(Source.INFERRED):
        return Verdict(title, "Every point has an answer, so nothing rests on an assumption.")
    fits = "separates the classes" if state.learner.can.draw_line else "gives the true labels"
    return Verdict(title, f"if a {separator(state)} {fits} and no answer was a slip.")


def _reason(state: State) -> str:
    if state.outcome.stopped_by == "budget":
        # The window's "Stop here" sets a budget too, which its user has never heard of.
        return "The run stopped early." if state.hypotheses == SMOOTH else "The budget is spent."
    if state.outcome.stopped_by == "within":
        rows = counted(state.settings.within or 0, "row")
        return f"Every labeling that still fits is within {rows} of the predictions."
    return "The model has few doubts left."


def _trust(state: State) -> str:
    outcome = state.outcome
    guessed = outcome.confidences[outcome.sources == Source.PREDICTED]
    if not len(guessed):
        return ""
    if is_unmeasured(state):
        return "These are guesses, not proofs."  # A model's own confidence can be far off.
    doubtful = int(np.count_nonzero(guessed < DOUBTFUL))
    return (
        f"These are guesses, not proofs. Under the prior their mean confidence is "
        f"{confidence(guessed.mean())}, with {f'{doubtful:,}' if doubtful else 'none'} below "
        f"{percent(DOUBTFUL)}."
    )


def _rounded(count: float) -> int:
    return 10 * math.ceil(count / 10) if count > 10 else max(1, math.ceil(count))
