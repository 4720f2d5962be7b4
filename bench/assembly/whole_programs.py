#!/usr/bin/env python3
"""How many cycles whole programs save: each is built plainly and through a compiler launcher, run
under qemu, compared, and timed instruction by instruction with trace_cycles.cpp.

usage: whole_programs.py WORK CPU [--gcc] [--only NAME...] -- LAUNCHER...

WORK keeps Debian's sources and the plain builds. Cycles are those in the library's own functions.
It needs clang-19, lld-19, llvm-19-dev, qemu-user, cmake and the cross compilers.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
TEXT = "/usr/share/common-licenses/GPL-3"


class Program(NamedTuple):
    """`files`, `flags`, `data` and `prepare` are shell text, run in the package's folder."""

    package: str
    files: str
    flags: str
    data: str = TEXT
    prepare: str = "true"


PROGRAMS = {
    "zlib": Program(
        "zlib",
        "ls {adler32,compress,crc32,deflate,inffast,inflate,inftrees,trees,uncompr,zutil}.c",
        "-I. -DZLIB",
    ),
    "bzip2": Program(
        "bzip2",
        "ls {blocksort,huffman,crctable,randtable,compress,decompress,bzlib}.c",
        "-I. -DBZIP2",
    ),
    "gsm": Program(
        "libgsm", "ls src/*.c | grep -v toast", "-Iinc -DSASR -DNeedFunctionPrototypes=1 -DGSM"
    ),
    "kissfft": Program("kissfft", "ls kiss_fft{,r}.c", "-I. -DKISSFFT"),
    "jpeg": Program(
        "libjpeg-turbo",
        r"ls j{c,d,f,i,q}*.c j{aricom,error,memmgr,memnobs,simd_none,utils}.c | grep -vE 'ext\.c|"
        r"565\.c|-tj\.c|jcstest'",
        "-I. -Icfg -DJPEG",
        "testimages/testorig.jpg",
        "cmake -S . -B cfg -DWITH_SIMD=0",
    ),
    "sodium": Program(
        "libsodium",
        "find src -name '*.c' | grep -E 'hash_sha|generichash|scalarmult(.c|_curve|"
        "/curve25519/ref)|ed25519_ref10|secretbox_easy|"
        "salsa|chacha20|poly1305|verify|utils.c|core.c|runtime.c' | grep -vE 'pwhash|sandy2x|avx|"
        "sse|xmm6|dolbeau|crypto_box|secretstream|xchacha'",
        "-Isrc/libsodium/include -Isrc/libsodium/include/sodium -DCONFIGURED=1 "
        "-DNATIVE_LITTLE_ENDIAN -DHAVE_TI_MODE -DSODIUM",
        prepare="cd src/libsodium/include/sodium; "
        "sed 's/@SODIUM_LIBRARY_MINIMAL_DEF@//; s/@[A-Z_]*@/1/g' version.h.in > version.h",
    ),
}


def sh(command: str, folder: Path) -> str:
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        sys.exit(f"failed: {command[:300]}: {done.stderr[-300:]}")
    return done.stdout


