"""AArch64: x20 to x22 point into memory, x23 counts trips, x24 holds a return address, and
x16 and x17, which are not compared, hold other addresses. x4 and x5 point far apart."""

from dialect import MEMORY_BYTES, STATE_BYTES, Dialect

PAIRS = [0, 2, 8, 10, 14, 18]


def transfer(pair: str, base: str) -> str:
    integers = [f"{pair} x{r}, x{r + 1}, [{base}, {8 * r}]" for r in PAIRS]
    vectors = [f"{pair} q{r}, q{r + 1}, [{base}, {256 + 16 * r}]" for r in (0, 2, 4, 30)]
    return "|".join(integers + vectors)


AARCH64 = Dialect(
    machine="aarch64",
    cpus=["cortex-a55", "cortex-a53", "cortex-a510"],
    integers=[0, 1, 2, 3, 8, 9, 10, 11, 14, 15, 18, 19],
    choices={
        "p": ["x20", "x21", "x22", "x4", "x5"],
        "cc": ["eq", "ne", "lt", "ge", "hi", "ls", "mi", "vc"],
        "pair": ["v0.2d, v1.2d", "v1.2d, v2.2d", "v31.2d, v0.2d"],
        "branch": ["b.<cc>", "cbz <x>,", "cbnz <w>,", "tbz <x>, <i>,", "cmp <x>, <x>|b.<cc>"],
        "alu": ["add", "sub", "eor", "and", "orr", "adds", "subs", "ands", "adc", "sbcs", "mul"],
    },
    macros=r""".macro bic d, a, b|mvn x9, \b|and \d, \a, x9|.endm
.macro twice d, a|add \d, \d, \a|add \d, \d, \a, lsl 1|.endm
.macro clamp r|tbz \r, 3, .Lclamp\@|mov \r, 7|.Lclamp\@:|.endm
.macro halve r|tbnz \r, 0, 9f; lsr \r, \r, 1; 9:|.endm""",
    instructions=[
        *["<alu> <x>, <x>, <x>", "<alu> <w>, <w>, <w>", "add <x>, <x>, <i>", "mov <x>, <i>"] * 3,
        *["ldr <x>, [<p>, <offset>]", "str <x>, [<p>, <offset>]"] * 3,
        "madd <x>, <x>, <x>, <x>",
        "udiv <x>, <x>, <x>",
        "orr <x>, xzr, <x>, lsl <i>",
        "movk <x>, <i>, lsl 16",
        "bfi <x>, <x>, <i>, 8",
        "cmp <x>, <x>",
        "tst <w>, 1",
        "ccmp <x>, <x>, <i>, <cc>",
        "csel <x>, <x>, <x>, <cc>",
        "cset <w>, <cc>",
        "ldrb <w>, [<p>, <i>]",
        "strh <w>, [<p>, <i>]",
        "ldr xzr, [<p>]",
        "ldp <x1>, <x2>, [<p>, <offset>]",
        "stp <x>, <x>, [<p>], 8",
        "ldr <x>, [<p>, -8]!",
        "add <p>, <p>, 8",
        "add <p>, <p>, 8",
        "add x27, <p>, 16|str <w>, [x27, <offset>]",
        "and x27, <x>, 24|ldr <x>, [<p>, x27]",
        "ldursh <x>, [<p>, -<i>]",
        "stp q<f>, q<f>, [<p>, 16]",
        "ld3 {v0.8b-v2.8b}, [<p>], 24",
        "fmla v<f>.4s, v<f>.4s, v<f>.s[1]",
        "mul v<f>.8h, v<f>.8h, v2.h[5]",
        "prfm pldl1keep, [<p>]",
        "ldr q<f>, [<p>, <offset>]",
        "str d<f>, [<p>, <offset>]",
        "ld2 {<pair>}, [<p>]",
        "st1 {<pair>}, [<p>]",
        "ld1 {v<f>.s}[1], [<p>]",
        "fmov d<f>, <x>",
        "fmov <w>, s<f>",
        "fmov v<f>.d[1], <x>",
        "mov v<f>.h[3], <w>",
        "umov <x>, v<f>.d[1]",
        "mla v<f>.4s, v<f>.4s, v<f>.4s",
        "bsl v<f>.16b, v<f>.16b, v<f>.16b",
        "xtn2 v<f>.8h, v<f>.4s",
        "sqadd v<f>.8h, v<f>.8h, v<f>.8h",
        "tbx v<f>.16b, {v31.16b, v0.16b}, v<f>.16b",
        "fdiv d<f>, d<f>, d<f>",
        "fmadd s<f>, s<f>, s<f>, s<f>",
        "fcmp d<f>, d<f>",
        "fcvtzs <x>, d<f>",
        "scvtf s<f>, <x>",
    ],
    constructs=[
        *["<branch> .Lskip<n>|<body>|.Lskip<n>:|mov <x>, <i>|mov <x>, <i>|cmp <x>, 1"] * 4,
        "<branch> .Lelse<n>|mov <x1>, 1|<body>|b .Lend<n>|.Lelse<n>: mov <x1>, 2|<body>|.Lend<n>:",
        "<branch> .Lskip<n>|mov <x1>, 1|<body>|.Lskip<n>:|movk <x1>, 2",
        "<branch> <n>f|<body>|<n>: <op>",
        "<branch> skip<n>|<body>|skip<n> : <op>",
        "#define SKIP<n> .Lskip<n>|<branch> SKIP<n>|<body>|.Lskip<n>:",
        ".set other<n>, .Lskip<n>|<branch> other<n>|<body>|.Lskip<n>:",
        "<branch> .Lcold<n>|.subsection <n>|.Lcold<n>:|<op>|<op>|b .Lback<n>|.previous|.Lback<n>:",
        "and x17, <x>, 1|adr x16, .Ltable<n>|ldrsw x17, [x16, x17, lsl 2]|add x16, x16, x17|br x16|"
        ".Ltable<n>: .word .La<n>-.Ltable<n>, .Lb<n>-.Ltable<n>|.La<n>:|<body>|.Lb<n>:",
        "t .req <x1>|<op>|add t, t, <x>|<op>|.unreq t|t .req <x2>|eor <x>, t, <x>|.unreq t",
        ".if <bit>|t .req <x1>|.else|t .req <x2>|.endif|<op>|add t, t, <x>|.unreq t",
        "#define R<n> <x>|<op>|add R<n>, R<n>, <x>",
        ".set k, <i>|add <x>, <x>, k|.set k, k + 1|add <x>, <x>, k",
        r".irp r, <x>, <x>|add \r, \r, <x>|.endr",
        "bic <x>, <x>, <x>",
        "clamp <x>",
        "halve <x>",
        "stp <x>, <x>, [sp, -16]!|.cfi_adjust_cfa_offset 16|<op>|<op>|ldr <x>, [sp, 8]|<op>|"
        "add sp, sp, 16|.cfi_adjust_cfa_offset -16",
        "adrp x16, :got:memory|<op>|ldr x16, [x16, :got_lo12:memory]|ldr <x>, [x16, 4096]",
        "adrp x16, :got:far|<branch> .Lgot<n>|adrp x16, :got:far|udiv <x>, <x>, <x>|.Lgot<n>:|"
        "ldr x16, [x16, :got_lo12:far]|ldr <x>, [x16]",
        "adrp x16, memory+4096|<op>|ldr <x>, [x16, :lo12:memory+4096]",
        '.pushsection .rodata.cst8, "aM", %progbits, 8|.p2align 3|.LCPI<n>: .quad <n>|.popsection|'
        "adrp x16, .LCPI<n>|<op>|ldr d<f>, [x16, :lo12:.LCPI<n>]",
        "ldr <x>, =0x123456789<n>",
        "mrs <x>, nzcv",
        "and <x1>, <x>, 0xf0000000|msr nzcv, <x1>",
        "mrs <x>, fpsr|msr fpsr, xzr",
        "and <x1>, <x>, 0xc00000|msr fpcr, <x1>",
        "and x16, <p>, -8|ldar <x>, [x16]|<op>|stlr <x>, [x16]",
        ".inst 0x8b010000",
        "nop",
    ],
    returns=[
        "<branch> .Lstay<n>|<body>|ret|.Lstay<n>:",
        "<branch> .Lout<n>|mov <x>, <i>|<body>|b .Lstay<n>|.Lout<n>: ret|.Lstay<n>:",
        "tbz <x>, 0, .+12|<op>|<op>|<op>|<op>|ret",
        "and x17, <x>, 3|adr x16, .Lin<n>|add x16, x16, x17, lsl 2|br x16|"
        ".Lin<n>:|<op>|<op>|<op>|<op>|ret",
        "and x17, <x>, 3|ldr x16, .Lat<n>|add x16, x16, x17, lsl 2|br x16|.p2align 3|"
        ".Lat<n>: .quad .Lin<n>|.Lin<n>:|<op>|<op>|<op>|<op>|ret",
    ],
    loops=[
        "mov x23, <trips>|.Lloop<n>:|<body>|subs x23, x23, 1|b.ne .Lloop<n>|<op>",
        "mov x23, <trips>|<n>:|<body>|sub x23, x23, 1|<op>|cbnz x23, <n>b|<op>",
        "mov x23, <trips>|<n>:|<straight>|subs x23, x23, 1|b.gt <n>b",
        "mov x23, <trips>|.Lloop<n>:|<straight>|sub x23, x23, 1|<straight>|cbnz x23, .Lloop<n>",
        # These two end at a page that cannot be read, by a count and by the last word.
        "mov x23, <trips>|ldr x26, =edge|sub x26, x26, x23, lsl 3|<n>:|ldr <x1>, [x26]|<straight>|"
        "add x26, x26, 8|mul <x2>, <x1>, <x>|sub x23, x23, 1|cbnz x23, <n>b",
        "ldr x26, =edge-8*<trips>|<n>:|ldr x23, [x26], 8|<straight>|cbnz x23, <n>b",
    ],
    calls=[
        "mov x24, x30|bl .Lsub<n>|mov x30, x24|b .Lon<n>|"
        ".Lsub<n>:|<body>|<branch> .Lret<n>|mov <x>, <i>|<op>|.Lret<n>: ret|.Lon<n>:",
    ],
    gnu_only=["movi v<f>.16b, 0xffffffffffffff80", ".loc 1 <line> 0 view .LVU<n>|<op>"],
    run=rf"""ldr x25, =\initial|{transfer("ldp", "x25")}|ldr x16, =memory+{MEMORY_BYTES // 2}
ldp x20, x21, [x25, 160]|ldr x22, [x25, 176]|add x20, x20, x16|add x21, x21, x16|add x22, x22, x16
sub x4, x16, 16|sub x5, x16, 3072|cmp x0, x1|msr fpsr, xzr|msr fpcr, xzr|bl \function
ldr x25, =state|{transfer("stp", "x25")}|stp x20, x21, [x25, 160]|stp x22, x23, [x25, 176]
mrs x0, nzcv|mrs x1, fpsr|stp x0, x1, [x25, 192]
mov x0, 1|mov x1, x25|mov x2, {STATE_BYTES + MEMORY_BYTES}|mov x8, 64|svc 0""",
    guard="ldr x0, =edge|mov x1, 4096|mov x2, 0|mov x8, 226|svc 0",
    scratch=[range(16, 144), range(192, 200), range(256 + 16 * 4, STATE_BYTES)],
    exit="mov x0, 0|mov x8, 93|svc 0",
)
