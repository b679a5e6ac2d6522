"""The fewest answers that between them rule out every labeling of a table."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from algui.arrays import Bools

MAX_STEPS = 200_000


class _OutOfStepsError(Exception):
    pass


def smallest_cover(ruled_out: Sequence[Bools]) -> tuple[int, ...]:
    """The indices of the fewest masks that cover every entry. All masks together must do so.

    Set cover is NP-hard. After ``MAX_STEPS`` the search returns a cover in which each is needed.
    """
    masks = [int.from_bytes(np.packbits(mask).tobytes()) for mask in ruled_out]
    everything = int.from_bytes(np.packbits(np.ones_like(ruled_out[0])).tobytes())
    best = _without_redundant(ruled_out)
    steps = 0

    def search(left: int, masks_left: int) -> tuple[int, ...] | None:
        nonlocal steps
        if not left:
            return ()
        steps += len(masks)
        if steps > MAX_STEPS:
            raise _OutOfStepsError
        if masks_left * max((mask & left).bit_count() for mask in masks) < left.bit_count():
            return None
        needed = left & -left
        for place, mask in enumerate(masks):
            if mask & needed and (rest := search(left & ~mask, masks_left - 1)) is not None:
                return (place, *rest)
        return None

    with suppress(_OutOfStepsError):
        while (smaller := search(everything, len(best) - 1)) is not None:
            best = smaller
    return tuple(sorted(best))


def _without_redundant(ruled_out: Sequence[Bools]) -> tuple[int, ...]:
    covered = np.sum(ruled_out, axis=0)
    kept = []
    for place, mask in enumerate(ruled_out):
        if (covered[mask] > 1).all():
            covered -= mask
        else:
            kept.append(place)
    return tuple(kept)
