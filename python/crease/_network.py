"""The exact network, with the commands as its methods."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any

from . import _views
from ._call import Handle
from ._errors import Error
from ._job import Job, path_of
from ._numbers import from_text, is_list, to_json
from ._report import Report, fields_of, html_table
from ._results import Counts, Graph, Plot, Regions, Surface, Table, polygons_of
from ._signatures import ABOUT, command
from ._types import Model, Number, Numbers, Path, Points

Matrix = list[list[Fraction]]

_MOST_WEIGHTS_SHOWN = 200

# An output with this ending has a format of its own, and the report goes beside it.
_OWN_FORMATS = {"locate": ".csv", "prove": ".txt"}


class Layer(tuple[Matrix, list[Fraction]]):
    """The pair (weight, bias). `slope` is None for the outputs, and `skips` maps the number of an
    earlier layer, or 0 for the inputs, to the matrix that reads it."""

    slope: Fraction | list[Fraction] | None = None
    skips: Mapping[int, Matrix] = {}

    @property
    def weight(self) -> Matrix:
        return self[0]

    @property
    def bias(self) -> list[Fraction]:
        return self[1]


def _exact(value: Any) -> Any:
    if isinstance(value, list):
        return [_exact(entry) for entry in value]
    return from_text(value) if isinstance(value, str) else Fraction(value)


def _layer_of(fields: Mapping[str, Any]) -> Layer:
    layer = Layer((_exact(fields["weight"]), _exact(fields["bias"])))
    layer.slope = _exact(fields["slope"]) if "slope" in fields else None
    layer.skips = {skip["from"]: _exact(skip["weight"]) for skip in fields.get("skips", [])}
    return layer


def _layer_json(layer: Any, slope: Any) -> dict[str, Any]:
    if not isinstance(layer, tuple | list) or len(layer) != 2:
        raise Error("give a pair (weight, bias)")
    slope = getattr(layer, "slope", None) if slope is None else slope
    given = {"weight": layer[0], "bias": layer[1], "slope": slope}
    fields = {name: to_json(value) for name, value in given.items() if value is not None}
    if isinstance(rows := fields.get("weight"), list) and rows and not isinstance(rows[0], list):
        raise Error("give the weight as a matrix, with a row for each neuron")
    for source, weight in getattr(layer, "skips", {}).items():
        fields.setdefault("skips", []).append({"from": source, "weight": to_json(weight)})
    return fields


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(_literal, value)) + "]"
    if value.denominator == 1:
        return str(value)
    return repr(float(value)) if abs(value) < 1e300 and float(value) == value else f'"{value}"'


class Network:
    """A piecewise linear network in exact numbers. It never changes.

    `layers` are pairs (weight, bias), the last of them the affine output. A weight is out x in,
    and holds floats, ints, Fractions or strings such as "0.1"; a bias may be None. `slope` is
    the activation's negative slope, 0 for ReLU.
    """

    __module__ = "crease"

    name = "network"
    """What tables and messages call it."""

    _handle: Handle

    def __init__(
        self, layers: Iterable[tuple[Numbers, Numbers | None]], slope: Number | None = None
    ) -> None:
        if not isinstance(layers, Iterable) or not is_list(layers):
            raise Error("give a list of pairs (weight, bias); crease.load takes files and models")
        layers, listed = list(layers), []
        for number, layer in enumerate(layers, 1):
            try:
                listed.append(_layer_json(layer, slope if number < len(layers) else None))
            except Error as error:
                raise Error(f"layer {number}: {error}") from None
        self._handle = read(json.dumps({"layers": listed}).encode(), "network", {})._handle

    @classmethod
    def _of(cls, handle: Handle | None, name: str = "network") -> Any:
        assert handle is not None
        net = cls.__new__(cls)
        net._handle, net.name = handle, name
        return net

    @cached_property
    def _info(self) -> Report:
        return self.info()

    @property
    def input_dim(self) -> int:
        return self._handle.widths[0]

    @property
    def hidden(self) -> list[int]:
        """The widths of the hidden layers."""
        return self._handle.widths[1:-1]

    @property
    def outputs(self) -> int:
        return self._handle.widths[-1]

    @property
    def fingerprint(self) -> str:
        """The SHA-256 of the exact network, whatever it was read from."""
        return str(self._info.fingerprint)

    @property
    def notes(self) -> list[Report]:
        """All that was assumed, dropped or rounded, each with its `kind` and `text`."""
        return list(self._info.notes)

    @property
    def layers(self) -> list[Layer]:
        """The weights as Fractions, in the form that Network takes."""
        return [_layer_of(layer) for layer in json.loads(self.to_json())["layers"]]

    def to_json(self) -> str:
        """The network in crease's format."""
        return Job("write").models([self]).run({}).texts("console")[0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __reduce__(self) -> tuple[Any, ...]:
        return read, (self.to_json().encode(), self.name, {})

    def _shape(self) -> str:
        return "-".join(map(str, self._handle.widths))

    def __repr__(self) -> str:
        """The call that makes it, if it is small and plain, as a counterexample is."""
        if sum(a * b for a, b in pairwise(self._handle.widths)) <= _MOST_WEIGHTS_SHOWN:
            layers = self.layers
            if len(self.to_json()) < 1200 and not any(each.slope or each.skips for each in layers):
                pairs = (f"({_literal(weight)}, {_literal(bias)})" for weight, bias in layers)
                return f"crease.Network([{', '.join(pairs)}])"
        return f"<crease.Network {self._shape()}, {self.fingerprint[:12]}>"

    def _repr_html_(self) -> str:
        rows = {"shape": self._shape()}
        for number, layer in enumerate(self._info.layers, 1):
            origin = f", from {layer.origin}" if layer.get("origin") else ""
            rows[f"layer {number}"] = f"{layer.width}, {layer.activation}{origin}"
        for note in self.notes:
            rows[note.kind] = f"{rows[note.kind]}; {note.text}" if note.kind in rows else note.text
        if (text := repr(self)).startswith("crease"):
            rows["weights"] = text
        return html_table(self.name, {**rows, "fingerprint": self.fingerprint})

    def _job(self, name: str) -> Job:
        return Job(name).models([self])

    def _report(self, name: str, options: Mapping[str, Any]) -> Report:
        return Report(*report_of(name, self._job(name), options))

    @command("info")
    def info(self, **options: Any) -> Report:
        return self._report("info", options)

    @command("eval")
    def eval(self, at: Points, **options: Any) -> Report:
        return self._report("eval", {"at": at, **options})

    @command("convert")
    def convert(self, output: Path | None = None, **options: Any) -> Network:
        """The network with the options applied, such as its head or a slice of it. Given `output`,
        it is also written there in crease's format."""
        outcome = self._job("convert").run({"output": output, **options})
        net: Network = Network._of(outcome.net, self.name)
        return net

    @command("count")
    def count(self, **options: Any) -> Counts:
        return Counts(*report_of("count", self._job("count"), options))

    @command("regions")
    def regions(self, **options: Any) -> Regions:
        """Lists the regions as arrays, by default their signs, degree, bounded, weight and bias.
        Floats are within a relative 2^-52, and `regions[i]` is exact.

        The other `columns` are number, distance, class, neighbours, interior, halfspaces,
        vertices, rays, lines, norm, volume, inradius and points."""
        return Regions(self, options)

    @command("locate")
    def locate(self, points: Points, **options: Any) -> Report:
        """Finds the signs, the degree and the boundedness of each point's region, without
        enumerating, and summarises the regions that hold points, for each label too."""
        return Report(*report_of("locate", self._job("locate").points(points, options), options))

    @command("graph")
    def graph(self, output: Path | None = None, **options: Any) -> Graph:
        return Graph(self._job("graph").run({"output": output, **options}))

    @command("distance")
    def distance(
        self, from_: Points | None = None, to: Points | None = None, **options: Any
    ) -> Report:
        return self._report("distance", {"from_": from_, "to": to, **options})

    @command("verify")
    def verify(self, **options: Any) -> Report:
        return self._report("verify", options)

    @command("certify")
    def certify(self, output: Path, **options: Any) -> Counts:
        """Counts, and writes a proof of the counts that crease.check and crease-check verify."""
        output = path_of(output)  # None would mean standard output
        return Counts(*report_of("certify", self._job("certify"), {"output": output, **options}))

    @command("topology")
    def topology(self, **options: Any) -> Report:
        return self._report("topology", options)

    @command("volume")
    def volume(self, **options: Any) -> Report:
        return self._report("volume", options)

    @command("surface")
    def surface(self, output: Path | None = None, **options: Any) -> Surface:
        return Surface(self._job("surface").run({"output": output, **options}))

    @command("range")
    def range(self, **options: Any) -> Report:
        return self._report("range", options)

    @command("lipschitz")
    def lipschitz(self, **options: Any) -> Report:
        return self._report("lipschitz", options)

    @command("diff")
    def diff(self, other: Model, **options: Any) -> Report:
        """Decides whether this network and `other`, which is anything that crease.load takes, are
        `equal` as functions on the closed box or on all of R^d. If not, it gives their exact
        `max_difference` in any output and a `point` that attains it. The options apply to both."""
        from ._load import load

        return Report(*report_of("diff", Job("diff").models([self, load(other)]), options))

    @command("radius")
    def radius(self, at: Points, **options: Any) -> Report:
        return self._report("radius", {"at": at, **options})

    @command("prove")
    def prove(self, property: Path, **options: Any) -> Report:
        """Decides whether some input meets all the assertions of a .vnnlib file, over the reals.
        The `result` is "unsat"; "sat", with an exact `counterexample`; or "unknown" after the time
        limit. An `output` that ends in .txt gets the result file of VNN-COMP."""
        return Report(*report_of("prove", self._job("prove").word(property), options))

    @command("plot")
    def plot(self, kind: str = "regions", **options: Any) -> Plot:
        """Draws the "regions" or the "degrees" for a paper. crease.plot takes several networks."""
        return Plot(lambda: Job("plot").word(kind).models([self]), options)

    @command("table")
    def table(self, **options: Any) -> Table:
        """The table of this one network. crease.table takes several."""
        return Table(lambda: self._job("table"), options)

    @command("bounds")
    def bounds(self, **options: Any) -> Report:
        """The closed-form bounds for a plain ReLU network of this shape."""
        shape = {"inputs": self.input_dim, "hidden": self.hidden, "outputs": self.outputs}
        return bounds_of({**shape, **options})

    @command("search")
    def search(self, **options: Any) -> Report:
        """Climbs from this network with `maximise`, or tries a `claim` on others of its shape."""
        climbs = options.get("maximise") is not None
        own: dict[str, Any] = (
            {"start": self} if climbs else {"inputs": self.input_dim, "hidden": self.hidden}
        )
        return search_of({**own, **options})

    @staticmethod
    @command("random")
    def random(**options: Any) -> Network:
        """One of the networks that `search` tries. `inputs` and `hidden` are required."""
        net: Network = Network._of(Job("random").run(options).net)
        return net

    @command("polygons")
    def show(self, **options: Any) -> Any:
        """A Plotly figure of the regions of two or three free inputs, with signs and degree on
        hover. Three inputs need a box."""
        return _views.plotly_regions(polygons_of(self, options))


def read(source: Path | bytes, name: str, options: Mapping[str, Any]) -> Network:
    """The network in a file, or in a file's content."""
    outcome = Job("convert").models([source], [name]).run(options)
    net: Network = Network._of(outcome.net, name)
    return net


def report_of(name: str, job: Job, options: Mapping[str, Any]) -> tuple[dict[str, Any], int]:
    """The fields and the status. A report that goes to a file as text leaves no fields."""
    output = options.get("output")
    if output is None or not ABOUT["commands"][name]["report_is_output"]:
        outcome = job.run(options)
        return fields_of(outcome), outcome.status
    path = path_of(output)
    outcome = job.run(options, as_json=path.lower().endswith(_OWN_FORMATS.get(name, ())))
    if not path.lower().endswith(".json"):
        return fields_of(outcome), outcome.status
    with open(path, encoding="utf-8") as file:
        return json.load(file), outcome.status


def bounds_of(options: Mapping[str, Any]) -> Report:
    """Here JSON has counts as strings too, since they can be of any size."""

    def whole(value: Any) -> Any:
        if isinstance(value, list):
            return [whole(entry) for entry in value]
        return int(from_text(value)) if isinstance(value, str) and value.isdecimal() else value

    fields, status = report_of("bounds", Job("bounds"), options)
    return Report({k: v if "degree" in k else whole(v) for k, v in fields.items()}, status)


def search_of(options: Mapping[str, Any]) -> Report:
    """The command `search`, whose field `network` is a Network."""
    outcome = Job("search").run(options)
    fields = fields_of(outcome)
    found = fields.get("network")
    fields["network"] = found and read(json.dumps(found).encode(), "network", {})
    return Report(fields, outcome.status)
