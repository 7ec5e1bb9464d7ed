"""Writes .pyi files into an assembled package, in which `**options` is spelt out as keywords.

The keywords come from the library that was just built, so a type checker knows every option of
every command although no Python file lists them.
"""

import ast
import importlib
import sys
import types
from pathlib import Path
from typing import Any

PRELUDE = "from ._types import *\n"


def _signatures(folder: Path) -> Any:
    """Passes over the package's __init__, which needs NumPy."""
    sys.modules["crease"] = package = types.ModuleType("crease")
    package.__path__ = [str(folder)]
    return importlib.import_module("crease._signatures")


def _spell_out(function: ast.FunctionDef, keywords: dict[str, tuple[str, str]]) -> None:
    arguments = function.args
    own = {argument.arg for argument in arguments.args + arguments.kwonlyargs}
    arguments.kwarg = None
    for name, (annotation, _) in keywords.items():
        if name not in own:
            arguments.kwonlyargs.append(ast.arg(name, ast.Name(annotation)))
            arguments.kw_defaults.append(ast.Constant(False if annotation == "bool" else None))


def _make_stubs(body: list[ast.stmt], signatures: Any) -> None:
    functions = [node for node in body if isinstance(node, ast.FunctionDef)]
    for function in functions:
        function.body = function.body[: bool(ast.get_docstring(function))] or [ast.Pass()]
        for call in [each for each in function.decorator_list if isinstance(each, ast.Call)]:
            function.decorator_list.remove(call)
            names = map(ast.literal_eval, call.args)
            keywords = signatures.keywords(*names, readers=bool(call.keywords))
            namesakes = [other for other in functions if other.name == function.name]
            for namesake in namesakes:
                _spell_out(namesake, keywords)
            if len(namesakes) > 1:  # a stub has only the overloads
                body.remove(function)
    for node in body:
        if isinstance(node, ast.ClassDef):
            _make_stubs(node.body, signatures)


def main(folder: Path) -> None:
    signatures = _signatures(folder)
    for path in folder.glob("*.py"):
        if "@command(" in (source := path.read_text()):
            tree = ast.parse(source.replace("from __future__ import annotations\n", ""))
            _make_stubs(tree.body, signatures)
            tree.body[1:1] = ast.parse(PRELUDE).body
            path.with_suffix(".pyi").write_text(ast.unparse(tree) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
