import re
from html.parser import HTMLParser

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from algui import Pool, Session, example_pool
from algui.assets import RESOURCES
from algui.pools.items import Items
from algui.pools.pool import About
from algui.views.colors import LIGHT_COLORS
from tests.gui.tickets import TEAMS, tickets, true_class


def text_of(shown):
    parts, parser = [], HTMLParser()
    parser.handle_data = parts.append
    parser.feed(shown._repr_html_())
    return " ".join(parts)


def test_the_homework_runs_without_a_display_and_without_qt(monkeypatch, tmp_path):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(RESOURCES / "notebooks" / "homework.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell("import sys; print('PySide6' in sys.modules)"))
    NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    assert outputs[-1].text == "False\n"
    cards = [o.data["text/html"] for o in outputs if o.output_type == "execute_result"]
    expected = ["8 rows", "Labelings left", "352/58", "348/58", "Gap", "95% confidence"]
    for card, text in zip(cards, expected, strict=True):
        assert "<svg" in card
        assert text in card


@pytest.mark.parametrize(
    "pool",
    [
        Pool([]),
        Pool([[1, None]]),
        Pool([[1, 1], [1, 1], [2, None], [0, 1]]),
        Pool([1, 2, 3]),
        Pool([[1e300, -1e300], [0, 1e-300], [-1e300, 5]]),
        Pool(np.random.default_rng(0).random((5, 3))),
        example_pool("claim4"),
    ],
    ids=repr,
)
def test_odd_pools_show_before_during_and_after_a_run(pool):
    session = Session(pool)
    shown = [pool._repr_html_(), session.tree()._repr_html_(), session._repr_html_()]
    while (row := session.next_query()) is not None:
        session.answer(row, row % 2)
        shown.append(session._repr_html_())
    assert f"{len(session.answers)} of {len(pool)} row" in text_of(session)
    assert not re.search(r"\b(nan|inf)\b", "".join(shown))


def test_a_conflict_shows():
    session = Session(Pool([0, 1, 2]))
    for row in range(3):
        session.answer(row, row != 1)
    assert "Labelings left 0" in text_of(session)


def test_large_pools_and_trees_stay_small():
    pool = Pool(np.random.default_rng(0).random((50_000, 8)))
    assert "A sample of 1,500 points" in text_of(pool)
    tree = Session(example_pool("circle,m=60")).tree()
    assert "subtree below depth" in text_of(tree)
    assert max(len(pool._repr_html_()), len(tree._repr_html_())) < 200_000


def test_a_tree_of_fixed_depth_ends_there():
    tree = Session(example_pool("circle,m=6")).tree(depth=2)
    assert "below depth 2" in text_of(tree)
    assert f"{float(tree.expected_wrong):.3f} wrong rows" in text_of(tree)


def test_no_guess_shows_while_a_blind_check_may_come():
    colors = [LIGHT_COLORS.of_class(index) for index in range(3)]
    for rule, coloured in [({"accuracy": 0.9}, 3), ({"budget": 9}, 90)]:
        session = Session(tickets().pool, classes=TEAMS, hints=False, **rule)
        for row in range(3):
            session.answer(row, true_class(row))
        assert sum(session._repr_html_().count(f'fill="{c}"') for c in colors) == coloured


def test_names_stay_text():
    markup = "<b>é & 次</b>"
    items = Items(header=("text",), rows=[(markup,)] * 2, text_column=0)
    about = About(name=markup, note=markup, classes=(markup, "\x07"))
    session = Session(Pool([[0, 0], [1, 1]], [markup, "y"], about=about, items=items))
    session.answer(0, 0)
    for shown in (session.pool, session, session.tree()):
        assert "<b>" not in shown._repr_html_()
        assert markup in text_of(shown)
