#!/usr/bin/env python3
"""Builds a corpus like that of instances/ from Debian's sources, with `supersched extract`.

Each package is profiled on this computer, and compiled with that profile for the target. FOLDER
gets functions/, corpus/ and basic-blocks/, with a file for each package. To add a package, add a
row to PACKAGES. It needs dpkg-dev, clang-19, llvm-19, libclang-rt-19-dev and the target's C
library, such as libc6-dev-ppc64-cross.
"""

import argparse
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import PROGRAM, ROOT

Record = dict[str, Any]
TEXT = ROOT / "instances/samples/zlib.jsonl"
FEWEST_IN_SUPERBLOCK = 3
FEWEST_IN_BASIC_BLOCK = 5


@dataclass(frozen=True)
class Package:
    source: str  # Debian's name for it.
    files: list[str]  # Patterns for the files of one program.
    flags: list[str]
    workload: str  # A shell command. $PROGRAM is that program, and $TEXT a file to work on.
    left_out: tuple[str, ...] = ()
    prepare: str = ":"  # A shell command that makes what the package's own build would.


LUA_WORKLOAD = """
local counts, words = {}, {}
for word in io.read("a"):gmatch("%a+") do counts[word:lower()] = (counts[word:lower()] or 0) + 1 end
for word in pairs(counts) do words[#words + 1] = word end
table.sort(words, function(a, b) return counts[a] > counts[b] end)
local function fibonacci(n) return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2) end
print(string.format("%s %d %g", table.concat(words, " ", 1, 9), fibonacci(27), math.sqrt(#words)))
"""
PACKAGES = {
    "zlib": Package(
        "zlib",
        ["*.c", "test/minigzip.c"],
        ["-I.", "-DHAVE_UNISTD_H"],
        'for level in 1 6 9; do "$PROGRAM" -$level < "$TEXT" | "$PROGRAM" -d; done',
    ),
    "bzip2": Package(
        "bzip2",
        ["*.c"],
        [],
        '"$PROGRAM" < "$TEXT" | "$PROGRAM" -d',
        left_out=("bzip2recover", "dlltest", "mk251", "spewG", "unzcrash"),
    ),
    "gsm": Package(
        "libgsm",
        ["src/*.c"],
        ["-Iinc", "-DSASR", "-DNeedFunctionPrototypes=1"],
        '"$PROGRAM" -l < "$TEXT" | "$PROGRAM" -d -l',
    ),
    "lua": Package(
        "lua5.4",
        ["src/*.c"],
        ["-Isrc"],
        f"\"$PROGRAM\" -e '{LUA_WORKLOAD}' < \"$TEXT\"",
        left_out=("luac",),
        prepare="echo '#define DEB_HOST_MULTIARCH \"any\"' > src/lua5.4-deb-multiarch.h",
    ),
}


def run(*command: str | Path, text: str | None = None, **options: Any) -> str:  # noqa: ANN401
    done = subprocess.run(command, input=text, capture_output=True, encoding="latin-1", **options)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return str(done.stdout)


def apt_for_sources(folder: Path) -> list[str]:
    """An apt-get that knows the sources of this system's Debian, and changes nothing outside."""
    (folder / "lists/partial").mkdir(parents=True, exist_ok=True)
    fields = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)"
    lines = run("apt-get", "indextargets", "--format", fields, "Origin: Debian").splitlines()
    (folder / "sources.list").write_text("\n".join(sorted(set(lines))) + "\n")
    settings = {
        "Etc::SourceList": folder / "sources.list",
        "Etc::SourceParts": "-",
        "State::Lists": folder / "lists",
        "Cache::pkgcache": "",
        "Cache::srcpkgcache": "",
    }
    apt = ["apt-get", *(f"-oDir::{name}={value}" for name, value in settings.items())]
    run(*apt, "update")
    return apt


