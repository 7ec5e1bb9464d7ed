"""Live PyTorch modules. Each load also compares the network with the module."""

import copy
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import crease
import numpy as np
import pytest

torch = pytest.importorskip("torch")
nn, F = torch.nn, torch.nn.functional

FAR = 1e9  # beyond every point of the comparison


def module(forward: Callable[[Any, Any], Any], **parts: Any) -> Any:
    made = type("Net", (nn.Module,), {"forward": forward})()
    for name, part in parts.items():
        setattr(made, name, part)
    return made


def dense(forward: Callable[[Any, Any], Any]) -> Any:
    """Its layers are declared out of order, and one is never used."""
    torch.manual_seed(0)
    layers = {"c": (4, 2), "spare": (7, 7), "b": (4, 4), "a": (3, 4)}
    return module(forward, **{name: nn.Linear(*sizes) for name, sizes in layers.items()})


def assert_same_function(net: crease.Network, model: Any, shape: tuple[int, ...]) -> None:
    """In binary64, apart from the package's own comparison. Constants keep only 24 bits."""
    wide = copy.deepcopy(model).double().eval()
    for x in 3 * torch.randn(3, 1, *shape, dtype=torch.float64):
        got = np.array(net.eval(x).output, float)
        assert got == pytest.approx(wide(x.clone()).detach().numpy().ravel(), rel=1e-6, abs=1e-6)


def in_place(m: Any, x: Any) -> Any:
    h = m.a(x)
    half = h[:, 1:3]
    half.relu_()
    h *= 2
    out = torch.empty(len(x), 4).to(x.dtype)
    out[:, :2], out[:, 2:] = half, h[:, ::3].abs()
    out += h
    return m.c(out)


