"""Plans as PyTorch models, written in the styles that people use."""

import itertools
import weakref
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from plans import WITH_WEIGHTS, Array, Plan, Step
from torch import nn
from torch.nn import functional
from torch.nn.utils import parametrizations, prune

Function = Callable[[Any], Any]


class Module(nn.Module):  # type: ignore[misc]
    """The one place where a class derives from PyTorch's, whose types may not be installed."""


class Sine(Module):
    def forward(self, x: Any) -> Any:
        return torch.sin(x)


class Rescale(Module):
    def forward(self, x: Any) -> Any:
        return 3 * x - 1


class Residual(Module):
    def __init__(self) -> None:
        super().__init__()
        self.branch = nn.ReLU()

    def forward(self, x: Any) -> Any:
        return x + self.branch(x)


# What a real class has in the code of forward(), and so not in its pickle.
FORWARD: weakref.WeakKeyDictionary[Any, list[Function]] = weakref.WeakKeyDictionary()


class Net(Module):
    def forward(self, x: Any) -> Any:
        for function in FORWARD[self]:
            x = function(x)
        return x


# For each kind: what people call it, its class, and the function that does the same.
KINDS: dict[str, tuple[str, Any, Any]] = {
    "dense": ("fc", None, None),
    "norm": ("bn", None, None),
    "prelu": ("prelu", None, None),
    "layer_norm": ("ln", None, None),
    "flatten": ("flatten", nn.Flatten, None),
    "dropout": ("drop", nn.Dropout, None),
    "rescale": ("rescale", Rescale, None),
    "skip": ("block", Residual, None),
    "relu": ("relu", nn.ReLU, functional.relu),
    "leaky": ("leaky_relu", nn.LeakyReLU, functional.leaky_relu),
    "relu6": ("relu6_", nn.ReLU6, functional.relu6),
    "tanh": ("tanh", nn.Tanh, torch.tanh),
    "sigmoid": ("sigmoid", nn.Sigmoid, torch.sigmoid),
    "softmax": ("softmax", lambda: nn.Softmax(1), functional.softmax),
    "gelu": ("gelu", nn.GELU, functional.gelu),
    "sin": ("sine", Sine, torch.sin),
}

REPARAMETRISE: list[Callable[[Any], Any]] = [
    nn.utils.weight_norm,
    lambda layer: nn.utils.weight_norm(layer, dim=None),
    lambda layer: nn.utils.weight_norm(layer, dim=1),
    nn.utils.spectral_norm,
    parametrizations.weight_norm,
    parametrizations.spectral_norm,
    lambda layer: prune.l1_unstructured(layer, "weight", 0.3),
]