def build_timer(work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    if not (work / "trace_cycles").exists():
        sh(
            "g++ -O2 -std=c++20 -fno-rtti -w $(llvm-config-19 --cppflags) "
            f"{HERE}/trace_cycles.cpp $(llvm-config-19 --ldflags --libs) -o trace_cycles",
            work,
        )


def source_of(program: Program, work: Path) -> Path:
    folder = work / "src" / program.package
    if not folder.exists():
        apt = "apt-get -qq -o Dir::Etc::SourceList=/dev/null"
        apt += f" -o Dir::Etc::SourceParts={work}/apt -o Dir::State::Lists={work}/apt/lists"
        sh(
            "mkdir -p apt/lists/partial src download; sed 's/^Types: deb$/Types: deb-src/' "
            "/etc/apt/sources.list.d/debian.sources > apt/debian.sources;"
            f"{apt} update; cd download; {apt} source {program.package}; mv */ {folder}",
            work,
        )
        sh(program.prepare, folder)
    return folder


def measure(
    program: Program, work: Path, cpu: str, gcc: bool, launcher: str, out: Path
) -> dict[str, Any]:
    source, arch = source_of(program, work), "aarch64" if cpu.startswith("cortex") else "riscv64"
    compiler = f"clang-19 --target={arch}-linux-gnu -mcpu={cpu}"
    if gcc:
        compiler = f"{arch}-linux-gnu-gcc " + (
            f"-mcpu={cpu}" if arch == "aarch64" else "-mtune=sifive-7-series"
        )
    options = f"-w -O3 -fno-math-errno -ffunction-sections {program.flags}"
    sh(f"rm -rf {out}; mkdir -p {out}", source)
    start = time.monotonic()
    with ThreadPoolExecutor(2) as pool:
        list(
            pool.map(
                lambda file: sh(
                    f"{launcher} {compiler} {options} -c {file} -o "
                    f"{out}/{file.replace('/', '_')}.o",
                    source,
                ),
                sh(program.files, source).split(),
            )
        )
    seconds = time.monotonic() - start
    sh(
        f"{compiler} {options} {HERE}/workloads.c {out}/*.o -static "
        f"{'' if gcc else '-fuse-ld=lld'} -Wl,--gc-sections -lm -o {out}/program",
        source,
    )
    trace = json.loads(
        sh(
            f"env -i /usr/bin/qemu-{arch} -d in_asm,exec,nochain -D /dev/fd/3 {out}/program "
            f"{program.data} 3>&1 >{out}/output"
            f" | {work}/trace_cycles {cpu}",
            source,
        )
    )
    own = set(sh("llvm-nm-19 --defined-only --format=just-symbols *.o", out).split())
    runs = [run for run in trace["runs"] if run["function"] in own]
    result = {
        "cycles": sum(run["cycles"] for run in runs),
        "instructions": sum(run["count"] * len(run["words"]) for run in runs),
        "bytes": int(sh("llvm-size-19 --totals *.o", out).splitlines()[-1].split()[0]),
        "seconds": seconds,
        "output": (out / "output").read_text(),
        "runs": runs,
    }
    (out / "result.json").write_text(json.dumps(result))
    return result


def compare(
    programs: dict[str, Program], work: Path, cpu: str, gcc: bool, launcher: str
) -> dict[str, float]:
    """Each program's cycles with the launcher over those without. Exits if an output differs."""
    build_timer(work)
    ratios = {}
    for name, program in programs.items():
        folder = work / f"{name}-{cpu}-{'gcc' if gcc else 'clang'}"
        saved = folder / "plain/result.json"
        plain = (
            json.loads(saved.read_text())
            if saved.exists()
            else measure(program, work, cpu, gcc, "", saved.parent)
        )
        ours = measure(program, work, cpu, gcc, launcher, folder / "ours")
        if ours["output"] != plain["output"]:
            sys.exit(f"WRONG OUTPUT from {name} on {cpu}")
        ratios[name] = ours["cycles"] / plain["cycles"]
        print(
            f"{name:9} {plain['instructions']:9} instructions {plain['cycles']:9} -> "
            f"{ours['cycles']:9} cycles, saved {100 - 100 * ratios[name]:5.1f}%,"
            f" size {ours['bytes'] / plain['bytes']:.2f}x, build {plain['seconds']:.1f} -> "
            f"{ours['seconds']:.1f} s",
            flush=True,
        )
    print(
        f"{cpu}: {100 - 100 * statistics.geometric_mean(ratios.values()):.1f}% saved, geometric "
        "mean"
    )
    return ratios


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("cpu")
    parser.add_argument("--gcc", action="store_true")
    parser.add_argument("--only", nargs="+", default=PROGRAMS)
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    args = parser.parse_args(sys.argv[1:split])
    compare(
        {name: PROGRAMS[name] for name in args.only},
        args.work.resolve(),
        args.cpu,
        args.gcc,
        " ".join(sys.argv[split + 1 :]),
    )
