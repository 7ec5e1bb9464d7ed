"""Live scikit-learn, ONNX and Keras models."""

import importlib
import warnings
from pathlib import Path
from typing import Any

import crease
import numpy as np
import pytest

X = np.random.default_rng(0).normal([100, -3, 0], [20, 0.1, 1], (40, 3))


def sklearn(name: str, *arguments: Any, **options: Any) -> Any:
    pytest.importorskip("sklearn")
    module, _, kind = name.partition(".")
    return getattr(importlib.import_module(f"sklearn.{module}"), kind)(*arguments, **options)


def fitted(*steps: Any, y: Any, x: Any = X) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return (sklearn("pipeline.make_pipeline", *steps) if steps[1:] else steps[0]).fit(x, y)


def perceptron(kind: str, **options: Any) -> Any:
    return sklearn(
        f"neural_network.MLP{kind}",
        hidden_layer_sizes=(4, 3),
        max_iter=3,
        random_state=0,
        **options,
    )


def outputs(net: crease.Network, points: Any) -> Any:
    return np.array([net.eval(point).output for point in points], float)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "step, options",
    [
        ("preprocessing.StandardScaler", {}),
        ("preprocessing.StandardScaler", {"with_mean": False}),
        ("preprocessing.MinMaxScaler", {"clip": True}),
        ("preprocessing.MaxAbsScaler", {}),
        ("preprocessing.RobustScaler", {"with_scaling": False}),
        ("decomposition.PCA", {"n_components": 2, "whiten": True}),
    ],
)
def test_pipelines(step: str, options: Any, dtype: Any) -> None:
    model = fitted(sklearn(step, **options), perceptron("Regressor"), y=X[:, :2], x=X.astype(dtype))
    net = crease.load(model, example=X)
    assert net.hidden[-2:] == [4, 3]
    assert outputs(net, X[:5]) == pytest.approx(model.predict(X[:5]), rel=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
def test_classifiers_give_their_logits(classes: int) -> None:
    y = np.arange(len(X)) % classes
    for last in (perceptron("Classifier"), sklearn("linear_model.LogisticRegression")):
        model = fitted(sklearn("preprocessing.StandardScaler"), last, y=y)
        net = crease.load(model)
        chosen = [net.eval(x, with_classes=True).class_ for x in X]
        assert chosen == list(model.predict(X))


def test_sparse_weights_are_read() -> None:
    model = fitted(sklearn("linear_model.LogisticRegression"), y=X[:, 2] > 0)
    assert crease.load(model) == crease.load(model.sparsify())


def test_other_estimators_are_refused() -> None:
    y = X[:, 0]
    for model, cause in [
        (perceptron("Regressor"), "not been fitted"),
        (fitted(perceptron("Regressor", activation="tanh"), y=y), "Tanh"),
        (fitted(sklearn("preprocessing.Normalizer"), perceptron("Regressor"), y=y), "Normalizer"),
        (fitted(sklearn("tree.DecisionTreeRegressor"), y=y), "DecisionTreeRegressor"),
    ]:
        with pytest.raises(crease.Error, match=cause):
            crease.load(model)
    model = fitted(perceptron("Regressor"), y=y)
    del model.intercepts_
    with pytest.raises(crease.Error, match="intercepts_"):
        crease.load(model)
    model = fitted(perceptron("Regressor"), y=y)
    honest = model.predict
    model.predict = lambda x: honest(x) + 1e-9
    with pytest.raises(crease.Error, match="differs"):
        crease.load(model)
    assert crease.load(model, compare=False).hidden == [4, 3]


@pytest.mark.parametrize("name", ["classifier", "conv-pool"])
def test_onnx_models(name: str) -> None:
    path = f"data/examples/{name}.onnx"
    net = crease.load(pytest.importorskip("onnx").load(path))
    assert net == crease.load(path)
    if "not compared" in str(net.notes):
        pytest.importorskip("onnxruntime")
        pytest.fail("it was not compared")


def test_keras_files_need_no_keras(build: Path) -> None:
    if not (build / "src/crease-hdf5").exists():
        pytest.skip("built without HDF5")
    path = next(Path(__file__).parents[1].glob("fixtures/tensors/written/*.keras"))
    assert crease.load(path.read_bytes()).hidden


@pytest.mark.parametrize("package", ["keras", "tf_keras"])
def test_keras_models(package: str) -> None:
    keras = pytest.importorskip(package)
    layers = keras.layers
    x, extra = keras.Input((4, 4, 1)), keras.Input((3,))
    h = layers.Flatten()(layers.MaxPooling2D()(layers.Conv2D(2, 2, activation="relu")(x)))
    h = layers.Dropout(0.5)(layers.BatchNormalization()(layers.Dense(3)(h)))
    h = layers.Add()([layers.LeakyReLU()(h), extra])
    heads = [layers.Dense(3, activation="softmax")(h), layers.Dense(1)(h)]
    net = crease.load(keras.Model([x, extra], heads))
    assert (net.input_dim, net.outputs) == (19, 4)
    chain = keras.Sequential([keras.Input((3,)), layers.Dense(5, "relu"), layers.Dense(2)])
    assert outputs(crease.load(chain), X[:3]) == pytest.approx(chain.predict(X[:3]), rel=1e-3)
    ports = {"z": keras.Input((1,), name="z"), "a": keras.Input((2,), name="a")}
    named = keras.Model(ports, {"y": layers.ReLU()(ports["z"]), "b": layers.ReLU()(ports["a"])})
    assert crease.load(named).eval([1, 2, -3]).output == [1, 2, 0]

    def relu(x: Any) -> Any:
        return keras.activations.relu(x, max_value=1e9)

    with pytest.raises(crease.Error, match="relu is the model's own code"):
        crease.load(keras.Sequential([keras.Input((3,)), layers.Dense(5, relu), layers.Dense(2)]))
    smooth = keras.Sequential([keras.Input((3,)), layers.Dense(5, "tanh"), layers.Dense(2)])
    with pytest.raises(crease.Error, match="tanh"):
        crease.load(smooth)
    with pytest.raises(crease.Error, match="built"):
        crease.load(keras.Sequential([layers.Dense(2)]))
