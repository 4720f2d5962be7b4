"""Runs the program and measures it. Needs the Debian packages time and zstd."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("SUPERSCHED", str(ROOT / "build/supersched"))


@dataclass(frozen=True, order=True)
class Usage:
    seconds: float
    megabytes: float  # The peak of its largest process.


def measure(*arguments: str | Path, cores: str | None = None) -> Usage:
    pinned = ["taskset", "--cpu-list", cores] if cores else []
    with tempfile.NamedTemporaryFile("r") as peak:
        call = [*pinned, "/usr/bin/time", "-f", "%M", "-o", peak.name, PROGRAM, *arguments]
        start = perf_counter()
        run = subprocess.run(call, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        seconds = perf_counter() - start
        if run.returncode != 0:
            raise SystemExit(f"{' '.join(map(str, arguments))} failed:\n{run.stderr}")
        return Usage(seconds, int(peak.read()) / 1024)


def lines_in(folder: str) -> list[str]:
    files = sorted((ROOT / "instances" / folder).glob("*.zst"))
    return subprocess.check_output(["zstd", "-dc", *files], text=True).splitlines(keepends=True)


def write_copies(path: Path, lines: list[str], count: int) -> Path:
    """Writes `count` records, going round the lines, with new names each time round."""
    with path.open("w") as out:
        for k in range(count):
            lap, line = divmod(k, len(lines))
            out.write(lines[line].replace('"name":"', f'"name":"{lap}/', 1) if lap else lines[line])
    return path
