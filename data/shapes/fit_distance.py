#!/usr/bin/env python3
"""Fit a ReLU network to the signed distance from two fused rings, and print it in crease's format.

Usage: fit_distance.py > eight.json. Needs NumPy.
"""

import itertools
import json

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
WIDTHS = (3, 32, 32, 32, 1)
STEPS, BATCH = 3000, 256


def distance(points: Array) -> Array:
    """Negative inside either of two tori that overlap at the origin."""
    x, y, z = points.T
    found: Array = np.hypot(np.hypot(np.abs(x) - 0.38, y) - 0.38, z) - 0.15
    return found


def gradients(layers: list[Array], points: Array) -> list[Array]:
    """Of the mean squared error, which counts most near the surface. A layer's last row is its bias."""
    inputs: list[Array] = []
    values = points
    for layer in layers:
        inputs.append(np.c_[np.maximum(values, 0) if inputs else values, np.ones(len(points))])
        values = inputs[-1] @ layer
    wanted = distance(points)[:, None]
    error = (values - wanted) / (0.05 + np.abs(wanted)) / len(points)
    found = []
    for layer, seen in zip(reversed(layers), reversed(inputs)):
        found.append(seen.T @ error)
        error = (error @ layer[:-1].T) * (seen[:, :-1] > 0)
    return found[::-1]


def train(rng: np.random.Generator) -> list[Array]:
    """Adam, with a rate that falls to zero."""
    layers = [rng.normal(0, (1 / n) ** 0.5, (n + 1, m)) for n, m in itertools.pairwise(WIDTHS)]
    means = [np.zeros_like(layer) for layer in layers]
    squares = [np.zeros_like(layer) for layer in layers]
    for step in range(1, STEPS + 1):
        points = rng.uniform(-1, 1, (BATCH, 3))
        points[BATCH // 4 :] *= (1, 0.6, 0.25)
        rate = 0.01 * (1 - step / STEPS) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for layer, mean, square, slope in zip(layers, means, squares, gradients(layers, points)):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-9)
    return layers


if __name__ == "__main__":
    rounded = [layer.round(5) for layer in train(np.random.default_rng(1))]
    print(json.dumps({"layers": [{"weight": r[:-1].T.tolist(), "bias": r[-1].tolist()} for r in rounded]}))
