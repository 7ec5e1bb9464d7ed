"""The pictures: their geometry, and the Plotly views in a browser."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

import crease
import numpy as np
import pytest

OCTAHEDRON = [(np.vstack([np.eye(3), -np.eye(3)]), None), (np.ones((1, 6)), [-1])]

# Moves the mouse to a point of each plot in turn, and writes down the labels that appear.
HOVER = """<script>(async () => {
  const labels = [], pause = () => new Promise(done => setTimeout(done, 200));
  for (const plot of document.querySelectorAll(".plotly-graph-div")) {
    plot.scrollIntoView();
    await pause();
    const {xaxis, yaxis} = plot._fullLayout, {left, top, width, height} = plot.getBoundingClientRect();
    const [x, y] = xaxis ? [xaxis._offset + xaxis.d2p(1), yaxis._offset + yaxis.d2p(1)]
                         : [width / 2 - 20, height / 2 - 40];
    let label;
    for (let step = 0; step < 20 && !label; step++) {
      const at = {clientX: left + x + step % 2, clientY: top + y, bubbles: true};
      const target = plot.querySelector(xaxis ? ".nsewdrag" : ".gl-container canvas");
      target?.dispatchEvent(new MouseEvent("mousemove", at));
      await pause();
      plot._fullLayout.scene?._scene.glplot.redraw();
      label = plot.querySelector(".hovertext")?.textContent;
    }
    labels.push(label);
  }
  document.title = JSON.stringify(labels);
})()</script>"""


def area(corners: Any) -> float:
    x, y = np.transpose(corners)
    return float(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2)


def test_a_plane_is_tiled_by_its_regions() -> None:
    pytest.importorskip("plotly")
    net = crease.load("data/grid/d3_w16_l1_t0.safetensors")
    regions = net.regions(box=[(-2, 2), (1, 1), (-2, 2)], columns="degree,volume")
    want = {
        f"signs {row.signs}<br>degree {row.degree}": row.volume
        for row in regions.to_pandas().itertuples()
    }
    drawn = {t.text: area(np.transpose([t.x, t.y])) for t in regions.show().data}
    assert drawn == pytest.approx(want) and len(want) > 20
    paths = regions.to_matplotlib().collections[0].get_paths()
    assert sum(area(path.vertices) for path in paths) == pytest.approx(16)
    many = crease.random(inputs=2, hidden=[80])
    assert len(many.show(box=(-9, 9)).data[-1].text) == many.count(box=(-9, 9)).regions


def test_space_is_filled_by_its_regions() -> None:
    pytest.importorskip("plotly")
    net = crease.random(inputs=3, hidden=[4, 3])
    mesh = net.show(box=(-1, 1)).data[0]
    corners, texts = np.transpose([mesh.x, mesh.y, mesh.z]), np.array(mesh.text)
    triangles, volume = np.transpose([mesh.i, mesh.j, mesh.k]), 0
    for text in set(texts):
        own = corners[triangles[texts[triangles[:, 0]] == text]] - corners[texts == text].mean(0)
        volume += abs(np.linalg.det(own)).sum() / 6
    assert volume == pytest.approx(8 * 0.8**3)
    assert len(set(texts)) == net.count(box=(-1, 1)).regions


def test_curves_classes_and_empty_sets_are_drawn() -> None:
    pytest.importorskip("plotly")
    classifier = crease.load("data/examples/classifier.onnx")
    curves = classifier.surface(box=(-3, 3))
    traces = curves.show().data
    assert [t.name for t in traces] == [
        "class 0 | class 1",
        "class 0 | class 2",
        "class 1 | class 2",
    ]
    segments = sum((len(trace.x) + 1) // 4 for trace in traces)
    assert 2 * segments == sum(len(mesh.signs) for mesh in curves.meshes)
    assert not classifier.surface(box=(-1, -0.9)).show().data
    assert len(curves.to_matplotlib().collections) == 3
    solid = crease.Network(OCTAHEDRON)
    empty = solid.surface(box=(5, 6))
    assert len(empty.show().data[0].x) == 0
    for result in (empty, solid.surface(box=(-2, 2)), solid.regions(box=(-1, 1)), solid.graph()):
        result.to_matplotlib().figure.canvas.draw()
    bars = classifier.count().to_matplotlib().patches
    assert sum(bar.get_height() for bar in bars) == 65


def test_hovering_in_a_browser_shows_signs_and_degree(triangle: Any, tmp_path: Path) -> None:
    pytest.importorskip("plotly")
    browser = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    solid = crease.Network(OCTAHEDRON)
    figures = [triangle.show(), solid.surface(box=(-2, 2)).show(), solid.show(box=(-1, 1))]
    plots = (
        figure.update_layout(width=500, height=400).to_html(
            full_html=False, include_plotlyjs=k == 0
        )
        for k, figure in enumerate(figures)
    )
    page = tmp_path / "page.html"
    page.write_text(f"<meta charset=utf-8><title></title>{''.join(plots)}{HOVER}")
    flags = """--headless --disable-gpu --enable-unsafe-swiftshader --disable-quic --no-first-run
        --disable-background-networking --disable-component-update --disable-sync
        --virtual-time-budget=30000 --dump-dom""".split()
    flags += [f"--user-data-dir={tmp_path / 'profile'}"] + ["--no-sandbox"] * (os.geteuid() == 0)
    done = subprocess.run(
        [browser, *flags, page.as_uri()], capture_output=True, text=True, timeout=300, check=True
    )
    plane, surface, space = json.loads(html.unescape(re.findall("<title>(.*?)</", done.stdout)[0]))
    assert plane == "signs +++degree 3"
    assert re.fullmatch(r"signs [-+]{6}", surface)
    assert re.fullmatch(r"signs [-+]{6}degree 3", space)
