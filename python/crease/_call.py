"""Running one command in the library. src/python/native.h describes the functions used here."""

import ctypes
import os
import sys
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from ctypes import POINTER, byref, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import count, takewhile
from typing import Any

from ._errors import Error

DONE, REFUTED, BAD, STOPPED = range(4)
_RUNNING, _OUT_OF_MEMORY, _OVERDUE = -1, -2, -3

# Signals are handled between turns. Work that ignores a stop is left behind after the last.
_TURN_SECONDS, _QUIET_SECONDS, _SECONDS_TO_STOP = 0.1, 1.0, 0.5

_LIBRARY = os.path.join(os.path.dirname(os.path.abspath(__file__)), "libcrease-python.so")

Progress = Callable[[str, int, float | None], object]


def _function(name: str, result: Any, *arguments: Any, slow: bool = False) -> Any:
    """Only a slow function releases the GIL, which can take milliseconds to get back."""
    function = getattr((ctypes.CDLL if slow else ctypes.PyDLL)(_LIBRARY), f"crease_python_{name}")
    function.restype, function.argtypes = result, arguments
    return function


_Judge = ctypes.CFUNCTYPE(c_bool, c_void_p)
_is_tiny = _function("is_tiny", c_bool, c_void_p)
_width = _function("width", ctypes.c_long, c_void_p, ctypes.c_long)
_new = _function("new", c_void_p)
_give = _function("give", None, c_void_p, c_char_p, c_void_p, c_char_p, c_size_t)
_start = _function("start", c_int, c_void_p, c_char_p, c_size_t)
_run = _function("run", c_int, c_void_p, c_char_p, c_size_t, _Judge, slow=True)
_wait = _function("wait", c_int, c_void_p, c_double, slow=True)
_progress = _function("progress", c_char_p, c_void_p, POINTER(c_uint64), POINTER(c_double))
_answer = _function("answer", None, c_void_p, c_char_p)
_result = _function("result", c_void_p, c_void_p, c_int, POINTER(c_char_p), POINTER(c_size_t))
_take = _function("take", c_void_p, c_void_p)
_stop = _function("stop", None, c_void_p)
_release = _function("release", None, c_void_p)
_release_net = _function("release_net", None, c_void_p)


class Handle:
    """Owns a network in the library."""

    _release = _release_net  # the module's names may be gone when the interpreter ends

    def __init__(self, address: int) -> None:
        self.address = address
        self.is_tiny = bool(_is_tiny(address))

    @cached_property
    def widths(self) -> list[int]:
        """The inputs, each hidden layer and the outputs."""
        return list(takewhile(lambda width: width >= 0, (_width(self.address, k) for k in count())))

    def __del__(self) -> None:
        self._release(self.address)


Judge = Callable[[Handle], Fraction | None]


@dataclass
class Outcome:
    """All that a command left: its status, its results by name, and any network."""

    status: int
    net: Handle | None
    results: dict[str, list[bytearray]] = field(default_factory=dict)

    def texts(self, name: str) -> list[str]:
        return [data.decode(errors="replace") for data in self.results.get(name, [])]


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class _Reporter:
    """Passes on a call's progress, or shows it as one line that is erased at the end."""

    def __init__(self, call: int, progress: Progress | bool | None) -> None:
        self._call, self._progress, self._width = call, progress, 0
        self._due = time.monotonic() + (_TURN_SECONDS if progress else _QUIET_SECONDS)

    def update(self) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _TURN_SECONDS
        done, share = c_uint64(), c_double()
        unit = _progress(self._call, byref(done), byref(share))
        if unit and callable(self._progress):
            self._progress(unit.decode(), done.value, share.value if share.value >= 0 else None)
        elif unit and (self._progress or (self._progress is None and _is_watched())):
            text = f"{done.value:,} {unit.decode()}" + f", {share.value:.1%}" * (share.value >= 0)
            self._width = max(self._width, len(text))
            print("\r" + text.ljust(self._width), end="", file=sys.stderr, flush=True)

    def erase(self) -> None:
        if self._width:
            print("\r" + " " * self._width + "\r", end="", file=sys.stderr, flush=True)


def _run_apart(call: int, words: bytes, reporter: _Reporter) -> int:
    if fault := _start(call, words, len(words)):
        raise Error(f"cannot start a thread: {os.strerror(fault)}")
    try:
        while (state := int(_wait(call, _TURN_SECONDS))) == _RUNNING:
            reporter.update()
    except BaseException:
        _stop(call)
        _wait(call, _SECONDS_TO_STOP)
        raise
    return state


def _run_judged(call: int, words: bytes, reporter: _Reporter, judge: Judge) -> int:
    """No exception can pass through the library, so the judge's waits here for it to stop."""
    raised: list[BaseException] = []

    def judge_all() -> Generator[bool, int, None]:
        """A generator is already inside `try` when it is resumed, which a function is not: there
        ctypes would swallow an interrupt that came while the library was working."""
        try:
            while True:
                value = judge(Handle((yield True)))
                if value is not None:
                    _answer(call, b"%x/%x" % value.as_integer_ratio())
                reporter.update()
        except GeneratorExit:
            raise
        except BaseException as error:  # noqa: BLE001
            raised.append(error)
        yield False

    next(judging := judge_all())
    status = int(_run(call, words, len(words), _Judge(judging.send)))
    if raised:
        raise raised.pop()
    return status


def _collect(call: int, status: int) -> Outcome:
    address = _take(call)
    outcome = Outcome(status, Handle(address) if address else None)
    name, size = c_char_p(), c_size_t()
    index = 0
    while data := _result(call, index, byref(name), byref(size)):
        copy = bytearray(size.value)
        if copy:
            ctypes.memmove(byref(ctypes.c_char.from_buffer(copy)), data, size.value)
        outcome.results.setdefault((name.value or b"").decode(), []).append(copy)
        index += 1
    return outcome


def call(
    words: Sequence[str],
    models: Mapping[str, Handle | bytes],
    judge: Judge | None = None,
    progress: Progress | bool | None = None,
    brief: bool = False,
) -> Outcome:
    """Runs a command line, in which the names of `models` stand for them.

    One that is `brief` cannot be interrupted, and so needs no thread."""
    if any("\0" in word for word in words):
        raise Error("a name or an option holds a NUL character")
    try:
        text = os.fsencode("\0".join(words) + "\0")
    except UnicodeError as error:
        raise Error(f"a name or an option is not text: {error}") from None
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise Error("`progress`: give True, False or a function")
    running = _new()
    reporter = _Reporter(running, progress)
    try:
        for name, model in models.items():
            if isinstance(model, Handle):
                _give(running, os.fsencode(name), model.address, None, 0)
            else:
                _give(running, os.fsencode(name), None, model, len(model))
        if judge:
            status = _run_judged(running, text, reporter, judge)
        elif brief:
            status = _run(running, text, len(text), _Judge(0))
        else:
            status = _run_apart(running, text, reporter)
        if status == _OUT_OF_MEMORY:
            raise Error("out of memory; what this job had taken stays taken until Python ends")
        if status == _OVERDUE:
            raise Error("stopped by `time_limit` before any result was ready")
        return _collect(running, status)
    finally:
        _release(running)
        reporter.erase()
