"""Cuts PowerPC functions from `extract` into superblocks like those of instances/corpus.

Unlike `regions`, it follows traces through merge points without copying them, renames nothing, and
lets an instruction sink below an exit that does not need it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

Record = dict[str, Any]

# The first pattern that matches an opcode gives its class, latency and occupancy.
TIMINGS = (
    (r"mul(ld|hd).*", "complex", 6, 3),
    (r"mul.*", "complex", 4, 1),
    (r"divw.*", "complex", 20, 19),
    (r"divd.*", "complex", 37, 36),
    (r"m[ft](lr|ctr|o?cr).*", "complex", 3, 1),
    (r"fdivs", "float", 18, 18),
    (r"fdiv", "float", 31, 31),
    (r"fsqrts?", "float", 32, 32),
    (r"f.*", "float", 4, 1),
    (r"cmp.*", "integer", 2, 1),
    (r"lf.*", "memory", 4, 1),
    (r"l[bhwd].*", "memory", 3, 1),
)
SERIALIZING = r"m[ft](lr|ctr|o?cr).*|.*_rec|(add|subf)[zm]?e8?|(l|st)(bz?|[hw][az]?|d|f[sd])ux?8?"
SERIALIZING_AFTER_ALLOCATION = SERIALIZING + r"|f?cmp.*"
UNCHANGING_REGISTERS = {"rm", "s2"}
STACK_POINTER = "s1"


def retime(instruction: Record, stage: str) -> None:
    op = instruction["op"]
    timing = next((row for pattern, *row in TIMINGS if re.fullmatch(pattern, op)), None)
    unit, latency, occupancy = timing or (instruction["class"], 1, 1)
    alone = re.fullmatch(SERIALIZING if stage == "pre" else SERIALIZING_AFTER_ALLOCATION, op)
    instruction |= {"class": unit, "latency": latency, "occupancy": occupancy}
    instruction["serializing"] = bool(alone) or instruction.get("kind") == "call"


def operand_counts(functions: list[Record]) -> dict[str, int]:
    """The most registers that each opcode reads, where it writes a virtual one."""
    counts: dict[str, int] = defaultdict(int)
    for instruction in instructions_of(functions):
        if instruction.get("defs", [""])[0].startswith("%"):
            reads = {use.split(".")[0] for use in instruction.get("uses", [])}
            counts[instruction["op"]] = max(counts[instruction["op"]], len(reads))
    return dict(counts)


def drop_false_operands(instruction: Record, counts: dict[str, int]) -> None:
    """To `extract`, a write of a register's lower half also reads the register."""
    defs = instruction.get("defs", [])
    uses = [use for use in instruction.get("uses", []) if use not in UNCHANGING_REGISTERS]
    if defs and defs[0] in uses and len(uses) > counts.get(instruction["op"], len(uses)):
        uses.remove(defs[0])
    if instruction.get("kind") == "call":
        defs = [register for register in defs if register != STACK_POINTER]
    instruction |= {"defs": defs, "uses": uses}


def instructions_of(functions: list[Record]) -> Iterator[Record]:
    return (i for function in functions for b in function["blocks"] for i in b["instructions"])


def live_in(blocks: list[Record]) -> list[set[str]]:
    live: list[set[str]] = [set() for _ in blocks]
    written: list[set[str]] = [set() for _ in blocks]
    predecessors: list[list[int]] = [[] for _ in blocks]
    for b, block in enumerate(blocks):
        for instruction in block["instructions"]:
            live[b] |= set(instruction.get("uses", [])) - written[b]
            written[b].update(instruction.get("defs", []))
        for successor, _ in block["successors"]:
            predecessors[successor].append(b)
    pending = list(range(len(blocks)))
    while pending:
        b = pending.pop()
        for before in predecessors[b]:
            if news := live[b] - written[before] - live[before]:
                live[before] |= news
                pending.append(before)
    return live


def traces(blocks: list[Record]) -> Iterator[list[int]]:
    """Each grows both ways from the hottest block that is left, on mutually most likely edges."""
    entering: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for b, block in enumerate(blocks):
        for successor, probability in block["successors"]:
            entering[successor].append((block["count"] * probability, b))
    after: dict[int, int] = {}
    for b, ways_in in entering.items():
        likeliest = max(ways_in, key=lambda way: way[0])[1]
        if max(blocks[likeliest]["successors"], key=lambda way: way[1])[0] == b:
            after[likeliest] = b
    before = {b: a for a, b in after.items()}
    left = set(range(len(blocks)))

    def follow(b: int | None, links: dict[int, int]) -> Iterator[int]:
        while b is not None and b in left:
            left.remove(b)
            yield b
            b = links.get(b)

    for seed in sorted(left, key=lambda b: -blocks[b]["count"]):
        if seed in left and blocks[seed]["count"] > 0:
            rest = list(follow(seed, after))
            yield list(follow(before.get(seed), before))[::-1] + rest


