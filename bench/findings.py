#!/usr/bin/env python3
"""Repeats the papers' experiments on the corpus, each under its paper's own protocol.

usage: bench/findings.py [thesis] [basic-blocks] [profiles] [annealing] [treegions] [formation]
Prints the tables of docs/findings.md. The whole reports go to build/findings, as pages and saved
results. A run that is stopped goes on from those, so empty that folder after changing the program.
"""

import json
import os
import statistics
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from measure import PROGRAM, ROOT, lines_in

Json = dict[str, Any]

FOLDER = ROOT / "build/findings"
JOBS = os.environ.get("JOBS", "2")
WIDTHS = (1, 2, 4, 6)
IDEAL = [f"ideal-{width}" for width in WIDTHS]
REALISTIC = [f"realistic-{width}" for width in WIDTHS]
EIGHT_ISSUE = ["eight-cons", "eight-aggr"]
OFTEN = "--min-frequency 1000"
SOLVER_STEPS = 3_000_000
STUDY_STEPS = 1_000_000
TREEGION_STEPS = 200_000
GOLD_EFFORT = 25
ANNEALING_STEPS = 100_000
ANNEALING_SIZES = [(10, 15), (16, 20), (21, 30), (31, 50), (51, 2000)]


def run(command: str, text: str = "") -> str:
    call = [os.path.abspath(PROGRAM), *command.split(), "--jobs", JOBS]
    return subprocess.check_output(call, input=text, text=True, cwd=ROOT)


def json_lines(command: str, text: str = "") -> list[Json]:
    return [json.loads(line) for line in run(command, text).splitlines()]


def report(name: str, command: str, text: str = "") -> dict[str, dict[str, dict[str, Json]]]:
    """Gives the rows by machine, table and first cell."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    path = (FOLDER / name).relative_to(ROOT)
    options = f"--json --output {path}.jsonl --resume --html {path}.html"
    return {
        section["machine"]: {
            key: {str(next(iter(row.values()))): row for row in table["rows"]}
            for key, table in section["tables"].items()
        }
        for section in json.loads(run(f"{command} {options}", text))["machines"]
    }


def low(cell: float | list[float]) -> float:
    """A range's low end takes the best schedule found for the optimum."""
    return cell[0] if isinstance(cell, list) else cell


