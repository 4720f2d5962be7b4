#!/usr/bin/env python3
"""Holds `supersched optimize` to qemu and to MCA, on stb's libraries and on C++ exceptions.

Each build is COMPILER-CPU or COMPILER-CPU-g. For each, it checks that the program prints the same
when it is reordered, optimized in full, built through `cc`, and rewritten at random. It reports how
the model's cycles of the reordered code compare with MCA's. It exits 1 on any wrong output, on a
region that MCA finds slower, and on agreement under 98%.
"""

import argparse
import json
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SOURCES = ["image.c", "graphics.c", "truetype.c", "vorbis.c", "exceptions.cpp"]
INPUTS = [
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "/usr/share/sounds/freedesktop/stereo/bell.oga",
]
CPUS = ["cortex-a53", "cortex-a55", "cortex-a510", "sifive-u74"]
BUILDS = [f"{cc}-{cpu}{g}" for g in ("", "-g") for cc in ("clang", "gcc") for cpu in CPUS]
TOLERANCE = 1e-6

Region = dict[str, Any]


def run(*command: object, text: str | None = None) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, input=text, capture_output=True, text=True)
    if done.returncode != 0 or "supersched:" in done.stderr:
        sys.exit(f"{shlex.join(words)}: {done.returncode}\n{done.stderr}")
    return done.stdout


def lines_of(path: Path) -> list[str]:
    return path.read_text(encoding="latin-1").split("\n")


def sorted_code(path: Path) -> list[str]:
    """The lines but for `.loc`, which `optimize` repeats where it must."""
    return sorted(line for line in lines_of(path) if line.split()[:1] != [".loc"])


@dataclass
class Tally:
    regions: int = 0
    agreeing: int = 0
    worse: int = 0
    middling: int = 0  # Of 20 to 150 instructions, as are the rest.
    proved: int = 0
    before: float = 0
    after: float = 0

    def add(self, region: Region, before: float, after: float) -> None:
        self.regions += 1
        self.agreeing += abs(before - region["before"]) + abs(after - region["after"]) < TOLERANCE
        self.worse += after > before + TOLERANCE
        if 20 <= region["instructions"] <= 150:
            self.middling += 1
            self.proved += region["status"] == "optimal"
            self.before += before
            self.after += after

    def __str__(self) -> str:
        proved = 100 * self.proved / max(self.middling, 1)
        saved = 100 - 100 * self.after / max(self.before, 1)
        return (
            f"{self.agreeing} of {self.regions} regions equal MCA, {self.worse} worse; of "
            f"{self.middling} with 20-150 instructions {proved:.1f}% proved, "
            f"{saved:.2f}% of {self.before:.0f} cycles saved"
        )


