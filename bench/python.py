#!/usr/bin/env python3
"""What the Python package adds: the time of a tiny count, and of getting regions into NumPy.

    make -C build python && bench/python.py build/src/crease

It imports the package of the same build as that program.
"""

import importlib
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

DATA = Path(__file__).resolve().parent.parent / "data"


def best_of_three(job: Callable[[], object], repeats: int = 1) -> tuple[float, float]:
    """The CPU seconds and the wall seconds of one call."""
    trials = []
    for _ in range(3):
        cpu, wall = time.process_time(), time.perf_counter()
        for _ in range(repeats):
            job()
        trials.append((time.process_time() - cpu, time.perf_counter() - wall))
    cpus, walls = zip(*trials)
    return min(cpus) / repeats, min(walls) / repeats


def main(program: Path) -> None:
    sys.path.insert(0, str(program.resolve().parents[1] / "python-package"))
    crease = importlib.import_module("crease")
    tiny = crease.random(inputs=2, hidden=[6], seed=1)
    layers = [([list(map(float, row)) for row in w], list(map(float, b))) for w, b in tiny.layers]
    print(f"{'2-6-1':<34}{'CPU us':>10}{'wall us':>10}")
    for name, job in {
        "count": lambda: tiny.count().regions,
        "Network from lists, and count": lambda: crease.Network(layers).count().regions,
    }.items():
        cpu, wall = best_of_three(job, 1000)
        print(f"{name:<34}{1e6 * cpu:>10.0f}{1e6 * wall:>10.0f}")

    net = crease.load(DATA / "bench/trained-d4.safetensors")
    regions = net.regions()
    assert regions.weight.shape == (net.count().regions, net.outputs, net.input_dim)
    print(
        f"\n{f'{len(regions):,} regions, with maps':<34}{'CPU s':>10}{'wall s':>10}{'counts':>10}"
    )
    for name, threads in {"one thread": 1, "all cores": None}.items():
        count = best_of_three(partial(net.count, threads=threads))
        cpu, wall = best_of_three(partial(net.regions, threads=threads))
        ratio = cpu / count[0] if threads else wall / count[1]
        print(f"{name:<34}{cpu:>10.2f}{wall:>10.2f}{ratio:>9.1f}x")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
