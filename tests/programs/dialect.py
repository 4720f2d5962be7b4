"""What the generator of random programs needs to know of an architecture."""

from dataclasses import dataclass

STATE_BYTES = 1024  # Every register's value.
MEMORY_BYTES = 8192  # The pointers start near its middle, and cannot reach its ends.
POINTER_SPREAD = 32  # They start this close together, so that accesses often overlap.


@dataclass(frozen=True)
class Dialect:
    """In a template, "|" ends a line and <name> is a random choice from `choices` or of a register.

    <x1> and <x2> differ and each is the same throughout its template. <n> is a number that no other
    template has, <body> is more code, and <straight> is code without branches.
    A loop holds no loop, and a subroutine no call.
    """

    machine: str
    cpus: list[str]
    integers: list[int]  # The registers that the templates may overwrite.
    choices: dict[str, list[str]]
    macros: str  # They go into an included file.
    instructions: list[str]
    constructs: list[str]
    returns: list[str]
    loops: list[str]
    calls: list[str]
    gnu_only: list[str]
    run: str  # Loads the state at `initial`, calls `function`, and writes the state and the memory.
    guard: str  # Makes the page at `edge` unreadable.
    scratch: list[range]  # The bytes of the state that the standard convention does not keep.
    exit: str


# These mean the same on every architecture.
COMMON = [
    ".rept 2|<op>|<op>|.endr",
    ".if <bit>|<op>|.else|<op>|.endif",
    ".if 0|.Lnever<n>: <op>|.endif",
    "#if <bit>|<op>|#else|<op>|#endif",
    "<op>; <op>",
    "/* a comment|<op>|*/ <op>",
    "<op> /* ; <op> */",
    ".Lunused<n>:",
    "unused<n>: <op>",
    ".p2align 3",
    ".loc 1 <line> 0|<op>",
    ".pushsection .rodata; .quad <n>; .popsection",
    '.pushsection .debug_ranges, "", %progbits; .quad .Ldebug<n>; .popsection|<op>|.Ldebug<n>:',
    ".data|.quad <n>|.previous",
    "twice <x1>, <x2>",
]
