// What may move, seen through the random legal orders of many copies of a snippet.
#include <set>

#include <boost/algorithm/string/replace.hpp>
#include <doctest/doctest.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

using Orders = std::set<std::string>;

/// In the snippet "|" ends a line, "@" is the copy's number, and "{x}" tags a line. Each order is
/// that of the tags.
Orders legal_orders(const std::string& snippet, const std::string& options = "--cpu cortex-a55") {
  constexpr int kCopies = 60;
  const bool riscv = contains(options, "sifive");
  std::string text = ".file 1 \"a.c\"\n.loc 1 1\n";
  for (int copy = 0; copy < kCopies; ++copy) {
    text += boost::replace_all_copy("f@:|" + snippet + "|.size f@, .-f@ {/}|", "@",
                                    std::to_string(copy));
  }
  boost::replace_all(text, "|", "\n");
  boost::replace_all(text, "{", riscv ? "# {" : "// {");
  const Sandbox box;
  box.write("in.s", text);
  const Run run = box.run("supersched optimize in.s --shuffle 1 --max-growth 0 -o - " + options);
  REQUIRE_MESSAGE(run.status == 0, run.err);
  Orders orders;
  std::string order;
  for (std::size_t at = 0; (at = run.out.find('{', at)) != std::string::npos;) {
    const char tag = run.out[++at];
    if (tag == '/') {
      orders.insert(std::exchange(order, ""));
    } else {
      order += tag;
    }
  }
  return orders;
}

const Orders kKept{"ab"};
const Orders kEither{"ab", "ba"};
const std::string kU74 = "--cpu sifive-u74";

}  // namespace

TEST_CASE("registers, their parts and the flags order instructions") {
  CHECK(legal_orders("add x0,x1,x2 {a}|add x3,x1,x2 {b}") == kEither);
  CHECK(legal_orders("add w0,w1,w2 {a}|add x3,x0,x2 {b}") == kKept);
  CHECK(legal_orders("add x3,x0,x2 {a}|mov w0,1 {b}") == kKept);
  CHECK(legal_orders("fmov s1,w0 {a}|mov v1.s[1],w1 {b}") == kKept);
  CHECK(legal_orders("fmov d1,x0 {a}|fmov v1.d[1],x1 {b}") == kKept);
  CHECK(legal_orders("cset w0,eq {a}|cmp x1,x2 {b}") == kKept);
  // LLVM 19's MCA forgets an operand that was the zero register when it first met the opcode.
  CHECK(legal_orders("orr x5,xzr,x6|add x1,x1,1 {a}|orr x0,x1,x2 {b}") == kKept);
  CHECK(legal_orders("addi a5,zero,1|add a1,a1,a2 {a}|addi a0,a1,1 {b}", kU74) == kKept);
}

TEST_CASE("memory keeps its order, and only --no-volatile frees loads") {
  const std::string free = "--cpu cortex-a55 --no-volatile";
  CHECK(legal_orders("ldr x0,[x2] {a}|ldr x1,[x3] {b}") == kKept);
  CHECK(legal_orders("ldr x0,[x2] {a}|ldr x1,[x3] {b}", free) == kEither);
  CHECK(legal_orders("ldr x0,[x2] {a}|str x1,[x3] {b}", free) == kKept);
  CHECK(legal_orders("str x0,[x2] {a}|ldr x1,[x3] {b}", free) == kKept);
  CHECK(legal_orders("str x0,[x2] {a}|ldr x1,[x3,:got_lo12:g] {b}") == kEither);
  CHECK(legal_orders("prfm pldl1keep,[x2] {a}|add x0,x0,1 {b}") == kEither);
  CHECK(legal_orders("ldr x0,[x2] {a}|add sp,sp,16 {b}", free) == kKept);
}

