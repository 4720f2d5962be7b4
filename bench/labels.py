"""The figures of docs/labels.md.

usage: labels.py speed        the corpus on realistic-4, beside a fresh solve for each choice
       labels.py cpsat [N]    N choices on each machine against CP-SAT; needs OR-Tools
"""

import json
import random
import subprocess
import sys
from collections.abc import Iterator
from time import perf_counter

from measure import PROGRAM, ROOT, lines_in

sys.path.insert(0, str(ROOT / "bench" / "peer"))

from problem import MACHINES, Json, Problem  # noqa: E402

SMALL = 50
SAMPLES = {True: 5000, False: 300}  # Choices to solve afresh, in small blocks and in the others.
Choice = tuple[Json, list[Json], int, int | None, str]  # Block, steps, step, instruction, label.


def run(command: str, machine: str, blocks: list[Json] | None, *options: str) -> list[Json]:
    source = "-" if blocks else str(ROOT / "instances/corpus")
    call = [PROGRAM, command, source, "--machine", machine, "--json", *options]
    text = "".join(json.dumps(block) + "\n" for block in blocks or [])
    out = subprocess.run(call, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [json.loads(line) for line in out.splitlines()]


def choices(block: Json, steps: list[Json]) -> Iterator[Choice]:
    for number, step in enumerate(steps):
        for label in ("optimal", "non_optimal", "unknown"):
            yield from ((block, steps, number, i, label) for i in step[label])
        yield block, steps, number, None, step["wait"]


def pins_after(choice: Choice) -> tuple[dict[int, int], int]:
    _, steps, number, instruction, _ = choice
    pins = {s["chosen"]: s["cycle"] for s in steps[:number] if s["chosen"] is not None}
    cycle = steps[number]["cycle"]
    return (pins, cycle + 1) if instruction is None else (pins | {instruction: cycle}, cycle)


def pinned_block(choice: Choice) -> Json:
    pins, start = pins_after(choice)
    cycles = [pins.get(i) for i in range(len(choice[0]["instructions"]))]
    return choice[0] | {"partial": {"from": start, "cycles": cycles}}


def speed() -> None:
    start = perf_counter()
    lines = run("label", "realistic-4", None, "--time-limit", "2")
    print(f"{perf_counter() - start:.1f} s in all")
    blocks = [json.loads(line) for line in lines_in("corpus")]
    pairs = list(zip(blocks, lines, strict=True))
    unsolved = sum(line["status"] != "optimal" for line in lines)
    unsure = sum(any(c[4] == "unknown" for c in choices(b, line["steps"])) for b, line in pairs)
    print(f"{len(lines)} blocks: {unsolved} with no proved optimum, {unsure} with an unknown label")
    for small, size in SAMPLES.items():
        part = [(b, line) for b, line in pairs if (len(b["instructions"]) <= SMALL) == small]
        every = [choice for b, line in part for choice in choices(b, line["steps"])]
        sample = [pinned_block(choice) for choice in random.Random(1).sample(every, size)]
        solved = run("solve", "realistic-4", sample, "--time-limit", "2")
        fresh = sum(line["seconds"] for line in solved) * len(every) / size
        ours = sum(line["seconds"] for _, line in part)
        print(
            f"{'up to' if small else 'over'} {SMALL} instructions: {len(part)} blocks, "
            f"{len(every)} choices, label {ours:.2f} s, fresh {fresh:.1f} s, {fresh / ours:.0f}x"
        )


def cpsat(count: int) -> None:
    from cpsat import solve

    corpus = [json.loads(line) for line in lines_in("corpus")]
    modest = [block for block in corpus if 8 <= len(block["instructions"]) <= SMALL]
    rng = random.Random(1)
    for machine in MACHINES:
        blocks = rng.sample(modest, count)
        lines = run("label", machine, blocks, "--heuristic", "random", "--regret", "--jobs", "1")
        every = [
            (line["cost"], choice)
            for block, line in zip(blocks, lines, strict=True)
            for choice in choices(block, line["steps"])
        ]
        agree = 0
        for label in ("optimal", "non_optimal"):
            for cost, choice in rng.sample([c for c in every if c[1][4] == label], count // 2):
                pins, start = pins_after(choice)
                answer = solve(Problem(choice[0], machine), 10, 1, pins, start)
                if answer["status"] != "optimal":
                    continue
                if abs(answer["cost"] - cost - regret(choice)) > 1e-9:
                    raise SystemExit(f"CP-SAT disagrees on {machine}: {pinned_block(choice)}")
                agree += 1
        print(f"{machine}: CP-SAT decided {agree} of {count} choices, and agrees on all of them")


def regret(choice: Choice) -> float:
    _, steps, number, instruction, label = choice
    step = steps[number]
    if label == "optimal":
        return 0
    if instruction is None:
        return float(step["wait_regret"])
    return float(step["regret"][step["non_optimal"].index(instruction)])


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["speed"]:
            speed()
        case ["cpsat", *rest]:
            cpsat(int(rest[0]) if rest else 200)
        case _:
            raise SystemExit(__doc__)
