"""The tests import the package that `make python` assembled in the build tree."""

import importlib.util
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

TOP = Path(__file__).resolve().parents[2]


def pytest_addoption(parser: Any) -> None:
    parser.addoption("--build", default=TOP / "build", help="the build tree")


def pytest_configure(config: Any) -> None:
    sys.path.insert(0, str(Path(config.getoption("build")).resolve() / "python-package"))
    config.option.reportchars += "s"  # print SKIPPED and the reason
    config.addinivalue_line("filterwarnings", "error::crease.Remark")
    if importlib.util.find_spec("matplotlib"):
        importlib.import_module("matplotlib").use("agg")


@pytest.fixture
def build(request: Any) -> Path:
    return Path(request.config.getoption("build")).resolve()


@pytest.fixture(autouse=True)
def scratch(tmp_path: Path, monkeypatch: Any, build: Path) -> None:
    """Each test starts in an empty folder, but for a link to `data`."""
    (tmp_path / "data").symlink_to(TOP / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", str(build / "python-package"))


@pytest.fixture
def program(build: Path) -> Callable[..., Any]:
    """The JSON that the command line prints."""

    def run(*words: str) -> Any:
        done = subprocess.run(
            [build / "src/crease", *words, "--json"], capture_output=True, check=False
        )
        return json.loads(done.stdout)

    return run


@pytest.fixture
def triangle() -> Any:
    return importlib.import_module("crease").load("data/examples/triangle.json")
