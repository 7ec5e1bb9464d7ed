"""Writing an ONNX graph, which is how a traced model reaches the library's one lowering."""

import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._errors import Error
from ._network import Network, read

_OPSET = 19
_ELEMENT_TYPES = {"float32": 1, "int64": 7, "float64": 11}


def _varint(value: int) -> bytes:
    value &= 2**64 - 1
    groups = [value >> shift & 127 for shift in range(0, max(value.bit_length(), 1), 7)]
    return bytes([group | 128 for group in groups[:-1]] + groups[-1:])


def _field(number: int, value: float | str | bytes) -> bytes:
    """One field of a protocol buffer. src/formats/onnx/schema.proto has the numbers."""
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _fields(number: int, values: Sequence[Any]) -> bytes:
    return b"".join(_field(number, value) for value in values)


def _attribute(name: str, value: Any) -> bytes:
    if isinstance(value, list):
        return _field(1, name) + _fields(8, value) + _field(20, 7)
    number, kind = {float: (2, 1), int: (3, 2), str: (4, 3)}[type(value)]
    return _field(1, name) + _field(number, value) + _field(20, kind)


class GraphWriter:
    """Each tensor is known by its name. The input is a row of `dim` numbers."""

    input = "input"

    def __init__(self, dim: int) -> None:
        self._dim = dim
        self._made: dict[str, tuple[Sequence[str], bytes | Error]] = {}
        self.place = ""
        """Where in the model the next nodes come from."""

    def _add(self, inputs: Sequence[str], make: Any) -> str:
        name = f"t{len(self._made)}"
        self._made[name] = inputs, make(name)
        return name

    def constant(self, value: Any) -> str:
        array = np.asarray(value)
        if array.dtype != np.float32:
            array = array.astype(np.float64 if array.dtype.kind == "f" else np.int64)
        data = array.astype(array.dtype.newbyteorder("<")).tobytes()
        head = _fields(1, array.shape) + _field(2, _ELEMENT_TYPES[array.dtype.name])
        label = f"{self.place} #{len(self._made)}"
        self._made[label] = (), _field(5, head + _field(8, label) + _field(9, data))
        return label

    def node(self, op: str, *operands: Any, **attributes: Any) -> str:
        """An operand is a tensor's name, None if it is left out, or else a constant."""
        inputs = [
            x if isinstance(x, str) else "" if x is None else self.constant(x) for x in operands
        ]
        body = _fields(1, inputs) + _field(3, self.place) + _field(4, op)
        body += _fields(5, [_attribute(*item) for item in attributes.items()])
        return self._add(inputs, lambda name: _field(1, body + _field(2, name)))

    def refusal(self, error: Error) -> str:
        """A tensor that cannot be read, which matters only if an output depends on it."""
        return self._add((), lambda _: error)

    def reshape(self, tensor: str, shape: Sequence[int]) -> str:
        return self.node("Reshape", tensor, np.array(shape, np.int64))

    def read(self, outputs: Sequence[str], name: str) -> Network:
        needed = set(outputs)
        for tensor in reversed(self._made):
            needed.update(self._made[tensor][0] if tensor in needed else ())
        parts = []
        for part in (made[1] for tensor, made in self._made.items() if tensor in needed):
            if isinstance(part, Error):
                raise Error(f"{name}: {part}")
            parts.append(part)
        shape = _fields(1, [_field(1, 1), _field(1, self._dim)])
        row = _field(1, _field(1, _ELEMENT_TYPES["float64"]) + _field(2, shape))
        parts.append(_field(11, _field(1, self.input) + _field(2, row)))
        parts.append(_fields(12, [_field(1, output) for output in outputs]))
        model = _field(1, 9) + _field(7, b"".join(parts)) + _field(8, _field(2, _OPSET))
        return read(model, name, {})
