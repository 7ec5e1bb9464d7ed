"""Live Keras models, which the library reads as they save themselves."""

from typing import Any

import numpy as np

from ._compare import Reading
from ._errors import Error
from ._job import Job
from ._network import read
from ._numbers import Array


def _flat(nested: Any) -> list[Any]:
    if isinstance(nested, dict):
        nested = [nested[key] for key in sorted(nested)]
    return (
        [x for part in nested for x in _flat(part)]
        if isinstance(nested, list | tuple)
        else [nested]
    )


def _narrowest(model: Any) -> Any:
    """NumPy has no bfloat16, so that counts as a type that cannot be compared."""
    kinds = [_narrowest(layer) for layer in getattr(model, "layers", [])]
    kinds.append(str(getattr(model, "compute_dtype", "float32")))
    order = ["bfloat16", "float16", "float32", "float64"]
    return min((kind for kind in kinds if kind in order), key=order.index, default="float32")


def read_keras(model: Any) -> Reading:
    name = str(getattr(model, "name", type(model).__name__))
    if not hasattr(model, "save") or not getattr(model, "built", False):
        raise Error(f"{name}: give a Keras model that has been built, or has an Input")
    keeper = Job("convert")
    path = keeper.temporary("model.keras")
    try:
        model.save(path)
    except Exception as error:
        raise Error(f"{name}: Keras cannot save it: {error}") from error
    with open(path, "rb") as file:
        net = read(file.read(), name, {})
    precision = _narrowest(model)
    if precision == "bfloat16":
        note = "that it was read rightly: a model that computes in bfloat16 is not compared"
        return Reading(net, None, np.float32, assumed=[note])

    def run(point: Array) -> list[Array]:
        shapes = [(1, *port.shape[1:]) for port in model.inputs]
        parts = np.split(point, np.cumsum([np.prod(shape) for shape in shapes])[:-1])
        inputs: Any = [part.reshape(shape) for part, shape in zip(parts, shapes)]
        if isinstance(ports := getattr(model, "input", None), dict):
            inputs = dict(zip(sorted(ports), inputs))
        elif not isinstance(ports, list | tuple):
            inputs = inputs[0]
        outputs = _flat(model(inputs, training=False))
        return [np.asarray(y.detach().cpu() if hasattr(y, "detach") else y) for y in outputs]

    return Reading(net, run, precision, closed=True)
