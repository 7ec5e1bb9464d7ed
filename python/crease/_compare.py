"""Checking a network against the framework that it was read from."""

import contextlib
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._errors import Error
from ._job import Job
from ._network import Network
from ._numbers import Array, to_array

_EXAMPLE_ROWS, _SCALES, _POINTS_PER_SCALE = 4, (8.0, 1.0, 0.125, 512.0), 6

# Roundings allowed for a closing function itself, beside one for each entry that it sums.
_CLOSING_STEPS = 16


@dataclass
class Reading:
    """A live model's network, and the framework's own account of the model."""

    net: Network
    run: Callable[[Array], list[Array]] | None
    """From one flat input to the output tensors. None if the framework cannot be run."""
    precision: Any
    """The narrowest float type that the framework computes in."""
    closed: bool = False
    """Whether `run` gives its outputs after any closing function that the network dropped."""
    assumed: list[str] = field(default_factory=list)


def _log_softmax(z: Array) -> Array:
    shifted = z - z.max(axis=-1, keepdims=True)
    result: Array = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return result


def _log_sigmoid(z: Array) -> Array:
    result: Array = -np.logaddexp(0, -z)
    return result


# None of these moves by more than twice the largest change in its arguments.
_CLOSINGS: dict[str, Callable[[Array], Any]] = {
    "softmax": lambda z: np.exp(_log_softmax(z)),
    "logsoftmax": _log_softmax,
    "sigmoid": lambda z: np.exp(_log_sigmoid(z)),
    "logsigmoid": _log_sigmoid,
    "tanh": np.tanh,
}


def dropped_closings(net: Network) -> list[str]:
    """What the reader's notes say of each closing function."""
    return [note.text for note in net.notes if note.text.startswith("the closing ")]


def _example_rows(example: Any, dim: int) -> Array:
    """Zero, if the example gives only a shape."""
    shape = getattr(example, "shape", ())
    with contextlib.suppress(Error):
        if math.prod(shape) == dim or (len(shape) > 1 and math.prod(shape[1:]) == dim):
            rows = example if math.prod(shape) == dim else example[:_EXAMPLE_ROWS]
            return to_array(rows).astype(float).reshape(-1, dim)
    return np.zeros((1, dim))


def _sample_points(dim: int, example: Any, precision: Any) -> Array:
    """Seeded points at each scale in turn, then the example's rows and points near them."""
    rows = _example_rows(example, dim)
    rng = np.random.default_rng(0)
    noise = [scale * rng.standard_normal((_POINTS_PER_SCALE, dim)) for scale in _SCALES]
    near = [rows[0] + np.abs(rows).max() * each[:2] for each in noise if rows.any()]
    with np.errstate(over="ignore"):
        points: Array = np.concatenate([*noise, rows, *near]).astype(precision).astype(float)
    finite: Array = points[np.isfinite(points).all(axis=1)]
    return finite


def _expectations(reading: Reading, exact: Array, bound: Array) -> Iterator[tuple[Array, Array]]:
    """What one output tensor may be, and how far from that."""
    yield exact, bound
    words = re.findall(r"\w+", " ".join(dropped_closings(reading.net)).replace("_", "").lower())
    for name in _CLOSINGS.keys() & words if reading.closed else ():
        own = (exact.size + _CLOSING_STEPS) * np.finfo(reading.precision).eps
        largest = np.abs(exact).max() * name.startswith("log")
        yield _CLOSINGS[name](exact), 2 * bound.max() + own * (1 + largest)


def _check_point(
    reading: Reading, point: Array, got: list[Array], exact: Array, bound: Array
) -> None:
    name, sizes = reading.net.name, [tensor.size for tensor in got]
    if sum(sizes) != len(exact):
        raise Error(f"{name}: it gives {sum(sizes)} outputs, but {len(exact)} were read")
    for tensor, end in zip(got, np.cumsum(sizes)):
        own = slice(end - tensor.size, end)
        shaped = exact[own].reshape(tensor.shape or 1), bound[own].reshape(tensor.shape or 1)
        for want, allowed in _expectations(reading, *shaped):
            excess = np.abs(tensor - want) - allowed
            if (excess <= 0).all():
                break
        else:
            k = int(np.argmax(excess))
            raise Error(
                f"{name}: the network that was read differs from the model. At the input "
                f"{np.array2string(point, threshold=8)}, output {own.start + k} is "
                f"{want.flat[k]:.9g} and the model gives {tensor.flat[k]:.9g}, which rounding does "
                "not explain. The model may keep state, mix the samples of a batch, or compute "
                "outside its framework; `compare=False` takes the network as it was read"
            )


def compare(reading: Reading, example: Any) -> None:
    """Raises Error unless the two agree. src/python/outputs.c derives the bound."""
    net = reading.net
    if reading.run is None:
        return
    points = _sample_points(net.input_dim, example, reading.precision)
    results = Job("outputs").models([net]).points(points, {}).run({}).results
    exact, reach = (
        np.frombuffer(results[name][0]).reshape(len(points), -1) for name in ("outputs", "reach")
    )
    # A bias that steps were composed into, as a batch norm's mean and shift are, may be far smaller
    # than what the framework adds up for it. So near zero the first scale's bound holds.
    reach = np.maximum(reach, np.median(reach[:_POINTS_PER_SCALE], axis=0))
    number = np.finfo(reading.precision)
    bounds = float(number.eps) * reach + float(number.tiny)
    compared = 0
    for point, want, bound in zip(points, exact, bounds):
        got = [np.asarray(tensor, float) for tensor in reading.run(point)]
        if all(np.isfinite(tensor).all() for tensor in got):
            _check_point(reading, point, got, want, bound)
            compared += 1
    if not compared:
        raise Error(f"{net.name}: the model gives no finite output at any sample point")
