"""The table of every action and panel beyond the window's own."""

from algui.gui.canvas import commands
from algui.gui.core.entries import Action, Panel
from algui.gui.explore import panels as explore
from algui.gui.figures import actions as figures
from algui.gui.figures import pages
from algui.gui.label import entries as labeling
from algui.gui.panels import analysis, goal, labelings, progress, scores
from algui.gui.panels.analysis_job import Analyst
from algui.gui.teach import dual, duel, generalization, lesson, paper_layout, race
from algui.gui.teach.lesson_tutor import Tutor
from algui.gui.tree import panel as tree


def features(analyst: Analyst, tutor: Tutor) -> tuple[Action | Panel, ...]:
    return (
        # One line for each feature.
        *commands.ENTRIES,
        *labelings.ENTRIES,
        *scores.ENTRIES,
        *labeling.ENTRIES,
        *progress.ENTRIES,
        *goal.ENTRIES,
        *dual.ENTRIES,
        *duel.ENTRIES,
        *race.ENTRIES,
        *generalization.ENTRIES,
        *paper_layout.ENTRIES,
        *explore.entries(analyst),
        *tree.ENTRIES,
        *analysis.entries(analyst),
        *figures.ENTRIES,
        *pages.entries(lambda: tutor.lesson),
        *lesson.entries(tutor),
    )
