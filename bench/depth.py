#!/usr/bin/env python3
"""The cost of a region against depth, on one thread, for random networks of two inputs.

Usage: depth.py CREASE [FIGURE.svg]
"""

import json
import math
import pathlib
import random
import resource
import subprocess
import sys
import tempfile
from typing import Any, NamedTuple

DEPTHS = (10, 20, 30, 40)
LEAST_REGIONS = 30_000
LARGEST_BOX = 64.0
LEAST_TRIALS = 3
LEAST_SECONDS = 0.4


class Family(NamedTuple):
    name: str
    width: int
    residual: bool
    colour: str


FAMILIES = (
    Family("width 16", 16, False, "#0072b2"),
    Family("width 64", 64, False, "#d55e00"),
    Family("residual, width 32", 32, True, "#009e73"),
)


def network(family: Family, depth: int) -> dict[str, Any]:
    """He's initialisation. A residual block is h -> relu(h + W relu(V h)), with W scaled by 1/4."""
    rng = random.Random(family.width)
    width = family.width

    def normal(deviation: float) -> float:
        return round(rng.gauss(0, deviation) * 2**24) / 2**24

    def dense(rows: int, columns: int, scale: float = 1) -> dict[str, Any]:
        deviation = scale * math.sqrt(2 / columns)
        weight = [[normal(deviation) for _ in range(columns)] for _ in range(rows)]
        return {"weight": weight, "bias": [normal(0.1) for _ in range(rows)]}

    identity = [[int(i == j) for j in range(width)] for i in range(width)]
    layers = [dense(width, 2)]
    for layer in range(2, depth + 1):
        if family.residual and layer % 2:
            skip = {"from": layer - 2, "weight": identity}
            layers.append({**dense(width, width, 1 / 4), "skips": [skip]})
        else:
            layers.append(dense(width, width))
    return {"layers": [*layers, dense(1, width)]}


def count(crease: str, model: pathlib.Path, side: float) -> tuple[float, int]:
    """CPU seconds and regions for the box (-side, side)^2."""
    command = [crease, "count", str(model), f"--box=-{side}:{side}", "--threads=1", "--json"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, json.loads(done.stdout)["regions"]


def fastest(crease: str, model: pathlib.Path, side: float) -> float:
    times: list[float] = []
    while len(times) < LEAST_TRIALS or sum(times) < LEAST_SECONDS:
        times.append(count(crease, model, side)[0])
    return min(times)


def cost(crease: str, model: pathlib.Path) -> tuple[float, int]:
    """Microseconds a region, less the time for an almost empty box, and the regions counted."""
    side = 2**-6
    while (regions := count(crease, model, side)[1]) < LEAST_REGIONS and side < LARGEST_BOX:
        side *= 4 if 16 * regions < LEAST_REGIONS else 2
    seconds = fastest(crease, model, side) - fastest(crease, model, 2**-30)
    return 1e6 * seconds / regions, regions


def figure(costs: dict[Family, list[float]]) -> str:
    ticks = (0.1, 0.3, 1, 3, 10, 30, 100)

    def x(depth: float) -> float:
        return round(60 + 9 * depth, 1)

    def y(microseconds: float) -> float:
        return round(190 - 85 * math.log10(max(microseconds, ticks[0])), 1)

    def text(left: float, top: float, words: object, style: str) -> str:
        return f'<text x="{left}" y="{top}" {style}>{words}</text>'

    centred = 'text-anchor="middle"'
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 560 325" width="560"',
        ' font-family="sans-serif" font-size="13"><rect width="560" height="325" fill="white"/>',
        text(x(20), 315, "hidden layers", centred),
        text(-148, 18, "µs a region", f'{centred} transform="rotate(-90)"'),
        *(text(x(depth), 294, depth, centred) for depth in DEPTHS),
    ]
    for tick in ticks:
        parts.append(f'<path d="M{x(0)} {y(tick)}H{x(DEPTHS[-1])}" stroke="#ddd"/>')
        parts.append(text(x(0) - 6, y(tick) + 4, tick, 'text-anchor="end"'))
    label = 0.0
    for family, values in sorted(costs.items(), key=lambda item: -item[1][-1]):
        points = [(x(depth), y(value)) for depth, value in zip(DEPTHS, values)]
        line, fill = " ".join(f"{a},{b}" for a, b in points), f'fill="{family.colour}"'
        parts.append(f'<polyline points="{line}" fill="none" stroke="{family.colour}"/>')
        parts += [f'<circle cx="{a}" cy="{b}" r="3" {fill}/>' for a, b in points]
        label = max(points[-1][1] + 4, label + 15)
        parts.append(text(points[-1][0] + 8, round(label, 1), family.name, fill))
    return "\n".join([*parts, "</svg>\n"])


def main(crease: str, output: str | None = None) -> None:
    costs: dict[Family, list[float]] = {}
    print(f"{'network':20} {'depth':>5} {'regions':>8} {'us/region':>10}")
    with tempfile.TemporaryDirectory() as scratch:
        model = pathlib.Path(scratch, "model.json")
        for family in FAMILIES:
            values = costs[family] = []
            for depth in DEPTHS:
                model.write_text(json.dumps(network(family, depth)))
                microseconds, regions = cost(crease, model)
                values.append(microseconds)
                print(f"{family.name:20} {depth:5} {regions:8} {microseconds:10.2f}", flush=True)
            ratio = values[DEPTHS.index(40)] / values[DEPTHS.index(10)]
            print(f"{family.name:20} depth 40 costs {ratio:.1f} times depth 10")
    if output:
        pathlib.Path(output).write_text(figure(costs), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
