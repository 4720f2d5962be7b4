// Whole files: those that are easy to get wrong, those that are easy to slow down, and kernels.
#include <algorithm>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

constexpr std::string_view kCaseFolder = SUPERSCHED_SOURCE_DIR "/tests/cli/assembly/";

std::string cpu_of(std::string_view file) {
  return contains(file, ".riscv64.") ? "sifive-u74" : "cortex-a55";
}

/// Builds the case with a driver, as written, optimized and shuffled, and compares what each prints
/// under qemu. A case is NAME.ARCHITECTURE.EXTENSION, and its comments may give flags.
void check_runs_the_same(const std::string& folder, const std::string& file,
                         const std::string& driver, const std::string& arguments = "",
                         const std::string& promises = "") {
  const Sandbox box;
  const Run run =
      box.run(fmt::format(R"sh(set -e
    cp {0}{1}/* . && ln -s "$(type -p ld.lld-19)" ld.lld
    file={2}; target=$(cut -d. -f2 <<<$file)
    flags() {{ sed -n "s|^// $1: ||p" {2}; }}
    output() {{
      $target-linux-gnu-g++ -static -B. $(flags link) $1 driver.o -o program
      timeout 20 qemu-$target program {5}
    }}
    $target-linux-gnu-gcc -c {3} -o driver.o
    if [[ $file != *.[sS] ]]; then
      $target-linux-gnu-gcc -O2 $(flags compile) -S $file -o compiled.s && file=compiled.s
    fi
    output $file > right && test -s right
    for options in --work-limit=2000 --shuffle=1; do
      supersched optimize $file --cpu {4} {6} $options -o out.${{file##*.}} --overwrite
      output out.${{file##*.}} | cmp - right
    done)sh",
                          kCaseFolder, folder, file, driver, cpu_of(file), arguments, promises));
  CHECK_MESSAGE(run.status == 0, file, ": ", run.out, run.err);
}

std::vector<nlohmann::json> report_on(const std::string& file, std::string options = "") {
  if (!contains(options, "--cpu")) options += " --cpu " + cpu_of(file);
  const Run run = Sandbox().run(fmt::format("supersched optimize {}{} --json --work-limit 2000 {}",
                                            kCaseFolder, file, options));
  REQUIRE_MESSAGE(run.status == 0, run.err);
  return run.lines();
}

}  // namespace

TEST_CASE("files that mislead a reader of lines, or of the ABI, print the same when optimized") {
  for (const char* file :
       {"alias_again.aarch64.s", "conditional_alias.aarch64.s", "defined_label.aarch64.S",
        "defined_register.aarch64.S", "faulting_load.riscv64.cc", "global_register.aarch64.c",
        "got_pair.aarch64.s", "included_macro.aarch64.s", "local_subroutine.aarch64.s",
        "one_line_section.aarch64.c", "spaced_label.aarch64.s"}) {
    check_runs_the_same("faults", file, "main.c");
  }
}

TEST_CASE("hand-written kernels are read as written, with each loop one region and no barrier") {
  for (const auto& [file, loop_size] :
       std::vector<std::pair<std::string, int>>{{"addmul.aarch64.S", 40},
                                                {"complex.riscv64.S", 13},
                                                {"fir.aarch64.S", 20},
                                                {"gray.aarch64.S", 12},
                                                {"montgomery.riscv64.S", 49},
                                                {"ntt16.aarch64.S", 79}}) {
    INFO(file);
    const auto report = report_on("kernels/" + file, "--function kernel");
    CHECK(report.back()["barrier_lines"].empty());
    CHECK(std::ranges::count(report, loop_size, [](const nlohmann::json& line) {
            return line.value("instructions", 0);
          }) == 1);
    check_runs_the_same("kernels", file, "harness.c", "1 2 3 4 5 6 7 8 9",
                        "--no-volatile --no-alias --standard-abi");
  }
}

TEST_CASE("a loop keeps its order if the best one for its region would make it slower") {
  for (const char* file : {"speed/slower_loop.aarch64.s", "speed/slower_loop.riscv64.s"}) {
    const nlohmann::json loop = report_on(file, "--reorder-only")[0];
    CHECK(loop["rewritten"] == false);
    CHECK(loop["after"] == loop["before"]);
    CHECK(loop["kept"] == "its loop would be slower");
    const nlohmann::json steady = report_on(file)[0];
    CHECK(steady["after"] <= steady["before"]);
  }
  const nlohmann::json loop = report_on("speed/disjoint.aarch64.s", "--no-volatile")[0];
  CHECK(loop["after"] < loop["before"]);
}

TEST_CASE("fused pairs stay together") {
  for (const char* options : {"", "--shuffle 1", "--cpu cortex-a53", "--cpu cortex-a510+crypto"}) {
    const std::vector<int> lines = report_on("speed/fused_pairs.aarch64.s", options)[0]["lines"];
    REQUIRE(lines.size() == 9);
    for (std::size_t k = 0; k < 8; k += 2) CHECK(lines[k + 1] == lines[k] + 1);
  }
}

TEST_CASE("a file's own directives switch extensions on") {
  CHECK(report_on("speed/extension.aarch64.s", "--cpu cortex-a510")[0]["instructions"] == 5);
  CHECK(report_on("speed/extension.riscv64.s")[0]["instructions"] == 6);
}

TEST_CASE("a plain label starts no function, and an alias names the same one") {
  for (const char* name : {"--function f", "--function _f"}) {
    const nlohmann::json loop = report_on("speed/plain_label.aarch64.s", name)[0];
    CHECK(loop["function"] == "f");
    CHECK(loop["rewritten"] == true);
  }
}

}  // namespace supersched::testing
