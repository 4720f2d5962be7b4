"""The figures of docs/learning.md. Each program is scheduled by a model that never saw it.

usage: learning.py trees      train's tree on the ideal machines, as in the thesis
       learning.py tune       tune's polynomial on realistic-4, for the first fold
       learning.py train      makes heuristics/learned/learned.json again; then rebuild
       learning.py design     learned on the programs that guided its design
       learning.py test       learned on the programs that are kept for its final figures
       learning.py time       learned's time beside DHASY's, on those and on the corpus

Models, and the programs that corpus.py builds, are kept in build/learning and reused.
"""

import json
import random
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
# `learned` is trained on these and on instances/corpus.
TRAINING = ("bearssl", "brotli", "byacc", "cjson", "fairymax", "gif", "jbig", "lmdb", "lzo", "md4c",
            "opus", "pcre2", "picosat", "qrencode", "zopfli")  # fmt: skip
DESIGN = ("argon2", "cminpack", "deflate", "duktape", "expat", "png", "shine", "wavpack")
# Nothing may be chosen by its result on these.
TEST = ("lz4", "mbedtls", "mujs", "qhull", "speex", "tommath", "webp", "yaml")
LEARNED = ROOT / "heuristics/learned/learned.json"
RESAMPLES = 10_000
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

    MODELS.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor() as pool:
        return list(pool.map(learn_one, folds))


@cache
def best_costs(machine: str, *paths: Path) -> list[float]:
    solved = results("solve", *paths, "-m", machine, "--work-limit", "50000")
    return [line["cost"] for line in solved]


def count_misses(machine: str, heuristic: str | Path, *paths: Path) -> int:
    """The schedules that cost more than the solver's."""
    lines = results("schedule", *paths, "-m", machine, "--heuristic", heuristic)
    costs = zip(lines, best_costs(machine, *paths), strict=True)
    return sum(line["cost"] > best + 1e-9 for line, best in costs)


def misses(folder: str, machine: str, heuristics: str | Sequence[str]) -> list[int]:
    """Gives a count for each fold."""
    each = [heuristics] * len(FOLDS) if isinstance(heuristics, str) else heuristics
    pairs = zip(FOLDS, each, strict=False)
    return [count_misses(machine, heuristic, *files(folder, fold)) for fold, heuristic in pairs]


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


def tune() -> None:
    models = learn("polynomial", "corpus", ["realistic-4"], "tune", folds=FOLDS[:1])
    for heuristic in ("critical-path", "dhasy", *models):
        row(Path(heuristic).stem, *misses("corpus", "realistic-4", [heuristic]))


def programs(names: Sequence[str]) -> list[Path]:
    paths = [MODELS / "corpus" / f"{name}.jsonl" for name in names]
    if missing := [path.stem for path in paths if not path.exists()]:
        call = [sys.executable, str(ROOT / "bench/corpus.py"), str(MODELS), "--like-instances"]
        subprocess.run([*call, "--package", *missing], check=True)
    return paths


def train() -> None:
    paths = sorted([*programs(TRAINING), *(INSTANCES / "corpus").iterdir()], key=lambda p: p.name)
    options = ["--model", "network", "--rounds", "28", "--max-blocks", "100000"]
    subprocess.run(
        [PROGRAM, "train", *paths, *options, "-o", LEARNED, "--machine", *REALISTIC], check=True
    )


def interval(ours: list[int], theirs: list[int]) -> str:
    """Gives the middle 95% of the figure, over random draws of as many programs."""
    rng = random.Random(1)
    draws = (rng.choices(range(len(ours)), k=len(ours)) for _ in range(RESAMPLES))
    sums = [(sum(ours[k] for k in draw), sum(theirs[k] for k in draw)) for draw in draws]
    sums.sort(key=lambda pair: -pair[0] / pair[1])
    return f"{fewer(*sums[RESAMPLES // 40])} to {fewer(*sums[-RESAMPLES // 40])}"


def judge(names: Sequence[str]) -> None:
    paths = programs(names)
    model = json.loads(LEARNED.read_text())
    model["network"]["retries"] = 0
    one_pass = MODELS / "one-pass.json"
    one_pass.write_text(json.dumps(model))
    row("machine", "dhasy", "balance", "one pass", "fewer", "learned", "fewer", "interval", *names)
    for machine in REALISTIC:
        dhasy, balance, once, ours = (
            [count_misses(machine, heuristic, path) for path in paths]
            for heuristic in ("dhasy", "balance", str(one_pass), "learned")
        )
        cells = [sum(dhasy), sum(balance), sum(once), fewer(sum(once), sum(balance)), sum(ours)]
        each = (f"{a}/{b}" for a, b in zip(ours, balance, strict=True))
        row(machine, *cells, fewer(sum(ours), sum(balance)), interval(ours, balance), *each)


def design() -> None:
    judge(DESIGN)


def test() -> None:
    judge(TEST)


def milliseconds(paths: list[Path], machine: str, heuristic: str) -> float:
    lines = results("schedule", *paths, "-m", machine, "--heuristic", heuristic, "--jobs", "1")
    return 1000 * sum(float(line["seconds"]) for line in lines)


def time() -> None:
    row("blocks", "machine", "dhasy, ms", "learned, ms", "ratio")
    for name, paths in (("test", programs(TEST)), ("corpus", [INSTANCES / "corpus"])):
        for machine in REALISTIC:
            runs = [
                [milliseconds(paths, machine, heuristic) for heuristic in ("dhasy", "learned")]
                for _ in range(TIMED_RUNS)
            ]
            dhasy, learned = map(min, zip(*runs, strict=True))
            row(name, machine, f"{dhasy:.0f}", f"{learned:.0f}", f"{learned / dhasy:.1f}x")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (trees, tune, train, design, test, time)}
    if len(sys.argv) != 2 or sys.argv[1] not in parts:
        raise SystemExit(__doc__)
    parts[sys.argv[1]]()
