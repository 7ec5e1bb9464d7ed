"""Live PyTorch modules: running forward() on one sample, and leaving the module as it was."""

import contextlib
import copy
import itertools
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch

from ._compare import Reading
from ._errors import Error
from ._numbers import MAX_ENTRIES, Array
from ._tracer import ClosingWatcher, ExportWatcher, Tracer

Shapes = list[tuple[int, ...]]

_MAX_INPUTS = 1_000_000
_MODAL = (torch.nn.modules.batchnorm._BatchNorm, torch.nn.modules.dropout._DropoutNd)


def _modules(model: Any) -> dict[str, Any]:
    return dict(model.named_modules()) if isinstance(model, torch.nn.Module) else {}


def _training(model: Any) -> list[Any]:
    """The modules that are in training mode. A frozen script has no mode."""
    return [module for module in _modules(model).values() if getattr(module, "training", False)]


def _float_tensors(model: Any) -> list[Any]:
    owned = [*model.parameters(), *model.buffers()] if isinstance(model, torch.nn.Module) else []
    return [tensor for tensor in owned if tensor.is_floating_point()]


@contextlib.contextmanager
def _evaluating(model: Any) -> Iterator[None]:
    """Evaluation mode, after which attributes, buffers and the generator are as they were."""
    modules, training = list(_modules(model).values()), _training(model)
    saved = [(dict(vars(m)), dict(m._buffers.items())) for m in modules]
    values = [(b, b.clone()) for _, own in saved for b in own.values() if b is not None]
    try:
        for module in training:
            module.training = False
        with (
            torch.inference_mode(False),
            torch.no_grad(),
            torch.random.fork_rng([]),
            torch.jit.optimized_execution(False),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore")
            yield
    finally:
        for module, (attributes, buffers) in zip(modules, saved):
            vars(module).clear()
            vars(module).update(attributes)
            for name, buffer in buffers.items():
                module._buffers[name] = buffer
        for module in training:
            module.training = True
        for buffer, value in values:
            if not torch.equal(buffer, value):
                buffer.data.copy_(value)


def _has_own_modes(module: Any) -> bool:
    kind = type(module)
    return kind.train is not torch.nn.Module.train or kind.eval is not torch.nn.Module.eval


def _runnable(model: Any, name: str) -> Any:
    """The module, or a copy that computes on the CPU in at least 32 bits. Widening is exact.

    An eval() of the user's own may do anything, such as merge weights, so it gets a copy too."""
    tensors = _float_tensors(model)
    if any(torch.nn.parameter.is_lazy(tensor) or tensor.is_meta for tensor in tensors):
        raise Error(f"{name}: some of its parameters have no values yet")
    if sum(tensor.numel() for tensor in tensors) > MAX_ENTRIES:
        raise Error(f"{name}: it has more than the limit of {MAX_ENTRIES:,} parameters")
    narrow = any(tensor.element_size() < 4 for tensor in tensors)
    switched = any(map(_has_own_modes, _training(model)))
    if not narrow and not switched and all(tensor.device.type == "cpu" for tensor in tensors):
        return model
    # What weight_norm and pruning have computed is not a leaf, which deepcopy refuses.
    held = [x for m in _modules(model).values() for x in vars(m).values() if torch.is_tensor(x)]
    try:
        twin = copy.deepcopy(model, {id(tensor): tensor.detach().clone() for tensor in held}).cpu()
        if switched:
            twin.eval()
    except Exception as error:
        raise Error(
            f"{name}: it cannot be copied ({error}); call eval(), cpu() and float() on it first"
        ) from error
    return twin.float() if narrow else twin


def _candidates(model: Any, example: Any) -> list[Shapes]:
    """The shapes that one sample may have, the likeliest first."""
    if example is None:
        linear = (m for m in _modules(model).values() if hasattr(m, "in_features"))
        return [[(1, width)] for width in dict.fromkeys(m.in_features for m in linear)]
    try:
        parts = example if isinstance(example, tuple) else (example,)
        shapes = [tuple(part.shape if hasattr(part, "shape") else np.shape(part)) for part in parts]
    except ValueError as error:
        raise Error(f"`example`: {error}") from None
    if not shapes or not all(shape and math.prod(shape) for shape in shapes):
        raise Error("`example`: give a tensor with at least one entry, or a tuple of those")
    rows = [(1, *shape[1:]) for shape in shapes]
    unbatched = [[(1, *shape) for shape in shapes], shapes]
    return [rows, *unbatched] if all(len(shape) > 1 for shape in shapes) else unbatched


def _tensors_in(value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [tensor for part in value for tensor in _tensors_in(part)]
    if not torch.is_tensor(value) and value is not None:
        raise Error(f"forward() returns a {type(value).__name__}; crease needs tensors")
    return [] if value is None else [value]


def _inputs(points: Array, shapes: Shapes, dtype: Any) -> list[Any]:
    """A batch with these rows."""
    parts = np.split(points, np.cumsum([math.prod(shape) for shape in shapes])[:-1], axis=1)
    return [
        torch.tensor(part, dtype=dtype).reshape(len(points) * shape[0], *shape[1:]).clone()
        for part, shape in zip(parts, shapes)
    ]


def _dim(shapes: Shapes) -> int:
    return sum(map(math.prod, shapes))


def _choose_shapes(model: Any, example: Any, dtype: Any, name: str) -> Shapes:
    working: list[Shapes] = []
    faults: list[Exception] = []
    for shapes in _candidates(model, example):
        try:
            if _dim(shapes) > _MAX_INPUTS:
                raise Error(f"more than the limit of {_MAX_INPUTS} inputs")
            with _evaluating(model):
                model(*_inputs(np.ones((1, _dim(shapes))), shapes, dtype))
            working.append(shapes)
        except Exception as error:  # noqa: BLE001 (the user's code may raise anything)
            faults.append(error)
        if working and example is not None:
            break
    if len(working) == 1:
        return working[0]
    if example is None:
        raise Error(f"{name}: the shape of its input is not plain; give one as `example`")
    raise Error(f"{name}: forward() fails on `example`: {faults[0]}") from faults[0]


def _takes_batches(evaluate: Any, dim: int) -> bool:
    try:
        one, two = evaluate(np.ones((1, dim))), evaluate(np.ones((2, dim)))
    except Exception:  # noqa: BLE001 (the user's code may raise anything)
        return False
    return all(a.shape[:1] == (1,) and b.shape == (2, *a.shape[1:]) for a, b in zip(one, two))


def _precision_of(model: Any, example: Any) -> Any:
    first = example[0] if isinstance(example, tuple) and example else example
    tensors: Sequence[Any] = _float_tensors(model) or [first]
    wide = getattr(tensors[0], "dtype", None) == torch.float64
    return torch.float64 if wide else torch.float32


def read_torch(given: Any, example: Any) -> Reading:
    given = getattr(given, "_orig_mod", given)  # inside torch.compile
    if type(given).__name__ == "ExportedProgram":
        given = given.module()
    name = getattr(given, "__name__", type(given).__name__)
    model = _runnable(given, name)
    dtype = _precision_of(model, example)
    shapes = _choose_shapes(model, example, dtype, name)
    inputs = _inputs(np.ones((1, _dim(shapes))), shapes, dtype)
    tracer = Tracer(inputs, {id(m): path for path, m in _modules(model).items()})
    try:
        with _evaluating(model):
            with ExportWatcher(tracer), tracer:
                returned = model(*inputs)
            if tracer.fault:
                raise tracer.fault
            outputs = [tracer.output(tensor) for tensor in _tensors_in(returned)]
        if not outputs:
            raise Error("forward() returns no tensor")
    except Exception as error:
        raise Error(f"{name}: {tracer.fault or error}") from error
    net = tracer.graph.read([tensor for tensor, _ in outputs], name)

    def evaluate(points: Array) -> list[Array]:
        """The outputs before any closing function, each once, as the network has them."""
        watcher: Any = ClosingWatcher()
        with _evaluating(model):
            batch = _inputs(points, shapes, dtype)
            closings = [closing for _, closing in outputs]
            with watcher if any(c is not None for c in closings) else contextlib.nullcontext():
                tensors = _tensors_in(model(*batch))
            found = {
                key: tensor if closing is None else watcher.arguments[closing]
                for tensor, (key, closing) in zip(tensors, tracer.keys(outputs))
            }
            return [tensor.detach().double().numpy().copy() for tensor in found.values()]

    # One sample was traced, so every other point shows that a batch keeps its samples apart.
    batched = all(shape[0] == 1 for shape in shapes) and _takes_batches(evaluate, net.input_dim)
    in_company = itertools.cycle([False, batched])

    def run(point: Array) -> list[Array]:
        try:
            if next(in_company):
                return [rows[0] for rows in evaluate(np.stack([point, 1 - point]))]
            return evaluate(point[None])
        except Exception as error:
            raise Error(f"{name}: forward() fails at a sample point: {error}") from error

    training = any(isinstance(module, _MODAL) for module in _training(given))
    note = "evaluation mode for its dropouts and batch norms, though the module was training"
    return Reading(net, run, tracer.precision, assumed=[note] * training)
