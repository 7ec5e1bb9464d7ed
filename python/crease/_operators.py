"""PyTorch's operators as ONNX nodes. The library decides what becomes of those."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ._graph import GraphWriter

# These only copy entries, or put in zeros or `value`.
MOVES = frozenset(
    """cat stack clone copy fill zero flip roll repeat index index_select gather take index_put
    index_put_impl masked_fill where tril triu diag_embed slice_scatter select_scatter im2col
    constant_pad_nd reflection_pad1d reflection_pad2d reflection_pad3d replication_pad1d
    replication_pad2d replication_pad3d pixel_shuffle pixel_unshuffle channel_shuffle
    upsample_nearest1d upsample_nearest2d upsample_nearest3d upsample_nearest_exact1d
    upsample_nearest_exact2d upsample_nearest_exact3d unsafe_index""".split()
)

# These read no entries: they make a constant of some shape, or change a view.
SHAPE_ONLY = frozenset(
    """zeros_like ones_like full_like empty_like new_zeros new_ones new_full new_empty
    new_empty_strided unsafe_view unsafe_split squeeze unsqueeze transpose t as_strided detach
    is_same_size is_contiguous size stride numel dim sym_size sym_stride sym_numel""".split()
)

# The library drops these at the end of a network, and refuses them inside.
CLOSINGS = {
    "softmax": "Softmax",
    "log_softmax": "LogSoftmax",
    "sigmoid": "Sigmoid",
    "log_sigmoid_forward": "Sigmoid",
    "tanh": "Tanh",
    "argmax": "ArgMax",
    "argmin": "ArgMin",
    "gt": "Greater",
    "ge": "GreaterOrEqual",
    "lt": "Less",
    "le": "LessOrEqual",
}

_UNKNOWN = "is not piecewise linear, or is an operator that crease does not read"


class Unreadable(Exception):
    """Why an operator cannot be read, as the rest of a sentence that starts with "it"."""


class Operands:
    """An operator's arguments, by their names in its schema."""

    def __init__(
        self, graph: GraphWriter, named: Mapping[str, Any], read: Callable[[Any], str]
    ) -> None:
        self.graph, self.node, self.named, self._read = graph, graph.node, named, read
        self.shape = list(getattr(next(iter(named.values())), "shape", ()))

    def __getitem__(self, name: str) -> Any:
        """As an operand of a node: a tensor in the graph, a number, or None."""
        value = self.named.get(name)
        if hasattr(value, "shape"):
            return self._read(value)
        if isinstance(value, complex):
            raise Unreadable("has a complex operand")
        return None if value is None else self.rounded(value)

    def rounded(self, number: float) -> float:
        """As PyTorch takes a Python number, and as the readers of files do."""
        wide = any(str(getattr(x, "dtype", "")) == "torch.float64" for x in self.named.values())
        with np.errstate(over="ignore"):
            return float(number if wide else np.float32(number))

    def times(self, factor: str, operand: Any) -> Any:
        return (
            operand if self.named.get(factor, 1) == 1 else self.node("Mul", operand, self[factor])
        )

    def sizes(self, name: str, axes: int) -> list[int]:
        """One for each axis of a window."""
        values = [int(size) for size in self.named.get(name) or self.named["kernel_size"]]
        return values * axes if len(values) == 1 else values


Translation = Callable[[Operands], str]


def _plain(op: str, *names: str) -> Translation:
    return lambda x: x.node(op, *(x[name] for name in names))


def _product_sum(first: str, second: str) -> Translation:
    return lambda x: x.node(
        "Add", x.times("alpha", x.node("MatMul", x[first], x[second])), x.times("beta", x["self"])
    )


def _divide(x: Operands) -> str:
    if x.named.get("rounding_mode"):
        raise Unreadable("rounds its quotient")
    return x.node("Div", x["self"], x["other"])


def _leaky(x: Operands, slope: Any) -> str:
    return x.node("PRelu", x["self"], slope)


def _prelu(x: Operands) -> str:
    slopes = x["weight"]
    if x.named["weight"].dim() == 1 and len(x.shape) > 2:
        slopes = x.graph.reshape(slopes, [-1] + [1] * (len(x.shape) - 2))
    return _leaky(x, slopes)


def _clip(x: Operands, low: Any, high: Any) -> str:
    if isinstance(low, str) or isinstance(high, str):
        above = x["self"] if low is None else x.node("Max", x["self"], low)
        return str(above) if high is None else x.node("Min", above, high)
    return x.node("Clip", x["self"], low, high)


