"""Following a forward pass through PyTorch's dispatcher, and writing it down as an ONNX graph.

What is tracked is storage, not tensors. A view of any kind is then only a way of reading its
storage, and an operation in place is seen through every other view. What does not depend on the
input, such as a weight norm, is a constant with the value that PyTorch gave it.

One pass speaks for every input only if Python never learns a value that depends on the input. So
each way of learning one is a fault, whether or not an output is seen to depend on it.
"""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_flatten, tree_map

from ._errors import Error
from ._graph import GraphWriter
from ._operators import CLOSINGS, MOVES, SHAPE_ONLY, Operands, Unreadable, translate

# These reach a tensor's memory without the dispatcher, as constructors do the tensors in a list.
_EXPORTS = frozenset(
    """numpy tolist item apply_ map_ map2_ __array__ __dlpack__ __float__ __int__ __index__
    __bool__""".split()
)
_CONSTRUCTORS = frozenset("tensor as_tensor asarray new_tensor new".split())

# The values of the operands decide the shapes of these results. Old releases do not tag them all.
_SIZED_BY_VALUES = ("nonzero", "masked_select", "unique", "bincount", "repeat_interleave")

_TELLS_PYTHON = (
    "gives Python a value that depends on the input, as an `if` does, so that another input might "
    "take another path. If it only records or checks the value, as a hook may, take it out first"
)


@dataclass
class _Content:
    """What a storage holds, in the order of its memory."""

    tensor: str
    shape: tuple[int, ...]
    closing: int | None
    """The number of the closing function that it comes after, among those of the pass."""
    dtype: Any
    storage: Any
    """Held so that no other storage gets its key."""


def _storage(tensor: Any) -> Any:
    return (
        tensor.untyped_storage()
        if hasattr(tensor, "untyped_storage")
        else tensor.storage().untyped()
    )


def _key(tensor: Any) -> int:
    """Unlike the address of its memory, this survives a resizing."""
    return int(_storage(tensor)._cdata)


def _tensors(value: Any) -> list[Any]:
    return [x for x in tree_flatten(value)[0] if isinstance(x, torch.Tensor)]


def _name_of(op: Any) -> str:
    """Without the underscores that mark an operator as private or in place. One from outside
    PyTorch's own library keeps its prefix, and so is not taken for a namesake."""
    return str(op._schema.name.removeprefix("aten::").strip("_"))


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


class ExportWatcher(TorchFunctionMode):  # type: ignore[misc]
    """Tells a Tracer of the reads that it cannot see."""

    def __init__(self, tracer: "Tracer") -> None:
        super().__init__()
        self._tracer = tracer

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, name = kwargs or {}, getattr(func, "__name__", "")
        if name in _EXPORTS:
            self._tracer.export(name, args)
        elif name in _CONSTRUCTORS:
            lists = [x for x in (*args, *kwargs.values()) if isinstance(x, list | tuple)]
            self._tracer.export(name, lists)
        return func(*args, **kwargs)


