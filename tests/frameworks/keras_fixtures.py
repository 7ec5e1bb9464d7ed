"""The fixtures that Keras 3, Keras 2 and h5py write."""

import json
from typing import Any

import h5py
import keras
import numpy as np
import tf_keras
from fixtures import EPSILON, Fixtures
from keras import Input, Sequential, layers
from keras.layers import Dense

NORM_ARGS = f"--norm-epsilon {EPSILON}"


def save(fixtures: Fixtures, names: str, model: Any, **row: Any) -> None:
    for layer in model._flatten_layers(include_self=False):
        if not isinstance(layer, keras.Model) and row.get("refuse") != "quantised":
            values = [fixtures.quarters(*array.shape) for array in layer.get_weights()]
            if type(layer).__name__ == "BatchNormalization":
                values[-1][:] = 4 - EPSILON
            layer.set_weights(values)
    for name in names.split():
        (model.save_weights if "weights" in name else model.save)(fixtures.path(name))
        if "refuse" in row:
            fixtures.refuse(name, row["refuse"])
        else:
            shape = tuple(model.input_shape[1:])
            fixtures.expect(name, lambda x: model.predict_on_batch(x), shape, **row)


def chain(*middle: Any) -> Any:
    return Sequential([Input((2,)), *middle, Dense(1)])


def norm() -> Any:
    return layers.BatchNormalization(epsilon=EPSILON)


def graph() -> Any:
    x, shared = Input((3,)), Dense(3, "relu")
    a = shared(x)
    b = Sequential([Dense(3), layers.PReLU()])(shared(a))
    joined = layers.Concatenate()([layers.Average()([a, b]), layers.Maximum()([x, b])])
    return keras.Model(x, Dense(3)(joined))


def architectures(f: Fixtures) -> None:
    conv = [layers.ZeroPadding2D(1), layers.Conv2D(2, 3, 2), norm(), layers.ReLU(6.0)]
    pools = [layers.MaxPooling2D(2, 1), layers.GlobalAveragePooling2D(), Dense(2)]
    save(f, "keras_conv.h5", Sequential([Input((5, 5, 2)), *conv, *pools]))
    causal = layers.Conv1D(2, 2, padding="causal", dilation_rate=2, activation="relu")
    rest = [layers.AveragePooling1D(2), layers.Permute((2, 1)), layers.Flatten(), Dense(1)]
    save(f, "keras_c1.keras", Sequential([Input((4, 2)), causal, *rest]))
    first = layers.Conv2D(2, 2, activation="relu", data_format="channels_first")
    flatten = layers.Flatten("channels_first")
    save(f, "keras_cf.keras", Sequential([Input((2, 3, 3)), first, flatten, Dense(2)]))
    save(f, "keras_graph.keras keras_graph.h5", graph())
    x = Input((2,))
    save(f, "keras_ops.keras", keras.Model(x, Dense(1)(keras.ops.relu(Dense(2)(x)) + x)))
    given = layers.Normalization(mean=[1.0, -0.5], variance=[4.0, 0.25])
    save(f, "keras_norm.keras", chain(layers.Rescaling(0.5, 1.0), given, Dense(3, "relu")))
    whole = layers.Normalization(axis=None, mean=1.0, variance=4.0)
    save(f, "axis_none.keras", chain(whole, Dense(3, "relu")))
    save(f, "keras_tanh.keras", chain(Dense(3, "tanh")), refuse="tanh")
    for name in ("keras_conv", "keras_graph"):
        with h5py.File(f.path(f"{name}.h5")) as file:
            (f.folder / f"{name}.config").write_text(file.attrs["model_config"])


def weights(f: Fixtures) -> None:
    x = Input((2,))
    skip = keras.Model(x, Dense(1)(layers.Add()([x, Dense(2, "relu")(x)])))
    save(f, "keras_skip.weights.h5", skip, refuse="add")
    save(f, "keras_relu_bn.weights.h5", chain(Dense(3, "relu"), norm()), args=NORM_ARGS)
    given = layers.Normalization(mean=1.0, variance=4.0)
    save(f, "normalization.weights.h5", chain(given, Dense(3, "relu")), refuse="normalization")
    closed = Sequential([Input((2,)), Dense(3), layers.ReLU(), Dense(4), layers.ReLU()])
    save(f, "closing_relu.weights.h5", closed, hints=2)
    quantised = Sequential([Input((2,)), Dense(3, "relu", False), Dense(1, use_bias=False)])
    quantised.quantize("int8")
    save(f, "int8.weights.h5", quantised, refuse="quantised")

    old = tf_keras.layers
    save(f, "k2.h5", tf_keras.Sequential([old.Input((2,)), old.Dense(4, "relu"), old.Dense(2)]))
    steps = [old.Input((2,))]
    for name in ("stem", "middle", "end"):
        steps += [old.Dense(2, name=name), old.BatchNormalization(epsilon=EPSILON), old.ReLU()]
    save(f, "closing_norm_weights.h5", tf_keras.Sequential(steps[:-1]), args=NORM_ARGS)
    inner = tf_keras.Sequential([old.Dense(3), old.BatchNormalization(epsilon=EPSILON)])
    outer = tf_keras.Sequential([old.Input((2,)), inner, old.ReLU(), old.Dense(1)])
    save(f, "nested_weights.h5", outer, args=NORM_ARGS)
    scaled = [old.Input((2,)), old.Rescaling(2.0), old.Dense(3, "relu"), old.Dense(1)]
    save(f, "rescaling_weights.h5", tf_keras.Sequential(scaled), refuse="rescaling")


def handmade(f: Fixtures) -> None:
    with h5py.File(f.path("link.h5"), "w") as file:
        file["dense"] = h5py.ExternalLink("other.h5", "/dense")
    f.refuse("link.h5", "link")
    with h5py.File(f.path("huge.h5"), "w") as file:
        file.create_dataset("dense/kernel", (10000, 10000), np.float32)
    f.refuse("huge.h5", "needs")
    inputs = [
        {"class_name": "InputLayer", "config": {"name": name, "batch_shape": shape}}
        for name, shape in (("a", [None, 3, 2]), ("b", [None, 1]))
    ]
    ends = [["a", 0, 0], ["b", 0, 0]]
    mix = {"class_name": "SetPool", "config": {"name": "mix"}, "inbound_nodes": [ends]}
    config = {"layers": [*inputs, mix], "input_layers": ends, "output_layers": [["mix", 0, 0]]}
    with h5py.File(f.path("unknown_layer.h5"), "w") as file:
        file.attrs["model_config"] = json.dumps({"class_name": "Model", "config": config})
    f.refuse("unknown_layer.h5", "(SetPool): not among")


def write(fixtures: Fixtures) -> None:
    for group in (architectures, weights, handmade):
        group(fixtures)
