"""Bad input, interrupts, threads and a lack of memory leave the interpreter running."""

import _thread
import inspect
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import crease
import numpy as np
import pytest

ENDLESS = {"inputs": 8, "hidden": [64, 64, 64]}
LOOP: list[Any] = []
LOOP.append(LOOP)


@pytest.mark.parametrize(
    "layers, cause",
    [
        ([], "layer"),
        (None, "pairs"),
        ("net.json", "crease.load"),
        ([[[1, 2]]], "layer 1: give a pair"),
        ([([[1, 2], [3]], [0, 0])], "differ in length"),
        ([([[1, 2]], [0]), ([[1, 2]], [0])], "layer 2"),
        ([([[1, 2]], [0, 0])], "bias"),
        ([(np.ones((2, 2, 2)), None)], "layer 1"),
        ([([1, 2], [0])], "as a matrix"),
        ([(np.ones((0, 2)), None)], "layer 1"),
        ([([[float("nan")]], [0])], "nan is not a finite number"),
        ([(np.array([[np.inf]], np.float32), [0])], "inf is not a finite number"),
        ([([[1j]], [0])], "not a real number"),
        ([([["one"]], [0])], "one"),
        ([([[None]], [0])], "None is not"),
        ([([[1 << 10**6]], [0])], "limit"),
        ([(np.broadcast_to(1.0, (10**6, 10**6)), None)], "limit"),
        ([([[1] * 10**4] * 10**5, None)], "limit"),
        ([(LOOP, None)], "nested"),
    ],
)
def test_bad_layers_are_refused(layers: Any, cause: str) -> None:
    with pytest.raises(crease.Error, match=cause):
        crease.Network(layers)


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda net: net.count(box=(1, -1)), "`box`"),
        (lambda net: net.count(box=[(0, 1)] * 3), "`box`"),
        (lambda net: net.count(box=(0, 1, 2)), "one pair"),
        (lambda net: net.count(cell=True), "no keyword `cell`"),
        (lambda net: net.count(cells="no"), "True or False"),
        (lambda net: net.count(slope=0.1), "crease.load"),
        (lambda net: net.count(threads=0), "`threads`"),
        (lambda net: net.count(around=[0, 0]), "needs `radius`"),
        (lambda net: net.count(of="Y_0\0"), "NUL"),
        (lambda net: net.eval([1, 2, 3]), "3 coordinates"),
        (lambda net: net.locate(np.ones((4, 3))), "^points: row 1 has 3 columns"),
        (lambda net: net.surface(), "box"),
        (lambda net: net.certify("missing/net.cert"), "cannot write"),
        (lambda net: net.certify("-"), "`output`: name a file"),
        (lambda net: net.prove("p.vnnlib", certificate="-"), "`certificate`: name a file"),
        (lambda net: crease.load("missing.onnx"), "cannot open"),
        (lambda net: crease.load("data/examples/tanh.onnx"), "Tanh"),
        (lambda net: crease.load(3), "cannot load an int"),
        (lambda net: net.regions()["signs"], "index is an int"),
        (lambda net: crease.search(bool, box=(0, 1)), "^search has no keyword `box`"),
        (lambda net: crease.check("missing.cert"), "cannot open"),
        (lambda net: crease.random(inputs=10**6, hidden=[10**6]), "limit"),
        (lambda net: crease.random(inputs=4, hidden=[2]).show(box=(0, 1)), "two or three"),
    ],
)
def test_bad_requests_are_refused(triangle: Any, call: Any, cause: str) -> None:
    with pytest.raises(crease.Error, match=cause):
        call(triangle)


def test_any_value_of_any_keyword_works_or_is_an_error(triangle: Any) -> None:
    values = [float("nan"), -1, 10**30, "", [], [[1], [2, 3]], {1: 2}, object(), np.ones((2, 2, 2))]
    needs: dict[str, dict[str, Any]] = {
        "count": {},
        "regions": {},
        "locate": {"points": [[1, 1]]},
        "plot": {},
        "table": {},
        "random": {"inputs": 1, "hidden": 1},
    }
    refused = 0
    for command, needed in needs.items():
        method = getattr(triangle, command)
        for name in inspect.signature(method).parameters:
            for value in values:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    try:
                        method(**{**needed, name: value})
                    except crease.Error:
                        refused += 1
    assert refused > 700


