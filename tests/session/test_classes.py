import numpy as np
import pytest

from algui import InputError, Pool, Session, read_pool
from algui.pools.items import Items
from algui.session import classes, edits
from algui.session.answer import Origin
from algui.session.merge import merge_answers
from algui.session.settings import Settings
from algui.session.state import State
from algui.views.merging import merge_summary

NAMES = ["ant", "bee", "cat"]


@pytest.fixture
def clusters():
    truth = np.arange(90) % 3
    noise = np.random.default_rng(0).normal(size=(90, 2))
    return Pool(np.array([[0, 0], [20, 0], [0, 20]])[truth] + noise), truth


def named(session):
    return {row: session.classes[label] for row, label in session.answers.items()}


def test_three_classes_are_learned_from_few_answers(clusters):
    pool, truth = clusters
    session = Session(pool, classes=NAMES, budget=12)
    while (row := session.next_query()) is not None:
        session.answer(row, NAMES[truth[row]])
    assert session.predictions.tolist() == truth.tolist()
    assert session.answers == {row: truth[row] for row in session.answers}
    chances, unasked = session.probabilities, session.labels == -1
    assert chances.sum(axis=1) == pytest.approx(1)
    assert chances.argmax(axis=1).tolist() == truth.tolist()
    assert chances[unasked].max() < 1 == chances[~unasked].max(axis=1).min()
    assert session.predict(Pool([[19, 1], [1, None], [0, 21]])).tolist() == [1, -1, 2]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"classes": ["a"]}, "one class only"),
        ({"classes": []}, "no class"),
        ({"classes": "abc"}, "list of names"),
        ({"classes": ["a", " A "]}, "already"),
        ({"classes": [1, 2, 3]}, "is a text"),
        ({"classes": list(map(str, range(201)))}, "Too many classes: 201"),
        ({"classes": NAMES, "hypotheses": "linear"}, "exactly two classes"),
        ({"classes": NAMES, "prove": True}, "needs a line"),
        ({"accuracy": 0.9, "within": 3}, "needs a line"),
        ({"hypotheses": "smooth", "strategy": "optimal"}, "optimal needs a line"),
        ({"accuracy": 95}, "give 0.95"),
    ],
)
def test_settings_that_cannot_work_name_the_cause_and_lose_nothing(clusters, settings, message):
    with pytest.raises(InputError, match=message):
        Session(clusters[0], **settings)
    session = Session(clusters[0])
    session.answer(3, False)
    with pytest.raises(InputError):
        session.configure(**settings)
    assert (session.answers, session.classes) == ({3: False}, ["negative", "positive"])


@pytest.mark.parametrize("label", ["bea", 3, -1, True, None, 0.5])
def test_an_answer_must_name_a_class(clusters, label):
    session = Session(clusters[0], classes=NAMES)
    with pytest.raises(InputError, match="'bee'"):
        session.answer(0, label)
    assert not session.answers


def test_the_smooth_class_has_no_labelings(clusters):
    session = Session(clusters[0], classes=NAMES)
    for call in (session.count, session.labelings, session.tree):
        with pytest.raises(InputError, match="smooth class"):
            call()


def test_answers_keep_their_meaning_as_the_classes_change(clusters):
    session = Session(clusters[0], classes=NAMES[:2])
    session.answer(0, "ANT")
    session.answer(1, True)
    session.add_class("cat")
    session.answer(2, 2)
    session.rename_class("bee", "wasp")
    assert named(session) == {0: "ant", 1: "wasp", 2: "cat"}
    session.configure(classes=["cat", "dog", "ant", "wasp"])
    assert named(session) == {0: "ant", 1: "wasp", 2: "cat"}
    with pytest.raises(InputError, match="'wasp' has answers"):
        session.configure(classes=["cat", "ant"])
    session.merge_classes("cat", "wasp")
    session.merge_classes("dog", "ant")
    assert named(session) == {0: "ant", 1: "wasp", 2: "wasp"}
    assert session.predictions.dtype == np.int8
    assert session.status != "conflict"
    with pytest.raises(InputError, match="one class only"):
        session.merge_classes(0, 1)
    session.undo()
    session.undo()
    assert named(session)[2] == "cat"


