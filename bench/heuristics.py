#!/usr/bin/env python3
"""Times each heuristic on the corpus, and on generated blocks of 300 and 3,000 instructions.

usage: bench/heuristics.py [HEURISTIC...]   Prints the table of docs/findings.md.
"""

import json
import random
import statistics
import subprocess
import sys

from measure import PROGRAM, ROOT, measure

REPEATS = 3
SEARCHES = ("annealing", "sweany-beaty")
# How far back an instruction's inputs lie (None: anywhere), and the instructions for each exit.
SHAPES = {"deep": (8, 12), "wide": (None, 12), "one exit": (40, 10**9)}
KINDS = [("integer", 1)] * 5 + [("memory", 3)] * 3 + [("float", 4), ("complex", 4)]


def generated_block(size: int, reach: int | None, exit_every: int, seed: int) -> str:
    rng = random.Random(seed)
    instructions: list[dict[str, object]] = []
    edges = []
    for i in range(size):
        if (i + 1) % exit_every == 0 or i == size - 1:
            instructions.append({"class": "branch", "exit": rng.randint(1, 100)})
        else:
            kind, latency = rng.choice(KINDS)
            serializing = rng.random() < 0.05
            instructions.append({"class": kind, "latency": latency, "serializing": serializing})
        sources = range(max(0, i - (reach or i)), i)
        edges += [[j, i] for j in rng.sample(sources, min(len(sources), rng.randint(0, 3)))]
    return json.dumps({"instructions": instructions, "edges": edges}) + "\n"


def schedule_call(heuristic: str, source: str) -> list[str]:
    options = ["--machine", "realistic-4", "--jobs", "1", "--json"]
    return ["schedule", source, "--heuristic", heuristic, *options]


def corpus_seconds(heuristic: str) -> float:
    return measure(*schedule_call(heuristic, str(ROOT / "instances/corpus")), cores="0").seconds


def block_seconds(heuristic: str, size: int, shape: str) -> float:
    blocks = "".join(generated_block(size, *SHAPES[shape], seed) for seed in range(REPEATS))
    call = [PROGRAM, *schedule_call(heuristic, "-")]
    out = subprocess.check_output(call, input=blocks, text=True)
    return statistics.median(float(json.loads(line)["seconds"]) for line in out.splitlines())


def row(heuristic: str) -> str:
    cells = [f"`{heuristic}`"]
    if heuristic in SEARCHES:  # Its time on the corpus is whatever its limit allows.
        cells.append("")
    else:
        cells.append(f"{min(corpus_seconds(heuristic) for _ in range(REPEATS)):.2f}")
    for shape in SHAPES:
        small, large = (block_seconds(heuristic, size, shape) for size in (300, 3000))
        cells.append(f"{1000 * large:.1f} ({large / small:.0f}x)")
    return f"| {' | '.join(cells)} |"


def main() -> None:
    listed = subprocess.check_output([PROGRAM, "list", "--json"], text=True).splitlines()
    names = [entry["name"] for entry in map(json.loads, listed) if entry["kind"] == "heuristic"]
    print(f"| heuristic | corpus, s | {' | '.join(f'{shape}, ms' for shape in SHAPES)} |")
    print("|---" + "|--:" * (1 + len(SHAPES)) + "|")
    for name in sys.argv[1:] or names:
        print(row(name), flush=True)


if __name__ == "__main__":
    main()
