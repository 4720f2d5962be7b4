"""The figures of docs/python.md. Needs the installed package, and the release build's library.

usage: python_package.py steps|solve|threads|scaling
"""

import itertools
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import perf_counter

from measure import PROGRAM, ROOT, lines_in

import supersched
from supersched import Block, Environment

MACHINE = "realistic-4"
ROUNDS = 9  # The fastest counts, since other work on the host only ever adds time.


def corpus(fewest: int, most: int) -> list[Block]:
    blocks = supersched.read_blocks(ROOT / "instances/corpus")
    return [block for block in blocks if fewest <= block.size <= most]


def seconds_for(work: Callable[..., object], *arguments: object) -> float:
    start = perf_counter()
    work(*arguments)
    return perf_counter() - start


def step_only(env: Environment) -> None:
    env.step(env.ready[0])


def with_copy(env: Environment) -> None:
    env.copy()
    env.step(env.ready[0])


def with_features(env: Environment) -> None:
    env.features()
    env.step(env.ready[0])


def with_labels_in_source_order(env: Environment) -> None:
    env.features()
    env.labels()
    env.step(env.ready[0])


def with_labels_on_an_optimal_walk(env: Environment) -> None:
    env.features()
    labels = env.labels()
    env.step(env.ready[labels.index(True)] if True in labels else None)


def microseconds_per_step(
    blocks: list[Block], machine: str, step: Callable[[Environment], None]
) -> float:
    """The mean, with the making of each environment and every solve counted in."""
    count, start = 0, perf_counter()
    for block in blocks:
        env = Environment(block, machine)
        while not env.done:
            step(env)
            count += 1
    return 1e6 * (perf_counter() - start) / count


def steps() -> None:
    blocks = corpus(10, 50)
    machines = [f"realistic-{width}" for width in (1, 2, 4, 6)]
    print(len(blocks), "blocks; microseconds on", *machines)
    labelled = (with_labels_on_an_optimal_walk, with_labels_in_source_order)
    for step in (step_only, with_copy, with_features, *labelled):
        print(step.__name__, *(f"{microseconds_per_step(blocks, m, step):.1f}" for m in machines))


def library_microseconds(lines: list[str]) -> float:
    """Builds library_solve.cpp against the library, and runs it on these blocks."""
    library = Path(PROGRAM).parent / "library"
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/library_solve"
        flags = [f"-I{library}/include", f"-L{library}", f"-Wl,-rpath,{library}", "-lsupersched"]
        source = str(ROOT / "bench/library_solve.cpp")
        subprocess.run(["c++", "-std=c++20", "-O2", source, "-o", program, *flags], check=True)
        call = [program, MACHINE, str(ROUNDS)]
        return float(subprocess.check_output(call, input="".join(lines), text=True))


def solve() -> None:
    pairs = zip(lines_in("corpus"), corpus(0, sys.maxsize), strict=True)
    small = [(line, block) for line, block in pairs if block.size <= 20]
    blocks = [block for _, block in small]
    print(f"{len(blocks)} blocks; C++ {library_microseconds([line for line, _ in small]):.2f} us")

    def solve_all(given: list[Block], machine: supersched.Machine | str) -> None:
        for block in given:
            supersched.solve(block, machine)

    for name, given, machine in [
        ("Block and Machine", blocks, supersched.find_machine(MACHINE)),
        ("Block and name", blocks, MACHINE),
        ("dict and name", [block.to_dict() for block in blocks], MACHINE),
    ]:
        best = min(seconds_for(solve_all, given, machine) for _ in range(ROUNDS))
        print(f"{name} {1e6 * best / len(blocks):.2f} us")


def threads() -> None:
    def solve_all(blocks: list[Block], count: int) -> None:
        remaining = iter(blocks)

        def work(_: int) -> None:
            for block in remaining:
                supersched.solve(block, MACHINE, work_limit=20_000)

        with ThreadPoolExecutor(count) as pool:
            list(pool.map(work, range(count)))

    hard = list(supersched.read_blocks(ROOT / f"instances/hard/{MACHINE}.jsonl.zst"))
    for name, blocks in [
        ("hard", hard),
        ("over 50", corpus(51, sys.maxsize)),
        ("corpus", corpus(0, sys.maxsize)),
        ("10 to 50", corpus(10, 50)),
    ]:
        times = [[seconds_for(solve_all, blocks, count) for count in (1, 2)] for _ in range(ROUNDS)]
        one, two = (min(column) for column in zip(*times, strict=True))
        print(f"{name}: {len(blocks)} blocks, {one:.3f} s, {two:.3f} s, {one / two:.2f} times")


def scaling() -> None:
    for fewest, most in itertools.pairwise([10, 50, 500, 5000]):
        blocks = corpus(fewest + 1, most)
        times = (microseconds_per_step(blocks, MACHINE, s) for s in (step_only, with_features))
        print(f"{fewest + 1} to {most}: {len(blocks)} blocks", *(f"{t:.1f}" for t in times))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (steps, solve, threads, scaling)}
    if len(sys.argv) != 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    parts[sys.argv[1]]()