def fetch(package: Package, apt: list[str], folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    run(*apt, "source", package.source, cwd=folder)
    return next(folder.glob("*/debian")).parent


def compile_with_profile(package: Package, source: Path, target: list[str]) -> Path:
    """Gives the folder of the bitcode."""
    run("bash", "-c", package.prepare, cwd=source)
    found = sorted(path for pattern in package.files for path in source.glob(pattern))
    files = [path for path in found if path.stem not in package.left_out]
    clang = ["clang-19", "-w", *package.flags]
    program, raw, profile = (source.with_name(name) for name in ("program", "raw", "profile"))
    run(*clang, "-O1", "-fprofile-instr-generate", *files, "-lm", "-o", program, cwd=source)
    for old in raw.glob("*"):
        old.unlink()
    variables = {"PROGRAM": str(program), "TEXT": str(TEXT), "LLVM_PROFILE_FILE": f"{raw}/%p"}
    run("bash", "-e", "-o", "pipefail", "-c", package.workload, env=os.environ | variables)
    run("llvm-profdata-19", "merge", raw, "-o", profile)
    bitcode = source.with_name("bitcode")
    bitcode.mkdir(exist_ok=True)
    for path in files:
        options = ["-O3", f"-fprofile-instr-use={profile}", "-emit-llvm", "-c"]
        run(*clang, *target, *options, path, "-o", bitcode / f"{path.stem}.bc", cwd=source)
    return bitcode


def executed_functions(name: str, bitcode: Path, stage: str) -> list[Record]:
    lines = run(PROGRAM, "extract", *sorted(bitcode.glob("*.bc")), "--stage", stage).splitlines()
    return [
        function | {"name": f"{name}/{function['group']}/{function['name']}", "group": name}
        for function in map(json.loads, lines)
        if function["counts"] == "profile" and function["blocks"][0]["count"] > 0
    ]


def as_lines(records: list[Record]) -> str:
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


def executed_regions(functions: list[Record], stage: str, kind: str, fewest: int) -> list[Record]:
    call = [PROGRAM, "regions", "-", "--kind", kind, "--machine", "realistic-4"]
    return [
        block | {"name": f"{block['name']}:{stage}"}
        for block in map(json.loads, run(*call, text=as_lines(functions)).splitlines())
        if block.get("frequency", 1) > 0 and len(block["instructions"]) >= fewest
    ]


def write_corpus(name: str, bitcode: Path, folder: Path) -> None:
    stages = {stage: executed_functions(name, bitcode, stage) for stage in ("pre", "post")}
    parts = {"functions": stages["pre"]}
    for part, kind, fewest in (
        ("corpus", "superblock", FEWEST_IN_SUPERBLOCK),
        ("basic-blocks", "basic-block", FEWEST_IN_BASIC_BLOCK),
    ):
        parts[part] = [
            block
            for stage, functions in stages.items()
            for block in executed_regions(functions, stage, kind, fewest)
        ]
    for part, records in parts.items():
        (folder / part).mkdir(exist_ok=True)
        (folder / part / f"{name}.jsonl").write_text(as_lines(records))
    print(f"{name}:", ", ".join(f"{len(records)} in {part}" for part, records in parts.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--package", nargs="+", choices=PACKAGES, default=list(PACKAGES))
    parser.add_argument("--target", default="powerpc64-linux-gnu", help="as clang names it")
    parser.add_argument("--cpu", default="pwr7", help="as -mcpu names it")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    work = folder / ".work"
    apt = apt_for_sources(work / "apt")
    cpu_option = "-march" if arguments.target.startswith(("x86", "i686")) else "-mcpu"
    target = [f"--target={arguments.target}", f"{cpu_option}={arguments.cpu}"]
    for name in arguments.package:
        source = fetch(PACKAGES[name], apt, work / name)
        write_corpus(name, compile_with_profile(PACKAGES[name], source, target), folder)


if __name__ == "__main__":
    main()
