"""The fixtures that PyTorch, safetensors, NumPy, SciPy and joblib write."""

import copy
import functools
import io
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from typing import Any
from unittest import mock

import joblib
import numpy as np
import safetensors.torch
import scipy.io
import torch
from fixtures import EPSILON, Fixtures
from plans import Array
from torch import nn
from torch.nn import Linear, ReLU, Sequential, functional
from torch.nn.utils import parametrizations, prune
from torch_models import FORWARD, Net, Residual, averaged, checkpoint

OLD: dict[str, Any] = {"_use_new_zipfile_serialization": False}
NORM_ARGS = f"--norm-epsilon {EPSILON}"


class ResidualBlock(Net):
    pass


class Block(Net):
    pass


def norm(width: int, kind: Any = nn.BatchNorm1d) -> Any:
    return kind(width, eps=EPSILON)


def own(order: str, cls: type[Net] = Net, **members: Any) -> Any:
    """A model of a class of the user's, which calls these members, or functions, in turn."""
    net = cls()
    for name, member in members.items():
        setattr(net, name, member)
    FORWARD[net] = [members.get(name) or getattr(functional, name) for name in order.split()]
    return net


def plain() -> Any:
    return Sequential(Linear(2, 4), ReLU(), Linear(4, 2))


def with_norms(act: Any) -> Any:
    layers = {"fc1": Linear(2, 4), "bn1": norm(4), "fc2": Linear(4, 4), "bn2": norm(4)}
    return own("fc1 bn1 act fc2 bn2 act head", **layers, head=Linear(4, 2), act=act)


def two_layers(order: str = "fc1 relu fc2", **members: Any) -> Any:
    return own(order, fc1=Linear(2, 4), fc2=Linear(4, 2), **members)


def autoencoder() -> Any:
    encoder = Sequential(Linear(3, 4), ReLU(), Linear(4, 2))
    decoder = Sequential(Linear(2, 4), ReLU(), Linear(4, 3))
    return own("encoder decoder", encoder=encoder, decoder=decoder)


def named(**modules: Any) -> Any:
    return Sequential(OrderedDict(modules))


def state(model: Any) -> Any:
    return model.state_dict()


def arrays(model: Any) -> dict[str, Array]:
    return {name: tensor.numpy() for name, tensor in model.state_dict().items()}


class Writer:
    def __init__(self, fixtures: Fixtures) -> None:
        self.fixtures = fixtures

    def fill(self, model: Any) -> Any:
        for name, tensor in model.state_dict().items():
            if name.endswith("running_var"):
                tensor.fill_(4 - EPSILON)
            elif tensor.is_floating_point():
                tensor.copy_(torch.from_numpy(self.fixtures.quarters(*tensor.shape)))
        return model.eval()

    def expect(self, name: str, model: Any, **row: Any) -> None:
        if "refuse" in row:
            self.fixtures.refuse(name, row["refuse"])
        else:
            self.fixtures.expect(name, lambda x: model(torch.from_numpy(x)).detach().numpy(), **row)

    def save(
        self, name: str, model: Any, part: Callable[[Any], Any] = lambda m: m, **row: Any
    ) -> None:
        """Saves a part of a model. "how" has options for torch.save; "runs" gives the outputs."""
        if row.pop("fill", True):
            self.fill(model)
        # The old container would copy the source of each class, PyTorch's too.
        with mock.patch("torch.serialization.get_source_lines_and_file", side_effect=OSError):
            torch.save(part(model), self.fixtures.path(name), **row.pop("how", {}))
        self.expect(name, row.pop("runs", model), **row)


def whole_modules(w: Writer) -> None:
    conv = Sequential(
        *(nn.Conv2d(2, 2, 3, padding=1), norm(2, nn.BatchNorm2d), nn.ReLU6(), nn.MaxPool2d(2)),
        *(nn.Conv2d(2, 4, 1, groups=2), nn.PReLU(4), nn.AvgPool2d(1), nn.AdaptiveAvgPool2d(1)),
        *(nn.Flatten(), nn.Dropout(), Linear(4, 2), nn.Softmax(1)),
    )
    w.save("whole_conv.pt", conv, runs=conv[:-1], shape=(2, 4, 4), args="--input-shape 2,4,4")
    conv1d = (nn.Unflatten(1, (1, 7)), nn.Conv1d(1, 2, 2, 2, dilation=2), nn.Hardtanh())
    w.save("whole_conv1d.pt", Sequential(*conv1d, nn.Flatten(), Linear(6, 1)), shape=(7,))
    w.save("whole_tanh.pt", Sequential(Linear(2, 3), nn.Tanh(), Linear(3, 1)), refuse="Tanh")
    pruned = w.fill(plain())
    prune.l1_unstructured(pruned[0], "weight", 0.5)
    w.save("whole_pruned.pt", pruned, fill=False)
    w.save("compiled.pt", plain(), lambda m: torch.compile(m, backend="eager"))
    for name, reduce in {
        "parameter_old.pt": lambda p, _: (nn.Parameter, (p.data,), (True, False, None)),
        "parameter_older.pt": lambda p, _: (nn.Parameter, (), (p.data, None, None, True, False)),
    }.items():
        with mock.patch.object(nn.Parameter, "__reduce_ex__", reduce):
            w.save(name, plain(), how=OLD)
    w.save("res.pt", Sequential(Linear(2, 4), Residual(), Linear(4, 1)), refuse="forward()")