def test_a_key_follows_its_class_and_serves_only_one(clusters):
    state = State(clusters[0], Settings(classes=NAMES))
    state = classes.set_key(classes.set_key(state, "ant", "x"), "cat", "c")
    state = classes.rename_class(classes.set_key(state, "bee", "x"), "bee", "wasp")
    assert dict(state.keys) == {"wasp": "x", "cat": "c"}
    assert dict(classes.merge_classes(state, "cat", "ant").keys) == {"wasp": "x"}


def test_a_slip_ranks_first_and_is_asked_again(clusters):
    pool, truth = clusters
    session = Session(pool, classes=NAMES, budget=30)
    for row in range(30):
        session.answer(row, int((truth[row] + (row == 7)) % 3))
    assert session.doubtful_answers()[0] == session.next_double_check() == 7
    assert sorted(session.doubtful_answers()) == list(range(30))


def test_merging_a_copy_keeps_who_answered_and_lists_disagreements(clusters):
    ours = State(clusters[0], Settings(classes=["ant", "bee"], hypotheses="smooth"))
    theirs = State(clusters[0], Settings(classes=["cat", "BEE", "ant"]))
    for row, label in [(0, "ant"), (1, "bee")]:
        ours = edits.answer(ours, row, label, by="first")
    for row, label in [(0, "ant"), (1, "cat"), (2, "cat"), (4, "bee")]:
        theirs = edits.answer(theirs, row, label, note=f"note {row}")
    theirs = edits.answer(theirs, 5, "cat", origin=Origin.SIMULATION)
    merged = merge_answers(ours, theirs, "copy")
    state = merged.state
    assert (merged.added, merged.agreed, merged.disagreed) == (2, 1, 1)
    assert [(a.row, state.classes[a.label], a.by, a.note) for a in state.answers] == [
        (0, "ant", "first", "note 0"),
        (1, "bee", "first", ""),
        (2, "cat", "copy", "note 2"),
        (4, "bee", "copy", "note 4"),
    ]
    assert [(a.row, state.classes[a.label]) for a in state.disagreements] == [(1, "cat")]
    assert merge_answers(state, theirs, "copy").state == state
    assert not edits.answer(state, 1, "cat").disagreements
    with pytest.raises(InputError, match="other rows"):
        merge_answers(ours, State(Pool([[1, 2]])), "copy")


def test_a_row_without_a_feature_can_be_answered_by_its_cells():
    items = Items(header=("x",), rows=[("0",), ("",), ("2",)], features=(0,))
    session = Session(Pool([0, None, 2], items=items))
    for row in range(3):
        session.answer(row, row > 0)
    assert (session.predictions.tolist(), session.status) == ([0, 1, 1], "identified")
    assert session.confidences.tolist() == [1, 1, 1]


def test_an_exception_labels_only_its_own_row():
    session = Session(Pool([0, 1, 1, 2]))
    for row, label in [(0, False), (3, True), (1, True)]:
        session.answer(row, label)
    session.keep_as_exception(1)
    assert (session.status, session.next_query()) == ("asking", 2)
    session.answer(2, False)
    assert (session.status, session.labels.tolist()) == ("identified", [0, 1, 0, 1])


def test_a_prediction_is_never_certain():
    points = np.random.default_rng(0).normal(size=(400, 5))
    session = Session(Pool(points))
    while (row := session.next_query()) is not None:
        session.answer(row, points[row, 0] > 0)
    assert 0.999 < session.confidences[session.labels == -1].max() < 1


def test_the_double_check_in_many_columns_never_repeats_a_question_at_once():
    points = np.random.default_rng(1).normal(size=(300, 8))
    session, asked = Session(Pool(points)), []
    while (row := session.next_query()) is not None:
        session.answer(row, (points[row, 0] > 0) != (len(session.answers) == 5))
    waiting = session.essential_rows()
    ranked = [row for row in session.doubtful_answers() if row in waiting]
    assert session.next_double_check() == ranked[0]
    while (row := session.next_query()) is not None or (
        row := session.next_double_check()
    ) is not None:
        asked.append(row)
        session.answer(row, points[row, 0] > 0)
    assert asked[0] != asked[1]


