"""Plans as models of Keras 3 or of Keras 2 (the package tf_keras)."""

import itertools
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from plans import Array, Plan, Step

NAMES = {"leaky": "leaky_relu", "sin": "softplus"}  # Keras has no sine


class Keras:
    def __init__(self, keras: Any) -> None:
        self.keras = keras
        self.is_old = keras.__name__ == "tf_keras"
        forms = ("module", "inline", "generic")  # ReLU(), activation="relu", Activation("relu")
        self.styles: dict[str, tuple[str, ...]] = dict.fromkeys(
            ("sequential", "functional", "nested", "subclass"), forms
        )

    def make_layer(self, step: Step, inline: str | None) -> Any:
        layers = self.keras.layers
        if step.kind == "dense":
            return layers.Dense(len(step.arrays[0]), inline, use_bias=len(step.arrays) > 1)
        own = {
            "norm": layers.BatchNormalization,
            "prelu": layers.PReLU,
            "layer_norm": layers.LayerNormalization,
            "flatten": layers.Flatten,
            "dropout": lambda: layers.Dropout(0.5),
            "skip": layers.Add,
            "rescale": lambda: layers.Normalization(axis=None, mean=1.0, variance=4.0),
        }
        if step.form == "module":
            own |= {"relu": layers.ReLU, "leaky": layers.LeakyReLU, "softmax": layers.Softmax}
            own["relu6"] = lambda: layers.ReLU(6.0)
        if step.kind in own:
            return own[step.kind]()
        return layers.Activation(NAMES.get(step.kind, step.kind))

    def make_layers(self, steps: Sequence[Step]) -> list[tuple[Step, Any]]:
        """An inline activation joins the dense layer before it, if there is one."""
        made = []
        for before, step, after in zip([None, *steps], steps, [*steps[1:], None]):
            if step.form == "inline" and before and before.kind == "dense":
                continue
            inline = NAMES.get(after.kind, after.kind) if after and after.form == "inline" else None
            made.append((step, self.make_layer(step, inline)))
        return made

    def assemble(self, plan: Plan, made: list[tuple[Step, Any]]) -> Any:
        keras, layers = self.keras, [layer for _, layer in made]

        def call(x: Any, layers: Sequence[Any]) -> Any:
            for layer in layers:
                x = layer([x, x]) if isinstance(layer, keras.layers.Add) else layer(x)
            return x

        class Net(keras.Model):  # type: ignore[name-defined, misc]
            def call(self, x: Any) -> Any:
                return call(x, layers)

        start = keras.Input((plan.inputs,))
        if plan.style == "subclass":
            model = Net()
            for step, layer in made:
                setattr(model, f"{'fc' if step.kind == 'dense' else step.kind}{step.slot}", layer)
            model(np.zeros((1, plan.inputs), np.float32))
            return model
        if plan.style == "functional" or any(step.kind == "skip" for step in plan.steps):
            return keras.Model(start, call(start, layers))
        if plan.style == "nested":
            groups = [[x for _, x in g] for _, g in itertools.groupby(made, lambda p: p[0].group)]
            layers = [keras.Sequential(g) if len(g) > 1 else g[0] for g in groups]
        return keras.Sequential([start, *layers])

    def build(self, plan: Plan) -> Any:
        self.keras.backend.clear_session()
        made = self.make_layers(plan.steps)
        model = self.assemble(plan, made)
        for step, layer in made:
            if step.arrays:
                layer.set_weights([array.T for array in step.arrays])
        return model

    def outputs(self, plan: Plan, points: Array) -> Array:
        result = self.build(plan)(points, training=False)
        return np.asarray(result if self.is_old else self.keras.ops.convert_to_numpy(result))

    def save(self, plan: Plan, folder: Path) -> Iterator[tuple[str, Path]]:
        model = self.build(plan)
        ways = ["only.weights.h5"] + ["weights.h5"] * self.is_old
        for way in ways + ["whole.keras", "whole.h5"] * (plan.style != "subclass"):
            (model.save if way.startswith("whole") else model.save_weights)(str(folder / way))
            yield way, folder / way

    def visible(self, plan: Plan, way: str) -> object:
        if any(step.form == "unused" for step in plan.steps):
            return None
        if way.startswith("whole"):
            return [(step.kind, step.form) for step in plan.steps]
        paths: list[str] = []
        with tempfile.TemporaryDirectory() as folder:
            self.build(plan).save_weights(f"{folder}/{way}")
            with h5py.File(f"{folder}/{way}") as file:
                file.visit(paths.append)
                order = [str(name) for name in file.attrs.get("layer_names", [])]
        return sorted(re.sub(r"_\d+", "", path) for path in paths), order