def _threshold(x: Operands) -> str:
    if x["threshold"] != x["value"]:
        raise Unreadable("jumps at its threshold")
    return _clip(x, x["value"], None)


def _softshrink(x: Operands) -> str:
    return x.node("Sub", x["self"], _clip(x, -x["lambd"], x["lambd"]))


def _reduce(op: str) -> Translation:
    def reduce(x: Operands) -> str:
        if "other" in x.named:
            return x.node(op.removeprefix("Reduce"), x["self"], x["other"])
        axes = x.named.get("dim")
        listed = None if axes is None or axes == [] else np.array(axes, np.int64).reshape(-1)
        return x.node(op, x["self"], listed, keepdims=int(bool(x.named.get("keepdim"))))

    return reduce


def _norm(x: Operands) -> str:
    order = x.named.get("ord", x.named.get("p"))
    if order not in (1, math.inf):
        raise Unreadable(_UNKNOWN)
    sizes = x.node("Abs", x["self"])
    magnitudes = Operands(x.graph, x.named, lambda _: sizes)
    return _reduce("ReduceSum" if order == 1 else "ReduceMax")(magnitudes)


def _convolve(x: Operands) -> str:
    axes = len(x.shape) - 2
    window = {
        "strides": x.sizes("stride", axes),
        "pads": 2 * x.sizes("padding", axes),
        "dilations": x.sizes("dilation", axes),
        "group": int(x.named["groups"]),
    }
    if x.named["transposed"]:
        window["output_padding"] = x.sizes("output_padding", axes)
    op = "ConvTranspose" if x.named["transposed"] else "Conv"
    return x.node(op, x["input"], x["weight"], x["bias"], **window)


def _batch_norm(x: Operands) -> str:
    if x.named.get("training") or x.named.get("running_var") is None:
        raise Unreadable("normalises by the statistics of its own input")
    scale, shift = x["weight"] or np.ones(x.shape[1]), x["bias"] or np.zeros(x.shape[1])
    variance = x.node("Add", x["running_var"], x["eps"])  # the attribute has only 32 bits
    return x.node(
        "BatchNormalization", x["input"], scale, shift, x["running_mean"], variance, epsilon=0.0
    )


def _batched(x: Operands, axes: int, op: str, **window: Any) -> str:
    """PyTorch's pools also take a sample without a batch."""
    if len(x.shape) == axes + 2:
        return x.node(op, x["self"], **window)
    first = np.zeros(1, np.int64)
    return x.node("Squeeze", x.node(op, x.node("Unsqueeze", x["self"], first), **window), first)


def _pool(op: str, axes: int) -> Translation:
    def pool(x: Operands) -> str:
        if x.named.get("divisor_override"):
            raise Unreadable("has a divisor_override, which crease does not read")
        window = {
            "kernel_shape": x.sizes("kernel_size", axes),
            "strides": x.sizes("stride", axes),
            "pads": 2 * x.sizes("padding", axes),
            "ceil_mode": int(x.named["ceil_mode"]),
        }
        if op == "MaxPool":
            window["dilations"] = x.sizes("dilation", axes)
        else:
            window["count_include_pad"] = int(x.named["count_include_pad"])
        return _batched(x, axes, op, **window)

    return pool


