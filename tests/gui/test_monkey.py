import pytest

from algui.gui.shell.documents.user_folder import Home
from tests.gui.monkey import Monkey


@pytest.mark.parametrize(("seed", "patience"), [(1, None), (2, 0)])
def test_the_views_always_agree_with_the_state(make_window, seed, patience):
    monkey = Monkey(make_window(patience=patience, home=Home()), seed)
    monkey.run(110)
    monkey.check()
