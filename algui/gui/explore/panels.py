"""The tabs of the Explore workspace."""

from functools import partial

from algui.gui.core.applies import has_labelings
from algui.gui.core.entries import Action, Panel, Place
from algui.gui.core.values import Workspace
from algui.gui.explore.gallery import GalleryPanel
from algui.gui.explore.generators import GeneratorsPanel
from algui.gui.explore.hardest import HardestPanel
from algui.gui.explore.hunt import HuntPanel
from algui.gui.explore.measures import MeasuresPanel
from algui.gui.explore.proof import PROOF_TIP, export_proof
from algui.gui.panels.analysis_job import Analyst

_EXPLORE = (Workspace.EXPLORE,)


def entries(analyst: Analyst) -> tuple[Action | Panel, ...]:
    measures = partial(MeasuresPanel, analyst=analyst)
    return (
        Panel(
            "measures", "Measures", measures, Place.BELOW, _EXPLORE, order=0, applies=has_labelings
        ),
        Panel(
            "hardest",
            "Hardest",
            HardestPanel,
            Place.BELOW,
            _EXPLORE,
            order=1,
            applies=has_labelings,
        ),
        Panel("generators", "Generate", GeneratorsPanel, Place.BELOW, _EXPLORE, order=2),
        Panel("hunt", "Hunt", HuntPanel, Place.BELOW, _EXPLORE, order=3),
        Panel("gallery", "Gallery", GalleryPanel, Place.BELOW, _EXPLORE, order=4),
        Action(
            "explore.proof",
            "Export a proof…",
            lambda host: export_proof(host.store, host.window()),
            menu="File",
            group=40,
            tip=PROOF_TIP,
            enabled=lambda store: store.view.suggesting.value and not store.view.blind,
            applies=has_labelings,
        ),
    )
