"""Runs a model for texts or for pictures on ONNX Runtime."""

import hashlib
import json
import os
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algui.errors import InputError
from algui.pools.encoders.dinov2 import dinov2_model
from algui.pools.encoders.hub import (
    POOLING,
    PREPROCESSOR,
    SAFETENSORS,
    TOKENIZER,
    Download,
    weights_file,
)
from algui.pools.encoders.pictures import open_picture

_METHOD_VERSION = 1
"""Part of the cache's keys. Raise it when an item's vector changes."""
_CHUNK_TOKENS = 256
_MOST_CHUNKS = 16
_CHUNK_LETTERS = 2_000
_TOKENS_AT_A_TIME = 512
_POOLED_OUTPUTS = ("sentence_embedding", "text_embeds", "image_embeds")
_EXTERNAL_LOCATION = re.compile(rb"\x0a\x08location\x12([\x01-\x7f])")
"""In onnx.proto's encoding, a tensor's key "location" and the length of the name that follows."""
_LOADING = threading.Lock()


@dataclass(frozen=True)
class OnnxModel:
    """Encodes a batch of texts or of picture paths. Light enough to send to other computers."""

    name: str
    fingerprint: str
    for_pictures: bool

    dtype = np.float32

    @property
    def batch_size(self) -> int:
        return 4 if self.for_pictures else 64

    @property
    def cache_key(self) -> str:
        return f"{self.fingerprint} {_METHOD_VERSION}"

    def __call__(self, items: Sequence[Any]) -> list[NDArray[Any] | None]:
        try:
            with _LOADING:
                network = _loaded(self)
            return network.encode(items)
        except InputError:
            raise
        except Exception as error:  # ONNX Runtime's and the tokenizer's errors share no class.
            raise InputError(f"The model {self.name} could not be run: {error}") from error

    def checked_folder(self) -> Path:
        """The model's folder. Refuses if the files there are those of another model."""
        folder = Download(self.name, "pixels" if self.for_pictures else "words").fetch()
        if fingerprint(folder) != self.fingerprint:
            raise InputError(
                f"The model {self.name} differs from the one that encoded the earlier rows, so "
                "their coordinates cannot be mixed. Give the folder of the earlier model as the "
                "encoder, or start new work with all the rows."
            )
        return folder


def reads_pictures(folder: Path) -> bool:
    """Whether the model in this folder is for pictures, and not for texts."""
    return not (folder / TOKENIZER).is_file()


def fingerprint(folder: Path) -> str:
    """A hash of the files that decide a model's vectors."""
    weights = weights_file(folder)
    assert weights is not None
    inputs = folder / (PREPROCESSOR if reads_pictures(folder) else TOKENIZER)
    files = (weights, *_external_weights(weights, _stamp(weights)), inputs)
    hashes = (_file_hash(file, _stamp(file)) for file in files if file.is_file())
    return hashlib.sha256(b"".join(hashes) + bytes([_uses_first_token(folder)])).hexdigest()


