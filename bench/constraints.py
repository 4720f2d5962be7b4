#!/usr/bin/env python3
"""The figures of docs/constraints.md, on the executed superblocks of instances/functions.

Every result is judged. A setting is one of SETTINGS; all of them run if none is named.

usage: constraints.py proved [SETTING...]   every block at 1 s
       constraints.py versus [SETTING...]   a sample beside CP-SAT, which this Python must import
       constraints.py heuristics            list heuristics with and without the limit
       constraints.py registers             what each register fewer costs
"""

import json
import math
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator

from measure import PROGRAM, ROOT

from solver import table

sys.path.insert(0, str(ROOT / "bench" / "peer"))

from judge import fault  # noqa: E402
from problem import Json, Problem, machine_named  # noqa: E402

Case = tuple[Json, Json]  # A block and its machine.
REALISTIC = machine_named("realistic-4")
VLIW = machine_named(str(ROOT / "instances/samples/vliw.json"))
SAMPLE = 300
REPEATABLE = ("--work-limit", "30000")
SIZES = ((1, 20), (21, 50), (51, 100), (101, math.inf))


def executed_superblocks() -> list[Json]:
    call = [PROGRAM, "regions", str(ROOT / "instances/functions"), "--kind", "superblock"]
    out = subprocess.check_output([*call, "--machine", "realistic-4"], text=True)
    return [block for block in map(json.loads, out.splitlines()) if block["frequency"] > 0]


def source_peak(block: Json) -> dict[str, int]:
    """The pressure of the instructions as they are listed, one to a cycle."""
    return Problem(block, REALISTIC).pressure(range(1, len(block["instructions"]) + 1))


def capped(block: Json, machine: Json) -> Case:
    return block, {**machine, "registers": source_peak(block)}


def with_blocking_multipliers(block: Json) -> Case:
    """Each of two slots has a multiplier of its own, so the reservations only relax the choice."""
    options = [{"slot1": 1, "multiplier": 3}, {"slot2": 3}]
    return block, {**VLIW, "classes": {**VLIW["classes"], "complex": {"options": options}}}


def with_short_lived_loads(block: Json) -> Case:
    """A loaded value that one instruction reads may wait for it for only two cycles."""
    code = block["instructions"]
    reads = {
        (v["def"], v["uses"][0])
        for v in block.get("values", [])
        if "def" in v and code[v["def"]].get("class") == "memory" and len(v.get("uses", [])) == 1
    }
    edges = [[*e, e[2] + 2] if (e[0], e[1]) in reads else e for e in block["edges"]]
    return {**block, "edges": edges}, REALISTIC


SETTINGS: dict[str, Callable[[Json], Case]] = {
    "registers": lambda block: capped(block, REALISTIC),
    "vliw": lambda block: (block, VLIW),
    "vliw-registers": lambda block: capped(block, VLIW),
    "long-options": with_blocking_multipliers,
    "delays": with_short_lived_loads,
}


def judge(case: Case, result: Json, other: Json | None = None) -> None:
    """Stops unless the result is valid, and agrees with what the other has found and proved."""
    known = other or {}
    bound = math.inf if known.get("status") == "infeasible" else known.get("lower_bound", 0)
    if wrong := fault(Problem(*case), result, (bound, known.get("cost", math.inf))):
        sys.exit(f"{case[0]['name']}: {wrong}")


def run(cases: list[Case], *command: str) -> list[Json]:
    """Runs the command once for each distinct machine, on one core."""
    by_machine = defaultdict(list)
    for k, (_, machine) in enumerate(cases):
        by_machine[json.dumps(machine)].append(k)
    results: dict[int, Json] = {}
    for text, members in by_machine.items():
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            print(text, file=file, flush=True)
            call = [PROGRAM, *command, "-", "--machine", file.name, "--json", "--jobs", "1"]
            blocks = "".join(json.dumps(cases[k][0]) + "\n" for k in members)
            out = subprocess.check_output(call, input=blocks, text=True)
        results.update(zip(members, map(json.loads, out.splitlines()), strict=True))
    for k, case in enumerate(cases):
        judge(case, results[k])
    return [results[k] for k in range(len(cases))]


def solve(cases: list[Case]) -> list[Json]:
    return run(cases, "solve", "--time-limit", "1")


def is_proved(result: Json) -> bool:
    return result["status"] in ("optimal", "infeasible")


