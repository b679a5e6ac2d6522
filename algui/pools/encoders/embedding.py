"""Chooses the encoder for a column of texts or pictures, fits it, and runs it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algui.errors import InputError
from algui.pools.encoders.batches import Item, Runner, Vectors, encode_items
from algui.pools.encoders.fitted import FUNCTION, PIXELS, WORDS, EncodedColumns, EncoderFunction
from algui.pools.encoders.hub import PICTURE_MODEL, TEXT_MODEL, Download, is_hub_name, local_folder
from algui.pools.encoders.models import OnnxModel, fingerprint, reads_pictures
from algui.pools.encoders.pictures import SmallCopies
from algui.pools.encoders.words import encode_words, fit_words
from algui.pools.kinds import ColumnKind

Encoder = str | os.PathLike[str] | EncoderFunction | None
"""What users may pass as ``encoder=``."""

_TEXT, _PICTURE = ColumnKind.TEXT, ColumnKind.PICTURE
_DEFAULTS = {_TEXT: TEXT_MODEL, _PICTURE: PICTURE_MODEL}
_WITHOUT_DOWNLOAD = {_TEXT: WORDS, _PICTURE: PIXELS}
_PIXELS_WIDTH = 64
_MOST_PICTURES_TO_FIT = 2_000


def downloads(kinds: Iterable[ColumnKind], encoder: Encoder = None) -> list[Download]:
    """The models on the Hub that columns of these kinds need, cached or not. Uses no network."""
    chosen = _chosen(kinds, encoder)
    models = {name: kind for kind, name in chosen.items() if is_hub_name(name)}
    return [Download(name, _WITHOUT_DOWNLOAD[kind]) for name, kind in models.items()]


def choose_encoders(
    kinds: Iterable[ColumnKind], encoder: Encoder, runner: Runner
) -> dict[ColumnKind, str]:
    """The encoder for texts and for pictures, where those occur. Downloads what is missing."""
    kinds = list(kinds)
    for name in _names(encoder):
        if name not in (WORDS, PIXELS):
            _fetch(name, _PICTURE if _PICTURE in kinds else _TEXT, runner)
    chosen = _chosen(kinds, encoder)
    for kind, name in chosen.items():
        # A default model must not be downloaded because of a mistaken choice.
        if _names(encoder) and not set(_names(encoder)) & set(chosen.values()):
            raise InputError(
                f"The encoder {encoder} cannot encode {kind}s. Leave it out, or choose "
                f"{_WITHOUT_DOWNLOAD[kind]}."
            )
        if name not in (WORDS, PIXELS, FUNCTION):
            _fetch(name, kind, runner)
    return chosen


def fit_embedding(
    part: EncodedColumns, items: Sequence[Item | None], runner: Runner
) -> EncodedColumns:
    """Learn what ``part.encoder`` needs from the items, or note which model it is."""
    distinct = list(dict.fromkeys(item for item in items if item is not None))
    if part.encoder == WORDS:
        return replace(part, arrays=fit_words(list(map(str, distinct)), runner.progress))
    if part.encoder == PIXELS:
        sample = distinct[:: 1 + len(distinct) // _MOST_PICTURES_TO_FIT]
        return replace(part, arrays=_principal_axes(encode_items(SmallCopies(), sample, runner)))
    if part.encoder == FUNCTION:
        return part
    return replace(part, fingerprint=fingerprint(_fetch(part.encoder, part.kind, runner)))


def embed(
    part: EncodedColumns, items: Sequence[Item | None], encoder: Encoder, runner: Runner
) -> Vectors:
    """Each item's vector; NaN if it is None or broken. ``encoder`` may say where the model is."""
    if part.encoder == WORDS:
        texts = [None if item is None else str(item) for item in items]
        return encode_words(part.arrays, texts, runner)
    if part.encoder == PIXELS:
        mean, axes = part.arrays["mean"], part.arrays["projection"]
        return encode_items(SmallCopies(), items, runner, lambda pixels: (pixels - mean) @ axes)
    if part.encoder == FUNCTION:
        if not callable(encoder):
            raise InputError(
                f"The column {part.columns[0]} was encoded by a Python function, which is not "
                "saved with the work. To encode more rows, make their pool in Python with the same "
                "function as its encoder."
            )
        # A user's function need not be safe to call from several threads.
        return encode_items(_OwnFunction(encoder), items, replace(runner, threads=1))
    others = (name for name in _names(encoder) if _kind_served(name) is part.kind)
    name = next((name for name in others if name not in (WORDS, PIXELS)), part.encoder)
    _fetch(name, part.kind, runner)
    model = OnnxModel(name, part.fingerprint, for_pictures=part.kind is _PICTURE)
    model.checked_folder()
    return encode_items(model, items, runner)


