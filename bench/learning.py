"""The figures of docs/learning.md. Each program is scheduled by a model that never saw it.

usage: learning.py trees      train's tree on the ideal machines, as in the thesis
       learning.py network    learned's network on the realistic machines
       learning.py tune       tune's polynomial on realistic-4, for the first fold
       learning.py time       learned's time beside DHASY's

Models are kept in build/learning, and reused if they are there.
"""

import json
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

from measure import PROGRAM, ROOT

FOLDS = (("lua", "kissfft"), ("jpeg", "zlib"), ("bzip2", "gsm", "sodium", "stbimage"))
IDEAL = ("ideal-1", "ideal-2", "ideal-4", "ideal-6")
REALISTIC = ("realistic-1", "realistic-2", "realistic-4", "realistic-6")
HAND_MADE = ("critical-path", "dhasy", "g-star", "speculative-hedge", "successive-retirement",
             "balance")  # fmt: skip
MODELS = ROOT / "build/learning"
INSTANCES = ROOT / "instances"
TIMED_RUNS = 5
Folds = Sequence[Sequence[str]]


def results(*arguments: str | Path) -> list[dict[str, Any]]:
    out = subprocess.check_output([PROGRAM, *arguments, "--json"], text=True)
    return [json.loads(line) for line in out.splitlines()]


def files(folder: str, fold: Sequence[str]) -> list[Path]:
    return [INSTANCES / folder / f"{group}.jsonl.zst" for group in fold]


def learn(
    name: str, folder: str, machines: Sequence[str], *command: str, folds: Folds = FOLDS
) -> list[str]:
    """A model for each fold, which leaves that fold out."""

    def learn_one(fold: Sequence[str]) -> str:
        path = MODELS / f"{name}-without-{fold[0]}.json"
        if not path.exists():
            call = [PROGRAM, *command, str(INSTANCES / folder), "--machine", *machines]
            call += ["--leave-out", *fold, "--output", str(path)]
            path.with_suffix(".txt").write_text(subprocess.check_output(call, text=True))
        return str(path)

    MODELS.mkdir(exist_ok=True)
    with ThreadPoolExecutor() as pool:
        return list(pool.map(learn_one, folds))


@cache
def best_costs(folder: str, fold: Sequence[str], machine: str) -> list[float]:
    solved = results("solve", *files(folder, fold), "-m", machine, "--work-limit", "50000")
    return [line["cost"] for line in solved]


def misses(folder: str, machine: str, heuristics: str | Sequence[str]) -> list[int]:
    """For each fold, the schedules that cost more than the solver's."""
    each = [heuristics] * len(FOLDS) if isinstance(heuristics, str) else heuristics
    counts = []
    for fold, heuristic in zip(FOLDS, each, strict=False):
        lines = results("schedule", *files(folder, fold), "-m", machine, "--heuristic", heuristic)
        costs = zip(lines, best_costs(folder, fold, machine), strict=True)
        counts.append(sum(line["cost"] > best + 1e-9 for line, best in costs))
    return counts


def fewer(ours: int, theirs: int) -> str:
    return f"{100 * (1 - ours / theirs):.0f}%"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def trees() -> None:
    for folder, rival, published in (
        ("corpus", "dhasy", "russell-superblock"),
        ("basic-blocks", "critical-path", "russell-basic-block"),
    ):
        row(folder, rival, published, "train", "fewer")
        for machine in IDEAL:
            models = learn(f"tree-{folder}-{machine}", folder, [machine], "train")
            counts = [sum(misses(folder, machine, h)) for h in (rival, published, models)]
            row(machine, *counts, fewer(counts[2], counts[0]))


def network() -> None:
    models = learn("network", "corpus", REALISTIC, "train", "--model", "network")
    row("machine", "dhasy", "best hand-made", "left out", "fewer", "by fold", "learned")
    for machine in REALISTIC:
        hand_made = {h: misses("corpus", machine, h) for h in HAND_MADE}
        name, best = min(hand_made.items(), key=lambda item: sum(item[1]))
        ours = misses("corpus", machine, models)
        by_fold = ", ".join(map(fewer, ours, best))
        built_in = sum(misses("corpus", machine, "learned"))
        cells = [sum(hand_made["dhasy"]), f"{sum(best)} ({name})", sum(ours)]
        row(machine, *cells, fewer(sum(ours), sum(best)), by_fold, built_in)


def tune() -> None:
    models = learn("polynomial", "corpus", ["realistic-4"], "tune", folds=FOLDS[:1])
    for heuristic in ("critical-path", "dhasy", *models):
        row(Path(heuristic).stem, *misses("corpus", "realistic-4", [heuristic]))


def corpus_milliseconds(machine: str, heuristic: str) -> float:
    call = ["schedule", str(INSTANCES / "corpus"), "-m", machine, "--heuristic", heuristic]
    runs = (results(*call, "--jobs", "1") for _ in range(TIMED_RUNS))
    return 1000 * min(sum(float(line["seconds"]) for line in lines) for lines in runs)


def time() -> None:
    row("machine", "dhasy, ms", "learned, ms", "ratio")
    for machine in REALISTIC:
        dhasy, learned = (corpus_milliseconds(machine, h) for h in ("dhasy", "learned"))
        row(machine, f"{dhasy:.0f}", f"{learned:.0f}", f"{learned / dhasy:.1f}x")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (trees, network, tune, time)}
    if len(sys.argv) != 2 or sys.argv[1] not in parts:
        raise SystemExit(__doc__)
    parts[sys.argv[1]]()
