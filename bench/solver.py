#!/usr/bin/env python3
"""The solver's figures in docs/performance.md, as Markdown tables. Every result is judged.

Needs the Debian packages time and zstd.

usage: solver.py corpus [ENGINE]        all blocks on all machines at 1 s: proved, time, memory
       solver.py versus PYTHON          400 random blocks beside CP-SAT, which PYTHON can import
       solver.py hard SECONDS [JOBS]    the hard blocks, beside CP-SAT's stored results at 10 s
       solver.py kernels SECONDS        the same for the large kernels, on every machine
       solver.py strong PYTHON          what stays open of both at 10 s, beside CP-SAT's 8 workers
       solver.py model SECONDS          those with Gecode alone, and with its own parts for ours
       solver.py recheck PYTHON MACHINE CP-SAT again on one file of hard blocks, beside ours
       solver.py techniques WORK        the hard blocks and kernels without each technique
       solver.py large                  blocks of 3,000 instructions against their time limits

Two machines run side by side, one on each core, unless JOBS is given.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from measure import PROGRAM, ROOT

sys.path.insert(0, str(ROOT / "bench" / "peer"))

from judge import TOLERANCE, compare, faults, read_reference, unproved  # noqa: E402
from problem import MACHINES, Json, read_lines  # noqa: E402

T = TypeVar("T")
INSTANCES = ROOT / "instances"
REFERENCE = read_reference()
TECHNIQUES = ("dominance", "superiority", "nogoods", "cycle-search", "langevin-cerny",
              "lengthening", "gap-packing", "sharpening", "end-waste", "sections", "guided-search",
              "mirror", "exit-floors", "windows", "repair", "shaking")  # fmt: skip
MODEL_PARTS = ("clause-learning", "conflict-ordering", "hall-intervals", "latency-sweep")


@dataclass
class Run:
    results: list[Json]
    megabytes: float


def run(command: Sequence[object], machine: str, blocks: list[Json]) -> Run:
    """Runs a command with the blocks' file for each None in it; stops at any wrong result."""
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(json.dumps(block) + "\n" for block in blocks)
        file.flush()
        words = [file.name if word is None else str(word) for word in command]
        # GNU time forks the command afresh, so the peak is the command's own.
        done = subprocess.run(["time", "-f", "%M", *words], check=True, capture_output=True)
    results = [json.loads(line) for line in done.stdout.splitlines()]
    if wrong := faults(machine, blocks, results, REFERENCE):
        sys.exit(f"{machine}: {wrong}")
    return Run(results, int(done.stderr.split()[-1]) / 1024)


def solve(machine: str, blocks: list[Json], *options: object) -> Run:
    command = [PROGRAM, "solve", None, "--machine", machine, "--json", *options]
    return run(command if "--jobs" in options else [*command, "--jobs", 1], machine, blocks)


def cpsat(
    python: str, machine: str, blocks: list[Json], seconds: float, workers: int = 1
) -> list[Json]:
    command = [python, ROOT / "bench/peer/cpsat.py", machine, seconds, None, workers]
    return run(command, machine, blocks).results


def on_each_machine(job: Callable[[str], T], at_once: int = 2) -> dict[str, T]:
    machines = sorted(MACHINES, reverse=True)  # The slowest first.
    with ThreadPoolExecutor(at_once) as pool:
        return dict(zip(machines, pool.map(job, machines), strict=True))