def proved(*settings: str) -> None:
    blocks = executed_superblocks()

    def row(setting: str) -> list[object]:
        results = solve([SETTINGS[setting](block) for block in blocks])
        seconds = [r["seconds"] for r in results]
        open_sizes = [
            len(b["instructions"]) for b, r in zip(blocks, results, strict=True) if not is_proved(r)
        ]
        gaps = [r["cost"] / r["lower_bound"] - 1 for r in results if r["status"] == "feasible"]
        return [
            setting,
            len(blocks),
            f"{1 - len(open_sizes) / len(blocks):.2%}",
            sum(r["status"] == "infeasible" for r in results),
            " / ".join(str(sum(a <= size <= b for size in open_sizes)) for a, b in SIZES),
            f"{statistics.mean(gaps):.1%}" if gaps else "-",
            f"{statistics.median(seconds) * 1e6:.0f} µs",
            f"{sum(seconds):.1f} s",
        ]

    heading = "setting | blocks | proved | infeasible | open, by size | their gap | median | total"
    table(heading, map(row, settings or SETTINGS))


def versus(*settings: str) -> None:
    import cpsat  # noqa: PLC0415

    blocks = random.Random(1).sample(executed_superblocks(), SAMPLE)

    def row(setting: str) -> list[object]:
        cases = [SETTINGS[setting](block) for block in blocks]
        ours = solve(cases)
        theirs = [cpsat.solve(Problem(*case), 1) for case in cases]
        for case, one, other in zip(cases, ours, theirs, strict=True):
            judge(case, one, other)
            judge(case, other, one)
        ratios = [b["seconds"] / a["seconds"] for a, b in zip(ours, theirs, strict=True)]
        counts = [sum(map(is_proved, results)) for results in (ours, theirs)]
        return [setting, *counts, f"{statistics.geometric_mean(ratios):.0f}x"]

    table("setting | proved | by CP-SAT | speed", map(row, settings or SETTINGS))


def cycles_in(cases: list[Case], results: list[Json]) -> float:
    return math.fsum(b["frequency"] * r["cost"] for (b, _), r in zip(cases, results, strict=True))


def heuristics() -> None:
    blocks = executed_superblocks()
    free = [(block, REALISTIC) for block in blocks]
    limited = [capped(block, REALISTIC) for block in blocks]
    least = cycles_in(free, run(free, "solve", *REPEATABLE))

    def row(name: str, *command: str) -> Iterator[object]:
        yield name
        for cases in (free, limited):
            results = run(cases, *command)
            yield f"{cycles_in(cases, results) / least - 1:.2%}"
            if cases is free:
                over = [
                    any(r["pressure"][file] > peak for file, peak in machine["registers"].items())
                    for r, (_, machine) in zip(results, limited, strict=True)
                ]
                yield f"{statistics.mean(over):.1%}"

    names = ("dhasy", "learned", "pressure")
    rows = [list(row(name, "schedule", "--heuristic", name)) for name in names]
    rows.append(list(row("exact", "solve", *REPEATABLE)))
    table("scheduler | extra cycles | blocks over the peak | extra cycles under the limit", rows)


def registers() -> None:
    blocks = [
        b for b in executed_superblocks() if any(v["file"] == "int" for v in b.get("values", []))
    ]
    cases = [(block, REALISTIC) for block in blocks]
    results = run(cases, "solve", "--tradeoff", "int", *REPEATABLE)

    def row(is_exact: bool, fewer: int) -> list[object]:
        curves = [
            [step["cost"] for step in reversed(r["tradeoff"])]
            for r in results
            if r["tradeoff_proved"] == is_exact
        ]
        able = [costs for costs in curves if len(costs) > fewer]
        step = statistics.mean(costs[fewer] - costs[fewer - 1] for costs in able)
        rise = statistics.mean(costs[fewer] / costs[0] - 1 for costs in able)
        kind = f"{len(curves)} {'proved' if is_exact else 'open'}"
        return [kind, fewer, len(able), f"{step:.1f}", f"{rise:.1%}"]

    heading = "lists | registers fewer | blocks that can | cycles for the last | cost added"
    table(heading, [row(is_exact, fewer) for is_exact in (True, False) for fewer in (1, 2, 3)])


if __name__ == "__main__":
    jobs: dict[str, Callable[..., None]] = {
        job.__name__: job for job in (proved, versus, heuristics, registers)
    }
    if len(sys.argv) < 2 or sys.argv[1] not in jobs:
        sys.exit(__doc__)
    jobs[sys.argv[1]](*sys.argv[2:])
