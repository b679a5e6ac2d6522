"""What is said after rows are added to work, or a colleague's answers are merged into it."""

from algui.session.merge import Merged
from algui.session.state import State
from algui.views.wording import counted


def rows_added(before: State, after: State) -> str:
    added = len(after.pool) - len(before.pool)
    if not added:
        return "Nothing was added: every row is there already."
    text = f"Added {counted(added, 'row')}, which makes {len(after.pool):,}. Every answer is kept."
    return text + " The certificate did not cover them, so it has ended." * before.checks_passed


def merge_summary(merged: Merged) -> str:
    text = (
        f"Merged {counted(merged.added, 'new answer')}. Of the rows that both answered, "
        f"{merged.agreed:,} agree and {merged.disagreed:,} do not."
    )
    if merged.new_classes:
        text += f" New classes: {', '.join(merged.new_classes)}."
        if merged.own_classes:
            text += (
                f" Their copy lacks: {', '.join(merged.own_classes)}. If one class now has two "
                "names, merge the two classes."
            )
    return text + " The certificate has ended." * merged.ended_certificate
