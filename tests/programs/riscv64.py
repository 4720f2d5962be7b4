"""RISC-V: x20 to x22 point into memory, x23 counts trips, x24 holds a return address, and t5 and
t6, which are not compared, hold other addresses. The arguments a4 and a6 point far apart."""

from dialect import MEMORY_BYTES, STATE_BYTES, Dialect

INTEGERS = [5, 6, 8, 9, 10, 11, 12, 13, 15, 17, 18, 28]


def transfer(move: str) -> str:
    integers = [f"{move} x{r}, {8 * r}(t6)" for r in [*INTEGERS, 20, 21, 22]]
    floats = [f"f{move} f{r}, {256 + 8 * r}(t6)" for r in (0, 1, 2, 3, 4, 31)]
    return "|".join(integers + floats)


RISCV64 = Dialect(
    machine="riscv64",
    cpus=["sifive-u74"],
    integers=INTEGERS,
    choices={
        "p": ["x20", "x21", "x22", "a4", "a6"],
        "branch": ["beqz <x>,", "bltz <x>,", "bne <x>, <x>,", "bgtu <x>, <x>,", "blt <x>, <x>,"],
        "alu": ["add", "sub", "xor", "and", "or", "addw", "sll", "sltu", "mul", "mulh", "divu"],
    },
    macros=r""".macro andn d, a, b|not t0, \b|and \d, \a, t0|.endm
.macro twice d, a|add \d, \d, \a|add \d, \d, \a|.endm
.macro clamp r|bgez \r, .Lclamp\@|li \r, 7|.Lclamp\@:|.endm
.macro halve r|bltz \r, 9f; srli \r, \r, 1; 9:|.endm""",
    instructions=[
        *["<alu> <x>, <x>, <x>", "<alu> <x1>, <x1>, <x>", "addi <x>, <x>, <i>", "li <x>, <i>"] * 3,
        *["ld <x>, <offset>(<p>)", "sd <x>, <offset>(<p>)"] * 3,
        "li <x>, 0x123456789<i>",
        "lui <x>, <i>",
        "mv <x>, <x>",
        "add <x>, zero, <x>",
        "sext.w <x>, <x>",
        "zext.w <x>, <x>",
        "snez <x>, <x>",
        "lbu <x>, <i>(<p>)",
        "sh <x>, <offset>(<p>)",
        "lw zero, 0(<p>)",
        "addi <p>, <p>, 8",
        "addi <p>, <p>, 8",
        "addi x27, <p>, 16|sw <x>, <offset>(x27)",
        "andi x27, <x>, 24|add x27, x27, <p>|ld <x>, 0(x27)",
        "lla <x>, memory",
        "la <x>, memory",
        "ld <x>, memory+4096",
        "sd <x>, memory+4104, t6",
        "fld f<f>, <offset>(<p>)",
        "fsw f<f>, <offset>(<p>)",
        "fmv.d.x f<f>, <x>",
        "fmv.x.w <x>, f<f>",
        "fdiv.d f<f>, f<f>, f<f>",
        "fmadd.d f<f>, f<f>, f<f>, f<f>",
        "flt.d <x>, f<f>, f<f>",
        "fcvt.l.d <x>, f<f>",
        "fcvt.s.l f<f>, <x>",
    ],
    constructs=[
        *["<branch> .Lskip<n>|<body>|.Lskip<n>:|li <x>, <i>|li <x>, <i>"] * 4,
        "<branch> .Lelse<n>|li <x1>, 1|<body>|j .Lend<n>|.Lelse<n>: li <x1>, 2|<body>|.Lend<n>:",
        "<branch> .Lskip<n>|li <x1>, 1|<body>|.Lskip<n>:|addi <x1>, <x1>, 2",
        "<branch> <n>f|<body>|<n>: <op>",
        "<branch> skip<n>|<body>|skip<n> : <op>",
        "#define SKIP<n> .Lskip<n>|<branch> SKIP<n>|<body>|.Lskip<n>:",
        ".set other<n>, .Lskip<n>|<branch> other<n>|<body>|.Lskip<n>:",
        '<branch> .Lback<n>|jump .Lcold<n>, t6|.pushsection .text.cold<n>, "ax"|.Lcold<n>:|<op>|'
        "<op>|jump .Lback<n>, t6|.popsection|.Lback<n>:",
        "andi t5, <x>, 8|lla t6, .Ltable<n>|add t6, t6, t5|ld t6, 0(t6)|jr t6|.pushsection .data|"
        ".Ltable<n>: .quad .La<n>, .Lb<n>|.popsection|.La<n>:|<body>|.Lb<n>:",
        "#define R<n> <x>|<op>|add R<n>, R<n>, <x>",
        ".set k, <i>|addi <x>, <x>, k|.set k, k + 1|addi <x>, <x>, k",
        r".irp r, <x>, <x>|add \r, \r, <x>|.endr",
        "andn <x>, <x>, <x>",
        "clamp <x>",
        "halve <x>",
        "addi sp, sp, -16|.cfi_adjust_cfa_offset 16|sd <x>, 8(sp)|<op>|<op>|ld <x>, 8(sp)|<op>|"
        "addi sp, sp, 16|.cfi_adjust_cfa_offset -16",
        ".Lhi<n>: auipc t5, %pcrel_hi(memory+4096)|<op>|ld <x>, %pcrel_lo(.Lhi<n>)(t5)",
        "<n>: auipc t5, %got_pcrel_hi(far)|<op>|ld t5, %pcrel_lo(<n>b)(t5)|ld <x>, 0(t5)",
        "lui t5, %hi(memory+4096)|<op>|ld <x>, %lo(memory+4096)(t5)",
        '.pushsection .rodata.cst8, "aM", %progbits, 8|.p2align 3|.LCPI<n>: .quad <n>|.popsection|'
        "<op>|fld f<f>, .LCPI<n>, t5",
        ".option push|.option norvc|<op>|<op>|.option pop",
        "fsflags <x>, zero",
        "andi <x1>, <x>, 3|fsrm <x1>",
        "amoadd.d <x>, <x>, (<p>)",
        "fence",
        ".insn r 0x33, 0, 0, <x>, <x>, <x>",
        ".word 0x00b50533",
        "nop",
    ],
    returns=[
        "<branch> .Lstay<n>|<body>|ret|.Lstay<n>:",
        "<branch> .Lout<n>|li <x>, <i>|<body>|j .Lstay<n>|.Lout<n>: jr ra|.Lstay<n>:",
        ".option push|.option norvc|<branch> .+12|ld <x>, 0(<p>)|mul <x>, <x>, <x>|li <x>, 1|"
        "li <x>, 2|ret|.option pop",
        ".option push|.option norvc|andi t5, <x>, 12|lla t6, .Lin<n>|add t6, t6, t5|jr t6|"
        ".Lin<n>:|ld <x>, 0(<p>)|mul <x>, <x>, <x>|li <x>, 1|li <x>, 2|ret|.option pop",
    ],
    loops=[
        "li x23, <trips>|.Lloop<n>:|<body>|addi x23, x23, -1|bnez x23, .Lloop<n>|<op>",
        "li x23, <trips>|<n>:|addi x23, x23, -1|<body>|bgtz x23, <n>b|<op>",
        "li x23, <trips>|<n>:|<straight>|addi x23, x23, -1|bnez x23, <n>b",
        "li x23, <trips>|.Lloop<n>:|<straight>|addi x23, x23, -1|<straight>|bgtz x23, .Lloop<n>",
        # These two end at a page that cannot be read, by its address and by the last word.
        "lla x23, edge|addi x26, x23, -8*<trips>|<n>:|ld <x1>, 0(x26)|<straight>|"
        "addi x26, x26, 8|mul <x2>, <x1>, <x>|bltu x26, x23, <n>b",
        "lla x26, edge-8*<trips>|<n>:|ld x23, 0(x26)|addi x26, x26, 8|<straight>|bnez x23, <n>b",
    ],
    calls=[
        "mv x24, ra|jal .Lsub<n>|mv ra, x24|j .Lon<n>|"
        ".Lsub<n>:|<body>|<branch> .Lret<n>|li <x>, <i>|<op>|.Lret<n>: ret|.Lon<n>:",
    ],
    gnu_only=[".loc 1 <line> 0 view .LVU<n>|<op>"],
    run=rf"""lla t6, \initial|{transfer("ld")}|lla t5, memory+{MEMORY_BYTES // 2}
add x20, x20, t5|add x21, x21, t5|add x22, x22, t5|addi a4, t5, -16|addi a6, t5, -2048
addi a6, a6, -1024|fscsr zero|call \function
lla t6, state|{transfer("sd")}|frcsr t5|sd t5, 0(t6)
li a0, 1|mv a1, t6|li a2, {STATE_BYTES + MEMORY_BYTES}|li a7, 64|ecall""",
    guard="lla a0, edge|li a1, 4096|li a2, 0|li a7, 226|ecall",
    scratch=[range(40, 64), range(96, 144), range(224, STATE_BYTES)],
    exit="li a0, 0|li a7, 93|ecall",
)
