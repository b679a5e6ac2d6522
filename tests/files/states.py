"""A state that uses every stored field, and a way to compare states that overlooks none."""

from dataclasses import fields, is_dataclass, replace

import numpy as np

from algui import Pool
from algui.pools.rows import PackedRows
from algui.session.answer import Answer, Origin
from algui.session.round import Round
from algui.session.settings import Settings


def rich_state(state):
    """For a pool of six rows."""
    rounds = tuple(
        Round(n, 7, 2 + n, risk, goal, Round.pack(np.array([-1, -1, n, 2, -1, 1])))
        for n, (risk, goal) in enumerate([(0.1 / 3, None), (0.001, 1)])
    )
    return replace(
        state,
        settings=Settings(classes=("né", "猫", "=other"), accuracy=0.9, hints=False, seed=7),
        answers=(
            Answer(0, 2, 1.7e9, confirmed=True, by="Zoë", note="<b>'; --\n\0", corrected=True),
            Answer(4, 1, 1.7e9 + 0.5, origin=Origin.ORACLE, by="known"),
            Answer(2, 0, exception=True, origin=Origin.IMPORT),
            Answer(1, 0, 1.8e9, origin=Origin.SIMULATION),
        ),
        skips=frozenset({3}),
        spot_checks=(Answer(5, 2, 1.9e9, note="007"),),
        round=rounds[1],
        spent=rounds,
        hints=tuple((name, np.array([n, 0.5], "<f4").tobytes()) for n, name in enumerate("ab")),
        keys=(("猫", "c"),),
        disagreements=(Answer(0, 1, 1.75e9, by="copy.algui", note="Unsure."),),
    )


def encoded_pool():
    """Six rows with a text, a category and a number with a gap."""
    texts = ["good food", "slow service", "good wine", "cold food", "slow and cold", "good"]
    table = {"text": texts, "city": list("ababab"), "age": [31, None, 58, 20, 44, 31]}
    return Pool.from_table(table, encoder="words").replace(notes=["A note."])


def everything(value):
    """Plain values, with the fields that ``==`` leaves out."""
    if isinstance(value, Pool):
        kept = {k: v for k, v in vars(value).items() if not hasattr(Pool.__dict__.get(k), "func")}
        return everything(kept)
    if is_dataclass(value):
        return {field.name: everything(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, dict):
        return {name: everything(part) for name, part in value.items()}
    if isinstance(value, np.ndarray):
        return value.shape, repr(value.tolist())
    if isinstance(value, tuple | list | PackedRows):
        return [everything(part) for part in value]
    return value
