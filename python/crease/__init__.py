"""How a ReLU network cuts its input space into regions, in exact arithmetic.

    net = crease.load("model.onnx")     # or a live PyTorch, scikit-learn, Keras or ONNX model
    net.count(box=(-1, 1)).regions

Each command of the program crease is a method of Network. Its options are keywords, and the
fields of its JSON are attributes of the result.
"""

from . import strategies
from ._errors import Error, Rejected, Remark
from ._functions import Found, bounds, check, maximise, plot, search, table
from ._load import load
from ._network import Layer, Network
from ._report import Report
from ._results import Counts, Graph, Mesh, Plot, Region, Regions, Surface, Table
from ._signatures import ABOUT as _ABOUT

__version__: str = _ABOUT["version"]
random = Network.random

__all__ = [
    "Counts", "Error", "Found", "Graph", "Layer", "Mesh", "Network", "Plot", "Region", "Regions",
    "Rejected", "Remark", "Report", "Surface", "Table", "bounds", "check", "load", "maximise",
    "plot", "random", "search", "strategies", "table",
]  # fmt: skip