def is_jump(instruction: Record) -> bool:
    return instruction["class"] == "branch" and instruction.get("kind") != "call"


def straighten(blocks: list[Record], trace: list[int], live: list[set[str]]) -> list[Record]:
    """Gives the trace's instructions. Each exit has its weight, and the registers that it needs."""
    code: list[Record] = []
    reaching = 1.0
    for b, following in zip(trace, [*trace[1:], None], strict=True):
        body, ways = list(blocks[b]["instructions"]), blocks[b]["successors"]
        jump = body.pop() if body and is_jump(body[-1]) else None
        code += body
        if following is None:
            code.append((jump or {"op": "b", "class": "branch"}) | {"exit": round(reaching, 6)})
        elif jump and (leaving := [way for way in ways if way[0] != following]):
            weight = reaching * min(1, sum(probability for _, probability in leaving))
            needs = set().union(*(live[target] for target, _ in leaving))
            code.append(jump | {"exit": round(weight, 6), "needs": needs})
            reaching -= weight
    return code


def result_latency(instruction: Record, register: str) -> int:
    """A load that updates its address gives that at once."""
    is_address = instruction.get("kind") == "load" and register != instruction["defs"][0]
    return 1 if is_address else int(instruction.get("latency", 1))


def may_overlap(first: Record, second: Record) -> bool:
    tags = first.get("alias"), second.get("alias")
    return "constant" not in tags and (None in tags or tags[0] == tags[1])


def dependences(code: list[Record]) -> Iterator[tuple[dict[int, int], set[int]]]:
    """For each instruction, how long it waits for earlier ones, and which make its operands."""
    writer: dict[str, int] = {}
    readers: dict[str, list[int]] = defaultdict(list)
    accesses: list[int] = []
    exits: list[int] = []
    for j, instruction in enumerate(code):
        kind, defs = instruction.get("kind"), instruction.get("defs", [])
        uses = instruction.get("uses", [])
        waits = [(writer[r], result_latency(code[writer[r]], r)) for r in uses if r in writer]
        operands = {i for i, _ in waits}
        waits += [(i, 0) for r in defs for i in readers[r]]
        waits += [(writer[r], 1) for r in defs if r in writer]
        if kind in ("load", "store", "call"):
            for i in accesses:
                is_load = code[i]["kind"] == "load"
                if (kind != "load" or not is_load) and may_overlap(code[i], instruction):
                    waits.append((i, 0 if is_load else 1))
            accesses.append(j)
        stays = kind in ("store", "call", "div") or "exit" in instruction
        waits += [(e, 1) for e in exits if stays or not code[e]["needs"].isdisjoint(defs)]
        if j == len(code) - 1:
            waits += [(i, 0) for i in range(j)]
        elif "exit" in instruction:
            waits += [(i, 0) for i in accesses if code[i]["kind"] != "load"]
            waits += [(writer[r], 0) for r in instruction["needs"] if r in writer]
            exits.append(j)
        for register in uses:
            readers[register].append(j)
        for register in defs:
            writer[register], readers[register] = j, []
        yield dict(sorted(waits)), operands


def reduced_edges(code: list[Record]) -> list[list[int]]:
    """Leaves out each edge that a path of others implies, unless it carries an operand."""
    edges = []
    distances: list[dict[int, int]] = []
    for j, (waits, operands) in enumerate(dependences(code)):
        distance: dict[int, int] = {}
        for i, latency in reversed(waits.items()):
            if i in operands or distance.get(i, -1) < latency:
                edges.append([i, j, latency])
                for k, cycles in (*distances[i].items(), (i, 0)):
                    distance[k] = max(distance.get(k, 0), cycles + latency)
        distances.append(distance)
    return sorted(edges)


def as_stated(instruction: Record) -> Record:
    defaults = {"op": None, "class": None, "latency": 1, "occupancy": 1, "serializing": False}
    stated = {key: instruction[key] for key in (*defaults, "exit") if key in instruction}
    return {key: value for key, value in stated.items() if value != defaults.get(key)}


def superblocks(function: Record, stage: str, fewest: int) -> Iterator[Record]:
    blocks = function["blocks"]
    live = live_in(blocks)
    for number, trace in enumerate(traces(blocks)):
        code = straighten(blocks, trace, live)
        if len(code) >= fewest:
            yield {
                "name": f"{function['name']}/{stage}{number}",
                "group": function["group"],
                "frequency": blocks[trace[0]]["count"],
                "instructions": list(map(as_stated, code)),
                "edges": reduced_edges(code),
            }


def corpus_blocks(stages: dict[str, list[Record]], fewest: int) -> Iterator[Record]:
    """Takes the functions of the stages `pre` and `post`, and changes them."""
    counts = operand_counts(stages["pre"])
    for stage, functions in stages.items():
        for instruction in instructions_of(functions):
            retime(instruction, stage)
            drop_false_operands(instruction, counts)
        for function in functions:
            yield from superblocks(function, stage, fewest)