def make_module(step: Step, seed: int) -> Any:
    if step.kind not in WITH_WEIGHTS:
        return KINDS[step.kind][1]()
    width = len(step.arrays[0])
    if step.kind == "dense":
        module = nn.Linear(step.arrays[0].shape[1], width, bias=len(step.arrays) > 1)
    else:
        module = {"norm": nn.BatchNorm1d, "prelu": nn.PReLU, "layer_norm": nn.LayerNorm}[step.kind](
            width
        )
    for name, array in zip(("weight", "bias", "running_mean", "running_var"), step.arrays):
        getattr(module, name).data = torch.from_numpy(array.copy())
    if step.kind == "dense" and seed % 5 == 0:
        torch.manual_seed(seed + step.slot)
        REPARAMETRISE[seed // 5 % len(REPARAMETRISE)](module)
        for name, parameter in module.named_parameters():
            if name.endswith(("weight_g", "original0")):  # or the gain would equal the norm
                parameter.data *= 0.5 + torch.rand(parameter.shape)
    return module


def name_of(step: Step) -> str:
    return f"{KINDS[step.kind][0]}{step.slot}"


def sequential(steps: Sequence[Step], seed: int) -> Any:
    return nn.Sequential(*(make_module(step, seed) for step in steps))


def own_class(plan: Plan) -> Any:
    net, calls = Net(), list[Function]()
    for step in plan.steps:
        if step.form in ("inline", "stored"):
            call = KINDS[step.kind][2]
        else:
            call = make_module(step, plan.seed)
        if plan.style == "lists" and step.kind in WITH_WEIGHTS:
            family = KINDS[step.kind][0] + "s"
            if not hasattr(net, family):
                net.add_module(family, nn.ModuleList())
            getattr(net, family).append(call)
        elif step.form in ("shared", "stored"):
            setattr(net, "act" if step.kind == "relu" else f"{step.kind}_act", call)
        elif step.form != "inline":
            numbered = plan.style in ("flat", "nested")
            net.add_module(str(len(net._modules)) if numbered else name_of(step), call)
        calls += [] if step.form == "unused" else [call]
    FORWARD[net] = calls
    return net


def of_parts(plan: Plan) -> Any:
    """Sequentials and lone modules, in a Sequential or in a class that calls them in turn."""
    groups = [list(g) for _, g in itertools.groupby(plan.steps, lambda s: (s.group, s.form))]
    net, calls = Net(), list[Function]()
    for k, group in enumerate(groups):
        if group[0].form == "inline":
            calls.append(functional.relu)
            continue
        name = f"stage{group[0].group}" if len(group) > 1 else name_of(group[0])
        part = sequential(group, plan.seed) if len(group) > 1 else make_module(group[0], plan.seed)
        net.add_module(str(k) if plan.style == "nested" else name, part)
        calls.append(part)
    FORWARD[net] = calls
    return nn.Sequential(*calls) if plan.style == "nested" else net


def build(plan: Plan) -> Any:
    forms = {step.form for step in plan.steps} - {"module"}
    numbered = plan.style in ("flat", "nested")
    if numbered and forms and all(s.arrays or s.form == "inline" for s in plan.steps):
        return own_class(plan).eval()  # a list of layers, which a loop calls with ReLUs between
    if (numbered and forms) or (plan.style == "parts" and forms - {"inline"}):
        return None
    if plan.style == "flat":
        return sequential(plan.steps, plan.seed).eval()
    if plan.style == "named" and not forms:
        modules = OrderedDict((name_of(s), make_module(s, plan.seed)) for s in plan.steps)
        return nn.Sequential(modules).eval()
    return (of_parts(plan) if plan.style in ("nested", "parts") else own_class(plan)).eval()


def checkpoint(model: Any) -> dict[str, Any]:
    optimizer = torch.optim.Adam(model.parameters())
    return {"epoch": 3, "model": model.state_dict(), "optimizer": optimizer.state_dict()}


def numpy_state(model: Any) -> dict[str, Any]:
    return {name: tensor.numpy() for name, tensor in model.state_dict().items()}


def averaged(model: Any) -> Any:
    wrapper = torch.optim.swa_utils.AveragedModel(nn.Identity())
    wrapper.module = model  # its own deep copy fails on derived weights
    return wrapper.state_dict()


WAYS: dict[str, Callable[[Any, Path], Any]] = {
    "whole.pt": torch.save,
    "whole_old.pt": lambda m, path: torch.save(m, path, _use_new_zipfile_serialization=False),
    "whole_compiled.pt": lambda m, path: torch.save(torch.compile(m, backend="eager"), path),
    "whole_parallel.pt": lambda m, path: torch.save(nn.DataParallel(m), path),
    "state.pt": lambda m, path: torch.save(m.state_dict(), path),
    "state_checkpoint.pt": lambda m, path: torch.save(checkpoint(m), path),
    "state_averaged.pt": lambda m, path: torch.save(averaged(m), path),
    "tensors.pt": lambda m, path: torch.save(dict(m.state_dict()), path),
    "tensors.npz": lambda m, path: np.savez(path, **numpy_state(m)),
    "tensors.safetensors": lambda m, path: safetensors.torch.save_file(m.state_dict(), path),
}


class PyTorch:
    def __init__(self) -> None:
        self.styles: dict[str, tuple[str, ...]] = {
            "flat": ("module",),
            "nested": ("module",),
            "named": ("module",),
            "parts": ("module",),
            "attributes": ("module", "inline", "shared", "stored"),
            "lists": ("inline", "shared"),
        }

    def outputs(self, plan: Plan, points: Array) -> Array:
        with torch.no_grad():
            return np.asarray(build(plan)(torch.from_numpy(points)), np.float32)

    def save(self, plan: Plan, folder: Path) -> Iterator[tuple[str, Path]]:
        model = build(plan)
        can_pickle = not any("parametrizations" in name for name in model.state_dict())
        for way, write in WAYS.items():
            if can_pickle or not way.startswith("whole"):
                write(model, folder / way)
                yield way, folder / way

    def visible(self, plan: Plan, way: str) -> object:
        model = build(plan)
        if model is None:
            return None
        if way.startswith("whole"):
            return repr(model), {k: v for k, v in vars(model).items() if callable(v)}
        modules = [name for name, _ in model.named_modules()] if way.startswith("state") else []
        return list(model.state_dict()), modules
