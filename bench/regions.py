#!/usr/bin/env python3
"""Forms, list-schedules and solves the regions of the corpus's functions.

usage: bench/regions.py [times] [proofs] [reports] [weights]   Prints the tables of docs/regions.md.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import PROGRAM, ROOT

FUNCTIONS = str(ROOT / "instances/functions")
KINDS = ["basic-block", "linear", "superblock", "treegion", "treegion --max-growth 2",
         "dominator-path"]  # fmt: skip
REPEATS = 3
SCOPES = {"local": "basic-block", "global": "dominator-path"}
TUNED_MACHINES = ["realistic-2", "realistic-4", "eight-cons"]
SEEDS = range(1, 6)
LEFT_OUT = ["jpeg", "zlib"]
TUNING_BLOCKS = 1000
FEWEST_INSTRUCTIONS = 10


def run(command: str, source: str, machine: str, text: bytes = b"") -> bytes:
    name, *options = command.split()
    call = [PROGRAM, name, source, "--machine", machine, *options]
    return subprocess.run(call, input=text, stdout=subprocess.PIPE, check=True).stdout


def form_and_schedule(kind: str) -> tuple[float, float, int]:
    start = time.perf_counter()
    blocks = run(f"regions --kind {kind} --jobs 1", FUNCTIONS, "eight-cons")
    formed = time.perf_counter()
    run("schedule --heuristic treegion --jobs 1 --json", "-", "eight-cons", blocks)
    return formed - start, time.perf_counter() - formed, blocks.count(b"\n")


def times() -> None:
    print("| kind | regions | formed | list-scheduled |\n|---|---|---|---|")
    for kind in KINDS:
        forming, scheduling, regions = min(form_and_schedule(kind) for _ in range(REPEATS))
        print(f"| `{kind}` | {regions:,} | {forming:.2f} s | {scheduling:.2f} s |")


def proofs() -> None:
    print("| machine | treegions | within 1 ms | 10 ms | 1 s | left open |")
    print("|---|---|---|---|---|---|")
    for machine in ["eight-cons", "eight-aggr"]:
        blocks = run("regions --kind treegion", FUNCTIONS, machine)
        lines = run("solve --time-limit 1 --jobs 2 --json", "-", machine, blocks).splitlines()
        proved = [r["seconds"] for r in map(json.loads, lines) if r["status"] == "optimal"]
        shares = [sum(s <= limit for s in proved) / len(lines) for limit in (0.001, 0.01, 1)]
        cells = " | ".join(f"{share:.2%}" for share in shares)
        print(f"| `{machine}` | {len(lines):,} | {cells} | {len(lines) - len(proved)} |")


def reports() -> None:
    for machine in ["eight-cons", "eight-aggr"]:
        print(run("regions --report --work-limit 50000", FUNCTIONS, machine).decode())


def tuning_blocks(kind: str, machine: str) -> list[bytes]:
    """The regions that ran, and are large enough for a priority to matter."""
    lines = run(f"regions --kind {kind} --jobs 1", FUNCTIONS, machine).splitlines(keepends=True)
    blocks = zip(lines, map(json.loads, lines), strict=True)
    return [
        line
        for line, block in blocks
        if block.get("frequency", 1) > 0 and len(block["instructions"]) >= FEWEST_INSTRUCTIONS
    ]


def total_cost(command: str, machine: str, blocks: bytes) -> float:
    lines = run(f"{command} --json --jobs 1", "-", machine, blocks).splitlines()
    return sum(float(json.loads(line)["cost"]) for line in lines)


def tune(blocks: list[bytes], machine: str, seed: int, path: Path) -> Path:
    options = f"--seed {seed} --max-blocks {TUNING_BLOCKS} --leave-out {' '.join(LEFT_OUT)}"
    run(f"tune {options} --jobs 1 --output {path}", "-", machine, b"".join(blocks))
    return path


def print_weights(models: dict[str, list[Path]]) -> None:
    tuned = [[json.loads(p.read_text())["polynomial"] for p in paths] for paths in models.values()]
    print("| term |", " | ".join(models), "|")
    for term in tuned[0][0]:
        columns = [[each[term] for each in scope] for scope in tuned]
        cells = (f"{statistics.mean(c):.0f} ± {statistics.stdev(c):.0f}" for c in columns)
        print(f"| `{term}` |", " | ".join(cells), "|")


def weights() -> None:
    """Tunes for each scope, and tries each scope's weights on both, on the programs left out."""
    for machine in TUNED_MACHINES:
        blocks = {scope: tuning_blocks(kind, machine) for scope, kind in SCOPES.items()}
        with tempfile.TemporaryDirectory() as folder:
            models = {
                scope: [tune(lines, machine, k, Path(folder, f"{scope}{k}.json")) for k in SEEDS]
                for scope, lines in blocks.items()
            }
            print(f"{machine}: each weight's mean and standard deviation over the seeds")
            print_weights(models)
            print(f"{machine}: cost above the solver's, least to most over the seeds")
            for scope, lines in blocks.items():
                kept = [line for line in lines if json.loads(line)["group"] in LEFT_OUT]
                text = b"".join(kept)
                best = total_cost("solve --work-limit 5000", machine, text)
                rivals = {**models, "dhasy": [Path("dhasy")]}
                for name, paths in rivals.items():
                    costs = [total_cost(f"schedule --heuristic {p}", machine, text) for p in paths]
                    least, most = min(costs) / best - 1, max(costs) / best - 1
                    mean = statistics.mean(costs) / best - 1
                    cells = f"{mean:.2%} | {least:.2%} to {most:.2%}"
                    print(f"| {len(kept)} {scope} regions | {name} | {cells} |", flush=True)


if __name__ == "__main__":
    parts = {"times": times, "proofs": proofs, "reports": reports, "weights": weights}
    for part in sys.argv[1:] or parts:
        parts[part]()
