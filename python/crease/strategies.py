"""Strategies for Hypothesis, which is imported when one is first made."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ._errors import Error, optional
from ._network import Network
from ._numbers import is_list
from ._signatures import ABOUT

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

__all__ = ["FAMILIES", "networks"]

FAMILIES: tuple[str, ...] = tuple(ABOUT["families"])
"""The families of `crease.random`."""

Sizes = int | tuple[int, int] | range

_INTEGERS = "small-integers"
_CUBE_INPUTS, _CUBE_SIZES = 3, (1, 6)


def _ends(sizes: Any, name: str) -> tuple[int, int]:
    if isinstance(sizes, range):
        sizes = (sizes.start, sizes.stop - 1)
    ends: Any = sizes if isinstance(sizes, tuple) else (sizes, sizes)
    whole = len(ends) == 2 and all(hasattr(end, "__index__") for end in ends)
    if not whole or not 0 < ends[0] <= ends[1]:
        raise Error(f"`{name}`: give a positive size, or a pair (low, high)")
    return int(ends[0]), int(ends[1])


def _listed(value: Any) -> list[Any]:
    return list(value) if is_list(value) and not isinstance(value, range) else [value]


def _integer_network(draw: Any, widths: list[int]) -> Network:
    """Hypothesis draws each weight, so that it can shrink each."""
    st = optional("hypothesis.strategies")

    def row(length: int) -> Any:
        return st.lists(st.integers(-3, 3), min_size=length, max_size=length)

    return Network([([draw(row(n)) for _ in range(m)], draw(row(m))) for n, m in pairwise(widths)])


def networks(
    inputs: Sizes = (1, 3),
    hidden: Sequence[Sizes] | int | None = None,
    family: str | Sequence[str] | None = None,
) -> "SearchStrategy[Network]":
    """Networks with one output. A size is a number, or a pair (low, high) that includes both.

    Without `hidden` there are one to three layers of one to five neurons. `family` is one of
    FAMILIES or several, and by default all that fit. Examples shrink towards few neurons, and
    those of "small-integers" towards weights of zero too.
    """
    st = optional("hypothesis.strategies")
    least, most = _ends(inputs, "inputs")
    layers = None if hidden is None else [_ends(sizes, "hidden") for sizes in _listed(hidden)]
    cubes_fit = most >= _CUBE_INPUTS and (layers is None or (len(layers) == 1 and bool(family)))
    fitting = [name for name in FAMILIES if cubes_fit or not name.startswith("cube")]
    chosen: list[str] = _listed(family or fitting)
    for name in chosen:
        if name not in fitting:
            raise Error(
                f"`family`: {name!r} is not one of {', '.join(fitting)}, which fit this shape"
            )
    chosen.sort(key=lambda name: name != _INTEGERS)

    def draw_network(draw: Any) -> Network:
        name = draw(st.sampled_from(chosen))
        cube = name.startswith("cube")
        dim = draw(st.integers(max(least, _CUBE_INPUTS) if cube else least, most))
        if layers is None and not cube:
            widths = draw(st.lists(st.integers(1, 5), min_size=1, max_size=3))
        else:
            widths = [draw(st.integers(*ends)) for ends in layers or [_CUBE_SIZES]]
        if name == _INTEGERS:
            return _integer_network(draw, [dim, *widths, 1])
        seed = draw(st.integers(0, 2**32))
        return Network.random(inputs=dim, hidden=widths, family=name, seed=seed)

    strategy: SearchStrategy[Network] = st.composite(draw_network)()
    return strategy
