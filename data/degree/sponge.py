#!/usr/bin/env python3
"""Write the sponge of docs/degree.md, a ReLU network of three inputs and two hidden layers.

Usage: sponge.py PLANES COPIES, with PLANES >= 3 for each axis and COPIES >= 1 of the surface.
"""

import argparse
import json

AXES = range(3)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("planes", type=int)
parser.add_argument("copies", type=int)
sizes = parser.parse_args()
if sizes.planes < 3 or sizes.copies < 1:
    parser.error("a sponge needs at least 3 planes and 1 copy")

# The zigzag is -4 plus the sum of kink * relu(side * (t - i)). It is 0, 1, 0, ... at t = 0, 1, ...
# One neuron faces left, so that it is not constant for t < 0.
places = range(sizes.planes)
sides = [-1 if i == 2 else 1 for i in places]
kinks = [3 if i == 0 else 2 * (-1) ** i for i in places]
steps = sizes.copies + 1

first = {
    "weight": [[side * (axis == j) for j in AXES] for axis in AXES for side in sides],
    "bias": [-sides[i] * i for _ in AXES for i in places],
}
# Neuron c vanishes where the three zigzags add up to 1 + c / steps.
second = {
    "weight": [[steps * kink for _ in AXES for kink in kinks]] * sizes.copies,
    "bias": [-13 * steps - c for c in range(1, steps)],
}
output = {"weight": [[1] * sizes.copies], "bias": [0]}
print(json.dumps({"layers": [first, second, output]}))
