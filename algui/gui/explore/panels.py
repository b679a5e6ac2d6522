"""The tabs of the Explore workspace."""

from functools import partial

from algui.gui.core.entries import Panel, Place
from algui.gui.core.values import Workspace
from algui.gui.explore.gallery import GalleryPanel
from algui.gui.explore.generators import GeneratorsPanel
from algui.gui.explore.hardest import HardestPanel
from algui.gui.explore.hunt import HuntPanel
from algui.gui.explore.measures import MeasuresPanel
from algui.gui.panels.analysis_job import Analyst

_EXPLORE = (Workspace.EXPLORE,)


def entries(analyst: Analyst) -> tuple[Panel, ...]:
    measures = partial(MeasuresPanel, analyst=analyst)
    return (
        Panel("measures", "Measures", measures, Place.BELOW, _EXPLORE, order=0),
        Panel("hardest", "Hardest", HardestPanel, Place.BELOW, _EXPLORE, order=1),
        Panel("generators", "Generate", GeneratorsPanel, Place.BELOW, _EXPLORE, order=2),
        Panel("hunt", "Hunt", HuntPanel, Place.BELOW, _EXPLORE, order=3),
        Panel("gallery", "Gallery", GalleryPanel, Place.BELOW, _EXPLORE, order=4),
    )
