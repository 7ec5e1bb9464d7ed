"""Train the 240 small classifiers of the synthetic study (d x width x depth x trial).

Usage: train.py OUT_DIR.  Needs torch, scikit-learn and safetensors.
"""

import itertools
import pathlib
import sys

import numpy as np
import torch
from safetensors.torch import save_file
from sklearn.datasets import make_blobs


def mlp(widths: list[int]) -> torch.nn.Sequential:
    layers: list[torch.nn.Module] = []
    for fan_in, fan_out in itertools.pairwise(widths):
        layers += [torch.nn.Linear(fan_in, fan_out), torch.nn.ReLU()]
    return torch.nn.Sequential(*layers[:-1])


def blobs(d: int, trial: int) -> tuple[torch.Tensor, torch.Tensor]:
    x, y = make_blobs(300, d, centers=3, cluster_std=0.5, random_state=trial)
    return torch.tensor(x[:240], dtype=torch.float32), torch.tensor(y[:240])


def train(model: torch.nn.Module, x: torch.Tensor, y: torch.Tensor) -> None:
    sgd = torch.optim.SGD(model.parameters(), lr=0.01)
    for _ in range(20):
        for batch in torch.randperm(len(x)).split(64):
            sgd.zero_grad()
            torch.nn.functional.cross_entropy(model(x[batch]), y[batch]).backward()
            sgd.step()


def main(out: pathlib.Path) -> None:
    (out / "points").mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    grid = itertools.product(range(2, 6), (4, 8, 16), range(1, 5), range(5))
    for d, width, depth, trial in grid:
        torch.manual_seed(d * 10000 + width * 100 + depth * 10 + trial)
        model, (x, y) = mlp([d] + [width] * depth + [3]), blobs(d, trial)
        train(model, x, y)
        name = f"d{d}_w{width}_l{depth}_t{trial}.safetensors"
        save_file(model.state_dict(), out / name)
        header = ",".join([f"x{i}" for i in range(d)] + ["label"])
        points = out / "points" / f"d{d}_t{trial}.csv"
        np.savetxt(points, np.c_[x, y], "%.9g", ",", header=header, comments="")


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]))