def table(heading: str, rows: Iterable[Sequence[object]]) -> None:
    print(f"| {heading} |\n" + "|---" * (heading.count("|") + 1) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def corpus_blocks() -> list[Json]:
    return [
        block for path in sorted((INSTANCES / "corpus").iterdir()) for block in read_lines(path)
    ]


def hard_blocks(machine: str, folder: str = "hard") -> list[Json]:
    return read_lines(INSTANCES / folder / f"{machine}.jsonl.zst")


def large_kernels() -> list[Json]:
    return read_lines(INSTANCES / "large.jsonl.zst")


def seconds_of(results: list[Json]) -> list[float]:
    return [result["seconds"] for result in results]


def mean_gap(results: list[Json]) -> str:
    gaps = [r["cost"] / r["lower_bound"] - 1 for r in results if r["status"] != "optimal"]
    return f"{statistics.mean(gaps):.2%}" if gaps else "-"


def open_blocks(results: Iterable[Json]) -> None:
    table(
        "open block | machine | bound | cost",
        ((r["name"], r["machine"], f"{r['lower_bound']:.3f}", f"{r['cost']:.3f}")
         for r in results if r["status"] != "optimal"),
    )  # fmt: skip


def corpus(engine: str = "auto") -> None:
    blocks = corpus_blocks()

    def row(machine: str, one: Run) -> Sequence[object]:
        seconds, left = seconds_of(one.results), unproved(one.results)
        middles = (statistics.median(seconds), statistics.geometric_mean(seconds))
        searched = [r.get("proved_by") for r in one.results if r.get("proved_by") != "bound"]
        return (machine, left, f"{1 - left / len(blocks):.2%}",
                len(searched), f"{searched.count('gecode') / len(searched):.1%}",
                *(f"{1e6 * middle:.1f} µs" for middle in middles),
                f"{sum(seconds):.1f} s", f"{one.megabytes:.0f} MB")  # fmt: skip

    runs = on_each_machine(lambda machine: solve(machine, blocks, "-t", 1, "--engine", engine))
    table(
        "machine | not proved | proved | need search | closed by Gecode | median | geometric mean"
        " | all blocks | peak memory",
        (row(machine, one) for machine, one in runs.items()),
    )


def versus(python: str) -> None:
    blocks = random.Random(1).sample(corpus_blocks(), 400)
    runs = on_each_machine(
        lambda m: (solve(m, blocks, "--time-limit", 2).results, cpsat(python, m, blocks, 2))
    )

    def row(name: str, pairs: Iterable[tuple[list[Json], list[Json]]]) -> Sequence[object]:
        each = [
            (*compare(ours, theirs), unproved(ours), unproved(theirs)) for ours, theirs in pairs
        ]
        speeds, *counts = zip(*each, strict=True)
        return name, f"{statistics.geometric_mean(speeds):.0f}", *map(sum, counts)

    table(
        "machine | times as fast | better | worse | not proved | CP-SAT not proved",
        [*(row(machine, [pair]) for machine, pair in runs.items()), row("all", runs.values())],
    )


def hard(seconds: str, jobs: str = "1") -> None:
    def one_machine(machine: str) -> Run:
        options = ("--time-limit", seconds, "--jobs", jobs)
        if jobs == "1":
            return solve(machine, hard_blocks(machine), *options)
        alone = [solve(machine, [block], *options) for block in hard_blocks(machine)]
        return Run([one.results[0] for one in alone], max(one.megabytes for one in alone))

    def row(name: str, ours: list[Json], theirs: list[Json], megabytes: float) -> Sequence[object]:
        differences = [a["cost"] - b["cost"] for a, b in zip(ours, theirs, strict=True)]
        return (name, len(ours), unproved(ours), unproved(theirs),
                sum(d < -TOLERANCE for d in differences), sum(d > TOLERANCE for d in differences),
                mean_gap(ours), f"{sum(seconds_of(ours)):.1f} s",
                f"{megabytes:.0f} MB")  # fmt: skip

    runs = on_each_machine(one_machine, 2 if jobs == "1" else 1)
    peer = {machine: hard_blocks(machine, "hard-cpsat") for machine in runs}
    results = [result for one in runs.values() for result in one.results]
    table(
        "machine | blocks | not proved | CP-SAT | better | worse | mean gap | time | peak memory",
        [row(machine, one.results, peer[machine], one.megabytes) for machine, one in runs.items()]
        + [
            row(
                "all",
                results,
                [r for one in peer.values() for r in one],
                max(one.megabytes for one in runs.values()),
            )
        ],
    )
    print()
    open_blocks(results)


def kernels(seconds: str) -> None:
    runs = on_each_machine(lambda m: solve(m, large_kernels(), "--time-limit", seconds))
    results = [result for one in runs.values() for result in one.results]
    worst = max(r["cost"] / r["lower_bound"] - 1 for r in results)
    megabytes = max(one.megabytes for one in runs.values())
    table(
        "blocks | not proved | mean gap | greatest gap | peak memory",
        [(len(results), unproved(results), mean_gap(results), f"{worst:.2%}",
          f"{megabytes:.0f} MB")],
    )  # fmt: skip
    print()
    open_blocks(results)


def strong(python: str) -> None:
    def left_open(machine: str) -> list[tuple[Json, Json]]:
        blocks = hard_blocks(machine) + large_kernels()
        results = solve(machine, blocks, "--time-limit", 10).results
        return [pair for pair in zip(blocks, results, strict=True) if unproved([pair[1]])]

    def row(block: Json, ours: Json) -> Sequence[object]:
        theirs = cpsat(python, ours["machine"], [block], 10, workers=8)[0]
        figures = (r[field] for r in (ours, theirs) for field in ("lower_bound", "cost"))
        return ours["name"], ours["machine"], *(f"{figure:.2f}" for figure in figures)

    pairs = [pair for found in on_each_machine(left_open).values() for pair in found]
    table(
        "open block | machine | bound | cost | CP-SAT's bound | CP-SAT's cost",
        (row(*pair) for pair in pairs),
    )


def model(seconds: str) -> None:
    blocks = {machine: hard_blocks(machine) for machine in MACHINES}

    def row(name: str, *options: str) -> Sequence[object]:
        options = ("--engine", "gecode", "--time-limit", seconds, *options)
        runs = on_each_machine(lambda m: solve(m, blocks[m], *options))
        return name, unproved([result for one in runs.values() for result in one.results])

    variants = [("nothing",), *((name, "--without", name) for name in MODEL_PARTS)]
    table("switched off | not proved", (row(*variant) for variant in variants))


def recheck(python: str, machine: str) -> None:
    blocks = hard_blocks(machine)
    with ThreadPoolExecutor(2) as pool:
        again = pool.submit(cpsat, python, machine, blocks, 10)
        ours = solve(machine, blocks, "--time-limit", 10).results
    runs = {
        "CP-SAT, stored": hard_blocks(machine, "hard-cpsat"),
        "CP-SAT": again.result(),
        "ours": ours,
    }
    table(
        f"{machine}, {len(blocks)} blocks | not proved at 1 s | at 10 s",
        ((name, sum(r["status"] != "optimal" or r["seconds"] > 1 for r in one), unproved(one))
         for name, one in runs.items()),
    )  # fmt: skip


def techniques(work: str) -> None:
    blocks = {machine: hard_blocks(machine) + large_kernels() for machine in MACHINES}

    def row(name: str, *options: str) -> Sequence[object]:
        runs = on_each_machine(lambda m: solve(m, blocks[m], "--work-limit", work, *options))
        results = [result for one in runs.values() for result in one.results]
        gaps = sum(r["cost"] / r["lower_bound"] - 1 for r in results)
        return name, unproved(results), f"{gaps / len(results):.3%}"

    variants = [("nothing",), *((name, "--without", name) for name in TECHNIQUES)]
    table("switched off | not proved | mean gap of all", (row(*variant) for variant in variants))


def joined(blocks: list[Json], size: int, in_series: bool, name: str) -> Json:
    """Real blocks, side by side or each after the last one's end, until there are `size` nodes."""
    instructions: list[Json] = []
    edges: list[list[int]] = []
    for block in blocks:
        start, count = len(instructions), len(block["instructions"])
        if start + count > size:
            continue
        instructions += block["instructions"]
        edges += [[i + start, j + start, *rest] for i, j, *rest in block.get("edges", [])]
        edges += [[start - 1, start + i, 0] for i in range(count) if in_series and start]
    return {"name": name, "instructions": instructions, "edges": edges}


def large() -> None:
    pool = corpus_blocks()
    random.Random(1).shuffle(pool)
    kernels = [block for block in pool if len(block["instructions"]) >= 100]
    blocks = [joined(source, 3000, in_series, f"{kind} {way}")
              for kind, source in (("kernels", kernels + pool), ("small blocks", pool))
              for in_series, way in ((True, "in series"), (False, "side by side"))]  # fmt: skip

    def row(block: Json, limit: float) -> Sequence[object]:
        one = solve("realistic-4", [block], "--time-limit", limit)
        result = one.results[0]
        return (block["name"], sum("exit" in i for i in block["instructions"]), limit,
                f"{result['seconds']:.3f}", mean_gap([result]),
                f"{one.megabytes:.0f} MB")  # fmt: skip

    table(
        "3,000 instructions | exits | limit (s) | took (s) | gap | peak memory",
        (row(block, limit) for block in blocks for limit in (0.1, 1, 10)),
    )


if __name__ == "__main__":
    jobs = (corpus, versus, hard, kernels, strong, model, recheck, techniques, large)
    commands: dict[str, Callable[..., None]] = {job.__name__: job for job in jobs}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
