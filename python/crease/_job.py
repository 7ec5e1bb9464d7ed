"""From operands and keywords to a command line, and running that."""

import csv
import math
import os
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._call import BAD, Handle, Judge, Outcome, call
from ._errors import Error, Remark
from ._numbers import Array, describe, is_list, to_array, to_text
from ._signatures import ABOUT, OPTIONS, keyword_of, kind_of, respell


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def is_on(flag: object) -> bool:
    return isinstance(flag, int | np.bool_ | np.integer) and bool(flag)


def path_of(value: Any) -> str:
    if not is_path(value):
        raise Error(f"a file's name is a string or a Path, not {describe(value)}")
    return os.fsdecode(value)


# On a tiny network these take a moment at most, if they have no other keywords than these.
_BRIEF_COMMANDS = frozenset("count eval info write convert".split())
_BRIEF_KEYWORDS = frozenset("box cells at of float".split())
_TINY_BYTES = 20_000

# What the user called, where that is not the command's name.
_CALLED = {"refute": "search", "climb": "maximise", "polygons": "show"}


def _range_text(value: Any) -> str:
    """One number, or two as LOW:HIGH."""
    if isinstance(value, range):
        if value.step != 1:
            raise Error("a range of sizes has step 1")
        value = (value.start, value.stop - 1)
    return ":".join(map(to_text, to_array(value).flat)) if is_list(value) else to_text(value)


def _box_text(value: Any) -> str:
    if is_path(value):
        return path_of(value)
    ends = to_array(value)
    if ends.ndim not in (1, 2) or ends.shape[-1] != 2:
        raise Error("give one pair (low, high), or a pair for each input")
    return ",".join(map(_range_text, ends.reshape(-1, 2)))


def _words_text(value: Any) -> str:
    if is_list(value):
        return ",".join(map(to_text, to_array(value).flat))
    return "inf" if isinstance(value, float) and value == math.inf else to_text(value)


def warn(text: str) -> None:
    """Warns as from the nearest caller outside the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, Remark, stacklevel=level)


class Job:
    """A command line in the making. Arrays of points wait in temporary files until it has run."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._operands: list[str] = []
        self._models: dict[str, Handle | bytes] = {}
        self._network: Any = None
        self._reads_files = False
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._shown_as: dict[str, str] = {}

    def temporary(self, name: str) -> str:
        """A path that lasts as long as the job, and that messages show as its bare name."""
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="crease-")
        path = os.path.join(self._folder.name, name)
        self._shown_as[path] = name.partition(".")[0]
        return path

    def word(self, word: Any) -> "Job":
        self._operands.append(path_of(word))
        return self

    def models(self, models: Iterable[Any], names: Iterable[str] = ()) -> "Job":
        """Adds operands, each a Network, a file's name or a file's content."""
        models, given = list(models), iter(names)
        files = {path_of(model) for model in models if is_path(model)}
        for model in models:
            self._operands.append(self._model_word(model, next(given, None), files))
        return self

    def _model_word(self, model: Any, name: str | None, files: set[str]) -> str:
        self._reads_files |= not hasattr(model, "_handle")
        if is_path(model):
            return path_of(model)
        self._network = self._network or (None if isinstance(model, bytes) else model)
        word = name = name or str(getattr(model, "name", "model"))
        number = 1
        while word in self._models or word in files:
            number += 1
            word = f"{name} ({number})"
        self._models[word] = model if isinstance(model, bytes) else model._handle
        return word

    def points(self, points: Any, options: dict[str, Any]) -> "Job":
        """Adds an operand. A data frame's columns may move to `options`."""
        return self.word(self._points_file("points", _split_frame(points, options)))

    def _points_file(self, name: str, value: Any) -> str:
        if is_path(value):
            return path_of(value)
        array = to_array(value)
        if array.size == 0 or array.ndim == 0:
            raise Error("give an array with a row for each point")
        if array.ndim == 1 and self._network is not None and self._network.input_dim > 1:
            array = array[None]
        array = array.reshape(len(array), -1)
        if array.dtype == object:
            header = [f"x{j + 1}" for j in range(array.shape[1])]
            return self._csv_file(name, [header, *(map(to_text, row) for row in array)])
        np.save(path := self.temporary(f"{name}.npy"), array)
        return path

    def _csv_file(self, name: str, rows: Iterable[Iterable[str]]) -> str:
        with open(path := self.temporary(f"{name}.csv"), "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return path

    def _labels_file(self, value: Any) -> str:
        labels = value.tolist() if hasattr(value, "tolist") else value
        if not is_list(labels):
            raise Error("give a list with a label for each point")
        flat = (label[0] if is_list(label) and len(label) == 1 else label for label in labels)
        whole = (int(x) if isinstance(x, float) and x.is_integer() else x for x in flat)
        return self._csv_file("labels", [["label"], *([str(label)] for label in whole)])

    def _points_word(self, name: str, array: Array) -> str:
        """A vector is coordinates, as if typed. More axes are a file, of one point if that fits."""
        if name in ("points", "slice"):
            return self._points_file(name, array)
        if array.ndim < 2:
            return ",".join(map(to_text, array.flat))
        fits = self._network is not None and array.size == self._network.input_dim
        return self._points_file(name, array.reshape(1, -1) if fits else array)

    def _value_word(self, option: Mapping[str, Any], value: Any) -> str:
        kind = kind_of(option)
        if kind == "Box":
            return _box_text(value)
        if kind == "Model":
            return self._model_word(value, None, set(self._operands))
        if kind == "Path" and path_of(value) == "-":
            raise Error('name a file, since "-" is the standard output of the command line')
        if kind == "Path" or is_path(value):
            return path_of(value)
        if kind == "Labels":
            return self._labels_file(value)
        if kind == "Points":
            return self._points_word(option["name"], to_array(value))
        if kind == "Sizes" and is_list(value) and not isinstance(value, range):
            return ",".join(map(_range_text, value))
        if kind in ("Size", "Sizes"):
            return _range_text(value)
        if isinstance(value, bool):
            if kind != "bool | str":
                raise Error(f"give a value, not {value}")
            return "yes" if value else "no"
        return _words_text(value)

    def _option_words(self, options: dict[str, Any]) -> list[str]:
        known, words = OPTIONS[self._name], []
        if options.get("points") is not None:
            options["points"] = _split_frame(options["points"], options)
        if options.get("labels") is not None and not is_path(options["labels"]):
            options["label"] = "label"
        for name, value in options.items():
            option = known.get(keyword_of(name))
            if option is None:
                raise Error(f"{_CALLED.get(self._name, self._name)} has no keyword `{name}`")
            if value is None or (value is False and option["value"] is None):
                continue
            if option["of_reader"] and not self._reads_files:
                raise Error(f"`{name}` says how to read a file; give it to crease.load")
            try:
                if option["value"] is not None:
                    words.append(f"--{option['name']}={self._value_word(option, value)}")
                elif not isinstance(value, int | np.bool_ | np.integer):
                    raise Error("give True or False")
                elif value:
                    words.append(f"--{option['name']}")
            except Error as error:
                raise Error(f"`{name}`: {error}") from None
        return words

    def shown(self, text: str) -> str:
        """Text without the names of temporary files."""
        for path, name in self._shown_as.items():
            text = text.replace(path, name)
        return text

    def _is_brief(self, options: Mapping[str, Any]) -> bool:
        given = {name: value for name, value in options.items() if value is not None}
        if self._name not in _BRIEF_COMMANDS or given.keys() - _BRIEF_KEYWORDS:
            return False
        if len(self._models) != len(self._operands) or any(
            map(is_path, map(given.get, ("box", "at")))
        ):
            return False
        return all(
            model.is_tiny
            if isinstance(model, Handle)
            else model[:1] == b"{" and len(model) < _TINY_BYTES
            for model in self._models.values()
        )

    def run(
        self, options: Mapping[str, Any], as_json: bool = True, judge: Judge | None = None
    ) -> Outcome:
        """Raises Error on status 2. On any other, the command's messages become warnings."""
        options = dict(options)
        progress = options.pop("progress", None)
        words = [self._name, *self._option_words(options)]
        if as_json and "json" in ABOUT["commands"][self._name]["options"]:
            words.append("--json")
        brief = self._is_brief(options)
        words += ["--threads=1"] * brief + ["--", *self._operands]
        outcome = call(words, self._models, judge, progress, brief)
        messages = [respell(self.shown(text)) for text in outcome.texts("message")]
        if outcome.status == BAD:
            raise Error("\n".join(messages))
        for message in messages:
            warn(message)
        return outcome

    def __del__(self) -> None:
        if self._folder:
            self._folder.cleanup()


def _split_frame(points: Any, options: dict[str, Any]) -> Any:
    """Takes from a data frame the columns that `label` and `coordinates` name."""
    columns = list(getattr(points, "columns", ()))
    if not columns:
        return points
    label, chosen = options.get("label"), options.get("coordinates")
    chosen = chosen.split(",") if isinstance(chosen, str) else chosen
    if isinstance(label, str) and label in columns:
        options.update(labels=points[label], label=None)
        points = points.drop(columns=label)
    if is_list(chosen) and all(isinstance(name, str) and name in columns for name in chosen or ()):
        options["coordinates"] = None
        points = points[list(chosen or ())]
    return points
