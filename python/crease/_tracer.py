"""Following a forward pass through PyTorch's dispatcher, and writing it down as an ONNX graph.

What is tracked is storage, not tensors. A view of any kind is then only a way of reading its
storage, and an operation in place is seen through every other view. What does not depend on the
input, such as a weight norm, is a constant with the value that PyTorch gave it.
"""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_flatten, tree_map

from ._errors import Error
from ._graph import GraphWriter
from ._operators import CLOSINGS, MOVES, SHAPE_ONLY, Operands, Unreadable, translate

_READS_VALUES = {"local_scalar_dense", "is_nonzero", "equal", "allclose", "item"}


@dataclass
class _Content:
    """What a storage holds, in the order of its memory."""

    tensor: str
    shape: tuple[int, ...]
    closing: int | None
    """The number of the closing function that it comes after, among those of the pass."""
    owner: Any
    """Keeps the storage from being freed, and its address from being used again."""


def _storage(tensor: Any) -> Any:
    return (
        tensor.untyped_storage()
        if hasattr(tensor, "untyped_storage")
        else tensor.storage().untyped()
    )


def _tensors(value: Any) -> list[Any]:
    return [x for x in tree_flatten(value)[0] if isinstance(x, torch.Tensor)]


def _name_of(op: Any) -> str:
    """Without the underscores that mark an operator as private or in place."""
    return str(op._schema.name.partition("::")[2].strip("_"))


def _places(tensor: Any) -> Any:
    """Where each entry is in the storage."""
    size = _storage(tensor).nbytes() // tensor.element_size()
    return torch.arange(size).as_strided(tensor.shape, tensor.stride(), tensor.storage_offset())


def _is_whole(tensor: Any) -> bool:
    size = tensor.numel() * tensor.element_size()
    return bool(tensor.is_contiguous() and size == _storage(tensor).nbytes())


def _values(tensor: Any) -> Any:
    plain = tensor.detach()
    return (
        plain.float() if plain.is_floating_point() and plain.element_size() < 4 else plain
    ).numpy()


class ClosingWatcher(TorchDispatchMode):  # type: ignore[misc]
    """Keeps the argument of each function that might close a network."""

    def __init__(self) -> None:
        super().__init__()
        self.arguments: list[Any] = []

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if _name_of(op) in CLOSINGS:
            self.arguments.append(args[0].clone())
        return op(*args, **(kwargs or {}))


