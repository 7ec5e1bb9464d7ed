"""The wheel in a fresh virtual environment, and the manual's Python."""

import doctest
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TOP = Path(__file__).resolve().parents[2]

USE = """if True:
    import sys, crease
    assert crease.__file__.startswith(sys.prefix)
    assert not {"torch", "pandas", "plotly", "hypothesis", "matplotlib"} & sys.modules.keys()
    table = crease.load("data/examples/triangle.json").table(certify="proofs")
    print(table.rows[0].regions.exact_mean, table.rows[0].certified)
"""

TYPED = """import crease
net = crease.load("model.onnx", slope=0.1)
net.count(box=(-1, 1), cells=True, time_limit=2.5).regions
net.distance([0, 0], to=[1, 1], limit=9)
found: crease.Network | None = crease.search(lambda n: n.outputs > 0, inputs=(1, 2), hidden=[6])
crease.random(inputs=2, hidden=[3]).regions()[0].signs
net.count(cell=True)
net.count(threads="many")
"""


def test_the_wheel_stands_alone_and_is_typed(build: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("PYTHONPATH")
    venv = [sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv"]
    subprocess.run(venv, check=True)
    python = str(Path("venv/bin/python").absolute())
    options = ["--quiet", "--no-index", f"--config-settings=build={build}"]
    subprocess.run([python, "-m", "pip", "install", *options, TOP], check=True)
    assert (
        subprocess.check_output([python, "-c", USE], text=True)
        == "7 ['regions', 'average_degree']\n"
    )

    library = next(Path("venv").glob("lib/*/site-packages/crease/*.so"))
    exported = subprocess.check_output(["nm", "-D", "--defined-only", library], text=True)
    assert all(" crease_python_" in line for line in exported.splitlines())
    assert "libcrease" not in subprocess.check_output(["ldd", library], text=True)

    mypy = shutil.which("mypy") or pytest.skip("mypy is not installed")
    Path("use.py").write_text(TYPED)
    words = [mypy, "--strict", "--python-executable", python, "use.py"]
    faults = subprocess.run(words, capture_output=True, text=True, check=False).stdout
    assert re.findall(r"^use.py:(\d+): error", faults, re.MULTILINE) == ["7", "8"], faults


@pytest.mark.parametrize(
    "page", ["README.md", "docs/python.md", "docs/python-models.md", "docs/tutorial.md"]
)
def test_the_manual_runs(page: str) -> None:
    for package in ("torch", "sklearn", "plotly", "hypothesis"):
        pytest.importorskip(package)
    text = (TOP / page).read_text()
    blocks = re.findall(r"^```(python|pycon)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks
    names = {"__name__": "manual"}
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for kind, code in blocks:
        if kind == "python":
            exec(code, names)  # noqa: S102
        else:
            test = doctest.DocTestParser().get_doctest(code, names, page, page, 0)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs
