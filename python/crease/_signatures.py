"""The commands' keywords, types and help, from the library's own tables of options.

stubs.py imports this while a wheel is built, when there is no NumPy.
"""

import inspect
import json
import keyword
import re
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from ._call import call

ABOUT: dict[str, Any] = json.loads(call(["about"], {}, brief=True).texts("console")[0])


def keyword_of(option: str) -> str:
    name = option.replace("-", "_")
    return name + "_" * keyword.iskeyword(name)


# For each command, its options by keyword.
OPTIONS: dict[str, dict[str, dict[str, Any]]] = {
    command: {
        keyword_of(name): {"name": name, **option}
        for name, option in about["options"].items()
        if name != "json"
    }
    for command, about in ABOUT["commands"].items()
}

# An option's kind is its annotation, and says how a value becomes a word. It goes by the option's
# name, or else by how the help writes its value. The rest take text, a number or a list of those.
_KINDS = {
    "box": "Box",
    "slice": "Points",
    "points": "Points",
    "labels": "Labels",
    "start": "Model",
    "inputs": "Size",
    "hidden": "Sizes",
    "seed": "int",
    "yes|no": "bool | str",
    "POINT": "Points",
    "X1,X2,...": "Points",
    **dict.fromkeys(["FILE", "FILE.json", "DIR"], "Path"),
    **dict.fromkeys(["N", "K"], "int"),
    **dict.fromkeys(["S", "R", "E", "GB"], "Number"),
    **dict.fromkeys(["F", "NAME", "TEXT", "PATTERN", "KEY", "BY", "WHAT"], "str"),
}


def kind_of(option: Mapping[str, Any]) -> str:
    if option["value"] is None:
        return "bool"
    by_value = _KINDS.get(option["value"], "Words")
    return _KINDS.get(option["name"], by_value)


def respell(text: str) -> str:
    """Names options as keywords, where a command's text names them as flags."""
    text = re.sub(r"; see crease [a-z-]+ --help", "", text)
    text = re.sub(r"(?<![\w-])-o\b", "--output", text)
    return re.sub(r"(?<![\w/.-])--([a-z][a-z-]*)", lambda flag: f"`{keyword_of(flag[1])}`", text)


class _Documented(str):
    """An annotation that shows without quotes."""

    def __repr__(self) -> str:
        return str(self)


_PROGRESS = "A function of (unit, done, share); or whether to show a line (default: if watched)"
Function = TypeVar("Function", bound=Callable[..., Any])


def keywords(*names: str, readers: bool = False) -> dict[str, tuple[str, str]]:
    """The annotation and the help of each keyword of these commands."""
    found = {
        name: (kind_of(option), option["help"])
        for each in reversed(names)
        for name, option in OPTIONS[each].items()
        if readers or not option["of_reader"]
    }
    found["progress"] = ("Progress | bool", _PROGRESS)
    return {
        name: (kind if kind == "bool" else f"{kind} | None", respell(text))
        for name, (kind, text) in found.items()
    }


def command(*names: str, readers: bool = False) -> Callable[[Function], Function]:
    """Gives a function of `**options` the signature and the help of the commands that it runs.

    Only a function that reads files has the `readers` options.
    """

    def describe(function: Function) -> Function:
        signature = inspect.signature(function)
        own = {
            name: parameter.replace(annotation=_Documented(parameter.annotation))
            if isinstance(parameter.annotation, str)
            else parameter
            for name, parameter in signature.parameters.items()
            if name != "options"
        }
        options = keywords(*names, readers=readers)
        for name, (kind, _) in options.items():
            own.setdefault(
                name,
                inspect.Parameter(
                    name,
                    inspect.Parameter.KEYWORD_ONLY,
                    default=False if kind == "bool" else None,
                    annotation=_Documented(kind),
                ),
            )
        about = ABOUT["commands"][names[0]]
        paragraphs = inspect.getdoc(function) or f"{about['summary']}.\n\n{about['description']}"
        paragraphs = re.sub(r" Ctrl-C prints [^.]*\.", "", paragraphs)  # here it raises
        lines = [textwrap.fill(part, 88) for part in respell(paragraphs).split("\n\n")]
        helps = (f"{name}: {text}" for name, (_, text) in options.items())
        function.__doc__ = (
            "\n\n".join(lines)
            + "\n\nKeywords:\n"
            + "\n".join(
                textwrap.fill(line, 88, initial_indent=" " * 4, subsequent_indent=" " * 8)
                for line in helps
            )
        )
        function.__signature__ = signature.replace(  # type: ignore[attr-defined]
            parameters=list(own.values()),
            return_annotation=_Documented(signature.return_annotation),
        )
        return function

    return describe
