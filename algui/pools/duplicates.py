"""Finds equal rows in an array."""

import numpy as np

from algui.arrays import Floats, Indices

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def first_equal_row(values: Floats) -> Indices:
    """For each row, the lowest row with the same bytes."""
    words = values.view(np.uint64)
    hashes = np.zeros(len(values), np.uint64)
    factors = np.random.default_rng(0).integers(2**63, size=words.shape[1], dtype=np.uint64) * 2 + 1
    step = 1 + 2**16 // words.shape[1]
    for start in range(0, len(words), step):
        block = words[start : start + step]
        hashes[start : start + step] = (block ^ (block >> 32)) @ factors
    leader = np.empty(len(values), np.intp)
    waiting = np.arange(len(values), dtype=np.int32)
    # A hash table is far quicker than a sort. The lowest row in each slot leads its twins, and
    # the rows that merely share the slot wait for another round, with other slots.
    while len(waiting):
        hashes *= _GOLDEN
        bits = len(waiting).bit_length() + 1
        slots = (hashes >> 64 - bits).view(np.int64)
        lowest = np.full(2**bits, len(values), np.int32)
        np.minimum.at(lowest, slots, waiting)
        leader[waiting] = leaders = lowest[slots]
        led = np.flatnonzero(leaders != waiting)
        differ = np.zeros(len(led), np.bool_)
        for start in range(0, len(led), step):
            some = led[start : start + step]
            pairs = words.take(waiting[some], axis=0), words.take(leaders[some], axis=0)
            differ[start : start + step] = np.not_equal(*pairs).any(axis=1)
        waiting, hashes = waiting[led[differ]], hashes[led[differ]]
    return leader
