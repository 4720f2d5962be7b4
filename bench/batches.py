#!/usr/bin/env python3
"""The figures of docs/batches.md.

usage: bench/batches.py [cores] [memory] [kills]
"""

import json
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import PROGRAM, ROOT, lines_in, measure, write_copies

SOLVE = ["solve", "--machine", "realistic-4", "--json"]
KILLS = 100


def tiny_blocks(folder: Path, count: int) -> Path:
    tiny = [line for line in lines_in("corpus") if line.count('"class"') <= 10]
    return write_copies(folder / "tiny.jsonl", tiny, count)


def cores(folder: Path) -> None:
    print("| blocks | one core | one job, two cores | two jobs | gain |\n|---|---:|---:|---:|---:|")
    for title, blocks in (
        ("500,000 tiny", tiny_blocks(folder, 500_000)),
        ("hard", ROOT / "instances/hard/realistic-4.jsonl.zst"),
    ):
        call = [*SOLVE, str(blocks), "--work-limit", "50000", "--jobs"]
        alone, one, two = (
            min(measure(*call, jobs, cores=allowed) for _ in range(3)).seconds
            for jobs, allowed in (("1", "0"), ("1", "0,1"), ("2", "0,1"))
        )
        gain = f"{alone / two:.2f}x, {one / two:.2f}x"
        print(f"| {title} | {alone:.2f} s | {one:.2f} s | {two:.2f} s | {gain} |")


def memory(folder: Path) -> None:
    print("| tiny blocks | `--json` | `--output` | `--resume` |\n|---:|---:|---:|---:|")
    for count in (10_000, 1_000_000):
        call = [*SOLVE, str(tiny_blocks(folder, count))]
        saving = ["--output", str(folder / f"{count}.out")]
        usages = [measure(*call, *more) for more in ([], saving, [*saving, "--resume"])]
        print(f"| {count:,} |", *(f"{u.seconds:.2f} s, {u.megabytes:.0f} MB |" for u in usages))


def without_times(path: Path) -> list[dict[str, object]]:
    return [{**json.loads(line), "seconds": 0} for line in path.read_text().splitlines()]


def settled_lines(path: Path) -> set[str]:
    lines = path.read_text().splitlines() if path.exists() else []
    return {line for line in lines if line.endswith("}}") and '"optimal"' in line}


def kills(folder: Path) -> None:
    """Kills batches at random moments, and resumes each until it ends."""
    rng = random.Random(1)
    clean, killed = folder / "clean.out", folder / "killed.out"
    call = [*SOLVE, str(ROOT / "instances/corpus"), "--work-limit", "10000", "--resume", "--output"]
    seconds = measure(*call, clean).seconds
    expected = without_times(clean)
    sent = batches = 0
    finished: set[str] = set()
    while sent < KILLS or killed.exists():
        batch = subprocess.Popen(
            [PROGRAM, *call, killed], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        if sent < KILLS:
            time.sleep(rng.uniform(0, seconds / 5))
            batch.send_signal(rng.choice([signal.SIGKILL, signal.SIGTERM, signal.SIGINT]))
        status = batch.wait()
        before, finished = finished, settled_lines(killed)
        if status > 0 or not before <= finished:
            raise SystemExit(f"status {status}; {len(before - finished)} lines lost or redone")
        if status < 0:
            sent += 1
            continue
        if without_times(killed) != expected:
            raise SystemExit("the results differ from a clean run's")
        batches += 1
        finished = set()
        killed.unlink()
    print(f"{sent} kills of {batches} batches: the results are those of a clean run")


if __name__ == "__main__":
    for part in (cores, memory, kills):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
