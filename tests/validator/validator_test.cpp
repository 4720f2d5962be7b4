// Planted faults of every kind, each beside the nearest rewrite that is right.
#include "compiler/validator/validator.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/support/scratch_folder.hpp"

namespace supersched::validator {
namespace {

const Target kA55{"aarch64-linux-gnu", "cortex-a55"};
const Target kA53{"aarch64-linux-gnu", "cortex-a53"};
const Target kSve{"aarch64-linux-gnu", "cortex-a510"};
const Target kU74{"riscv64-linux-gnu", "sifive-u74"};
const Promises kNoVolatile{{.no_volatile = true}};
const Promises kNoAlias{{.no_volatile = true, .exclusive = kAllArguments}};
const Promises kStandard{{.standard_abi = true}};

/// In the tests' texts, "|" ends a line.
std::vector<Failure> failures(std::string input, std::string output, const Target& target = kA55,
                              const Promises& promises = {}) {
  std::ranges::replace(input, '|', '\n');
  std::ranges::replace(output, '|', '\n');
  return validate(input, output, target, promises);
}

/// Whether the two parts of the text that are marked as in "a|<b><c>d" may change places.
bool may_swap(const std::string& text, const Target& target = kA55, const Promises& promises = {}) {
  const std::size_t open = text.find('<');
  const std::size_t middle = text.find("><");
  const std::size_t close = text.rfind('>');
  const auto with = [&](const std::string& first, const std::string& second) {
    return text.substr(0, open) + first + "|" + second + "|" + text.substr(close + 1) + "|";
  };
  const std::string a = text.substr(open + 1, middle - open - 1);
  const std::string b = text.substr(middle + 2, close - middle - 2);
  REQUIRE(failures(with(a, b), with(a, b), target, promises).empty());
  return failures(with(a, b), with(b, a), target, promises).empty();
}

}  // namespace

TEST_CASE("registers, their parts and the flags carry values") {
  CHECK(may_swap("<add x0,x1,x2><add x3,x1,x2>ret"));
  CHECK_FALSE(may_swap("<add w0,w1,w2><add x3,x0,x2>ret"));
  CHECK_FALSE(may_swap("<add x3,x0,x2><mov w0,1>ret"));
  CHECK_FALSE(may_swap("<mov x0,1><mov x0,2>ret"));
  CHECK(may_swap("<mov x0,1><mov x0,2>mov x0,3|ret"));
  CHECK_FALSE(may_swap("<fmov s1,w0><mov v1.s[1],w1>ret"));
  CHECK_FALSE(may_swap("<ld2 {v31.4s,v0.4s},[x0]><add v2.4s,v0.4s,v0.4s>ret"));
  CHECK_FALSE(may_swap("<ldr x0,[x1],8><mov x2,x1>ret"));
  CHECK_FALSE(may_swap("<cset w0,eq><cmp x1,x2>ret"));
  CHECK(may_swap("<cmp x1,x2><add x0,xzr,x1>ret"));
  CHECK(may_swap("<add a0,a1,a2><add a3,a1,a2>ret", kU74));
  CHECK_FALSE(may_swap("<fadd.s fa0,fa1,fa2><fmv.x.d a0,fa0>ret", kU74));
}

TEST_CASE("effects that LLVM's tables leave out count") {
  CHECK_FALSE(may_swap("<fmov d0,x0><fmov d0,x2>fmov v0.d[1],x1|ret", kA55));
  CHECK_FALSE(may_swap("<cmp x0,1><cmp x0,2>ctermeq x1,x2|ret", kSve));
  for (const char* fixed : {"msr nzcv,x5", "msr fpcr,x5", "mrs x5,fpsr", "dmb ish", "nop", "bl g",
                            "ldar x5,[x6]", "stlr x5,[x6]", "ldxr x5,[x6]", "ldadd x5,x6,[x7]",
                            "svc 0", ".inst 0xd503201f", "adrp x5,:tlsdesc:v", "hint 25"}) {
    CHECK_FALSE_MESSAGE(may_swap(fmt::format("<{}><add x0,x1,x2>ret", fixed)), fixed);
  }
  for (const char* fixed : {"lr.d a5,(a6)", "sc.d a5,a4,(a6)", "amoadd.d a5,a4,(a6)", "fence",
                            "fsrm a5", "frflags a5", "call g", "ecall", "auipc a5,0"}) {
    CHECK_FALSE_MESSAGE(may_swap(fmt::format("<{}><add a0,a1,a2>ret", fixed), kU74), fixed);
  }
  CHECK_FALSE(may_swap("movprfx z0,z1|<add z0.s,p0/m,z0.s,z2.s><add x0,x1,x2>ret", kSve));
  CHECK_FALSE(may_swap(".option arch,+v|<vadd.vv v0,v8,v8><vadd.vv v2,v1,v1>ret", kU74));
}

TEST_CASE("a changed, lost or added instruction is found") {
  const std::string input = "ldr x0,[x1,8]|add x2,x0,1|sub x3,x4,x5|ret";
  for (const char* output :
       {"ldr x0,[x1,16]|add x2,x0,1|sub x3,x4,x5|ret", "ldr w0,[x1,8]|add x2,x0,1|sub x3,x4,x5|ret",
        "ldr x0,[x1,8]|add x2,x0,2|sub x3,x4,x5|ret", "ldr x0,[x1,8]|add x2,x0,1|sub x3,x5,x4|ret",
        "ldr x0,[x1,8]|add x2,x0,1|subs x3,x4,x5|ret", "ldr x0,[x1,8]|sub x3,x4,x5|ret",
        "ldr x0,[x1,8]|ldr x0,[x1,8]|add x2,x0,1|sub x3,x4,x5|ret",
        "ldr x0,[x1,8]|add x2,x0,1|sub x3,x4,x5|mov x9,0|ret",
        "ldr x0,[x1,8]|add x2,x0,1|sub x3,x4,x5|ret x1", "ldr x0,[x1,8]|add x2,x0,1|sub x3,x4,x5",
        ""}) {
    CHECK_FALSE_MESSAGE(failures(input, output).empty(), output);
  }
  CHECK_FALSE(failures("ldp x0,x1,[x2]|ret", "ldp x1,x0,[x2]|ret").empty());
  CHECK_FALSE(failures("adrp x0,a|ret", "adrp x0,b|ret").empty());
}

TEST_CASE("values are compared, whichever registers carry them") {
  const std::string input = "ldr x9,[x1]|add x0,x9,1|mov x9,0|mov x10,0|ret";
  CHECK(failures(input, "ldr x10,[x1]|mov x9,0|add x0,x10,1|mov x10,0|ret").empty());
  CHECK_FALSE(failures(input, "ldr x11,[x1]|mov x9,0|add x0,x11,1|mov x10,0|ret").empty());
}

TEST_CASE("accesses keep their order, but for loads that are not volatile") {
  CHECK_FALSE(may_swap("<ldr x0,[x1]><ldr x2,[x3]>ret"));
  CHECK(may_swap("<ldr x0,[x1]><ldr x2,[x3]>ret", kA55, kNoVolatile));
  CHECK_FALSE(may_swap("<ldr x0,[x1]><str x2,[x3]>ret", kA55, kNoVolatile));
  CHECK_FALSE(may_swap("<str x0,[x1]><ldr xzr,[x3]>ret", kA55, kNoVolatile));
  CHECK_FALSE(may_swap("<sd a0,0(a1)><sd a2,0(a3)>ret", kU74, kNoVolatile));
  CHECK_FALSE(may_swap("<ldr x0,[x29,-8]><add sp,sp,16>ret"));
  CHECK(may_swap("<str x0,[x1]><prfm pldl1keep,[x3]>ret"));
}

TEST_CASE("accesses that cannot overlap may pass, unless they may be volatile") {
  CHECK(may_swap("<str x0,[x1]><ldr x2,[x1,8]>ret", kA55, kNoVolatile));
  CHECK_FALSE(may_swap("<str x0,[x1]><ldr x2,[x1,8]>ret"));
  CHECK_FALSE(may_swap("<stp x0,x3,[x1]><ldr x2,[x1,8]>ret", kA55, kNoVolatile));
  CHECK_FALSE(may_swap("<st2 {v0.4s,v1.4s},[x1]><ldrb w2,[x1,31]>ret", kA55, kNoVolatile));
  CHECK(may_swap("add x4,x1,x5|<str x0,[x1,x5]><ldr x2,[x4,8]>ret", kA55, kNoVolatile));
  CHECK_FALSE(may_swap("add x4,x1,8|<str x0,[x4]><ldr x2,[x1,8]>ret", kA55, kNoVolatile));
  CHECK(may_swap("<sw a0,0(a1)><lw a2,4(a1)>ret", kU74, kNoVolatile));
  CHECK_FALSE(may_swap("<sd a0,0(a1)><lw a2,4(a1)>ret", kU74, kNoVolatile));
}

TEST_CASE("different arguments differ on a promise, and a frame that no pointer reaches always") {
  const auto swaps = [](const std::string& body, const Promises& promises) {
    return may_swap(".globl f|f:|" + body + "ret", kA55, promises);
  };
  CHECK(swaps("add x3,x1,8|<str x9,[x0]><ldr x10,[x3]>", kNoAlias));
  CHECK_FALSE(swaps("<str x9,[x0]><ldr x10,[x1]>", kNoVolatile));
  CHECK_FALSE(swaps("cbz x2,1f|mov x1,x0|1:|<str x9,[x0]><ldr x10,[x1]>", kNoAlias));
  CHECK_FALSE(swaps("ldr x1,[x1]|<str x9,[x0]><ldr x10,[x1]>", kNoAlias));
  CHECK_FALSE(swaps("bl g|<str x9,[x0]><ldr x10,[x1]>", kNoAlias));
  CHECK(swaps("sub sp,sp,16|<str x9,[sp]><ldr x10,[x1]>", kNoVolatile));
  CHECK_FALSE(swaps("sub sp,sp,16|<str x9,[sp,16]><ldr x10,[x1]>", kNoVolatile));
  CHECK_FALSE(
      swaps("sub sp,sp,16|mov x3,sp|str x3,[x2]|nop|<str x9,[sp]><ldr x10,[x1]>", kNoVolatile));
  CHECK(swaps("<str x9,[sp]><ldr x10,[x1]>", {.spills = {3}}));
}

TEST_CASE("an access may pass an increment with the offset that makes up for it") {
  const std::string input = "ldr x0,[x1,8]|add x1,x1,16|ret";
  CHECK(failures(input, "add x1,x1,16|ldur x0,[x1,-8]|ret").empty());
  CHECK_FALSE(failures(input, "add x1,x1,16|ldr x0,[x1,8]|ret").empty());
  CHECK_FALSE(failures(input, "add x1,x1,16|ldur w0,[x1,-8]|ret").empty());
  CHECK_FALSE(
      failures("ldr x0,[x1,8]|add w1,w1,16|ret", "add w1,w1,16|ldur x0,[x1,-8]|ret").empty());
}

TEST_CASE("the standard convention frees scratch registers, and no others") {
  const auto may_use = [](const std::string& reg, const std::string& end,
                          const Promises& promises) {
    const auto text = [&](const std::string& it) {
      return fmt::format(".globl f|f:|ldr {0},[x0]|str {0},[x0,8]|{1}|", it, end);
    };
    return failures(text("x9"), text(reg), kA55, promises).empty();
  };
  CHECK(may_use("x10", "ret", kStandard));
  CHECK(may_use("x10", "bl g|ret", kStandard));
  CHECK_FALSE(may_use("x10", "ret", {}));
  for (const char* kept : {"x1", "x18", "x19"}) CHECK_FALSE(may_use(kept, "ret", kStandard));
  for (const char* end : {"bl g|add x0,x10,1|ret", "bl __helper|ret", "bl 1f|1:|ret", "br x3"}) {
    CHECK_FALSE_MESSAGE(may_use("x10", end, kStandard), end);
  }
  CHECK_FALSE(may_use("x5", "b g", kStandard));
  CHECK_FALSE(may_use("x10", "ret", {{.standard_abi = true, .reserved = 1 << 10}}));
  CHECK_FALSE(failures("ld2 {v0.4s,v1.4s},[x0]|str q0,[x1]|movi v0.4s,0|movi v1.4s,0|ret",
                       "ld2 {v31.4s,v0.4s},[x0]|str q0,[x1]|movi v0.4s,0|movi v1.4s,0|ret", kA55,
                       kStandard)
                  .empty());
}

TEST_CASE("a loop whose trips overlap must be right for every trip count") {
  const std::string input =
      ".globl f|f:|1:|ldr x9,[x1],8|add x10,x9,x3|str x10,[x0],8|subs x2,x2,1|b.ne 1b|ret|";
  const std::string right =
      ".globl f|f:|1:|.Lpipelined1:|ldr x9,[x1],8|subs x2,x2,1|b.eq .Lpipelined1_epilogue1|"
      ".Lpipelined1_kernel:|add x10,x9,x3|ldr x9,[x1],8|subs x2,x2,1|str x10,[x0],8|b.ne "
      ".Lpipelined1_kernel|"
      ".Lpipelined1_epilogue1:|add x10,x9,x3|str x10,[x0],8|.Lpipelined1_end:|ret|";
  CHECK(failures(input, right, kA55, kNoAlias).empty());
  CHECK_FALSE(failures(input, right, kA55, kNoVolatile).empty());
  for (const auto& [old, fault] : std::vector<std::pair<std::string, std::string>>{
           {"b.eq .Lpipelined1_epilogue1|", ""},
           {"b.eq", "b.ne"},
           {"b.eq .Lpipelined1_epilogue1", "b.eq .Lpipelined1_end"},
           {"b.ne .Lpipelined1_kernel", "b.gt .Lpipelined1_kernel"},
           {"b.ne .Lpipelined1_kernel", "b.ne .Lpipelined1"},
           {"add x10,x9,x3|ldr x9,[x1],8", "ldr x9,[x1],8|add x10,x9,x3"},
           {"subs x2,x2,1|b.eq", "ldr xzr,[x1]|subs x2,x2,1|b.eq"},
           {"str x10,[x0],8|.Lpipelined1_end", ".Lpipelined1_end"},
           {".Lpipelined1_end:", "add x11,x9,x3|.Lpipelined1_end:"}}) {
    std::string wrong = right;
    wrong.replace(wrong.find(old), old.size(), fault);
    CHECK_FALSE_MESSAGE(failures(input, wrong, kA55, kNoAlias).empty(), wrong);
  }
}

TEST_CASE("a kernel that is right only in its first round is found") {
  const auto loop = [](const std::string& kernel) {
    return ".globl f|f:|1:|.Lpipelined1:|mov x9,x3|.Lpipelined1_kernel:|" + kernel +
           "|subs x2,x2,1|b.ne .Lpipelined1_kernel|.Lpipelined1_end:|ret|";
  };
  const std::string input = ".globl f|f:|1:|add x0,x0,x3|subs x2,x2,1|b.ne 1b|ret|";
  CHECK(failures(input, loop("add x0,x0,x9"), kA55, kStandard).empty());
  CHECK_FALSE(failures(input, loop("add x0,x0,x9|add x9,x9,1"), kA55, kStandard).empty());
}

TEST_CASE("a constant may be loaded at any time") {
  CHECK(may_swap("<str x0,[x1]><ldr x2,[x2,:got_lo12:v]>ret"));
  CHECK(may_swap("<str x0,[x1]><ldr d0,[x2,:lo12:.Lc]>ret|.section .rodata|.Lc: .quad 1"));
  CHECK_FALSE(may_swap("<str x0,[x1]><ldr d0,[x2,:lo12:.Lc]>ret|.data|.Lc: .quad 1"));
  CHECK(may_swap("<ldr x0,=0x123456789><ldr x1,=v>ret"));
  CHECK(may_swap("<ldr x0,=0x123456789><ldr x1,=v>ret|.ltorg"));
  CHECK_FALSE(failures("ldr x0,=0x123456789|ret", "ldr x0,=0x123456788|ret").empty());
  CHECK(may_swap("<sd a0,0(a1)><ld a2,.Lc>ret|.section .rodata|.Lc: .quad 1", kU74));
  CHECK_FALSE(may_swap("<sd a0,0(a1)><ld a2,.Lc>ret|.data|.Lc: .quad 1", kU74));
}

TEST_CASE("only what is harmless and dead at its target crosses a branch") {
  const auto may_rise = [](const char* instruction, const char* at_target) {
    return may_swap(fmt::format("<cbz x0,.Lout><{}>ret|.Lout: {}|ret", instruction, at_target));
  };
  CHECK(may_rise("mov x9,1", "mov x9,2"));
  CHECK(may_rise("mov x9,1", "b 1f|ret|1: .p2align 3|mov w9,2"));
  CHECK(may_rise("cmp x1,1", "cmp x2,2"));
  CHECK_FALSE(may_rise("mov x9,1", ""));
  CHECK_FALSE(may_rise("cmp x1,1", ""));
  CHECK_FALSE(may_rise("mov x9,1", "movk x9,2"));
  CHECK_FALSE(may_rise("mov x9,1", "cbz x1,1f|mov x9,2|1:"));
  CHECK_FALSE(may_rise("mov x9,1", "bl g|mov x9,2"));
  CHECK_FALSE(may_rise("mov x9,1", ".inst 0|mov x9,2"));
  CHECK_FALSE(may_rise("mov x9,1", "b 2f|1: str x9,[x1]|mov x9,2|ret|2: cbz x2,1b|mov x9,2"));
  CHECK_FALSE(may_rise("mov x0,1", "mov x0,2"));
  CHECK_FALSE(may_rise("ldr x9,[x1]", "mov x9,2"));
  CHECK_FALSE(may_rise("str x9,[x1]", ""));
  CHECK_FALSE(may_rise("fdiv d0,d1,d2", "fmov d0,1.0"));
  CHECK(may_swap("<cbz x0,1f><rdvl x9,1>ret|1: mov x9,2|ret", kSve));
  CHECK_FALSE(may_swap("<cbz x0,g><mov x9,1>ret"));
  CHECK_FALSE(may_swap("<cbz x0,g><mov x9,1>ret|.weak g|g: mov x9,2|ret"));
  CHECK_FALSE(may_swap("<str x1,[x2]><cbz x0,1f>1: ret"));
  CHECK_FALSE(may_swap("<cbz x0,1f><cbz x1,2f>1: nop|2: ret"));
  CHECK_FALSE(failures("cbz x0,1f|1: nop|2: b 1b|b 2b", "cbz x0,2f|1: nop|2: b 1b|b 2b").empty());
  CHECK(may_swap("<beqz a0,1f><li t0,1>ret|1: li t0,2|ret", kU74));
  CHECK_FALSE(may_swap("<beqz a0,1f><li t0,1>ret|1: jr ra|li t0,2", kU74));
}

TEST_CASE("control falls through to the next statement of its own section") {
  CHECK(may_swap("<cbz x0,1f><mov x9,1>ret|1: .data|.word 1|.text|mov x9,2|ret"));
  CHECK_FALSE(may_swap("<cbz x0,1f><mov x9,1>ret|1: .subsection 1|mov x9,2|.previous|ret"));
}

TEST_CASE("nothing crosses a label that is used, however that is spelt") {
  CHECK(may_swap("<mov x0,1><.Lunused:>ret"));
  CHECK(may_swap("<mov x0,1><.La:>ret|.section .debug_info|.quad .La"));
  CHECK_FALSE(may_swap("<mov x0,1><.La:>ret|.section .rodata|.quad .La"));
  CHECK_FALSE(may_swap(".pushsection .debug_x; .byte 1; .popsection|b .La|<mov x0,1><.La:>ret"));
  CHECK_FALSE(may_swap("b done|<mov x0,1><done : mov x1,1>ret"));
  CHECK_FALSE(may_swap(".set out,.La|b out|<mov x0,1><.La:>ret"));
  CHECK_FALSE(may_swap(".globl g|<mov x0,1><g:>ret"));
  CHECK_FALSE(may_swap("b \"a b\"|<mov x0,1><\"a b\":>ret"));
  CHECK_FALSE(may_swap("ldr x1,=.La|<mov x0,1><.La:>ret"));
  CHECK_FALSE(may_swap("unknown .La|<mov x0,1><.La:>ret"));
  CHECK_FALSE(may_swap("unknown 1f|<mov x0,1><1:>ret"));
}

TEST_CASE("macros, aliases, conditions and included files mean what they do to the assembler") {
  CHECK_FALSE(may_swap("t .req x9|.unreq t|t .req x10|<add t,x2,1><mul x0,x10,x10>ret"));
  CHECK_FALSE(may_swap(".if 0|t .req x3|.else|t .req x0|.endif|<add x2,x2,t><mov x0,1>ret"));
  CHECK(may_swap(".set k,1|<mov x0,1><.set k,2>ret"));
  CHECK_FALSE(may_swap(".set k,1|<mov x0,k><.set k,2>ret"));
  CHECK_FALSE(may_swap(".set s,a|<adr x0,s><.set s,b>ret"));
  CHECK_FALSE(may_swap("b s|<mov x0,1><.set s,.>ret"));
  const testing::ScratchFolder folder;
  folder.write("shadow.inc", ".macro bic d,a,b\nmvn x9,\\b\nand \\d,\\a,x9\n.endm\n");
  Target including = kA55;
  including.include_folders = {folder.path("").string()};
  CHECK(may_swap(".include \"shadow.inc\"|<bic x3,x3,x0><mov x8,1>ret", including));
  CHECK_FALSE(may_swap(".include \"shadow.inc\"|<bic x3,x3,x0><mov x9,1>ret", including));

  const std::string macro = ".macro m r|1: subs \\r,\\r,1; b.ne 1b|.endm|m x0|/* m x2 */ m x1|ret";
  CHECK(failures(macro, ".La: subs x0,x0,1|b.ne .La|.Lb: subs x1,x1,1|b.ne .Lb|ret").empty());
  CHECK_FALSE(failures(macro, ".La: subs x0,x0,1|b.ne .La|.Lb: subs x1,x1,1|b.ne .La|ret").empty());
}

TEST_CASE("directives, data and what only GNU as accepts stay as they are") {
  CHECK_FALSE(may_swap(".cfi_startproc|<sub sp,sp,16><.cfi_def_cfa_offset 16>ret|.cfi_endproc"));
  CHECK_FALSE(may_swap("<mov x0,1><.p2align 4>ret"));
  CHECK_FALSE(may_swap("<mov x0,1><movi v7.16b,0xffffffffffffff80>ret"));
  CHECK(may_swap("movi v7.16b,0xffffffffffffff80|<mov x0,1><mov x1,1>ret"));
  CHECK(failures("unknown x0,  1 // a", "  unknown x0 ,1").empty());
  CHECK_FALSE(failures("unknown x0,1", "unknown x0,2").empty());
  CHECK_FALSE(failures(".data|.asciz \"a\"", ".data|.asciz \"b\"").empty());
  CHECK_FALSE(failures(".globl f|f: ret", "f: ret").empty());
  CHECK_FALSE(failures("ret|.data|.word 1", "ret").empty());
  CHECK_FALSE(failures(".section .a,\"ax\"|ret", ".section .a,\"a\"|ret").empty());
}

TEST_CASE("an extension that LLVM does not know leaves the CPU its others") {
  CHECK(may_swap(".cpu cortex-a55+unknown|<sdot v0.4s,v1.16b,v1.16b><mov x1,1>ret"));
  CHECK(may_swap(".attribute arch,\"rv64gc_xunknown\"|<mul a0,a0,a0><li a1,1>ret", kU74));
}

TEST_CASE("each instruction keeps its source line") {
  const std::string file = ".file 1 \"a.c\"|.loc 1 1|";
  CHECK(may_swap(file + "<.loc 1 2|mov x0,1><.loc 1 3 4 view .LVU1|mov x1,1>.loc 1 4|ret"));
  CHECK_FALSE(may_swap(file + "<mov x0,1><.loc 1 3 4 view .LVU1|add x1,x1,1>.loc 1 4|ret"));
  const auto after = failures(file + "mov x0,1|.loc 1 2|add x1,x1,1|1: nop|b 1b",
                              file + ".loc 1 2|add x1,x1,1|.loc 1 1|mov x0,1|1: nop|b 1b");
  REQUIRE_FALSE(after.empty());
  CHECK(after[0].first_line == 4);
  CHECK(after[0].last_line == 6);
}

TEST_CASE("an access that may throw shows its handler the same registers") {
  const auto may_cross = [](const char* access, const char* other, const char* pad) {
    return may_swap(fmt::format(".Lf: .Lb: call g|<{}><{}>.Le: ret|.Lpad: li s2,0|call note|"
                                ".section .gcc_except_table,\"a\"|.4byte .Lb-.Lf|.4byte .Le-.Lb|"
                                ".4byte {}|.byte 1",
                                access, other, pad),
                    kU74);
  };
  CHECK_FALSE(may_cross("ld a5,0(a0)", "mul s1,s1,s1", ".Lpad-.Lf"));
  CHECK_FALSE(may_cross("sd a5,0(a0)", "mul s1,s1,s1", ".Lpad-.Lf"));
  CHECK(may_cross("ld a5,0(a0)", "mul s2,s1,s1", ".Lpad-.Lf"));
  CHECK(may_cross("ld a5,0(a0)", "mul s1,s1,s1", "0"));
}

TEST_CASE("code that is entered by counting bytes does not change") {
  const std::string pair = "|<mov x0,1><mov x1,1>ret";
  CHECK_FALSE(may_swap("b .+8" + pair));
  CHECK_FALSE(may_swap("cbz x0,8" + pair));
  CHECK_FALSE(may_swap("b .La+4|.La:" + pair));
  CHECK_FALSE(may_swap(".reloc .+4,R_AARCH64_NONE,g" + pair));
  const std::string computed = "adr x2,.La|add x2,x2,x3,lsl 2|br x2|.La:" + pair;
  CHECK_FALSE(may_swap(computed));
  CHECK(may_swap(computed + "|.Lb: ret|.section .rodata|.byte (.Lb-.La)/4"));
  CHECK_FALSE(may_swap(".set s,.La+4|b s|.La:" + pair));
  CHECK_FALSE(may_swap("br x2|.La:" + pair + "|.data|.quad .La+4"));
  CHECK(may_swap("br x2|.La:" + pair + "|.section .debug_loc|.quad .La-1"));
  CHECK_FALSE(may_swap("bl 1f|1: add x2,x30,x3|br x2" + pair));
  CHECK_FALSE(may_swap("adr x2,.La|orr x2,x2,x3|br x2|.La:" + pair));
  CHECK_FALSE(may_swap("ldr x2,[x2]|add x2,x2,x3|br x2|.La:" + pair + "|.data|.quad .La"));
  CHECK(may_swap("add x2,x2,x3|ldr x2,[x2]|br x2|.La:" + pair + "|.data|.quad .La"));
  CHECK(may_swap(computed + "|.Lb: ret|.data|.byte (.Lb-.La)/4|.quad .La"));
  CHECK(may_swap("b .+4|ret|.type g,@function|g:" + pair));
  CHECK_FALSE(may_swap("lla a2,.La|add a2,a2,a3|jr a2|.La:|<li a0,1><li a1,1>ret", kU74));
}

TEST_CASE("an auipc keeps the label that its other half names") {
  const std::string end = "addi a0,a0,%pcrel_lo(.La)|ret";
  CHECK(may_swap("<.La: auipc a0,%pcrel_hi(v)><li a1,1>" + end, kU74));
  CHECK_FALSE(may_swap(".La:|<auipc a0,%pcrel_hi(v)><li a1,1>" + end, kU74));
  CHECK(may_swap("<lla a0,v><lla a1,v>ret", kU74));
  CHECK(may_swap("<la a0,v><la a1,w>ret", kU74));
  const std::string both = ".La: auipc a0,%pcrel_hi(v)|.Lb: auipc a1,%pcrel_hi(v)|";
  CHECK_FALSE(failures(both + "addi a0,a0,%pcrel_lo(.La)|addi a1,a1,%pcrel_lo(.Lb)",
                       both + "addi a0,a0,%pcrel_lo(.Lb)|addi a1,a1,%pcrel_lo(.La)", kU74)
                  .empty());
}

TEST_CASE("no pair of neighbours arises that a linker or a CPU gets wrong") {
  CHECK_FALSE(may_swap("b 1f|<adrp x2,:got:v><mov x3,1>1: ldr x2,[x2,:got_lo12:v]|ret"));
  CHECK_FALSE(may_swap("b 1f|adrp x2,:got:v|1:|<mov x3,1><ldr x2,[x2,:got_lo12:v]>ret"));
  CHECK(may_swap("<adrp x2,:got:v><mov x3,1>ldr x2,[x2,:got_lo12:v]|ret"));
  const std::string multiply = "<ldr x0,[x1]><mov x2,1>madd x3,x4,x5,x6|ret";
  CHECK_FALSE(may_swap(multiply, kA53));
  CHECK(may_swap(multiply, kA55));
}

TEST_CASE("each failure names its own lines of the output, and its cause") {
  const auto found = failures(
      "mov x5,1|mov x0,1|mov x1,x0|mov x6,1|nop|mov x2,1|mov x3,1|nop|"
      "cbz x0,g|mov x9,1|ret",
      "|mov x5,1|mov x1,x0|mov x0,1|mov x6,1|nop|mov x3,1|mov x2,1|nop|"
      "mov x9,1|cbz x0,g|ret");
  REQUIRE(found.size() == 2);
  CHECK(found[0].first_line == 3);
  CHECK(found[0].last_line == 4);
  CHECK(found[0].reason == "x1 holds another value at the end");
  CHECK(found[1].first_line == 10);
  CHECK(found[1].reason == "x9 holds another value at the branch on line 11");
}

TEST_CASE("one fault is found among 40,000 instructions") {
  // The values' terms double in size at each step, and liveness flows against the text's order.
  constexpr int kSteps = 10'000;
  std::string input;
  std::string output;
  std::string jumps = "ret|.L0: ret|";
  for (int k = 0; k < kSteps; ++k) {
    input += "add x0,x0,x0|mul x1,x1,x1|cbz x2,.L0|";
    output += k == kSteps / 2 ? "add x0,x0,x0|cbz x2,.L0|mul x1,x1,x1|"
                              : "mul x1,x1,x1|add x0,x0,x0|cbz x2,.L0|";
    jumps += fmt::format(".L{}: b .L{}|", k + 1, k);
  }
  const auto found = failures(input + jumps, output + jumps);
  REQUIRE(found.size() == 1);
  CHECK(found[0].reason == "x1 holds another value at the branch on line 15002");
}

}  // namespace supersched::validator
