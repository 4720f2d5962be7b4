#!/usr/bin/env python3
"""Builds a corpus like that of instances/ from Debian's sources, with `supersched extract`.

Each package is profiled on this computer, and compiled with that profile for the target. FOLDER
gets functions/, corpus/ and basic-blocks/, with a file for each package. To add a package, add a
row to packages.py. It needs dpkg-dev, clang-19, llvm-19, libclang-rt-19-dev and the target's C
library, such as libc6-dev-ppc64-cross; png also needs zlib1g-dev.
"""

import argparse
import json
import math
import os
import random
import shutil
import struct
import subprocess
import wave
from pathlib import Path
from typing import Any

from measure import PROGRAM, ROOT
from packages import PACKAGES, Package
from traces import Record, corpus_blocks

TEXT = ROOT / "instances/samples/zlib.jsonl"
FEWEST_IN_SUPERBLOCK = 3
FEWEST_IN_BASIC_BLOCK = 5
SAMPLE_RATE = 48000
USUAL_PACKAGES = ("zlib", "bzip2", "gsm", "lua")
TARGET_OF_INSTANCES = ["--target=powerpc64-linux-gnu", "-mcpu=pwr6", "-mno-altivec"]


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


def write_sound(path: Path) -> None:
    """Writes two seconds of notes that swell and fade, with a little noise."""
    noise = random.Random(1)
    with wave.open(str(path), "wb") as sound:
        sound.setparams((2, 2, SAMPLE_RATE, 0, "NONE", ""))
        for t in range(2 * SAMPLE_RATE):
            note, part = divmod(t / SAMPLE_RATE, 0.25)
            tone = sum(math.sin(k * (note + 5) * 150 * part) / k for k in range(1, 6))
            level = 9000 * math.sin(4 * math.pi * part) * tone
            left, right = (round(share * level + noise.gauss(0, 300)) for share in (1, 0.6))
            sound.writeframesraw(struct.pack("<hh", left, right))


def take_profile(package: Package, source: Path, files: list[Path]) -> Path:
    names = ("program", "raw", "profile", "text", "sound.wav")
    program, raw, profile, text, sound = map(source.with_name, names)
    options = ["-w", "-O1", "-fprofile-instr-generate", *package.flags.split()]
    run("clang-19", *files, *options, "-lm", "-o", program, cwd=source)
    shutil.rmtree(raw, ignore_errors=True)
    shutil.copy(TEXT, text)
    write_sound(sound)
    # Relative paths need no quotes in the workloads.
    paths = {"PROGRAM": program, "TEXT": text, "SOUND": sound}
    variables = {name: f"../{path.name}" for name, path in paths.items()}
    variables["LLVM_PROFILE_FILE"] = f"{raw}/%p"
    run("bash", "-e", "-c", package.workload, env=os.environ | variables, cwd=source, text="")
    run("llvm-profdata-19", "merge", raw, "-o", profile)
    return profile


def compile_with_profile(package: Package, source: Path, target: list[str]) -> Path:
    """Gives the folder of the bitcode."""
    run("bash", "-e", "-c", package.prepare, cwd=source)
    found = {path for pattern in package.files.split() for path in source.glob(pattern)}
    files = sorted(path for path in found if not any(map(path.match, package.left_out.split())))
    options = ["-w", "-O3", f"-fprofile-instr-use={take_profile(package, source, files)}"]
    options += [*package.flags.split(), *target, "-emit-llvm", "-c"]
    bitcode = source.with_name("bitcode")
    bitcode.mkdir(exist_ok=True)
    for path in files:
        run("clang-19", *options, path, "-o", bitcode / f"{path.stem}.bc", cwd=source)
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


def parts_of(stages: dict[str, list[Record]]) -> dict[str, list[Record]]:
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
    return parts


def write_corpus(name: str, bitcode: Path, folder: Path, like_instances: bool) -> None:
    stages = {stage: executed_functions(name, bitcode, stage) for stage in ("pre", "post")}
    if like_instances:
        parts = {"corpus": list(corpus_blocks(stages, FEWEST_IN_SUPERBLOCK))}
    else:
        parts = parts_of(stages)
    for part, records in parts.items():
        (folder / part).mkdir(exist_ok=True)
        (folder / part / f"{name}.jsonl").write_text(as_lines(records))
    print(f"{name}:", ", ".join(f"{len(records)} in {part}" for part, records in parts.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--package", nargs="+", choices=PACKAGES, default=USUAL_PACKAGES)
    parser.add_argument("--target", default="powerpc64-linux-gnu", help="as clang names it")
    parser.add_argument("--cpu", default="pwr7", help="as -mcpu names it")
    parser.add_argument(
        "--like-instances",
        action="store_true",
        help="writes only corpus/, with the target, latencies and traces of instances/corpus",
    )
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    work = folder / ".work"
    apt = apt_for_sources(work / "apt")
    cpu_option = "-march" if arguments.target.startswith(("x86", "i686")) else "-mcpu"
    target = [f"--target={arguments.target}", f"{cpu_option}={arguments.cpu}"]
    if arguments.like_instances:
        target = TARGET_OF_INSTANCES
    for name in arguments.package:
        source = fetch(PACKAGES[name], apt, work / name)
        bitcode = compile_with_profile(PACKAGES[name], source, target)
        write_corpus(name, bitcode, folder, arguments.like_instances)


if __name__ == "__main__":
    main()
