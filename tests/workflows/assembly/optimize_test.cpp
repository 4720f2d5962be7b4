#include "workflows/assembly/optimize.hpp"

#include <doctest/doctest.h>

#include "tests/support/scratch_folder.hpp"

namespace supersched::testing {

TEST_CASE("an order that fails validation is withdrawn and reported, and the others stand") {
  const ScratchFolder folder;
  folder.write(
      "in.s", "f:\nmov x0,1\nmov x1,2\nnop\nmov x2,3\nadd x3,x2,1\nnop\nmov x4,4\nmov x5,5\nret\n");
  const auto decoder = assembly::open_decoder("cortex-a55");
  const assembly::SourceFile source(folder.path("in.s"), *decoder, {});
  std::vector<assembly::Reordering> reorderings{
      {.order = {1, 0}}, {.before = 6, .after = 4, .order = {1, 0}}, {.order = {1, 0, 2}}};
  std::vector<std::string> errors;
  const std::string text = assembly::validated_text(
      source, reorderings, {}, [&](std::string_view error) { errors.emplace_back(error); });
  CHECK(text ==
        "f:\nmov x1,2\nmov x0,1\nnop\nmov x2,3\nadd x3,x2,1\nnop\nmov x5,5\nmov x4,4\nret\n");
  CHECK(reorderings[1].order.empty());
  CHECK(reorderings[1].after == 6);
  REQUIRE(errors.size() == 1);
  CHECK(errors[0].find("region f:5 is kept as it was") != std::string::npos);
  CHECK(errors[0].find("Please report") != std::string::npos);
}

TEST_CASE("an access has its base register and its offset in bytes") {
  const auto check = [](const char* cpu, const char* text, const char* base,
                        std::optional<std::int64_t> offset) {
    INFO(text);
    const auto decoder = assembly::open_decoder(cpu);
    const MemoryReference memory = decoder->read({text}).statements.at(0).operations.at(0).memory;
    CHECK(memory.base == decoder->register_named(base));
    CHECK(memory.offset == offset);
  };
  check("cortex-a55", "ldp q0,q1,[x3,#-32]!\n", "X3", -32);
  check("cortex-a55", "ld1 {v0.s}[1],[x4],#4\n", "X4", 0);
  check("cortex-a55", "str x1,[sp,#8*3]\n", "SP", 24);
  check("cortex-a55", "ldr x0,[x1,x2,lsl #3]\n", "X1", std::nullopt);
  check("sifive-u74", "sd a0,-8(s0)\n", "X8", -8);
  check("sifive-u74", "lw a0,%lo(g)(a1)\n", "X11", std::nullopt);
}

}  // namespace supersched::testing
