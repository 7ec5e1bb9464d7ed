#!/usr/bin/env python3
"""Draw the polygons of `crease surface --polygons -o MESH.obj`, for the manual.

Usage: draw.py MESH.obj PICTURE.png. Needs NumPy and Matplotlib.
"""

import pathlib
import sys

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

# Rows: to the right, up, and towards the viewer.
VIEW = np.array([[0.96, 0.28, 0], [-0.224, 0.768, 0.6], [0.168, -0.576, 0.8]])
LIGHT = np.array([-0.36, 0.48, 0.8])

rows = [line.split() for line in pathlib.Path(sys.argv[1]).read_text().splitlines()]
points = np.array([row[1:] for row in rows if row[0] == "v"], dtype=float) @ VIEW.T
polygons = [points[[int(k) - 1 for k in row[1:]]] for row in rows if row[0] == "f"]
polygons.sort(key=lambda polygon: float(polygon[:, 2].mean()))
normals = np.array([np.cross(p[1] - p[0], p[2] - p[0]) for p in polygons])
shades = 0.62 + 0.38 * (normals @ LIGHT) / np.linalg.norm(normals, axis=1)
front = normals[:, 2] > 0

figure = Figure(figsize=(7, 4))
axes = figure.add_axes((0, 0, 1, 1), aspect="equal", xlim=(-0.98, 0.98), ylim=(-0.56, 0.56))
axes.set_axis_off()
outlines = [polygon[:, :2] for polygon, seen in zip(polygons, front) if seen]
colours = np.outer(shades[front], (0.55, 0.78, 1))
axes.add_collection(PolyCollection(outlines, facecolors=colours, edgecolors="#123", linewidths=0.2))
figure.savefig(sys.argv[2], dpi=110)