class _TextNetwork:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._session = _session(str(weights_file(folder)))
        self._first_token = _uses_first_token(folder)
        self._tokenizer = Tokenizer.from_file(folder / TOKENIZER).compile()
        bare, marked = self._tokens("a"), self._tokens("a", marks=True)
        start = marked.index(bare[0])
        self._before, self._after = marked[:start], marked[start + len(bare) :]

    def encode(self, texts: Sequence[str]) -> list[NDArray[Any] | None]:
        chunks = [(row, chunk) for row, text in enumerate(texts) for chunk in self._chunks(text)]
        chunks.sort(key=lambda pair: len(pair[1]))
        sums: list[Any] = [0] * len(texts)
        while chunks:
            count = max(1, _TOKENS_AT_A_TIME // len(chunks[-1][1]))
            chunks, some = chunks[:-count], chunks[-count:]
            vectors = self._run([chunk for _, chunk in some])
            for (row, chunk), vector in zip(some, vectors, strict=True):
                sums[row] = sums[row] + len(chunk) * vector
        return list(unit_length(np.array(sums)))

    def _tokens(self, text: str, *, marks: bool = False) -> list[int]:
        text = text.encode(errors="replace").decode()
        options = {"add_special_tokens": marks, "padding": None, "truncation": None}
        return self._tokenizer.encode(text, **options).ids  # type: ignore[arg-type]

    def _chunks(self, text: str) -> list[list[int]]:
        """The text's tokens in even pieces. Of a very long text, pieces from start to end."""
        if len(text) > _MOST_CHUNKS * _CHUNK_LETTERS:
            starts = np.linspace(0, len(text) - _CHUNK_LETTERS, _MOST_CHUNKS).astype(int)
            text = " ".join(text[start : start + _CHUNK_LETTERS] for start in starts)
        tokens = self._tokens(text) or self._tokens(".")
        room = _CHUNK_TOKENS - len(self._before) - len(self._after)
        count = min(-(-len(tokens) // room), _MOST_CHUNKS)
        size = min(-(-len(tokens) // count), room)
        starts = np.linspace(0, len(tokens) - size, count).astype(int)
        return [self._before + tokens[start : start + size] + self._after for start in starts]

    def _run(self, chunks: list[list[int]]) -> NDArray[Any]:
        ids, mask = np.zeros((2, len(chunks), max(map(len, chunks))), np.int64)
        for row, chunk in enumerate(chunks):
            ids[row, : len(chunk)], mask[row, : len(chunk)] = chunk, 1
        known = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        wanted = {source.name for source in self._session.get_inputs()}
        output = _output(self._session, {name: known[name] for name in wanted & known.keys()})
        if output.ndim == 3:
            output = output[:, 0] if self._first_token else np.einsum("btd,bt->bd", output, mask)
        return unit_length(output)


class _PictureNetwork:
    """Prepares pictures as the model's preprocessor_config.json says: resize, crop, normalise."""

    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / PREPROCESSOR).read_bytes())
        size, crop = config.get("size", 224), config.get("crop_size")
        self._resized = min(size.values()) if isinstance(size, dict) else size
        self._crops = bool(config.get("do_center_crop") and crop)
        self._side = self._resized
        if self._crops:
            self._side = min(crop.values()) if isinstance(crop, dict) else crop
        self._resample = config.get("resample", 3)
        self._mean = np.array(config.get("image_mean", 0), np.float32)
        self._spread = np.array(config.get("image_std", 1), np.float32)
        weights = weights_file(folder)
        is_dinov2 = weights == folder / SAFETENSORS
        self._session = _session(dinov2_model(folder, self._side) if is_dinov2 else str(weights))

    def encode(self, paths: Sequence[Path]) -> list[NDArray[Any] | None]:
        return [self._vector(path) for path in paths]

    def _vector(self, path: Path) -> NDArray[Any] | None:
        picture = open_picture(path, self._resized)
        if picture is None:
            return None
        box = None
        if self._crops:
            # Resizing only the middle gives the same pixels, and is safe for a long thin picture.
            sizes = np.array(picture.size)
            resized = np.maximum(sizes * self._resized // sizes.min(), self._side)
            corner = (resized - self._side) // 2
            left, top = corner * sizes / resized
            right, bottom = (corner + self._side) * sizes / resized
            box = (left, top, right, bottom)
        pixels = np.asarray(picture.resize((self._side,) * 2, self._resample, box), np.float32)
        batch = ((pixels / 255 - self._mean) / self._spread).transpose(2, 0, 1)[None]
        output = _output(self._session, {self._session.get_inputs()[0].name: batch})
        if output.ndim > 2:  # A transformer's tokens, or a convolutional network's grid.
            output = output[:, 0] if output.ndim == 3 else output.mean(axis=(2, 3))
        return unit_length(output).ravel()


def unit_length(vectors: NDArray[Any]) -> NDArray[np.float32]:
    """Each row scaled to length 1. A row of zeros stays so."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1), np.float32)


@lru_cache(maxsize=2)
def _loaded(model: OnnxModel) -> _TextNetwork | _PictureNetwork:
    folder = model.checked_folder()
    return _PictureNetwork(folder) if model.for_pictures else _TextNetwork(folder)


def _session(model: str | bytes) -> Any:
    """A session that runs on its caller's thread. Many threads may share it."""
    # ONNX Runtime reports usage to its makers, unless this is set before it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # Errors arrive as exceptions.
    options.enable_mem_pattern = False  # It keeps a plan for each shape of batch.
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _output(session: Any, inputs: dict[str, NDArray[Any]]) -> NDArray[Any]:
    names = [output.name for output in session.get_outputs()]
    name = next((name for name in _POOLED_OUTPUTS if name in names), names[0])
    return np.asarray(session.run([name], inputs)[0])


def _uses_first_token(folder: Path) -> bool:
    file = folder / POOLING
    return file.is_file() and bool(json.loads(file.read_bytes()).get("pooling_mode_cls_token"))


def _stamp(path: Path) -> tuple[int, int]:
    """A file's size and time. As an argument, it outdates a cached result when the file changes."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns


@lru_cache(maxsize=16)
def _external_weights(model: Path, stamp: tuple[int, int]) -> list[Path]:
    """The files beside an ONNX model in which it keeps weights.

    Two models that were trained differently may differ only in those.
    """
    if model.suffix != ".onnx":
        return []
    data = model.read_bytes()
    names = {data[at.end() : at.end() + at[1][0]] for at in _EXTERNAL_LOCATION.finditer(data)}
    return [model.parent / name.decode(errors="replace") for name in sorted(names)]


@lru_cache(maxsize=16)
def _file_hash(path: Path, stamp: tuple[int, int]) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
