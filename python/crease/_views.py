"""Polygons that the library found, drawn with Plotly and Matplotlib."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._errors import optional
from ._numbers import Array

# Each region of space is drawn this large, so that those inside can be seen and reached.
_SHRUNK = 0.8

# Plotly names a filled polygon on hover only if it has a trace of its own, and is slow with many.
_MOST_TRACES = 1500


@dataclass
class Polygons:
    """Polygon k has `corners[start[k]:start[k + 1]]`, and belongs to region `owner[k]`."""

    corners: Array
    start: Array
    owner: Array
    signs: Array
    degree: Array = field(default_factory=lambda: np.zeros(0, int))

    @property
    def corner_owner(self) -> Array:
        return np.repeat(self.owner, np.diff(self.start))

    def each(self) -> list[Array]:
        return np.split(self.corners, self.start[1:-1])[: len(self.owner)]

    def chosen(self, polygons: list[int]) -> "Polygons":
        """Only these polygons, which are in order."""
        sizes, kept = np.diff(self.start), np.isin(np.arange(len(self.owner)), polygons)
        start = np.concatenate([[0], np.cumsum(sizes[kept])])
        corners = self.corners[np.repeat(kept, sizes)]
        return Polygons(corners, start, self.owner[kept], self.signs, self.degree)

    def labels(self) -> Array:
        degrees = [f"<br>degree {degree}" for degree in self.degree] or [""] * len(self.signs)
        texts = signs_text(self.signs)
        return np.array([f"signs {s}{d}" for s, d in zip(texts, degrees)], object)

    def centres(self) -> Array:
        sums = np.zeros((len(self.signs), self.corners.shape[1]))
        np.add.at(sums, self.corner_owner, self.corners)
        centres: Array = sums / np.bincount(self.corner_owner)[:, None]
        return centres


def signs_text(signs: Array) -> list[str]:
    letters = np.frombuffer(b"-0+", np.uint8)[signs + 1]
    return [row.tobytes().decode() for row in letters]


def between_classes(boundaries: list[Polygons]) -> dict[str, Polygons]:
    """Each polygon once, under the classes that it bounds. Drawn twice, it would flicker."""
    places: dict[frozenset[bytes], dict[int, int]] = {}
    for k, boundary in enumerate(boundaries):
        for polygon, corners in enumerate(boundary.each()):
            places.setdefault(frozenset(map(bytes, corners)), {})[k] = polygon
    groups: dict[tuple[int, ...], list[int]] = {}
    for place in places.values():
        groups.setdefault(tuple(place), []).append(place[min(place)])
    return {
        " | ".join(f"class {k}" for k in classes): boundaries[classes[0]].chosen(polygons)
        for classes, polygons in sorted(groups.items())
    }


def fans(start: Array) -> tuple[Array, Array]:
    """Triangles, as places among the corners, and the polygon of each."""
    counts = np.maximum(np.diff(start) - 2, 0)
    polygon = np.repeat(np.arange(len(counts)), counts)
    first = start[polygon]
    second = first + 1 + np.arange(len(polygon)) - (np.cumsum(counts) - counts)[polygon]
    return np.stack([first, second, second + 1], axis=1), polygon


def _outlines(polygons: list[Array], dim: int) -> Array:
    """Closed loops with a gap after each, as one array for each coordinate."""
    gap = np.full((1, dim), np.nan)
    parts = [part for corners in polygons for part in (corners, corners[:1], gap)]
    loops: Array = np.concatenate([*parts[:-1], np.zeros((0, dim))])
    return loops.T


def _shrunk(regions: Polygons) -> Polygons:
    centres = regions.centres()[regions.corner_owner]
    corners = centres + _SHRUNK * (regions.corners - centres)
    return Polygons(corners, regions.start, regions.owner, regions.signs, regions.degree)


def _is_curve(layers: Mapping[str, Polygons]) -> bool:
    sizes = np.concatenate([[], *(np.diff(layer.start) for layer in layers.values())])
    return len(sizes) > 0 and bool((sizes == 2).all())


def _is_flat(layers: Mapping[str, Polygons]) -> bool:
    return _is_curve(layers) and not any(layer.corners[:, 2].any() for layer in layers.values())


def _solid_traces(polygons: Polygons, name: str, **colouring: Any) -> list[Any]:
    go = optional("plotly.graph_objects")
    x, y, z = polygons.corners.T
    i, j, k = fans(polygons.start)[0].T
    text = polygons.labels()[polygons.corner_owner]
    faces = {"x": x, "y": y, "z": z, "i": i, "j": j, "k": k, "text": text, "hoverinfo": "text"}
    edges = dict(zip("xyz", _outlines(polygons.each(), 3)), mode="lines", hoverinfo="skip")
    return [
        go.Mesh3d(**faces, **colouring, name=name, legendgroup=name, flatshading=True),
        go.Scatter3d(
            **edges, line={"color": "#333", "width": 1}, legendgroup=name, showlegend=False
        ),
    ]


def _figure(traces: list[Any], flat: bool) -> Any:
    layout: dict[str, Any] = (
        {"yaxis": {"scaleanchor": "x"}, "hovermode": "closest", "plot_bgcolor": "white"}
        if flat
        else {"scene": {"aspectmode": "data"}}
    )
    margin = dict.fromkeys("lrtb", 30)
    return optional("plotly.graph_objects").Figure(traces, {**layout, "margin": margin})


def plotly_surface(layers: Mapping[str, Polygons]) -> Any:
    go, palette = optional("plotly.graph_objects"), optional("plotly.colors").qualitative.D3
    flat, traces = _is_flat(layers), []
    for k, (name, layer) in enumerate(layers.items()):
        colour = palette[k % len(palette)]
        if _is_curve(layers):
            line = dict(zip("xy" if flat else "xyz", _outlines(layer.each(), 3)), mode="lines")
            hover = {"text": np.repeat(layer.labels()[layer.owner], 4)[:-1], "hoverinfo": "text"}
            trace = go.Scatter if flat else go.Scatter3d
            traces.append(trace(**line, **hover, name=name, line={"color": colour}))
        else:
            traces += _solid_traces(layer, name, color=colour, showlegend=len(layers) > 1)
    return _figure(traces, flat)


def _plane_traces(regions: Polygons) -> list[Any]:
    degrees, polygons, labels = np.unique(regions.degree), regions.each(), regions.labels()
    shades = np.linspace(0.15, 1, len(degrees)).tolist()
    apart = len(polygons) <= _MOST_TRACES
    traces: list[dict[str, Any]] = []
    for degree, colour in zip(
        degrees, optional("plotly.colors").sample_colorscale("Viridis", shades)
    ):
        members = np.flatnonzero(regions.degree == degree)
        style = {"type": "scatter", "mode": "lines", "fill": "toself", "fillcolor": colour}
        style.update(name=f"degree {degree}", legendgroup=str(degree), hoveron="fills")
        for k, group in enumerate(members.reshape((-1, 1) if apart else (1, -1))):
            x, y = _outlines([polygons[region] for region in group], 2).tolist()
            hover = (
                {"text": labels[group[0]], "hoverinfo": "text"} if apart else {"hoverinfo": "skip"}
            )
            line = {"color": "#333", "width": 0.5}
            traces.append({**style, **hover, "x": x, "y": y, "line": line, "showlegend": k == 0})
    if not apart:
        x, y = regions.centres().T
        marks = {
            "type": "scatter",
            "mode": "markers",
            "marker": {"opacity": 0},
            "showlegend": False,
        }
        traces.append({**marks, "x": x, "y": y, "text": labels, "hoverinfo": "text"})
    return traces


def plotly_regions(regions: Polygons) -> Any:
    if regions.corners.shape[1] == 2:
        return _figure(_plane_traces(regions), flat=True)
    colouring = {"colorscale": "Viridis", "colorbar": {"title": {"text": "degree"}}}
    degrees = regions.degree[regions.corner_owner]
    traces = _solid_traces(_shrunk(regions), "regions", intensity=degrees, **colouring)
    return _figure(traces, flat=False)


def _axes(ax: Any, flat: bool) -> Any:
    if ax is not None:
        return ax
    return optional("matplotlib.pyplot").figure().add_subplot(projection=None if flat else "3d")


def _add_polygons(ax: Any, polygons: Polygons, flat: bool, **style: Any) -> Any:
    if flat:
        each = [corners[:, :2] for corners in polygons.each()]
        drawn = ax.add_collection(optional("matplotlib.collections").PolyCollection(each, **style))
        ax.autoscale_view()
    else:
        had_data = ax.has_data()
        drawn = optional("mpl_toolkits.mplot3d.art3d").Poly3DCollection(polygons.each(), **style)
        if len(polygons.corners):
            ax.add_collection3d(drawn)
            ax.auto_scale_xyz(*polygons.corners.T, had_data)
    return drawn


def matplotlib_regions(regions: Polygons, ax: Any) -> Any:
    flat = regions.corners.shape[1] == 2
    ax = _axes(ax, flat)
    style = {"array": regions.degree[regions.owner], "edgecolors": "#333", "linewidths": 0.3}
    drawn = _add_polygons(ax, regions if flat else _shrunk(regions), flat, **style)
    ax.figure.colorbar(drawn, ax=ax, label="degree")
    return ax


def matplotlib_surface(layers: Mapping[str, Polygons], ax: Any) -> Any:
    flat, curve = _is_flat(layers), _is_curve(layers)
    ax = _axes(ax, flat)
    for k, layer in enumerate(layers.values()):
        edges = {"edgecolors": f"C{k}" if curve else "#333", "linewidths": 1.5 if curve else 0.2}
        _add_polygons(ax, layer, flat, facecolors=f"C{k}", **edges)
    return ax


def histogram(counts: Mapping[Any, Any], ax: Any) -> Any:
    ax = _axes(ax, flat=True)
    ax.bar(list(counts), list(counts.values()))
    ax.set(xlabel="degree", ylabel="regions")
    ax.locator_params(integer=True)
    return ax
