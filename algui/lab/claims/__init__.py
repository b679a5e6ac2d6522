"""The paper's results, recomputed on real instances."""

from algui.lab.claims import hardness, ratios, shrinkage
from algui.lab.claims.claim import Claim
from algui.progress import Progress, silent

__all__ = ["Claim", "check_claims"]

_CHECKS = (
    hardness.figure1,
    hardness.claim1,
    hardness.figure2b,
    hardness.circle_depths,
    hardness.footnote2,
    hardness.claim2,
    ratios.theorem3,
    ratios.claim4,
    ratios.claim5,
    shrinkage.lemma6,
    shrinkage.lemma7,
    shrinkage.corollary8,
    ratios.lemma9,
)


def check_claims(progress: Progress = silent) -> list[Claim]:
    """Recompute each result of the paper, with the strategies that sessions use.

    Parameters
    ----------
    progress : callable, optional
        Called with the share done. An exception from it cancels the work.

    Returns
    -------
    list of Claim
        The results in the paper's order, each with its cases and whether it holds.
    """
    claims = []
    for done, check in enumerate(_CHECKS):
        progress(done / len(_CHECKS))
        claims.append(check())
    return claims
