"""The table ``parts``: named lists of pieces of bytes, each piece with a checksum."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algui.files.work import schema
from algui.files.work.schema import Record

Pieces = Iterable[bytes]

_PIECE_BYTES = 2**22


@dataclass(frozen=True)
class PartReader:
    """Reads the parts of one file. Damage raises ``ValueError``."""

    database: sqlite3.Connection
    version: int
    folder: Path
    """Where the file's relative paths start."""

    def pieces(self, name: str) -> Iterator[bytes]:
        """The pieces of a part; none if it is absent."""
        query = "SELECT piece, checksum, data FROM parts WHERE name = ? ORDER BY piece"
        for number, (piece, checksum, data) in enumerate(self.database.execute(query, (name,))):
            if (piece, checksum) != (number, zlib.crc32(data)):
                raise ValueError(f"the part {name!r} does not match its checksum")
            yield data

    def record(self, kind: str, pieces: Iterator[bytes] | None = None) -> Record | None:
        """The next piece, or the first of the part ``kind``, as a record of the newest version."""
        piece = next(self.pieces(kind) if pieces is None else pieces, None)
        return None if piece is None else schema.upgraded(kind, json.loads(piece), self.version)

    def array(self, pieces: Iterator[bytes], usual_type: str) -> NDArray[Any] | None:
        """The array in all the remaining pieces. Version 1 does not store its type."""
        if (head := self.record("array", pieces)) is None:
            return None
        data = bytearray()
        for piece in pieces:
            data += piece
        return np.frombuffer(data, head["type"] or usual_type).reshape(head["shape"])


def json_piece(kind: str, value: object = None, **given: Any) -> bytes:
    """A record as a piece. The arguments are those of ``schema.record``."""
    return json.dumps(schema.record(kind, value, **given)).encode()


def array_pieces(array: NDArray[Any], dtype: str) -> Pieces:
    yield json_piece("array", shape=array.shape, type=dtype)
    flat, step = array.reshape(-1), _PIECE_BYTES // np.dtype(dtype).itemsize
    for start in range(0, len(flat), step):
        yield flat[start : start + step].astype(dtype, copy=False).tobytes()


def put_part(database: sqlite3.Connection, name: str, pieces: Pieces) -> list[int]:
    """Replace a part, and return the checksums of its pieces. No pieces remove it."""
    database.execute("DELETE FROM parts WHERE name = ?", (name,))
    checksums = []
    for number, data in enumerate(pieces):
        checksums.append(zlib.crc32(data))
        row = (name, number, checksums[-1], data)
        database.execute("INSERT INTO parts VALUES (?, ?, ?, ?)", row)
    return checksums


def part_checksums(database: sqlite3.Connection) -> dict[str, list[int]]:
    """For each part, the checksums that are stored with its pieces."""
    checksums: dict[str, list[int]] = {}
    for name, checksum in database.execute("SELECT name, checksum FROM parts ORDER BY name, piece"):
        checksums.setdefault(name, []).append(checksum)
    return checksums
