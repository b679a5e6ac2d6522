"""A small pool of texts in three clusters, for tests of the desk."""

import numpy as np

from algui.pools.items import Items
from algui.pools.pool import Pool
from algui.session.settings import Settings
from algui.session.state import State

TEAMS = "billing", "bug", "delivery"
_ROWS = 90


def true_class(row):
    return row % len(TEAMS)


def tickets(classes=TEAMS, hypotheses="smooth", **settings):
    """A state whose hidden column ``team`` holds the true classes."""
    centres = 10 * np.eye(3)[true_class(np.arange(_ROWS))]
    points = centres + np.random.default_rng(0).normal(size=centres.shape)
    rows = [(f"ticket text {row}", "mail", TEAMS[true_class(row)]) for row in range(_ROWS)]
    items = Items(header=("text", "channel", "team"), rows=rows, text_column=0, label_column=2)
    if hypotheses == "smooth" and not settings:
        settings = {"budget": _ROWS}  # Without a rule, such clear clusters end after three answers.
    chosen = Settings(classes=tuple(classes), hypotheses=hypotheses, **settings)
    return State(Pool(points, items=items), chosen)
