#!/usr/bin/env python3
"""Runs `supersched optimize` on the AArch64 assembly of dav1d, x264, OpenBLAS and libgcrypt.

SOURCES is a folder in which `apt-get source dav1d x264 openblas libgcrypt20` has run. A file counts
if clang assembles it to some instructions. It is accepted if `optimize` succeeds without a word on
standard error, and clang assembles the output to as many, and those that it reports as added. Then
x264's own test, checkasm, is built from the output and run under qemu. It exits 1 if that fails, if
under 98% of the files are accepted, or if 1% of their instructions are unparsed.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

CLANG = ["clang-19", "--target=aarch64-linux-gnu", "-w", "-c"]


@dataclass(frozen=True)
class Library:
    folder: str
    files: list[str]
    includes: list[str]
    config: str  # What the library's own configuration would define.


LIBRARIES = {
    "dav1d": Library(
        "dav1d-*/",
        ["src/arm/64/*.S", "tests/checkasm/arm/*_64.S"],
        [".", "src", "src/arm/64"],
        "ARCH_AARCH64=1 ARCH_ARM=0 PIC=3 HAVE_AS_FUNC=0 CONFIG_8BPC=1 CONFIG_16BPC=1",
    ),
    "x264": Library(
        "x264-*/",
        ["common/aarch64/*.S", "tools/*-aarch64.S"],
        [".", "common/aarch64"],
        "ARCH_AARCH64=1 BIT_DEPTH=8 HIGH_BIT_DEPTH=0 HAVE_AS_FUNC=0 PIC=1",
    ),
    "OpenBLAS": Library(
        "openblas-*/",
        ["kernel/arm64/*.S"],
        ["."],
        "OS_LINUX=1 ARCH_ARM64=1 ARMV8=1 __64BIT__=1 NN=1 ASMNAME=kernel NAME=kernel CNAME=kernel",
    ),
    "libgcrypt": Library(
        "libgcrypt20-*/",
        ["cipher/*aarch64*.S", "mpi/aarch64/*.S"],
        ["cipher", "mpi/aarch64"],
        "HAVE_COMPATIBLE_GCC_AARCH64_PLATFORM_AS=1 HAVE_GCC_INLINE_ASM_AARCH64_CRYPTO=1 "
        "HAVE_GCC_INLINE_ASM_AARCH64_NEON=1 HAVE_GCC_ASM_CFI_DIRECTIVES=1 "
        "HAVE_GCC_ASM_ELF_DIRECTIVES=1 USE_SHA1=1 USE_SHA256=1 USE_SM3=1 USE_CHACHA20=1",
    ),
}


def run(*command: object, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, errors="replace")


def assembled(source: Path, flags: list[str], target: Path) -> int:
    """The instructions but for nop, which also fills alignments, or 0 if clang refuses the file."""
    if run(*CLANG, *flags, source, "-o", target).returncode != 0:
        return 0
    listing = run("llvm-objdump-19", "-d", "--no-show-raw-insn", "--mattr=+all", target).stdout
    return len(re.findall(r"^ +[0-9a-f]+: +\t(?!nop)[a-z]", listing, re.MULTILINE))


def blas_flags(file: Path) -> list[str]:
    """OpenBLAS assembles a kernel for the precision that its name's first letter gives."""
    letter = file.name[0] if re.match("[dcz](gemm|trmm|axpy|sum|asum)|z", file.name) else "s"
    return ["-DDOUBLE"] * (letter in "dz") + ["-DCOMPLEX"] * (letter in "cz")


def measure(name: str, arguments: argparse.Namespace) -> Counter[str]:
    library = LIBRARIES[name]
    root = next(arguments.sources.glob(library.folder))
    work = arguments.work / name
    work.mkdir(parents=True, exist_ok=True)
    definitions = [word.replace("=", " ") for word in library.config.split()]
    (work / "config.h").write_text("".join(f"#define {each}\n" for each in definitions))
    (work / "sysdep.h").write_text("#define C_SYMBOL_NAME(name) name\n")
    (work / "asm-syntax.h").touch()
    tally: Counter[str] = Counter()
    for file in sorted(file for pattern in library.files for file in root.glob(pattern)):
        flags = [f"-I{folder}" for folder in [work, *(root / each for each in library.includes)]]
        flags += blas_flags(file) if name == "OpenBLAS" else []
        cpu = "cortex-a510" if "_sve_" in file.name else "cortex-a55"
        count = assembled(file, [f"-mcpu={cpu}", *flags], work / "original.o")
        if count == 0:
            continue
        tally["files"] += 1
        output = work / f"{file.stem}.s"
        options = ["--cpu", cpu, "--json", "-o", output, *flags, *shlex.split(arguments.options)]
        done = run(arguments.supersched, "optimize", file, *options)
        if done.returncode != 0 or done.stderr:
            print(f"{file}: {done.stderr.strip()}")
            continue
        *regions, totals = map(json.loads, done.stdout.splitlines())
        expected = count + totals["growth"]
        if assembled(output, [f"-mcpu={cpu}"], output.with_suffix(".o")) != expected:
            print(f"{output} does not assemble to {expected} instructions")
        else:
            tally.update(accepted=1, instructions=count)
            tally.update(unparsed=totals["barriers"].get("unparsed", 0))
            tally.update(key for it in regions for key in ("rewritten", "pipelined") if it[key])
    return tally


def passes_checkasm(arguments: argparse.Namespace) -> bool:
    build = arguments.work / "x264-build"
    if not (build / "config.mak").exists():
        build.mkdir(exist_ok=True)
        configure = next(arguments.sources.glob("x264-*/configure"))
        options = "--host=aarch64-linux --cross-prefix=aarch64-linux-gnu- --bit-depth=8"
        options += " --enable-static --disable-cli --disable-opencl --enable-debug"
        run(configure, *options.split(), folder=build).check_returncode()
        run("make", "checkasm8", folder=build).check_returncode()
    for target in build.glob("common/aarch64/*-a-8.o"):
        target.write_bytes((arguments.work / "x264" / target.name.replace("-8", "")).read_bytes())
    run("make", "checkasm8", folder=build).check_returncode()
    done = run("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", build / "checkasm8", 1)
    print(done.stderr.splitlines()[-1])
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=lambda text: Path(text).resolve())
    build = Path(__file__).resolve().parents[2] / "build"
    parser.add_argument("--supersched", type=Path, default=build / "supersched")
    parser.add_argument("--work", type=lambda t: Path(t).resolve(), default=build / "handwritten")
    parser.add_argument("--only", nargs="+", choices=LIBRARIES, default=list(LIBRARIES))
    parser.add_argument("--options", default="--work-limit 1000", help="for optimize")
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    for name in arguments.only:
        tally = measure(name, arguments)
        total += tally
        print(
            f"{name}: {tally['accepted']} of {tally['files']} files accepted, {tally['unparsed']} "
            f"of {tally['instructions']} instructions unparsed, {tally['rewritten']} regions "
            f"rewritten, {tally['pipelined']} pipelined",
            flush=True,
        )
    passed = total["accepted"] >= 0.98 * total["files"]
    passed &= total["unparsed"] < 0.01 * total["instructions"]
    return 0 if ("x264" not in arguments.only or passes_checkasm(arguments)) and passed else 1


if __name__ == "__main__":
    sys.exit(main())
