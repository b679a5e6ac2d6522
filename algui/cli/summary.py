"""The result of a run, as ``label`` and ``export`` print it."""

from dataclasses import asdict

from algui.cli.output import facts, report
from algui.lab.targets import Target
from algui.session import checks
from algui.session.outcome import Source, Status
from algui.session.state import State
from algui.views import verdict as words

_SOURCES = (Source.ASKED, Source.INFERRED, Source.PREDICTED)


def report_run(
    state: State, as_json: bool, target: Target | None = None, notes: tuple[str, ...] = ()
) -> None:
    """Print the counts and the verdict, or the same as JSON."""
    outcome = state.outcome
    counts = {"rows": len(state.pool), "unusable": outcome.count(Source.UNUSABLE)}
    counts |= {source.name.lower(): outcome.count(source) for source in _SOURCES}
    if target is not None:
        counts["wrong"] = target.wrong(state)
    data = {
        **counts,
        "status": outcome.status.value,
        "queries": [answer.row for answer in state.answers],
        "conflict": outcome.conflict,
        "double_checked": checks.double_checked(state),
        "spot_checks": asdict(checks.spot_report(state)) if state.spot_checks else None,
        "classes": state.classes,
        "certified_accuracy": outcome.certificate and outcome.certificate.accuracy,
    }
    rows = [(name.capitalize(), f"{count:,}") for name, count in counts.items()]
    shown = facts([("Status", outcome.status.value), *rows])
    report(as_json, data, shown, "", *findings(state), *_next_steps(state), *notes)


def findings(state: State) -> list[str]:
    """Where the run stands and what its checks found, in sentences."""
    sentences = [str(words.verdict(state)), words.double_check_finding(state)]
    if state.spot_checks:
        sentences.append(words.spot_finding(state)[0])
    return [*filter(None, sentences), *words.caveats(state)]


def disagreements(state: State) -> list[dict[str, object]]:
    """The colleagues' answers that are not settled yet, each beside this work's own."""
    return [
        {
            "row": answer.row,
            "ours": state.classes[state.said[answer.row]],
            "theirs": state.classes[answer.label],
            "by": answer.by,
        }
        for answer in state.disagreements
    ]


def disagreement_lines(state: State) -> list[str]:
    """The same, in a sentence each."""
    return [
        "Row {row}: {ours} here, but {theirs} by {by}.".format(**d) for d in disagreements(state)
    ]


def _next_steps(state: State) -> list[str]:
    steps = []
    if state.outcome.status is Status.CONFLICT:
        steps.append(
            f"The answers in conflict: rows {', '.join(map(str, state.outcome.conflict))}."
        )
        if words.is_unmeasured(state):
            steps.append(f"{words.NOT_MEASURED}. To go on without a line: --hypotheses smooth")
    elif words.is_unmeasured(state) and state.settings.accuracy is None:
        steps.append(f"To measure it, label with --accuracy {words.USUAL_ACCURACY}.")
    elif words.is_unmeasured(state) and state.outcome.status is Status.STOPPED:
        limit = f"{'lower' if state.outcome.stopped_by == 'within' else 'raise'} its limit"
        steps.append(
            f"The run stopped before it could measure that. To go on, {limit} "
            f"(--{state.outcome.stopped_by})."
        )
    return steps
