// A file means what it means to the assembler, and one that is no assembly is told why.
#include <doctest/doctest.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

constexpr std::string_view kSlowPair = "ldr x0,[x0]\nadd x0,x0,1\nmul x1,x1,x1\n";

Run optimize_text(const std::string& name, std::string_view text, const std::string& options = "") {
  const Sandbox box;
  box.write(name, text);
  const std::string cpu = contains(options, "--cpu") ? " " : " --cpu cortex-a55 ";
  return box.run("supersched optimize " + name + cpu + options);
}

std::string output_for(const std::string& name, std::string_view text,
                       const std::string& options = "") {
  const Run run = optimize_text(name, text, options + " -o -");
  REQUIRE_MESSAGE(run.status == 0, run.err);
  return run.out;
}

nlohmann::json barriers_in(std::string_view text, const std::string& options = "") {
  const Run run = optimize_text("in.s", text, options + " --json");
  REQUIRE_MESSAGE(run.status == 0, run.err);
  return run.lines().back()["barrier_lines"];
}

void check_refused(const std::string& name, std::string_view text, std::string_view cause,
                   const std::string& options = "") {
  const Run run = optimize_text(name, text, options);
  CHECK_MESSAGE(run.status == 2, text);
  CHECK_MESSAGE(contains(run.err, cause), run.err);
}

}  // namespace

TEST_CASE("untouched lines are kept byte for byte, with their inline macros") {
  const std::string kept =
      "/* a\n   b */ f : mov x0,1 ; add x0,x0,x0 // c\n"
      "#APP\n# 5 \"a.c\" 1\n.macro m\nnop\n.endm\n  m ; m\n.if 0\nbad\n.endif\n#NO_APP\n";
  CHECK(output_for("in.s", kept + std::string(kSlowPair)) ==
        kept + "ldr x0,[x0]\nmul x1,x1,x1\nadd x0,x0,1\n");
  CHECK(output_for("in.s", "ldr x0,[x0]; add x0,x0,1; mul x1,x1,x1\n") ==
        "ldr x0,[x0];\n mul x1,x1,x1\n add x0,x0,1;\n");
}

TEST_CASE("an instruction that passes a definition keeps its meaning") {
  CHECK(output_for("in.s",
                   "r .req x1\n.set n,1\nldr x0,[x0]\nadd x0,x0,n\n"
                   ".unreq r\nr .req x2\n.set n,2\nmul r,r,r\n") ==
        "r .req x1\n.set n,1\nldr x0,[x0]\n\tmul x2, x2, x2\n"
        ".unreq r\nr .req x2\n.set n,2\n\tadd x0, x0, #1\n");
}

TEST_CASE("the preprocessor takes -I and -D, knows the target, and keeps line numbers") {
  const Sandbox box;
  REQUIRE(box.run("mkdir inc src").status == 0);
  box.write("inc/a.h", "#define R x7\n.macro fence\ndmb ish\n.endm\n");
  box.write("inc/b.inc", "isb\n");
  box.write("src/k.S",
            "#include \"a.h\"\n#if defined(__aarch64__) && defined(__ARM_FEATURE_AES)\n"
            "mov R, N\n#endif\n\nfence\n.include \"b.inc\"\n");
  const std::string command = "supersched optimize src/k.S --cpu cortex-a510+crypto -DN=3 ";
  const Run run = box.run(command + "-Iinc -o -");
  CHECK(run.out == "\tmov x7, 3\n\tdmb ish\n\tisb\n");
  CHECK(contains(run.err, "line 6: dmb ish: atomic"));
  CHECK(contains(run.err, "line 7: isb: atomic"));
  CHECK(contains(box.run(command).err, "'a.h' file not found; name its folder with -I"));
  for (const char* included : {"inc/a.h", "inc/b.inc"}) {
    CHECK(contains(box.run(command + "-Iinc --overwrite -o " + included).err, "also reads it"));
  }
}

TEST_CASE("a file whose meaning is in doubt is left alone") {
  for (const std::string doubt :
       {"#define x1 x0\n", ".if UNKNOWN\n.endif\n", ".macro r\nr\n.endm\nr\n",
        ".macro Mm\n.endm\nmM\n", ".macro RET\n.endm\nret\n"}) {
    CHECK(output_for("in.s", doubt + std::string(kSlowPair)) == doubt + std::string(kSlowPair));
    CHECK(barriers_in(doubt + std::string(kSlowPair)).size() >= 3);
  }
}

