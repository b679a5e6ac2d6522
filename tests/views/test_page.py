"""Plays exported pages in a real browser, against the Python engine."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from algui import InputError, Pool, Session, example_pool
from algui.lab import duel, targets
from algui.lab.lessons.player import slides
from algui.lab.lessons.script import read_lesson
from algui.pools.items import Items
from algui.pools.labelings import Table
from algui.pools.pool import About
from algui.session import edits
from algui.session.outcome import Source
from algui.session.settings import Settings
from algui.session.state import State
from algui.views.page.board import board_of
from algui.views.page.document import write_page
from algui.views.page.lesson_page import lesson_page, named_lesson
from algui.views.page.pool_page import pool_page
from tests import brute

POINTS = [[1, 1], [2, 6], [3, 3], [4, 8], [5, 5], [6, 5], [8, 1]]
MARKUP = "</script><b id=own>$title & é次<!--"


@pytest.fixture(scope="module")
def browser():
    # Without a Chromium on the PATH, Playwright takes its own.
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page from a file. It must log no error, and ask for nothing else."""
    problems, tabs = [], []

    def visit(page, fragment="", **options):
        path = tmp_path / "page.html"
        write_page(page, path)
        tabs.append(tab := browser.new_page(reduced_motion="reduce", **options))
        tab.on("pageerror", lambda error: problems.append(error))
        tab.on("console", lambda message: problems.append(message.text))
        tab.on("request", lambda r: r.url.startswith(path.as_uri()) or problems.append(r.url))
        tab.goto(path.as_uri() + fragment)
        return tab

    yield visit
    for tab in tabs:
        tab.close()
    assert problems == []


def shown_labels(tab):
    classes = tab.eval_on_selector_all(".point", "all => all.map(p => p.getAttribute('class'))")
    return [1 if "positive" in each else 0 if "negative" in each else -1 for each in classes]


def open_rows(tab):
    return tab.eval_on_selector_all(".point.open", "all => all.map(p => Number(p.dataset.row))")


def play_to_the_end(tab, state, oracle, ask):
    """Ask in a random order, and compare every step with the engine."""
    rng, pool = np.random.default_rng(0), state.pool
    while rows := open_rows(tab):
        assert rows == pool.first_row[state.outcome.open].tolist()
        row = int(rng.choice(rows))
        ask(row)
        state = edits.answer(state, row, oracle(state, row))
        assert shown_labels(tab) == state.outcome.labels[pool.first_row].tolist()
        assert tab.inner_text("#left") == str(state.space.size)
    assert state.space.size == 1
    return state


@pytest.mark.parametrize("adversarial", [False, True])
@pytest.mark.parametrize(
    "pool",
    [Pool([*POINTS, POINTS[0], [None, 1]]), example_pool("claim5,n=3")],
    ids=["plane", "weights"],
)
def test_a_round_and_its_score_equal_the_engine(visit, pool, adversarial):
    start = State(pool, Settings(seed=3))
    oracle = targets.adversary if adversarial else targets.random_target(start, 3)
    tab = visit(pool_page(start))
    if adversarial:
        tab.click("#adversary")
    end = play_to_the_end(
        tab, start, oracle, lambda row: tab.dispatch_event(f"[data-row='{row}']", "click")
    )
    rivals = duel.rivals(start, oracle)
    counts = [len(end.answers), rivals.greedy.answers, rivals.optimal.answers]
    assert tab.locator("#scores b").all_inner_texts() == list(map(str, counts))
    for rival in (rivals.greedy, rivals.optimal):
        assert f"{float(rival.expected_queries):.3f}".removesuffix(".000") in tab.inner_text(
            "#scores"
        )
    assert tab.inner_text("#lesson").startswith(f"{duel.greedy_moves(end.space)} of your")
    assert tab.locator("#tree .edge.taken").count() == counts[0]
    tab.click("#whose >> text=Optimal")
    assert tab.locator("#tree .edge.taken").count() == counts[2]
    tab.click("#again")
    assert tab.inner_text("#left") == str(start.space.size)


def test_the_keyboard_alone_plays_the_target_that_the_address_names(visit):
    start = State(example_pool("figure1,m=7"))
    target = targets.labeling_target(start.pool, start.root.table()[5])
    tab = visit(pool_page(start), "#target=5")

    def ask(row):
        for _ in range(20):
            focused = tab.evaluate("document.activeElement.dataset.row")
            if focused == str(row):
                break
            tab.keyboard.press("Tab" if focused is None else "ArrowRight")
        tab.keyboard.press("Enter")

    play_to_the_end(tab, start, target, ask)
    assert tab.evaluate("document.activeElement.id") == "result"


def test_a_phone_plays_by_taps_and_never_scrolls_sideways(visit):
    start = State(Pool(POINTS))
    phone = {"viewport": {"width": 340, "height": 640}, "has_touch": True, "is_mobile": True}
    tab = visit(pool_page(start), color_scheme="dark", **phone)
    target = targets.random_target(start, 0)
    play_to_the_end(tab, start, target, lambda row: tab.tap(f"[data-row='{row}']"))
    tab.tap("summary")
    assert tab.evaluate("document.documentElement.scrollWidth") == 340
    background = "getComputedStyle(document.body).backgroundColor"
    assert tab.evaluate(background) == "rgb(19, 21, 25)"
    tab.tap("#theme")
    assert tab.evaluate(background) == "rgb(241, 242, 245)"


