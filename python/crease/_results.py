"""The reports that hold more than their JSON."""

import struct
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import IO, TYPE_CHECKING, Any, SupportsIndex, overload

import numpy as np

from . import _views
from ._call import Outcome
from ._errors import Error, optional
from ._job import Job, is_on, path_of
from ._numbers import Array, describe
from ._report import Report, Result, fields_of
from ._signatures import OPTIONS
from ._types import Box, Path
from ._views import Polygons, signs_text

if TYPE_CHECKING:
    from ._network import Network

# These columns say where a region is in its list, so the region alone does not give them.
_OF_THE_LIST = ("number", "distance", "points")


def _array(outcome: Outcome, name: str, dtype: Any, index: int = 0) -> Array:
    return np.frombuffer(outcome.results[name][index], dtype)


def _rows(flat: Array, count: int) -> Array:
    return flat.reshape(count, flat.size // max(count, 1))


class Counts(Report):
    """The report of `count` or `certify`."""

    def to_matplotlib(self, ax: Any = None) -> Any:
        """Draws the histogram of degrees, and returns the Axes."""
        return _views.histogram(self.degree_histogram, ax)


class Graph(Report):
    """The report of `graph`. Node v has `signs[v]`, and `edge_list` has a row for each edge."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(fields_of(outcome), outcome.status)
        self._built = "edges" in outcome.results
        if self._built:
            self.signs = _rows(_array(outcome, "signs", np.int8), self.nodes)
            self.edge_list = _array(outcome, "edges", np.int64).reshape(-1, 2)

    def to_networkx(self) -> Any:
        """A networkx.Graph on the nodes' numbers, each with its `signs` as text."""
        if not self._built:
            raise Error("the work was stopped before the graph was built")
        graph = optional("networkx").Graph()
        graph.add_nodes_from((v, {"signs": text}) for v, text in enumerate(signs_text(self.signs)))
        graph.add_edges_from(self.edge_list.tolist())
        return graph

    def to_pandas(self, floats: bool = False) -> Any:
        """A DataFrame with a row for each edge."""
        return optional("pandas").DataFrame(self.edge_list, columns=["source", "target"])

    def to_matplotlib(self, ax: Any = None) -> Any:
        """Draws the histogram of degrees, and returns the Axes."""
        degrees = np.bincount(self.edge_list.ravel(), minlength=self.nodes)
        return _views.histogram(dict(zip(*np.unique(degrees, return_counts=True))), ax)


@dataclass(frozen=True)
class Mesh:
    """Polygon k has the vertices `corners[start[k]:start[k + 1]]`, in a region with `signs[k]`.

    The polygons of a curve are segments. Coordinates are within a relative 2^-52.
    """

    vertices: Array
    corners: Array
    start: Array
    signs: Array

    @property
    def triangles(self) -> Array:
        """The polygons cut into fans, as three vertices to a row."""
        triangles: Array = self.corners[_views.fans(self.start)[0]]
        return triangles


class Surface(Report):
    """The report of `surface`, with a Mesh in `meshes` for the function or for each class."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(fields_of(outcome), outcome.status)
        self.meshes = [
            Mesh(
                _array(outcome, "points", np.float64, k).reshape(-1, 3),
                _array(outcome, "corners", np.int64, k),
                start := _array(outcome, "start", np.int64, k),
                _rows(_array(outcome, "signs", np.int8, k), len(start) - 1),
            )
            for k in range(len(outcome.results.get("points", [])))
        ]
        if len(self.meshes) == 1:
            self.mesh = self.meshes[0]

    def _layers(self) -> dict[str, Polygons]:
        layers = [
            Polygons(
                mesh.vertices[mesh.corners], mesh.start, np.arange(len(mesh.signs)), mesh.signs
            )
            for mesh in self.meshes
        ]
        return {"f = 0": layers[0]} if len(layers) == 1 else _views.between_classes(layers)

    def show(self) -> Any:
        """A Plotly figure, with each polygon's signs on hover."""
        return _views.plotly_surface(self._layers())

    def to_matplotlib(self, ax: Any = None) -> Any:
        """Draws the surface or the curve, and returns the Axes."""
        return _views.matplotlib_surface(self._layers(), ax)


def _read_arrays(file: IO[bytes]) -> dict[str, Array]:
    """As numpy.load, but straight into the arrays, since our archives are not compressed."""
    arrays = {}
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
    for member in members:
        file.seek(member.header_offset + 26)
        file.seek(sum(struct.unpack("<HH", file.read(4))), 1)
        array = np.lib.format.read_array(file)  # type: ignore[no-untyped-call]
        arrays[member.filename.removesuffix(".npy")] = array
    return arrays


def _domain(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that say which network is meant, and where."""
    return {name: options[name] for name in options if name in OPTIONS["info"] and name != "output"}


def polygons_of(net: "Network", options: Mapping[str, Any]) -> Polygons:
    """Without a box, a plane gets the one that `plot` would choose."""
    options = {name: value for name, value in options.items() if value is not None}
    if not {"box", "around", "slice", "from_layer"} & options.keys() and net.input_dim == 2:
        options["box"] = net.plot("regions", **_domain(options)).box
    outcome = Job("polygons").models([net]).run(options)
    degrees, sizes = _array(outcome, "degrees", np.int64), _array(outcome, "sizes", np.int64)
    return Polygons(
        _rows(_array(outcome, "corners", np.float64), int(sizes.sum())),
        np.concatenate([[0], np.cumsum(sizes)]),
        _array(outcome, "owners", np.int64),
        _rows(_array(outcome, "signs", np.int8), len(degrees)),
        degrees,
    )


class Region(Result):
    """One region, exactly. Each column of `regions` is an attribute, computed when first read."""

    def __init__(self, fetch: Callable[[str], Mapping[str, Any]], known: Mapping[str, int]) -> None:
        super().__init__({**fetch("signs,degree,bounded"), **known})
        self._fetch = fetch

    def __getattr__(self, name: str) -> Any:
        if name in ("weight", "bias"):
            return self.map[name]
        column = name.removesuffix("_")
        if column in _OF_THE_LIST and column not in self._fields:
            raise AttributeError(f"{name} depends on the list; name it among the `columns`")
        if not name.startswith("_") and column not in self._fields:
            try:
                self._fields.update(self._fetch(column))
            except Error as error:
                if "is not a column" not in str(error):
                    raise
                raise AttributeError(str(error)) from None
        return super().__getattr__(name)


class Regions(Result):
    """The list of `regions`. Each column is an array, and `regions[i]` is an exact Region."""

    def __init__(self, net: "Network", options: Mapping[str, Any]) -> None:
        self._net, self._options = net, dict(options)
        self._listed: dict[str, list[dict[str, Any]]] = {}
        self._arrays: dict[str, Array] = {}
        if options.get("output") is not None:
            outcome = Job("regions").models([net]).run(options)
        else:
            with tempfile.TemporaryFile() as file:
                own = {"output": f"/dev/fd/{file.fileno()}", "format": "npz"}
                own["columns"] = self._columns()
                outcome = Job("regions").models([net]).run({**options, **own})
                self._arrays = _read_arrays(file)
        super().__init__({**fields_of(outcome), **self._arrays}, outcome.status)

    def _columns(self) -> Any:
        chosen = self._options.get("columns")
        if chosen is None:
            chosen = ["degree", "bounded", "map"]
            chosen += ["class"] * is_on(self._options.get("with_classes"))
            chosen += ["points"] * (self._options.get("points") is not None)
        names = chosen.split(",") if isinstance(chosen, str) else chosen
        known = isinstance(names, list | tuple) and not {"signs", "all"} & set(map(str, names))
        return ["signs", *names] if known else chosen

    def __len__(self) -> int:
        return int(self._fields["regions"])

    def _exact_rows(self, options: Mapping[str, Any]) -> list[dict[str, Any]]:
        job = Job("regions").models([self._net])
        rows: list[dict[str, Any]] = fields_of(job.run({**_domain(self._options), **options}))[
            "rows"
        ]
        return rows

    def _fetch(self, index: int, columns: str) -> Mapping[str, Any]:
        by_class = self._options.get("with_classes") and self._options.get("of") is None
        if by_class and self._net.outputs > 2:
            # Signs do not tell the classes apart, but the order of the list is always the same.
            if columns not in self._listed:
                self._listed[columns] = self._exact_rows({"columns": columns, "limit": len(self)})
            return self._listed[columns][index]
        signs = signs_text(self.signs[index : index + 1])[0]
        return self._exact_rows({"columns": columns, "signs": signs or None, "limit": 1})[0]

    @overload
    def __getitem__(self, index: SupportsIndex) -> Region: ...

    @overload
    def __getitem__(self, index: slice) -> list[Region]: ...

    def __getitem__(self, index: SupportsIndex | slice) -> Region | list[Region]:
        if not self._arrays:
            raise Error("these regions went to a file; list them without `output`")
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        if not isinstance(index, SupportsIndex):
            raise Error(f"a region's index is an int, not {describe(index)}")
        place = range(len(self))[index]
        known = {
            name: int(self._arrays[name][place]) for name in _OF_THE_LIST if name in self._arrays
        }
        return Region(partial(self._fetch, place), known)

    def __iter__(self) -> Iterator[Region]:
        return (self[index] for index in range(len(self)))

    def to_pandas(self, floats: bool = True) -> Any:
        """A DataFrame with a row for each region. Signs are text, and a matrix is an array."""
        columns: dict[str, Any] = {}
        for name, array in self._arrays.items():
            stem = "vertex" if name == "vertices" else name.removesuffix("s")
            if f"{stem}_start" in self._arrays:
                columns[name] = np.split(array, self._arrays[f"{stem}_start"][1:-1])[: len(self)]
            elif name == "signs":
                columns[name] = signs_text(array)
            elif not name.endswith("_start"):
                columns[name] = array if array.ndim == 1 else list(array)
        return optional("pandas").DataFrame(columns)

    def _polygons(self, box: Box | None) -> Polygons:
        return polygons_of(
            self._net, {**_domain(self._options), **({} if box is None else {"box": box})}
        )

    def show(self, box: Box | None = None) -> Any:
        """A Plotly figure of all the regions in the box, with signs and degree on hover."""
        return _views.plotly_regions(self._polygons(box))

    def to_matplotlib(self, ax: Any = None, box: Box | None = None) -> Any:
        """Draws all the regions in the box, coloured by degree, and returns the Axes."""
        return _views.matplotlib_regions(self._polygons(box), ax)


class Plot(Report):
    """The numbers of a figure of `plot`. A notebook shows the figure itself."""

    def __init__(self, make_job: Callable[[], Job], options: Mapping[str, Any]) -> None:
        self._make_job, self._options = make_job, dict(options)
        self._svg: str | None = None
        outcome = self._draw(options.get("output"), as_json=True)
        super().__init__(fields_of(outcome), outcome.status)

    def _draw(self, output: Path | None, as_json: bool = False) -> Outcome:
        job = self._make_job()
        path = job.temporary("figure.svg") if output is None else path_of(output)
        outcome = job.run({**self._options, "output": path}, as_json)
        if outcome.status == 0 and path.lower().endswith(".svg"):
            with open(path, encoding="utf-8") as file:
                self._svg = file.read()
        return outcome

    def save(self, output: Path) -> None:
        """Writes the figure as .svg, .pdf or .png, or its numbers as .csv."""
        if self._draw(output).status != 0:
            raise Error("stopped; no figure was written")

    def _repr_svg_(self) -> str | None:
        if self._svg is None and self.exit_status == 0:
            self._draw(None)
        return self._svg

    def _repr_html_(self) -> None:
        return None


class Table(Report):
    """The numbers of `table`. Its other forms come from the cache, so they repeat no work."""

    def __init__(self, make_job: Callable[[], Job], options: Mapping[str, Any]) -> None:
        self._make_job, self._options = make_job, dict(options)
        self._keeper = Job("table")
        if is_on(self._options.get("no_cache")) and self._options.get("cache") is None:
            self._options.update(no_cache=None, cache=self._keeper.temporary("cache"))
        if options.get("output") is not None:
            make_job().run(self._options, as_json=False)
        self._options["output"] = None
        self._format = self._options.pop("format", None)
        outcome = make_job().run(self._options)
        super().__init__(fields_of(outcome), outcome.status)

    def _as(self, form: str | None) -> str:
        job = self._make_job()
        return job.shown(job.run({**self._options, "format": form}, False).texts("console")[0])

    def to_markdown(self) -> str:
        return self._as("markdown")

    def to_latex(self) -> str:
        return self._as("latex")

    def to_csv(self) -> str:
        return self._as("csv")

    def __str__(self) -> str:
        return self._as(self._format)

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def _repr_html_(self) -> None:
        return None
