#!/usr/bin/env python3
"""Draw the average degree against log2 of the regions, for docs/degree.md.

Usage: figure.py CREASE FIGURE.svg. Needs Matplotlib. The trained networks' counts are those of
data/grid/expected.jsonl, and the two families are counted afresh.
"""

import json
import math
import pathlib
import subprocess
import sys
import tempfile
from typing import Any

from matplotlib import rcParams
from matplotlib.figure import Figure

GRID = pathlib.Path(__file__).parent.parent / "grid" / "expected.jsonl"
BLUES = {2: "#9ecae1", 3: "#4292c6", 4: "#08519c", 5: "#081d3b"}


def place(count: dict[str, Any]) -> tuple[float, float]:
    degrees = sum(int(degree) * n for degree, n in count["degree_histogram"].items())
    return math.log2(count["regions"]), degrees / count["regions"]


def cube(crease: str, family: str, order: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        model = f"{folder}/cube.json"
        shape = ["--inputs", "3", "--hidden", str(order)]
        subprocess.run([crease, "random", "--family", family, *shape, "-o", model], check=True)
        return place(json.loads(subprocess.check_output([crease, "count", model, "--json"])))


def main(crease: str, path: str) -> None:
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "crease", "font.size": 9})
    figure = Figure(figsize=(6.6, 4.4), layout="constrained")
    axes = figure.add_subplot(xlim=(2, 25), ylim=(2, 17), yticks=range(2, 17, 2))
    axes.set(xlabel="log₂ of the number of regions", ylabel="average degree", xticks=range(2, 25, 2))
    axes.spines[["top", "right"]].set_visible(False)
    axes.plot((2, 17), (2, 17), color="black", linewidth=0.8, label="the bound, log₂ N")
    axes.axhline(6, color="grey", linewidth=0.8, linestyle="--", label="2d at d = 3")
    for family, marker, colour in (("cube", "s", "#d55e00"), ("cube-plain", "^", "#009e73")):
        points = [cube(crease, family, order) for order in range(4, 17)]
        axes.plot(*zip(*points), marker, color=colour, markersize=5, label=f"{family}, d = 3")
    trained = [json.loads(line)["count"] for line in GRID.read_text().splitlines()]
    for dim, colour in BLUES.items():
        points = [place(count) for count in trained if count["input_dim"] == dim]
        axes.plot(*zip(*points), ".", color=colour, markersize=4, zorder=1, label=f"trained, d = {dim}")
    axes.legend(frameon=False, loc="upper left")
    figure.savefig(path, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
