"""A command's JSON as Python objects."""

import html
import json
import math
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from ._call import Outcome
from ._errors import optional
from ._numbers import from_text

# JSON has exact numbers as strings. These fields are text even where they look like one.
_TEXT = frozenset(
    "signs neighbours path farthest label model file name group fingerprint origin text detail "
    "left_out certificate".split()
)
_RATIONAL = re.compile(r"-?\d+(/\d+)?")
_INFINITIES: dict[str, Any] = {"inf": math.inf, "-inf": -math.inf}

# Where a report keeps what makes the rows of a data frame, in order of preference.
_ROWS = ("rows", "points", "layers", "classes", "outputs")

_MOST_SHOWN = 12


def _convert(value: Any, name: Any) -> Any:
    if isinstance(value, dict):
        return Report({int(key) if key.isdecimal() else key: value[key] for key in value})
    if isinstance(value, list):
        return [_convert(entry, name) for entry in value]
    if isinstance(value, str) and name not in _TEXT:
        return from_text(value) if _RATIONAL.fullmatch(value) else _INFINITIES.get(value, value)
    return value


def _plain(value: Any) -> Any:
    if isinstance(value, Result):
        return value.to_dict()
    return [_plain(entry) for entry in value] if isinstance(value, list) else value


def _show(value: Any) -> str:
    if isinstance(value, Fraction):
        if max(value.numerator.bit_length(), value.denominator.bit_length()) < 64:
            return str(value)
        return f"about {float(value):.12g}" if abs(value) < 1e300 else "a very large number"
    if isinstance(value, int) and value.bit_length() > 1000:
        return f"an integer of {value.bit_length():,} bits"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {_show(value[key])}" for key in value) + "}"
    if isinstance(value, list):
        more = [f"... {len(value):,} in all"] * (len(value) > _MOST_SHOWN)
        return "[" + ", ".join([*map(_show, value[:_MOST_SHOWN]), *more]) + "]"
    if hasattr(value, "dtype"):
        return f"{value.dtype} array of shape {value.shape}"
    return repr(value)


def _show_in_lines(value: Any) -> str:
    """With a line for each part, if the parts have fields of their own."""
    if isinstance(value, Mapping) and all(isinstance(part, Mapping) for part in value.values()):
        lines = [f"{key}: {_show(part)}" for key, part in value.items()]
    elif isinstance(value, list) and all(isinstance(part, Mapping) for part in value):
        lines = [
            f"{part['kind']}: {part['text']}" if part.keys() == {"kind", "text"} else _show(part)
            for part in value[:_MOST_SHOWN]
        ]
        lines += [f"... {len(value):,} in all"] * (len(value) > _MOST_SHOWN)
    else:
        lines = []
    return "\n".join(lines) or _show(value)


def html_table(title: str, rows: Mapping[Any, str]) -> str:
    left = ' style="text-align: left; vertical-align: top; white-space: pre-line"'
    cells = "".join(
        f"<tr><th{left}>{html.escape(str(name))}</th><td{left}>{html.escape(text)}</td></tr>"
        for name, text in rows.items()
    )
    return f"<table><caption{left}>{html.escape(title)}</caption>{cells}</table>"


def _flatten(row: Mapping[Any, Any], floats: bool, prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in row.items():
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            flat.update(_flatten(value, floats, f"{prefix}{name}_"))
        else:
            flat[f"{prefix}{name}"] = float(value) if floats and type(value) is Fraction else value
    return flat


def fields_of(outcome: Outcome) -> dict[str, Any]:
    """The JSON object that a command printed, if it did."""
    text = outcome.texts("console")[0]
    fields: dict[str, Any] = json.loads(text) if text else {}
    return fields


class Result:
    """Fields as attributes. Exact numbers are made when a field is first asked for."""

    exit_status: int = 0
    """That of the command: 0 done, 1 refuted, 3 stopped or incomplete."""

    def __init__(self, fields: Mapping[Any, Any], exit_status: int = 0) -> None:
        self._fields = dict(fields)
        self._converted: dict[Any, Any] = {}
        self.exit_status = exit_status

    def _field(self, name: Any) -> Any:
        if name not in self._converted:
            self._converted[name] = _convert(self._fields[name], name)
        return self._converted[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        for spelling in (name, name.removesuffix("_")):
            if spelling in self._fields:
                return self._field(spelling)
        names = ", ".join(map(str, self._fields))
        raise AttributeError(f"this {type(self).__name__} has no {name}; it has {names}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(name for name in self._fields if isinstance(name, str))]

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={_show(self._field(name))}" for name in self._fields)
        return f"{type(self).__name__}({fields})"

    def _repr_html_(self) -> str | None:
        rows = {name: _show_in_lines(self._field(name)) for name in self._fields}
        return html_table(type(self).__name__, rows)

    def to_dict(self) -> dict[Any, Any]:
        """The fields, as plain dictionaries and lists."""
        return {name: _plain(self._field(name)) for name in self._fields}

    def to_pandas(self, floats: bool = False) -> Any:
        """A DataFrame of the rows, points, claims or classes, or else of one row. `floats`
        rounds."""
        fields = self.to_dict()
        if isinstance(claims := fields.get("claims"), dict):
            fields["rows"] = [{"claim": name, **claim} for name, claim in claims.items()]
        lists = (fields.get(name) for name in _ROWS)
        rows = next(
            (r for r in lists if isinstance(r, list) and r and type(r[0]) is dict), [fields]
        )
        return optional("pandas").DataFrame([_flatten(row, floats) for row in rows])


class Report(Result, Mapping[Any, Any]):
    """A command's JSON object. Each field is an attribute, and an item too."""

    def __getitem__(self, name: Any) -> Any:
        return self._field(name)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)
