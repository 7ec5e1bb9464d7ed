"""What the keywords take, for type checkers and for help."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from ._call import Progress
from ._numbers import Number

__all__ = ["Box", "Labels", "Number", "Numbers", "Path", "Points", "Progress", "Size", "Sizes"]
__all__ += ["Model", "Words"]


class _ArrayLike(Protocol):
    def __array__(self) -> Any: ...


Model = Any  # a Network, a file's name or content, or a framework's model
Path = str | os.PathLike[str]
Numbers = _ArrayLike | Sequence[Any]
Points = Numbers | Number | Path
Box = Numbers | Path
Labels = Iterable[Any] | Path
Size = int | tuple[int, int] | range | str
Sizes = Sequence[Size] | int
Words = Number | Sequence[Number]
