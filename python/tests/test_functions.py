"""The functions, their inputs and their errors."""

import doctest
import json
import math
import pickle
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pytest
from samples import MACHINE, ROOT, SAMPLES, ZLIB, load_then_exit, run_program

import supersched
from supersched import InputError


def comparable(line: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in line.items() if key not in ("index", "seconds")}


@pytest.mark.parametrize("command", ["solve", "certify", "label"])
def test_answers_equal_the_programs(command: str) -> None:
    expected = run_program(command, ZLIB, "--machine", MACHINE, "--work-limit", "2000")
    function = getattr(supersched, command)
    found = [function(block, MACHINE, work_limit=2000) for block in supersched.read_blocks(ZLIB)]
    assert [comparable(answer.to_dict()) for answer in found] == list(map(comparable, expected))


def test_each_function_takes_a_dict() -> None:
    block = load_then_exit()
    result = supersched.solve(block, "ideal-1", time_limit=1)
    assert (result.status, result.cost, result.lower_bound) == ("optimal", 4, 4)
    assert supersched.bound(block, "ideal-1") == 4
    assert supersched.schedule(block, "ideal-1", "source-order").cycles == [1, 2, 5]
    assert supersched.verify(block, "ideal-1", result.cycles).cost == 4
    verdict = supersched.verify(block, "ideal-1", [1, 1, 4])
    assert not verdict and verdict.cost is None and verdict.broken_rule
    step = supersched.label(block, "ideal-1", regret=True).steps[0]
    assert (step.optimal, step.non_optimal, step.regrets, step.wait) == ([1], [0], [1], False)


def test_a_proof_is_checked_in_a_result_or_a_line() -> None:
    block = load_then_exit()
    result = pickle.loads(pickle.dumps(supersched.certify(block, "ideal-1")))
    assert result.proof == {"bound": "4", "lemmas": []}
    assert supersched.verify_proof(block, "ideal-1", result).cost == 4
    worse = {"status": "optimal", "cycles": [1, 2, 5], "proof": result.proof}
    assert "the schedule costs 5" in supersched.verify_proof(block, "ideal-1", worse).broken_rule
    assert not supersched.verify_proof(block, "ideal-1", supersched.solve(block, "ideal-1"))
    uncovered = supersched.certify(block, SAMPLES / "vliw.json")
    assert uncovered.proof is None and "choice of units" in uncovered.no_proof


def test_a_block_leaves_its_latencies_to_each_machine() -> None:
    fields = {"instructions": [{"class": "memory"}, {"class": "integer"}], "edges": [[0, 1]]}
    block = supersched.Block(fields)
    machine = supersched.find_machine(SAMPLES / "dual-issue.json")
    assert supersched.solve(block, "ideal-2").cycles == [1, 2]
    assert supersched.solve(block, machine).cycles == [1, 4]
    assert supersched.solve(block.to_dict(), machine.to_dict()).cycles == [1, 4]
    assert block["edges"] == [[0, 1]]
    assert {key: block[key] for key in block} == dict(block) == block.to_dict()


def test_numpy_values_are_numbers() -> None:
    block = load_then_exit() | {"edges": np.array([[1, 2, 5]]), "frequency": np.float32(2)}
    assert supersched.verify(block, "ideal-1", list(np.array([2, 1, 6]))).cost == 6


def test_dot_is_read_from_text_and_files() -> None:
    text = "digraph { node [class=integer]; a -> b [delay=4] }"
    assert supersched.read_block(text, latency_attribute="delay")["edges"] == [[0, 1, 4]]
    first, second = supersched.read_blocks([SAMPLES / "example.dot", SAMPLES / "example.json"])
    assert supersched.solve(first, MACHINE).cost == supersched.solve(second, MACHINE).cost


def test_the_tradeoff_of_registers_equals_the_programs() -> None:
    path = SAMPLES / "registers.json"
    [expected] = run_program("solve", path, "--machine", MACHINE, "--tradeoff", "int")
    result = supersched.tradeoff(json.loads(path.read_text()), MACHINE, "int")
    steps = [{"registers": step.registers, "cost": step.cost} for step in result.tradeoff]
    assert (steps, result.pressure) == (expected["tradeoff"], expected["pressure"])
    assert result.tradeoff_proved


