#include "compiler/assembly/lines.hpp"

#include <doctest/doctest.h>

namespace supersched::assembly {
namespace {

/// A letter for each line's kind.
std::string kinds_of(std::string_view text, Architecture architecture = Architecture::kAArch64) {
  std::string letters;
  for (const Line& line : split_lines(text, architecture)) {
    letters += "icoafmulpX"[static_cast<std::size_t>(line.kind)];
  }
  return letters;
}

}  // namespace

TEST_CASE("lines are told apart") {
  CHECK(kinds_of("f: // @f\n.file 2 \"a;b//\"\n.loc 2 1 0\n\tadd x0, x0, #1 // ;\n// %bb.1:\n"
                 ".cfi_offset 19, -8\n.p2align 4,,7\n.p2align 2, 0x1f\n.word 1\n") == "lfoimupXXc");
  CHECK(kinds_of("addi a0,a0,1 # ;\r\nfence; amoadd.d zero,a4,0(a5)\r\n", Architecture::kRiscV) ==
        "iXc");
}

TEST_CASE("a label ends a region unless only debug information names it") {
  CHECK(kinds_of(".L1:\n.L2:\n.L3:\n1:\nb .L1\n.section .debug_info\n.xword .L2\n"
                 ".section .gcc_except_table\n.uleb128 .L3-f") == "lmlliXXXX");
  CHECK(kinds_of(".L1:\n.loc 1 2\nauipc a0,%pcrel_hi(x)\n.L2: auipc a1,%pcrel_hi(y)\n"
                 "ld a0,%pcrel_lo(.L1)(a0)\nld a1,%pcrel_lo(.L2)(a1)",
                 Architecture::kRiscV) == "aoiiii");
}

TEST_CASE("what may not mean what it says is opaque") {
  CHECK(kinds_of("//APP\nadd x0,x0,1\n//NO_APP\nret") == "XXXi");
  CHECK(kinds_of(".macro Add a\nnop\n.endm\nadd x0\nret") == "XXXXi");
  CHECK(kinds_of(".rept 2\nnop\nnop\n.endr\nret") == "XXXXi");
  CHECK(kinds_of("nop /* a\nnop\n*/\nret // /*\nret") == "XXXii");
  CHECK(kinds_of("# ifdef A\nnop\n#define B \\\nnop\n# a comment\nx: ret") == "XiXXcX");
}

}  // namespace supersched::assembly
