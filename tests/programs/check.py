#!/usr/bin/env python3
"""Runs random assembly programs under qemu, as written and after `optimize`.

It exits 1 if any register or byte of memory differs, if `optimize` complains, or if it changes
nothing. It needs the packages of scripts/packages/ci.txt.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from aarch64 import AARCH64
from dialect import MEMORY_BYTES, STATE_BYTES, Dialect
from generator import FUNCTIONS, STATES, Generator, lines_of
from riscv64 import RISCV64

RECORD_BYTES = STATE_BYTES + MEMORY_BYTES
PROMISES = "--no-volatile --no-alias --standard-abi"
COUNTED = ("rewritten", "pipelined")


class Case:
    """Odd seeds are for GNU as, and even ones for LLVM's assembler."""

    def __init__(self, dialect: Dialect, seed: int, folder: Path) -> None:
        self.machine = dialect.machine
        self.scratch = dialect.scratch
        self.folder = folder / f"{self.machine}-{seed}"
        self.cpu = dialect.cpus[seed % len(dialect.cpus)]
        gnu = seed % 2 == 1
        triple = f"{self.machine}-linux-gnu"
        self.assembler = f"{triple}-gcc" if gnu else f"clang-19 --target={triple}"
        generator = Generator(dialect, seed, gnu)
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "macros.inc").write_text(lines_of(dialect.macros))
        (self.folder / "in.S").write_text(generator.program())
        (self.folder / "driver.s").write_text(generator.driver())
        self.run(f"{triple}-as driver.s -o driver.o")
        self.expected = self.output_of("in.S")
        if len(self.expected) != FUNCTIONS * STATES * RECORD_BYTES:
            sys.exit(f"{self.folder.name}: the driver's output is cut short")

    def run(self, command: str) -> bytes:
        done = subprocess.run(shlex.split(command), cwd=self.folder, capture_output=True)
        if done.returncode != 0 or done.stderr:
            sys.exit(f"{self.folder.name}: {command}: {done.returncode}\n{done.stderr.decode()}")
        return done.stdout

    def output_of(self, source: str) -> bytes:
        self.run(f"{self.assembler} -fPIC -c {source} -o code.o")
        # The data stays where it is when the code's size changes.
        self.run("ld.lld-19 driver.o code.o -Tdata=0x1000000 -o program")
        return self.run(f"timeout 10 qemu-{self.machine} program")

    def seen(self, output: bytes, options: str) -> bytes:
        """Without a promise, a caller may keep a value in any scratch register."""
        seen = bytearray(output)
        for start in range(0, len(seen), RECORD_BYTES) if "--standard-abi" in options else ():
            for span in self.scratch:
                seen[start + span.start : start + span.stop] = bytes(len(span))
        return bytes(seen)

    def check(self, supersched: Path, options: str) -> Counter[str]:
        """Counts the regions that are rewritten, and those that are pipelined."""
        program = shlex.quote(str(supersched))
        report = self.run(f"{program} optimize in.S --cpu {self.cpu} --json -o out.S {options}")
        output, expected = (
            self.seen(it, options) for it in (self.output_of("out.S"), self.expected)
        )
        if output != expected:
            same = [a == b for a, b in zip(output, expected, strict=False)] + [False]
            function = same.index(False) // (STATES * RECORD_BYTES)
            sys.exit(f"{self.folder.name}: f{function} does something else after {options}")
        regions = [json.loads(line) for line in report.splitlines()[:-1]]
        return Counter(key for region in regions for key in COUNTED if region[key])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("supersched", type=Path)
    parser.add_argument("--seeds", type=int, nargs=2, default=[0, 4], metavar=("FIRST", "END"))
    parser.add_argument("--keep", type=Path, help="the folder to leave the programs in")
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(*arguments.seeds):
            for dialect in (AARCH64, RISCV64):
                case = Case(dialect, seed, arguments.keep or Path(scratch))
                shuffle = f"--shuffle {seed} --max-growth 1000"
                for options in (
                    "--work-limit 200",
                    f"--work-limit 500 {PROMISES}",
                    shuffle,
                    f"{shuffle} --no-volatile",
                    f"{shuffle} {PROMISES}",
                    f"{shuffle} --reorder-only --no-volatile",
                ):
                    counts = case.check(arguments.supersched.resolve(), options)
                    if not counts:
                        sys.exit(f"{case.folder.name}: nothing is rewritten with {options}")
                    total += counts
    if not total["pipelined"]:
        sys.exit("no loop is pipelined")
    print("Every program does the same, with these regions:", dict(total))


if __name__ == "__main__":
    main()