def test_a_bad_record_names_its_place_and_the_reader_goes_on(tmp_path: Path) -> None:
    path = tmp_path / "blocks.jsonl"
    cyclic = load_then_exit() | {"name": "loop", "edges": [[0, 1], [1, 0]]}
    path.write_text("".join(json.dumps(b) + "\n" for b in (load_then_exit(), cyclic) * 2))
    blocks = supersched.read_blocks(path)
    next(blocks)
    with pytest.raises(InputError) as caught:
        next(blocks)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.block) == (str(path), 2, "loop")
    assert "cycle" in error.reason
    assert str(error) == f'{path}:2: block "loop": {error.reason}'
    assert next(blocks).name == "load"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"instructions": [{"class": "vector"}], "edges": []}, "vector"),
        ({"edges": [[0, 7]]}, "7"),
        ({"edgs": []}, "edgs"),
    ],
)
def test_a_bad_block_is_named(change: dict[str, Any], cause: str) -> None:
    with pytest.raises(InputError, match=cause) as caught:
        supersched.solve(load_then_exit() | change, MACHINE)
    assert (caught.value.block, caught.value.file, caught.value.line) == ("load", None, None)


@pytest.mark.parametrize("value", [{1}, math.nan, "\ud800", b"bytes"])
def test_a_dict_that_is_no_json_is_refused(value: object) -> None:
    with pytest.raises(InputError):
        supersched.Block(load_then_exit() | {"group": value})


@pytest.mark.parametrize(
    "options", [{"time_limit": -1}, {"time_limit": math.nan}, {"work_limit": -1}, {"threads": 0}]
)
def test_a_bad_option_is_named(options: dict[str, Any]) -> None:
    with pytest.raises(InputError, match=next(iter(options))):
        supersched.solve(load_then_exit(), MACHINE, **options)


def test_unknown_names_are_refused() -> None:
    with pytest.raises(InputError, match="realistic-4"):
        supersched.solve(load_then_exit(), "realistic-5")
    with pytest.raises(InputError, match="dhasy"):
        supersched.schedule(load_then_exit(), MACHINE, "hasty")
    with pytest.raises(InputError, match="missing.jsonl"):
        supersched.read_blocks("missing.jsonl")


def test_a_result_draws_itself_and_names_stay_text() -> None:
    block = load_then_exit()
    block["instructions"][0]["op"] = "<b>&"
    result = supersched.solve(block, "ideal-1")
    chart = ElementTree.fromstring(result._repr_svg_() or "")
    assert "<b>&" in "".join(chart.itertext())
    assert "<b>&" in str(result)
    impossible = supersched.solve(block | {"partial": {"cycles": [None, 1, 2]}}, "ideal-1")
    assert impossible._repr_svg_() is None
    assert "infeasible" in str(impossible)


def test_inputs_and_answers_can_be_pickled() -> None:
    block = next(supersched.read_blocks(SAMPLES / "registers.json"))
    for value in (
        block,
        supersched.find_machine(SAMPLES / "vliw.json"),
        supersched.tradeoff(block, MACHINE, "int"),
        supersched.label(block, MACHINE, regret=True),
    ):
        assert pickle.loads(pickle.dumps(value)).to_dict() == value.to_dict()
    verdict = supersched.verify(block, MACHINE, supersched.solve(block, MACHINE).cycles)
    copy = pickle.loads(pickle.dumps(verdict))
    assert (copy.cost, copy.pressure) == (verdict.cost, verdict.pressure)


def test_every_name_is_exported_and_documented() -> None:
    bound = {name for name in vars(supersched._core) if not name.startswith("_")}
    assert bound - set(supersched.__all__) == {"VERSION"}
    assert all(getattr(supersched, name).__doc__ for name in supersched.__all__)
    assert doctest.testmod(supersched).failed == 0


@pytest.mark.parametrize("page", ["python.md", "environment.md"])
def test_the_manuals_code_runs(page: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(ROOT)
    listings = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    assert listings
    exec("\n".join(listings), {})
