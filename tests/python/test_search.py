"""The user's own conjectures and objectives, and the strategies for Hypothesis."""

from fractions import Fraction
from typing import Any

import crease
import pytest


def few_neighbours(net: crease.Network) -> bool:
    return bool(net.count().average_degree < 3)


def test_a_false_conjecture_gives_a_small_network() -> None:
    found = crease.search(few_neighbours, inputs=2, hidden=[6], trials=200, seed=1)
    assert isinstance(found, crease.Network) and not few_neighbours(found)
    assert (found.input_dim, found.hidden) == (2, [5])  # four lines give at most 32/11
    assert all(w.denominator == 1 and abs(w) < 10 for row in found.layers[0].weight for w in row)
    assert found == crease.search(few_neighbours, inputs=2, hidden=[6], trials=200, seed=1)
    drawn = crease.search(few_neighbours, inputs=2, hidden=[6], seed=1, no_shrink=True)
    assert drawn == crease.random(inputs=2, hidden=[6], seed=1, trial=found.trials)


def test_a_true_conjecture_gives_none_after_every_trial() -> None:
    shapes = []

    def holds(net: crease.Network) -> bool:
        shapes.append((net.input_dim, *net.hidden))
        return bool(net.count().average_degree <= 2 * net.input_dim)

    assert crease.search(holds, inputs=(1, 2), hidden=[range(2, 4)], trials=60) is None
    assert len(shapes) == 60 and set(shapes) == {(1, 2), (1, 3), (2, 2), (2, 3)}
    with pytest.warns(crease.Remark, match="stopped after"):
        assert crease.search(holds, inputs=1, hidden=2, trials=10**9, time_limit=0.1) is None


@pytest.mark.parametrize("seed", range(4))
def test_shrinking_keeps_a_property_that_depends_on_scale(seed: int) -> None:
    def holds(net: crease.Network) -> bool:
        return not Fraction(1, 4) < net.eval([1, 2]).output[0] < Fraction(1, 3)

    found = crease.search(holds, inputs=2, hidden=[3, 3], seed=seed)
    assert found is not None and not holds(found) and found.hidden == [1, 1]


def test_the_functions_faults_reach_the_caller() -> None:
    with pytest.raises(ZeroDivisionError) as raised:
        crease.search(lambda net: 1 / 0, inputs=1, hidden=1)
    assert "crease.Network" in raised.value.__notes__[0]
    with pytest.raises(crease.Error, match="returned None"):
        crease.search(lambda net: None, inputs=1, hidden=1)
    with pytest.raises(crease.Error, match="nan is not a finite"):
        crease.maximise(lambda net: float("nan"), inputs=1, hidden=1)
    with pytest.raises(crease.Error, match="needs `inputs`"):
        crease.search(few_neighbours)


def test_a_function_climbs_as_the_library_does(triangle: Any) -> None:
    shape: dict[str, Any] = {"inputs": 2, "hidden": [3, 3], "trials": 160, "seed": 2}
    own = crease.maximise(lambda net: int(net.count().regions), **shape)
    assert own.start < own.best == own.count().regions == crease.maximise("regions", **shape).best
    high = crease.maximise(lambda net: float(net.eval([1, 1]).output[0]), start=triangle, trials=40)
    assert high.start == 15 < high.best == float(high.eval([1, 1]).output[0])


def test_the_command_search_gives_its_report(triangle: Any) -> None:
    report = crease.search(claim="theorem-3.5", inputs=2, hidden=[2], box=(0, 1))
    assert report.found and report.exit_status == 1
    assert report.network.verify(box=(0, 1)).claims["theorem-3.5"].status == "fails"
    assert triangle.search(claim="euler", trials=5).network is None
    assert triangle.search(maximise="regions", trials=5).best == 7


@pytest.mark.parametrize("family", crease.strategies.FAMILIES)
def test_every_family_has_a_strategy(family: str) -> None:
    hypothesis = pytest.importorskip("hypothesis")

    def check(net: crease.Network) -> None:
        assert net.input_dim == 3 and net.count().regions >= 1
        assert family != "zero-biases" or not any(net.layers[0].bias)

    quick = hypothesis.settings(max_examples=5, deadline=None, database=None, derandomize=True)
    quick(hypothesis.given(crease.strategies.networks(inputs=3, family=family))(check))()


def test_hypothesis_shrinks_a_network() -> None:
    hypothesis = pytest.importorskip("hypothesis")
    settings = hypothesis.settings(database=None, derandomize=True)
    networks = crease.strategies.networks(inputs=2, family="small-integers")
    found = hypothesis.find(networks, lambda net: net.count().regions > 1, settings=settings)
    assert found.hidden == [1] and sorted(w * w for w in found.layers[0].weight[0]) == [0, 1]
    one_layer = crease.strategies.networks(inputs=1, hidden=3, family="gaussian")
    assert hypothesis.find(one_layer, lambda net: True, settings=settings).hidden == [3]
    with pytest.raises(crease.Error, match="cube"):
        crease.strategies.networks(inputs=2, family="cube")
