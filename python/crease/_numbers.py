"""Between Python's numbers and arrays and the library's text. Nothing here rounds."""

import math
import numbers
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, SupportsFloat

import numpy as np
from numpy.typing import NDArray

from ._errors import Error

Number = SupportsFloat | str
Array = NDArray[Any]

MAX_ENTRIES = 50_000_000
_MAX_AXES = 16


def _digits(value: int) -> str:
    """Unlike str, Decimal has no limit on the number of digits."""
    if value.bit_length() > 100_000:
        raise Error(f"a number of {value.bit_length():,} bits is past the limit")
    return str(Decimal(value))


def to_fraction(value: Any) -> Fraction:
    """The rational that a finite number encodes."""
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if hasattr(value, "as_integer_ratio"):
        try:
            return Fraction(*map(int, value.as_integer_ratio()))
        except (ValueError, OverflowError):
            raise Error(f"{value} is not a finite number") from None
    if _is_array(value) and (array := to_array(value)).size == 1 and array.dtype != object:
        return to_fraction(array.item())
    raise Error(f"{describe(value)} is not a real number")


def to_text(value: Any) -> str:
    """A number as the library reads it. A string is left for the library to judge."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return str(Decimal(value))
    if isinstance(value, Decimal):
        return str(value)
    exact = to_fraction(value)
    return _digits(exact.numerator) + (f"/{_digits(exact.denominator)}" * (exact.denominator > 1))


def from_text(text: str) -> Fraction:
    top, _, bottom = text.partition("/")
    if len(text) < 600:
        return Fraction(int(top), int(bottom or 1))
    return Fraction(int(Decimal(top)), int(Decimal(bottom or 1)))


def describe(value: object) -> str:
    name = type(value).__name__
    return "None" if value is None else f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} {name}"


def _is_array(value: object) -> bool:
    return hasattr(value, "__array__")


def is_list(value: object) -> bool:
    if _is_array(value):
        return len(getattr(value, "shape", ())) > 0
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | set)


def _check_size(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise Error(f"an array of {entries:,} numbers is past the limit of {MAX_ENTRIES:,}")


def _from_framework(value: Any) -> Array:
    _check_size(math.prod(getattr(value, "shape", ())))
    try:
        if hasattr(value, "detach"):
            value = value.detach().cpu()
            value = value.double() if value.is_floating_point() else value
        if np.ma.is_masked(value):  # type: ignore[no-untyped-call]
            raise ValueError("some entries are masked")
        return np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:
        raise Error(f"cannot take the numbers of {describe(value)}: {error}") from None


def _from_lists(value: Any, depth: int) -> Array:
    """Objects, since NumPy would round an integer or a Fraction that stands beside a float."""
    if _is_array(value):
        return _from_framework(value).astype(object)
    if not is_list(value):
        single = np.empty((), object)
        single[()] = value
        return single
    if depth == _MAX_AXES:
        raise Error(f"lists are nested more than {_MAX_AXES} deep")
    if not hasattr(value, "__len__"):
        raise Error(f"{describe(value)} has no length; give a list")
    _check_size(len(value))
    if all(type(entry) in (float, int, Fraction, str) for entry in value):
        return np.array(list(value), object)
    rows: list[Array] = []
    for entry in value:
        rows.append(_from_lists(entry, depth + 1))
        _check_size(len(value) * rows[0].size)
        if rows[-1].shape != rows[0].shape:
            raise Error("the rows differ in length")
    return np.stack(rows)


def to_array(value: Any) -> Array:
    """An array of binary64 numbers if that loses nothing, and else of objects."""
    array = _from_framework(value) if _is_array(value) else _from_lists(value, 0)
    if array.dtype.kind == "O":
        lossless = all(
            type(entry) is float or (type(entry) is int and abs(entry) <= 2**53)
            for entry in array.flat
        )
    elif array.dtype.kind in "iu":
        lossless = array.size == 0 or (-(2**53) <= int(array.min()) and int(array.max()) <= 2**53)
    elif array.dtype.kind in "fbU":
        lossless = array.dtype.kind != "U" and array.dtype.itemsize <= 8
    else:
        raise Error(f"an array of {array.dtype} does not hold real numbers")
    array = array.astype(np.float64 if lossless else object, copy=False)
    if lossless and not np.isfinite(array).all():
        raise Error(f"{array[~np.isfinite(array)][0]} is not a finite number")
    return array


def to_json(value: Any) -> Any:
    """Nested lists for the network format, in which a float is a binary64 and a string is exact."""
    array = to_array(value)
    if array.dtype == object:
        array = np.array([to_text(entry) for entry in array.flat], object).reshape(array.shape)
    return array.tolist()