class Tracer(TorchDispatchMode):  # type: ignore[misc]
    """`paths` has each submodule's name by its id."""

    def __init__(self, inputs: Sequence[Any], paths: Mapping[int, str]) -> None:
        super().__init__()
        self.graph = GraphWriter(sum(tensor.numel() for tensor in inputs))
        self.precision = np.dtype(np.float64 if inputs[0].element_size() == 8 else np.float32)
        self.fault: Error | None = None
        self._paths = paths
        self._contents: dict[int, _Content] = {}
        self._closed: list[str] = []
        start = 0
        for tensor in inputs:
            own = np.arange(start, start := start + tensor.numel()).reshape(tensor.shape)
            self._write(tensor, self._pick(self.graph.input, own), None)

    def _content(self, tensor: Any) -> _Content | None:
        if tensor.layout != torch.strided or tensor.numel() == 0:
            return None
        return self._contents.get(_storage(tensor).data_ptr())

    def _pick(self, tensor: str, places: Any) -> str:
        return self.graph.node("Gather", self.graph.reshape(tensor, [-1]), np.asarray(places))

    def _read(self, tensor: Any) -> str:
        content = self._content(tensor)
        if content is None:
            return self.graph.constant(_values(tensor))
        if tensor.element_size() != content.owner.element_size():
            return self._refuse("view", "reads the bits of a number as another type")
        if not _is_whole(tensor):
            return self._pick(content.tensor, _places(tensor))
        same = tuple(tensor.shape) == content.shape
        return content.tensor if same else self.graph.reshape(content.tensor, tensor.shape)

    def _write(self, tensor: Any, value: str, closing: int | None, fresh: bool = False) -> None:
        shape = tuple(tensor.shape)
        if not _is_whole(tensor):
            whole = tensor.as_strided([_storage(tensor).nbytes() // tensor.element_size()], [1], 0)
            shape, order = (len(whole),), np.arange(len(whole)) * (not fresh)
            order[_places(tensor).reshape(-1).numpy()] = np.arange(tensor.numel()) + len(whole) * (
                not fresh
            )
            if not fresh:  # the rest stays, and may be the rubbish that torch.empty left
                rest = self._read(whole if self._content(whole) else whole.nan_to_num())
                value = self.graph.node("Concat", rest, self.graph.reshape(value, [-1]), axis=0)
            value = self._pick(value, order)
        self._contents[_storage(tensor).data_ptr()] = _Content(value, shape, closing, tensor)

    def _place(self) -> tuple[str, str]:
        """The innermost submodule that is running, and the user's line of code."""
        path = line = None
        frame: Any = sys._getframe()
        while frame and (path is None or line is None):
            if path is None:
                path = self._paths.get(id(frame.f_locals.get("self")))
            package = frame.f_globals.get("__name__", "").partition(".")[0]
            if line is None and package not in ("torch", __package__):
                line = f"{frame.f_code.co_filename}:{frame.f_lineno}"
            frame = frame.f_back
        return path or "forward", line or "an unknown line"

    def _refusal(self, name: str, why: str) -> Error:
        path, line = self._place()
        return Error(f'{name} in "{path}", called from {line}: it {why}')

    def _refuse(self, name: str, why: str) -> str:
        return self.graph.refusal(self._refusal(name, why))

    def _move(self, op: Any, named: Mapping[str, Any]) -> str:
        """Runs an operator that only moves entries on their numbers, to see where each goes."""
        sources, count = [self.graph.constant(np.zeros(1))], 1

        def numbered(value: Any) -> Any:
            nonlocal count
            if not isinstance(value, torch.Tensor):
                return value
            if not value.is_floating_point():
                if self._content(value):
                    raise Unreadable(
                        "chooses entries by a condition or index that depends on the input"
                    )
                return value
            if value.numel():
                sources.append(self.graph.reshape(self._read(value), [-1]))
            codes = torch.arange(count, count := count + value.numel(), dtype=torch.float64)
            return codes.reshape(value.shape)

        coded = {name: tree_map(numbered, value) for name, value in named.items()}
        if isinstance(named.get("value"), int | float):
            value = Operands(self.graph, named, self._read)["value"]
            coded["value"] = numbered(torch.tensor(value, dtype=torch.float64)).item()
        if named.get("accumulate"):
            raise Unreadable("adds entries by index, which crease does not read")
        arguments = op._schema.arguments
        moved = op(
            *(coded[a.name] for a in arguments if not a.kwarg_only),
            **{a.name: coded[a.name] for a in arguments if a.kwarg_only},
        )
        return self._pick(self.graph.node("Concat", *sources, axis=0), moved.long().contiguous())

    def _translate(self, op: Any, name: str, named: Mapping[str, Any]) -> list[str]:
        """The operator's first results. This comes before it runs, which may overwrite operands."""
        self.graph.place = self._place()[0]
        try:
            if name in MOVES:
                return [self._move(op, named)]
            return translate(name, Operands(self.graph, named, self._read))
        except Unreadable as why:
            return [self._refuse(name, str(why))]

    def _record(
        self, name: str, results: list[Any], values: list[str], closing: int | None, old: set[int]
    ) -> None:
        for k, tensor in enumerate(results):
            value = (
                values[k]
                if k < len(values)
                else self._refuse(name, "gives a result that crease does not read")
            )
            if tensor.numel():
                self._write(tensor, value, closing, fresh=_storage(tensor).data_ptr() not in old)
            if tensor.dtype == torch.float32:
                self.precision = np.dtype(np.float32)

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, name = kwargs or {}, _name_of(op)
        arguments = op._schema.arguments
        named = {a.name: a.default_value for a in arguments}
        named.update(zip((a.name for a in arguments), args), **kwargs)
        if torch.Tag.nondeterministic_seeded in op.tags and named.get("training", True):
            self.fault = self._refusal(name, "is random, even in evaluation mode")
            raise self.fault
        operands = _tensors((args, kwargs))
        varying = [content for tensor in operands if (content := self._content(tensor))]
        closing = next((each.closing for each in varying if each.closing is not None), None)
        if name in CLOSINGS:
            closing = len(self._closed) if closing is None else closing
            self._closed.append(self._read(args[0]) if varying else "")
        returns = op._schema.returns
        is_view = any(r.alias_info and not r.alias_info.is_write for r in returns)
        if not varying or is_view or name in SHAPE_ONLY:
            return op(*args, **kwargs)
        if name in _READS_VALUES:
            self.fault = self._refusal(
                "item", "turns a value that depends on the input into Python's, as an `if` does"
            )
            raise self.fault
        values = self._translate(op, name, named)
        old = {_storage(tensor).data_ptr() for tensor in operands if tensor.layout == torch.strided}
        result = op(*args, **kwargs)
        self._record(name, _tensors(result), values, closing, old)
        return result

    def output(self, tensor: Any) -> tuple[str, int | None]:
        """A returned tensor in the graph, and the closing function that it comes after."""
        content = self._content(tensor)
        if content is None:
            raise Error(
                "it returns a tensor that does not depend on the input, or that was computed outside PyTorch"
            )
        self.graph.place = "output"
        return self._read(tensor), content.closing

    def keys(self, outputs: Sequence[tuple[str, int | None]]) -> list[tuple[str, int | None]]:
        """The same, but naming the value before that function."""
        return [(name if k is None else self._closed[k], k) for name, k in outputs]
