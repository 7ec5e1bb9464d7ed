"""Random models as lists of steps, for any framework to build. Each departs from the plain chain of
dense layers, batch norms and ReLUs in at most one way."""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

WITH_WEIGHTS = ("dense", "norm", "prelu", "layer_norm")
SMOOTH_ENDS = ("sigmoid", "softmax")  # which crease drops, so the outputs are taken before them
OTHER_ACTIVATIONS = ("leaky", "relu6", "tanh", "sigmoid", "gelu", "sin")
DEPARTURES = (
    *["none"] * 5,
    "one_activation",
    "all_activations",
    "no_activation",
    "closing_relu",
    "closing_relu_and_norm",
    "closing_smooth",
    "relu_before_norm",
    "prelu",
    "layer_norm",
    "rescale",
    "skip",
)


@dataclass(frozen=True, eq=False)
class Step:
    kind: str
    slot: int  # the number of dense layers up to here
    form: str = "module"  # or "inline", "unused", or one of the framework's own
    group: int = 0  # for styles that nest
    arrays: tuple[Array, ...] = ()


@dataclass(frozen=True)
class Plan:
    seed: int
    style: str
    departure: str
    slot: int  # where it departs
    steps: tuple[Step, ...]

    @property
    def inputs(self) -> int:
        return int(next(s for s in self.steps if s.kind == "dense").arrays[0].shape[1])

    @property
    def kept(self) -> "Plan":
        """The plan without a closing sigmoid or softmax."""
        closed = self.departure == "closing_smooth"
        return replace(self, steps=self.steps[:-1]) if closed else self


class Framework(Protocol):
    styles: dict[str, tuple[str, ...]]  # with the forms that an activation may take in each

    def outputs(self, plan: Plan, points: Array) -> Array:
        """What the model computes at inference."""

    def save(self, plan: Plan, folder: Path) -> Iterator[tuple[str, Path]]:
        """Saves the model in every way, and yields each way with its file."""

    def visible(self, plan: Plan, way: str) -> object:
        """All that such a file shows but the numbers, or None if the style has no such model."""


def draw(seed: int, styles: dict[str, tuple[str, ...]]) -> Plan:
    rng, numbers = random.Random(seed), np.random.default_rng(seed)
    style, departure = rng.choice(sorted(styles)), rng.choice(DEPARTURES)
    depth, form = rng.randint(2, 4), rng.choice(styles[style])
    widths = [rng.randint(2, 5) for _ in range(depth + 1)]
    if departure == "skip" or rng.random() < 0.4:
        widths[1:-1] = [widths[1]] * (depth - 1)
    slot = depth if departure.startswith("closing") else rng.randint(1, depth - 1)
    norms = departure == "relu_before_norm" or rng.random() < 0.3
    other = rng.choice(OTHER_ACTIVATIONS)

    def array(*shape: int, low: float = -1.5) -> Array:
        return numbers.uniform(low, 1.5, shape).astype(np.float32)

    def norm(k: int) -> Step:
        n = widths[k]
        return Step("norm", k, arrays=(array(n), array(n), array(n), array(n, low=0.3)))

    def hidden(k: int) -> list[Step]:
        here = departure if k == slot or departure in ("all_activations", "prelu") else "none"
        before = [norm(k)] if norms else []
        after = [Step("dropout", k)] if rng.random() < 0.25 else []
        activation = [Step(other if here.endswith(("_activation", "s")) else "relu", k, form)]
        if here == "no_activation":
            activation = []
        elif here == "prelu":
            activation = [Step("prelu", k, arrays=(array(widths[k]),))]
        elif here == "relu_before_norm":
            before, after = [], before + after
        elif here == "layer_norm":
            before.append(Step("layer_norm", k, arrays=(array(widths[k]), array(widths[k]))))
        elif here in ("rescale", "skip"):
            after.append(Step(here, k))
        return before + activation + after

    steps = [Step("flatten", 0)] if rng.random() < 0.2 else []
    for k in range(1, depth + 1):
        bias = (array(widths[k]),) if rng.random() < 0.85 else ()
        steps.append(Step("dense", k, arrays=(array(widths[k], widths[k - 1]), *bias)))
        steps += hidden(k) if k < depth else []
    if departure.startswith("closing"):
        kind = rng.choice(SMOOTH_ENDS) if departure == "closing_smooth" else "relu"
        steps.append(Step(kind, depth, form))
    if departure == "closing_relu_and_norm" or (departure == "none" and rng.random() < 0.15):
        steps.append(norm(depth))
    groups = itertools.accumulate(int(rng.random() < 0.35) for _ in steps)
    grouped = tuple(replace(step, group=group) for step, group in zip(steps, groups))
    return Plan(seed, style, departure, slot, grouped)


def stand_ins(step: Step) -> list[Sequence[Step]]:
    if step.kind in WITH_WEIGHTS:
        return [[step]]
    relu, dropout = replace(step, kind="relu"), replace(step, kind="dropout", form="module")
    return [[relu], [dropout], *([replace(relu, form=form)] for form in ("unused", "generic")), []]


def plain_twins(plan: Plan) -> Iterator[Plan]:
    """Plain chains with the same weights, which differ from plan only where it departs."""
    rank = {"dense": 0, "norm": 1}
    norms_first = sorted(plan.steps, key=lambda s: (s.slot, rank.get(s.kind, 2)))
    if plan.departure == "none":
        yield replace(plan, steps=tuple(norms_first))
    *body, last = plan.steps
    for at, step in enumerate(body[:-1] if last.kind == "norm" else []):
        if step.kind == "dense" and len(step.arrays[0]) == len(last.arrays[0]):
            moved = replace(last, slot=step.slot, group=step.group)
            yield replace(plan, steps=(*body[: at + 1], moved, *body[at + 1 :]))
    steps = [
        replace(s, kind="relu") if s.kind in OTHER_ACTIVATIONS and s.slot != plan.slot else s
        for s in plan.steps
    ]
    here = [s for s in steps if s.slot == plan.slot]
    before = [s for s in steps if s.slot < plan.slot]
    after = [s for s in steps if s.slot > plan.slot]
    for choice in itertools.product(*map(stand_ins, here)):
        slot = [step for stand_in in choice for step in stand_in]
        missing = bool(after) - sum(s.kind == "relu" and s.form != "unused" for s in slot)
        for at in range(1, len(slot) + 1) if missing == 1 else [0] if missing == 0 else []:
            added = [Step("relu", plan.slot, "inline", slot[at - 1].group)] * missing
            twin = (*before, *slot[:at], *added, *slot[at:], *after)
            yield replace(plan, departure="none", steps=twin)
