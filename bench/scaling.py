#!/usr/bin/env python3
"""The time and memory of every command on the corpus, and on ten renamed copies of it.

usage: bench/scaling.py [COMMAND...]   Prints a table for docs/performance.md.

Work limits are small, so that it is the commands that are measured and not the hardest blocks.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from measure import lines_in, measure, write_copies

# B is the blocks, F the functions, M the machine, and N the last block's name. In this order, each
# finds the files that it reads.
CALLS = [
    "solve B M --work-limit 1000 --json",
    "solve B M --work-limit 1000 --output saved.jsonl",
    "solve B M --work-limit 1000 --output saved.jsonl --resume",
    "verify B M --results saved.jsonl",
    "merge saved.jsonl",
    "certify B M --work-limit 1000 --json",
    "bound B M --json",
    "schedule B M --heuristic dhasy --json",
    "label B M --work-limit 300 --json",
    "compare B M --work-limit 300 --heuristic dhasy g-star --html page.html",
    "study B M --work-limit 100 --heuristic dhasy --trials 1 --policy 25",
    "train B M --work-limit 100 --beam-width 1 --max-features 3 --output tree.json",
    "tune B M --population 10 --generations 10 --output tuned.json",
    "regions F M --kind superblock",
    "show B --name N",
    "convert B",
    "convert B --to dot",
]
SCALES = (1, 10)


def measure_calls(calls: list[str], scale: int) -> list[str]:
    blocks, functions = lines_in("corpus"), lines_in("functions")
    meanings = {
        "B": str(write_copies(Path("blocks.jsonl"), blocks, scale * len(blocks))),
        "F": str(write_copies(Path("functions.jsonl"), functions, scale * len(functions))),
        "M": "--machine=realistic-4",
        "N": (f"{scale - 1}/" if scale > 1 else "") + json.loads(blocks[-1])["name"],
    }
    usages = (measure(*(meanings.get(word, word) for word in call.split())) for call in calls)
    return [f"{usage.seconds:.2f} | {usage.megabytes:.0f}" for usage in usages]


def main() -> None:
    wanted = set(sys.argv[1:])
    if wanted & {"verify", "merge"}:
        wanted.add("solve")
    calls = [call for call in CALLS if not wanted or call.split()[0] in wanted]
    columns = []
    for scale in SCALES:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            columns.append(measure_calls(calls, scale))
    print("| command |", *(f"{scale}x: s | MB |" for scale in SCALES))
    print("|---|" + "---:|---:|" * len(SCALES))
    for call, *cells in zip(calls, *columns, strict=True):
        shown = " ".join(word for word in call.split() if word not in ("B", "F", "M"))
        print(f"| `{shown}` |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
