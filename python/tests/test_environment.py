"""Environment, and functions as heuristics. tests/library holds the labels against brute force."""

import copy
import csv
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from samples import MACHINE, ZLIB, load_then_exit, run_program

import supersched
from supersched import FEATURE_NAMES, Environment, InputError


def first_ready(env: Environment) -> int:
    return env.ready[0]


def test_a_walk_with_a_mistake() -> None:
    env = Environment(load_then_exit(), "ideal-1")
    assert (env.cycle, env.ready, env.cost, env.optimum()) == (1, [0, 1], None, 4)
    assert (env.labels(), env.regrets()) == ([False, True], [1, 0])
    assert (env.label(None), env.regret(None), env.suggest()) == (False, 1, 1)
    before = copy.deepcopy(env)
    env.step(0)
    assert (env.cycles, env.labels(), env.optimum()) == ([1, None, None], [True], 5)
    env.step(None)
    env.step(1)
    env.step(2)
    assert (env.done, env.cost, env.result().cycles) == (True, 6, [1, 3, 6])
    assert (env.ready, env.labels(), env.features().shape) == ([], [], (0, len(FEATURE_NAMES)))
    assert env.named_features().shape == (0,)
    assert (before.cycle, before.labels()) == (1, [False, True])


def test_features_and_labels_equal_the_programs_rows(tmp_path: Path) -> None:
    blocks, path = tmp_path / "blocks.jsonl", tmp_path / "rows.csv"
    blocks.write_text("".join(ZLIB.read_text().splitlines(keepends=True)[:60]))
    run_program("label", blocks, "--machine", MACHINE, "--follow", "source-order", "--rows", path)
    with path.open() as file:
        rows = {(r["index"], r["step"], r["instruction"]): r for r in csv.DictReader(file)}
    for index, block in enumerate(supersched.read_blocks(blocks)):
        env = Environment(block, MACHINE)
        step = 0
        while not env.done:
            for i, features, label in zip(env.ready, env.features(), env.labels(), strict=True):
                row = rows.pop((str(index), str(step), str(i)))
                assert label == (row["label"] == "1")
                assert np.allclose(features, [float(row[name]) for name in FEATURE_NAMES])
            env.step(first_ready(env))
            step += 1
    assert not rows


def test_columns_have_names() -> None:
    env = Environment(load_then_exit(), "ideal-1")
    assert env.features(["latency", "order"]).tolist() == [[1, 0], [3, 1]]
    assert env.features()[:, FEATURE_NAMES.index("latency")].tolist() == [1, 3]
    assert env.named_features().dtype.names == FEATURE_NAMES
    assert env.named_features()["latency"].tolist() == [1, 3]
    assert env.named_features(["order"])["order"].tolist() == [0, 1]
    with pytest.raises(InputError, match="lateness"):
        env.features(["lateness"])


def test_a_wrong_step_changes_nothing() -> None:
    env = Environment(load_then_exit(), "ideal-1")
    for choice in (2, -1, 99):
        with pytest.raises(InputError, match="not ready in cycle 1; these are: 0, 1"):
            env.step(choice)
        with pytest.raises(InputError, match="not ready"):
            env.label(choice)
    while not env.done:
        env.step(env.ready[-1])
    assert env.cost == 4
    with pytest.raises(InputError, match="done"):
        env.step(None)


def test_a_broken_pin_ends_the_walk_with_no_cost() -> None:
    env = Environment(load_then_exit() | {"partial": {"cycles": [None, None, 4]}}, "ideal-1")
    assert env.regrets() == [float("inf"), 0]
    env.step(0)
    assert (env.done, env.cost, env.result().status) == (True, None, "unknown")


def test_a_function_is_a_heuristic() -> None:
    def longest_path(env: Environment) -> Any:  # noqa: ANN401
        return np.array(env.ready)[env.features(["critical_path"]).argmax()]

    assert supersched.schedule(load_then_exit(), "ideal-1", longest_path).cost == 4


def test_a_function_may_keep_its_environment() -> None:
    kept = []

    def keep(env: Environment) -> int:
        kept.append(env)
        return env.ready[0]

    assert supersched.schedule(load_then_exit(), "ideal-1", keep).cost == 5
    assert [env.optimum() for env in kept] == [4, 5, 5]


@pytest.mark.parametrize(
    ("function", "error", "cause"),
    [
        (lambda env: 1 / 0, ZeroDivisionError, "zero"),
        (lambda env: "load", TypeError, "str"),
        (lambda env: 0.5, TypeError, "float"),
        (lambda env: 2, InputError, "not ready"),
        (lambda env: None, InputError, "waited"),
    ],
)
def test_a_faulty_function_is_reported(
    function: Callable[[Environment], int], error: type[Exception], cause: str
) -> None:
    with pytest.raises(error, match=cause):
        supersched.schedule(load_then_exit(), "ideal-1", function)
    with pytest.raises(error, match=cause):
        supersched.compare([load_then_exit()], "ideal-1", function)


def test_compare_equals_the_programs() -> None:
    names = ["--heuristic", "source-order", "dhasy"]
    [expected] = run_program("compare", ZLIB, "--machine", MACHINE, "--work-limit", "2000", *names)
    heuristics: dict[str, Any] = {"source-order": first_ready, "dhasy": "dhasy"}
    report = supersched.compare(supersched.read_blocks(ZLIB), MACHINE, heuristics, work_limit=2000)
    tables, found = (r["machines"][0]["tables"] for r in (expected, report.to_dict()))
    for table in ("non_optimal", "mean_percent", "head_to_head", "worst_blocks", "group_cycles"):
        assert found[table] == tables[table]
    summary = tables["summary"]["rows"][0]
    score = report.scores["source-order"]
    assert (score.optimal, score.non_optimal) == (summary["optimal"], summary["non-optimal"])


def test_compare_names_its_schedulers() -> None:
    blocks = [load_then_exit()]
    report = supersched.compare(blocks, "ideal-1", [first_ready, "dhasy"])
    assert list(report.scores) == ["first_ready", "dhasy", "exact"]
    assert "first_ready" in str(report) and "<table" not in report._repr_html_()
    everything = supersched.compare(blocks, "ideal-1", annealing_time=0.001)
    usual = [name for name in supersched.HEURISTIC_NAMES if name != "sweany-beaty"]
    assert list(everything.scores) == [*usual, "exact"]
    papers = ["russell-g-star", "russell-hedge", "sweany-beaty"]
    assert list(supersched.compare(blocks, "ideal-1", papers).scores) == [*papers, "exact"]
    with pytest.raises(InputError, match="taken"):
        supersched.compare(blocks, "ideal-1", [first_ready, first_ready])