def unseen(work: Callable[[], Any]) -> Any:
    """The tracer follows only its own thread."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


def with_unused_statistics(m: Any, x: Any) -> Any:
    h = m.a(x).relu()
    m.size = h.norm() + h.tanh().sum()
    return m.c(h)


@pytest.mark.parametrize(
    "forward, hidden",
    [
        (lambda m, x: m.c((h := F.relu(m.a(x))) + F.leaky_relu(m.b(h), 0.2)), [4, 4]),
        (lambda m, x: m.c(m.b(m.b(m.a(x).clamp(min=0)).relu()).abs()), [4, 4, 4]),
        (lambda m, x: m.c(F.relu6(m.a(x)) - F.hardsigmoid(m.b(m.a(x)))), [8, 8]),
        (lambda m, x: torch.maximum(*m.a(x).chunk(2, dim=1)) / 3 - 1, [2]),
        (lambda m, x: m.a(x).view(-1, 2, 2).max(dim=1).values.sum(1, keepdim=True), [2]),
        (lambda m, x: torch.cat([x.flip(1), m.a(x).relu()[:, [3, 0]]], 1).cumsum(1), [4]),
        (lambda m, x: torch.einsum("bi,oi->bo", x, m.a.weight).relu() @ m.c.weight.T, [4]),
        (lambda m, x: F.pad(m.a(x).relu(), (1, 2), value=0.5).roll(1, 1).mean(1), [4]),
        (lambda m, x: m.a(x).relu().masked_fill(torch.tensor([True, False] * 2), 2), [4]),
        (lambda m, x: F.softshrink(1 - m.a(x)) + x.norm(p=1, dim=1, keepdim=True), [8, 3]),
        (lambda m, x: m.c(F.dropout(F.threshold(m.a(x), 0.5, 0.5), 0.5, m.training)), [4]),
        (in_place, [2, 2]),
        (with_unused_statistics, [4]),
    ],
)
def test_forward_is_followed(forward: Any, hidden: list[int]) -> None:
    model = dense(forward)
    net = crease.load(model, example=torch.zeros(5, 3))
    assert (net.input_dim, net.hidden) == (3, hidden)
    assert_same_function(net, model, (3,))


def norm(kind: Any, channels: int) -> Any:
    made = kind(channels)
    for tensor in (made.weight, made.bias, made.running_mean, made.running_var):
        tensor.data.uniform_(0.5, 2)
    return made


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.float16, torch.bfloat16])
@pytest.mark.parametrize(
    "shape, layers",
    [
        ((3,), lambda: [nn.Linear(3, 4), norm(nn.BatchNorm1d, 4), nn.PReLU(4), nn.RReLU()]),
        ((1, 5, 5), lambda: [nn.Conv2d(1, 2, 2), norm(nn.BatchNorm2d, 2), nn.ReLU(True)]),
        ((2, 5, 4), lambda: [nn.Conv2d(2, 4, 3, 2, 1, groups=2, padding_mode="reflect")]),
        ((1, 5, 5), lambda: [nn.MaxPool2d(2, ceil_mode=True), nn.AvgPool2d(2, 1, 1), nn.Flatten()]),
        ((2, 7), lambda: [nn.Conv1d(2, 2, 2, dilation=2), nn.PReLU(2), nn.MaxPool1d(2)]),
        ((1, 5, 4), lambda: [nn.AdaptiveAvgPool2d((3, 2)), nn.AdaptiveMaxPool2d((1, 2))]),
        ((1, 2, 2), lambda: [nn.ConvTranspose2d(1, 4, 2, 2), nn.Hardtanh(), nn.PixelShuffle(2)]),
        ((1, 2, 3), lambda: [nn.Upsample(scale_factor=2), nn.Upsample((5, 7), mode="bilinear")]),
        ((1, 2, 2, 2), lambda: [nn.Conv3d(1, 2, 2, padding="same"), nn.AdaptiveAvgPool3d(1)]),
    ],
)
def test_layers_in_every_precision(shape: tuple[int, ...], layers: Any, dtype: Any) -> None:
    torch.manual_seed(1)
    model = nn.Sequential(*layers()).to(dtype)
    net = crease.load(model, example=torch.zeros(2, *shape, dtype=dtype))
    assert_same_function(net, model, shape)


def test_a_module_is_the_network_of_its_file() -> None:
    model = nn.Sequential(
        nn.Linear(2, 5), nn.LeakyReLU(), nn.Linear(5, 4), nn.ReLU(), nn.Linear(4, 1)
    )
    torch.save(model, "model.pt")
    net = crease.load("model.pt")
    assert crease.load(model) == crease.load(model, example=np.zeros(2)) == net
    assert crease.load(torch.jit.script(model), example=torch.zeros(1, 2)) == net
    assert crease.load(lambda x: model(x), example=torch.zeros(1, 2)) == net
    frozen = torch.jit.freeze(torch.jit.script(model).eval())
    assert crease.load(frozen, example=torch.zeros(1, 2)) == net
    assert '"2"' in crease.load(model).info().layers[1].origin
    model[1] = nn.ReLU()
    pairs = [(layer.weight, layer.bias) for layer in model[::2]]
    assert crease.load(model.state_dict()) == crease.Network(pairs) == crease.load(model)
    with torch.inference_mode():
        assert crease.load(model) == crease.Network(pairs)


def test_inputs_and_outputs_are_joined() -> None:
    model = dense(lambda m, x: x)
    example = torch.zeros(1, 3), torch.zeros(1, 4)
    net = crease.load(lambda x, y: {"p": model.c(model.a(x).relu() + y), "q": y[:, :1]}, example)
    assert (net.input_dim, net.outputs, net.eval(range(7)).output[2]) == (7, 3, 3)
    image = nn.Sequential(nn.Conv2d(2, 1, 2), nn.ReLU(), nn.Flatten(), nn.Linear(4, 1))
    assert crease.load(image, example=torch.zeros(2, 3, 3)).input_dim == 18


@pytest.mark.parametrize(
    "closing",
    [
        lambda y: y.softmax(1),
        lambda y: F.log_softmax(y, 1),
        lambda y: 2 * y.tanh_() + 1,
        lambda y: (y.sigmoid() > 0.5).float(),
        lambda y: (y, y.argmax(1)),
        F.logsigmoid,
    ],
)
def test_a_closing_function_is_dropped(closing: Any) -> None:
    net = crease.load(dense(lambda m, x: closing(m.c(m.a(x).relu()))))
    assert net == crease.load(dense(lambda m, x: m.c(m.a(x).relu())))
    assert net.notes[0].kind == "dropped"


@pytest.mark.parametrize(
    "forward, cause",
    [
        (lambda m, x: m.c(torch.tanh(m.a(x))), "Tanh.*inside the network"),
        (lambda m, x: m.c(F.gelu(m.a(x))), r"gelu .*test_torch.py:\d+"),
        (lambda m, x: m.c(F.layer_norm(m.a(x), [4])), "layer_norm"),
        (lambda m, x: m.c(m.a(x) * m.a(x)), "Mul"),
        (lambda m, x: m.c(torch.where(m.a(x) > 0, m.a(x), m.a(x) / 2)), "where"),
        (lambda m, x: m.a(x).half(), "rounds to torch.float16"),
        (lambda m, x: m.a(x) if x.sum() > 0 else -m.a(x), "`if`"),
        (lambda m, x: m.c(F.dropout(m.a(x))), "is random"),
        (lambda m, x: m.a(x - x.mean(0)), "mix the samples"),
        (lambda m, x: m.a(x) + 1e-3 * unseen(lambda: x[:, :1].sin()), "differs"),
        (lambda m, x: m.a(x) + unseen(lambda: (x[:, :1] - 100).relu()), "differs"),
        (lambda m, x: torch.zeros(len(x), 4, dtype=torch.long).copy_(m.a(x)), "rounds to"),
        (lambda m, x: (m.a(x).view(torch.int32) + 1).view(torch.float32), "bits"),
        (lambda m, x: [torch._foreach_add_([h := m.a(x)], [x[:, :1] - FAR]), h][1], "foreach"),
        (lambda m, x: F.interpolate(x[:, None], scale_factor=1.5, mode="linear"), "not whole"),
        (lambda m, x: m.a(x) * float("nan"), "(?i)nan"),
        (lambda m, x: m.b(x), "fails on `example`"),
        (lambda m, x: "text", "needs tensors"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(forward: Any, cause: str) -> None:
    with pytest.raises(crease.Error, match=cause):
        crease.load(dense(forward), example=torch.zeros(1, 3))


def caught(x: Any) -> bool:
    try:
        return bool(x.max() > FAR)
    except Exception:  # noqa: BLE001
        return False


@pytest.mark.parametrize(
    "is_far",
    [
        lambda x: x.numpy().max() > FAR,
        lambda x: np.asarray(x).max() > FAR,
        lambda x: max(x.tolist()[0]) > FAR,
        lambda x: torch.tensor([x[0, 0]]) > FAR,
        lambda x: torch.FloatTensor([x[0, 0]]) > FAR,
        lambda x: torch.equal(x, x.clamp(min=FAR)),
        lambda x: len(x[x > FAR]) > 0,
        lambda x: len(torch.where(x > FAR)[0]) > 0,
        lambda x: len(x.clamp(min=FAR).unique()) > 1,
        caught,
    ],
)
def test_a_branch_that_no_sample_takes_is_refused(is_far: Any) -> None:
    model = dense(lambda m, x: -m.a(x) if is_far(x) else m.a(x))
    with pytest.raises(crease.Error, match=r"test_torch.py:\d+: it gives .* depends on the input"):
        crease.load(model, example=torch.zeros(1, 3), compare=False)


def test_hooks_and_shared_modules_are_followed() -> None:
    model = dense(lambda m, x: m.c(m.act(m.b(m.act(m.b(m.a(x)))))))
    model.act, seen = nn.ReLU(inplace=True), []
    model.register_forward_pre_hook(lambda _, inputs: inputs[0].abs())
    model.b.register_forward_hook(lambda _, inputs, output: 2 * output - 0.5)
    model.c.register_forward_hook(lambda _, inputs, output: seen.append(output.detach()))
    net = crease.load(model)
    assert net.hidden == [3, 4, 4]
    assert_same_function(net, model, (3,))


def test_a_modules_own_train_is_obeyed_on_a_copy() -> None:
    def train(m: Any, mode: bool = True) -> Any:
        m.scale = 1 if mode else 2
        return nn.Module.train(m, mode)

    model = dense(lambda m, x: m.scale * m.c(m.a(x).relu()))
    type(model).train = train
    net = crease.load(model.train())
    assert (model.scale, model.training) == (1, True)
    assert_same_function(net, model, (3,))


def test_a_bias_that_cancels_is_no_mismatch() -> None:
    model = nn.Sequential(nn.Linear(1, 1), nn.ReLU(), nn.BatchNorm1d(1), nn.Linear(1, 1)).eval()
    values = {"0.weight": 1, "0.bias": -0.5, "2.running_mean": 0.7, "3.weight": 0.3, "3.bias": 0.21}
    for name, value in values.items():
        model.state_dict()[name].fill_(value)
    assert 0 < crease.load(model).eval(0).output[0] < 1e-5


def test_a_deep_network_is_compared_closely() -> None:
    torch.manual_seed(2)
    layers = [part for _ in range(12) for part in (nn.Linear(32, 32), nn.ReLU())]
    for layer in layers[::2]:
        nn.init.kaiming_normal_(layer.weight)
    body = nn.Sequential(*layers, nn.Linear(32, 1))
    assert len(crease.load(body).hidden) == 12
    hidden = module(lambda m, x: m.body(x) + 0.05 * unseen(x.clone)[:, :1], body=body)
    with pytest.raises(crease.Error, match="differs"):
        crease.load(hidden)


def test_the_module_is_left_as_it_was() -> None:
    def forward(m: Any, x: Any) -> Any:
        m.steps += 1
        m.last = x
        return m.body(x)

    first = nn.utils.spectral_norm(nn.Linear(2, 3))
    model = module(forward, body=nn.Sequential(first, nn.BatchNorm1d(3), nn.ReLU(), nn.Dropout()))
    model.register_buffer("steps", torch.zeros(()))
    model.body[2].eval()
    before, generator = copy.deepcopy(model.state_dict()), torch.get_rng_state()
    assert "evaluation mode" in crease.load(model).notes[-1].text
    assert all(torch.equal(before[name], value) for name, value in model.state_dict().items())
    assert [part.training for part in model.body] == [True, True, False, True]
    assert not hasattr(model, "last") and torch.equal(generator, torch.get_rng_state())
    model(torch.randn(4, 2)).sum().backward()
    assert first.weight_orig.grad is not None
