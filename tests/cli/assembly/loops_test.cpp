// Renaming, changed offsets and pipelining, and what limits each.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

constexpr std::string_view kAllPromises = "--no-volatile --no-alias --standard-abi";
constexpr std::string_view kScale = R"(	.file 1 "src" "scale.c"
	.globl f
f:
	.loc 1 6 0
	nop
.Lnext:
	.loc 1 7 0
	ldr q16, [x1], #16
	fmul v16.4s, v16.4s, v0.4s
	fadd v16.4s, v16.4s, v1.4s
	str q16, [x0], #16
	subs x2, x2, #1
	b.ne .Lnext
	ret
)";

class LoopBox : public Sandbox {
 public:
  /// Gives the report's line for the first loop, or else for the first region.
  [[nodiscard]] nlohmann::json optimize(std::string_view text, std::string_view options) const {
    write("in.s", text);
    const Run result = run(fmt::format(
        "supersched optimize in.s --cpu cortex-a55 --json --work-limit 20000 -o out.s {}",
        options));
    REQUIRE_MESSAGE(result.status == 0, result.err);
    for (const nlohmann::json& line : result.lines()) {
      if (line.value("loop", false)) return line;
    }
    return result.lines().front();
  }
};

}  // namespace

TEST_CASE("each promise lifts the obstacle for which the report names it") {
  const LoopBox box;
  const nlohmann::json plain = box.optimize(kScale, "");
  CHECK(plain["held_by"] == "memory_order");
  CHECK(plain["try"] == "--no-volatile");
  CHECK(plain["label"] == ".Lnext");
  CHECK(plain["source"] == "scale.c:7");
  CHECK(box.optimize(kScale, "--no-volatile")["try"] == "--no-alias");
  CHECK(box.optimize(kScale, "--no-volatile --no-alias")["try"] == "--standard-abi");
  const nlohmann::json best = box.optimize(kScale, kAllPromises);
  CHECK(best["pipelined"] == true);
  CHECK(2 * best["after"].get<double>() <= best["before"]);
  CHECK(best["lower_bound"] <= best["after"]);
  // Its own output is an input like any other.
  const nlohmann::json again = box.optimize(box.read("out.s"), kAllPromises);
  CHECK(again["after"] <= again["before"]);
}

TEST_CASE("a loop is not pipelined without room, for few trips, or when it is only reordered") {
  const LoopBox box;
  const std::string promises(kAllPromises);
  const nlohmann::json tight = box.optimize(kScale, promises + " --max-growth 0");
  CHECK(tight["growth"] == 0);
  CHECK(tight["try"] == "--max-growth");
  CHECK(box.optimize(kScale, promises + " --reorder-only")["pipelined"] == false);
  box.write("counts", R"({"line": 13, "taken": 0, "not_taken": 100})");
  CHECK(box.optimize(kScale, promises + " --branch-counts counts")["pipelined"] == false);
  const std::string table =
      std::string(kScale) + ".Lend: ret\n.section .rodata\n.byte (.Lend - .Lnext) / 4\n";
  CHECK(box.optimize(table, promises)["pipelined"] == false);
}

TEST_CASE("without a promise, only a register that the function overwrites is free") {
  const LoopBox box;
  const std::string chains =
      ".globl f\nf:\nmul x9,x0,x0\nmul x0,x9,x9\nmul x9,x1,x1\nmul x1,x9,x9\n";
  const nlohmann::json held = box.optimize(chains + "add x9,x0,x1\nmov x10,x10\nret\n", "");
  const nlohmann::json freed = box.optimize(chains + "add x9,x0,x1\nmov x10,0\nret\n", "");
  CHECK(freed["status"] == "optimal");
  CHECK(freed["after"] <= held["after"]);
  const std::string stores = ".globl f\nf:\nmul x9,x0,x0\nstr x9,[x2]\nmul x9,x1,x1\nstr x9,[x3]\n";
  CHECK(box.optimize(stores + "ret\n", "")["held_by"] == "registers");
  CHECK(box.read("out.s") == stores + "ret\n");
  CHECK(box.optimize(stores + "add x10,x9,1\nret\n", "")["rewritten"] == true);
  CHECK(contains(box.read("out.s"), "mul x10, x0, x0"));
}

TEST_CASE("a machine file corrects latencies and units by instruction") {
  const LoopBox box;
  const std::string chain = "f:\n1: mul x0,x0,x1\nmul w3,w3,w1\nsubs x2,x2,1\nb.ne 1b\nret\n";
  const auto cycles_with = [&](std::string_view file) {
    box.write("m.json", file);
    return box.optimize(chain, "--machine m.json")["after"].get<double>();
  };
  const double plain = cycles_with("{}");
  CHECK(cycles_with(R"({"instructions": [{"match": "mul x*", "latency": 14}]})") >= plain + 10);
  CHECK(cycles_with(R"({"instructions": [{"match": "MUL", "uses": {"MAC": 20}}]})") == 40);
  CHECK(
      cycles_with(
          R"({"units": {"MAC": 2}, "classes": {"slow": {"uses": {"MAC": 20}}}, "instructions": [{"match": "mul", "class": "slow"}]})") ==
      20);
  box.write("m.json", R"({"instructions": [{"match": " mul "}, {"match": "mull"}]})");
  CHECK(box.run("supersched optimize in.s --cpu cortex-a55 --machine m.json --work-limit 1").err ==
        "supersched: the correction \"mull\" matches no instruction\n");
  REQUIRE(box.run("supersched import in.s --cpu cortex-a55").status == 0);
  CHECK(cycles_with(box.read("cortex-a55.json")) == plain);
  for (const auto& [file, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"instructions": [{"match": "mul", "latncy": 3}]})", "latncy"},
           {R"({"instructions": [{"match": "mul", "latency": -1}]})", "latency"},
           {R"({"instructions": [{"match": "mul", "class": "none"}]})", "none"},
           {R"({"instructions": [{"match": "mul", "uses": {"Nowhere": 1}}]})", "Nowhere"},
           {R"({"instructions": 3})", "instructions"}}) {
    box.write("m.json", file);
    const Run run = box.run("supersched optimize in.s --cpu cortex-a55 --machine m.json");
    CHECK(run.status == 2);
    CHECK_MESSAGE(contains(run.err, cause), run.err);
  }
}

TEST_CASE("the report leads with what gains most, and stays short") {
  const LoopBox box;
  std::string text;
  for (int k = 0; k < 100; ++k)
    text += fmt::format(".globl g{0}\ng{0}:\nmul x0,x0,x0\nadd x0,x0,1\nadd x1,x1,1\nret\n", k);
  box.write("in.s", text + std::string(kScale));
  const Run run = box.run(
      fmt::format("supersched optimize in.s --cpu cortex-a55 --work-limit 20000 {}", kAllPromises));
  CHECK(std::ranges::count(run.out, '\n') < 30);
  CHECK(run.out.find("f .Lnext") < run.out.find("\ng"));
}

}  // namespace supersched::testing