TEST_CASE("each barrier has its line and reason") {
  const nlohmann::json all = barriers_in(
      "nop\nbti c\nsvc 0\nldaxr x0,[x1]\nmovi v7.16b,0xffffffffffffff80\n.rept 2\n.inst "
      "0xd503201f\n.endr\n");
  std::string found;
  for (const nlohmann::json& each : all) {
    found += each["line"].dump() + each["kind"].get<std::string>() + ' ';
    CHECK(!each["reason"].get<std::string>().empty());
  }
  CHECK(found == "1system 2system 3system 4atomic 5unparsed 6unparsed 6unparsed ");
}

TEST_CASE("extensions come from the CPU's name and from directives") {
  const std::string aes = "aese v0.16b,v1.16b\n";
  CHECK(barriers_in(aes, "--cpu cortex-a510")[0]["reason"] == "instruction requires: aes");
  CHECK(barriers_in(aes, "--cpu cortex-a510+crypto").empty());
  CHECK(barriers_in(aes, "--cpu cortex-a55+nocrypto").size() == 1);
  CHECK(barriers_in(".arch_extension aes\n" + aes, "--cpu cortex-a510").empty());
  CHECK(barriers_in(".arch armv99-a\n" + aes).empty());
  const std::string rotate = "rori a0,a0,1\n";
  CHECK(barriers_in(rotate, "--cpu sifive-u74+zbb").empty());
  const nlohmann::json after_pop = barriers_in(
      ".option push\n.option arch,+zbb\n" + rotate + ".option pop\n" + rotate, "--cpu sifive-u74");
  REQUIRE(after_pop.size() == 1);
  CHECK(after_pop[0]["line"] == 5);
  check_refused("in.s", aes, "\"+warp\" is no extension", "--cpu cortex-a55+warp");
}

TEST_CASE("what is no ELF assembly for the CPU is named") {
  check_refused("a.c", "#include <stdio.h>\nint main(void) {\n  return 0;\n}\n", "C or C++ source");
  check_refused("a.ll", "define i32 @f() {\n  ret i32 0\n}\n", "LLVM IR");
  check_refused("a.s", "Disassembly of section .text:\n   0:\tadd x0, x0, #1\n   4:\tret\n",
                "disassembly");
  check_refused("a.s", "   0:\t91000400 \tadd\tx0, x0, #0x1\n   4:\td65f03c0 \tret\n",
                "disassembly");
  check_refused("a.s", ".section __TEXT,__text,regular,pure_instructions\n_f:\nret\n", "Apple");
  check_refused("a.s", ".def f;\n.scl 2;\n.endef\nf:\nret\n", "Windows");
  check_refused("a.s", "f:\npush {r4, lr}\nadd r0, r0, r1\nbx lr\n", "32-bit Arm");
  check_refused("a.s", "f:\nmovl %edi, %eax\nret\n", "x86");
  check_refused("a.s", "f:\naddi a0,a0,1\nret\n", "but RISC-V");
  check_refused("a.s", ".attribute arch,\"rv32i2p1\"\nret\n", "32-bit RISC-V", "--cpu sifive-u74");
  check_refused("a.s", ".include \"absent.inc\"\n", "name its folder with -I");
}

TEST_CASE("text that would exhaust the parser is refused") {
  check_refused("a.s", ".rept 1<<40\nnop\n.endr\n", "limit of a million repeats");
  check_refused("a.s", ".rept 2000\n.rept 2000\nnop\n.endr\n.endr\n", "a million repeats");
  check_refused("a.s", ".if " + std::string(100'000, '(') + "\n", "operators in one expression");
  check_refused("a.s", "nop // a\rret\n", "carriage return");
  check_refused("a.s", ".include \"a.s\"\n", "may include itself");
  check_refused("a.s", ".if 1\nnop\n", "no .endif");
  check_refused("a.s", "x:\nnop\nx:\nnop\n", "line 3: symbol 'x' is already defined");
}

}  // namespace supersched::testing
