"""ONNX models in memory, compared with ONNX Runtime or else with ONNX's own evaluator."""

import copy
import importlib.util
from typing import Any

import numpy as np

from ._compare import Reading, dropped_closings
from ._errors import Error, optional
from ._network import Network, read
from ._numbers import Array

_FLOAT_TYPES = {1: np.float32, 10: np.float16, 11: np.float64}


def _without_closings(model: Any, net: Network, inputs: list[str]) -> Any:
    """A copy whose outputs are the values before any closing function, as the network's are."""
    closings = {note.split()[2].rstrip(";") for note in dropped_closings(net)}
    varying, before = set(inputs), dict[str, str]()
    for node in model.graph.node:
        sources = [name for name in node.input if name in varying]
        closed = [before[name] for name in node.input if name in before]
        if closed or (sources and node.op_type in closings):
            before.update(dict.fromkeys(node.output, (closed or sources)[0]))
        if sources and node.op_type not in ("Shape", "Size"):
            varying.update(node.output)
    opened = copy.deepcopy(model)
    del opened.graph.output[:]
    for name in dict.fromkeys(before.get(port.name, port.name) for port in model.graph.output):
        opened.graph.output.add().name = name
    return opened


def _evaluator(model: Any) -> Any:
    if importlib.util.find_spec("onnxruntime") is None:
        return optional("onnx.reference").ReferenceEvaluator(model)
    runtime = optional("onnxruntime")
    options = runtime.SessionOptions()
    options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4
    return runtime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])


def read_onnx(model: Any) -> Reading:
    name = model.graph.name or "model"
    try:
        content = model.SerializeToString()
    except Exception as error:
        raise Error(f"{name}: ONNX cannot save it: {error}") from error
    net = read(content, name, {})
    constants = {tensor.name for tensor in model.graph.initializer}
    ports = {p.name: p.type.tensor_type for p in model.graph.input if p.name not in constants}
    shapes = [[axis.dim_value or 1 for axis in port.shape.dim] for port in ports.values()]
    batch = max(sum(int(np.prod(shape)) for shape in shapes) // net.input_dim, 1)
    casts = [a.i for node in model.graph.node for a in node.attribute if a.name == "to"]
    types = [*casts, *(port.elem_type for port in ports.values())]
    floats = [_FLOAT_TYPES[kind] for kind in types if kind in _FLOAT_TYPES]
    if any(node.domain == "ai.onnx.ml" for node in model.graph.node):
        floats.append(np.float32)
    precision = min(floats, key=lambda kind: np.dtype(kind).itemsize, default=np.float32)

    def run(point: Array) -> list[Array]:
        """A batch of fixed size gets the point in every row."""
        parts = np.split(
            point, np.cumsum([np.prod(shape, dtype=int) // batch for shape in shapes])[:-1]
        )
        feed = {
            own_name: np.tile(part, batch).reshape(shape).astype(_FLOAT_TYPES[port.elem_type])
            for (own_name, port), part, shape in zip(ports.items(), parts, shapes)
        }
        return [np.reshape(y, (batch, -1))[0] for y in evaluator.run(None, feed)]

    def uncompared(cause: str) -> Reading:
        note = f"that it was read rightly: it was not compared with a runtime, since {cause}"
        return Reading(net, None, precision, assumed=[note])

    if any(port.elem_type not in _FLOAT_TYPES for port in ports.values()):
        return uncompared("its inputs are not binary16, binary32 or binary64")
    try:
        evaluator = _evaluator(_without_closings(model, net, list(ports)))
        run(np.zeros(net.input_dim))
    except Exception as error:  # noqa: BLE001 (a runtime may lack an operator)
        missing = isinstance(error, ImportError)
        return uncompared("onnxruntime is not installed" if missing else repr(error))
    return Reading(net, run, precision)
