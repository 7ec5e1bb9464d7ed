#!/usr/bin/env python3
"""Writes the model files of tests/fixtures/tensors/written with the real frameworks.

Weights are small multiples of 1/4, so that a framework's own arithmetic is exact. expected.json gets
a row for each file: the framework's output at one point, or a part of the refusal. In a row with
"hints", crease must refuse with that many hints, of which exactly one gives the output.
"""

import argparse
import importlib
import json
import math
import os
import random
import warnings
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from plans import Array

EPSILON = 0.25  # of every batch norm, whose variances then have exact roots


class Fixtures:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.rng = random.Random(1)
        self.rows: list[dict[str, Any]] = []

    def quarters(self, *shape: int) -> Array:
        values = [self.rng.choice([-1, 1]) * self.rng.randint(1, 8) for _ in range(math.prod(shape))]
        return (np.array(values, np.float32) / 4).reshape(shape)

    def path(self, name: str) -> str:
        return str(self.folder / name)

    def expect(
        self, name: str, model: Callable[[Array], Any], shape: tuple[int, ...] = (2,), **more: Any
    ) -> None:
        """Takes a point at which the outputs are least, so that a closing ReLU shows."""
        points = [self.quarters(1, *shape) for _ in range(16)]
        point = min(points, key=lambda x: float(np.min(model(x))))
        at, output = ([str(Fraction(float(v))) for v in np.ravel(a)] for a in (point, model(point)))
        self.rows.append({"model": name, "at": ",".join(at), "output": output, **more})

    def refuse(self, name: str, cause: str) -> None:
        self.rows.append({"model": name, "refuse": cause})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    fixtures = Fixtures(parser.parse_args().folder)
    warnings.simplefilter("ignore")
    os.environ.setdefault("KERAS_BACKEND", "torch")
    for module in ("torch_fixtures", "keras_fixtures"):
        importlib.import_module(module).write(fixtures)
    rows = ",\n".join(map(json.dumps, fixtures.rows))
    (fixtures.folder / "expected.json").write_text(f"[\n{rows}\n]\n")


if __name__ == "__main__":
    main()