class Build:
    def __init__(self, name: str, arguments: argparse.Namespace) -> None:
        compiler, cpu = name.removesuffix("-g").split("-", 1)
        self.cpu = cpu
        self.programs: Path = arguments.programs
        self.folder: Path = arguments.work / name
        self.machine = "riscv64" if cpu.startswith("sifive") else "aarch64"
        self.triple = f"{self.machine}-linux-gnu"
        clang = ["clang-19", f"--target={self.triple}"]
        self.compiler = clang if compiler == "clang" else [f"{self.triple}-gcc"]
        self.compiler.append(f"-mcpu={cpu}")
        self.folder.mkdir(parents=True, exist_ok=True)
        self.files: list[Path] = arguments.assembly
        self.expected = ""
        if not self.files:
            self.build_program(arguments.sources, debug=name.endswith("-g"))

    def build_program(self, sources: list[str], debug: bool) -> None:
        if not (self.folder / "stb").exists():  # So that none of the host's other headers is seen.
            (self.folder / "stb").symlink_to("/usr/include/stb")
        self.flags = ["-O3", "-w", "-S", f"-I{self.folder}"] + ["-g"] * debug
        self.sources = sources
        self.files = [self.compile(source, ".s") for source in sources]
        parts = [f"-DRUN_{file.stem.upper()}" for file in self.files]
        self.main = self.folder / "main.o"
        run(*self.compiler, *parts, "-O1", "-c", HERE / "programs/main.c", "-o", self.main)
        self.expected = self.output_of(self.files)

    def compile(self, source: str, suffix: str, *launcher: object) -> Path:
        file = (self.folder / source).with_suffix(suffix)
        if launcher or not file.exists():
            run(*launcher, *self.compiler, *self.flags, HERE / "programs" / source, "-o", file)
        return file

    def launch(self) -> None:
        files = [
            self.compile(it, ".cc.s", self.programs / "supersched", "cc") for it in self.sources
        ]
        if self.output_of(files) != self.expected:
            sys.exit(f"{self.folder}: wrong output through cc")

    def output_of(self, files: list[Path]) -> str:
        objects = [file.with_suffix(".o") for file in files]
        for file, target in zip(files, objects, strict=True):
            run(*self.compiler, "-w", "-c", file, "-o", target)
        program = self.folder / "program"
        linker = ["clang++-19", f"--target={self.triple}", "-fuse-ld=lld"]
        run(*linker, self.main, *objects, "-o", program)
        emulator = [f"qemu-{self.machine}", "-L", f"/usr/{self.triple}"]
        return run("timeout", 60, *emulator, program, *INPUTS)

    def optimize(self, options: list[str]) -> list[list[Region]]:
        """Each file's regions. It stops everything if the new files do not behave as the old."""
        reports = []
        outputs = [self.folder / f"{file.stem}.opt.s" for file in self.files]
        for file, output in zip(self.files, outputs, strict=True):
            command = [self.programs / "supersched", "optimize", file, "--cpu", self.cpu]
            report = run(*command, "-o", output, "--json", *options)
            reports.append([json.loads(line) for line in report.splitlines()[:-1]])
            if "--reorder-only" in options and sorted_code(file) != sorted_code(output):
                sys.exit(f"{output} does not have the lines of {file}")
        if self.expected and self.output_of(outputs) != self.expected:
            sys.exit(f"{self.folder}: wrong output with {shlex.join(options)}")
        return reports

    def mca_costs(self, file: Path, regions: list[Region], orders: list[list[int]]) -> list[float]:
        """Each order's cycles up to each of its exits, weighted."""
        lines = lines_of(file)
        runs = []
        for region, order in zip(regions, orders, strict=True):
            # A line comes once for each of its instructions, as in GCC's `beq ...; mv ...; 1:`.
            code = [lines[n - 1].split(";")[order[:k].count(n)] for k, n in enumerate(order)]
            for end in [order.index(line) + 1 for line in region["side_exits"]] + [len(order)]:
                runs += code[:end] + [""]
        counts = run(self.programs / "mca_cycles", self.cpu, text="".join(f"{r}\n" for r in runs))
        cycles = map(int, counts.split())
        return [sum(weight * next(cycles) for weight in region["weights"]) for region in regions]

    def measure(self, options: list[str]) -> Tally:
        tally = Tally()
        for file, regions in zip(
            self.files, self.optimize(["--reorder-only", *options]), strict=True
        ):
            before = self.mca_costs(file, regions, [sorted(r["lines"]) for r in regions])
            after = self.mca_costs(file, regions, [r["lines"] for r in regions])
            for region, old, new in zip(regions, before, after, strict=True):
                tally.add(region, old, new)
        return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="*", default=BUILDS)
    parser.add_argument("--programs", type=Path, default=HERE.parent.parent / "build")
    parser.add_argument("--work", type=Path, default=HERE.parent.parent / "build/validate")
    parser.add_argument("--sources", nargs="+", default=SOURCES, choices=SOURCES)
    parser.add_argument(
        "--options", action="append", help="one run of optimize, as in --options='-t 1'; may repeat"
    )
    parser.add_argument(
        "--assembly", nargs="+", type=Path, default=[], help="only measure, on these files"
    )
    parser.add_argument("--shuffles", type=int, default=0, help="random rewrites to run")
    arguments = parser.parse_args()
    passed = True
    for name in arguments.builds:
        build = Build(name, arguments)
        for options in arguments.options or []:
            tally = build.measure(shlex.split(options))
            print(f"{name} [{options}]: {tally}", flush=True)
            passed &= tally.worse == 0 and tally.agreeing >= 0.98 * tally.regions > 0
            build.optimize(shlex.split(options))
        if build.expected:
            build.launch()
        # GCC's callers keep values in scratch registers.
        promises = ["--no-volatile"] + ["--standard-abi"] * name.startswith("clang")
        for seed in range(arguments.shuffles):
            build.optimize([*promises, "--max-growth", "50", "--shuffle", str(seed)])
        if arguments.shuffles:
            print(f"{name}: {arguments.shuffles} random rewrites print the same", flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
