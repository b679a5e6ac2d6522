"""The tabs of the Explore workspace."""

from algui.gui.core.entries import Panel, Place
from algui.gui.core.values import Workspace
from algui.gui.explore.gallery import GalleryPanel
from algui.gui.explore.generators import GeneratorsPanel
from algui.gui.explore.hardest import HardestPanel
from algui.gui.explore.hunt import HuntPanel
from algui.gui.explore.measures import MeasuresPanel

_EXPLORE = (Workspace.EXPLORE,)

ENTRIES = (
    Panel("measures", "Measures", MeasuresPanel, Place.BELOW, _EXPLORE, order=0),
    Panel("hardest", "Hardest", HardestPanel, Place.BELOW, _EXPLORE, order=1),
    Panel("generators", "Generate", GeneratorsPanel, Place.BELOW, _EXPLORE, order=2),
    Panel("hunt", "Hunt", HuntPanel, Place.BELOW, _EXPLORE, order=3),
    Panel("gallery", "Gallery", GalleryPanel, Place.BELOW, _EXPLORE, order=4),
)