class Tracer(TorchDispatchMode):  # type: ignore[misc]
    """`paths` has each submodule's name by its id. After the pass, `fault` is the first reason
    that it does not speak for every input. It is not raised, since forward() might catch it."""

    supports_higher_order_operators = True  # so as to refuse them by name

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
        return self._contents.get(_key(tensor))

    def _pick(self, tensor: str, places: Any) -> str:
        return self.graph.node("Gather", self.graph.reshape(tensor, [-1]), np.asarray(places))

    def _read(self, tensor: Any) -> str:
        content = self._content(tensor)
        if content is None:
            return self.graph.constant(_values(tensor))
        if tensor.dtype != content.dtype:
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
        self._contents[_key(tensor)] = _Content(
            value, shape, closing, tensor.dtype, _storage(tensor)
        )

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

    def _fail(self, name: str, why: str) -> None:
        self.fault = self.fault or self._refusal(name, why)

    def export(self, name: str, operands: Any) -> None:
        """Notes that the values of these tensors go to Python."""
        if any(map(self._content, _tensors(operands))):
            self._fail(name, _TELLS_PYTHON)

    def _is_sized_by_input(self, op: Any, name: str, named: Mapping[str, Any]) -> bool:
        if name == "index":
            masks = (x for x in _tensors(named["indices"]) if x.element_size() == 1)
            return any(map(self._content, masks))
        return name.startswith(_SIZED_BY_VALUES) or torch.Tag.dynamic_output_shape in op.tags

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

    def _translate(self, op: Any, name: str, named: Mapping[str, Any]) -> str | Unreadable:
        """The operator's first result. This comes before it runs, which may overwrite operands."""
        self.graph.place = self._place()[0]
        try:
            if name in MOVES:
                return self._move(op, named)
            return translate(name, Operands(self.graph, named, self._read))
        except Unreadable as why:
            return why

    def _record(
        self,
        name: str,
        results: list[Any],
        first: str | Unreadable,
        closing: int | None,
        old: set[int],
    ) -> None:
        for k, tensor in enumerate(results):
            if isinstance(first, Unreadable):
                value = self._refuse(name, str(first))
            elif k > 0:
                value = self._refuse(name, "gives a result that crease does not read")
            elif closing is None and tensor.dtype not in (torch.float32, torch.float64):
                value = self._refuse(name, f"rounds to {tensor.dtype}")
            else:
                value = first
            if tensor.layout != torch.strided:
                self._fail(name, "makes a sparse tensor of the input, which crease does not read")
            elif tensor.numel():
                self._write(tensor, value, closing, fresh=_key(tensor) not in old)
            if tensor.dtype == torch.float32:
                self.precision = np.dtype(np.float32)

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if not hasattr(op, "_schema"):
            self._fail(op.name(), "is control flow, which crease does not read")
            return op(*args, **kwargs)
        name, arguments, returns = _name_of(op), op._schema.arguments, op._schema.returns
        named = {a.name: a.default_value for a in arguments}
        named.update(zip((a.name for a in arguments), args), **kwargs)
        active = named.get("training", named.get("train", True)) is not False
        if torch.Tag.nondeterministic_seeded in op.tags and active:
            self._fail(name, "is random, even in evaluation mode")
        operands = _tensors((args, kwargs))
        varying = [content for tensor in operands if (content := self._content(tensor))]
        closing = next((each.closing for each in varying if each.closing is not None), None)
        if name in CLOSINGS:
            closing = len(self._closed) if closing is None else closing
            self._closed.append(self._read(args[0]) if varying else "")
        is_view = any(r.alias_info and not r.alias_info.is_write for r in returns)
        if self.fault or not varying or is_view or name in SHAPE_ONLY:
            return op(*args, **kwargs)
        if self._is_sized_by_input(op, name, named):
            self._fail(name, "gives a tensor whose shape depends on the input")
        first = self._translate(op, name, named)
        old = {_key(tensor) for tensor in operands if tensor.layout == torch.strided}
        result = op(*args, **kwargs)
        if isinstance(result, int | float | complex):
            self._fail("item" if name == "local_scalar_dense" else name, _TELLS_PYTHON)
        written = [named[a.name] for a in arguments if a.alias_info and a.alias_info.is_write]
        self._record(name, _tensors(result if returns else written), first, closing, old)
        return result

    def output(self, tensor: Any) -> tuple[str, int | None]:
        """A returned tensor in the graph, and the closing function that it comes after."""
        content = self._content(tensor)
        if content is None:
            raise Error(
                "it returns a tensor that does not depend on the input, or that was computed "
                "outside PyTorch"
            )
        self.graph.place = "output"
        return self._read(tensor), content.closing

    def keys(self, outputs: Sequence[tuple[str, int | None]]) -> list[tuple[str, int | None]]:
        """The same, but naming the value before that function."""
        return [(name if k is None else self._closed[k], k) for name, k in outputs]
