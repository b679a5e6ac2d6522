"""A run as parts of the file: its settings, hints, keys, disagreements and rounds of checks."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import zip_longest
from typing import Any

from algui.files.work import schema
from algui.files.work.answer_rows import answer_of
from algui.files.work.pieces import PartReader, Pieces, array_pieces, json_piece
from algui.session.choose_learner import Hints
from algui.session.round import Round
from algui.session.settings import Settings
from algui.session.state import State

_IN_RUN = ("spent", "round", "keys", "disagreements")


def changed_run_parts(old: State | None, new: State) -> Iterator[tuple[str, Pieces]]:
    """The parts that differ. A round's predictions are written once, when it begins."""
    if old is None or new.settings != old.settings:
        yield "settings", [_settings_piece(new.settings)]
    if old is None or new.hints != old.hints:
        names, vectors = [name for name, _ in new.hints], [vector for _, vector in new.hints]
        yield "hints", [json_piece("hints", names=names), *vectors] if names else ()
    if old is None or any(getattr(old, name) is not getattr(new, name) for name in _IN_RUN):
        piece = _run_piece(new)
        if old is None or piece != _run_piece(old):
            yield "run", [piece]
    for place, (before, after) in enumerate(zip_longest(old.spent if old else (), new.spent)):
        if after != before:
            yield f"round {place}", array_pieces(after.predictions, "<i2") if after else ()


def stored_settings(reader: PartReader) -> Settings:
    if (fields := reader.record("settings")) is None:
        raise ValueError("the settings are missing")
    if isinstance(fields["prior"], list):
        fields["prior"] = tuple(map(Fraction, fields["prior"]))
    return Settings(**fields)


def stored_hints(reader: PartReader) -> Hints:
    pieces = reader.pieces("hints")
    head = reader.record("hints", pieces)
    return tuple(zip(head["names"], pieces, strict=True)) if head else ()


def stored_run(reader: PartReader) -> dict[str, Any]:
    """The fields of ``State`` that the part "run" holds. Version 1 has none of them."""
    if (run := reader.record("run")) is None:
        return {}
    spent = []
    for place, stored in enumerate(run["rounds"]):
        if (predictions := reader.array(reader.pieces(f"round {place}"), "<i2")) is None:
            raise ValueError("a round of random checks is missing")
        fields = schema.upgraded("round", stored, reader.version)
        spent.append(Round(frozen=predictions.tobytes(), **fields))
    theirs = (schema.upgraded("disagreement", a, reader.version) for a in run["disagreements"])
    return {
        "spent": tuple(spent),
        "round": None if run["round"] is None else spent[run["round"]],
        "keys": tuple(map(tuple, run["keys"])),
        "disagreements": tuple(map(answer_of, theirs)),
    }


def _settings_piece(settings: Settings) -> bytes:
    # Saved work never names code to run, so a user's own strategy resumes as greedy.
    strategy = settings.strategy if isinstance(settings.strategy, str) else "greedy"
    prior = list(map(str, settings.prior)) if isinstance(settings.prior, tuple) else settings.prior
    return json_piece("settings", settings, strategy=strategy, prior=prior)


def _run_piece(state: State) -> bytes:
    return json_piece(
        "run",
        rounds=[schema.record("round", past) for past in state.spent],
        round=None if state.round is None else state.spent.index(state.round),
        keys=state.keys,
        disagreements=[
            schema.record("disagreement", a, row=int(a.row), label=int(a.label))
            for a in state.disagreements
        ],
    )