def print_table(head: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    head = list(head)
    print("|", " | ".join(head), "|")
    print("|---" + "|--:" * (len(head) - 1) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def against_optimum(name: str, folder: str, heuristics: list[str]) -> None:
    options = f"--work-limit {SOLVER_STEPS} --heuristic {' '.join(heuristics)}"
    tables = report(name, f"compare instances/{folder} -m {' '.join(IDEAL)} {options}")
    summaries = [tables[machine]["summary"] for machine in IDEAL]
    blocks = len(lines_in(folder))
    for column, scale, digits in (
        ("non-optimal", 100 / blocks, 1),
        ("max %", 1, 0),
        ("% lost", 1, 2),
    ):
        print_table(
            [column, *IDEAL],
            (
                [f"`{h}`", *(f"{scale * low(s[h][column]):.{digits}f}" for s in summaries)]
                for h in heuristics
            ),
        )
    focus, rival = heuristics[:2]
    versus = [tables[machine]["head_to_head"] for machine in IDEAL]
    print_table(
        [f"{blocks} blocks", *IDEAL],
        [
            ["not proved", *(blocks - s["exact"]["optimal"] for s in summaries)],
            [f"`{focus}` beats `{rival}`", *(table[focus][rival] for table in versus)],
            ["and loses", *(table[rival][focus] for table in versus)],
        ],
    )


def thesis() -> None:
    his = ["russell-superblock", "dhasy", "russell-hedge", "critical-path", "russell-g-star"]
    others = ["balance", "speculative-hedge", "successive-retirement", "g-star", "source-order"]
    against_optimum("thesis", "corpus", his + others)


def basic_blocks() -> None:
    his = ["russell-basic-block", "critical-path", "shieh-papachristou", "earliest-start"]
    against_optimum("basic-blocks", "basic-blocks", his)


def study(name: str, machines: list[str], options: str, text: str = "") -> None:
    tables = report(
        name, f"study -m {' '.join(machines)} --gold-effort {GOLD_EFFORT} {options}", text
    )
    scenarios = list(tables[machines[0]]["mean"]["exact"])[1:]
    print_table(
        ["machine", "scheduler", *scenarios],
        (
            [f"`{machine}`", f"`{scheduler}`", *(f"{row[s]:.2f}" for s in scenarios)]
            for machine in machines
            for scheduler, row in tables[machine]["mean"].items()
        ),
    )
    counts = ["blocks", "not proved", "trials not proved"]
    gold = {machine: tables[machine]["gold"].values() for machine in machines}
    print_table(
        ["machine", *counts, "% open"],
        (
            [
                f"`{machine}`",
                *(sum(group[count] for group in groups) for count in counts),
                f"{statistics.mean(group['% open'] for group in groups):.3f}",
            ]
            for machine, groups in gold.items()
        ),
    )


def profiles() -> None:
    rivals = "--heuristic russell-superblock dhasy g-star russell-g-star --focus dhasy"
    options = f"instances/corpus {OFTEN} --work-limit {STUDY_STEPS} {rivals}"
    study("profiles", REALISTIC, f"{options} --name */post*")
    study("profiles-pre", REALISTIC[:1], f"{options} --name */pre* --trials 1 --policy 50")


def annealing() -> None:
    """The paper sums the lengths of basic blocks of ten instructions or more."""
    chosen = run(f"convert instances/basic-blocks --name */post* {OFTEN}").splitlines(keepends=True)
    fewest = ANNEALING_SIZES[0][0]
    text = "".join(line for line in chosen if len(json.loads(line)["instructions"]) >= fewest)
    common = "- -m realistic-4 --json --work-limit"
    results = {
        name: json_lines(f"schedule {common} {ANNEALING_STEPS} --heuristic {name}", text)
        for name in ("critical-path", "sweany-beaty", "annealing")
    }
    results["exact"] = json_lines(f"solve {common} {SOLVER_STEPS}", text)

    def row(least: int, most: int) -> list[object]:
        listed, paper, *others = (
            [line for line in lines if least <= len(line["cycles"]) <= most]
            for lines in results.values()
        )
        pairs = list(zip(listed, paper, strict=True))
        length = sum(line["cost"] for line in listed)
        return [
            f"{least} to {most}",
            len(listed),
            sum(b["cost"] < a["cost"] for a, b in pairs),
            sum(b["cost"] > a["cost"] for a, b in pairs),
            sum(b["cycles"] == a["cycles"] for a, b in pairs),
            *(f"{1 - sum(r['cost'] for r in lines) / length:.2%}" for lines in (paper, *others)),
        ]

    head = ["instructions", "blocks", "shorter", "longer", "same", *list(results)[1:]]
    print_table(
        head, (row(*sizes) for sizes in [*ANNEALING_SIZES, (fewest, ANNEALING_SIZES[-1][1])])
    )
    print("not proved:", sum(line["status"] != "optimal" for line in results["exact"]))
    for name, lines in results.items():
        print(f"{name}: {sum(line['seconds'] for line in lines):.2f} s")
    print()


def treegions() -> None:
    rivals = "--heuristic treegion successive-retirement dhasy"
    options = f"- {OFTEN} --work-limit {TREEGION_STEPS} --trials 3 --policy 50 --reversed {rivals}"
    for machine in EIGHT_ISSUE:
        trees = run(f"regions instances/functions --kind treegion -m {machine}")
        study(f"treegions-{machine}", [machine], options, trees)


def reversed_shares(shares: list[float]) -> list[float]:
    """The likeliest way gets the least share, and so on."""
    ranked = sorted(range(len(shares)), key=shares.__getitem__)
    opposite = dict(zip(ranked, reversed(ranked), strict=True))
    return [shares[opposite[k]] for k in range(len(shares))]


PROFILES: dict[str, Callable[[list[float]], list[float]]] = {
    "true": lambda shares: shares,
    "none": lambda shares: [1 / len(shares) for _ in shares],
    "reversed": reversed_shares,
}


def ways_out(block: Json) -> Counter[int]:
    ways: Counter[int] = Counter()
    for target, share in block.get("successors", []):
        ways[target] += share
    return ways


def with_profile(line: str, change: Callable[[list[float]], list[float]]) -> str:
    """A region's weights come from counts, so those of the blocks that it may take in follow."""
    function = json.loads(line)
    blocks = function["blocks"]
    entries = Counter([0, 0, *(target for block in blocks for target in ways_out(block))])
    pending = [block for b, block in enumerate(blocks) if entries[b] != 1]
    for block in pending:
        ways = ways_out(block)
        block["successors"] = list(zip(ways, change(list(ways.values())), strict=True))
        for target, share in block["successors"]:
            if entries[target] == 1:
                blocks[target]["count"] = block["count"] * share
                pending.append(blocks[target])
    return json.dumps(function) + "\n"


def true_cycles(truth: list[Json], told: str, options: str) -> Counter[str]:
    """Forms and schedules the regions of `told`, and runs each program with its true counts."""
    roots = {region["name"] for region in json_lines(f"regions - {options}", told)}
    scheduled = json_lines(f"regions - {options} --schedule --heuristic treegion", told)
    cycles: Counter[str] = Counter()
    for function, code in zip(truth, scheduled, strict=True):
        blocks = code["blocks"]
        inner = {b for b in range(len(blocks)) if f"{function['name']}:bb{b}" not in roots}
        pending = [(b, 0) for b in range(len(blocks)) if b not in inner]
        for b, start in pending:
            end = max([start, *(it["cycle"] for it in blocks[b].get("instructions", []))])
            cycles[function["group"]] += function["blocks"][b]["count"] * (end - start)
            pending += [(target, end) for target in ways_out(blocks[b]) if target in inner]
    return cycles


def formation() -> None:
    lines = lines_in("functions")
    truth = [json.loads(line) for line in lines]
    told = ["".join(with_profile(line, change) for line in lines) for change in PROFILES.values()]
    rows = []
    for machine in EIGHT_ISSUE:
        local = true_cycles(truth, told[0], f"-m {machine} --kind basic-block")
        for kind in "linear", "treegion":
            row = [f"`{machine}`", f"`{kind}`"]
            for text in told:
                cycles = true_cycles(truth, text, f"-m {machine} --kind {kind}")
                row.append(f"{statistics.mean(1 - cycles[g] / local[g] for g in local):.1%}")
            rows.append(row)
    print_table(["machine", "regions", *PROFILES], rows)


if __name__ == "__main__":
    parts = {
        "thesis": thesis,
        "basic-blocks": basic_blocks,
        "profiles": profiles,
        "annealing": annealing,
        "treegions": treegions,
        "formation": formation,
    }
    for part in sys.argv[1:] or parts:
        parts[part]()
