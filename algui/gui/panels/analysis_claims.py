"""The paper's results, recomputed, each beside the paper's bound."""

from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from algui.gui.core.entries import Host
from algui.gui.core.theme import Theme
from algui.gui.kit.progress_dialog import run_with_progress
from algui.gui.kit.widgets import MARGIN, button, frame, hbox, label, vbox
from algui.lab.claims import Claim, check_claims
from algui.workers import in_process


class ClaimsDialog(QDialog):
    """What ``algui claims`` prints."""

    def __init__(self, theme: Theme, parent: QWidget | None, claims: list[Claim]) -> None:
        super().__init__(parent)
        self.setWindowTitle("The paper's results")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.page = QTextBrowser()
        self.page.setAccessibleName("The paper's results")
        self.page.document().setDocumentMargin(MARGIN)
        self.page.setHtml("".join(_html(claim, theme) for claim in claims))
        held = sum(claim.holds for claim in claims)
        self.verdict = label(f"{held} of {len(claims)} hold", "heading")
        footer = hbox(self.verdict, None, button("Close", self.accept))
        self.setLayout(vbox(frame("card", vbox(self.page, margin=4)), footer, margin=MARGIN))
        self.resize(theme.px(860), 620)


def show_claims(host: Host) -> None:
    """Recompute the results in the background, and then show them."""
    dialog = partial(ClaimsDialog, host.store.view.theme.value, host.window())
    run_with_progress(
        host.store,
        host.window(),
        "Recomputing the paper's results…",
        in_process(check_claims),
        lambda claims: dialog(claims).open(),
    )


def _html(claim: Claim, theme: Theme) -> str:
    def row(color: str, *cells: str) -> str:
        sized = zip(cells, (22, 39, 39), strict=True)
        style = f"color:{color};padding-right:{MARGIN}px"
        return "<tr>" + "".join(f'<td width="{w}%" style="{style}">{escape(c)}' for c, w in sized)

    verdict, color = ("holds", theme.good) if claim.holds else ("FAILS", theme.danger)
    rows = [row(theme.muted, "Example", "Paper", "Computed")]
    for case in claim.cases:
        ink = theme.text if case.holds else theme.danger
        rows.append(row(ink, case.instance, case.bound, case.computed))
    return (
        f'<p style="margin:0 2px 4px"><b>{escape(claim.name)} '
        f'<span style="color:{color}">{verdict}</span></b><br>{escape(claim.statement)}</p>'
        f'<table width="100%" cellspacing=0 cellpadding=2 style="margin-bottom:{2 * MARGIN}px">'
        f"{''.join(rows)}</table>"
    )