def _adaptive_max(x: Operands) -> str:
    sizes = x.named["output_size"]
    pairs = list(zip(x.shape[-len(sizes) :], sizes))
    if any(old % new for old, new in pairs):
        raise Unreadable("has windows of several sizes, which crease does not read")
    window = [old // new for old, new in pairs]
    return _batched(x, len(sizes), "MaxPool", kernel_shape=window, strides=window)


def _adaptive_average(x: Operands) -> str:
    """Axis by axis, a sum over each window and then an exact division."""
    tensor = x["self"]
    for axis, new in zip(range(len(x.shape))[::-1], x.named["output_size"][::-1]):
        old, order = x.shape[axis], list(range(len(x.shape)))
        order[axis], order[-1] = order[-1], order[axis]
        entry, window = np.arange(old)[:, None], np.arange(new)
        inside = (window * old // new <= entry) & (entry < -(-(window + 1) * old // new))
        sums = x.node("MatMul", x.node("Transpose", tensor, perm=order), inside.astype(float))
        tensor = x.node(
            "Transpose", x.node("Div", sums, inside.sum(axis=0).astype(float)), perm=order
        )
    return str(tensor)


def _interpolate(x: Operands) -> str:
    scales = x.named.get("scale_factors") or [
        value for name, value in x.named.items() if name.startswith("scales")
    ]
    scaled = [old * scale for old, scale in zip(x.shape[2:], scales) if scale]
    if any(size % 1 for size in scaled) and not x.named["align_corners"]:
        raise Unreadable("scales to a size that is not whole; give it `size`")
    sizes = x.named["output_size"] or list(map(int, scaled))
    corners = "align_corners" if x.named["align_corners"] else "half_pixel"
    tensor, shape = x["self"] or x["input"], np.array([*x.shape[:2], *sizes])
    return x.node(
        "Resize", tensor, None, None, shape, mode="linear", coordinate_transformation_mode=corners
    )


_TRANSLATIONS: dict[str, Translation] = {
    "mm": _plain("MatMul", "self", "mat2"),
    "bmm": _plain("MatMul", "self", "mat2"),
    "mv": _plain("MatMul", "self", "vec"),
    "dot": _plain("MatMul", "self", "tensor"),
    "addmm": _product_sum("mat1", "mat2"),
    "addmv": _product_sum("mat", "vec"),
    "baddbmm": _product_sum("batch1", "batch2"),
    "add": lambda x: x.node("Add", x["self"], x.times("alpha", x["other"])),
    "sub": lambda x: x.node("Sub", x["self"], x.times("alpha", x["other"])),
    "rsub": lambda x: x.node("Sub", x["other"], x.times("alpha", x["self"])),
    "addcmul": lambda x: x.node(
        "Add", x["self"], x.times("value", x.node("Mul", x["tensor1"], x["tensor2"]))
    ),
    "mul": _plain("Mul", "self", "other"),
    "div": _divide,
    "neg": _plain("Neg", "self"),
    "log": _plain("Log", "self"),
    "round": _plain("Round", "self"),
    "to_copy": _plain("Identity", "self"),
    "cumsum": lambda x: x.node("CumSum", x["self"], np.array(x.named["dim"])),
    "sum": _reduce("ReduceSum"),
    "mean": _reduce("ReduceMean"),
    **dict.fromkeys(["max", "amax", "maximum"], _reduce("ReduceMax")),
    **dict.fromkeys(["min", "amin", "minimum"], _reduce("ReduceMin")),
    **dict.fromkeys(["norm", "linalg_vector_norm"], _norm),
    "relu": _plain("Relu", "self"),
    "abs": _plain("Abs", "self"),
    "leaky_relu": lambda x: _leaky(x, x["negative_slope"]),
    "rrelu_with_noise": lambda x: _leaky(x, x.rounded((x.named["lower"] + x.named["upper"]) / 2)),
    **dict.fromkeys(["prelu", "prelu_kernel"], _prelu),
    "hardtanh": lambda x: _clip(x, x["min_val"], x["max_val"]),
    **dict.fromkeys(["clamp", "clamp_min", "clamp_max"], lambda x: _clip(x, x["min"], x["max"])),
    "hardsigmoid": lambda x: x.node("Div", x.node("Add", _clip(x, -3.0, 3.0), 3.0), 6.0),
    "threshold": _threshold,
    "softshrink": _softshrink,
    "convolution": _convolve,
    **dict.fromkeys(
        ["native_batch_norm", "native_batch_norm_legit", "native_batch_norm_legit_no_training"],
        _batch_norm,
    ),
    **{
        f"max_pool{n}d{end}": _pool("MaxPool", n)
        for n in (1, 2, 3)
        for end in ("", "_with_indices")
    },
    **{f"avg_pool{n}d": _pool("AveragePool", n) for n in (2, 3)},
    **{f"adaptive_max_pool{n}d": _adaptive_max for n in (2, 3)},
    **{f"adaptive_avg_pool{n}d": _adaptive_average for n in (2, 3)},
    **{f"upsample_{kind}": _interpolate for kind in ("linear1d", "bilinear2d", "trilinear3d")},
}


def translate(name: str, operands: Operands) -> str:
    """The operator's first result."""
    if name in CLOSINGS:
        other = [operands["other"]] if "other" in operands.named else []
        return operands.node(CLOSINGS[name], operands["self"], *other)
    if name not in _TRANSLATIONS:
        raise Unreadable(_UNKNOWN)
    return _TRANSLATIONS[name](operands)