def test_a_failed_save_changes_nothing():
    def refuse(state):
        raise InputError("The disk is full.")

    session = Session(Pool([0, 1, 2]))
    session.answer(0, False)
    session._history.listeners.append(refuse)
    for call in (lambda: session.answer(1, True), session.undo):
        with pytest.raises(InputError, match="full"):
            call()
        assert session.answers == {0: False}


def test_a_longer_list_of_classes_renames_none(clusters):
    session = Session(clusters[0], classes=NAMES)
    session.answer(2, "cat")
    with pytest.raises(InputError, match="'cat' has answers"):
        session.configure(classes=["ant", "bee", "dog", "cats"])
    assert named(session) == {2: "cat"}


def test_a_merge_does_not_replace_a_spot_check(clusters):
    start = State(clusters[0], Settings(classes=NAMES))
    ours = edits.spot_check(start, 3, "ant")
    assert merge_answers(ours, edits.answer(start, 3, "ant"), "copy").state == ours
    merged = merge_answers(ours, edits.answer(start, 3, "bee"), "copy")
    assert (merged.state.said, merged.added, merged.disagreed) == ({3: 0}, 0, 1)


def test_work_that_another_computer_encoded_can_be_merged():
    pool = Pool.from_table({"size": [1, 2, 4, 8], "kind": ["a", "b", "a", "b"]})
    theirs = edits.answer(State(pool.replace(pool.coordinates + 1e-6)), 1, True)
    assert merge_answers(State(pool), theirs, "copy").added == 1
    other = Pool.from_table({"size": [1, 2, 5, 8], "kind": ["a", "b", "a", "b"]})
    with pytest.raises(InputError, match="other rows"):
        merge_answers(State(pool), State(other), "copy")


@pytest.mark.parametrize("cells", [('"[1, 2]"', '"[3, 1]"', '"[0, 5]"'), ("1", "NA", "4")])
def test_encoded_numbers_take_the_smooth_class_when_the_settings_call_for_it(tmp_path, cells):
    (tmp_path / "t.csv").write_text("size,more\n" + "".join(f"{cell},7\n" for cell in cells))
    pool = read_pool(tmp_path / "t.csv", ["size", "more"], missing="fill")
    settings = [{}, {"classes": NAMES}, {"accuracy": 0.9}]
    chosen = [Session(pool, **some)._state.hypotheses for some in settings]
    assert chosen == ["linear", "smooth", "smooth"]


def test_a_new_name_leaves_the_chances_of_certified_predictions_alone(clusters):
    pool, truth = clusters
    hints = tuple(
        (name, pool.coordinates[n].astype("<f4").tobytes()) for n, name in enumerate(NAMES)
    )
    state = State(pool, Settings(classes=NAMES, accuracy=0.8), hints=hints)
    while (row := state.outcome.query) is not None:
        state = edits.answer(state, row, truth[row])
    assert state.outcome.certificate.checked
    renamed = classes.rename_class(state, "bee", "wasp")
    assert not merge_answers(state, state, "copy").ended_certificate
    assert merge_summary(merge_answers(state, renamed, "copy")).endswith("certificate has ended.")
    assert [name for name, _ in renamed.hints] == ["ant", "wasp", "cat"]
    assert (renamed.outcome.confidences == state.outcome.confidences).all()


def test_a_merge_says_when_a_class_may_have_been_renamed_in_one_copy(clusters):
    ours = State(clusters[0], Settings(classes=NAMES))
    renamed = edits.answer(classes.rename_class(ours, "bee", "wasp"), 1, "wasp")
    added = edits.answer(classes.add_class(ours, "wasp"), 1, "wasp")
    told = [merge_summary(merge_answers(ours, theirs, "copy")) for theirs in (renamed, added)]
    assert "New classes: wasp. Their copy lacks: bee. If one class" in told[0]
    assert told[1].endswith("New classes: wasp.")
