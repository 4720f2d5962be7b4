#!/usr/bin/env python3
"""Times `supersched extract` beside llc, on modules from tiny to large: the table of
docs/extract.md. It needs libstb-dev, and the cross compilers of scripts/packages/ci.txt.

Bitcode is kept in build/extract, and reused if it is there.
"""

import subprocess
from pathlib import Path
from time import perf_counter

from measure import PROGRAM, ROOT

FOLDER = ROOT / "build/extract"
PROGRAMS = ROOT / "bench/assembly/programs"
TARGETS = {"aarch64-linux-gnu": "cortex-a55", "riscv64-linux-gnu": "sifive-u74"}
REPEATS = 3


def straight_code(statements: int) -> str:
    """One long block, in which each access has an address of its own."""
    body = "".join(f"p[{k}] = q[{k}] * q[{k + 1}] + {k};\n" for k in range(statements))
    return f"void f(int* p, int* q) {{\n{body}}}\n"


def sources() -> list[Path]:
    made = {
        "one-line.c": "int f(int* p) { return *p + 1; }\n",
        "block-500.c": straight_code(500),
        "block-5000.c": straight_code(5000),
    }
    for name, text in made.items():
        (FOLDER / name).write_text(text)
    return [*(FOLDER / name for name in made), PROGRAMS / "exceptions.cpp", PROGRAMS / "image.c"]


def compiled(source: Path, target: str) -> Path:
    bitcode = FOLDER / f"{source.stem}.{target}.bc"
    if not bitcode.exists():
        options = [f"--target={target}", f"-mcpu={TARGETS[target]}", "-idirafter", "/usr/include"]
        call = ["clang-19", "-w", "-O3", "-emit-llvm", "-c", *options, str(source)]
        subprocess.run([*call, "-o", bitcode], check=True)
    return bitcode


def seconds(*command: str | Path) -> float:
    def once() -> float:
        start = perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return perf_counter() - start

    return min(once() for _ in range(REPEATS))


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    modules = [(s, target, compiled(s, target)) for s in sources() for target in TARGETS]
    print("| source | CPU | `llc` | `pre` | `post` |\n|---|---|--:|--:|--:|")
    for source, target, bitcode in modules:
        times = [seconds("llc-19", bitcode, "-o", "-")]
        times += [seconds(PROGRAM, "extract", bitcode, "--stage", s) for s in ("pre", "post")]
        cells = " | ".join(f"{each:.3f} s" for each in times)
        print(f"| `{source.name}` | `{TARGETS[target]}` | {cells} |", flush=True)


if __name__ == "__main__":
    main()
