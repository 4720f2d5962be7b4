"""Seeded random assembly that is hard to read rightly, and a driver that shows all that it does."""

import itertools
import random
import re

from dialect import COMMON, MEMORY_BYTES, POINTER_SPREAD, STATE_BYTES, Dialect

FUNCTIONS = 40
STATES = 6  # Each function is called with so many sets of registers.
PAGE_BYTES = 4096
DEEPEST = 2
POINTERS = range(20, 23)
CHOICES = {
    "bit": ["0", "1"],
    "i": [str(i) for i in range(16)],
    "offset": ["0", "8", "16", "-8"],
    "trips": ["1", "2", "3", "5", "9"],
    "line": [str(line) for line in range(1, 9)],
    "f": ["0", "1", "2", "3", "4", "31"],
}


class Generator:
    def __init__(self, dialect: Dialect, seed: int, gnu: bool) -> None:
        self.dialect = dialect
        self.random = random.Random(seed)
        self.numbers = itertools.count(10)  # Macros use the labels below it.
        # A computed jump may land between the instructions of a sequence, so <op> is never one.
        single = [it for it in dialect.instructions if "|" not in it]
        self.choices = CHOICES | dialect.choices | {"op": single, "ops": dialect.instructions}
        self.constructs = dialect.constructs + COMMON + dialect.gnu_only * gnu
        self.registers: list[int] = []

    def expand(self, template: str, depth: int = 0, nested: tuple[str, ...] = ()) -> str:
        """`nested` holds the loops and calls that the template's bodies may still have."""
        number = next(self.numbers)
        first, second = self.random.sample(self.registers, 2)
        own = {"n": str(number), "x1": f"x{first}", "x2": f"x{second}"}

        def replace(match: re.Match[str]) -> str:
            name = match[1]
            if name == "body":
                return self.body(depth + 1, nested)
            if name == "straight":
                return "|".join(self.expand("<ops>") for _ in range(self.random.randint(1, 7)))
            if name in ("x", "w"):
                return f"{name}{self.random.choice(self.registers)}"
            return own.get(name) or self.expand(self.random.choice(self.choices[name]))

        return re.sub(r"<(\w+)>", replace, template)

    def body(self, depth: int, nested: tuple[str, ...]) -> str:
        parts = []
        for _ in range(self.random.randint(2, 16 >> depth)):
            draw = self.random.random()
            if depth == DEEPEST or draw < 0.7:
                parts.append(self.expand("<ops>"))
            elif draw < 0.9 or not nested:
                parts.append(self.expand(self.random.choice(self.constructs), depth, nested))
            else:
                template = self.random.choice(nested)
                kind = self.dialect.loops if template in self.dialect.loops else self.dialect.calls
                parts.append(
                    self.expand(template, depth, tuple(t for t in nested if t not in kind))
                )
        return "|".join(parts)

    def function(self, name: str) -> str:
        # With few registers nearly everything depends on something, and with many it can move.
        self.registers = self.random.sample(self.dialect.integers, self.random.randint(3, 9))
        nested = (*self.dialect.loops, *self.dialect.calls)
        code = self.body(0, nested)
        if self.random.random() < 0.4:
            code += "|" + self.expand(self.random.choice(self.dialect.returns) + "|<body>")
        section = self.random.choice([".text", f'.section .text.{name}, "ax"'])
        code = f"{section}|.p2align 2|.globl {name}|{name}:|.cfi_startproc|{code}|ret|.cfi_endproc"
        if self.random.random() < 0.8:
            return f".type {name}, %function|{code}|.size {name}, .-{name}"
        return code

    def program(self) -> str:
        functions = [self.function(f"f{k}") for k in range(FUNCTIONS)]
        return lines_of('.include "macros.inc"', '.file 1 "source.c"', ".loc 1 1 0", *functions)

    def words(self, size: int) -> list[int]:
        """Small and equal values are common, so that branches go both ways."""
        return [
            self.random.getrandbits(self.random.choice([1, 4, 64, 64])) for _ in range(size // 8)
        ]

    def driver(self) -> str:
        """After each call it writes the registers and the memory."""
        data = [".data", ".p2align 4", ".globl memory, far, edge", f"state: .skip {STATE_BYTES}"]
        data.append(f"memory: {quads(self.words(MEMORY_BYTES))}")
        for k in range(STATES):
            words = self.words(STATE_BYTES)
            for pointer in POINTERS:
                words[pointer] = self.random.randrange(0, POINTER_SPREAD, 8)
            data.append(f"initial{k}: {quads(words)}")
        last_words = [word | 1 for word in self.words(PAGE_BYTES - 8)] + [0]
        data.append(f".balign {PAGE_BYTES}|{quads(last_words)}|edge: .skip {PAGE_BYTES}")
        data.append(".bss|.skip 3000000|far: .skip 8")  # Too far for an `adr` to reach.
        calls = [f"run f{f}, initial{k}" for f in range(FUNCTIONS) for k in range(STATES)]
        run = f".macro run function, initial|{self.dialect.run}|.endm"
        code = [self.dialect.guard, *calls, self.dialect.exit]
        return lines_of(run, ".globl _start", "_start:", *code, *data)


def quads(words: list[int]) -> str:
    return ".quad " + ", ".join(map(str, words))


def lines_of(*templates: str) -> str:
    return "|".join(templates).replace("|", "\n") + "\n"