TEST_CASE("nothing crosses a barrier or a call") {
  for (const std::string barrier : {"ldar w5,[x6]",
                                    "stlr w5,[x6]",
                                    "ldxr w5,[x6]",
                                    "ldaddal w5,w6,[x7]",
                                    "stadd w5,[x7]",
                                    "dmb ish",
                                    "msr fpcr,x5",
                                    "mrs x5,fpsr",
                                    "msr nzcv,x5",
                                    "svc 0",
                                    "nop",
                                    "hint 25",
                                    "add x5,x5,:tprel_hi12:t",
                                    ".tlsdesccall t",
                                    ".inst 0xd503201f",
                                    "bl g",
                                    "blr x5",
                                    "movi v7.16b,0xffffffffffffff80",
                                    "frobnicate x5",
                                    "//APP|//NO_APP",
                                    ".cfi_offset 19,-8",
                                    "#APP|add x5,x5,1|#NO_APP",
                                    "x@:",
                                    "y@ :",
                                    "1:",
                                    ".p2align 3"}) {
    INFO(barrier);
    CHECK(legal_orders("add x0,x0,1 {a}|" + barrier + "|add x1,x1,1 {b}") == kKept);
  }
  for (const std::string barrier :
       {"lr.w a5,(a6)", "sc.w a4,a5,(a6)", "amoadd.w a4,a5,(a6)", "fence rw,rw", "fsrm a5",
        "frflags a5", "ecall", "add a5,a5,tp,%tprel_add(t)", "call g", "jalr a5", "jal g"}) {
    INFO(barrier);
    CHECK(legal_orders("addi a0,a0,1 {a}|" + barrier + "|addi a1,a1,1 {b}", kU74) == kKept);
  }
}

TEST_CASE("what depends on its place keeps it") {
  CHECK(legal_orders("b.eq .+8|add x0,x0,1 {a}|add x1,x1,1 {b}") == kKept);
  CHECK(legal_orders("beqz a5,8|addi a0,a0,1 {a}|addi a1,a1,1 {b}", kU74) == kKept);
  CHECK(legal_orders("movprfx z0,z1|add z0.s,p0/m,z0.s,z2.s {a}|add x1,x1,1 {b}",
                     "--cpu cortex-a510") == kKept);
  CHECK(
      legal_orders(".L@: {l}|auipc a0,%pcrel_hi(g) {a}|li a1,1 {b}|jr a2|ld a0,%pcrel_lo(.L@)(a0)",
                   kU74) == Orders{"lab", "bla"});
  CHECK(legal_orders("1:|auipc a0,%pcrel_hi(g) {a}|li a1,1 {b}|ld a0,%pcrel_lo(1b)(a0)", kU74) ==
        kKept);
  CHECK(legal_orders(".reloc .,R_AARCH64_NONE,g|add x0,x0,1 {a}|add x1,x1,1 {b}") == kKept);
  // Cortex-A53 erratum 835769: the load must not come directly before the multiply-add.
  const std::string pair = "ldr x0,[x1] {l}|add x2,x2,1 {a}|madd x3,x4,x5,x6 {m}";
  CHECK(legal_orders(pair, "--cpu cortex-a53") == Orders{"lam", "aml"});
  CHECK(legal_orders(pair).contains("alm"));
  CHECK(legal_orders("ldr x0,[x1] {a}|add x2,x2,1 {b}|x@:|madd x3,x4,x5,x6", "--cpu cortex-a53") ==
        kKept);
}