def own_classes(w: Writer) -> None:
    w.save("custom_leaky.pt", with_norms(nn.LeakyReLU(0.25)))
    w.save("custom_old.pt", with_norms(functional.relu), how=OLD)
    w.save("custom_tanh.pt", with_norms(torch.tanh), refuse="tanh")
    w.save("custom_gelu.pt", with_norms(nn.GELU()), refuse="GELU")
    w.save("custom_sin.pt", two_layers(act=torch.sin), refuse="act (sin)")
    w.save("custom_relu6.pt", two_layers(act=functional.relu6), refuse="act (relu6)")
    leaky = functools.partial(functional.leaky_relu, negative_slope=0.5)
    w.save("custom_partial.pt", two_layers(f=leaky), refuse="give its --slope")
    w.save("custom_list.pt", two_layers(fs=[torch.relu, torch.abs]), refuse="fs.1 (abs)")
    w.save("custom_number.pt", two_layers(omega=30.0), refuse="setting omega")
    w.save("custom_flag.pt", own("net", net=plain(), use_residual=True), refuse="use_residual")
    w.save("custom_rates.pt", two_layers(lr=0.01, dropout=0.5, dtype=torch.float32, width=4))
    w.save("residual.pt", own("net", ResidualBlock, net=plain()), refuse="skip connection")
    w.save("block.pt", own("net", Block, net=plain()), refuse="keeps its width")
    stack = Sequential(Linear(4, 3), ReLU(), Linear(3, 2), ReLU())
    w.save("wrap.pt", own("flatten stack", flatten=nn.Flatten(), stack=stack), shape=(4,))
    body, head = Sequential(Linear(2, 3), ReLU()), Sequential(Linear(3, 4), ReLU())
    w.save("closing_relu.pt", own("body head", body=body, head=head))
    smooth = Sequential(*body, Linear(3, 4), nn.Tanh())
    w.save("inner_tanh.pt", own("body head", body=smooth, head=Linear(4, 1)), refuse="(Tanh)")
    mixed = Sequential(Linear(3, 4), nn.LeakyReLU(), Linear(4, 1))
    w.save("two_slopes.pt", own("body head", body=body, head=mixed), refuse="differ in slope")
    both = autoencoder()
    w.save("ae3.pt", both, runs=both.encoder, shape=(3,), args="--model-key encoder")


def state_dicts(w: Writer) -> None:
    w.save("proto5.pt", plain(), state, how={"pickle_protocol": 5})
    w.save("old4.pt", plain(), state, how={"pickle_protocol": 4, **OLD})
    w.save("checkpoint_old.pt", plain(), checkpoint, how=OLD)
    gelu = {"config": {"activation": "gelu"}}
    w.save("checkpoint_gelu.pt", plain(), lambda m: checkpoint(m) | gelu, refuse="gelu")
    w.save("pairs.pt", plain(), lambda m: [(x.weight.data, x.bias.data) for x in m[::2]])
    w.save("perlayer.pt", plain(), lambda m: {"fc1": state(m[0]), "fc2": state(m[2])})
    w.save("numpy_old.pt", plain(), arrays, how=OLD)
    w.save("numpy5.pt", plain(), arrays, how={"pickle_protocol": 5})
    w.save("sparse.pt", plain(), lambda m: {"0.weight": m[0].weight.to_sparse()}, refuse="dense")
    norms = (norm(2), Linear(2, 4), norm(4), ReLU(), Linear(4, 4), ReLU(), norm(4), Linear(4, 1))
    w.save("bn.pt", Sequential(*norms), state, args=NORM_ARGS)
    w.save("ae.pt", autoencoder(), state, shape=(3,), hints=2)
    w.save("nested.pt", Sequential(plain(), Linear(2, 1)), state)
    w.save("closing_state.pt", Sequential(*plain(), ReLU()), state, hints=2)
    w.save("gap.pt", Sequential(*plain(), ReLU(), norm(2)), state, args=NORM_ARGS, hints=2)
    w.save("affine.pt", Sequential(Linear(2, 4), Linear(4, 2)), state, hints=2)
    late = named(fc1=Linear(2, 4), relu1=ReLU(), bn1=norm(4), fc2=Linear(4, 1))
    w.save("named.pt", late, state, args=NORM_ARGS, hints=2)
    odd = named(fc1=Linear(2, 4), squeeze=nn.Softsign(), fc2=Linear(4, 1))
    w.save("named_unknown.pt", odd, state, refuse="squeeze is not known")
    xor = named(fc1=Linear(2, 4), sigmoid=nn.Sigmoid(), fc2=Linear(4, 1))
    w.save("named_sigmoid.pt", xor, state, refuse="sigmoid is not piecewise linear")
    pair = nn.ModuleList([Linear(2, 4), Linear(4, 4)])
    listed = own("", layers=pair, head=Linear(4, 2))
    FORWARD[listed] = [pair[0], torch.relu, pair[1], torch.relu, listed.head]
    w.save("averaged.pt", listed, averaged)
    steps = {"step": torch.tensor(7)}
    w.save("stray.pt", listed, lambda m: state(m) | steps, hints=1)
    prelu = w.fill(Sequential(Linear(2, 3), nn.PReLU(3), Linear(3, 1)))
    safetensors.torch.save_file(state(prelu), w.fixtures.path("prelu.safetensors"))
    w.expect("prelu.safetensors", prelu)


