#include "workflows/assembly/optimize.hpp"

#include <random>

#include <doctest/doctest.h>

#include "tests/support/scratch_folder.hpp"

namespace supersched::testing {

TEST_CASE("an order that fails validation is withdrawn and reported, and the others stand") {
  const ScratchFolder folder;
  folder.write(
      "in.s", "f:\nmov x0,1\nmov x1,2\nnop\nmov x2,3\nadd x3,x2,1\nnop\nmov x4,4\nmov x5,5\nret\n");
  const auto decoder = assembly::open_decoder("cortex-a55");
  const assembly::SourceFile source(folder.path("in.s"), *decoder, {});
  std::vector<assembly::RegionResult> results{{.plan = {{1}, {0}}},
                                              {.before = 6, .after = 4, .plan = {{1}, {0}}},
                                              {.plan = {{1}, {0}, {2}}}};
  std::vector<std::string> errors;
  const std::string text = assembly::validated_text(
      source, results, [&](std::string_view error) { errors.emplace_back(error); });
  CHECK(text ==
        "f:\nmov x1,2\nmov x0,1\nnop\nmov x2,3\nadd x3,x2,1\nnop\nmov x5,5\nmov x4,4\nret\n");
  CHECK(results[1].plan.empty());
  CHECK(results[1].after == 6);
  REQUIRE(errors.size() == 1);
  CHECK(errors[0].find("region f:5 is kept as it was") != std::string::npos);
  CHECK(errors[0].find("Please report") != std::string::npos);
}

TEST_CASE("an access has its base register, its offset and its size in bytes") {
  const auto check = [](const char* cpu, const char* text, Register base,
                        std::optional<std::int64_t> offset, int size) {
    INFO(text);
    const auto decoder = assembly::open_decoder(cpu);
    const MemoryReference memory = decoder->read({text}).statements.at(0).operations.at(0).memory;
    CHECK(memory.base == base);
    CHECK((memory.address ? std::optional(memory.address->constant) : std::nullopt) == offset);
    CHECK(memory.size == size);
  };
  check("cortex-a55", "ldp q0,q1,[x3,#-32]!\n", 3, -32, 32);
  check("cortex-a55", "ld3 {v0.8b-v2.8b},[x4],#24\n", 4, 0, 24);
  check("cortex-a55", "str x1,[sp,#8*3]\n", 31, 24, 8);
  check("cortex-a55", "ldursh x1,[x2,#-3]\n", 2, -3, 2);
  check("cortex-a55", "ldr x0,[x1,w2,sxtw #3]\n", 1, std::nullopt, 8);
  check("sifive-u74", "sd a0,-8(s0)\n", 8, -8, 8);
  check("sifive-u74", "lw a0,%lo(g)(a1)\n", 11, std::nullopt, 0);
}

TEST_CASE(
    "no rewrite of a small region is faster than its bound, or than one that is called optimal") {
  const std::vector<std::string> arm{"ldr xA,[x0,8]",          "str xA,[x1]",    "add x0,x0,8",
                                     "mul xA,xB,xC",           "adds xA,xB,xC",  "adc xA,xB,xC",
                                     "fmla vA.4s,vB.4s,vC.4s", "ldp qA,q9,[x0]", "udiv xA,xB,xC"};
  const std::vector<std::string> riscv{"ld xA,8(x10)", "sd xA,0(x11)", "addi x10,x10,8",
                                       "mul xA,xB,xC", "add xA,xB,xC", "fmadd.d fA,fB,fC,fA",
                                       "fld fA,0(x10)"};
  std::mt19937 random(1);
  int optimal = 0;
  for (const char* cpu : {"cortex-a55", "sifive-u74"}) {
    const auto decoder = assembly::open_decoder(cpu);
    const auto& forms = decoder->is_arm() ? arm : riscv;
    std::string text = ".globl f\nf:\n";
    for (int region = 0; region < 40; ++region) {
      text += "1:\n";
      for (int k = 0; k < 4; ++k) text += forms[random() % forms.size()] + '\n';
      text += region % 2 == 0     ? "ret\n"
              : decoder->is_arm() ? "cbnz x2,1b\nret\n"
                                  : "bnez x12,1b\nret\n";
    }
    for (char& letter : text) {
      if (letter >= 'A' && letter <= 'C') letter = static_cast<char>('5' + random() % 3);
    }
    const ScratchFolder folder;
    folder.write("in.s", text);
    const assembly::SourceFile source(
        folder.path("in.s"), *decoder,
        {.no_volatile = true, .no_alias = true, .standard_abi = true});
    const assembly::OptimizeOptions options{
        .growth = 100'000, .effort = 50, .batch = {.limits = {.seconds = kNoTimeLimit}}};
    const auto best = assembly::optimize_regions(source, options, [](auto error) { FAIL(error); });
    // Five instructions have few orders, so these seeds go through nearly all.
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
      const auto any = assembly::shuffle_regions(source, options, seed);
      for (std::size_t r = 0; r < best.size(); ++r)
        CHECK(any[r].after >= best[r].lower_bound - 0.1);
    }
    optimal += static_cast<int>(std::ranges::count_if(best, &assembly::RegionResult::is_optimal));
  }
  CHECK(optimal > 40);
}

}  // namespace supersched::testing
