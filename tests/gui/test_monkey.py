import pytest

from algui.gui.shell.documents.user_folder import Home
from tests.gui.monkey import Monkey
from tests.gui.tickets import tickets


@pytest.mark.parametrize(("seed", "patience"), [(1, None), (2, 0)])
def test_the_views_always_agree_with_the_state(make_window, seed, patience):
    monkey = Monkey(make_window(patience=patience, home=Home()), seed)
    monkey.run(110)
    monkey.check()


def test_the_desk_always_agrees_with_the_state(make_window):
    monkey = Monkey(make_window(tickets(accuracy=0.8), patience=0, home=Home()), 3)
    monkey.run(90)
    monkey.check()
    assert any(move[0] == "keys" for move in monkey.log)
