import io
import re
from pathlib import Path

import pytest

from algui.cli.agenda import Agenda
from algui.cli.dialogue import Dialogue
from algui.files.tables.reading import read_pool
from algui.pools.pool import Pool
from algui.session import checks, edits
from algui.session.history import History
from algui.session.settings import Settings
from algui.session.state import State

LINE = "example:line,m=8"


class Person(io.StringIO):
    """Stands for standard input: reads the screen, and says what ``reply`` makes of it."""

    def __init__(self, capsys, reply):
        super().__init__()
        self.capsys, self.reply, self.screens = capsys, reply, []

    def readline(self):
        self.screens.append(self.capsys.readouterr().err)
        assert len(self.screens) < 200
        asked = re.search(r"(Question|Double-check|Spot check).*: Row (\d+)", self.screens[-1])
        kind, row = (asked[1], int(asked[2])) if asked else (None, None)
        return self.reply(kind, row, self.screens[-1]) + "\n"


@pytest.fixture
def converse(tmp_path, grid, capsys, monkeypatch):
    def run(reply, **settings):
        history = History(State(read_pool(tmp_path / "grid.csv"), Settings(**settings)))
        person = Person(capsys, reply)
        monkeypatch.setattr("sys.stdin", person)
        Dialogue(history, Agenda(), interactive=True).run()
        return history.state, person.screens

    return run


@pytest.mark.parametrize("slip", range(6))
def test_the_offered_double_check_repairs_a_slip(converse, grid, slip):
    asked = []

    def reply(kind, row, screen):
        if kind is None:
            return "d" if "[d]" in screen else ""
        asked.append(row)
        return "np"[grid[row] != (len(asked) == slip + 1)]

    state, screens = converse(reply)
    assert state.outcome.labels.tolist() == grid
    assert any("differs from your earlier answer" in screen for screen in screens)
    assert "The double-check passed" in screens[-1]


def test_spot_checks_are_blind_and_can_lead_to_the_conflict(converse, grid):
    def reply(kind, row, screen):
        if kind is not None:
            return "np"[grid[row] != (kind == "Spot check" and row % 2 == 1)]
        return "q" if "[t]" in screen else "l" if "[l]" in screen else "c"

    state, screens = converse(reply)
    spots = [screen for screen in screens if "Spot check (" in screen]
    assert len(spots) == 20
    assert all(screen.count("positive") == screen.count("negative") == 1 for screen in spots)
    assert state.outcome.conflict
    assert all(re.search(rf"^{row} ", screens[-1], re.M) for row in state.outcome.conflict)


def test_skipping_ends_a_check_without_passing_it(converse, grid):
    offers = iter(["d", "c", ""])

    def reply(kind, row, screen):
        return next(offers) if kind is None else "np"[grid[row]] if kind == "Question" else "s"

    state, _ = converse(reply)
    assert (checks.double_checked(state), state.spot_checks, state.skips) == (False, (), set())


def test_a_stopped_run_can_go_on(converse, grid):
    def reply(kind, row, screen):
        return "np"[grid[row]] if kind else "m" if "[m]" in screen else ""

    state, screens = converse(reply, budget=2)
    assert "The budget is spent" in screens[2]
    assert state.outcome.labels.tolist() == grid
    assert "spot-check 20 of" in screens[-1]


def test_skipped_rows_can_be_revisited(converse, grid):
    revisited = []

    def reply(kind, row, screen):
        if kind is not None:
            return "np"[grid[row]] if revisited else "s"
        revisited.append(True)
        return "v" if "[v]" in screen else ""

    state, screens = converse(reply)
    assert "Only skipped rows" in screens[len(grid)]
    assert state.outcome.labels.tolist() == grid


def test_skipped_rows_can_be_revisited_when_their_points_have_answers(capsys, monkeypatch):
    state = State(Pool([0, 1] * 10), Settings(hypotheses="smooth", accuracy=0.95))
    state = edits.answer(edits.answer(state, 0, False), 1, True)
    person = Person(capsys, lambda kind, row, screen: "s" if kind else "")
    monkeypatch.setattr("sys.stdin", person)
    Dialogue(History(state), Agenda(), interactive=True).run()
    assert "revisit the skipped rows" in person.screens[-1]


@pytest.mark.parametrize(
    ("choice", "status", "answers"),
    [
        ("", "conflict", 3),
        ("3 p\n", "identified", 3),
        ("3 x\n", "identified", 3),
        ("t\n", "asking", 3),
        ("u\n", "asking", 2),
    ],
)
def test_each_way_out_of_a_conflict(algui, choice, status, answers):
    run = algui.json(f"label {LINE}", "0 p\n3 n\n7 p\n" + choice)
    assert (run["status"], run["asked"]) == (status, answers)
    assert run["conflict"] == ([0, 3, 7] if status == "conflict" else [])


def test_lines_that_are_no_answer_change_nothing(algui):
    clean = algui.json(f"label {LINE}", "p\nn\n")
    noisy = "\ufeff P \r\n\nmaybe\n99 p\n5 x\n?\na\nr\nNegative\r\np\nu\nu\nr\n"
    assert algui.json(f"label {LINE}", noisy) == clean


def test_an_endless_pipe_of_nonsense_ends(algui):
    assert algui.json(f"label {LINE}", "what\n" * 50 + "p\n")["asked"] == 0


def test_a_skipped_row_stays_skipped(algui):
    (first,) = algui.json(f"label {LINE}", "p\n")["queries"]
    algui(f"label {LINE} --session w.algui", "s\n")
    assert algui.json("label w.algui", "p\n")["queries"] != [first]


def test_one_answer_throughout_ends_in_a_constant_labeling(algui):
    run = algui.json("label example:circle,m=9 --double-check --out o.csv", "n\n" * 40)
    assert (run["status"], run["asked"], run["double_checked"]) == ("identified", 9, True)
    assert Path("o.csv").read_text().count("negative,asked") == 9


def test_the_item_is_shown_as_text_and_without_its_known_label(algui):
    text = "[bold]a[/bold] :smile: \x1b[2J"
    Path("t.csv").write_text(f"name,x,note,seen\n007,1,{text},\nb,2,no,secret\nc,3,no,other\n")
    shown = algui("label t.csv --id name --text note --columns x", "").stderr
    assert re.search("Row 0 · .*007", shown)
    assert "[bold]a[/bold] :smile: \ufffd[2J" in shown
    command = "label t.csv --columns x --labels seen --positive secret --classes a,b --double-check"
    shown = algui(command, "n\n").stderr
    assert "secret" not in shown[shown.index("Double-check") :]


def test_a_digit_is_shown_as_its_picture(algui):
    lines = algui("label example:digits64").stderr.splitlines()
    assert sum(bool(set(line) & set("▒▓█")) for line in lines) == 8
    assert not any("r0c0" in line for line in lines)
