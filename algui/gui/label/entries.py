"""The panels of the Label workspace."""

from algui.gui.core.entries import Panel, Place
from algui.gui.core.values import Workspace
from algui.gui.label.answers import AnswersPanel
from algui.gui.label.review import ReviewPanel

ENTRIES = (
    Panel("answers", "Answers", AnswersPanel, Place.BELOW, (Workspace.LABEL,), 30),
    Panel("review", "Review", ReviewPanel, Place.BELOW, (Workspace.LABEL,), 40),
)
