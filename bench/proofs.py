#!/usr/bin/env python3
"""The figures of docs/proofs.md: the corpus, certified at 1 s a block and verified, on one core.

Needs the Debian packages time and zstd.

usage: proofs.py [MACHINE...]     all eight by default
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import PROGRAM, ROOT, lines_in, measure

from solver import REFERENCE, table

sys.path.insert(0, str(ROOT / "bench" / "peer"))

from judge import faults  # noqa: E402
from problem import MACHINES, Json  # noqa: E402

COUNTS = "machine | proved optimal | optimal, no proof | open | `certify` | `verify` | peak memory"
SIZES = "machine | with no lemma | with up to 10 | median | 99th percentile | largest | all"


def size_of(proof: Json) -> int:
    return len(json.dumps(proof, separators=(",", ":")))


def rows(machine: str, corpus: Path, blocks: list[Json], saved: Path) -> list[list[object]]:
    """Gives the machine's row of each table."""
    batch = [str(corpus), "--machine", machine, "--jobs", "1"]
    certifying = measure("certify", *batch, "--time-limit", "1", "--output", saved, "--overwrite")
    verifying = measure("verify", *batch, "--results", saved)
    verdicts = subprocess.check_output([PROGRAM, "verify", *batch, "--results", saved, "--json"])
    with saved.open() as lines:
        results = [json.loads(line) for line in lines]
    if wrong := faults(machine, blocks, results, REFERENCE):
        sys.exit(f"{machine}: {wrong}")

    proofs = [
        result["proof"]
        for result, verdict in zip(results, map(json.loads, verdicts.splitlines()), strict=True)
        if result["status"] == "optimal" and verdict["proved"]
    ]
    optimal = sum(result["status"] == "optimal" for result in results)
    sizes = sorted(map(size_of, proofs))
    lemmas = [len(proof["lemmas"]) for proof in proofs]
    return [
        [
            machine,
            f"{len(proofs) / len(results):.2%}",
            optimal - len(proofs),
            len(results) - optimal,
            f"{certifying.seconds:.1f} s",
            f"{verifying.seconds:.2f} s",
            f"{certifying.megabytes:.0f} MB",
        ],
        [
            machine,
            f"{lemmas.count(0) / len(proofs):.0%}",
            f"{sum(count <= 10 for count in lemmas) / len(proofs):.1%}",
            f"{statistics.median(sizes):.0f} B",
            f"{sizes[len(sizes) * 99 // 100] / 1e3:.1f} kB",
            f"{sizes[-1] / 1e3:,.0f} kB",
            f"{sum(sizes) / 1e6:.1f} MB",
        ],
    ]


def main(machines: list[str]) -> None:
    lines = lines_in("corpus")
    blocks = [json.loads(line) for line in lines]
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.jsonl")
        corpus.write_text("".join(lines))
        found = [rows(name, corpus, blocks, Path(folder, "results.jsonl")) for name in machines]
    table(COUNTS, (counts for counts, _ in found))
    print()
    table(SIZES, (sizes for _, sizes in found))


if __name__ == "__main__":
    main(sys.argv[1:] or sorted(MACHINES, reverse=True))
