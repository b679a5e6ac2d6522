"""Finds a model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from algui.errors import InputError
from algui.progress import Progress, silent

TEXT_MODEL = "Xenova/all-MiniLM-L6-v2"
PICTURE_MODEL = "facebook/dinov2-small"

TOKENIZER, PREPROCESSOR = "tokenizer.json", "preprocessor_config.json"
POOLING, CONFIG, SAFETENSORS = "1_Pooling/config.json", "config.json", "model.safetensors"
_ONNX = ("onnx/model.onnx", "model.onnx")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)

# The weights come last, so that a download that was cut short does not look complete.
_DEFAULT_FILES = {
    TEXT_MODEL: (TOKENIZER, _ONNX[0]),
    PICTURE_MODEL: (CONFIG, PREPROCESSOR, SAFETENSORS),
}
_POSSIBLE_FILES = (
    *(TOKENIZER, PREPROCESSOR, POOLING),
    *(name + ending for name in _ONNX for ending in ("_data", ".data", "")),
)
_SIZES = {TEXT_MODEL: 91_099_267, PICTURE_MODEL: 88_250_943}
_WHILE_DOWNLOADING = {
    "HF_HUB_DISABLE_TELEMETRY": True,
    "HF_HUB_DISABLE_XET": True,  # Over plain HTTPS, a callback can cancel.
    "DOWNLOAD_CHUNK_SIZE": 2**18,  # The usual 10 MB take many seconds on a slow line.
}


@dataclass(frozen=True)
class Download:
    """A model on the Hugging Face Hub, and the encoder to offer if it cannot be had."""

    name: str
    fallback: str

    @property
    def size(self) -> int | None:
        """The size in bytes, which is known beforehand only for the default models."""
        return _SIZES.get(self.name)

    @property
    def cached(self) -> bool:
        return local_folder(self.name) is not None

    def __str__(self) -> str:
        return f"{self.name} ({self.size / 1e6:.0f} MB)" if self.size else self.name

    def fetch(self, progress: Progress = silent, *, announce: bool = False) -> Path:
        """The model's folder, downloaded if need be. ``announce`` shows that on standard error."""
        if folder := local_folder(self.name):
            return folder
        if not is_hub_name(self.name):
            raise InputError(
                f"The encoder {self.name!r} is not words, pixels, a model's name on the Hugging "
                f"Face Hub (such as {TEXT_MODEL}), or a folder that holds model.onnx with "
                f"{TOKENIZER} or {PREPROCESSOR}."
            )
        if announce and sys.stderr:
            print(f"Downloading {self} from the Hugging Face Hub, once.", file=sys.stderr)
        with _download_settings():
            for file in _DEFAULT_FILES.get(self.name, _POSSIBLE_FILES):
                if self._fetch_file(file, progress, announce) and file in _ONNX:
                    break
        if folder := local_folder(self.name):
            return folder
        raise InputError(
            f"{self.name} on the Hugging Face Hub has no model.onnx or onnx/model.onnx with "
            f"{TOKENIZER} or {PREPROCESSOR}. Choose a model that is published in the ONNX format."
        )

    def _fetch_file(self, file: str, progress: Progress, announce: bool) -> bool:
        """Download one file; False if the model has no such file."""
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
        from huggingface_hub.errors import RemoteEntryNotFoundError, RepositoryNotFoundError
        from tqdm import tqdm  # type: ignore[import-untyped]

        cancelled: list[Exception] = []
        shown = announce and sys.stderr is not None and sys.stderr.isatty()

        class Bar(tqdm):  # type: ignore[misc]
            monitor_interval = 0

            def __init__(self, **options: Any) -> None:
                super().__init__(**options, leave=False, file=None if shown else io.StringIO())

            def update(self, n: float = 1) -> None:
                super().update(n)
                try:
                    progress(0.0 if file.endswith(".json") else self.n / (self.total or 1e18))
                except Exception as error:
                    cancelled.append(error)
                    raise

        progress(0.0)
        try:
            # With no network this fails at once, where the download would retry for half a minute.
            get_hf_file_metadata(hf_hub_url(self.name, file))
            hf_hub_download(self.name, file, tqdm_class=Bar)
        except RemoteEntryNotFoundError:
            return False
        except RepositoryNotFoundError:
            raise InputError(
                f"{self.name} is neither a model's folder nor a model on the Hugging Face Hub that "
                "you may read."
            ) from None
        except Exception as error:  # The Hub's client passes on the errors of several libraries.
            if cancelled:
                raise cancelled[0] from None
            raise InputError(
                f"The model {self} could not be downloaded: {_cause(error)}. The encoder "
                f"{self.fallback} needs no download (--encoder {self.fallback})."
            ) from error
        return True


def is_hub_name(name: str) -> bool:
    return _HUB_NAME.fullmatch(name) is not None and not Path(name).is_dir()


def weights_file(folder: Path) -> Path | None:
    """The file of a model's folder that holds its weights."""
    return next((folder / n for n in (*_ONNX, SAFETENSORS) if (folder / n).is_file()), None)


def local_folder(name: str) -> Path | None:
    """The folder that holds this whole model, if it is on this computer. Uses no network."""
    if not is_hub_name(name):
        return Path(name) if _is_complete(Path(name)) else None
    from huggingface_hub import try_to_load_from_cache

    for file in (TOKENIZER, PREPROCESSOR):
        if isinstance(found := try_to_load_from_cache(name, file), str):
            return Path(found).parent if _is_complete(Path(found).parent) else None
    return None


def _is_complete(folder: Path) -> bool:
    weights = weights_file(folder)
    if weights is not None and weights.name == SAFETENSORS:
        config = folder / CONFIG
        is_dinov2 = config.is_file() and b'"dinov2"' in config.read_bytes()
        return is_dinov2 and (folder / PREPROCESSOR).is_file()
    return weights is not None and any((folder / n).is_file() for n in (TOKENIZER, PREPROCESSOR))


@contextmanager
def _download_settings() -> Iterator[None]:
    """Set up the Hub's client for our downloads, and then put back the program's own settings."""
    from huggingface_hub import constants

    before = {name: getattr(constants, name) for name in _WHILE_DOWNLOADING}
    vars(constants).update(_WHILE_DOWNLOADING)
    try:
        yield
    finally:
        vars(constants).update(before)


def _cause(error: BaseException) -> str:
    """Why a download failed: the server's refusal, a fault of the disk, or else the network."""
    for raised in (error, error.__cause__):
        if status := getattr(getattr(raised, "response", None), "status_code", None):
            return f"the server answered with status {status}"
    return getattr(error, "strerror", None) or "check the network connection"
