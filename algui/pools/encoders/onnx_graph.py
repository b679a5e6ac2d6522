"""Writes a small ONNX model.

The ``onnx`` package would do this too, but is large. The field numbers are those of onnx.proto.
"""

import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

_FLOAT32, _INT64 = 1, 7
_FLOAT_ATTRIBUTE, _INT_ATTRIBUTE, _INTS_ATTRIBUTE = 1, 2, 7
_FORMAT_VERSION, _OPERATOR_VERSION = 9, 20
_RUNTIME_DOMAIN = "com.microsoft"


class OnnxGraph:
    """Operators on float32 tensors, added in the order in which they run."""

    def __init__(self) -> None:
        self._fields: list[bytes] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        """Add an operator, and return the name of its result. An array becomes a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"value{len(self._fields)}"
        node = [*(_field(1, name) for name in names), _field(2, output), _field(4, operator)]
        for name, value in attributes.items():
            if isinstance(value, int):
                typed = _field(3, value) + _field(20, _INT_ATTRIBUTE)
            elif isinstance(value, tuple):
                typed = b"".join(_field(8, n) for n in value) + _field(20, _INTS_ATTRIBUTE)
            else:
                typed = _field(2, value) + _field(20, _FLOAT_ATTRIBUTE)
            node.append(_field(5, _field(1, name) + typed))
        if operator == "MultiHeadAttention":
            node.append(_field(7, _RUNTIME_DOMAIN))
        self._fields.append(_field(1, b"".join(node)))
        return output

    def model(self, source: str, result: str) -> bytes:
        """The file of the model with this one input and this one output."""
        tensor = _field(2, _field(1, _field(1, _FLOAT32)))
        ends = [_field(11, _field(1, source) + tensor), _field(12, _field(1, result) + tensor)]
        graph = b"".join([*self._fields, _field(2, "graph"), *ends])
        versions = _field(8, _field(2, _OPERATOR_VERSION))
        versions += _field(8, _field(1, _RUNTIME_DOMAIN) + _field(2, 1))
        return _field(1, _FORMAT_VERSION) + versions + _field(7, graph)

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._fields)}"
        kind, dtype = (_INT64, "<i8") if array.dtype.kind == "i" else (_FLOAT32, "<f4")
        shape = b"".join(_field(1, size) for size in array.shape)
        data = np.ascontiguousarray(array, dtype).tobytes()
        self._fields.append(_field(5, shape + _field(2, kind) + _field(8, name) + _field(9, data)))
        return name


def _field(number: int, value: float | str | bytes) -> bytes:
    """One field of a Protocol Buffers message."""
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