@dataclass(frozen=True)
class _OwnFunction:
    function: EncoderFunction

    cache_key = ""  # Nothing tells whether the function has changed since an earlier run.
    dtype = np.float32
    batch_size = 64

    def __call__(self, items: Sequence[Any]) -> list[NDArray[Any] | None]:
        result = self.function(list(items))
        try:
            vectors = np.asarray(getattr(result, "toarray", lambda: result)(), np.float32)
        except (TypeError, ValueError):
            raise InputError("The encoder must return rows of numbers of one length.") from None
        if vectors.ndim not in (1, 2) or len(vectors) != len(items) or not vectors.size:
            raise InputError(
                f"The encoder must return one vector for each item, but for {len(items)} items it "
                f"returned an array of shape {vectors.shape}."
            )
        return [v if np.isfinite(v).all() else None for v in vectors.reshape(len(items), -1)]


def _names(encoder: Encoder) -> list[str]:
    """The encoders that a choice names, with folders as absolute paths."""
    if encoder is None or callable(encoder):
        return []
    if not isinstance(encoder, str | os.PathLike):
        raise InputError(f"The encoder must be a name, a folder or a function, not {encoder!r}.")
    text = os.path.expanduser(encoder)  # noqa: PTH111
    names = [text] if Path(text).is_dir() else [name.strip() for name in text.split(",")]
    return [
        str(Path(name).resolve()) if name not in (WORDS, PIXELS) and Path(name).is_dir() else name
        for name in names
        if name
    ]


def _kind_served(name: str) -> ColumnKind | None:
    """What an encoder is for; None for a model that is not here yet."""
    for kind in (_TEXT, _PICTURE):
        if name in (_DEFAULTS[kind], _WITHOUT_DOWNLOAD[kind]):
            return kind
    if (folder := local_folder(name)) is None:
        return None
    return _PICTURE if reads_pictures(folder) else _TEXT


def _chosen(kinds: Iterable[ColumnKind], encoder: Encoder) -> dict[ColumnKind, str]:
    present = set(kinds)
    defaults = {kind: name for kind, name in _DEFAULTS.items() if kind in present}
    if callable(encoder):
        # With both kinds, one function cannot be meant for both: it gets the pictures.
        return defaults | dict.fromkeys(list(defaults)[-1:], FUNCTION)
    return {
        kind: next((n for n in _names(encoder) if _kind_served(n) in (kind, None)), default)
        for kind, default in defaults.items()
    }


def _fetch(name: str, kind: ColumnKind, runner: Runner) -> Path:
    download = Download(name, _WITHOUT_DOWNLOAD[kind])
    return download.fetch(runner.between(0, 0).progress, announce=True)


def _principal_axes(pixels: Vectors) -> dict[str, NDArray[Any]]:
    from sklearn.utils.extmath import randomized_svd

    pixels = pixels[~np.isnan(pixels).any(axis=1)]
    if not pixels.size:
        return {"mean": np.empty(0), "projection": np.empty((0, 0))}
    mean = pixels.mean(axis=0)
    _, _, axes = randomized_svd(pixels - mean, min(_PIXELS_WIDTH, len(pixels)), random_state=0)
    return {"mean": mean, "projection": axes.T / 255}
