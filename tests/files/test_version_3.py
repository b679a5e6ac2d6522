"""A file of version 3, as algui first wrote it. It is never remade, and its data is made up."""

import shutil
from pathlib import Path

import numpy as np

from algui import open_session
from algui.files.work.session_file import load_state
from algui.session import edits

SAMPLES = Path(__file__).parent / "samples"


def test_a_planned_round_gives_its_certificate_at_the_same_check(tmp_path):
    with open_session(shutil.copy(SAMPLES / "planned-v3.algui", tmp_path)) as session:
        certificate, audit = session.certificate, session._state.audit
        assert (certificate.most_wrong, certificate.rows, len(session.answers)) == (60, 600, 185)
        assert (certificate.checked[:3], len(certificate.checked)) == ((354, 333, 328), 136)
        assert (audit.round.goal, round(audit.round.risk, 9), audit.wrong.sum()) == (60, 0.0465, 10)
        sooner = edits.retract(session._state, certificate.checked[-1]).outcome
        assert (sooner.certificate, sooner.query) == (None, certificate.checked[-1])


def test_version_2_keeps_its_bound_and_its_spent_risk_when_it_is_migrated(tmp_path):
    path = shutil.copy(SAMPLES / "certified-v2.algui", tmp_path)
    with open_session(path) as session:
        session.rename_class(0, "first")
    assert load_state(path).outcome.certificate.most_wrong == 11
    with open_session(path) as session:
        session.configure(seed=4)
        while (row := session.next_query()) is not None:
            session.answer(row, row % 3)
    old, new = load_state(path).spent
    assert (old.goal, new.goal) == (None, 30)
    np.testing.assert_allclose([old.risk, new.risk], [0.0425, 0.00375])