TEST_CASE("only what is harmless and dead on the other path moves above a branch") {
  const auto orders = [](const std::string& moved, const std::string& other_path) {
    return legal_orders("cbz x0,.L@ {a}|" + moved + " {b}|ret|.L@:|" + other_path);
  };
  CHECK(orders("add x9,x1,1", "mov x9,0|ret") == kEither);
  CHECK(orders("add x9,x1,1", "mov x0,x9|ret") == kKept);
  CHECK(orders("add x9,x1,1", "movk x9,1,lsl 16|ret") == kKept);
  CHECK(orders("add x9,x1,1", "bl g|mov x9,0|ret") == kKept);
  CHECK(orders("add x9,x1,1", "br x5") == kKept);
  CHECK(orders("add x9,x1,1", "cbz x2,elsewhere|mov x9,0|ret") == kKept);
  CHECK(orders("add x9,x1,1", "ret") == kKept);
  CHECK(orders("add x9,x1,1", "ret|.globl f@") == kKept);
  CHECK(orders("cmp x9,x1", "ret|.globl f@") == kKept);
  CHECK(orders("ldr x9,[x1]", "mov x9,0|ret") == kKept);
  CHECK(orders("str x9,[x1]", "mov x9,0|ret") == kKept);
  CHECK(orders("fcvtzs x9,d0", "mov x9,0|ret") == kKept);
  CHECK(legal_orders(".L@:|add x2,x2,x9|cbz x0,.L@ {a}|mov x9,1 {b}|ret") == kKept);
  CHECK(legal_orders("add x9,x1,1 {a}|cbz x0,.L@ {b}|ret|.L@:|mov x9,0|ret") == kKept);
}

TEST_CASE("nothing moves into a loop from after it") {
  const std::string after = "|mov x9,1 {b}|ret";
  CHECK(legal_orders(".L@:|mov x9,0|cbz x0,.L@ {a}" + after) == kKept);
  CHECK(legal_orders("b .Lt@|.Lb@:|mov x9,0|b .Lt@|.Lt@:|cbz x0,.Lb@ {a}" + after) == kKept);
  CHECK(legal_orders(".Lt@:|cbz x0,.Lb@ {a}" + after + "|.Lb@:|mov x9,0|b .Lt@") == kKept);
  CHECK(legal_orders(".Lt@:|cbz x0,.Lb@ {a}|mov x9,1 {b}|b .Lt@|.Lb@:|mov x9,0|ret") == kEither);
}

TEST_CASE("an access that may throw to a handler is a barrier") {
  const auto orders = [](const std::string& access, const std::string& handler) {
    return legal_orders(".La@:|bl g|" + access +
                        " {a}|add x19,x19,1 {b}|.Le@:|ret|.Lh@:|b g|"
                        ".pushsection .gcc_except_table,\"a\"|.uleb128 .La@-f@|.uleb128 .Le@-.La@|"
                        ".uleb128 " +
                        handler + "|.popsection");
  };
  CHECK(orders("ldr x0,[x2]", ".Lh@-f@") == kKept);
  CHECK(orders("str x0,[x2]", ".Lh@-f@") == kKept);
  CHECK(orders("ldr x0,[sp]", ".Lh@-f@") == kEither);
  CHECK(orders("ldr x0,[x2]", "0") == kEither);
  CHECK(legal_orders(".L@:|ldr x0,[x2] {a}|mov x1,1 {b}|.pushsection __ex_table,\"a\"|.long "
                     ".L@-.|.popsection") == kKept);
}

