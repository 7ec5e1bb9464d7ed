"""Fitted scikit-learn estimators: perceptrons and linear models, after any affine steps."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from ._compare import Reading
from ._errors import Error
from ._graph import GraphWriter
from ._numbers import Array, describe

_ACTIVATIONS = {
    "identity": "Identity",
    "relu": "Relu",
    "tanh": "Tanh",
    "logistic": "Sigmoid",
    "softmax": "Softmax",
    "exp": "Exp",
}

# Each step is an operator and its constant operands. One whose operand is None is left out.
Steps = list[tuple[Any, ...]]


def _parts(model: Any, name: str) -> Iterator[tuple[str, Any]]:
    """The estimators within pipelines and parameter searches, in order."""
    if hasattr(model, "best_estimator_"):
        yield from _parts(model.best_estimator_, name)
    elif hasattr(model, "steps"):
        for own_name, step in model.steps:
            if step not in (None, "passthrough"):
                yield from _parts(step, own_name)
    else:
        yield name, model


def _perceptron(model: Any) -> Steps:
    steps: Steps = []
    for number, (weight, bias) in enumerate(zip(model.coefs_, model.intercepts_), 1):
        activation = model.activation if number < len(model.coefs_) else model.out_activation_
        steps += [("MatMul", weight), ("Add", bias), (_ACTIVATIONS[activation],)]
    return steps


def _steps(model: Any) -> Steps:
    kinds = {kind.__name__ for kind in type(model).__mro__}
    if "BaseMultilayerPerceptron" in kinds:
        return _perceptron(model)
    if "StandardScaler" in kinds:
        return [("Sub", model.mean_ if model.with_mean else None), ("Div", model.scale_)]
    if "RobustScaler" in kinds:
        return [("Sub", model.center_), ("Div", model.scale_)]
    if "MaxAbsScaler" in kinds:
        return [("Div", model.scale_)] + [("Clip", -1.0, 1.0)] * getattr(model, "clip", False)
    if "MinMaxScaler" in kinds:
        clip = ("Clip", *map(float, model.feature_range))
        return [("Mul", model.scale_), ("Add", model.min_)] + [clip] * model.clip
    if "PCA" in kinds:
        lengths = np.sqrt(model.explained_variance_) if model.whiten else None
        return [("Sub", model.mean_), ("MatMul", model.components_.T), ("Div", lengths)]
    if kinds & {"LinearModel", "LinearClassifierMixin", "BaseSGDRegressor"}:
        weight = model.coef_.toarray() if hasattr(model.coef_, "toarray") else model.coef_
        return [("MatMul", np.atleast_2d(weight).T), ("Add", model.intercept_)]
    raise Error(
        f"{describe(model)} is not read; crease reads MLPClassifier, MLPRegressor and "
        "linear models, after StandardScaler, MinMaxScaler, MaxAbsScaler, RobustScaler or PCA"
    )


def read_sklearn(model: Any) -> Reading:
    name = type(model).__name__
    parts = list(_parts(model, name))
    for _, part in parts:
        if not hasattr(part, "n_features_in_"):
            raise Error(f"{name}: the {type(part).__name__} has not been fitted")
    if not parts:
        raise Error(f"{name}: it has no steps")
    graph = GraphWriter(parts[0][1].n_features_in_)
    tensor = graph.input
    precision: Any = np.float64
    for graph.place, part in parts:
        for op, *operands in _steps(part):
            if not any(operand is None for operand in operands):
                tensor = graph.node(op, tensor, *operands)
                if any(np.asarray(operand).dtype == np.float32 for operand in operands):
                    precision = np.float32
    net = graph.read([tensor], name)
    methods = ("decision_function", "predict_proba", "predict", "transform")
    evaluate = next(getattr(model, method) for method in methods if hasattr(model, method))

    def run(point: Array) -> list[Array]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # that the point has no names for its columns
            values = np.asarray(evaluate(point[None].copy())).ravel()
        return [values[-net.outputs :]]  # one logit gives the probabilities of two classes

    return Reading(net, run, precision, closed=True)
