"""Exports a proof of the open pool's gap."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from algui.errors import InputError
from algui.files.exports.proof import check_provable, write_proof
from algui.gui.core.store import Store
from algui.gui.kit.progress_dialog import run_with_progress
from algui.lab.gallery import gap_ties
from algui.views.tree.whole_tree import bare
from algui.workers import in_process

FOLDER = "algui-proof"
PROOF_TIP = "Save this pool's greedy and optimal trees, with a script that checks them"


def export_proof(store: Store, parent: QWidget) -> None:
    """Ask for a folder, and write the proof into a new one inside it."""
    try:
        state = bare(store.state)
        check_provable(state)
    except InputError as error:
        store.warn(str(error))
        return

    def write(chosen: str) -> None:
        folder, ties = Path(chosen) / FOLDER, gap_ties(state.pool, "worst")
        work = in_process(partial(write_proof, state, folder, ties))
        done = f"Saved the proof. To verify it, run python check.py in {folder}."
        run_with_progress(store, parent, "Proving…", work, lambda _: store.say(done))

    dialog = QFileDialog(parent, f"Choose where the folder {FOLDER} goes")
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.fileSelected.connect(write)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
