"""Encodes many items in batches: each distinct item once, on all cores or on an executor."""

import hashlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from algui.errors import InputError
from algui.pools.encoders.cache import VectorCache
from algui.pools.encoders.pictures import file_hashes
from algui.pools.pool import check_pool_size
from algui.progress import Progress, part_of, silent
from algui.workers import core_count

Item = str | Path
Vectors = NDArray[np.float32]

_KEYS_AT_A_TIME = 500
_FILES_AT_A_TIME = 64
_LETTERS_AT_A_TIME = 16_000
_WAITING_ON_AN_EXECUTOR = 1_024
"""Batches handed over at once, which keeps a cluster of that many cores busy."""
_HASHING_SHARE = 0.03
_TICK_SECONDS = 0.1


class BatchEncoder(Protocol):
    """Gives each item of a batch a vector, or None if the item is broken. It must pickle."""

    @property
    def cache_key(self) -> str:
        """Tells this encoder's vectors from all others; empty if they must not be cached."""

    @property
    def dtype(self) -> type[np.generic]: ...
    @property
    def batch_size(self) -> int: ...
    def __call__(self, items: Sequence[Any], /) -> list[NDArray[Any] | None]: ...


@dataclass(frozen=True)
class Runner:
    """Where batches run, and who hears of the progress."""

    executor: Executor | None = None
    progress: Progress = silent
    threads: int | None = None
    """How many threads to use if there is no executor; by default, one for each core."""

    def between(self, start: float, end: float) -> "Runner":
        """The runner for one stage, which spans these shares of the whole."""
        return replace(self, progress=part_of(self.progress, start, end))

    def results(
        self, work: Callable[[list[Any]], Any], items: Sequence[Any], batches: Iterable[list[int]]
    ) -> Generator[tuple[list[int], Any], None, None]:
        """Each batch with the result for its items, as they finish.

        While it waits, it yields empty batches, so that the caller can report and cancel.
        """
        waiting: dict[Future[Any], list[int]] = {}
        threads, rest = self.threads or core_count(), iter(batches)
        room = _WAITING_ON_AN_EXECUTOR if self.executor else 2 * threads
        with ExitStack() as stack:
            executor = self.executor or stack.enter_context(ThreadPoolExecutor(threads))
            stack.callback(lambda: [future.cancel() for future in waiting])
            while True:
                for batch in islice(rest, room - len(waiting)):
                    waiting[executor.submit(work, [items[n] for n in batch])] = batch
                if not waiting:
                    return
                finished, _ = wait(waiting, _TICK_SECONDS, FIRST_COMPLETED)
                yield from [] if finished else [([], [])]
                for future in finished:
                    yield waiting.pop(future), future.result()


def encode_items(
    encoder: BatchEncoder,
    items: Sequence[Item | None],
    runner: Runner,
    reduce: Callable[[NDArray[Any]], NDArray[Any]] | None = None,
) -> Vectors:
    """A row for each item, of NaN for one that is None or broken; no columns if all are.

    ``reduce`` shortens each batch of vectors before it is kept in memory.
    """
    if any(isinstance(item, Path) for item in items):
        hashes = _picture_hashes(items, runner.between(0, _HASHING_SHARE))
        runner = runner.between(_HASHING_SHARE, 1)
    else:
        hashes = (
            None if text is None else str(text).encode(errors="surrogatepass") for text in items
        )
    first_row: dict[bytes, int] = {}
    twin = np.full(len(items), -1)
    for row, content in enumerate(hashes):
        if content is not None:
            key = hashlib.sha256(encoder.cache_key.encode() + b"\0" + content).digest()[:16]
            twin[row] = first_row.setdefault(key, row)

    table = _VectorTable(len(items), reduce)
    with closing(VectorCache()) as cache:
        wanted: dict[int, bytes] = {}
        keys = iter(first_row)
        while some := list(islice(keys, _KEYS_AT_A_TIME)):
            runner.progress(0.0)
            found = cache.find(some) if encoder.cache_key else {}
            table.put({first_row[k]: np.frombuffer(v, encoder.dtype) for k, v in found.items()})
            wanted |= {first_row[key]: key for key in some if key not in found}

        # Progress covers only what is left to do, so that it foretells the time that is left.
        done, total = 0, sum(_cost(items[row]) for row in wanted)
        batches = _batches(items, wanted, encoder.batch_size)
        with closing(runner.results(encoder, items, batches)) as results:
            for batch, vectors in results:
                good = {row: v for row, v in zip(batch, vectors, strict=True) if v is not None}
                table.put(good)
                if good and encoder.cache_key:
                    cache.store((wanted[row], vector.tobytes()) for row, vector in good.items())
                done += sum(_cost(items[row]) for row in batch)
                runner.progress(done / total)
    repeats = np.flatnonzero((twin >= 0) & (twin != np.arange(len(items))))
    table.vectors[repeats] = table.vectors[twin[repeats]]
    runner.progress(1.0)
    return table.vectors


class _VectorTable:
    """Collects vectors whose length is not known until the first arrives."""

    def __init__(self, rows: int, reduce: Callable[[NDArray[Any]], NDArray[Any]] | None) -> None:
        self.vectors: Vectors = np.empty((rows, 0), np.float32)
        self._reduce = reduce

    def put(self, by_row: dict[int, NDArray[Any]]) -> None:
        if not by_row:
            return
        block = np.array(list(by_row.values()))
        block = self._reduce(block) if self._reduce else block
        rows, width = self.vectors.shape
        if not width:
            check_pool_size(rows, 1 if block.dtype == np.uint8 else block.shape[1])
            self.vectors = np.full((rows, block.shape[1]), np.nan, np.float32)
        elif block.shape[1] != width:
            raise InputError(
                f"The encoder gave vectors of {width} and of {block.shape[1]} numbers."
            )
        self.vectors[list(by_row)] = block


def _picture_hashes(paths: Sequence[Item | None], runner: Runner) -> Iterator[bytes | None]:
    rows = (row for row, path in enumerate(paths) if path is not None)
    batches = iter(lambda: list(islice(rows, _FILES_AT_A_TIME)), [])
    hashes: list[bytes | None] = [None] * len(paths)
    done = 0
    with closing(runner.results(file_hashes, paths, batches)) as results:
        for batch, found in results:
            for row, digest in zip(batch, found, strict=True):
                hashes[row] = digest
            done += len(batch)
            runner.progress(done / len(paths))
    return iter(hashes)


def _cost(item: Item | None) -> int:
    return 10 + min(len(item), _LETTERS_AT_A_TIME) if isinstance(item, str) else 1


def _batches(items: Sequence[Item | None], rows: Iterable[int], size: int) -> Iterator[list[int]]:
    """Rows in batches of similar length, which need little padding."""
    batch: list[int] = []
    for row in sorted(rows, key=lambda row: _cost(items[row])):
        batch.append(row)
        if len(batch) == size or len(batch) * _cost(items[row]) >= _LETTERS_AT_A_TIME:
            yield batch
            batch = []
    if batch:
        yield batch
