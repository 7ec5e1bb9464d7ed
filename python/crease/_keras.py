"""Live Keras models, which the library reads as they save themselves."""

from collections.abc import Iterator, Mapping
from inspect import isfunction
from typing import Any

import numpy as np

from ._compare import Reading
from ._errors import Error
from ._job import Job
from ._network import read
from ._numbers import Array

_FRAMEWORKS = ("keras", "tf_keras", "tensorflow", "jax", "torch")


def _flat(nested: Any, like: Any) -> list[Any]:
    """The leaves in the order of `like`, which for a dictionary is that of the saved model."""
    if isinstance(like, Mapping):
        return [leaf for key in like for leaf in _flat(nested[key], like[key])]
    if isinstance(like, list | tuple) and isinstance(nested, list | tuple):
        return [leaf for part, own in zip(nested, like) for leaf in _flat(part, own)]
    return [nested]


def _nested(leaves: Iterator[Any], like: Any) -> Any:
    if isinstance(like, Mapping):
        return {key: _nested(leaves, like[key]) for key in like}
    if isinstance(like, list | tuple):
        return [_nested(leaves, part) for part in like]
    return next(leaves)


def _layers(model: Any) -> list[Any]:
    return [model, *(inner for layer in getattr(model, "layers", []) for inner in _layers(layer))]


def _narrowest(model: Any) -> Any:
    """NumPy has no bfloat16, so that counts as a type that cannot be compared."""
    kinds = (str(getattr(layer, "compute_dtype", "")) for layer in _layers(model))
    order = ["bfloat16", "float16", "float32", "float64"]
    return min((kind for kind in kinds if kind in order), key=order.index, default="float32")


def _check_activations(model: Any, name: str) -> None:
    """Keras saves a function by its name alone, so a user's `relu` would pass for its own."""
    for layer in _layers(model):
        function = getattr(layer, "activation", None)
        if isfunction(function) and function.__module__.partition(".")[0] not in _FRAMEWORKS:
            raise Error(
                f"{name}: layer {layer.name}: its activation {function.__name__} is the model's "
                "own code; export the model to ONNX"
            )


def read_keras(model: Any) -> Reading:
    name = str(getattr(model, "name", type(model).__name__))
    if not hasattr(model, "save") or not getattr(model, "built", False):
        raise Error(f"{name}: give a Keras model that has been built, or has an Input")
    _check_activations(model, name)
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

    # A Sequential that has only been called knows its ports as lists alone.
    sources, results = getattr(model, "input", model.inputs[0]), getattr(model, "output", None)
    shapes = [(1, *port.shape[1:]) for port in _flat(sources, sources)]

    def run(point: Array) -> list[Array]:
        parts = np.split(point, np.cumsum([np.prod(shape) for shape in shapes])[:-1])
        inputs = _nested(map(np.reshape, parts, shapes), sources)
        outputs = _flat(model(inputs, training=False), results)
        return [np.asarray(y.detach().cpu() if hasattr(y, "detach") else y) for y in outputs]

    return Reading(net, run, precision, closed=True)