TEST_CASE("a function with a computed jump that no table explains is left alone") {
  const auto orders = [](const std::string& jump, const std::string& table = "") {
    return legal_orders(jump +
                        "|.L@:|add x0,x0,1 {a}|add x1,x1,1 {b}|ret|"
                        ".pushsection .rodata|.Lt@:|" +
                        table + "|.popsection");
  };
  const std::string through_table = "adr x9,.Lt@|ldrb w9,[x9,x2]|adr x8,.L@|add x8,x8,x9,lsl 2|";
  CHECK(orders("br x2") == kEither);
  CHECK(orders("ldr x2,[x2]|mov x16,x2|br x16") == kEither);
  CHECK(orders(through_table + "br x8", ".byte (.L@-.L@)/4") == kEither);
  CHECK(orders(through_table + "br x8", ".byte 0, 1") == kKept);
  CHECK(orders(through_table + "add x8,x8,4|br x8", ".byte (.L@-.L@)/4") == kKept);
  CHECK(orders("adr x8,.L@|add x8,x8,x2|br x8", ".quad .L@") == kKept);
  CHECK(orders("adr x8,f@|add x30,x8,x2|ret") == kKept);
  CHECK(orders("adr x8,.L@|add x8,x8,4|str x8,[x3]|b g") == kKept);
  CHECK(orders("bl .L@|add x8,x30,8|blr x8") == kKept);
  CHECK(orders("ldr x2,[x2]|br x2", ".quad .L@+4") == kKept);
  CHECK(orders("ldr x8,[x3]|add x8,x8,x2|br x8", ".quad .L@") == kKept);
  CHECK(orders("ldr x8,[x3,x2]|br x8", ".quad .L@") == kEither);
  CHECK(orders("b .L@+4") == kKept);
  CHECK(orders("b .Ls@|.Ls@ = .+4") == kKept);
  CHECK(orders("adr x19,f@|add x19,x19,20|bl g|br x19") == kKept);
  CHECK(orders(through_table + "br x8", ".byte (.L@-.L@)/4, 1") == kKept);
  CHECK(orders(".inst 0x14000002") == kKept);
  CHECK(legal_orders("jr 4(a5)|.L@:|li a0,1 {a}|li a1,1 {b}", kU74) == kKept);
  CHECK(legal_orders(".insn 0x00000463|li a0,1 {a}|li a1,1 {b}", kU74) == kKept);
}

TEST_CASE("no pair that a linker relaxes is made across a label, and no fused one is split") {
  CHECK(legal_orders("adrp x2,:got:g {a}|mov x3,1 {b}|1:|ldr x2,[x2,:got_lo12:g]") == kKept);
  CHECK(legal_orders("adrp x2,:got:g|1:|mov x3,1 {a}|ldr x2,[x2,:got_lo12:g] {b}") == kKept);
  CHECK(legal_orders("adrp x2,g {a}|add x2,x2,:lo12:g {b}|mov x3,1 {c}|ret") ==
        Orders{"abc", "cab"});
  CHECK(legal_orders("adrp x2,g {a}|ldr x2,[x2,:lo12:g] {b}|mov x3,1 {c}|ret") ==
        Orders{"abc", "cab"});
  CHECK(legal_orders("beqz a0,1f {a}|li a1,1 {b}|1:|li a1,2|ret", kU74) == kKept);
  CHECK(legal_orders("beqz a0,1f {a}|li a1,1 {b}|1:|li a1,2|ret", "--cpu sifive-u54") == kEither);
  CHECK(legal_orders("mov x3,1 {a}|aese v0.16b,v1.16b {b}|1:|aesmc v0.16b,v0.16b") == kKept);
}

TEST_CASE("unwind information holds at every instruction") {
  CHECK(legal_orders("mov x0,1 {a}|sub sp,sp,16 {s}|.cfi_def_cfa_offset 16 {c}|mov x1,1 {b}") ==
        Orders{"ascb"});
  CHECK(legal_orders("mov x0,1 {a}|add x12,x12,16 {s}|.cfi_def_cfa 12,16 {c}|mov x1,1 {b}") ==
        Orders{"ascb"});
  CHECK(legal_orders(".cfi_def_cfa s0,0|li a0,1 {a}|ld s0,0(sp) {b}|ret", kU74) == kKept);
  CHECK(legal_orders("li a0,1 {a}|ld s0,0(sp) {b}|ret", kU74) == kEither);
}

TEST_CASE("a line directive moves with its instruction, after the file that it names") {
  CHECK(
      legal_orders(".loc 1 1 {1}|mov x0,1 {a}|.Ltmp@: {t}|.file 2 \"b.h\" {f}|.loc 2 2 view .LVU@ "
                   "{2}|mov x1,1 {b}") == Orders{"f1at2b", "f2bt1a"});
}

}  // namespace supersched::testing