def test_an_output_never_replaces_an_input() -> None:
    Path("net.json").write_text(text := Path("data/examples/triangle.json").read_text())
    with pytest.raises(crease.Error, match="would replace the input"):
        crease.load("net.json").certify("net.json")
    assert Path("net.json").read_text() == text


@pytest.mark.parametrize(
    "call",
    [
        lambda net: net.count(),
        lambda net: net.regions(),
        lambda net: net.certify("net.cert"),
        lambda net: crease.search(lambda net: True, inputs=9, hidden=[50], trials=10**9),
        lambda net: crease.search(lambda _: net.count(), inputs=1, hidden=[1]),
    ],
)
def test_an_interrupt_ends_the_work(call: Any) -> None:
    net = crease.random(**ENDLESS)
    threading.Timer(0.2, _thread.interrupt_main).start()  # which needs the GIL
    with pytest.raises(KeyboardInterrupt):
        call(net)
    deadline = time.monotonic() + 20
    while time.monotonic() < deadline:
        before = time.process_time()
        time.sleep(0.1)
        if time.process_time() - before < 0.01 and not list(Path().glob("net.cert*")):
            return
    pytest.fail("the work went on, or left a file")


def test_a_time_limit_gives_what_was_reached_and_progress_is_shown(capsys: Any) -> None:
    net, seen = crease.random(inputs=4, hidden=[64, 64, 64]), []
    counts = net.count(time_limit=1, progress=lambda *now: seen.append(now))
    assert (counts.complete, counts.exit_status) == (False, 3)
    assert seen[-1][0] == "regions" and 0 < seen[-1][1] <= counts.regions
    crease.search(
        lambda net: not threading.Event().wait(0.05), inputs=1, hidden=1, trials=6, progress=True
    )
    assert " trials, " in capsys.readouterr().err


def test_a_time_limit_does_not_wait_for_a_step_that_cannot_stop() -> None:
    """Here that step is opening a pipe that nobody writes to."""
    script = """if True:
        import crease, os
        os.mkfifo("points.csv")
        try:
            crease.random(inputs=2, hidden=[3]).locate("points.csv", time_limit=0.01)
        except crease.Error as error:
            print(error)
    """
    said = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=100)
    assert "stopped by `time_limit`" in said


def test_threads_share_networks_and_keep_their_own_messages() -> None:
    net = crease.load("data/grid/d2_w16_l3_t0.safetensors")

    def work(k: int) -> tuple[int, int, bool]:
        with pytest.raises(crease.Error, match=f'^`engine`: "e{k}" is not one of [^\n]*$'):
            net.count(engine=f"e{k}")
        proved = net.certify(f"{k}.cert", box=(0, 0.25)).regions
        tiny = crease.Network([([[k + 0.1]], [1]), ([[1]], [0])]).count().regions
        return net.count().regions, tiny, proved == crease.check(f"{k}.cert").regions

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(work, range(24))) == {(len(net.regions()), 2, True)}


def test_running_out_of_memory_is_an_error() -> None:
    script = """if True:
        import crease, resource
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 200_000_000, resource.RLIM_INFINITY))
        try:
            crease.random(inputs=3000, hidden=[3000])
        except crease.Error as error:
            print(error)
    """
    assert "out of memory" in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_the_hosts_flushing_of_subnormals_changes_nothing() -> None:
    torch = pytest.importorskip("torch")
    net = crease.Network([([[1]], None), ([["1e-310"]], [0])])
    want = net.eval([1], float=True).output, net.regions().weight.tobytes()
    torch.set_flush_denormal(True)
    try:
        regions = net.regions()
    finally:
        torch.set_flush_denormal(False)
    assert want[0][0] > 0 and regions.weight.tobytes() == want[1]