def test_the_key_tells_inferred_points_from_open_ones(visit):
    tab = visit(pool_page(State(Pool(POINTS))))
    style = "(mark, part) => getComputedStyle(mark)[part]"
    key = tab.eval_on_selector_all(".key i", "all => all.map(i => getComputedStyle(i).borderColor)")
    *_, negative, positive, undecided = key
    assert undecided == tab.eval_on_selector(".point.open .disc", style, "stroke")
    assert len({negative, positive, undecided}) == 3


def test_names_stay_text(visit):
    about = About(name=MARKUP, classes=(MARKUP, "<i id=own>"))
    items = Items(header=("text",), rows=[(MARKUP,)] * 3, text_column=0)
    named = Table.merged([[0, 0], [0, 1], [1, 1]], names=["<i id=own>"] * 3)
    for pool in (
        Pool(POINTS[:3], ["<i id=own>", "y"], about=about, items=items),
        Pool.of_table(named, ["<i id=own>", "\ud800"], about),
    ):
        tab = visit(pool_page(State(pool)), "#adversary")
        while rows := open_rows(tab):
            tab.dispatch_event(f"[data-row='{rows[0]}']", "click")
        assert tab.title() == tab.inner_text("h1") == MARKUP
        assert "<i id=own>" in tab.text_content("#board")
        assert "<i id=own>" in tab.text_content("#whole-trees")
        assert tab.locator("#own").count() == 0


LESSON = """
title = "<b id=own>A lesson"
[[step]]
pool = "example:grid,n=3"
hide_query = true
ask = "<b id=own>{labelings} ways"
formula = "a < b"
[[step]]
target = [0, 1, 3]
play = 2
highlight = [4]
reveal = "{left} are left"
[[step]]
pool = "example:figure1,m=127"
target = [126]
play = 2
say = "Too large to play"
"""


def test_a_lesson_shows_each_step_and_can_be_played_on(visit, tmp_path):
    (tmp_path / "own.toml").write_text(LESSON)
    lesson = read_lesson(tmp_path / "own.toml")
    first, second, third = slides(lesson)
    tab = visit(lesson_page(lesson))
    assert (tab.inner_text("#text"), tab.inner_text("#formula")) == (first.text, "a < b")
    assert tab.locator("#own, .point.query, #side .badge").count() == 0
    tab.keyboard.press("PageDown")
    state, row = second.state, second.state.outcome.query
    assert shown_labels(tab) == state.outcome.labels.tolist()
    assert f"{state.outcome.count(Source.INFERRED)} inferred" in tab.inner_text("#status")
    assert tab.get_attribute(".point.marked", "data-row") == "4"
    assert tab.get_attribute(".point.query", "data-row") == str(row)
    tab.click(".point.query")
    assert shown_labels(tab) == targets.step(state, second.target).outcome.labels.tolist()
    tab.click("#reset")
    assert shown_labels(tab) == state.outcome.labels.tolist()
    tab.click("#next")
    tab.reload()
    assert tab.inner_text("#text") == third.text
    assert str(third.state.outcome.query) in tab.text_content("#side svg")


@pytest.mark.parametrize(
    ("view", "pool", "expected"),
    [
        ("whole tree", "circle,m=4", "Q = 54/14"),
        ("analysis", "circle,m=4", "3.86"),
        ("dual", "circle,m=4", "sphere"),
        ("scores", "circle,m=4", "+ 43%"),
        ("progress", "circle,m=4", "labelings left"),
        ("generalization", "square,m=20", "passive"),
        ("layout", "claim5,n=3", "h0"),
        ("dual", "claim5,n=3", "needs a pool in the plane"),
    ],
)
def test_each_view_of_a_lesson_is_drawn(tmp_path, view, pool, expected):
    steps = f'pool = "example:{pool}"\nshow = "{view}"\nanswers = ["-0"]\nsay = "Look"'
    (tmp_path / "own.toml").write_text(f'title = "A"\n[[step]]\n{steps}')
    assert expected in lesson_page(named_lesson(str(tmp_path / "own.toml"))).split('"side":')[1]


def test_the_labelings_and_their_lines_equal_a_brute_force():
    board = board_of(State(Pool(POINTS)))
    expected = {"".join(str(int(label)) for label in each) for each in brute.labelings(POINTS)}
    assert sorted(board["labelings"]) == sorted(expected)
    for labeling, line in zip(board["labelings"], board["plot"]["lines"], strict=True):
        if len(set(labeling)) == 2:
            degrees, offset = (float(part.split("(")[1][:-1]) for part in line.split())
            normal = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
            sides = np.dot(board["plot"]["places"], normal) > offset
            assert "".join(str(int(side)) for side in sides) == labeling


@pytest.mark.parametrize(
    ("session", "cause"),
    [
        (lambda: Session(example_pool("circle,m=101")), "points for a page: 101"),
        (lambda: Session(Pool(np.random.default_rng(0).random((40, 3)))), "labelings for a page"),
        (lambda: Session(Pool(POINTS), hypotheses="smooth"), "smooth class"),
        (lambda: Session(Pool(POINTS), error_rate=0.1), "Tolerant"),
        (lambda: Session(Pool([])), "nothing to ask"),
    ],
)
def test_a_pool_that_a_page_cannot_play_is_refused_with_the_cause(session, cause):
    with pytest.raises(InputError, match=cause):
        pool_page(session()._state)
