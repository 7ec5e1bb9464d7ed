"""The commands that take no network, or several."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, overload

from ._call import DONE, REFUTED, Handle, Outcome
from ._errors import Error, Rejected
from ._job import Job, is_path, warn
from ._load import load
from ._network import Network, bounds_of, search_of
from ._numbers import describe, to_fraction
from ._report import Report, fields_of
from ._results import Plot, Table
from ._signatures import command
from ._types import Model, Number, Path

Models = Mapping[str, Model] | Iterable[Model] | Model


def _operand(model: Model) -> Any:
    """A file is left for the command to read, under its own options."""
    return model if is_path(model) else load(model)


def _with_start(options: dict[str, Any]) -> dict[str, Any]:
    start = options.get("start")
    return options if start is None else {**options, "start": _operand(start)}


def _job_maker(name: str, words: list[str], models: Any) -> Callable[[], Job]:
    names = [str(key) for key in models] if isinstance(models, Mapping) else []
    if isinstance(models, Mapping):
        operands = [load(model) for model in models.values()]
    elif (
        isinstance(models, Iterable)
        and not isinstance(models, str | bytes)
        and not callable(models)
    ):
        operands = [_operand(model) for model in models]
    else:
        operands = [_operand(models)]

    def make_job() -> Job:
        job = Job(name)
        for word in words:
            job.word(word)
        return job.models(operands, names)

    return make_job


@command("table", readers=True)
def table(models: Models, **options: Any) -> Table:
    """Tabulates networks, files or live models, grouped by their shape. A dictionary names them.

    It gives the mean and the deviation of the regions, the average degree, the share of bounded
    regions and the diameter. Finished networks are remembered in a cache."""
    return Table(_job_maker("table", [], models), options)


@command("plot", readers=True)
def plot(kind: str, models: Models = (), **options: Any) -> Plot:
    return Plot(_job_maker("plot", [kind], models), options)


@command("bounds")
def bounds(**options: Any) -> Report:
    return bounds_of(options)


def check(certificate: Path) -> Report:
    """Verifies a certificate with the code of crease-check, and reports what it proves.

    Raises Rejected, which is an Error, if it proves nothing.
    """
    outcome = Job("check").word(certificate).run({})
    report = Report(fields_of(outcome), outcome.status)
    if outcome.status == REFUTED:
        raise Rejected(f"{certificate}: rejected at line {report.line}: {report.reason}")
    return report


class Found(Network):
    """A Network that a search ended on. The fields of its `report` are attributes too."""

    report: Report

    @property
    def network(self) -> Network:
        return self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "report":
            raise AttributeError(name)
        return getattr(self.report, name)


def _found(handle: Handle | None, report: Report) -> Found:
    found: Found = Found._of(handle)
    found.report = report
    return found


def _judged(
    name: str,
    function: Callable[[Network], Any],
    value_of: Callable[[Any], Fraction | None],
    options: dict[str, Any],
) -> Outcome:
    if not callable(function):
        raise Error(f"give a function of a network, not {describe(function)}")

    def judge(handle: Handle) -> Fraction | None:
        net = Network._of(handle)
        try:
            return value_of(function(net))
        except Exception as error:
            error.add_note(f"on {net!r}")
            raise

    return Job(name).run(_with_start(options), judge=judge)


def _truth(value: Any) -> Fraction:
    if value is None:
        raise Error("the function returned None; return True where the conjecture holds")
    return Fraction(bool(value))


@overload
def search(function: Callable[[Network], object], **options: Any) -> Found | None: ...


@overload
def search(function: None = None, **options: Any) -> Report: ...


@command("search", "refute")
def search(
    function: Callable[[Network], object] | None = None, **options: Any
) -> Found | Report | None:
    """Tries `function` on random networks, 1000 unless `trials` says otherwise. Returns the first
    on which it is false, shrunk to few neurons and small integers, or None.

    Without a function this is the command `search`, with `claim` or `maximise`. It then returns
    the report, whose `network` is a Network or None."""
    if function is None:
        return search_of(_with_start(options))
    outcome = _judged("refute", function, _truth, options)
    report = Report(fields_of(outcome), REFUTED if outcome.net else outcome.status)
    if outcome.status != DONE:
        warn(f"stopped {'while shrinking' if outcome.net else f'after {report.trials} trials'}")
    return _found(outcome.net, report) if outcome.net else None


@command("climb")
def maximise(function: Callable[[Network], Number | None] | str, **options: Any) -> Found:
    """Climbs towards the network on which `function` is highest, from a random one or `start`.
    Returns the best Network met, with the values as `start` and `best`.

    The function may return None to rule a network out. Instead of a function, "regions",
    "average-degree" or "diameter" climbs in the library, on all cores."""
    if isinstance(function, str):
        report = search_of(_with_start({"maximise": function, **options}))
        return _found(report.network._handle, report)
    outcome = _judged("climb", function, lambda y: None if y is None else to_fraction(y), options)
    return _found(outcome.net, Report(fields_of(outcome), outcome.status))
