#include <doctest/doctest.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

/// Two chains, one after the other, and then a side exit.
constexpr std::string_view kKernel = R"(	.globl f
f:
	.loc 1 10 0
	ldr x2, [x0]
	mul x2, x2, x2
	mul x2, x2, x2
	.loc 1 11 0 is_stmt 0
	mul x3, x1, x1
	mul x3, x3, x3
	cbz x1, .Lout
	add x0, x2, x3
	ret
.Lout:
	dmb ish
	ret
	.type g, %function
g:
	add x0, x0, 1
	ret
)";

class KernelBox : public Sandbox {
 public:
  KernelBox() { write("k.s", kKernel); }

  [[nodiscard]] std::vector<nlohmann::json> optimize(const std::string& arguments) const {
    const Run result = run("supersched optimize --cpu cortex-a55 --json " + arguments);
    REQUIRE_MESSAGE(result.status == 0, result.err);
    return result.lines();
  }

  void refuses(const std::string& arguments, std::string_view cause) const {
    const Run result = run("supersched " + arguments);
    CHECK(result.status == 2);
    CHECK_MESSAGE(contains(result.err, cause), result.err);
  }
};

}  // namespace

TEST_CASE("optimize reorders lines, proves the order, and leaves an optimal file alone") {
  const KernelBox box;
  const auto report = box.optimize("k.s -o fast.s");
  REQUIRE(report.size() == 3);
  CHECK(report[0]["status"] == "optimal");
  CHECK(report[0]["after"] < report[0]["before"]);
  CHECK(report[0]["weights"] == nlohmann::json{0.5, 0.5});
  CHECK(report[1]["rewritten"] == false);
  CHECK(report[2]["barriers"]["atomic"] == 1);
  CHECK(
      box.run("cmp <(sort -u k.s) <(sort -u fast.s | grep -vx '\t.loc 1 11 0') && ! cmp k.s fast.s")
          .status == 0);
  CHECK(box.optimize("fast.s -o again.s")[0]["before"] == report[0]["after"]);
  CHECK(box.read("again.s") == box.read("fast.s"));
  box.write("zero.s", std::string(kKernel) + ".byte 0 // " + '\0');  // As clang -g writes it.
  CHECK(box.optimize("zero.s")[0]["after"] == report[0]["after"]);
  CHECK(box.run(R"(sed 's/$/\r/' k.s | supersched optimize - --cpu cortex-a55 -o - | tr -d '\r')")
            .out == box.read("fast.s"));
  CHECK(contains(box.run("supersched optimize k.s --cpu cortex-a55").out,
                 "not measured on hardware"));
}

TEST_CASE("optimize keeps each instruction's source line") {
  const KernelBox box;
  CHECK(box.optimize("k.s -o exact.s")[0]["rewritten"] == true);
  CHECK(box.run("supersched optimize k.s --cpu cortex-a55 --exact-lines -o -").out ==
        box.read("exact.s"));
  CHECK(box.run(R"(lines() { awk '$1 == ".loc" { line = $3; next } { print line, $0 }' $1 | sort; }
                   cmp <(lines k.s | grep 'x[0-9]') <(lines exact.s | grep 'x[0-9]'))")
            .status == 0);
}

TEST_CASE("optimize takes functions, exit policies and branch counts") {
  const KernelBox box;
  CHECK(box.optimize("k.s --function g -o g.s").size() == 2);
  CHECK(box.read("g.s") == kKernel);
  CHECK(box.optimize("k.s --exit-policy 25")[0]["weights"] == nlohmann::json{0.25, 0.75});
  CHECK(box.optimize("k.s --basic-blocks").size() == 4);
  box.write("counts.jsonl", R"({"line": 10, "taken": 30, "not_taken": 10})");
  CHECK(box.optimize("k.s --branch-counts counts.jsonl")[0]["weights"] ==
        nlohmann::json{0.75, 0.25});
  box.write("stale.jsonl", R"({"line": 9, "taken": 30, "not_taken": 10})");
  box.refuses("optimize k.s --cpu cortex-a55 --branch-counts stale.jsonl", "no conditional branch");
  box.write("empty.jsonl", "");
  box.refuses("optimize k.s --cpu cortex-a55 --branch-counts empty.jsonl", "no branch counts");
}

TEST_CASE("wrong calls of the assembly commands name their cause") {
  const KernelBox box;
  box.refuses("optimize k.s --cpu cortex-a76", "out of order");
  box.refuses("optimize k.s --cpu pentium", "cortex-a510");
  box.refuses("import k.s --cpu pentium", "sifive-u74");
  box.refuses("optimize k.s --cpu sifive-u74", "not RISC-V assembly");
  box.refuses("optimize k.s --cpu cortex-a55 --function h", "no function \"h\"");
  box.refuses("optimize k.s --cpu cortex-a55 -o ./k.s", "also reads it");
  box.refuses("optimize /bin/true --cpu cortex-a55", "compile with -S");
  box.write("data.s", ".data\n.word 1\n");
  box.refuses("import data.s --cpu cortex-a55", "no block to import");
  box.write("k.jsonl", "mine");
  box.refuses("import k.s --cpu cortex-a55", "exists and differs");
  CHECK(box.read("k.jsonl") == "mine");
}

TEST_CASE("imported blocks work with the other commands, and source-order is the compiler's") {
  const KernelBox box;
  const nlohmann::json region = box.optimize("k.s")[0];
  REQUIRE(box.run("supersched import k.s --cpu cortex-a55").status == 0);
  const auto first_line = [&](const std::string& command) {
    const Run run = box.run("supersched " + command + " k.jsonl --machine cortex-a55.json --json");
    REQUIRE_MESSAGE(run.status == 0, run.err);
    box.write("results.jsonl", run.out);
    return run.lines().at(0);
  };
  CHECK(first_line("schedule --heuristic source-order")["cost"] == region["before"]);
  CHECK(first_line("label")["steps"].size() >= 8);
  CHECK(first_line("solve")["cost"] == region["after"]);
  CHECK(first_line("verify --results results.jsonl")["valid"] == true);
  CHECK(contains(box.run("supersched compare k.jsonl --machine cortex-a55.json").out,
                 "source-order"));
}

TEST_CASE("every in-order CPU gives a valid machine, and schedules") {
  const KernelBox box;
  box.write("r.s", "f:\nlw a0,0(a0)\naddi a0,a0,1\naddi a1,a1,1\nret\n");
  const Run run = box.run(R"(set -e
    for cpu in $(supersched import k.s --cpu none 2>&1 | sed 's/.*AArch64://; s/; for RISC-V:/,/; s/,/ /g'); do
      supersched import k.s --cpu $cpu -o b.jsonl >&2 || supersched import r.s --cpu $cpu -o b.jsonl >&2
      supersched solve b.jsonl --machine $cpu.json --json | sed -n 1p
    done)");
  REQUIRE_MESSAGE(run.status == 0, run.err);
  CHECK(run.lines().size() >= 30);
  for (const nlohmann::json& line : run.lines()) CHECK(line["status"] == "optimal");
}

TEST_CASE("real programs print the same under qemu, and their cycles are MCA's") {
  const Sandbox box;
  const Run run = box.run(
      "$INSTANCES/../bench/assembly/validate.py clang-cortex-a510-g gcc-cortex-a53-g "
      "clang-sifive-u74 gcc-sifive-u74 --sources graphics.c exceptions.cpp --work . --shuffles 2 "
      "--programs \"$(dirname \"$(type -p supersched)\")\" --options='--work-limit 500'");
  CHECK_MESSAGE(run.status == 0, run.out, run.err);
}

}  // namespace supersched::testing
