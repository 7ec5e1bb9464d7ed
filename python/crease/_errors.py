"""What the package raises, and its optional imports."""

import importlib
from typing import Any


class Error(Exception):
    """Bad input, or a job that is past a limit. The message names the cause."""

    __module__ = "crease"


class Rejected(Error):
    """A certificate proves nothing. The message has the line and the reason."""

    __module__ = "crease"


class Remark(UserWarning):
    """What the command line would say on standard error, of a job that went on."""

    __module__ = "crease"


def optional(module: str) -> Any:
    """Imports a module that the package does not require."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(f"this needs {module.partition('.')[0]}; install it") from error