def derived_weights(w: Writer) -> None:
    """Entries of 1 and -1 in four columns have exact norms."""
    for name, derive, part in (
        ("weight_norm.pt", nn.utils.weight_norm, state),
        ("weight_norm_whole.pt", functools.partial(nn.utils.weight_norm, dim=1), copy.copy),
        ("weight_norm_new.pt", functools.partial(parametrizations.weight_norm, dim=None), state),
        ("spectral.pt", nn.utils.spectral_norm, state),
        ("spectral_whole.pt", nn.utils.spectral_norm, copy.copy),
        ("spectral_new.pt", parametrizations.spectral_norm, state),
    ):
        model = w.fill(Sequential(derive(Linear(4, 4)), ReLU(), Linear(4, 2)))
        tensors = [t for key, t in model[0].state_dict().items() if key != "bias"]
        next(t for t in tensors if t.numel() == 16).copy_(torch.ones(4, 4) - 2 * torch.eye(4))
        if name.startswith("spectral"):
            tensors[1].copy_(torch.tensor([1, 0.5, 0, 0.5]))
            tensors[2].copy_(torch.tensor([0, 1.5, 0, 2.5]))
        w.save(name, model, part, fill=False, shape=(4,))
    orthogonal = Sequential(parametrizations.orthogonal(Linear(2, 2)), ReLU(), Linear(2, 1))
    w.save("orthogonal.pt", orthogonal, state, refuse="0 has tensors that make up no")


def other_containers(w: Writer) -> None:
    path, model = w.fixtures.path, w.fill(plain())
    w1, b1, w2, b2 = arrays(model).values()
    np.savez(path("cols.npz"), w1, b1[:, None], w2, b2[:, None])
    np.savez(path("dict.npz"), np.array({"W1": w1, "b1": b1, "W2": w2, "b2": b2}))
    np.savez(path("matrix_a.npz"), A1=w1, b1=b1, A2=w2, b2=b2)
    for name in ("cols.npz", "dict.npz", "matrix_a.npz"):
        w.expect(name, model)
    steps: dict[str, Any] = {"0.affine.A": w1, "0.affine.b": b1, "1.relu.mark": np.zeros(0)}
    steps |= {"2.affine.A": w2, "2.affine.b": b2}
    np.savez(path("marks.npz"), **steps, **{"3.relu.mark": steps["1.relu.mark"]})
    w.expect("marks.npz", Sequential(model, ReLU()))
    np.savez(path("marks_tanh.npz"), **{k.replace("relu", "tanh"): v for k, v in steps.items()})
    w.fixtures.refuse("marks_tanh.npz", "1.tanh is not piecewise linear")
    np.savez(path("int8.npz"), w1.astype(np.int8), b1, w2.astype(np.int8), b2)
    w.fixtures.refuse("int8.npz", "quantised")
    for name, level in (("arrays.joblib", 0), ("packed.joblib", 3)):
        joblib.dump({"coefs_": [w1, w2]}, path(name), level)
        w.fixtures.refuse(name, "joblib")
    scipy.io.savemat(path("controller.mat"), {"W1": w1})
    w.fixtures.refuse("controller.mat", "MATLAB")
    with zipfile.ZipFile(path("agent.zip"), "w") as agent, agent.open("policy.pth", "w") as policy:
        torch.save(state(model), policy)
    w.fixtures.refuse("agent.zip", "policy.pth")
    scripted = io.BytesIO()
    torch.jit.save(torch.jit.script(model), scripted)
    with zipfile.ZipFile(scripted) as whole, zipfile.ZipFile(path("script.pt"), "w") as kept:
        for member in whole.namelist():
            kept.writestr(member, b"" if "/code/" in member else whole.read(member))
    w.fixtures.refuse("script.pt", "TorchScript")


def write(fixtures: Fixtures) -> None:
    for group in (whole_modules, own_classes, state_dicts, derived_weights, other_containers):
        group(Writer(fixtures))
