"""The methods against the command line, and what their results turn into."""

import inspect
import math
import pickle
import re
import subprocess
from fractions import Fraction
from pathlib import Path
from typing import Any

import crease
import numpy as np
import pytest

CLASSIFIER = "data/examples/classifier.onnx"
SOLID = "data/grid/d3_w16_l1_t0.safetensors"
OCTAHEDRON = [(np.vstack([np.eye(3), -np.eye(3)]), None), (np.ones((1, 6)), [-1])]


def as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): as_json(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [as_json(entry) for entry in value]
    return str(value) if isinstance(value, Fraction) or value in (math.inf, -math.inf) else value


def test_every_command_is_a_method_with_its_options(build: Path) -> None:
    def help_of(*words: str) -> str:
        return subprocess.check_output([build / "src/crease", *words, "--help"], text=True)

    commands = re.findall(r"^  ([a-z-]+) ", help_of(), re.MULTILINE)
    assert len(commands) >= 22
    of_load = inspect.signature(crease.load).parameters.keys()
    for command in commands:
        method = getattr(crease.Network, command.replace("-", "_"))
        keywords = {name.rstrip("_") for name in inspect.signature(method).parameters}
        flags = re.findall(r"^  (?:-o, )?--([a-z-]+)", help_of(command), re.MULTILINE)
        missing = {flag.replace("-", "_") for flag in flags} - keywords - {"json"}
        assert missing <= of_load - {"box", "threads", "of"}, command
        assert "--" not in method.__doc__


@pytest.mark.parametrize(
    "line, options",
    [
        ("count --cells --pieces --box=-1:1", {"cells": True, "pieces": True, "box": (-1, 1)}),
        ("count --box=0:1/3,2:2", {"box": [(0, Fraction(1, 3)), (2, 2)]}),
        ("count --around=1,2 --radius=0.5", {"around": np.array([1, 2]), "radius": 0.5}),
        ("count --with-classes --engine=simplex", {"with_classes": True, "engine": "simplex"}),
        ("count --from-layer=1 --float", {"from_layer": 1, "float": True, "cells": False}),
        ("eval --at=0.1,1/3 --of=Y_0-Y_1", {"at": ["0.1", Fraction(1, 3)], "of": "Y_0-Y_1"}),
        ("info", {}),
        ("graph --searches=50", {"searches": 50}),
        ("distance --from=1,2 --to=-3,1", {"from": (1, 2), "to": (-3, 1)}),
        ("verify --only=euler,one-flip", {"only": ["euler", "one-flip"]}),
        ("topology", {}),
        ("volume --box=-2:2 --exact", {"box": np.array([-2, 2]), "exact": True}),
        ("surface --box=-2:2", {"box": (-2, 2)}),
        ("range", {}),
        ("range --box=-2:2 --of=class=1", {"box": (-2, 2), "of": "class=1"}),
        ("lipschitz --norm=inf --box=-2:2", {"norm": math.inf, "box": (-2, 2)}),
        ("lipschitz --norm=2", {"norm": 2}),
        ("radius --at=1,1/3", {"at": [1, Fraction(1, 3)]}),
    ],
)
def test_fields_are_those_of_the_program(program: Any, line: str, options: Any) -> None:
    command, *flags = line.split()
    report = getattr(crease.load(CLASSIFIER), command)(**options)
    assert as_json(report.to_dict()) == program(command, CLASSIFIER, *flags)
    assert "<table>" in report._repr_html_()
    assert len(report.to_pandas(floats=True)) >= 1


def test_numbers_are_exact_and_text_stays_text(triangle: Any) -> None:
    counts = triangle.count(cells=True)
    assert (counts.average_degree, counts.cells) == (Fraction(18, 7), [3, 9, 7])
    assert counts.degree_histogram == {2: 3, 3: 4} and type(counts.regions) is int
    assert triangle.eval([0.1, 0]).output == [17 - Fraction(0.1)]
    big = 10**5000 + 1
    line = crease.Network([([[big, 0.5]], None), ([[1]], [0])])
    assert line.eval([1, 2]).output == [big + 1]
    assert line.eval([0, 0]).signs == "0"
    assert crease.Network([(np.array([[2**60 + 1]]), None)]).eval(1).output == [2**60 + 1]
    most = crease.bounds(inputs=100, hidden=[100]).max_regions
    assert most == 2**100 and type(most) is int
    assert triangle.bounds().max_regions == 7


def test_a_network_survives_every_round_trip(triangle: Any) -> None:
    skips = crease.load("data/examples/conv-pool.onnx")
    leaky = crease.Network(triangle.layers, slope="1/10")
    assert leaky != triangle and leaky.layers[0].slope == Fraction(1, 10)
    for net in (triangle, skips, leaky):
        assert crease.Network(net.layers) == net == pickle.loads(pickle.dumps(net))
        assert net.convert("saved.json") == crease.load(Path("saved.json")) == net
    assert eval(repr(triangle)) == triangle
    assert crease.load(Path(CLASSIFIER).read_bytes()) == crease.load(CLASSIFIER)
    assert crease.load(CLASSIFIER, from_layer=1).input_dim == 6


@pytest.mark.parametrize(
    "options",
    [{}, {"box": [(-1, 1), (0.5, 0.5)]}, {"with_classes": True}, {"from_": [1, 1], "limit": 9}],
)
def test_arrays_round_the_exact_regions(options: Any) -> None:
    net = crease.load(CLASSIFIER)
    regions = net.regions(**options)
    assert regions.complete == ("limit" not in options)
    assert regions.signs.dtype == np.int8 and regions.weight.shape == (len(regions), 3, 2)
    for k, region in enumerate(regions):
        assert region.degree == regions.degree[k]
        assert np.array(region.weight, float) == pytest.approx(regions.weight[k], rel=2**-52, abs=0)
        at = net.eval(region.interior)
        assert ["-0+"[sign + 1] for sign in regions.signs[k]] == list(at.signs)
        assert list(np.array(region.weight) @ region.interior + region.bias) == at.output
    assert len(regions.to_pandas()) == len(regions)


def test_a_region_computes_what_is_asked(triangle: Any) -> None:
    regions = triangle.regions(from_=[1, 1], columns=["vertices", "volume"])
    assert (regions[0].volume, regions[-1].volume) == (6, math.inf)
    assert regions[0].vertices == [[0, 0], [0, 3], [4, 0]]
    assert regions.to_pandas().vertices[0].shape == (3, 2)
    assert not hasattr(regions[0], "colour")
    with pytest.raises(IndexError):
        regions[7]
    assert len(triangle.regions(output="r.csv")) == len(Path("r.csv").read_text().split()) - 1
    assert crease.Network([([[1, 2]], [3])]).regions()[0].bias == [3]


def test_a_region_keeps_its_place_in_the_list(triangle: Any) -> None:
    regions = triangle.regions(from_=[1, 1], points=[[9, 9]] * 2, columns="number,distance,points")
    assert [region.number for region in regions[2:5]] == [3, 4, 5]
    assert [region.distance for region in regions] == [0, 1, 1, 1, 2, 2, 2]
    assert [(region.signs, region.points) for region in regions if region.points] == [("++-", 2)]
    assert pickle.loads(pickle.dumps(regions[0])).volume == 6
    assert not hasattr(triangle.regions()[3], "distance")


def test_claims_are_rows(triangle: Any) -> None:
    pytest.importorskip("pandas")
    frame = triangle.verify(only=["euler", "one-flip"]).to_pandas()
    assert dict(zip(frame.claim, frame.status)) == {"euler": "holds", "one-flip": "holds"}


def test_points_come_from_arrays_frames_and_lists(triangle: Any) -> None:
    frame = pytest.importorskip("pandas").DataFrame(
        {"u": [1, -1, 0], "kind": ["7", "a,b", "7"], "v": [1.0, 1.0, 2.0]}
    )
    for report in (
        triangle.locate(frame, label="kind"),
        triangle.locate(frame, label="kind", coordinates=["u", "v"], output="rows.csv"),
        triangle.locate(frame[["u", "v"]].to_numpy(), labels=frame.kind),
        triangle.locate([[Fraction(1, 3), 1], [-1, 1], [0, 2]], labels=["7", "a,b", 7]),
    ):
        table = report.to_pandas()
        assert list(table.signs) == ["+++", "-++", "0++"]
        assert list(table.label) == ["7", "a,b", "7"]
    rows = triangle.count(around=[[1, 1], [0, 0], [0, 1]], radius=0.25).rows
    assert [row.regions for row in rows] == [1, 4, 2]
    head = crease.load(CLASSIFIER)
    assert head.eval(np.array([[1, 2]]), from_layer=1).output == head.eval([1, 2]).output
    assert crease.load(SOLID).count(slice=np.eye(3)).input_dim == 2


def test_graphs_and_meshes_agree_with_their_reports() -> None:
    networkx = pytest.importorskip("networkx")
    report = crease.load(CLASSIFIER).graph()
    graph = report.to_networkx()
    assert (len(graph), graph.size()) == (report.nodes, report.edges)
    assert networkx.diameter(graph) == report.diameter.lower
    assert set(report.farthest) <= {signs for _, signs in graph.nodes(data="signs")}
    surface = crease.Network(OCTAHEDRON).surface(box=(-2, 2))
    assert (surface.vertices, surface.faces, surface.closed) == (6, 8, True)
    corners = surface.mesh.vertices[surface.mesh.triangles]
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(4 / 3)


def test_extremes_are_fractions() -> None:
    """The network is |x| + |y| + |z| - 1, over 3."""
    thirds: list[Any] = [OCTAHEDRON[0], ([["1/3"] * 6], ["-1/3"])]
    net, third = crease.Network(thirds), Fraction(1, 3)
    ends = net.range(box=(-1, 2)).outputs[0]
    assert (ends.min, ends.argmin, ends.max, ends.argmax) == (-third, [0] * 3, 5 * third, [2] * 3)
    assert net.range().outputs[0].max == math.inf
    assert [net.lipschitz(norm=norm).upper for norm in (1, "inf")] == [third, 1]
    root = net.lipschitz(norm=2)
    assert type(root.lower) is Fraction and root.lower**2 < third < root.upper**2
    near = net.radius([0, 0, 0])
    assert near.lower == near.upper == third and net.eval(near.point).output == [0]

    same = net.diff(crease.Network([([[2 * w for w in r] for r in net.layers[0].weight], None),
                                    ([["1/6"] * 6], ["-1/3"])]))  # fmt: skip
    assert (same.equal, same.max_difference, same.exit_status) == (True, 0, 0)
    crease.Network(OCTAHEDRON).convert("whole.json")
    apart = net.diff("whole.json", box=(0, 1))
    assert (apart.equal, apart.max_difference, apart.point) == (False, 4 * third, [1, 1, 1])
    assert apart.exit_status == 1 and net.diff("whole.json").max_difference == math.inf
    with pytest.raises(crease.Error, match="inputs"):
        net.diff(CLASSIFIER)


def test_a_property_is_proved_or_refuted() -> None:
    net = crease.Network([([[3]], [0]), ([[1]], [0])])
    box = (
        "(declare-const X_0 Real) (declare-const Y_0 Real) (assert (>= X_0 0)) (assert (<= X_0 1))"
    )
    Path("one.vnnlib").write_text(f"{box} (assert (>= Y_0 1)) (assert (<= Y_0 1))")
    Path("four.vnnlib").write_text(f"{box} (assert (>= Y_0 4))")
    found = net.prove("one.vnnlib", output="result.txt")
    assert (found.result, found.exit_status) == ("sat", 1)
    assert (found.counterexample.input, found.counterexample.output) == ([Fraction(1, 3)], [1])
    assert Path("result.txt").read_text().startswith("sat\n")
    safe = net.prove(Path("four.vnnlib"), certificate="four.cert")
    assert safe.certified and crease.check("four.cert").accepted
    assert (safe.result, safe.counterexample, safe.exit_status) == ("unsat", None, 0)
    with pytest.raises(crease.Error, match="cannot open"):
        net.prove("missing.vnnlib")


def test_certificates_are_checked(triangle: Any) -> None:
    assert triangle.certify("net.cert").regions == crease.check("net.cert").regions == 7
    Path("cut.cert").write_text(Path("net.cert").read_text()[:-30])
    with pytest.raises(crease.Rejected, match="rejected at line"):
        crease.check("cut.cert")


def test_tables_figures_and_files(triangle: Any) -> None:
    nets = {f"seed {k}": crease.random(inputs=2, hidden=[4], seed=k) for k in range(3)}
    table = crease.table(nets, no_cache=True, certify="proofs", output="table.tex")
    assert table.rows[0].regions.exact_mean == 11 and len(table.rows[0].certified) > 0
    assert [model.file for model in table.rows[0].models] == list(nets)
    assert table.to_latex() == Path("table.tex").read_text() and "| 11" in str(table)
    assert len(crease.table([triangle, CLASSIFIER]).rows) == 2
    assert "<svg" in triangle.plot(points=[[1, 1], [2, 5]], labels=[0, 1])._repr_svg_()
    crease.plot("degrees", nets).save("degrees.csv")
    assert Path("degrees.csv").exists() and crease.plot("capacity").rows
    assert triangle.count(output="count.json").regions == 7
    triangle.count(output="count.txt")
    assert "regions          7" in Path("count.txt").read_text()
    with pytest.warns(crease.Remark, match="same network"):
        crease.table([triangle, triangle])
