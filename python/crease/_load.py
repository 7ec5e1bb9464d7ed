"""From a file or a live model to a Network."""

from __future__ import annotations

import io
import sys
from collections.abc import Mapping
from typing import Any

from ._compare import Reading, compare
from ._errors import Error
from ._job import Job, is_path, path_of
from ._keras import read_keras
from ._network import Network, read
from ._numbers import describe
from ._onnx import read_onnx
from ._signatures import command
from ._sklearn import read_sklearn
from ._types import Model


def _is_from(model: object, *packages: str) -> bool:
    """Imports nothing, so that no framework is loaded for another's model."""
    return any(kind.__module__.partition(".")[0] in packages for kind in type(model).__mro__)


def _holds_tensors(value: object) -> bool:
    if isinstance(value, Mapping):
        return any(map(_holds_tensors, value.values()))
    return _is_from(value[0] if isinstance(value, tuple) and value else value, "torch")


def _saved(state: object) -> bytes:
    sys.modules["torch"].save(state, content := io.BytesIO())
    return content.getvalue()


def _reading_of(model: Model, example: Any) -> Reading:
    if _is_from(model, "keras", "tf_keras"):  # first, since on one backend it is a torch module too
        return read_keras(model)
    if callable(model) and (_is_from(model, "torch") or _holds_tensors(example)):
        from ._torch import read_torch

        return read_torch(model, example)
    if _is_from(model, "sklearn"):
        return read_sklearn(model)
    if type(model).__name__ == "ModelProto":
        return read_onnx(model)
    raise Error(
        f"cannot load {describe(model)}: give a file, a PyTorch, scikit-learn or Keras model, or "
        "an onnx.ModelProto. crease.Network takes arrays"
    )


def _read_live(model: Model, example: Any, checked: bool) -> Network:
    try:
        reading = _reading_of(model, example)
        if checked:
            compare(reading, example)
    except Error:
        raise
    except Exception as error:  # from the framework, or from a model that is not whole
        raise Error(f"cannot load {describe(model)}: {error!r}") from error
    if not reading.assumed:
        return reading.net
    job = Job("assume").models([reading.net])
    for note in reading.assumed:
        job.word(note)
    net: Network = Network._of(job.run({}).net, reading.net.name)
    return net


@command("convert", readers=True)
def load(model: Model, example: Any = None, *, compare: bool = True, **options: Any) -> Network:
    """Reads a file, a file's bytes, a state dict, or a live PyTorch, scikit-learn, Keras or ONNX
    model. The model is left as it was.

    A PyTorch module's forward() is traced on `example`: one input, a batch of them, or a tuple
    of those. It may be left out if the input is a vector. Unless `compare` is False, a live model
    is then run at sample points, and refused if it differs from the network by more than its
    rounding explains."""
    if is_path(model):
        return read(model, path_of(model), options)
    if hasattr(model, "read"):
        content = model.read()
        model = content.encode() if isinstance(content, str) else content
    if isinstance(model, Mapping) and _holds_tensors(model):
        return read(_saved(model), "state dict", options)
    if isinstance(model, bytes | bytearray):
        return read(bytes(model), "model", options)
    net = model if isinstance(model, Network) else _read_live(model, example, compare)
    return net.convert(**options) if options else net
