"""The tests' inputs, and the program against which they hold the package."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import supersched

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "instances/samples"
ZLIB = SAMPLES / "zlib.jsonl"
MACHINE = "realistic-2"


def load_then_exit() -> dict[str, Any]:
    """On one issue slot it costs 4 if the load goes first, and 5 in source order."""
    return {
        "name": "load",
        "instructions": [
            {"class": "integer"},
            {"class": "memory", "latency": 3},
            {"class": "branch", "exit": 1},
        ],
        "edges": [[1, 2]],
    }


def hard_block() -> supersched.Block:
    """The solver cannot prove it soon on realistic-4."""
    blocks = supersched.read_blocks(ROOT / "instances/hard/realistic-4.jsonl.zst")
    by_size = sorted(blocks, key=lambda block: -block.size)
    return next(
        block
        for block in by_size
        if supersched.solve(block, "realistic-4", work_limit=200_000).status == "feasible"
    )


def run_program(*arguments: str | Path) -> list[Any]:
    program = os.environ.get("SUPERSCHED", ROOT / "build/supersched")
    output = subprocess.check_output([program, *arguments, "--json", "--jobs", "1"], text=True)
    return [json.loads(line) for line in output.splitlines()]
