"""The graph of nearest neighbours, and how alike it makes two points."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import lapack

from algui.arrays import Floats, Indices

Singles = NDArray[np.float32]

_REACH = 0.97
"""The weight that a path keeps with each further step."""
_ONE_SIDED = 0.3
"""The weight of a link that only one of its ends has chosen. Such links often join two classes."""


def mixer(near: NDArray[np.integer], shares: NDArray[np.floating], count: int) -> sparse.csr_array:
    """The matrix that turns values at ``count`` landmarks into weighted means of the near ones."""
    used = shares > 0
    starts = np.concatenate([[0], used.sum(axis=1).cumsum()])
    entries = shares[used].astype(np.float32), near[used], starts
    return sparse.csr_array(entries, shape=(len(near), count))


def graph_similarity(distances: Floats, neighbours: Indices) -> Singles:
    """For each two points, from 0 to 1, given each point's neighbours from the nearest on.

    It is (I - reach S)^-2 for the normalised adjacency S, scaled to a unit diagonal.
    """
    beyond_nearest = distances**2 - distances[:, :1] ** 2
    strengths = np.exp(-2 * beyond_nearest / (beyond_nearest[:, -1:] + 1e-12))
    links = mixer(neighbours, strengths, len(neighbours))
    adjacency = _ONE_SIDED * (links + links.T) + (links * links.T).sqrt()
    scale = sparse.diags_array(adjacency.sum(axis=1) ** -0.5)
    step = sparse.eye_array(len(neighbours)) - _REACH * (scale @ adjacency @ scale)
    inverse = (step @ step).astype(np.float32).toarray(order="F")
    # A faint link between all points keeps the arithmetic out of the slow numbers next to zero.
    inverse -= np.float32(1e-9)
    factor, _ = lapack.spotrf(inverse, overwrite_a=True)
    similarity: Singles = lapack.spotri(factor, overwrite_c=True)[0].T
    unit = similarity.diagonal() ** -0.5
    similarity += np.tril(similarity, -1).T
    similarity *= unit
    similarity *= unit[:, None]
    return similarity
