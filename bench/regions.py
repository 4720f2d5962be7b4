#!/usr/bin/env python3
"""Forms, list-schedules and solves the regions of the corpus's functions.

usage: bench/regions.py [times] [proofs] [reports]   Prints the tables of docs/regions.md.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("SUPERSCHED", str(ROOT / "build/supersched"))
FUNCTIONS = str(ROOT / "instances/functions")
KINDS = ["basic-block", "linear", "superblock", "treegion", "treegion --max-growth 2"]
REPEATS = 3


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


if __name__ == "__main__":
    parts = {"times": times, "proofs": proofs, "reports": reports}
    for part in sys.argv[1:] or parts:
        parts[part]()
